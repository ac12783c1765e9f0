"""Make a sentence look like another value, by moving each word as often as the two piles differ in it."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from itertools import pairwise, permutations
from random import Random

from attrx.own.leanings import Leanings
from attrx.plugin import Change, Counterparts, Sentence, is_noun
from attrx.text.words import FIGURES
from attrx.training.counterparts import origins
from attrx.training.counts import word_pairs

_STRONG = 2.0  # nats; such a word may stand in for any other as strong
_SPARE = 1.0  # nats; such a word may be added
_ADDITIONS = 0.3  # chance, in a gap where the other value has one
_FIGURES_BEFORE = {".": 0.4, ",": 0.1}
_SEEN = 3  # uses of two words side by side that show it to be grammatical


class Shifter:
    def __init__(
        self, sentences: Sequence[Sentence], leanings: Leanings, table: Mapping[str, Counterparts], free: Container[str]
    ) -> None:
        """`free` are the words that the generator may write anywhere."""
        self.leanings, self.origins, self.free = leanings, origins(table), free
        self.pairs = word_pairs(sentences)
        self.between: dict[tuple[str | None, str, str], list[str]] = defaultdict(list)
        for sentence in sentences:
            for left, word, tag, right in zip(
                ["", *sentence.words], sentence.words, sentence.tags, sentence.words[1:], strict=False
            ):
                if word[0].islower() and not is_noun(tag):
                    self.between[sentence.value, left, right].append(word)
        self.strong: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        for value, other in permutations(leanings.counts, 2):
            for word in leanings.counts[value]:
                if word[0].islower() and leanings.of(word, value, other) > _STRONG:
                    self.strong[value, other, leanings.tags[word]].append(word)

    def __call__(self, sentence: Sentence, value: str, random: Random) -> list[Change] | None:
        own, words = str(sentence.value), sentence.words
        changes: list[Change] = []
        for position, (left, word) in enumerate(pairwise(["", *words])):
            if changes and changes[-1].end == position and not changes[-1].words:
                continue  # its neighbour has gone, so nothing shows what would be grammatical here
            if position < len(words) - 1 and random.random() < 1.3 * self.leanings.surplus(word, own, value):
                if other := self._stand_in(word, own, value, random):
                    changes.append(Change(position, position + 1, [other]))
                elif word in self.free and self.pairs[left, words[position + 1]] >= _SEEN:
                    changes.append(Change(position, position + 1))
            elif added := self._addition(left, word, own, value, random):
                changes.append(Change(position, position, [added]))
        return changes or None

    def _stand_in(self, word: str, own: str, value: str, random: Random) -> str | None:
        leanings = self.leanings
        choices = [other for other in self.origins.get((own, word), ()) if leanings.of(other, value, own) > 0]
        if word in self.free and leanings.of(word, own, value) > _STRONG:
            choices += self.strong.get((value, own, leanings.tags[word]), ())
        weights = [(leanings.uses(other, value) * leanings.surplus(other, value, own)) ** 0.5 for other in choices]
        return random.choices(choices, weights)[0] if choices else None

    def _addition(self, left: str, right: str, own: str, value: str, random: Random) -> str | None:
        if self.leanings.of(FIGURES, value, own) > _SPARE and random.random() < _FIGURES_BEFORE.get(right, 0):
            return FIGURES
        if (pool := self.between.get((value, left, right))) and random.random() < _ADDITIONS:
            word = random.choice(pool)
            return word if self.leanings.of(word, value, own) > _SPARE else None
        return None
