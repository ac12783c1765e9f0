"""What is known of one sentence: how it reads, and its rewrites."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from attrx.text.actions import Step
from attrx.text.sentences import Located


class Candidate(NamedTuple):
    steps: list[Step]
    confidence: float  # p_C(target) after the steps; NaN if nobody asked


@dataclass(slots=True)
class Outcome:
    sentence: Located
    source: int = 0
    before: float = 0.0  # p_C(target)
    has_value: bool = False  # False for a heading, a number, a plain fact: there is nothing to change
    settled: bool = False
    candidates: Sequence[Candidate] = ()  # best first
