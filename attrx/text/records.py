"""The text to rewrite in each record of a file, and how to put it back with every other byte as it was."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from attrx.text.lines import BOM


class Record(NamedTuple):
    before: str
    text: str | None  # None for a header, a blank row or a null
    after: str
    number: int  # of its first line
    written: str = ""  # `text` as the file spells it
    spell: Callable[[str], str] = str

    def with_text(self, text: str | None) -> str:
        return self.before + (self.written if text is None or text == self.text else self.spell(text)) + self.after


def line_records(batches: Iterable[list[str]]) -> Iterator[list[Record]]:
    number = 0
    for lines in batches:
        records = []
        for line in lines:
            number += 1
            mark = BOM if line.startswith(BOM) else ""
            text = line[len(mark) :].rstrip("\r\n")
            records.append(Record(mark, text, line[len(mark) + len(text) :], number, text))
        yield records
