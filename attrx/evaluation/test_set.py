"""Line-aligned files of sources, outputs and references."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from attrx.errors import AttrxError
from attrx.text.lines import read_lines


class Side(NamedTuple):
    path: Path
    lines: list[str]


# By the value of the source lines; None for one file whose lines may have any.
Sides = dict[str | None, Side]


def read_sides(path: Path, values: Sequence[str], encoding: str) -> Sides:
    """`path` is one file, a folder with VALUE or VALUE.txt, or the prefix of PATH.VALUE."""
    found: dict[str | None, Path] = {}
    for value in values:
        choices = (path / value, path / f"{value}.txt", Path(f"{path}.{value}"), Path(f"{path}.{value}.txt"))
        if file := next((choice for choice in choices if choice.is_file()), None):
            found[value] = file
    if path.exists() and not path.is_dir():
        found = {None: path}
    if not found:
        raise AttrxError(f"cannot find {path}, {path}.{values[0]} or {path / values[0]}.txt")
    return {
        value: Side(file, [line.rstrip("\r\n") for line in read_lines(file, encoding)]) for value, file in found.items()
    }


def aligned(sides: Sides, path: Path, value: str | None, source: Side) -> list[str]:
    if value not in sides:
        raise AttrxError(
            f"{path} has no counterpart of {source.path}; name outputs and references as the sources are named"
        )
    side = sides[value]
    if len(side.lines) != len(source.lines):
        raise AttrxError(
            f"{side.path} has {len(side.lines)} lines but {source.path} has {len(source.lines)}; they must be aligned"
        )
    return side.lines
