"""Every word of a run as rows of tensors, so that samples are edited, priced and reversed on the device."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from attrx.model.generator import Edits
from attrx.model.vocabulary import SLOTS, UNWRITABLE, Vocabulary
from attrx.plugin import Sentence
from attrx.text.actions import COPY, DELETE, INSERT, REPLACE
from attrx.text.words import guard_of, is_word
from attrx.training.pairs import Pair


class Batch(NamedTuple):
    ids: Tensor  # [B, L], 0 at padding
    source: Tensor  # [B]; -1 for a sentence with no value
    content: Tensor  # [B, L], the words that `cnt` protects


class PairBatch(NamedTuple):
    ids: Tensor  # [B, L]
    source: Tensor  # [B]
    target: Tensor  # [B]
    edits: Edits


class Lexicon:
    def __init__(
        self, counts: Mapping[str, int], vocabulary: Vocabulary, values: Sequence[str],
        is_content: Callable[[str, str], bool], device: torch.device,
    ) -> None:  # fmt: skip
        self.vocabulary, self.device, self.is_content = vocabulary, device, is_content
        self.value_ids: dict[str | None, int] = {None: -1, **{value: index for index, value in enumerate(values)}}
        known = sorted({*counts, *vocabulary.writable})
        forms = [[transform(word) for transform in vocabulary.transforms] for word in known]
        self.words = ["", *known, *sorted({form for row in forms for form in row}.difference(known))]
        self.ids = {word: index for index, word in enumerate(self.words)}
        self.classes = {word: index for index, word in enumerate(vocabulary.writable, vocabulary.first_writable)}
        real = self.words[1:]
        self.features = self._tensor([(0,) * SLOTS, *map(vocabulary.features, real)])
        self.guards = self._tensor([0, *map(guard_of, real)])
        self.counted = self._tensor([0, *map(is_word, real)]).float()
        self.cumulative_counts = self._tensor([counts.get(word, 0) for word in self.words]).cumsum(0)
        self.total_count = sum(counts.values())
        self.word_class = self._tensor([self.classes.get(word, UNWRITABLE) for word in self.words])
        self.class_word = self._tensor(
            [0] * vocabulary.first_writable + [self.ids[word] for word in vocabulary.writable]
        )
        # [words, 1 + transforms]: the word itself, then what each transform makes of it.
        self.forms = self._tensor(
            [[own, *(self.ids.get(t(word), own) for t in vocabulary.transforms)] for own, word in enumerate(self.words)]
        )

    def batch(self, sentences: Sequence[Sentence]) -> Batch:
        ids = self._padded([[self.ids[word] for word in sentence.words] for sentence in sentences])
        content = self._padded([list(map(self.is_content, sentence.words, sentence.tags)) for sentence in sentences])
        return Batch(ids, self._tensor([self.value_ids[sentence.value] for sentence in sentences]), content.bool())

    def pair_batch(self, pairs: Iterable[Pair]) -> PairBatch:
        """Leaves out a pair with a word that is unknown, or that the generator cannot write."""
        kept = []
        for pair in pairs:
            ids = [self.ids.get(word, 0) for word in pair.words]
            steps = [(at, kind, self._class_of(pair.words[at], kind, word)) for at, kind, word in pair.steps]
            if all(ids) and all(kind == DELETE or word != UNWRITABLE for _, kind, word in steps):
                kept.append((ids, pair.source, pair.target, steps))
        # Never empty, even when a plugin's corruptions all fail.
        rows, sources, targets, all_steps = zip(*(kept or [([self.ids["."]], 0, 0, [])]), strict=True)
        most = max(map(len, all_steps)) + 1
        padded = [
            steps + [(len(ids) - 1, COPY, UNWRITABLE)] * (most - len(steps))
            for ids, steps in zip(rows, all_steps, strict=True)
        ]
        return PairBatch(
            self._padded(rows), self._tensor(sources), self._tensor(targets), Edits(*self._tensor(padded).unbind(2))
        )

    def sizes(self, ids: Tensor) -> Tensor:
        """ids [B, L] -> word counts [B]."""
        return self.counted[ids].sum(1)

    def random_words(self, count: int) -> Tensor:
        """ids [count], as frequent as in the corpus."""
        places = torch.randint(self.total_count, (count,), device=self.device)
        return torch.searchsorted(self.cumulative_counts, places, right=True)

    def by_transform(self, ids: Tensor, edits: Edits) -> tuple[Edits, Tensor]:
        """ids [B, L] -> the same edits, each through the first transform that gives its word, and which are [B, T]."""
        old = ids.gather(1, edits.position)
        transform = self._transform_between(old, self._written(old, edits.word)) * (edits.kind == REPLACE)
        return edits._replace(word=transform.where(transform > 0, edits.word)), transform > 0

    def apply(self, ids: Tensor, edits: Edits) -> tuple[Tensor, Edits]:
        """ids [B, L] -> the rewrites [B, L + T], and the edits that lead back from them."""
        position, kind, word = edits
        growth = (kind == INSERT).long() - (kind == DELETE).long()
        landing = position + growth.cumsum(1) - growth
        old = ids.gather(1, position)
        new = self._written(old, word)

        discard = ids.shape[1] + position.shape[1]
        places = torch.ones_like(ids).scatter_add(1, position, growth).cumsum(1) - 1
        deleted = torch.zeros_like(ids).scatter_add(1, position, (kind == DELETE).long()).bool()
        result = ids.new_zeros(len(ids), discard + 1).scatter(1, places.masked_fill(deleted, discard), ids)
        result = result.scatter(1, landing.masked_fill(kind < INSERT, discard), new)[:, :discard]

        back_kind = torch.where(kind == DELETE, INSERT, torch.where(kind == INSERT, DELETE, kind))
        transform = self._transform_between(new, old) * (kind == REPLACE)
        back_word = torch.where(transform > 0, transform, self.word_class[old]) * (back_kind >= INSERT)
        return result, Edits(landing, back_kind, back_word)

    def text(self, ids: Tensor) -> list[str]:
        """ids [B, L] -> the keys of each sentence, joined."""
        return [" ".join(self.words[word] for word in row if word) for row in ids.tolist()]

    def _written(self, old: Tensor, word: Tensor) -> Tensor:
        """ids and generator classes, each [B, T] -> the ids written."""
        is_transform = word < self.vocabulary.first_writable
        return torch.where(is_transform, self.forms[old, word * is_transform], self.class_word[word])

    def _transform_between(self, old: Tensor, new: Tensor) -> Tensor:
        """ids, each [B, T] -> the class of the first transform from one to the other, or 0."""
        return (self.forms[old] == new[..., None]).long().argmax(2)

    def _class_of(self, old: str, kind: int, new: str) -> int:
        if kind == REPLACE:
            for index, transform in enumerate(self.vocabulary.transforms, 1):
                if transform(old) == new:
                    return index
        return self.classes.get(new, UNWRITABLE)

    def _tensor(self, rows: Sequence[object]) -> Tensor:
        return torch.from_numpy(np.array(rows, dtype=np.int64)).to(self.device)

    def _padded(self, rows: Sequence[list[int]] | Sequence[list[bool]]) -> Tensor:
        longest = max(map(len, rows))
        return self._tensor([[*row, *[0] * (longest - len(row))] for row in rows])
