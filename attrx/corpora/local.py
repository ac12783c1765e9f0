"""The user's own files, as `--data` names them."""

import csv
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from attrx.errors import AttrxError
from attrx.plugin import Row, Split
from attrx.text.lines import LINE_LIMIT, read_lines
from attrx.text.tables import HEADER_WITHIN, JSON_SUFFIXES, TABLE_SUFFIXES, find_delimiter

_SPLIT = re.compile(r"(?:^|[._-])(train|dev|test|ref\d*)(?=[._-]|$)")
_NOT_DATA = re.compile(r"[.~]|(readme|licen[cs]e|thumbs\.db|desktop\.ini)(\.|$)", re.IGNORECASE)
_TEXT_COLUMNS = ("text", "sentence", "review")
_LABEL_COLUMNS = ("label", "value", "stars", "rating")


def read_data(spec: str, attribute: str, encoding: str) -> list[Row]:
    """`spec` is VALUE=FILE, a folder with a file for each value, a table with labels, or a file of plain text."""
    value, equals, rest = spec.partition("=")
    if equals and not Path(spec).exists():
        path = Path(rest).expanduser()
        if not value.strip():
            raise AttrxError(f"--data {spec} names no value; write VALUE=FILE")
        return [row for file in _files(path) for row in _read(file, attribute, encoding, value.strip(), "train")]
    path = Path(spec)
    if not path.is_dir():
        return list(_read(path, attribute, encoding, None, "train"))
    files = _files(path)
    rows: list[Row] = []
    for file in files:
        name = file.name.removesuffix(".txt").removesuffix(".md")
        marker = _SPLIT.search(name)
        split: Split = "train" if not marker or marker[1] == "train" else "dev" if marker[1] == "dev" else "test"
        named = len(files) > 1 and file.suffix.lower() not in (".conllu", *TABLE_SUFFIXES, *JSON_SUFFIXES)
        rows += _read(file, attribute, encoding, _SPLIT.sub("", name).strip("._-") if named else None, split)
    return rows


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.iterdir() if file.is_file() and not _NOT_DATA.match(file.name))
    if not files:
        raise AttrxError(f"{path} has no files to train on")
    return files


def _read(path: Path, attribute: str, encoding: str, label: str | None, split: Split) -> Iterator[Row]:
    lines = read_lines(path, encoding)
    suffix = path.suffix.lower()
    pairs: Sequence[tuple[str, str | None]]
    if suffix in (*TABLE_SUFFIXES, *JSON_SUFFIXES):
        records = _json_records(path, lines) if suffix in JSON_SUFFIXES else _table_records(path, lines)
        pairs = [_text_and_label(path, record, attribute, label) for record in records]
    else:
        if suffix == ".conllu":
            lines = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
        pairs = [(line, label) for line in lines]
    rows = [Row(text.strip(), found, split) for text, found in pairs if text.strip() and found != ""]
    if not rows and split == "train":
        raise AttrxError(f"{path} has no text" + (f" for {label!r}" if label else ""))
    return iter(rows)


def _json_records(path: Path, lines: list[str]) -> Iterator[Mapping[str, object]]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield {name.strip().lower(): value for name, value in json.loads(line).items()}
            except (ValueError, AttributeError) as error:
                raise AttrxError(f"{path}, line {number}: not a JSON object") from error


def _table_records(path: Path, lines: list[str]) -> Iterator[Mapping[str, object]]:
    csv.field_size_limit(LINE_LIMIT)
    for index, line in enumerate(lines[:HEADER_WITHIN]):
        if delimiter := find_delimiter(line, _TEXT_COLUMNS):
            reader = csv.reader(lines[index:], delimiter=delimiter, skipinitialspace=True)
            names = [name.strip().lower() for name in next(reader)]
            for cells in reader:
                if any(cell.strip() for cell in cells[len(names) :]):
                    where = f"{path}, line {index + reader.line_num}"
                    raise AttrxError(
                        f"{where}: more cells than the header has; put quotes around text with {delimiter!r}"
                    )
                if [cell.strip().lower() for cell in cells] != names:
                    yield dict(zip(names, cells + [""] * len(names), strict=False))
            return
    cells_of = [line.rstrip("\r\n").split("\t") for line in lines if line.strip()]
    if not all(len(cells) == 2 for cells in cells_of):
        raise AttrxError(f"{path} has no column named 'text'; it needs a header row with 'text' and 'label'")
    # With no header, the labels are the column that repeats itself.
    label = min((0, 1), key=lambda column: len({cells[column] for cells in cells_of}))
    yield from ({"label": cells[label], "text": cells[1 - label]} for cells in cells_of)


def _text_and_label(path: Path, record: Mapping[str, object], attribute: str, label: str | None) -> tuple[str, str]:
    def column(names: Sequence[str]) -> str:
        name = next((name for name in names if name in record), None)
        if name is None:
            raise AttrxError(f"{path} has no column named {names[0]!r}; its columns are {', '.join(record)}")
        return "" if record[name] is None else str(record[name]).strip()

    return column(_TEXT_COLUMNS), label or column(("label", attribute, *_LABEL_COLUMNS))
