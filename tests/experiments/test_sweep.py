from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.preprocessing import StandardScaler

from msgl_core import KNN, MSGL, PGML
from msgl_core.arrays import HIDDEN
from msgl_core.data import catalogue
from msgl_core.data.dataset import Dataset
from msgl_core.data.splits import Splitter
from msgl_core.experiments.sweep.axes import Axis, sweepable, usual_names
from msgl_core.experiments.sweep.findings import CellResult, Findings
from msgl_core.experiments.sweep.sweep import Sweep
from msgl_core.experiments.sweep.validation import Validation
from msgl_core.graph import graph
from msgl_core.methods.registry import METHODS
from msgl_core.problem import Problem
from msgl_core.targets import Classes

HEART, IRIS = catalogue.load("heart"), catalogue.load("iris")


def swept(method, *axes, dataset=HEART, splits=2, **more):
    sweep = Sweep(dataset, method, [Axis.parse(a, type(method)) for a in axes], splits, **more)
    list(sweep.run())
    return Findings(sweep)


@pytest.mark.parametrize("axes", [("P=1,2,5,9", "a=0.1,100,1e5"), ("gamma=0.1,1", "share=0.3,0.6")])
def test_reuse_gives_what_fresh_estimators_give(axes):
    """Unscaled, because a sweep's folds keep the scaling of their split."""
    X, truth = StandardScaler().fit_transform(HEART.features), HEART.labels
    dataset = replace(HEART, features=X)
    frame = swept(MSGL(scaling="none", gamma=0.3), *axes, dataset=dataset, folds=2).sweep.frame()
    assert len(frame) == 2 * np.prod([axis.count(",") + 1 for axis in axes])
    for row in frame.to_dict("records"):
        model = MSGL(scaling="none", gamma=0.3)
        model.set_params(**{name: row[name] for name in ("P", "a", "gamma") if name in row})

        def mistakes(y, rows, model=model):
            y = np.where(np.isin(np.arange(len(y)), rows), -1, y)
            return np.sum(model.fit(X, y).transduction_[rows] != truth[rows])

        split = Splitter(row["share"], row["seed"])(dataset)
        assert row["test_error"] == pytest.approx(
            100 * mistakes(truth, split.test) / len(split.test)
        )
        assert row["relaxed"] or row["objective"] == pytest.approx(model.objective_)
        wrong = sum(mistakes(split.visible, rows) for rows in split.target.folds(2, row["seed"]))
        assert row["validation_error"] == pytest.approx(100 * wrong / (270 - len(split.test)))


def test_cells_and_folds_share_one_spectrum_a_split(monkeypatch):
    calls, real = [], graph.exact_spectrum
    monkeypatch.setattr(graph, "exact_spectrum", lambda *a: calls.append(a) or real(*a))
    swept(MSGL(), "P=1:3", "mu=1e-8,1", dataset=IRIS, folds=3)
    assert len(calls) == 2


def test_changing_the_test_labels_does_not_change_the_best(monkeypatch):
    split = Splitter()(HEART)

    def findings(labels):
        fixed = replace(split, truth=labels[split.test])
        monkeypatch.setattr(Splitter, "__call__", lambda *_: fixed)
        return swept(KNN(), "k=1:25:7", dataset=replace(HEART, labels=labels), splits=1)

    def lowest_test_error(found):
        return min(found.cells.values(), key=lambda cell: cell.typical("test_error")).place

    true = findings(HEART.labels)
    flipped = findings(np.where(split.visible == HIDDEN, 1 - HEART.labels, HEART.labels))
    assert lowest_test_error(true) != lowest_test_error(flipped)
    assert true.best[0].place == flipped.best[0].place
    assert true.sweep.frame().validation_error.equals(flipped.sweep.frame().validation_error)


def test_the_best_and_the_tuned_error_follow_validation():
    """k = 2 and k = 4 tie, and k = 4 has the better neighbours. The splits choose 2 and 5."""
    sweep = swept(KNN(), "k=1:5", dataset=IRIS).sweep
    validation = [[30, 1, 10, 4, 9], [30, 9, 10, 6, 3]]
    sweep.results = [
        (trial, CellResult(validation[trial.splitter.seed][trial.place[0]], 10 * trial.method.k))
        for trial, _ in sweep.results
    ]
    found = Findings(sweep)
    assert sweep.settings(found.best[0].place) == {"k": 4}
    assert found.tuned_error == (20 + 50) / 2


def test_folds_partition_the_labelled_rows_and_leave_every_class_a_label():
    visible = np.array([0] * 9 + [1] * 2 + [2] + [HIDDEN] * 5)
    folds = Validation(3)(Classes(visible, 3), 0)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(11))
    for fold in folds:
        assert set(fold.visible) == {HIDDEN, 0, 1, 2} and set(fold.visible[fold.test]) == {HIDDEN}


def test_an_infeasible_cell_has_its_reason_and_is_never_best():
    found = swept(PGML(C=0.5), "rho=1,1e-5", dataset=IRIS, splits=1)
    (reason,) = found.obstacles("failure")
    assert reason.startswith("At ρ = 1: ") and "Lower ρ" in reason
    assert found.best[0].place == (1,)


def test_a_relaxed_cell_is_marked_and_has_no_objective():
    found = swept(MSGL(), "a=0.01,100")
    assert [cell.typical("objective") is None for cell in found.cells.values()] == [True, False]
    assert found.obstacles("relaxed")[0].startswith("At a = 0.01: No β")


@pytest.mark.parametrize(
    ("method", "axis", "words"),
    [
        (MSGL(), "mu=1e-12,1e-10", "μ makes no difference here: it changes the objective"),
        (PGML(), "k=1,9", "k makes no difference here: it is used only when classifier is knn."),
        (KNN(), "k=1,50", None),
    ],
)
def test_it_says_when_a_parameter_makes_no_difference(method, axis, words):
    said = list(swept(method, axis, dataset=IRIS).indifference())
    assert [sentence[: len(words or "")] for sentence in said] == [words] * bool(words)


def test_labelled_shares_do_not_compete():
    assert swept(KNN(), "share=0.2,0.6").best == []
    assert [cell.place[1] for cell in swept(KNN(), "k=1,9", "share=0.2,0.6").best] == [0, 1]


@pytest.mark.parametrize(
    ("spelling", "values"),
    [
        ("P=1:10", tuple(range(1, 11))),
        ("P=3:1", (1, 2, 3)),
        ("a=0.1:10:5", (0.1, 0.3, 1, 3, 10)),
        ("gamma=auto, 1", (None, 1)),
        ("share", (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)),
        ("scaling", ("adaptive", "range", "standard", "paper", "none")),
    ],
)
def test_an_axis_is_spelled(spelling, values):
    assert Axis.parse(spelling, MSGL).values == values


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_parameter_has_usual_values(method):
    specs = sweepable(method)
    assert set(usual_names(method)) <= specs.keys()
    assert all(2 <= len(Axis.spanning(spec).values) <= 12 for spec in specs.values())


def test_one_label_a_class_is_tested_but_chooses_nothing():
    found = swept(KNN(), "k=1,3", "per-class=1,5", dataset=IRIS)
    assert [cell.place[1] for cell in found.best] == [1]
    assert found.sweep.frame().test_error.notna().all() and "one label" in found.choice()[-1]


@pytest.mark.parametrize(("n_done", "words"), [(2, "part of the first"), (4, "1 of 3 splits")])
def test_a_stopped_sweep_shows_cells_over_the_same_splits(n_done, words):
    sweep = swept(KNN(), "k=1,9,50", splits=3).sweep
    del sweep.results[n_done:]
    found, first = Findings(sweep), sweep.frame().query("seed == 0")
    shown = [cell.typical("test_error") for cell in found.cells.values() if cell.readings]
    assert shown == list(first.test_error)
    assert words in sweep.plot().layout.title.subtitle.text and words in sweep.to_markdown()
    assert [words in sentence for sentence in found.choice()] == [True] * (n_done > 2)
    assert len(sweep.finish().frame()) == 9 and not Findings(sweep).coverage


def test_cells_that_differ_only_in_an_idle_parameter_are_fitted_once(monkeypatch):
    calls, steps = [], PGML.steps
    monkeypatch.setattr(PGML, "steps", lambda *a: calls.append(a) or steps(*a))
    assert len(swept(PGML(), "k=1:9", dataset=IRIS, splits=1).sweep.frame()) == 9
    assert len(calls) == 2


def test_a_numeric_target_is_scored_by_its_rmse():
    X, y = load_diabetes(return_X_y=True)
    found = swept(MSGL(), "P=1,3", dataset=Dataset.from_arrays(X, y), folds=2)
    assert all(45 < cell.typical("validation_error") < y.std() for cell in found.cells.values())
    assert "test RMSE" in found.choice()[0] and "%" not in found.choice()[0]


def test_the_frame_and_the_table_say_what_ran():
    sweep = Sweep("iris", MSGL(gamma=5), ["P=1,2", "a=10,1000"], 2, share=0.2).finish()
    frame = sweep.frame()
    assert set(frame.settings) == {"gamma=5"} and set(frame.share) == {0.2}
    errors = frame.query("P == 2 and a == 10").test_error
    assert sweep.table().loc["2", "10"].endswith(f"{errors.mean():.2f} ± {errors.std():.2f}")
    assert sweep.plot().data[0].z[0][1] == pytest.approx(errors.mean())


def test_cells_whose_bound_does_not_bind_share_one_solve(monkeypatch):
    calls, field = [], Problem.field
    monkeypatch.setattr(Problem, "field", lambda *a, **k: calls.append(a) or field(*a, **k))
    swept(MSGL(P=2), "a=100,1000,10000", splits=1)
    assert len(calls) == 4  # the unlearned field and the learned one, tested and validated


@pytest.mark.parametrize("axes", [{"P": [1, 2]}, {"P": np.arange(1, 3)}, {"P": "1:2"}, "P=1,2"])
def test_axes_are_a_mapping_or_a_text(axes):
    (axis,) = Sweep((IRIS.features, IRIS.labels), "msgl", axes).axes
    assert repr(axis.values) == "(1, 2)"


def test_a_plot_explains_its_star():
    sweep = Sweep(IRIS, "knn", "k=1,50", splits=1).finish()
    assert "★ the best by validation" in sweep.plot().layout.title.subtitle.text
    assert "★" not in sweep.plot("seconds").layout.title.subtitle.text
