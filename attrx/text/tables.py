"""One field of CSV, TSV or JSON Lines. The csv and json modules would respell the fields that must not change."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

from attrx.errors import AttrxError
from attrx.text.lines import BOM, LINE_LIMIT
from attrx.text.records import Record

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv")
HEADER_WITHIN = 20  # lines; a spreadsheet may have a title above its header
_FORMULA = re.compile(r"\s*[=+\-@]")
_JSON_NAME = re.compile(r'\s*[{,]\s*("(?:[^"\\]|\\.)*+")\s*:\s*')
_decode_json = json.JSONDecoder(parse_int=len, parse_float=len).raw_decode


def find_delimiter(line: str, names: Sequence[str]) -> str | None:
    """The delimiter under which this line is a header with one of `names`, in any case."""
    wanted = {name.lower() for name in names}
    delimiters = sorted(",\t;|", key=line.count, reverse=True)
    return next((d for d in delimiters if not wanted.isdisjoint(name.lower() for name in _names(line, d))), None)


def _names(line: str, delimiter: str) -> list[str]:
    cells = next(
        csv.reader([line.removeprefix(BOM)[:100_000].rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True), []
    )
    return [cell.strip() for cell in cells]


def field_records(batches: Iterable[list[str]], field: str, name: str) -> Iterator[list[Record]]:
    batches = iter(batches)
    start: list[str] = []
    for lines in batches:
        start += lines
        if any(line.strip(BOM + " \t\r\n") for line in start):
            break
    is_json = "".join(start[:HEADER_WITHIN]).lstrip(BOM + " \t\r\n[").startswith("{")
    reader = _JsonReader(field, name) if is_json else _TableReader(field, name)
    number = 0
    for lines in chain([start], batches):
        records = [record for offset, line in enumerate(lines, number + 1) if (record := reader.read(line, offset))]
        number += len(lines)
        yield records
    reader.finish()


class _JsonReader:
    def __init__(self, field: str, name: str) -> None:
        self.field, self.name = field, name

    def read(self, line: str, number: int) -> Record:
        position, names, found = int(line.startswith(BOM)), [], None
        if not line[position:].strip():
            return Record(line, None, "", number)
        try:
            while member := _JSON_NAME.match(line, position):
                value, position = _decode_json(line, member.end())
                names.append(json.loads(member[1]))
                if names[-1] == self.field:
                    found = value, member.end(), position
            if line[position:].strip() != "}":
                raise ValueError
        except (ValueError, RecursionError) as error:
            raise AttrxError(
                f"{self.name}, line {number}: not a JSON object; JSON Lines has one on each line, and no array"
            ) from error
        if not found:
            raise AttrxError(f"{self.name}, line {number}: no field {self.field!r}; it has {', '.join(names)[:200]}")
        text, start, end = found
        if not isinstance(text, str):
            return Record(line, None, "", number)
        written = line[start:end]
        return Record(
            line[:start], text, line[end:], number, written, partial(json.dumps, ensure_ascii="\\u" in written)
        )

    def finish(self) -> None:
        """Every line is whole by itself."""


class _TableReader:
    def __init__(self, field: str, name: str) -> None:
        self.field, self.name = field, name
        self.delimiter = ""
        self.header: list[str] = []
        self.above: list[str] = []  # lines up to the header
        self.open: list[str] = []  # lines of a row whose quoted cell goes on
        self.open_size = self.number = 0

    def read(self, line: str, number: int) -> Record | None:
        if not self.delimiter:
            return self._look_for_header(line, number)
        if self.open:
            self.open.append(line)
            self.open_size += len(line)
            if self.open_size > LINE_LIMIT:
                self.finish()
            if '"' not in line.replace('""', ""):
                return None
        else:
            self.open, self.open_size, self.number = [line], len(line), number
        row = "".join(self.open)
        cells = self._cells(row)
        if cells is None:
            return None
        self.open = []
        if any(row[start:end].strip() for start, end in cells[len(self.header) :]):
            raise AttrxError(
                f"{self.name}, line {self.number}: more cells than the header; quote text with {self.delimiter!r}"
            )
        if len(cells) <= self.column:
            return Record(row, None, "", self.number)
        start, end = cells[self.column]
        written = row[start:end]
        quoted = self.quoted.fullmatch(written)
        if quoted:
            start, end = start + quoted.start(1), start + quoted.end(1)
        text = quoted[1].replace('""', '"') if quoted else written
        if text.startswith("=") or text.strip() == self.header[self.column]:
            return Record(row, None, "", self.number)
        return Record(
            row[:start],
            text,
            row[end:],
            self.number,
            row[start:end],
            partial(self._spell, text, row[start:end], bool(quoted)),
        )

    def finish(self) -> None:
        if self.open:
            raise AttrxError(f"{self.name}, line {self.number}: a quote opens here and never closes")
        if self.above and not self.delimiter:
            first = next((line for line in self.above if line.strip()), "").strip(BOM + "\r\n")
            raise AttrxError(f"{self.name} has no column {self.field!r}; its first line is: {first[:200]}")

    def _look_for_header(self, line: str, number: int) -> Record | None:
        self.above.append(line)
        self.delimiter = find_delimiter(line, [self.field]) or ""
        if not self.delimiter:
            return self.finish() if number >= HEADER_WITHIN else None  # type: ignore[func-returns-value]
        self.header = _names(line, self.delimiter)
        columns = [i for i, name in enumerate(self.header) if name == self.field]
        columns = columns or [i for i, name in enumerate(self.header) if name.lower() == self.field.lower()]
        if len(columns) > 1:
            raise AttrxError(f"{self.name} has {len(columns)} columns named {self.field!r}; rename all but one")
        self.column = columns[0]
        if len(self.header) == 1:
            self.delimiter = "\0"  # a lone column may hold bare commas
        delimiter = re.escape(self.delimiter)
        self.quoted = re.compile(r' *"((?:[^"]|"")*+)" *')
        self.cell = re.compile(
            rf'{self.quoted.pattern}(?={delimiter}|[\r\n]|\Z)|(?P<open> *"(?:[^"]|"")*+\Z)|[^{delimiter}\r\n]*'
        )
        return Record("".join(self.above), None, "", 1)

    def _cells(self, row: str) -> list[tuple[int, int]] | None:
        """None while a quoted cell is still open."""
        cells, position = [], 0
        while cell := self.cell.match(row, position):
            if cell["open"]:
                return None
            cells.append(cell.span())
            if not row.startswith(self.delimiter, cell.end()):
                break
            position = cell.end() + 1
        return cells

    def _spell(self, old: str, written: str, quoted: bool, text: str) -> str:
        if _FORMULA.match(text) and text.lstrip()[0] != old.lstrip()[0]:
            return written  # a spreadsheet would run the new text
        if quoted:
            return text.replace('"', '""')
        needs_quotes = self.delimiter.replace("\0", ",") in text and self.delimiter.replace("\0", ",") not in old
        return '"' + text.replace('"', '""') + '"' if needs_quotes or text.lstrip().startswith('"') else text
