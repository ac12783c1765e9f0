"""What training shows: a live panel on a terminal, plain lines anywhere else."""

import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import torch
from rich.console import Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text
from torch import Tensor

from attrx.console import printable, say, terminal

_REFRESH = 0.5  # seconds


class Display:
    def __init__(self, live: Live | None = None) -> None:
        self.live = live
        self.done = self.left = self.drawn_at = 0.0
        self.dev: Mapping[str, float] = {}
        self.examples: Sequence[tuple[str, str]] = ()

    def advance(self, stage: str, done: float, speed: float, left: float, recent: Mapping[str, list[Tensor]]) -> None:
        self.done, self.left = done, left
        if self.live and time.monotonic() - self.drawn_at > _REFRESH:
            losses = {name: torch.stack(values[-20:]).mean().item() for name, values in recent.items()}
            self.live.update(self._panel(stage, speed, losses), refresh=True)
            self.drawn_at = time.monotonic()

    def report(self, entry: Mapping[str, Any], examples: Sequence[tuple[str, str]]) -> None:
        self.dev, self.examples = entry["dev"], examples
        if not self.live:
            dev = f" | dev {_listed(self.dev)}" if self.dev else ""
            say(f"{self._status(entry['stage'], entry['speed'])} | {_listed(entry['losses'])}{dev}")
            for source, rewrite in examples if self.done == 1 else ():
                say(f"  {source}  ->  {rewrite}")

    def _status(self, stage: str, speed: float) -> str:
        return f"{stage} {self.done:.0%}, {speed:,.0f} sentences/s, {timedelta(seconds=round(self.left))} left"

    def _panel(self, stage: str, speed: float, losses: Mapping[str, float]) -> RenderableType:
        figures = Table(*losses, *(f"dev {name}" for name in self.dev), box=None)
        figures.add_row(*(f"{figure:.3f}" for figure in (*losses.values(), *self.dev.values())))
        examples = Table.grid(padding=(0, 2))
        for source, rewrite in self.examples:
            examples.add_row(Text(printable(source), "dim"), Text(printable(rewrite)))
        return Group(
            Text(self._status(stage, speed), "bold"), ProgressBar(1, self.done, width=60), Text("\n"), figures, examples
        )


@contextmanager
def open_display() -> Iterator[Display]:
    if sys.stderr.isatty():
        with Live(console=terminal(), auto_refresh=False) as live:
            yield Display(live)
    else:
        yield Display()


def _listed(figures: Mapping[str, float]) -> str:
    return " ".join(f"{name} {figure:.3f}" for name, figure in figures.items())
