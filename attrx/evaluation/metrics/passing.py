"""The share of sentences that pass everything at once, and the share left unchanged."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np
from numpy.typing import NDArray

from attrx.evaluation.metrics import Case, Measured, percentage

FLUENCY_MARGIN = 1.0  # nats a word above the source


def shares_half(source: Sequence[str], output: Sequence[str]) -> bool:
    """Half of the shorter text is in the other, in order, and neither is five times the other's length."""
    shared = sum(block.size for block in SequenceMatcher(None, source, output, autojunk=False).get_matching_blocks())
    return 2 * shared >= min(len(source), len(output)) and 5 * shared >= max(len(source), len(output))


def checks(
    cases: Sequence[Case], accuracy: Measured, content: Measured, fluency: tuple[Measured, Measured] | None
) -> dict[str, NDArray[np.bool_]]:
    """Which cases pass each check. `fluency` is the perplexity of the sources and of the outputs."""
    overlap = np.array([shares_half(case.source_words, case.output_words) for case in cases])
    passed = {
        "attribute": accuracy.statistics[:, 0] > 0,
        "content": overlap & (2 * content.statistics[:, 0] >= content.statistics[:, 1]),
    }
    if fluency:
        before, after = (measured.statistics[:, 0] / measured.statistics[:, 1] for measured in fluency)
        passed["fluency"] = after <= before + FLUENCY_MARGIN
    return passed


def unchanged(cases: Sequence[Case]) -> Measured:
    return percentage([case.source_words == case.output_words for case in cases])
