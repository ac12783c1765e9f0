"""A plugin's plain sentences, which have no value: the gate learns to tell them from the rest."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from random import Random

from attrx.plugin import Sentence

_SHARE = 6  # sentences with a value for each plain one


class PlainText:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._sentences = sorted(sentences, key=lambda sentence: len(sentence.words))
        self._lengths = [len(sentence.words) for sentence in self._sentences]

    def mixed_into(self, sentences: Sequence[Sentence], random: Random) -> list[Sentence]:
        """The plain ones are about as long as the others, so that length tells the gate nothing."""
        return [*sentences, *(self._near(len(sentence.words), random) for sentence in sentences[::_SHARE])]

    def _near(self, length: int, random: Random) -> Sentence:
        start = min(bisect_left(self._lengths, length - 1), len(self._lengths) - 1)
        return self._sentences[random.randrange(start, max(bisect_right(self._lengths, length + 1), start + 1))]
