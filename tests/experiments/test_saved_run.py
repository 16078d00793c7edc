import io
import json
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from msgl_core import MSGL, PGML
from msgl_core.data import catalogue
from msgl_core.data.splits import Splitter
from msgl_core.errors import InputError
from msgl_core.experiments import saved_run
from msgl_core.experiments.evaluate import evaluate
from msgl_core.experiments.recording import Recording
from msgl_core.experiments.script import script
from msgl_core.experiments.setup import Setup, Source


@pytest.fixture(scope="module")
def recording():
    iris = catalogue.load("iris")
    features, labels = iris.features.copy(), iris.labels.copy()
    features[3, 1], labels[7] = np.nan, -1
    dataset = replace(iris, features=features, labels=labels, class_names=("groß", "=1+1", '"""'))
    source = Source("saved run", 'it\'s """.msgl')
    made = Recording(Setup(dataset, source, PGML(rho=0.01), Splitter(0.5, 3)))
    list(made.views({}))
    return made


def altered(content, name, change):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(out := io.BytesIO(), "w") as new,
    ):
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return out.getvalue()


def npy(array):
    np.save(out := io.BytesIO(), array, allow_pickle=True)
    return lambda _: out.getvalue()


def setting(**changes):
    return lambda manifest: json.dumps(json.loads(manifest) | changes)


def test_a_saved_run_opens_whole(recording):
    opened = saved_run.unpack(saved_run.pack(recording), "run.msgl")
    assert opened.setup.key == recording.setup.key
    assert opened.history == recording.history
    assert opened.stop == str(recording.last_step.stop)
    assert np.array_equal(opened.results["metric"], recording.last_step.metric)
    assert np.array_equal(opened.results["predicted"], recording.predicted)


def test_a_file_of_version_1_opens_and_gives_its_saved_result():
    opened = saved_run.load(Path(__file__).parent / "saved/version-1.msgl")
    dataset, method = opened.setup.dataset, opened.setup.method
    assert (dataset.name, dataset.features.shape, type(method), method.P) == (
        "iris",
        (150, 4),
        MSGL,
        4,
    )
    outcome = evaluate(method, dataset, opened.setup.splitter(dataset))
    assert np.array_equal(outcome.predicted, opened.results["predicted"])
    assert outcome.step.objective == pytest.approx(opened.history[-1].objective, abs=0.05)


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("saved/*.msgl")), ids=lambda path: path.stem
)
def test_every_earlier_file_gives_its_saved_error(path):
    opened = saved_run.load(path)
    outcome = evaluate(opened.setup.method, opened.setup.dataset, opened.setup.split)
    assert outcome.error == pytest.approx(opened.history[-1].error)
    assert np.array_equal(outcome.predicted, opened.results["predicted"])


def finished(setup):
    made = Recording(setup)
    list(made.views({}))
    return made


def whole_setups():
    iris, source = catalogue.load("iris"), Source("saved run", "run.msgl")
    fixed = replace(iris, fixed_split=np.arange(150) % 3 - 1, groups=np.array([0, 1, 1, 2]))
    numbers = replace(
        iris, labels=np.where(iris.labels, iris.features[:, 3], np.nan), class_names=()
    )
    return {
        "network": Setup(catalogue.load("karate"), source, MSGL(), Splitter(per_class=2)),
        "numbers": Setup(numbers, source, MSGL(), Splitter()),
        "edits": Setup(fixed, source, MSGL(), Splitter(), {1: 2, 2: None}),
        "a metric a class": Setup(iris, source, PGML(multiclass="one-against-all"), Splitter()),
    }


@pytest.mark.parametrize("case", whole_setups())
def test_networks_numbers_edits_and_every_metric_are_kept(case, tmp_path, monkeypatch, capsys):
    made = finished(whole_setups()[case])
    opened = saved_run.unpack(saved_run.pack(made), "run.msgl")
    again = evaluate(opened.setup.method, opened.setup.dataset, opened.setup.split)
    assert again.error == pytest.approx(made.history[-1].error)
    assert np.allclose(again.predicted, opened.results["predicted"])
    assert opened.setup.dataset.row_names == made.setup.dataset.row_names
    assert len(opened.results.get("metrics", ())) == (3 if case == "a metric a class" else 0)

    monkeypatch.chdir(tmp_path)
    Path("run.msgl").write_bytes(saved_run.pack(made))
    exec(script(made.setup), {})
    assert made.setup.split.target.spell(again.error) in capsys.readouterr().out


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("run.json", setting(version=3), "newer release"),
        ("run.json", setting(method="magic"), "no method 'magic'.*--plugin"),
        ("run.json", setting(parameters={"objective": "mine"}), "not 'mine'.*--plugin"),
        ("run.json", setting(parameters={"rho": -1}), "rho must be"),
        ("run.json", lambda manifest: manifest[:50], "damaged"),
        ("labels.npy", npy(np.array([{"pickled": 1}])), "damaged"),
        ("labels.npy", npy(np.full(150, 9)), "damaged"),
        ("features.npy", npy(np.zeros((3, 4))), "damaged"),
        ("predicted.npy", npy(np.zeros(7, int)), "damaged"),
        ("metric.npy", npy(np.eye(3)), "damaged"),
    ],
)
def test_a_bad_file_is_refused(recording, member, change, message):
    with pytest.raises(InputError, match=message):
        saved_run.unpack(altered(saved_run.pack(recording), member, change), "run.msgl")


def test_a_file_past_the_size_limit_is_refused(recording, monkeypatch):
    monkeypatch.setattr("msgl_core.experiments.archive.MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        saved_run.unpack(saved_run.pack(recording), "run.msgl")


def test_the_script_reproduces_a_run_from_an_awkwardly_named_file(recording, tmp_path):
    (tmp_path / recording.setup.source.name).write_bytes(saved_run.pack(recording))
    command = [sys.executable, "-c", script(recording.setup)]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    last = recording.history[-1]
    assert printed.stdout == f"Test error {last.error:.2f} %\nObjective {last.objective:.6g}\n"
