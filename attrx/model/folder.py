"""The model folder: its files, its settings and its version. See docs/model-format.md."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from attrx.errors import AttrxError
from attrx.recipe import Rules

FORMAT = 3
SETTINGS = "settings.json"
WEIGHTS = "weights.safetensors"
CARD = "README.md"
LOG = "training.jsonl"


@dataclass(frozen=True)
class Settings:
    attribute: str
    values: tuple[str, ...]
    english: bool
    rules: Rules
    training: dict[str, Any]  # the recipe, the command and the dev figures; `transfer` does not read them
    sizes: dict[str, int]  # of each file, in bytes


def is_model(folder: Path) -> bool:
    return (folder / SETTINGS).is_file()


def damaged(folder: Path, cause: object) -> AttrxError:
    return AttrxError(f"the model in {folder} is damaged ({cause}); copy or train it again")


def read_settings(folder: Path) -> Settings:
    if not is_model(folder):
        raise AttrxError(f"{folder} is not a model folder: it has no {SETTINGS}")
    try:
        stored = json.loads((folder / SETTINGS).read_bytes())
        if stored["format"] > FORMAT:
            raise AttrxError(f"the model in {folder} has format {stored['format']}, newer than {FORMAT}; upgrade attrx")
        rules = Rules(**stored["rules"])
        return Settings(
            stored["attribute"], tuple(stored["values"]), stored["english"], rules, stored["training"], stored["sizes"]
        )
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(folder, f"{SETTINGS} cannot be read") from error


def check_files(folder: Path, settings: Settings) -> None:
    for name, size in settings.sizes.items():
        if not (folder / name).is_file():
            raise damaged(folder, f"{name} is missing")
        if (folder / name).stat().st_size != size:
            raise damaged(folder, f"{name} has the wrong size")


def write_settings(folder: Path, settings: Settings) -> None:
    text = json.dumps({"format": FORMAT, **asdict(settings)}, indent=1, ensure_ascii=False)
    (folder / SETTINGS).write_text(text + "\n", encoding="utf-8")
