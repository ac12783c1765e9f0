"""The installed plugins, and which model serves each value."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from attrx.console import say
from attrx.errors import AttrxError
from attrx.model.folder import is_model, read_settings
from attrx.paths import models_dir
from attrx.plugin import Attribute

GROUP = "attrx"
NAME = re.compile(r"\w[\w-]*")


@dataclass(frozen=True)
class Plugin:
    attribute: Attribute
    package: str


@cache
def plugins() -> dict[str, Plugin]:
    """A plugin that fails is reported, and the others go on."""
    found: dict[str, Plugin] = {}
    points = [(point.dist.name if point.dist else "unknown", point) for point in entry_points(group=GROUP)]
    for package, point in sorted(points, key=lambda item: (item[0] != "attrx", item[1].name)):
        try:
            attribute = point.load()()
            if (
                not isinstance(attribute, Attribute)
                or not NAME.fullmatch(attribute.name)
                or len(set(attribute.values)) < 2
            ):
                raise TypeError("it must be an Attribute with a plain name and at least two values")
            if attribute.name in found:
                raise ValueError(f"{found[attribute.name].package} already supplies {attribute.name}")
            found[attribute.name] = Plugin(attribute, package)
        except (Exception, SystemExit) as error:
            say(f"attrx: skipping the plugin {point.name} of {package}: {type(error).__name__}: {error}")
    return found


def _plugin_folder(name: str) -> Path | None:
    return plugins()[name].attribute.folder if name in plugins() else None


def shipped_folder(name: str) -> Path | None:
    folder = _plugin_folder(name)
    return folder / "model" if folder and is_model(folder / "model") else None


def model_folders() -> dict[str, tuple[Path, str]]:
    """The default model of each attribute, and whether it is "yours" or "shipped"."""
    shipped = {name: (folder, "shipped") for name in plugins() if (folder := shipped_folder(name))}
    folders = sorted(models_dir().glob("*"))
    return shipped | {
        folder.name: (folder, "yours") for folder in folders if NAME.fullmatch(folder.name) and folder.is_dir()
    }


def known_values() -> dict[str, tuple[str, ...]]:
    """By attribute. A model that cannot be read hides nothing here: its error comes when it is used."""
    values = {name: plugin.attribute.values for name, plugin in plugins().items()}
    for name, (folder, origin) in model_folders().items():
        if origin == "yours":
            with suppress(AttrxError):
                values[name] = read_settings(folder).values
    return values


def default_model(name: str) -> Path:
    folders = model_folders()
    if name not in folders:
        raise AttrxError(f"there is no model of {name} yet; run: attrx train --attribute {name}")
    return folders[name][0]


def embedded_test_set(name: str) -> Path:
    folder = _plugin_folder(name)
    if not folder or not (folder / "test").is_dir():
        raise AttrxError(f"{name} comes with no test set; name one with --sources")
    return folder / "test"


def resolve(wanted: Sequence[str], named: Sequence[Path]) -> list[tuple[Path, str]]:
    """The model folder and the value for each VALUE or ATTRIBUTE:VALUE. Named folders come before the defaults."""
    settings = {folder: read_settings(folder) for folder in named}
    folders = {found.attribute: folder for folder, found in settings.items()}
    given = {found.attribute: found.values for found in settings.values()}
    chosen: dict[str, str] = {}
    for text in wanted:
        owners = _owners(text, given) or _owners(text, known_values() | given)
        if not owners:
            raise _unknown(text, known_values() | given)
        if len(owners) > 1:
            raise AttrxError(f"{text!r} is a value of several attributes; write {' or '.join(map(':'.join, owners))}")
        name, value = owners[0]
        if chosen.setdefault(name, value) != value:
            raise AttrxError(f"{chosen[name]} and {value} are both values of {name}; choose one")
    for folder, found in settings.items():
        if found.attribute not in chosen or folders[found.attribute] != folder:
            raise AttrxError(
                f"the model in {folder} would not be used: it changes {found.attribute} to {' or '.join(found.values)}"
            )
    return [(folders.get(name) or default_model(name), value) for name, value in chosen.items()]


def _owners(text: str, values: dict[str, tuple[str, ...]]) -> list[tuple[str, str]]:
    return [(name, value) for name in values for value in values[name] if text.lower() in (value, f"{name}:{value}")]


def _unknown(text: str, values: dict[str, tuple[str, ...]]) -> AttrxError:
    from difflib import get_close_matches

    nearest = get_close_matches(
        text.lower().rpartition(":")[2], [value for own in values.values() for value in own], n=1
    )
    listed = "; ".join(f"{name}: {', '.join(own)}" for name, own in values.items())
    return AttrxError(
        f"unknown value {text!r}"
        + (f" (did you mean {nearest[0]}?)" if nearest else "")
        + f"; known values are {listed}"
    )
