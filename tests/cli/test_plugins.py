"""Each runs in a process of its own, as registering changes the registries for good."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
IDEAS = ROOT / "examples/ideas.py"
NAMESAKE = """
from helper import g
from msgl_core import FixedKernel, register_method

@register_method
class Mine(FixedKernel):
    response = g
"""


def python(*arguments, folder=ROOT):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), str(folder)])}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_a_plugins_objective_kernel_and_method_enter_a_comparison():
    methods = "pgml:objective=cauchy,fixed-kernel:response=cosine,fisher"
    options = ["--methods", methods, "--floor", "0.2", "--splits", "1", "--json"]
    done = python("-m", "msgl_core", "compare", "wine", "--plugin", IDEAS, *options)
    results = json.loads(done.stdout)["results"]
    assert [row["error"] < 10 for row in results] == [True] * 3, done.stderr


def test_they_survive_the_trip_to_a_worker_and_into_a_script(tmp_path):
    (tmp_path / "ideas.py").write_bytes(IDEAS.read_bytes())
    program = """
from joblib.externals.loky import get_reusable_executor
from msgl_core import plugins
from msgl_core.data import catalogue
from msgl_core.data.splits import Splitter
from msgl_core.experiments.script import script
from msgl_core.experiments.setup import Setup, Source
from msgl_core.methods.registry import METHODS
from msgl_core.parameters import values_of

plugins.load_file("ideas.py")
method = METHODS["fisher"](floor=0.5)
print(get_reusable_executor(1).submit(values_of, method).result()["floor"])
setup = Setup(catalogue.load("wine"), Source("catalogue", "wine"), method, Splitter())
open("exported.py", "w", encoding="utf-8").write(script(setup))
"""
    assert python("-c", program, folder=tmp_path).stdout == "0.5\n"
    assert "It uses a plugin" in (tmp_path / "exported.py").read_text("utf-8")
    assert python(tmp_path / "exported.py").stdout.startswith("Test error")  # from another folder


def test_a_plugin_is_a_module_that_reaches_workers_without_its_files(tmp_path):
    pytest.importorskip("distributed")
    (folder := tmp_path / "theirs").mkdir()
    (folder / "helper.py").write_text("def g(eigenvalues):\n    return eigenvalues + 0.01\n")
    (folder / "test.py").write_text(NAMESAKE)
    program = """
import pickle, shutil
from concurrent.futures import ThreadPoolExecutor
from distributed import Client
from joblib import parallel_config
from msgl_core import Comparison, plugins
from msgl_core.methods.registry import METHODS

plugins.load_file("theirs/test.py")
shutil.rmtree("theirs")
model = METHODS["mine"]().fit([[0], [1], [8], [9]], [0, -1, -1, 1])
print(pickle.loads(pickle.dumps(model)).predict([[7]]))

def failures():
    return list(Comparison(["iris"], ["mine"], splits=1).finish().frame().failure)

print(ThreadPoolExecutor(1).submit(failures).result())
local = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
with Client(n_workers=1, threads_per_worker=2, dashboard_address=None, **local):
    with parallel_config(backend="dask"):
        print(failures())
"""
    done = python("-c", program, folder=tmp_path)
    assert done.stdout == "[1]\n['']\n['']\n", done.stderr


def test_an_installed_package_registers_through_its_entry_point(tmp_path):
    (tmp_path / "their_ideas.py").write_bytes(IDEAS.read_bytes())
    (about := tmp_path / "their_ideas-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: their-ideas\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[msgl.plugins]\nideas = their_ideas\n")
    done = python("-m", "msgl_core", "run", "iris", "--method", "fisher", folder=tmp_path)
    assert done.stdout.startswith("Fisher on iris"), done.stderr


def test_a_broken_plugin_is_named_with_its_line(tmp_path):
    (tmp_path / "bad.py").write_text("x = 1\nx / 0\n")
    done = python("-m", "msgl_core", "run", "iris", "--plugin=bad.py", folder=tmp_path)
    assert done.stderr == "Error: The plugin bad.py, line 2: ZeroDivisionError: division by zero\n"
