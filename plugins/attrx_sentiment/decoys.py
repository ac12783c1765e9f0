"""Sentences that hold the words of a sentiment without having it."""

from collections.abc import Iterator, Sequence
from random import Random

from attrx.plugin import Change, Corruptor, Sentence
from attrx_sentiment.negation import NEGATIONS, double_negatives

_FORCED_SHARE = 0.3


def decoys(sentence: Sentence, corruptor: Corruptor, random: Random) -> Iterator[Sequence[Change]]:
    yield from double_negatives(sentence, corruptor, random)
    if sentence.value and random.random() < _FORCED_SHARE:
        yield from _forced(sentence, corruptor, random)


def _forced(sentence: Sentence, corruptor: Corruptor, random: Random) -> Iterator[Sequence[Change]]:
    """Praise dropped into a complaint that stays as it was, or the reverse; often at the start or the end."""
    changes = corruptor(sentence, "positive" if sentence.value == "negative" else "negative", random) or ()
    if phrases := [change.words for change in changes if change.words and NEGATIONS.isdisjoint(change.words)]:
        end = len(sentence.words) - 1
        place = random.choice([0, end, random.randint(0, end), random.randint(0, end)])
        yield [Change(place, place, random.choice(phrases))]
