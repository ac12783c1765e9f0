"""Where a run keeps its checkpoint, and how its model takes its place."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from attrx.errors import AttrxError
from attrx.model.folder import is_model
from attrx.model.vocabulary import Vocabulary


class Workspace:
    def __init__(self, destination: Path) -> None:
        self.destination = destination.resolve()
        self.folder = self.destination.with_name(f"{self.destination.name}.unfinished")
        self.checkpoint = self.folder / "checkpoint.pt"
        self.model = self.folder / "model"

    @contextmanager
    def claimed(self, resume: bool) -> Iterator[None]:
        destination = self.destination
        if destination.exists() and not is_model(destination) and (destination.is_file() or any(destination.iterdir())):
            raise AttrxError(f"{destination} exists and is not a model; choose another --output")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.folder / "lock", timeout=0).acquire()
        except Timeout as error:
            raise AttrxError(
                f"another run is writing {destination}; wait for it, or choose another --output"
            ) from error
        except OSError as error:
            raise AttrxError(f"cannot write beside {destination}: {error.strerror}; choose another --output") from error
        with lock:
            try:
                if self.checkpoint.exists() and not resume:
                    raise AttrxError(f"an unfinished run is in {self.folder}; add --resume, or delete that folder")
                shutil.rmtree(self.model, ignore_errors=True)
                yield
            finally:
                if not self.checkpoint.exists():
                    shutil.rmtree(self.folder, ignore_errors=True)

    def vocabulary(self) -> Vocabulary | None:
        """Of the checkpoint, if there is one."""
        return (
            Vocabulary.load(self.folder)
            if self.checkpoint.exists() and (self.folder / "pieces.model").exists()
            else None
        )

    def spare_name(self) -> Path:
        names = (self.destination.with_name(f"{self.destination.name}.{number}") for number in count(1))
        return next(name for name in names if not name.exists())

    def publish(self, place: Path) -> None:
        self.model.replace(place)
        self.checkpoint.unlink(missing_ok=True)
