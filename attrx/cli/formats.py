"""The ways in which `attrx transfer` prints a result."""

import json
import os
from collections.abc import Callable

from attrx.api import Result
from attrx.console import printable
from attrx.text.records import Record

Style = Callable[[Record, Result], str]


def as_file(record: Record, result: Result) -> str:
    return record.with_text(result.text if result.edits else None)


def as_json(record: Record, result: Result) -> str:
    if record.text is None:
        return ""
    fields = {"line": record.number, "input": record.text, **_fields(record, result)}
    if result.alternatives:
        fields["alternatives"] = [_fields(record, alternative) for alternative in result.alternatives]
    # Escaped, so that no character in the text can pass for a line break or a terminal command.
    return json.dumps(fields) + "\n"


def _fields(record: Record, result: Result) -> dict[str, object]:
    return {
        "output": result.text if result.edits else record.text,
        "edits": [edit._asdict() for edit in result.edits],
        "status": result.status,
        "succeeded": result.succeeded,
        "before": {value: round(confidence, 3) for value, confidence in result.before.items()},
        "after": {value: round(confidence, 3) for value, confidence in result.after.items()},
    }


def as_listing(diff: bool, numbered: bool, on_terminal: bool) -> Style:
    coloured = on_terminal and not os.environ.get("NO_COLOR")
    removed, added = ("\x1b[9;31m{}\x1b[0m", "\x1b[32m{}\x1b[0m") if coloured else ("[-{}-]", "{{+{}+}}")

    def marked(text: str, result: Result) -> str:
        parts: list[str] = []
        done = 0
        for start, end, old, new in result.edits:
            old, new = printable(old), printable(new)
            parts += (
                printable(text[done:start]),
                *((old and removed.format(old), new and added.format(new)) if diff else [new]),
            )
            done = end
        return "".join(parts) + printable(text[done:])

    def style(record: Record, result: Result) -> str:
        lead = f"{record.number}\t" if numbered else ""
        return (
            "".join(f"{lead}{marked(record.text, each)}\n" for each in (result, *result.alternatives))
            if record.text is not None
            else ""
        )

    return style
