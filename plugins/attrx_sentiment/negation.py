"""Corruptions that add or drop an English negation, on top of swapping the words that mark a sentiment."""

from collections.abc import Iterator, Sequence
from functools import cache
from random import Random

from lemminflect import getInflection, getLemma

from attrx.plugin import Change, Corruptor, Sentence

_SHARE = 0.25
_DO = {"VBD": "did", "VBZ": "does", "VBP": "do"}
_TAG_OF_DO = {do: tag for tag, do in _DO.items()}
_AUXILIARIES = frozenset("am is are was were 's will would can could".split())
_INTENSIFIERS = frozenset("definitely highly always absolutely certainly really".split())


def with_negation(swap: Corruptor) -> Corruptor:
    def corrupt(sentence: Sentence, value: str, random: Random) -> Sequence[Change] | None:
        swapped = swap(sentence, value, random)
        if random.random() > _SHARE:
            return swapped
        change = _negate(sentence, swapped or ()) if value == "negative" else _affirm(sentence)
        if not change:
            return swapped
        # The negation turns the markers just after it; those further off are still swapped.
        others = [other for other in swapped or () if other.end < change.start or other.start > change.end + 3]
        return sorted([change, *others])

    return corrupt


def double_negatives(sentence: Sentence, corruptor: Corruptor, random: Random) -> Iterator[Sequence[Change]]:
    """Makes "not horrible" of "horrible", or of "not good". Real text has too few of these to learn from."""
    if sentence.value != "negative":
        return
    negation = next((position for position, word in enumerate(sentence.words) if word in ("not", "never", "no")), None)
    if negation is not None:
        swaps = corruptor(sentence._replace(value="positive"), "negative", random) or ()
        if negated := [
            swap
            for swap in swaps
            if 0 < swap.start - negation < 7 and swap.end > swap.start and swap.words and "not" not in swap.words
        ]:
            yield negated
    elif len(swaps := corruptor(sentence, "positive", random) or ()) == 1 and (change := _negate(sentence, swaps)):
        yield [change]


def _negate(sentence: Sentence, swapped: Sequence[Change]) -> Change | None:
    """Negates the verb that is, or stands just before, the first marker."""
    if not swapped or "not" in sentence.words:
        return None
    marker = swapped[0].start
    for position in range(min(marker + 1, len(sentence.words) - 2), max(marker - 4, -1), -1):
        word, tag = sentence.words[position], sentence.tags[position]
        if word in _AUXILIARIES:
            return Change(position + 1, position + 1 + (sentence.words[position + 1] in _INTENSIFIERS), ["not"])
        if tag in _DO and word not in _TAG_OF_DO and position:
            start = position - (position > 0 and sentence.words[position - 1] in _INTENSIFIERS)
            return Change(start, position + 1, [_DO[tag], "not", _lemma(word)])
    return None


def _affirm(sentence: Sentence) -> Change | None:
    words = sentence.words
    if "not" not in words:
        return None
    position = words.index("not")
    if position > 1 and words[position - 1] in _TAG_OF_DO and sentence.tags[position + 1] == "VB":
        return Change(position - 1, position + 2, [_inflected(words[position + 1], _TAG_OF_DO[words[position - 1]])])
    return Change(position, position + 1)


@cache
def _lemma(verb: str) -> str:
    return next(iter(getLemma(verb, "VERB", lemmatize_oov=False)), verb)


@cache
def _inflected(verb: str, tag: str) -> str:
    return verb if tag == "VBP" else next(iter(getInflection(verb, tag, inflect_oov=False)), verb)
