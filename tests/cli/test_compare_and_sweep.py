import io
import json
import os
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner
from joblib import parallel_config

from msgl_core import KNN
from msgl_core.cli import COMMANDS, main


@pytest.fixture(autouse=True)
def stay_in_this_process(monkeypatch):
    monkeypatch.delenv("MSGL_DATA", raising=False)
    with parallel_config(n_jobs=1):
        yield


def msgl(line, *more):
    return CliRunner().invoke(main, [*line.split(), *map(str, more)], catch_exceptions=False)


def test_compare_agrees_with_run_and_with_its_csv(tmp_path):
    line = "compare iris wine --methods msgl,knn,knn:k=1 --splits 2 --P 2 --json --out"
    report = json.loads(msgl(line, out := tmp_path / "out.csv").stdout)
    single = json.loads(msgl("run wine --P 2 --seed 1 --json").stdout)
    results = pd.DataFrame(report["results"]).set_index(["dataset", "method", "seed"])
    assert results.error["wine", "MSGL", 1] == pytest.approx(single["error"])
    assert list(pd.read_csv(out).error) == pytest.approx(list(results.error))
    assert [each["method"] for each in report["means"]] == ["MSGL", "kNN", "kNN (k=1)"]
    assert len(report["differences"]) == 4 and report["complete"]


def test_a_preset_marks_published_figures_and_says_what_is_missing():
    result = msgl("compare --preset slides --methods gmml --splits 1")
    assert ["iris,", "published", "10.40"] in [line.split() for line in result.stdout.splitlines()]
    assert "left out: seeds" in result.stderr and "--download" in result.stderr


def test_figure_1_runs_on_the_papers_datasets(shared, monkeypatch):
    monkeypatch.setenv("MSGL_DATA", str(shared / "datasets"))
    lines = msgl("compare --preset figure-1 --methods msgl --splits 1").stdout.splitlines()
    measured, published = (line.split()[-1] for line in lines if line.startswith("Mean of 15"))
    assert published == "19.42" and 17 < float(measured) < 22


@pytest.mark.parametrize(
    ("line", "words"),
    [("compare iris --methods knn", "[3]"), ("sweep iris --method knn --vary k=1,3", "1 of 5")],
)
def test_ctrl_c_prints_what_is_done(monkeypatch, line, words):
    calls, steps = [], KNN.steps

    def interrupted(*arguments):
        calls.append(1)
        if len(calls) > (3 if "compare" in line else 5):
            raise KeyboardInterrupt
        return steps(*arguments)

    monkeypatch.setattr(KNN, "steps", interrupted)
    result = msgl(line)
    assert result.exit_code == 130 and words in result.stdout and "Stopped after" in result.stderr


def test_ctrl_c_keeps_the_old_file_and_the_new_results(monkeypatch, tmp_path):
    (old := tmp_path / "old.csv").write_text("an hour's work")
    steps = KNN.steps

    def interrupted(method, problem):
        if method.k == 3:
            raise KeyboardInterrupt
        return steps(method, problem)

    monkeypatch.setattr(KNN, "steps", interrupted)
    for number in (1, 2):
        result = msgl("compare iris --methods knn,knn:k=3 --out", old)
        assert f"old-partial-{number}.csv" in result.stderr
        assert len(pd.read_csv(tmp_path / f"old-partial-{number}.csv")) == 1
    assert old.read_text() == "an hour's work"


def test_results_are_saved_though_the_pipe_is_closed(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    line = ["sweep", "iris", "--method=knn", "--vary=k=1,3", "--splits=1", "--out", tmp_path / "o"]
    ended = subprocess.run([sys.executable, "-m", "msgl_core", *line], stdout=writer, stderr=-1)
    os.close(writer)
    assert len(pd.read_csv(tmp_path / "o")) == 2 and b"Traceback" not in ended.stderr


@pytest.mark.parametrize(
    "line", [*(f"{name} --help" for name in COMMANDS), "run iris", "sweep iris --vary mu=1,2"]
)
def test_output_in_a_windows_code_page_does_not_crash(line, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "cp1252"))
    main(line.split(), standalone_mode=False)
    assert len(written.getvalue().decode("cp1252").splitlines()) > 2


def test_labels_per_class_agree_with_run_and_come_as_a_table():
    line = "compare iris --methods knn --per-class 2,4 --splits 2"
    single = json.loads(msgl("run iris --method knn --per-class 4 --seed 1 --json").stdout)
    last = json.loads(msgl(line, "--json").stdout)["results"][-1]
    assert last["per_class"] == 4 and last["error"] == pytest.approx(single["error"])
    assert msgl(line, "--table=markdown").stdout.count("±") == 2
    assert msgl(line, "--table=latex").stdout.startswith(r"\begin{tabular}{lr}")


@pytest.mark.parametrize("line", ["compare moons --methods msgl", "sweep moons --vary P=1,2"])
def test_settings_off_their_defaults_are_printed_and_saved(line, tmp_path):
    result = msgl(f"{line} --splits 1 --noise 1 --gamma 5 --out", out := tmp_path / "out.csv")
    assert "noise=1, gamma=5" in result.stdout
    assert set(pd.read_csv(out).settings) == {"noise=1 gamma=5"}


def test_sweep_reports_its_cells_and_the_best():
    line = "sweep heart --vary P=2,3 --vary a=0.01,100 --splits 1"
    report, printed = json.loads(msgl(line, "--json").stdout), msgl(line).stdout
    single = json.loads(msgl("run heart --json").stdout)
    assert report["cells"][3]["settings"] == {"P": 3, "a": 100}
    assert report["cells"][3]["objective"] == pytest.approx(single["objective"])
    assert f"Best by validation: P = {report['best'][0]['settings']['P']}" in printed
    assert "~ At a = 0.01" in printed


def test_the_data_is_not_overwritten(tmp_path):
    (table := tmp_path / "table.csv").write_text("x,y\n1,a\n")
    assert "is the input file" in msgl("compare", table, "--out", table).stderr
    assert table.read_text() == "x,y\n1,a\n"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("compare", "Name at least one dataset"),
        ("compare iris --methods ,", "at least one dataset and one method"),
        ("compare iris --methods svm", "no method 'svm'"),
        ("compare iris --methods knn:P=2", "kNN has no parameter 'P'"),
        ("compare iris --methods knn:k", "k must be a whole number"),
        ("compare iris --methods knn --rho 1", "--rho is not a parameter"),
        ("compare iris --splits 0", "splits must be"),
        ("compare iris --share 0.5,60", "share must be"),
        ("compare iris --methods knn --share 0.001", "Raise the labelled share"),
        ("compare iris --out no/such/folder.csv", "there is no folder"),
        ("compare --preset figure-2", "MSGL_DATA"),
        ("sweep iris --vary rho", "MSGL has no parameter 'rho'"),
        ("sweep iris --vary P=3", "from 2 to 50"),
        ("sweep iris --vary a=1:10:999999999", "from 2 to 50"),
        ("sweep iris --vary a=1:10:x", "LOW:HIGH"),
        ("sweep iris --vary P=1:99", "P must be"),
        ("sweep iris --vary P --P 2", "leave out --P"),
        ("sweep iris --vary P --vary P", "two different"),
        ("sweep iris --vary P --vary a --vary mu", "two different"),
    ],
)
def test_a_refusal_is_one_plain_message(line, words):
    result = msgl(line)
    assert result.exit_code == 1 and not result.stdout
    assert words in result.stderr and result.stderr.count("\n") == 1
