"""`attrx eval`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from attrx.cli.options import Candidates, Encoding, require_train_extra
from attrx.errors import AttrxError


def evaluate(
    attribute: Annotated[
        str | None, typer.Option(metavar="NAME", help="Use this attribute's default model and its judges.")
    ] = None,
    model: Annotated[Path | None, typer.Option(metavar="DIR", help="Use this model and its judges.")] = None,
    sources: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="A file, a folder of VALUE.txt, or the prefix of PATH.VALUE. By default, the plugin's test set.",
        ),
    ] = None,
    outputs: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Score these instead of the model's. Named as the sources are. Repeatable."),
    ] = None,
    references: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Named as the sources are. Repeatable.")
    ] = None,
    to: Annotated[str | None, typer.Option(metavar="VALUE", help="Score rewrites to this value only.")] = None,
    candidates: Candidates = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a page with every edit, worst first.")
    ] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Score a model on a test set, or any system's outputs against their sources."""
    require_train_extra("eval")
    from attrx.evaluation import summary
    from attrx.evaluation.evaluate import evaluate
    from attrx.evaluation.report import html_report
    from attrx.files import replacing
    from attrx.model.folder import read_settings
    from attrx.registry import default_model, embedded_test_set

    if not (attribute or model):
        raise AttrxError("say what to score with --attribute NAME or --model DIR")
    folder = model or default_model(str(attribute).lower())
    name = read_settings(folder).attribute
    if attribute and attribute.lower() != name:
        raise AttrxError(f"the model in {folder} changes {name}, not {attribute}")
    evaluation = evaluate(
        folder,
        sources or embedded_test_set(name),
        outputs or (),
        references or (),
        to and to.lower(),
        candidates,
        encoding,
    )
    if as_json:
        print(json.dumps(summary.as_json(evaluation), indent=1))
    else:
        summary.print_table(evaluation)
    if report:
        with replacing(report) as file:
            file.write_text(html_report(evaluation), encoding="utf-8")
