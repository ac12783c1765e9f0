"""`attrx train`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from attrx.cli.options import Device, Encoding, require_train_extra


class RecipeName(StrEnum):
    default = "default"
    paper = "paper"


def train(
    attribute: Annotated[str, typer.Option(metavar="NAME", help="A plugin's attribute, or a name for your own.")],
    data: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SOURCE",
            help="VALUE=FILE, a folder with a file for each value, or CSV or JSON Lines with text and label columns. "
            "Repeatable. By default, the plugin's public corpora.",
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="By default, your own model of the attribute.")
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(metavar="N", min=0.01, help="Fit the run into about this time.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**32, help="The same seed repeats a CPU run.")] = 0,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on from the last checkpoint of the same command.")
    ] = False,
    start_from: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Begin with the weights of this folder or attribute.")
    ] = None,
    recipe: Annotated[
        RecipeName, typer.Option(help="paper uses the six losses and nothing else.")
    ] = RecipeName.default,
    without: Annotated[str | None, typer.Option(metavar="LOSS", help="Leave out one of the six losses.")] = None,
    tagger: Annotated[
        str | None, typer.Option(metavar="LANGUAGE", help="Tag with stanza's official model, such as en or de.")
    ] = None,
    encoding: Encoding = "utf-8",
    device: Annotated[Device | None, typer.Option(help="By default a GPU, if there is one.")] = None,
) -> None:
    """Learn an attribute from unpaired text."""
    require_train_extra("train")
    from attrx.training.job import Job
    from attrx.training.run import run

    run(
        Job(
            attribute=attribute.lower(),
            data=tuple(data or ()),
            output=output,
            minutes=minutes,
            seed=seed,
            resume=resume,
            start_from=start_from,
            recipe=recipe.value,
            without=without,
            tagger=tagger,
            encoding=encoding,
            device=device and device.value,
        )
    )
