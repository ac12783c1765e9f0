"""How much more each word is used under one value than under another."""

import math
from collections import Counter
from collections.abc import Sequence

from attrx.plugin import Sentence
from attrx.training.counts import usual_tags

_PRIOR = 3  # uses added to every count, so that a rare word leans little


class Leanings:
    def __init__(self, sentences: Sequence[Sentence], values: Sequence[str]) -> None:
        self.counts = {value: Counter(w for s in sentences if s.value == value for w in s.words) for value in values}
        self.sizes = Counter(sentence.value for sentence in sentences)
        self.total: Counter[str] = sum(self.counts.values(), Counter())
        self._scales = {
            value: self.total.total() / len(values) / max(1, own.total()) for value, own in self.counts.items()
        }
        self.tags = usual_tags(sentences)

    def uses(self, word: str, value: str) -> float:
        """As if the piles were of one size."""
        return self.counts[value][word] * self._scales[value]

    def of(self, word: str, value: str, other: str) -> float:
        """In nats, towards `value`."""
        return math.log((self.uses(word, value) + _PRIOR) / (self.uses(word, other) + _PRIOR))

    def surplus(self, word: str, value: str, other: str) -> float:
        """The share of a word's uses under `value` that `other` would not have."""
        return max(0.0, 1 - math.exp(-self.of(word, value, other)))
