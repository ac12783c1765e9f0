"""Attribute accuracy: the share of outputs that the separate classifier reads as the target."""

from collections.abc import Sequence

from attrx.evaluation.judge import Judge
from attrx.evaluation.metrics import Case, Measured, percentage


def accuracy(cases: Sequence[Case], judge: Judge) -> Measured:
    read_as = judge.probabilities([case.output_words for case in cases]).argmax(1)
    return percentage(read_as == [case.target for case in cases])
