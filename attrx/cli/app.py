"""The `attrx` command."""

import signal
import sys
from typing import Annotated

import typer

from attrx import __version__
from attrx.cli.attributes import attributes
from attrx.cli.evaluate import evaluate
from attrx.cli.train import train
from attrx.cli.transfer import transfer
from attrx.console import say
from attrx.errors import AttrxError

app = typer.Typer(
    name="attrx",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(transfer)
app.command()(train)
app.command("eval")(evaluate)
app.command()(attributes)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"attrx {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Change one attribute of a text and keep the rest."""


def main() -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that temporary files are removed
    try:
        app(prog_name="attrx")
    except AttrxError as error:
        say(f"attrx: {error}")
        sys.exit(1)
    except OSError as error:
        say(f"attrx: {error.filename or 'output'}: {error.strerror or error}")
        sys.exit(1)
