import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import zip_longest

import psutil
import pytest
from joblib import parallel_config

from msgl_core import MSGL, plugins
from msgl_core.data import catalogue
from msgl_core.errors import InputError, message_for
from msgl_core.experiments.compare.comparison import Comparison
from msgl_core.experiments.compare.entrants import entrants
from msgl_core.experiments.parallel import batch, workers
from msgl_core.experiments.parallel.batch import results
from msgl_core.experiments.sweep.axes import Axis
from msgl_core.experiments.sweep.sweep import Sweep
from tests.experiments.tasks import Crash, Faulty, Hoarder, Report, Stubborn, Waiting

LARGE = batch.SMALL_ROWS + 1
PLUGIN = """
from msgl_core import KNN, register_kernel, register_method

@register_kernel
def steep(eigenvalues):
    return 1e-6 + eigenvalues**4

@register_method
class Mine(KNN):
    k = 2
"""
SERVER = """
import os, signal
from concurrent.futures import ThreadPoolExecutor
from msgl_core import Comparison

ThreadPoolExecutor(1).submit(Comparison(["iris"], ["knn"], splits=2).finish).result()
os.kill(os.getpid(), signal.SIGTERM)
"""
ORPHANING = """
import os, signal, time
from msgl_core.experiments.parallel import workers

parent = os.getpid()
workers.call(lambda: (os.kill(parent, signal.SIGTERM), time.sleep(120)), lambda: True)
"""


@pytest.fixture(autouse=True)
def tasks_stay_here():
    """Not in this module."""


def finished(arrivals):
    return dict(filter(None, arrivals))


def restore(registry, entries):
    registry.clear()
    registry.update(entries)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_quick_batch_starts_no_process(monkeypatch):
    monkeypatch.setattr(batch, "START_UP_SECONDS", float("inf"))
    monkeypatch.setattr(workers, "_turns", None)
    monkeypatch.setattr(workers, "n_ready", lambda: 0)
    tasks = [Report() for _ in range(5)]
    assert finished(results(tasks)) == dict.fromkeys(tasks, (os.getpid(), 1))


def test_a_slow_batch_is_shared_with_a_worker(monkeypatch, tmp_path):
    monkeypatch.setattr(workers, "COUNT", 2)
    tasks = [Waiting(file=tmp_path / "go", parent=os.getpid()) for _ in range(20)]
    arrivals = list(filter(None, results(tasks)))
    assert len(arrivals) == 20 and dict(arrivals).keys() == set(tasks)
    assert {process for _, process in arrivals} > {os.getpid()}


def test_a_server_runs_nothing_in_its_own_process():
    with ThreadPoolExecutor(1) as thread:
        ((process, _),) = thread.submit(finished, results([Report()])).result().values()
    assert process != os.getpid()


def test_thirty_callers_share_one_set_of_single_threaded_workers(monkeypatch):
    monkeypatch.setattr(batch, "PATIENCE_SECONDS", 120)
    callers = [results([Report(LARGE), Report(LARGE)]) for _ in range(30)]
    reports = finished(arrival for turn in zip_longest(*callers) for arrival in turn).values()
    processes, threads = zip(*reports, strict=True)
    assert len(processes) == 60 and os.getpid() not in processes
    assert len(set(processes)) <= workers.COUNT
    assert set(threads) == {1}


@pytest.mark.skipif(sys.platform == "win32", reason="its pipes deliver whole messages")
def test_a_worker_that_dies_in_mid_message_counts_as_dead():
    worker = workers.Worker()
    worker.submit(lambda pipe: (os.write(pipe.fileno(), b"\0\0\0\x09half"), os._exit(1)))
    with pytest.raises(workers.DEATH):
        worker.pipe.recv_bytes()


def test_a_crash_costs_one_result():
    crash, others = Crash(LARGE), [Report(LARGE) for _ in range(24)]
    outcomes = finished(results([*others[:12], crash, *others[12:]]))
    assert outcomes.pop(crash) == workers.DIED
    assert [threads for _, threads in outcomes.values()] == [1] * 24


@pytest.mark.parametrize("closed", [False, True])
def test_a_long_task_is_killed_when_its_caller_stops(tmp_path, closed):
    arrivals = results([stubborn := Stubborn(LARGE, tmp_path)])
    while not any(tmp_path.iterdir()):
        assert next(arrivals) is None
    (file,) = tmp_path.iterdir()
    if closed:
        arrivals.close()
    wait_until(lambda: not psutil.pid_exists(int(file.name)))
    assert finished(arrivals) == ({} if closed else {stubborn: "second try"})


@pytest.mark.parametrize("script", [SERVER, ORPHANING], ids=["idle", "busy"])
def test_a_terminated_parent_leaves_no_worker_and_no_warning(script):
    """Its output stays open for as long as any of its workers lives."""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=90)
    assert ended.returncode and not ended.stderr


def test_a_worker_lets_go_of_a_table_while_it_lives(tmp_path):
    (process,) = finished(results([Hoarder(LARGE, tmp_path / "freed")])).values()
    wait_until((tmp_path / "freed").exists)
    assert process != os.getpid() and psutil.pid_exists(process)


def test_an_exceptions_text_goes_to_the_log_once_and_not_to_the_user(caplog):
    (failure,) = set(finished(results([Faulty(LARGE), Faulty(LARGE)])).values())
    assert "KeyError" in failure.reason and "private" not in failure.reason
    assert caplog.text.count("KeyError: 'a private cell'") == 1


def test_a_refusal_is_passed_on_and_not_logged(caplog):
    assert message_for(InputError("Too few.")) == "Too few."
    assert "memory" in message_for(MemoryError()) and not caplog.text


def test_a_plugins_kernel_and_method_run_in_a_worker(request, tmp_path):
    (file := tmp_path / "ideas.py").write_text(PLUGIN)
    for registry in (plugins._added, *plugins._REGISTRIES.values()):
        request.addfinalizer(partial(restore, registry, dict(registry)))
    plugins.load_file(file)
    field = ["mine", "fixed-kernel:response=steep"]
    with ThreadPoolExecutor(1) as server:
        there = server.submit(Comparison(["iris"], field, splits=1).finish).result().frame()
    with parallel_config(n_jobs=1):
        here = Comparison(["iris"], field, splits=1).finish().frame()
    assert list(there.failure) == ["", ""] and there.error.equals(here.error)


def test_a_dask_cluster_gives_the_same_results():
    distributed = pytest.importorskip("distributed")
    wine = catalogue.load("wine")

    def frames():
        comparison = Comparison([wine], entrants(["msgl", "knn"]), splits=3)
        sweep = Sweep(wine, MSGL(), [Axis.parse("P=1:4", MSGL)], splits=2)
        list(comparison.run()), list(sweep.run())
        return [study.frame().drop(columns="seconds") for study in (comparison, sweep)]

    with parallel_config(n_jobs=1):
        here = frames()
    cluster = distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
    with cluster, distributed.Client(cluster) as client, parallel_config(backend="dask"):
        there = frames()
        (executed,) = client.run(lambda dask_worker: dask_worker.state.executed_count).values()
    assert executed > 0
    assert all(ours.equals(theirs) for ours, theirs in zip(here, there, strict=True))
