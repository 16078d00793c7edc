"""Runs a batch of independent tasks through `joblib.Parallel`.

Inside `joblib.parallel_config(backend="dask")`, or any other backend, joblib does it all. By
default its threads hand the tasks to `workers`, because joblib's own pool can be stopped only as
a whole, and one visitor's Stop must not end another's comparison.
"""

import secrets
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from math import inf
from queue import Empty, SimpleQueue
from typing import Any

from joblib import Parallel, delayed
from joblib.parallel import LokyBackend, get_active_backend

from msgl_core import plugins
from msgl_core.data.dataset import Dataset
from msgl_core.errors import Failure
from msgl_core.experiments.parallel import workers
from msgl_core.experiments.parallel.task import Task, perform

Chunk = list[tuple[int, Any]]
"""Numbered tasks, or their results."""

CHUNK_SECONDS = 0.2
"""Of work in one message to a worker: long beside the message, short beside a visitor's wait."""
START_UP_SECONDS = 1.5
SMALL_ROWS, SMALL_CELLS = 3_000, 200_000
PATIENCE_SECONDS = 1.2
"""A caller that stays away this long has its tasks taken back from the workers."""

warnings.filterwarnings("ignore", ".*You could benefit from adjusting the input task iterator")


def results[T: Task[Any]](tasks: Iterable[T]) -> Generator[tuple[T, Any] | None]:
    """Yields each task with its result or `Failure` as it finishes, and None often in between.

    To pause or stop, stop iterating: the workers let go too. No result is lost by going on later.
    """
    batch = _Batch(tasks)
    backend, n_jobs = get_active_backend()
    if isinstance(backend, LokyBackend) and n_jobs != 1:
        arrivals = _OnThisMachine(batch).arrivals()
    else:
        arrivals = batch.through(batch.perform, n_jobs=n_jobs or -1)
    logged = set()
    with closing(arrivals):
        for arrival in arrivals:
            if arrival and isinstance(failure := arrival[1], Failure) and failure not in logged:
                logged.add(failure)
                failure.log()
            yield arrival


class _Batch[T: Task[Any]]:
    def __init__(self, tasks: Iterable[T]) -> None:
        self.perform = partial(perform, secrets.token_hex(8), plugins.snapshot())
        self.unfinished = dict(enumerate(tasks))
        self.seconds, self._n_finished = 0.0, 0

    @property
    def seconds_each(self) -> float:
        return self.seconds / self._n_finished if self.seconds else inf

    def through(
        self, perform: Callable[[Chunk], tuple[Chunk, float]], **options: Any
    ) -> Generator[tuple[T, Any] | None]:
        parallel = Parallel(return_as="generator_unordered", batch_size=1, **options)
        chunks = self._chunks(CHUNK_SECONDS if parallel.n_jobs != 1 else 0)
        calls = (delayed(perform)(chunk) for chunk in chunks)
        with closing(parallel(calls)) as replies:
            for finished, seconds in replies:
                self.seconds += seconds
                self._n_finished += len(finished)
                for number, result in finished:
                    yield self.unfinished.pop(number), result

    def _chunks(self, seconds: float) -> Iterator[Chunk]:
        """In order. They grow as the tasks prove quick, and shrink at the end to share it out."""
        waiting = list(self.unfinished.items())
        while waiting:
            fitting = int(seconds / self.seconds_each)
            size = max(1, min(fitting, self._n_finished, len(waiting) // (2 * workers.COUNT)))
            yield waiting[:size]
            del waiting[:size]


class _OnThisMachine[T: Task[Any]]:
    """Starting a worker takes a while, so where it is safe this process works too.

    That is for small tables, which cannot exhaust its memory, and for a caller in the main thread,
    whose Ctrl-C ends the process. A server can stop a step midway only by killing a worker.
    """

    def __init__(self, batch: _Batch[T]) -> None:
        self._batch = batch
        self._deadline = inf
        self._arrived: SimpleQueue[Any] = SimpleQueue()
        self._here = threading.Lock()
        self._works_here = threading.current_thread() is threading.main_thread() and all(
            _is_small(task.dataset) for task in batch.unfinished.values()
        )

    def arrivals(self) -> Generator[tuple[T, Any] | None]:
        began, started = time.monotonic(), not self._works_here
        self._dispatch()
        try:
            while (arrival := self._next()) is not StopIteration:
                if isinstance(arrival, workers.Abandoned):
                    self._dispatch()
                    arrival = None
                elif isinstance(arrival, BaseException):
                    raise arrival
                if not started and self._repays_workers(time.monotonic() - began):
                    started = True
                    for _ in range(workers.COUNT - 1 - workers.n_ready()):
                        workers.start(self._is_wanted)
                self._deadline = time.monotonic() + PATIENCE_SECONDS
                yield arrival
                self._deadline = inf
        finally:
            self._deadline = -inf
            if self._here.acquire(timeout=PATIENCE_SECONDS):  # so Python does not exit in mid-step
                self._here.release()

    def _is_wanted(self) -> bool:
        return time.monotonic() < self._deadline

    def _repays_workers(self, elapsed: float) -> bool:
        left = min(self._batch.seconds_each, elapsed) * (len(self._batch.unfinished) - 1)
        return elapsed > CHUNK_SECONDS / 4 and left > START_UP_SECONDS

    def _next(self) -> Any:
        with suppress(Empty):
            return self._arrived.get(timeout=workers.TICK_SECONDS)

    def _dispatch(self) -> None:
        """joblib blocks until a result comes, so it runs in a thread of its own."""

        def dispatch() -> None:
            options = {"backend": "threading", "n_jobs": workers.COUNT}
            try:
                for arrival in self._batch.through(self._perform, **options):
                    self._arrived.put(arrival)
                self._arrived.put(StopIteration)
            except BaseException as exception:
                self._arrived.put(exception)

        threading.Thread(target=dispatch, daemon=True).start()

    def _perform(self, chunk: Chunk) -> tuple[Chunk, float]:
        while self._works_here and not (self._here.locked() and workers.n_ready()):
            if self._here.acquire(timeout=workers.TICK_SECONDS):
                try:
                    return self._batch.perform(chunk, self._is_wanted)
                finally:
                    self._here.release()
        return self._perform_away(chunk)

    def _perform_away(self, chunk: Chunk) -> tuple[Chunk, float]:
        try:
            return workers.call(partial(self._batch.perform, chunk), self._is_wanted)
        except workers.DEATH:
            if len(chunk) == 1:
                return [(chunk[0][0], workers.DIED)], 0.0
            return [self._perform_away([task])[0][0] for task in chunk], 0.0


def _is_small(dataset: Dataset) -> bool:
    return len(dataset.labels) <= SMALL_ROWS and dataset.features.size <= SMALL_CELLS
