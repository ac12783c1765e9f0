"""Edits of a string, by character offsets."""

from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    """`new` takes the place of `old`, which is text[start:end]."""

    start: int
    end: int
    old: str
    new: str


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    parts: list[str] = []
    done = 0
    for start, end, _, new in edits:
        parts += text[done:start], new
        done = end
    return "".join(parts) + text[done:]


def composed(source: str, first: list[Edit], second: list[Edit]) -> list[Edit]:
    """Edits of `source` that do `first` and then `second`, whose offsets are into the result of `first`."""
    if not first or not second:
        return first or second
    middle = apply_edits(source, first)
    final = apply_edits(middle, second)
    # Each edit as a span of the middle text, with how much longer it makes that span in the source and in the end.
    spans, shift = [(start, end, 0, len(new) - len(old)) for start, end, old, new in second], 0
    for start, _, old, new in first:
        spans.append((start + shift, start + shift + len(new), len(old) - len(new), 0))
        shift += len(new) - len(old)
    merged: list[tuple[int, int, int, int]] = []
    for span in sorted(spans):
        if merged and span[0] <= merged[-1][1]:
            start, end, back, forth = merged.pop()
            span = start, max(end, span[1]), back + span[2], forth + span[3]
        merged.append(span)
    edits, to_source, to_final = [], 0, 0
    for start, end, back, forth in merged:
        old, new = source[start + to_source : end + to_source + back], final[start + to_final : end + to_final + forth]
        edits += [Edit(start + to_source, start + to_source + len(old), old, new)] if old != new else []
        to_source, to_final = to_source + back, to_final + forth
    return edits
