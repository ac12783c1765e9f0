"""The files and pipes of `attrx transfer`."""

import codecs
import io
import os
import signal
import sys
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import chain
from pathlib import Path

from attrx.api import Transfer
from attrx.cli.formats import Style
from attrx.console import progress_bar, say
from attrx.errors import AttrxError
from attrx.files import replacing
from attrx.text.fences import Fences
from attrx.text.lines import BOM, line_batches, open_file
from attrx.text.records import Record, line_records
from attrx.text.tables import field_records

_LONG = 500_000  # bytes of input that earn a progress bar and worker processes
_FULL_PIPE = 30_000  # characters in a first read that suggest many more to come
_STDIN = Path("-")


class Inputs:
    def __init__(self, paths: Sequence[Path], encoding: str, field: str | None) -> None:
        self.paths, self.encoding, self.field = paths, encoding, field
        if field and len(paths) > 1:
            raise AttrxError("--field takes one file at a time, since each has its own header")
        for path in paths:
            if path != _STDIN and not path.is_fifo():
                open_file(path).close()  # before any output, not halfway through it
        self.size = sum((os.fstat(0) if path == _STDIN else path.stat()).st_size for path in paths)

    def records(self) -> Iterator[tuple[list[Record], list[str]]]:
        """Batches of records, with the text to rewrite in each."""
        unended = False
        for index, path in enumerate(self.paths):
            name = "standard input" if path == _STDIN else str(path)
            fences = Fences()
            with io.FileIO(0, closefd=False) if path == _STDIN else open_file(path) as stream:
                if stream.isatty():
                    say("attrx: waiting for text; type a line and press Enter, or Ctrl-D to stop")
                lines = line_batches(stream, name, self.encoding)
                for records in field_records(lines, self.field, name) if self.field else line_records(lines):
                    texts = [r.text if r.text and (self.field or not fences.is_code(r.text)) else "" for r in records]
                    if index and records and records[0].number == 1:  # files stay apart, and only the first has a BOM
                        records[0] = records[0]._replace(before="\n" * unended + records[0].before.removeprefix(BOM))
                    unended = bool(records) and not records[-1].after
                    yield records, texts


@contextmanager
def open_output(path: Path | None, encoding: str) -> Iterator[codecs.StreamWriter]:
    with replacing(path) if path and path != _STDIN else nullcontext(1) as target:
        try:
            with open(target, "wb", closefd=target != 1) as stream:
                yield codecs.getwriter(encoding)(stream)
        except UnicodeEncodeError as error:
            raise AttrxError(f"a rewrite cannot be written as {encoding}; convert the input to UTF-8") from error
        except BrokenPipeError:
            sys.exit(128 + getattr(signal, "SIGPIPE", 13))


def transfer_stream(
    engine: Transfer, inputs: Inputs, style: Style, output: codecs.StreamWriter, threads: int | None
) -> None:
    waiting: deque[list[Record]] = deque()

    def texts() -> Iterator[list[str]]:
        for records, batch in inputs.records():
            waiting.append(records)
            yield batch

    batches = texts()
    first = next(batches, None)
    if first is None:
        return
    fork = inputs.size > _LONG or (not inputs.size and sum(map(len, first)) > _FULL_PIPE)
    tally: Counter[str] = Counter()
    shown = inputs.size > _LONG and not output.isatty()
    with progress_bar("Rewriting", inputs.size) if shown else nullcontext(None) as advance:
        for results in engine.batches(chain([first], batches), threads, fork):
            records = waiting.popleft()
            output.write("".join(map(style, records, results)))
            output.flush()
            tally.update(
                result.status for record, result in zip(records, results, strict=True) if record.text is not None
            )
            if advance:
                advance(sum(len(record.before) + len(record.written) + len(record.after) for record in records))
    if sys.stderr.isatty():
        say(
            f"{tally['changed']:,} changed, {tally['already']:,} already right, "
            f"{tally['failed']:,} could not be changed, {tally['neutral']:,} with nothing to change"
        )
