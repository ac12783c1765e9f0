"""Write a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from attrx.errors import AttrxError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a file to write, which then takes the place of `path`, with its permissions. Links are followed."""
    if path.is_char_device() or path.is_fifo():
        yield path
        return
    if path.is_dir():
        raise AttrxError(f"cannot write {path}: it is a folder")
    target = path.resolve()
    partial = target.with_name(f".{target.name[:100]}.{os.getpid()}.part")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise AttrxError(f"cannot write {path}: it is read-only")
        partial.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        raise AttrxError(f"cannot write {path}: {error.strerror}") from error
    finally:
        if partial.exists():
            partial.unlink()
