"""Bytes to lines, without waiting for more than is there."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path

from attrx.errors import AttrxError

BOM = "\ufeff"
LINE_LIMIT = 16_000_000  # characters
_READ = 1 << 16
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def open_file(path: Path) -> io.FileIO:
    try:
        return io.FileIO(path)
    except OSError as error:
        raise AttrxError(f"cannot read {path}: {error.strerror}") from error


def line_batches(stream: io.RawIOBase, name: str, encoding: str = "utf-8") -> Iterator[list[str]]:
    """The lines that each read completes, with their endings. A file gives full batches, a slow pipe small ones."""
    decoder = codecs.getincrementaldecoder(encoding)()
    unfinished: list[str] = []
    waiting, number = 0, 1
    while True:
        data = stream.read(_READ) or b""
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError as error:
            number += data[: getattr(error, "start", 0)].count(b"\n")
            raise AttrxError(
                f"{name}, line {number}: not {encoding} text; name its encoding, as in --encoding cp1252 or utf-16"
            ) from error
        if "\0" in text:
            raise AttrxError(
                f"{name} has NUL bytes, as a binary file does; if it is UTF-16 text, add --encoding utf-16"
            )
        lines = _LINE.findall(text)
        if unfinished and lines and unfinished[-1].endswith("\r") and lines[0] != "\n":
            lines.insert(0, "")
        waiting += len(lines[0].rstrip("\r\n")) if lines else 0
        if waiting > LINE_LIMIT:
            raise AttrxError(f"{name}, line {number}: longer than {LINE_LIMIT:,} characters; split it into lines")
        # A CR at the end of a read may be half of a CRLF.
        rest = [lines.pop()] if data and lines and not lines[-1].endswith("\n") else []
        if lines or (unfinished and not data):
            lines[:1] = ["".join(unfinished + lines[:1])]
            unfinished, waiting = [], len("".join(rest))
            number += len(lines)
            yield lines
        unfinished += rest
        if not data:
            return


def read_lines(path: Path, encoding: str = "utf-8") -> list[str]:
    """A whole file's lines, with their endings and without a byte-order mark."""
    with open_file(path) as stream:
        lines = [line for batch in line_batches(stream, str(path), encoding) for line in batch]
    return [lines[0].removeprefix(BOM), *lines[1:]] if lines else []
