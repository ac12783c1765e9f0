"""`attrx transfer`."""

import gc
import sys
from pathlib import Path
from typing import Annotated

import typer

from attrx.cli.options import Candidates, Device, Encoding
from attrx.errors import AttrxError


def _complete_value(incomplete: str) -> list[str]:
    from attrx.registry import known_values

    return sorted({value for values in known_values().values() for value in values if value.startswith(incomplete)})


def transfer(
    to: Annotated[
        list[str],
        typer.Option(
            metavar="VALUE",
            autocompletion=_complete_value,
            help="Such as negative or tense:past. Repeat for several attributes.",
        ),
    ],
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILES]...", help="Files to read; standard input by default.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, atomically. May be an input.")
    ] = None,
    model: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Use this model folder before the default.")
    ] = None,
    candidates: Candidates = None,
    keep: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="Never edit this word or phrase. Repeatable.")
    ] = None,
    min_confidence: Annotated[
        float,
        typer.Option(
            metavar="P",
            min=0,
            max=1,
            help="Leave a sentence alone unless its rewrite has this probability of the value.",
        ),
    ] = 0.0,
    field: Annotated[
        str | None, typer.Option(metavar="NAME", help="Rewrite this column of CSV, TSV or JSON Lines.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each line's output, edits and confidence as JSON.")
    ] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Show the edits in the text.")] = False,
    n_best: Annotated[
        int, typer.Option(metavar="N", help="Give up to N distinct rewrites, each after its line number and a tab.")
    ] = 1,
    encoding: Encoding = "utf-8",
    threads: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=256, help="Threads or worker processes; by default one a core, up to 4."),
    ] = None,
    device: Annotated[Device, typer.Option(help="cuda runs the network through torch.")] = Device.cpu,
) -> None:
    """Rewrite text to have another value: one line out for each line in."""
    from attrx.api import Transfer
    from attrx.cli import formats
    from attrx.cli.streams import Inputs, open_output, transfer_stream

    if as_json and diff:
        raise AttrxError("--json and --diff are two ways to print the edits; choose one")
    inputs = Inputs(files or [Path("-")], encoding, field)
    engine = Transfer(
        to, models=model or (), candidates=candidates, keep=keep or (), min_confidence=min_confidence, n_best=n_best,
        device="cuda" if device is Device.cuda else "cpu", scores=as_json,
    )  # fmt: skip
    # Batches make many short-lived objects and no cycles, and a thread back from the network should not wait long.
    gc.freeze()
    gc.set_threshold(1_000_000)
    sys.setswitchinterval(0.001)
    plain = not (as_json or diff or n_best > 1)
    with open_output(output, encoding if plain else "utf-8") as stream:
        style = (
            formats.as_json
            if as_json
            else formats.as_file
            if plain
            else formats.as_listing(diff, n_best > 1, stream.isatty())
        )
        transfer_stream(engine, inputs, style, stream, threads)
