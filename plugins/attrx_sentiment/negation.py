"""Corruptions that add or drop an English negation, on top of swapping the words that mark a sentiment."""

from collections.abc import Iterator, Sequence
from random import Random

from attrx.plugin import Change, Corruptor, Sentence, WordTable
from attrx_english.verbs import inflect, word_table

_SHARE = 0.25
_SHARE_IF_IMPLIED = 0.7  # of sentences with no marker to swap
_NEVER_SHARE = 0.3
_REACH = 4  # words between a negation and the marker that it turns
_DO = {"VBD": "did", "VBZ": "does", "VBP": "do"}
_FORM_AFTER = {"did": "past", "does": "third", "do": None}
_AUXILIARIES = frozenset("am is are was were 's will would can could".split())
_HAVE = ("have", "has", "had")
_INTENSIFIERS = frozenset("definitely highly always absolutely certainly really".split())
NEGATIONS = frozenset(("not", "never", "no"))


def verb_forms() -> WordTable:
    """With these, any verb can be negated or affirmed: "upgraded" becomes "did not upgrade"."""
    return WordTable(transforms={name: word_table().transforms[name] for name in ("past", "third", "base")})


def with_negation(swap: Corruptor) -> Corruptor:
    def corrupt(sentence: Sentence, value: str, random: Random) -> Sequence[Change] | None:
        swapped = swap(sentence, value, random)
        markers = [change for change in swapped or () if change.end > change.start]
        negation = _negation_in(sentence)
        if value == "negative" and negation is not None and _negated_markers(sentence, negation, swap, random):
            change = _affirm(sentence, negation)  # "never crashes"
        elif random.random() > (_SHARE if markers else _SHARE_IF_IMPLIED):
            return swapped
        elif negation is not None:
            mild = any(0 < marker.start - negation <= _REACH for marker in markers)  # "not so bad"
            change = _affirm(sentence, negation) if value == "positive" and not mild else None
        elif value == "negative":
            change = _negate(sentence, markers[0].start if markers else _first_verb(sentence), random)
        else:
            change = _negate(sentence, markers[0].start, random) if markers and _is_verb(sentence, markers[0]) else None
        if not change:
            return swapped
        # The negation turns the markers just after it; those further off are still swapped.
        others = [other for other in markers if other.end < change.start or other.start >= change.end + _REACH]
        return sorted([change, *others])

    return corrupt


def double_negatives(sentence: Sentence, corruptor: Corruptor, random: Random) -> Iterator[Sequence[Change]]:
    """Makes "not horrible" of "horrible", or of "not good". Real text has too few of these to learn from."""
    if sentence.value != "negative":
        return
    if (negation := _negation_in(sentence)) is not None:
        if negated := _negated_markers(sentence, negation, corruptor, random):
            yield negated
    elif len(swaps := corruptor(sentence, "positive", random) or ()) == 1 and not _is_verb(sentence, swaps[0]):
        change = _negate(sentence, swaps[0].start, random)
        yield from [[change]] if change else ()


def _negation_in(sentence: Sentence) -> int | None:
    return next((position for position, word in enumerate(sentence.words) if word in NEGATIONS), None)


def _negated_markers(sentence: Sentence, negation: int, swap: Corruptor, random: Random) -> list[Change]:
    """Swaps for the markers of the other value that the negation turns: "good" in "not good"."""
    other = "positive" if sentence.value == "negative" else "negative"
    swaps = swap(sentence._replace(value=other), str(sentence.value), random) or ()
    return [
        change
        for change in swaps
        if 0 < change.start - negation <= _REACH and change.end > change.start and change.words
        if NEGATIONS.isdisjoint(change.words)
    ]


def _is_verb(sentence: Sentence, change: Change) -> bool:
    return sentence.tags[change.start] in _DO


def _first_verb(sentence: Sentence) -> int:
    return next((position for position, tag in enumerate(sentence.tags) if tag in _DO or tag == "MD"), 0)


def _negate(sentence: Sentence, marker: int, random: Random) -> Change | None:
    """Negates the verb that is at the position `marker`, or stands just before it."""
    words = sentence.words
    for position in range(min(marker, len(words) - 2), max(marker - _REACH, -1), -1):
        word, tag = words[position], sentence.tags[position]
        if word in _AUXILIARIES or (word in _HAVE and "VBN" in sentence.tags[position + 1 : position + 3]):
            return Change(position + 1, position + 1 + (words[position + 1] in _INTENSIFIERS), ["not"])
        if tag in _DO and word not in _FORM_AFTER and position:
            start = position - (words[position - 1] in _INTENSIFIERS)
            if random.random() < _NEVER_SHARE:
                return Change(start, position, ["never"])
            return Change(start, position + 1, [_DO[tag], "not", word if tag == "VBP" else inflect("base", word)])
    return None


def _affirm(sentence: Sentence, negation: int) -> Change | None:
    words = sentence.words
    if negation > 1 and words[negation - 1] in _FORM_AFTER and sentence.tags[negation + 1] == "VB":
        form, verb = _FORM_AFTER[words[negation - 1]], words[negation + 1]
        return Change(negation - 1, negation + 2, [inflect(form, verb) if form else verb])
    return Change(negation, negation + 1) if negation < len(words) - 1 else None
