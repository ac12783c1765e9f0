"""Worker processes that share the loaded models. Threads lose a quarter of their time to the interpreter's lock."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from threading import Thread
from typing import Any

_work: list[Callable[[Any], Any]] = []  # in a worker, what it was started for


def forked(work: Callable[[Any], Any], count: int) -> tuple[ProcessPoolExecutor, Callable[[Any], Any]]:
    """A pool, and what to submit to it in place of `work`, which is inherited and never pickled."""
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start, (work,))
    pool.submit(int).result()  # forks now, before another thread can hold a lock
    return pool, _run


def _start(work: Callable[[Any], Any]) -> None:
    _work.append(work)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(batch: Any) -> Any:
    return _work[0](batch)
