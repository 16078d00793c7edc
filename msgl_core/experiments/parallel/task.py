"""A piece of work that can run in any process, and what such pieces share there."""

import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

from msgl_core import plugins
from msgl_core.data.dataset import Dataset
from msgl_core.errors import Failure
from msgl_core.experiments.parallel.workers import Abandoned, Wanted, after
from msgl_core.memo import Memo
from msgl_core.threads import one_blas_thread, pools
from msgl_core.work import Work

KEEP_SECONDS = 5.0
# CPU time leaves out the waiting behind other work, but on Windows it is too coarse to use.
clock = time.perf_counter if sys.platform == "win32" else time.thread_time


class Task[Result](Protocol):
    @property
    def dataset(self) -> Dataset: ...

    def run(self, cache: Memo) -> Work[Result]:
        """`cache` holds what earlier tasks of the same batch left in this process."""


class TaskCache:
    """The latest batch's cache. It holds users' tables, so it goes soon after its last use."""

    def __init__(self) -> None:
        self._held: dict[str, Memo] = {}
        self._expiry = threading.Timer(0, self.clear)

    @contextmanager
    def of(self, batch: str) -> Iterator[Memo]:
        self._expiry.cancel()
        cache = self._held.get(batch) or Memo()
        self._held = {batch: cache}
        try:
            yield cache
        finally:
            self._expiry.cancel()
            self._expiry = after(KEEP_SECONDS, self.clear)

    def clear(self) -> None:
        self._held = {}


_CACHE = TaskCache()


def perform(
    batch: str,
    added: plugins.Snapshot,
    tasks: Sequence[tuple[int, Task[Any]]],
    wanted: Wanted = lambda: True,
) -> tuple[list[tuple[int, Any]], float]:
    """Each numbered task's result or `Failure`, on one core, and the seconds that all took."""
    plugins.restore(added)
    began = clock()
    with _CACHE.of(batch) as cache, one_blas_thread(), pools().limit(limits=1, user_api="openmp"):
        results = [(number, _attempt(task.run(cache), wanted)) for number, task in tasks]
    return results, clock() - began


def _attempt[T](work: Work[T], wanted: Wanted) -> T | Failure:
    """Whatever goes wrong costs only this one result."""
    while wanted():
        try:
            next(work)
        except StopIteration as end:
            return end.value
        except Exception as exception:
            return Failure.of(exception)
    raise Abandoned
