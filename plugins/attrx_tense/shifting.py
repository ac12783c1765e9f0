"""Rough rules that move a tagged sentence to another tense. They make training text; they never see a user's."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrx.plugin import Sentence
from attrx_english.clauses import BE, DO, HAVE, Verb, skip_adverbs
from attrx_english.verbs import inflect

STAY_PRESENT = ("time", "relative")  # clauses that take no "will" in a future sentence
_BE = {"past": {"plural": "were"}, "present": {"i": "am", "plural": "are"}}
_MID_ADVERBS = frozenset(
    "never always often also still just sometimes seldom even then soon almost already very".split()
)


class Shift(NamedTuple):
    start: int
    end: int
    words: Sequence[str]
    tags: Sequence[str]


def shifts(sentence: Sentence, verbs: Sequence[Verb], tense: str) -> list[Shift]:
    found: list[Shift] = []
    has_will = False
    for verb in verbs:
        word = sentence.words[verb.position]
        wanted = "present" if tense == "future" and verb.kind in STAY_PRESENT else tense
        if verb.kind in ("relative", "other") and sentence.value != "future" and word in ("will", "would"):
            found.append(_swap(verb.position, "would" if tense == "past" else "will", "MD"))
        elif verb.tense in (None, wanted):
            pass
        elif wanted == "future":
            found += _to_future(sentence, verb, will_is_there=has_will and verb.shares_subject)
        elif verb.tense == "future":
            found += _from_future(sentence, verb, wanted)
        else:
            found.append(_finite(verb.position, word, verb, wanted, from_past=verb.tense == "past"))
        has_will = (
            wanted == "future" and "not" not in sentence.words[verb.position : verb.position + 2] and word not in HAVE
        )
    return sorted(found)


def shifted(sentence: Sentence, moves: Sequence[Shift], value: str) -> Sentence:
    words, tags = list(sentence.words), list(sentence.tags)
    for start, end, new_words, new_tags in reversed(moves):
        words[start:end], tags[start:end] = new_words, new_tags
    return Sentence(words, tags, value)


def _swap(position: int, word: str, tag: str) -> Shift:
    return Shift(position, position + 1, [word], [tag])


def _finite(position: int, word: str, verb: Verb, tense: str, from_past: bool = False) -> Shift:
    """`word`, in the past or the present, agreeing with the subject of `verb`."""
    third = verb.person in ("singular", None)
    tag = "VBD" if tense == "past" else "VBZ" if third else "VBP"
    if word in ("can", "could"):
        return _swap(position, "could" if tense == "past" else "can", "MD")
    if word in BE or word == "be":
        return _swap(position, _BE[tense].get(verb.person or "", "was" if tense == "past" else "is"), tag)
    if tense == "past":
        return _swap(position, inflect("past", word), tag)
    if from_past:
        return _swap(position, inflect("third_of_past" if third else "base", word), tag)
    return _swap(position, inflect("third", word) if third else word, tag)


def _to_future(sentence: Sentence, verb: Verb, will_is_there: bool) -> Iterator[Shift]:
    words, tags, position = sentence.words, sentence.tags, verb.position
    word = words[position]
    after = verb.subject_end or position + 1
    next_word = skip_adverbs(tags, after)
    is_perfect = word in HAVE and tags[next_word] == "VBN"
    is_tag_question = words[position - 1] == "," and verb.subject_end == len(words) - 1
    if is_tag_question or word in DO and (verb.subject_end or tags[next_word] == "VB" or words[after] == "not"):
        yield _swap(position, "will", "MD")
    elif word in BE or is_perfect or tags[position] == "MD":
        while words[after] in _MID_ADVERBS - {"very"} or words[after] in ("not", "usually", "probably"):
            after += 1
        yield _swap(position, "will", "MD")
        if tags[position] == "MD":
            yield Shift(after, after, ["be", "able", "to"], ["VB", "JJ", "TO"])
        else:
            yield Shift(after, after, ["have" if is_perfect else "be"], ["VB"])
    else:
        if not will_is_there:
            start = skip_adverbs(tags, position - 1, -1) + 1
            start = start if all(w.endswith("ly") or w in _MID_ADVERBS for w in words[start:position]) else position
            yield Shift(start, start, ["will"], ["MD"])
        yield _swap(position, word if tags[position] == "VBP" else inflect("base", word), "VB")


def _from_future(sentence: Sentence, verb: Verb, tense: str) -> Iterator[Shift]:
    words, tags, will = sentence.words, sentence.tags, verb.position
    main = next(
        (i for i in range(verb.subject_end or will + 1, len(words)) if tags[i] not in ("RB", "DT")), len(words) - 1
    )
    if tags[main] != "VB":  # "I think he will."
        yield _finite(will, "do", verb, tense)
        return
    if words[main : main + 3] == ["be", "able", "to"]:
        yield _finite(will, "can", verb, tense)
        yield Shift(main, main + 3, [], [])
        return
    if words[main] == "be" or (words[main] == "have" and tags[skip_adverbs(tags, main + 1)] == "VBN"):
        yield _finite(will, words[main], verb, tense)
        yield Shift(main, main + 1, [], [])
    elif verb.subject_end or "not" in words[will:main]:
        yield _finite(will, "do", verb, tense)
        return
    else:
        yield Shift(will, will + 1, [], [])
        yield _finite(main, words[main], verb, tense)
    for position in range(main + 1, len(words)):
        if tags[position] == "MD":
            break
        if tags[position] == "VB" and tags[skip_adverbs(tags, position - 1, -1)] in ("CC", ","):
            yield _finite(position, words[position], verb, tense)
