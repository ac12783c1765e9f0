"""An evaluation as rows, as a table for the terminal, and as JSON."""

from collections.abc import Iterator
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from attrx.console import printable
from attrx.evaluation.evaluate import ALL, COPY, Evaluation, Figure

TITLES = {
    "accuracy": "accuracy",
    "content": "content",
    "perplexity": "perplexity",
    "self_bleu": "self-BLEU",
    "reference_bleu": "ref. BLEU",
    "unchanged": "unchanged",
    "all_pass": "all pass",
}


def rows(evaluation: Evaluation) -> Iterator[tuple[str, bool, dict[str, Figure]]]:
    """(label, whether it is one direction of the system above, figures)."""
    for system in evaluation.systems:
        for direction, figures in system.figures.items():
            if direction == ALL or (system.name != COPY and len(system.figures) > 2):
                yield (system.name, False, figures) if direction == ALL else (direction, True, figures)


def notes(evaluation: Evaluation) -> list[str]:
    judge, real = evaluation.judge_accuracy, evaluation.real_perplexity
    return [
        f"{len(evaluation.systems[0].cases):,} rewrites; under each figure is its 95% bootstrap interval.",
        f"The judge's own accuracy on the sources: {judge:.1f}"
        if judge is not None
        else "The sources have no labels to test the judge on.",
        *([f"Perplexity of real text (the sources): {real:.1f}"] if real else []),
        evaluation.signature,
    ]


def print_table(evaluation: Evaluation) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, show_edge=False)
    table.add_column(Text(evaluation.attribute), overflow="fold")
    for measure in evaluation.systems[0].figures[ALL]:
        table.add_column(TITLES[measure], justify="right", no_wrap=True)
    for label, is_direction, figures in rows(evaluation):
        cells = (
            Text.assemble((f"{f.value:.1f}", "" if is_direction else "bold"), (f"\n{f.low:.0f}-{f.high:.0f}", "dim"))
            for f in figures.values()
        )
        table.add_row(Text(printable(label), "dim" if is_direction else "bold"), *cells)
    console = Console(markup=False, emoji=False, highlight=False)
    console.width = console.width if console.is_terminal else 160
    console.print(table)
    console.print("", *notes(evaluation), sep="\n", soft_wrap=True)


def as_json(evaluation: Evaluation) -> dict[str, Any]:
    return {
        "attribute": evaluation.attribute,
        "rewrites": len(evaluation.systems[0].cases),
        "judge_accuracy": evaluation.judge_accuracy,
        "real_perplexity": evaluation.real_perplexity,
        "signature": evaluation.signature,
        "systems": {
            system.name: {
                direction: {name: f._asdict() for name, f in figures.items()}
                for direction, figures in system.figures.items()
            }
            for system in evaluation.systems
        },
    }
