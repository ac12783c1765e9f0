"""One module a measure. Each gives statistics for every sentence, and a figure from their sums."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Case:
    """A source, one system's output for it, and their words in lower case."""

    source: str
    output: str
    direction: str
    target: int
    source_words: list[str]
    output_words: list[str]
    references: Sequence[list[str]]


class Measured(NamedTuple):
    statistics: Numbers  # [cases, any]
    figure: Callable[[Numbers], float]  # of the statistics summed over some cases


def percentage(hits: Sequence[float] | NDArray[np.bool_], chances: Sequence[float] | None = None) -> Measured:
    statistics = np.column_stack([hits, np.ones(len(hits)) if chances is None else chances]).astype(np.float64)
    return Measured(statistics, lambda sums: 100 * sums[0] / sums[1] if sums[1] else 100.0)
