"""Run batches on several threads or processes, in order, with a bounded number in flight."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from queue import SimpleQueue
from threading import Semaphore, Thread
from typing import TypeVar

from attrx.errors import AttrxError

Batch = TypeVar("Batch")
Done = TypeVar("Done")
_MOST_THREADS = 4  # beyond this, Python's own share of the work is the limit


def default_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_THREADS)


def in_turn(work: Callable[[Batch], Done], batches: Iterable[Batch], threads: int | None) -> Iterator[Done]:
    """Batches are read on the caller's thread, as a database cursor may require."""
    threads = threads or default_threads()
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Done]] = deque()
        for batch in batches:
            running.append(pool.submit(work, batch))
            if len(running) > threads:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def streaming(
    work: Callable[[Batch], Done], batches: Iterable[Batch], threads: int | None, fork: bool = False
) -> Iterator[Done]:
    """Batches are read on a thread of their own, so a result is never held back by a producer that is waiting."""
    threads = threads or default_threads()
    pool: Executor = ThreadPoolExecutor(threads)
    if fork and threads > 1 and sys.platform == "linux":  # elsewhere forking is unsafe, or absent
        from attrx.inference.forking import forked

        pool, work = forked(work, threads)
    queue: SimpleQueue[Future[Done] | BaseException | None] = SimpleQueue()
    room = Semaphore(threads + 1)  # one batch waits, so that a worker need not

    def feed() -> None:
        try:
            for batch in batches:
                queue.put(pool.submit(work, batch))
                room.acquire()
            queue.put(None)
        except BaseException as error:
            queue.put(error)

    Thread(target=feed, daemon=True).start()
    try:
        while isinstance(item := queue.get(), Future):
            yield item.result()
            room.release()
        if item:
            raise item
    except BrokenExecutor as error:
        raise AttrxError("a worker process was killed; if memory is short, try --threads 1") from error
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        room.release()
