"""Single words and short phrases that a tagged sentence can do without."""

import re

from attrx.plugin import Sentence

NEGATIONS = frozenset(
    "not no never nothing nobody none nor neither nowhere without hardly barely scarcely rarely seldom".split()
)
DAYS = frozenset("Monday Tuesday Wednesday Thursday Friday Saturday Sunday today yesterday tomorrow tonight".split())
PERIODS = frozenset("day week weekend month year morning afternoon evening night season summer winter".split())
_FILLERS = frozenset(
    "very really just also still quite even ever already rather yet now then again today yesterday "
    "tomorrow tonight however too".split()
)
_NEEDED_ADVERBS = NEGATIONS | {"only", "nearly", "early", "likely", "allegedly", "reportedly"}
_NEED_ADVERB_AFTER = frozenset("and or so as more for until by".split())
_NEED_ADVERB_BEFORE = frozenset("much many and or than as enough".split())
_NEEDED_ADJECTIVES = frozenset("same other few many much more most first last next own several such only".split())
_NEED_A_PLACE = frozenset(
    "put puts placed take takes took taken keep keeps kept bring brings brought spend spent leave left".split()
)

# A sentence is spelled with one letter a word, so that a regular expression can find its closing phrases.
_WORD_CLASSES = {
    "P": "in on at by near with for during after before from through under across along",
    "D": "the a an his her my our their your its",
    "T": "this last every",
    "W": " ".join(PERIODS),
    "E": ". , ! ? and but when because",
}
_TAG_CLASSES = {"A": "JJ", "N": "NN NNS", "O": "NNP PRP RB RP", "V": "VB VBD VBG VBN"}
_CLASS_OF_WORD = {word: letter for letter, words in _WORD_CLASSES.items() for word in words.split()}
_CLASS_OF_TAG = {tag: letter for letter, tags in _TAG_CLASSES.items() for tag in tags.split()}
_CLOSING_PHRASE = re.compile(r"(?<=[NWO])(?:P[DT]?A?[NW]{1,2}|TW)(?=[EP])|(?<=[VA])(?:PDA?[NW]{1,2}|TW)(?=[EP])")


def modifiers(sentence: Sentence) -> list[range]:
    """Adjectives, adverbs, and (twice each) closing phrases of place or time. None holds a name or a number."""
    words, tags = sentence.words, sentence.tags
    single = sorted(adverbs(sentence) | adjectives(sentence))
    found = [range(position, position + 1) for position in single if words[position] != ","]
    letters = "".join(_CLASS_OF_WORD.get(w) or _CLASS_OF_TAG.get(t, "x") for w, t in zip(words, tags, strict=True))
    for phrase in _CLOSING_PHRASE.finditer(letters):
        if not needs_place(sentence, phrase.start()):
            found += [range(*phrase.span())] * 2
    return found


def needs_place(sentence: Sentence, position: int) -> bool:
    """Whether a verb such as "put" stands just before."""
    return not _NEED_A_PLACE.isdisjoint(sentence.words[max(0, position - 4) : position])


def adverbs(sentence: Sentence) -> set[int]:
    found = set()
    for position, word in enumerate(sentence.words[:-1]):
        left, right = sentence.words[position - 1], sentence.words[position + 1]
        optional = word in _FILLERS or (word.endswith("ly") and word not in _NEEDED_ADVERBS)
        needed = left in _NEED_ADVERB_AFTER or right in _NEED_ADVERB_BEFORE or (word == "too" and right != ".")
        if sentence.tags[position] == "RB" and optional and not needed:
            found.add(position)
            if (left, word) == ("right", "now"):
                found.add(position - 1)
            if left == right == ",":
                found |= {position - 1, position + 1}
    return found


def adjectives(sentence: Sentence) -> set[int]:
    words, tags = sentence.words, sentence.tags
    found: set[int] = set()
    for position in reversed(range(1, len(words) - 1)):
        plain = tags[position] == "JJ" and words[position].islower() and words[position] not in _NEEDED_ADJECTIVES
        before_noun = tags[position + 1] in ("NN", "NNS") or position + 1 in found
        joined = tags[position - 1] in ("CC", ",", "RBS", "RBR") or words[position - 1] in ("how", "so", "too", "as")
        if plain and before_noun and not joined:
            found.add(position)
    return found


def days(sentence: Sentence, verb: int) -> set[int]:
    """Such as "on Monday morning", from just before the main verb onwards."""
    words, tags = sentence.words, sentence.tags
    found: set[int] = set()
    for position in range(max(verb - 2, 2), len(words) - 1):
        has_on = words[position - 1] == "on"
        stands_free = has_on or tags[position - 1] not in ("IN", "TO", "JJ", "DT", "CC")
        if words[position] in DAYS and stands_free and words[position + 1] != "'s":
            found.update(range(position - has_on, position + 1 + (words[position + 1] in PERIODS)))
    return found
