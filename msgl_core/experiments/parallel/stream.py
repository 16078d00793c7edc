"""One long piece of work in a process of its own, which can be paused in the middle of a step."""

import io
import pickle
import threading
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.connection import Connection
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any

import cloudpickle
import psutil

from msgl_core import plugins
from msgl_core.errors import Failure, InputError
from msgl_core.experiments.parallel.workers import DEATH, DIED, TICK_SECONDS, IdleWorkers, Worker

type Start[T] = Callable[[], tuple[T, Iterator[object]]]
"""Returns a result, and the work that fills it."""

PATIENCE_SECONDS = 0.5
"""The process is suspended when its caller has stayed away this long."""
SPARE_SECONDS = 60
"""How long a process waits for more work, with whatever it has `kept`."""

_idle = IdleWorkers(SPARE_SECONDS)
_kept: dict[str, Any] = {}


def kept() -> dict[str, Any]:
    """What work may leave for the next in the same process, such as a graph."""
    return _kept


def copies[T](start: Start[T]) -> Generator[T | None]:
    """Yields copies of the result as it fills, and None often in between.

    To pause the process, stop iterating. To end it, close this generator or let go of it.
    """
    order = _Order()
    threading.Thread(target=_supervise, args=(start, order), daemon=True).start()
    try:
        while True:
            order.asked = monotonic()
            try:
                news = order.news.get(timeout=TICK_SECONDS)
            except Empty:
                yield None
                continue
            if news is None:
                return
            if isinstance(news, Failure):
                news.log()
                raise InputError(news.reason)
            yield news
    finally:
        order.closed = True


@dataclass
class _Order:
    news: SimpleQueue[Any] = field(default_factory=SimpleQueue)
    """Copies, and then None or a `Failure`."""
    asked: float = field(default_factory=monotonic)
    closed: bool = False


def _supervise(start: Start[Any], order: _Order) -> None:
    worker = _idle.take()
    try:
        ending = _follow(worker, start, order)
    except (*DEATH, psutil.NoSuchProcess):
        ending, order.closed = DIED, True
    except Exception as exception:
        ending, order.closed = Failure.of(exception), True
    if order.closed:
        worker.kill()
    else:
        _idle.add(worker)
    order.news.put(ending)


def _follow(worker: Worker, start: Start[Any], order: _Order) -> Failure | None:
    inputs, process, suspended = _Inputs(), psutil.Process(worker.process.pid), False

    def hold(wanted: bool) -> None:
        nonlocal suspended
        if wanted != suspended:
            (process.suspend if wanted else process.resume)()
            suspended = wanted

    packed = inputs.dumps(start, collect=True)
    worker.submit(partial(_perform, plugins.snapshot(), inputs.values, packed))
    while not order.closed:
        if worker.pipe.poll(TICK_SECONDS):
            hold(False)  # or half a message could be waited for
            news = inputs.loads(worker.pipe.recv_bytes())
            if news is None or isinstance(news, Failure):
                return news
            order.news.put(news)
        hold(monotonic() - order.asked > PATIENCE_SECONDS)
    return None


def _perform(added: plugins.Snapshot, values: list[Any], packed: bytes, pipe: Connection) -> None:
    inputs, ending, due = _Inputs(values), None, 0.0
    try:
        plugins.restore(added)
        result, work = inputs.loads(packed)()
        for _ in work:
            if (began := monotonic()) > due:
                pipe.send_bytes(inputs.dumps(result))
                due = monotonic() + 5 * (monotonic() - began)  # copying takes a sixth at most
        pipe.send_bytes(inputs.dumps(result))
    except Exception as exception:
        ending = Failure.of(exception)
    pipe.send_bytes(inputs.dumps(ending))


@dataclass
class _Inputs:
    """The frozen dataclasses that work starts from. They cross once, and then go by number."""

    values: list[Any] = field(default_factory=list)

    def dumps(self, value: Any, collect: bool = False) -> bytes:
        numbers = {id(known): number for number, known in enumerate(self.values)}

        def number_of(part: Any) -> int | None:
            options = getattr(type(part), "__dataclass_params__", None)
            if collect and options and options.frozen and id(part) not in numbers:
                numbers[id(part)] = len(self.values)
                self.values.append(part)
            return numbers.get(id(part))

        class Pickler(cloudpickle.Pickler):
            persistent_id = staticmethod(number_of)

        Pickler(packed := io.BytesIO()).dump(value)
        return packed.getvalue()

    def loads(self, packed: bytes) -> Any:
        class Unpickler(pickle.Unpickler):
            persistent_load = staticmethod(self.values.__getitem__)

        return Unpickler(io.BytesIO(packed)).load()
