"""What `attrx train` was asked to do."""

import shlex
from dataclasses import dataclass, fields
from pathlib import Path


@dataclass(frozen=True)
class Job:
    attribute: str
    data: tuple[str, ...] = ()
    output: Path | None = None
    minutes: float | None = None
    seed: int = 0
    resume: bool = False
    start_from: str | None = None
    recipe: str = "default"
    without: str | None = None
    tagger: str | None = None
    encoding: str = "utf-8"
    device: str | None = None

    def command(self) -> str:
        """The command that makes the same model, wherever it is put."""
        words = ["attrx", "train"]
        for field in fields(self):
            given = getattr(self, field.name)
            if given != field.default and field.name not in ("output", "resume"):
                for value in given if isinstance(given, tuple) else [given]:
                    words += (
                        "--" + field.name.replace("_", "-"),
                        f"{value:g}" if isinstance(value, float) else str(value),
                    )
        return shlex.join(words)
