"""Sentences to arrays. A batch holds sentences of one length, so no result depends on padding or on a neighbour."""

import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from attrx.inference.runtime import Array
from attrx.model.vocabulary import SLOTS, UNKNOWN, Vocabulary

_WORDS_A_BATCH = 1536  # keeps a batch's activations in the cache
# Columns after the features.
KNOWN, FOREIGN, MARKED_VALUE, STRENGTH, _COLUMNS = range(SLOTS, SLOTS + 5)
_ROW = struct.Struct(f"{_COLUMNS}q")


class Batcher:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._row = lru_cache(maxsize=1 << 16)(self._describe)

    def batches(self, sentences: Sequence[Sequence[str]], copies: int = 1) -> Iterator[tuple[list[int], Array]]:
        """Indices into `sentences`, and their words [rows, length, columns]. Each row will be used `copies` times."""
        by_length = defaultdict(list)
        for index, words in enumerate(sentences):
            by_length[len(words)].append(index)
        for length, indices in by_length.items():
            size = max(1, _WORDS_A_BATCH // (length * min(copies, 8)))
            for start in range(0, len(indices), size):
                rows = indices[start : start + size]
                packed = b"".join(map(self._row, chain.from_iterable([sentences[row] for row in rows])))
                yield rows, np.frombuffer(packed, np.int64).reshape(len(rows), length, -1)

    def padded(self, rows: Sequence[Sequence[str]]) -> Array:
        """Features [rows, longest or 2, SLOTS] of a few words each."""
        size = max(2, *map(len, rows)) * _ROW.size
        packed = b"".join(b"".join(map(self._row, words)).ljust(size, b"\0") for words in rows)
        return np.frombuffer(packed, np.int64).reshape(len(rows), -1, _COLUMNS)[..., :SLOTS]

    def _describe(self, key: str) -> bytes:
        vocabulary, word = self._vocabulary, key.lower()
        features = vocabulary.features(key)
        known = key[0].isalpha() and (features[0] != UNKNOWN or word in vocabulary.table.hints)
        return _ROW.pack(*features, known, not vocabulary.can_spell(key), *vocabulary.markers.get(key, (0, 0)))
