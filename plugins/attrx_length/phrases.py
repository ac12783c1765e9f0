"""Which words of a tagged sentence are optional. The rules make training text; they never see a user's."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from attrx.plugin import Sentence, is_word
from attrx_english.clauses import Verb, finite_verbs

NEGATIONS = frozenset(
    "not no never nothing nobody none nor neither nowhere without hardly barely scarcely rarely seldom".split()
)
_FILLERS = frozenset(
    "very really just also still quite even ever already rather yet now then again today yesterday "
    "tomorrow tonight however too".split()
)
_NEEDED_ADVERBS = NEGATIONS | {"only", "nearly", "early", "likely", "allegedly", "reportedly"}
_DAYS = frozenset("Monday Tuesday Wednesday Thursday Friday Saturday Sunday today yesterday tomorrow tonight".split())
_PERIODS = frozenset("day week weekend month year morning afternoon evening night season summer winter".split())
_CONJUNCTIONS = frozenset(
    "after before when while because although though as if unless until since where which who despite "
    "following amid including".split()
)
_CLOSE_PREPOSITIONS = frozenset(("of", "than", "that", "whether", "like", "per", "between"))
_NEEDED_ADJECTIVES = frozenset("same other few many much more most first last next own several such only".split())
_LEADS = ("IN", "RB", "RBR", "VBG", "VBN", "TO", "WRB", "CC", "UH")
_REPORTING = frozenset(
    "say says said claim claims claimed think thinks thought believe believes suggest suggests found "
    "shows showed".split()
)
_TAKE_INFINITIVE = frozenset(
    "ask asks asked tell tells told order orders ordered urge urges urged allow allows allowed force forces forced "
    "want wants wanted expect expects expected".split()
)
_LONGEST_RESULT = 19  # words; a longer result means that the rules misread the sentence
_NEED_A_PLACE = frozenset(
    "put puts placed take takes took taken keep keeps kept bring brings brought spend spent leave left".split()
)


# One letter a word: a Preposition, Determiner, Adjective, common Noun, name or pronoun (O), Verb, or End of a clause;
# T and W are the two halves of "this week".
_CLASS_OF_WORD = dict.fromkeys(
    "in on at by near with for during after before from through under across along".split(), "P"
)
_CLASS_OF_WORD |= dict.fromkeys("the a an his her my our their your its".split(), "D") | dict.fromkeys(
    "this last every".split(), "T"
)
_CLASS_OF_WORD |= dict.fromkeys(". , ! ? and but when because".split(), "E") | dict.fromkeys(_PERIODS, "W")
_CLASS_OF_TAG = {
    "JJ": "A",
    "NN": "N",
    "NNS": "N",
    "NNP": "O",
    "PRP": "O",
    "RB": "O",
    "RP": "O",
    "VBD": "V",
    "VBG": "V",
    "VB": "V",
    "VBN": "V",
}
_CLOSING_PHRASE = re.compile(r"(?<=[NWO])(?:P[DT]?A?[NW]{1,2}|TW)(?=[EP])|(?<=[VA])(?:PDA?[NW]{1,2}|TW)(?=[EP])")


def optional_words(sentence: Sentence) -> set[int]:
    """Positions that can go, leaving the subject, the main verb and what they need. Empty if the rules are unsure."""
    words = sentence.words
    dropped = _bracketed(words)
    rest = [position for position in range(len(words)) if position not in dropped]
    plain = Sentence([words[i] for i in rest], [sentence.tags[i] for i in rest], None)
    verbs = finite_verbs(plain)
    main = next((verb for verb in verbs if verb.kind == "main"), None)
    if not main or plain.words.count('"') % 2 or {"(", ")"} & set(plain.words):
        return set()
    gone = set() if main.subject_end else _before_verb(plain, main.position, verbs)
    gone |= _adverbs(plain)
    size = sum(map(is_word, plain.words))
    gone |= set(range(_cut(plain, main, verbs, gone, enough=9 if size > 15 else 6 if size > 12 else 3), len(rest) - 1))
    if size <= 15 or _size(plain, gone, len(rest)) > 14:
        gone |= _adjectives(plain)
    gone |= _days(plain, main.position)
    kept_quotes = [position for position, word in enumerate(plain.words) if word == '"' and position not in gone]
    if len(kept_quotes) % 2 or not 3 <= _size(plain, gone, len(rest)) <= _LONGEST_RESULT:
        return set()
    return dropped | {rest[position] for position in gone}


def modifiers(sentence: Sentence) -> list[range]:
    """Adjectives, adverbs, and short phrases of place or time that end a clause. None holds a name or a number."""
    words, tags = sentence.words, sentence.tags
    found = [
        range(position, position + 1)
        for position in sorted(_adverbs(sentence) | _adjectives(sentence))
        if words[position] != ","
    ]
    for phrase in _CLOSING_PHRASE.finditer(
        "".join(_CLASS_OF_WORD.get(w) or _CLASS_OF_TAG.get(t, "x") for w, t in zip(words, tags, strict=True))
    ):
        if _NEED_A_PLACE.isdisjoint(words[max(0, phrase.start() - 4) : phrase.start()]):
            found += [range(*phrase.span())] * 2
    return found


def _size(sentence: Sentence, gone: set[int], end: int) -> int:
    return sum(is_word(word) for position, word in enumerate(sentence.words[:end]) if position not in gone)


def _bracketed(words: Sequence[str]) -> set[int]:
    marks = [position for position, word in enumerate(words) if word in ("(", ")", "-")]
    pairs = [(start, end) for start, end in pairwise(marks) if words[start] + words[end] in ("()", "--")]
    return {position for start, end in pairs for position in range(start, end + 1)}


def _before_verb(sentence: Sentence, verb: int, verbs: Sequence[Verb]) -> set[int]:
    """Openers before the subject, asides after it, and the tail of a long subject."""
    words, tags = sentence.words, sentence.tags
    commas = [position for position in range(verb) if words[position] in (",", ":")]
    start = int(tags[0] == "CC")
    for comma in commas:
        opener = tags[start] in _LEADS or words[comma - 1] in _PERIODS | _DAYS or words[comma] == ":"
        if not opener or comma == verb - 1:
            break
        start = comma + 1
    gone = set(range(start))
    inner = [comma for comma in commas if comma >= start]
    end = verb
    if len(inner) > 1 and all(tag == "RB" for tag in tags[inner[-1] + 1 : verb]):
        gone |= set(range(inner[0], inner[-1] + 1))
        end = inner[0]
    tails = (
        position
        for position in range(start + 1, end)
        if tags[position - 1][0] == "N"
        and (
            tags[position] in ("WP", "WDT", "VBN", "VBG", "IN")
            and words[position] not in _CLOSE_PREPOSITIONS - {"that"}
        )
    )
    tail = next(tails, end)
    if tags[start] not in _LEADS and (end - tail > 4 or (end - tail > 2 and len(words) < 16)):
        gone |= set(range(tail, end - (tags[end - 1] == "RB")))
    return gone


def _cut(sentence: Sentence, main: Verb, verbs: Sequence[Verb], gone: set[int], enough: int) -> int:
    """Where the optional tail begins: at the first clause boundary, or at a phrase once there are `enough` words."""
    last = end = len(sentence.words) - 1
    for position, strong in _boundaries(sentence, main.subject_end or main.position + 1, verbs):
        size = _size(sentence, gone, position)
        if size >= (4 if strong else enough):
            return position
        if size >= 5:
            last = position
    return last if _size(sentence, gone, end) > enough + 3 else end


def _boundaries(sentence: Sentence, start: int, verbs: Sequence[Verb]) -> Iterator[tuple[int, bool]]:
    words, tags = sentence.words, sentence.tags
    for position in range(start + 1, len(words) - 1):
        word, tag, before = words[position], tags[position], tags[position - 1]
        complete = (
            before.startswith(("NN", "PRP", "CD", "JJ", "RB", "RP", "''"))
            and before != "PRP$"
            and words[position - 1] not in NEGATIONS | {"so", "such"}
        )
        following = next((verb for verb in verbs if verb.position > position), None)
        between = range(position, following.position if following else position)
        opens = any(
            tags[i] in (",", "CC", ":", "WDT", "WP", "WRB") or words[i] in _CONJUNCTIONS | {"that", "so"}
            for i in between
        )
        since_verb = words[max(verb.position for verb in verbs if verb.position < position) : position]
        awaited = not opens or not _REPORTING.isdisjoint(since_verb)
        if following and awaited or words[:position].count('"') % 2:
            continue  # inside the subject of a clause that must stay whole
        if word in (",", ";", "-", ":"):
            listing = tags[position + 1][:2] == before[:2] and tags[position + 1] != "NNP"
            if not listing and (complete or before[0] == "V") and words[position - 1] not in ("said", "says", "that"):
                yield position, True
        elif not complete and before not in ("VBN", "VBD"):
            continue
        elif (
            word in _CONJUNCTIONS
            and complete
            and not (word == "as" and before[0] != "N")
            or (word == "that" and tag == "WDT")
        ):
            yield position, word not in ("as", "that", "who", "which", "where")
        elif (
            tag == "CC"
            and following
            and (tags[position + 1][0] == "V" or following.kind == "main" and following.position - position < 5)
        ):
            yield position, True
        elif not complete:
            continue
        elif (
            tag == "IN" and word not in _CLOSE_PREPOSITIONS and before != "JJ" and words[position + 1] not in (".", "?")
        ):
            if _NEED_A_PLACE.isdisjoint(words[max(0, position - 4) : position]) and words[position - 1] not in (
                "out",
                "away",
                "due",
            ):
                yield position, False
        elif before[0] == "N" and (
            tag in ("VBG", "VBN")
            or tag == "TO"
            and position > start + 5
            and _TAKE_INFINITIVE.isdisjoint(since_verb)
            or word in ("this", "last", "next", "every")
            and words[position + 1] in _PERIODS
        ):
            yield position, False


def _adverbs(sentence: Sentence) -> set[int]:
    words, tags = sentence.words, sentence.tags
    found = set()
    for position, word in enumerate(words[:-1]):
        optional = word in _FILLERS or (word.endswith("ly") and word not in _NEEDED_ADVERBS)
        needed = words[position + 1] in ("much", "many", "and", "or", "than", "as", "enough") or words[
            position - 1
        ] in ("and", "or", "so", "as", "more", "for", "until", "by")
        if tags[position] == "RB" and optional and not needed and not (word == "too" and words[position + 1] != "."):
            found.add(position)
            if word == "now" and words[position - 1] == "right":
                found.add(position - 1)
            if words[position + 1] == "," == words[position - 1]:
                found |= {position - 1, position + 1}
    return found


def _adjectives(sentence: Sentence) -> set[int]:
    words, tags = sentence.words, sentence.tags
    found: set[int] = set()
    for position in reversed(range(1, len(words) - 1)):
        before_noun = tags[position + 1] in ("NN", "NNS") or position + 1 in found
        joined = tags[position - 1] in ("CC", ",", "RBS", "RBR") or words[position - 1] in ("how", "so", "too", "as")
        if (
            tags[position] == "JJ"
            and before_noun
            and not joined
            and words[position].islower()
            and words[position] not in _NEEDED_ADJECTIVES
        ):
            found.add(position)
    return found


def _days(sentence: Sentence, verb: int) -> set[int]:
    words, tags = sentence.words, sentence.tags
    found = set()
    for position in range(max(verb - 2, 2), len(words) - 1):
        if (
            words[position] in _DAYS
            and words[position + 1] != "'s"
            and (tags[position - 1] not in ("IN", "TO", "JJ", "DT", "CC") or words[position - 1] == "on")
        ):
            found |= {position} | ({position - 1} if words[position - 1] == "on" else set())
            found |= {position + 1} if words[position + 1] in _PERIODS else set()
    return found
