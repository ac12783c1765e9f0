"""Change one attribute of a text and keep the rest."""

from typing import TYPE_CHECKING

from attrx.errors import AttrxError

if TYPE_CHECKING:
    from attrx.api import Edit, Result, Transfer

__version__ = "0.3.0"
__all__ = ["AttrxError", "Edit", "Result", "Transfer"]


def __getattr__(name: str) -> object:
    """The runtime is imported on first use, so that `attrx --help` is quick."""
    if name not in __all__:
        raise AttributeError(f"module 'attrx' has no attribute {name!r}")
    from attrx import api

    return getattr(api, name)
