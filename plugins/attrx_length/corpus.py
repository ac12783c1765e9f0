"""Sort sentences by length, strip long ones and pad short ones."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from random import Random

from attrx.plugin import Change, Sentence, is_word
from attrx_length.modifiers import modifiers
from attrx_length.phrases import optional_words

_SHORT = 8
_LONG = 16


def sort(sentences: Sequence[Sentence], random: Random) -> Iterator[Sentence]:
    """Whatever is not already short counts as long, since it can be shortened."""
    short: list[Sentence] = []
    long: list[Sentence] = []
    for sentence in sentences:
        size = sum(map(is_word, sentence.words))
        if size <= _SHORT:
            short.append(sentence._replace(value="short"))
        else:
            long += [sentence._replace(value="long")] * (2 if size >= _LONG else 1)
    yield from long
    yield from random.sample(short, min(len(short), max(len(long) // 5, 200)))


def stripping(sentence: Sentence) -> list[Change]:
    """Drops all that is optional, if that is two words or more."""
    return _stripping(tuple(sentence.words), tuple(sentence.tags))


class Corruptor:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.openers: list[Sequence[str]] = []
        self.tails: list[Sequence[str]] = []
        for sentence in sentences:
            for start, end, _ in stripping(sentence) if sentence.value == "long" else ():
                if start == 0 and sentence.words[end - 1] == ",":
                    self.openers.append(sentence.words[:end])
                elif end == len(sentence.words) - 1 and end - start > 2:
                    self.tails.append(sentence.words[start:end])

    def __call__(self, sentence: Sentence, value: str, random: Random) -> Sequence[Change] | None:
        return _thinned(sentence, random) if value == "short" else self._padded(sentence, random)

    def _padded(self, sentence: Sentence, random: Random) -> list[Change] | None:
        # A padded sentence is a poor example if its own phrases are as optional as the padding.
        if not self.tails or random.random() < 0.7 or optional_words(sentence):
            return None
        end = len(sentence.words) - 1
        opener = [Change(0, 0, random.choice(self.openers))] if self.openers and random.random() < 0.3 else []
        return [*opener, Change(end, end, random.choice(self.tails))]


def _thinned(sentence: Sentence, random: Random) -> list[Change] | None:
    """Drops a few small modifiers. A generator this size can put those back fluently, but not whole clauses."""
    choices = modifiers(sentence)
    chosen: set[int] = set()
    for span in random.sample(choices, min(len(choices), random.choice((2, 3, 4)))):
        chosen.update(span)
    return _dropping(chosen, len(sentence.words)) if random.choice((1, 2, 2)) <= len(chosen) <= 8 else None


@cache
def _stripping(words: tuple[str, ...], tags: tuple[str, ...]) -> list[Change]:
    optional = optional_words(Sentence(list(words), list(tags), None))
    return _dropping(optional, len(words)) if sum(is_word(words[position]) for position in optional) > 1 else []


def _dropping(positions: set[int], size: int) -> list[Change]:
    runs = (list(run) for dropped, run in groupby(range(size), positions.__contains__) if dropped)
    return [Change(run[0], run[-1] + 1) for run in runs]
