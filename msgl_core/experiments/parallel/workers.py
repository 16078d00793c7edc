"""Worker processes, and the one set of them that all batches share in order of arrival.

Each has only a pipe to its parent, so it can be killed without harm to the others, and it leaves
nothing behind if the parent is killed. This module imports little, so that a new worker is deaf
to Ctrl-C as early as possible.
"""

import atexit
import gc
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection

import cloudpickle
import psutil
from joblib import cpu_count
from joblib.externals.loky.backend import get_context
from joblib.externals.loky.backend.utils import kill_process_tree

from msgl_core.errors import Failure

Wanted = Callable[[], bool]

COUNT = min(cpu_count(), 8)  # each holds a graph, so more would strain memory
IDLE_SECONDS = 300
TICK_SECONDS = 0.02
ONE_THREAD = {
    f"{library}_THREADS": "1"
    for library in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "BLIS_NUM", "VECLIB_MAXIMUM")
}
DEATH = (EOFError, OSError)
"""What a pipe raises once the process at its other end has died, even in mid-message."""
DIED = Failure("Its process died, probably for lack of memory. Use fewer rows or features.")


class Abandoned(Exception):
    """The call stopped being wanted, and has no result."""


class Worker:
    def __init__(self) -> None:
        context = get_context("loky")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, os.getpid()), env=ONE_THREAD)
        self.process.start()
        far_end.close()
        atexit.register(self.kill)

    def submit(self, function: Callable[[Connection], None]) -> None:
        """The process calls it with its own end of the pipe, to answer through."""
        self.pipe.send_bytes(cloudpickle.dumps(function))

    def kill(self) -> None:
        atexit.unregister(self.kill)
        if self.process.is_alive():
            kill_process_tree(self.process)


class IdleWorkers:
    """Each is killed unless it is taken within `seconds`."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._expiries: dict[Worker, threading.Timer] = {}

    def __len__(self) -> int:
        return len(self._expiries)

    def take(self) -> Worker:
        """The last one added, or else a new one."""
        try:
            worker, expiry = self._expiries.popitem()
        except KeyError:
            return Worker()
        expiry.cancel()
        return worker

    def add(self, worker: Worker) -> None:
        def retire() -> None:
            if self._expiries.pop(worker, None):
                worker.kill()

        self._expiries[worker] = after(self._seconds, retire)


_idle = IdleWorkers(IDLE_SECONDS)
_turns = ThreadPoolExecutor(COUNT, "worker turn")


def call[T](function: Callable[[], T], wanted: Wanted) -> T:
    """Calls it in a worker. Once `wanted()` is false, it leaves the queue or its process is killed.

    Raises `Abandoned` then, and one of `DEATH` if the process dies by itself.
    """
    return _turns.submit(_call_in, _idle.take, function, wanted).result()


def n_ready() -> int:
    """How many workers are running and have nothing to do."""
    return len(_idle)


def start(wanted: Wanted) -> None:
    """Starts one more worker, in the background."""
    _turns.submit(_call_in, Worker, os.getpid, wanted)


def after(seconds: float, function: Callable[[], None]) -> threading.Timer:
    """A running timer, which does not keep Python from exiting."""
    timer = threading.Timer(seconds, function)
    timer.daemon = True
    timer.start()
    return timer


def _call_in[T](get_worker: Callable[[], Worker], function: Callable[[], T], wanted: Wanted) -> T:
    if not wanted():
        raise Abandoned
    worker = get_worker()
    try:
        worker.submit(lambda pipe: pipe.send_bytes(cloudpickle.dumps(function())))
        while not worker.pipe.poll(TICK_SECONDS):
            if not wanted():
                raise Abandoned
        result = pickle.loads(worker.pipe.recv_bytes())
    except Exception:
        worker.kill()
        raise
    if len(_idle) < COUNT:
        _idle.add(worker)
    else:
        worker.kill()
    return result


def _serve(pipe: Connection, parent: int) -> None:
    """A worker's life. It leaves Ctrl-C to its parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "setpgrp"):
        os.setpgrp()  # so that the system ends it if its parent dies while it is suspended
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    gc.disable()  # an import leaves no garbage to look for
    import_module("msgl_core.methods.registry")
    gc.freeze()
    gc.enable()
    with suppress(*DEATH):
        while True:
            pickle.loads(pipe.recv_bytes())(pipe)


def _end_with(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(1)
