"""Drive the generator over a batch."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from attrx.inference.runtime import Array, Runtime
from attrx.model.vocabulary import Vocabulary
from attrx.text.actions import COPY, DELETE, Step

_GOLDEN = (5**0.5 - 1) / 2


class Draft(NamedTuple):
    steps: list[Step]
    log_p: float


def decode(
    runtime: Runtime, vocabulary: Vocabulary, sentences: Sequence[Sequence[str]], memory: Array, guards: Array,
    target: int, temperatures: Sequence[float], thrift: float,
) -> list[Draft]:  # fmt: skip
    """memory [B, L, D], guards [B, L] -> for each sentence in turn, a draft at each temperature."""
    (size, length), count = guards.shape, len(temperatures)
    steps: list[list[Step]] = [[] for _ in range(size * count)]
    log_p = np.zeros(size * count)
    live = np.arange(size * count)
    lengths, targets = np.full(len(live), length), np.full(len(live), target)
    state = np.zeros((len(live), memory.shape[2] * 3 // 2), np.float32)
    pointer = np.zeros(len(live), np.int64)
    dice = _Dice(sentences, temperatures)
    for turn in range(2 * length + 8):
        own = live // count
        position, kind, word, score, state, pointer = runtime.run(
            "step", memory=memory if len(live) == size and count == 1 else memory[own], lengths=lengths[: len(live)],
            guards=guards[own], target=targets[: len(live)], state=state, pointer=pointer, dice=dice.roll(turn, live),
            thrift=np.full(len(live), thrift if turn else 0, np.float32),
        )  # fmt: skip
        log_p[live] += score
        going = kind != COPY
        live, state, pointer = live[going], state[going], pointer[going]
        if not len(live):
            break
        for row, at, action, word_class in zip(
            live.tolist(), position[going].tolist(), kind[going].tolist(), word[going].tolist(), strict=True
        ):
            written = "" if action == DELETE else vocabulary.write(word_class, sentences[row // count][at])
            steps[row].append(Step(at, action, written))
    return list(map(Draft, steps, log_p.tolist()))


class _Dice:
    """Evenly spread numbers that depend on the sentence alone, so that sampling gives the same result every time."""

    def __init__(self, sentences: Sequence[Sequence[str]], temperatures: Sequence[float]) -> None:
        self.count, self.temperatures = len(temperatures), np.array(temperatures)
        if self.count > 1:
            self.seeds = np.array([zlib.crc32(" ".join(words).encode(errors="replace")) / 2**16 for words in sentences])

    def roll(self, turn: int, rows: Array) -> Array:
        """[rows, 3]: a temperature and two numbers in [0, 1)."""
        dice = np.zeros((len(rows), 3), np.float32)
        if self.count > 1:
            sentence, sample = np.divmod(rows, self.count)
            strides = np.sqrt([2 * turn + 2.0, 2 * turn + 3.0]) * _GOLDEN
            dice[:, 0] = self.temperatures[sample]
            dice[:, 1:] = (self.seeds[sentence] + sample)[:, None] * strides % 1
        return dice
