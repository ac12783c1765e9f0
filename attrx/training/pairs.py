"""Corruptions as training pairs: a source, a target value, and the steps that lead there."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import NamedTuple

from attrx.plugin import Attribute, Change, Corruptor, Sentence
from attrx.text.actions import DELETE, INSERT, REPLACE, Step
from attrx.training.neighbours import Neighbours

Turner = Callable[[Sentence, str], Sequence[Change]]
_EXAMPLES = 0.5  # share of pairs that follow a plugin's example, where it has one
_NEIGHBOURS = 0.7  # the same, where the example leads to a neighbour
_PLAIN = 0.04  # share of pairs that rebuild a sentence under its own value: the paper's own `rec`


class Pair(NamedTuple):
    words: Sequence[str]
    source: int
    target: int
    steps: Sequence[Step]


def align(changes: Iterable[tuple[int, Sequence[str], Sequence[str]]]) -> list[Step]:
    """Steps for (start, old words, new words). Words pair off from the right, where a phrase has its head."""
    steps = []
    for start, old, new in changes:
        while old and new and old[0] == new[0]:
            start, old, new = start + 1, old[1:], new[1:]
        surplus = len(old) - len(new)
        steps += [Step(start + offset, DELETE) for offset in range(surplus)]
        steps += [Step(start, INSERT, word) for word in new[: max(-surplus, 0)]]
        paired = range(-min(len(old), len(new)), 0)
        steps += [Step(start + len(old) + back, REPLACE, new[back]) for back in paired if old[back] != new[back]]
    return steps


def restoring(words: Sequence[str], changes: Sequence[Change]) -> tuple[list[str], list[Step]]:
    """The corrupted words, and the steps that undo the changes."""
    corrupted: list[str] = []
    undo, done = [], 0
    for start, end, new in changes:
        corrupted += words[done:start]
        undo.append((len(corrupted), new, words[start:end]))
        corrupted += new
        done = end
    return [*corrupted, *words[done:]], align(undo)


class PairMaker:
    def __init__(
        self,
        attribute: Attribute,
        corruptor: Corruptor,
        turned: Turner = lambda *_: (),
        neighbours: Neighbours | None = None,
    ) -> None:
        """`turned` gives the changes that take a sentence to a value by counterparts alone, if there are any."""
        self.attribute, self.corruptor, self.turned, self.values = attribute, corruptor, turned, attribute.values
        self.neighbours = neighbours or {}

    def twin(self, sentence: Sentence, value: str, random: Random) -> Sequence[Change]:
        """Changes, if any are known, that truly take the sentence to the value."""
        found = self.neighbours.get((tuple(sentence.words), value))
        return random.choice(found) if found else self.turned(sentence, value)

    def __call__(self, sentence: Sentence, random: Random) -> Pair | None:
        words, count = sentence.words, len(self.values)
        own = self.values.index(sentence.value) if sentence.value else random.randrange(count)
        other = (own + random.randrange(1, count)) % count
        if not sentence.value:
            return Pair(words, own, other, ())
        if random.random() < _PLAIN:
            return Pair(words, own, own, ())
        value = self.values[other]
        example = self.attribute.example(sentence, value) or self.twin(sentence, value, random)
        if example and random.random() < (_NEIGHBOURS if (tuple(words), value) in self.neighbours else _EXAMPLES):
            return Pair(words, own, other, align((start, words[start:end], new) for start, end, new in example))
        changes = self.corruptor(sentence, value, random)
        if changes is None:
            return None
        corrupted, steps = restoring(words, changes)
        return Pair(corrupted, other, own, steps)
