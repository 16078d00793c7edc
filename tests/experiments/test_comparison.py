from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.datasets import load_diabetes
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import LabelSpreading
from sklearn.svm import SVC, LinearSVC

from msgl_core import KNN, MSGL, PGML, GraphRegressor
from msgl_core.data import catalogue
from msgl_core.data.dataset import LABELLED, TESTED, UNUSED, Dataset
from msgl_core.errors import InputError
from msgl_core.experiments.compare import differences, tables
from msgl_core.experiments.compare.comparison import Comparison
from msgl_core.experiments.compare.entrants import Entrant, entrants
from msgl_core.experiments.compare.presets import Growth, presets
from msgl_core.graph.graph import Graph
from msgl_core.methods.base import Method

IRIS, WINE = catalogue.load("iris"), catalogue.load("wine")


def compared(datasets, spellings, splits=3, **more):
    comparison = Comparison(datasets, entrants(spellings), splits, **more)
    list(comparison.run())
    return comparison


def spy(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: calls.append(a) or real(*a, **k))
    return calls


def test_errors_are_those_of_the_estimators_on_the_papers_protocol():
    frame = compared([WINE], ["msgl", "knn:k=3"]).frame()
    expected = []
    for model in (MSGL(), KNN(k=3)):
        for seed in range(3):
            y = WINE.labels.copy()
            _, test = train_test_split(range(len(y)), test_size=0.4, stratify=y, random_state=seed)
            y[test] = -1
            guessed = model.fit(WINE.features, y).transduction_
            expected.append(100 * np.mean(guessed[test] != WINE.labels[test]))
    assert list(frame.error) == pytest.approx(expected)


def test_all_methods_see_the_same_labels_and_none_reuses_a_graph(monkeypatch):
    problems, graphs = spy(monkeypatch, Method, "problem"), spy(monkeypatch, Graph, "__init__")
    compared([IRIS], ["msgl", "no-learning"])
    seen = {"msgl": [], "no-learning": []}
    for method, _, labels in problems:
        seen[method.name].append(tuple(labels))
    assert seen["msgl"] == seen["no-learning"] and len(set(seen["msgl"])) == 3
    assert len(graphs) == 6


def test_one_failure_loses_nothing_and_flatters_no_mean(monkeypatch):
    steps = KNN.steps
    monkeypatch.setattr(KNN, "steps", lambda m, p: 1 / 0 if len(p.labels) == 178 else steps(m, p))
    comparison = compared([IRIS, WINE], ["knn", "no-learning"])
    frame = comparison.frame()
    assert list(frame.error.isna()) == [False] * 6 + [True] * 3 + [False] * 3
    (sentence,) = tables.failures(frame)
    assert "kNN on wine, 3 runs" in sentence and "ZeroDivisionError" in sentence
    table = comparison.tables()[0].errors()
    assert list(table.kNN[1:]) == ["failed", "–"]
    assert table["No learning"].iloc[-1] == f"{frame.error[frame.method != 'kNN'].mean():.2f}"


def test_a_stopped_comparison_says_how_far_it_got_and_is_not_run_twice(monkeypatch):
    first = Comparison([IRIS], entrants(["knn", "no-learning"]), 3)
    assert set(first.tables()[0].errors().loc["iris"]) == {"–"}
    for _ in first.run():
        if len(first.results) == 3:
            break
    table = first.tables()[0]
    assert [cell[-3:] for cell in table.errors().loc["iris"]] == ["[2]", "[1]"] and table.footnote
    problems, second = spy(monkeypatch, Method, "problem"), Comparison([IRIS], first.entrants, 3)
    list(second.run({trial.key: score for trial, score in first.results}))
    assert len(problems) == 3 and second.frame().error.notna().sum() == 6


def test_the_corrected_t_is_the_ordinary_one_with_its_variance_inflated():
    sample = np.random.default_rng(0).normal(0.7, 1.3, 12)
    found, inflation = differences.corrected_t(sample, 0.4 / 0.6), np.sqrt(1 + 12 * 0.4 / 0.6)
    plain = stats.ttest_1samp(sample, 0)
    assert found.p == pytest.approx(2 * stats.t.sf(abs(plain.statistic) / inflation, 11))
    ends = sample.mean() + inflation * (np.array(plain.confidence_interval()) - sample.mean())
    assert [found.low, found.high] == pytest.approx(ends)


def test_the_corrected_t_of_a_worked_example():
    """s² = 1 and 1/3 + 2/3 = 1, so the interval is 2 ± t₂, and t₂ = 4.303 in any table."""
    found = differences.corrected_t(np.array([1.0, 2.0, 3.0]), 2 / 3)
    assert (found.low, found.high) == pytest.approx((-2.303, 6.303), abs=1e-3)
    assert differences.corrected_t(np.zeros(5), 1).p == 1
    assert differences.corrected_t(np.ones(2), 2 / 3, grain=1).low < 0


def test_differences_pair_the_splits_that_both_finished():
    comparison = compared([WINE], ["knn:k=1", "knn:k=40"], 4)
    frame = comparison.frame()
    del comparison.results[0]
    (found,) = differences.against(comparison.tables()[0], "kNN (k=1)").itertuples()
    paired = frame.error[5:].to_numpy() - frame.error[1:4].to_numpy()
    assert found.splits == 3
    assert found.high == pytest.approx(differences.corrected_t(paired, 72 / 106).high)


def test_an_entrants_own_settings_override_the_common_ones():
    plain, followed = entrants(["pgml", "PGML: classifier=msgl :P=5", "pgml"], {"P": "2", "x": "1"})
    assert (plain.label, plain.method.P) == ("PGML", 2)
    assert (followed.label, followed.method.P) == ("PGML + MSGL (P=5)", 5)
    assert Entrant.parse(followed.spelling).key == followed.key


def test_tables_with_one_name_stay_apart():
    comparison = compared([IRIS, replace(WINE, name="iris"), IRIS], ["knn"], 1)
    assert list(comparison.frame().dataset) == ["iris", "iris (2)"]


def test_too_much_is_refused_at_once():
    with pytest.raises(InputError, match="limit is 100,000"):
        Comparison([IRIS], entrants(["knn"]), 1000, np.linspace(0.1, 0.9, 101))


@pytest.mark.parametrize("preset", presets().values(), ids=presets())
def test_a_preset_names_only_what_exists(preset):
    assert [each.spelling for each in entrants(preset.methods, preset.settings)] == preset.methods
    assert set(preset.datasets) <= catalogue.entries().keys() or "MSGL_DATA" in preset.about
    assert preset.published_errors.keys() <= {*preset.datasets, "Mean"}
    for figures in [*preset.published_errors.values(), preset.published_times]:
        assert figures.keys() <= set(preset.methods)


def test_the_slides_figures_are_the_published_ones(shared):
    slides, order = presets()["slides"], ["diagonal-entropy", "diagonal-newton"]
    order += ["diagonal-gradient", "gmml", "hbnb", "pgml"]
    lines = (shared / "papers" / "gershgorin-slides.txt").read_text("utf-8").splitlines()
    rows = [line.split("\t")[2:] for line in lines if line.count("\t") == 7][-6:]
    for method, row in zip(order, rows, strict=True):
        ours = [
            slides.published_errors[dataset][method + classifier]
            for dataset in slides.datasets
            for classifier in (":classifier=knn", "")
        ]
        assert ours == [float(cell) for cell in row]


def test_cuts_are_nested_and_no_larger_than_the_table():
    small, large = Growth("wine", "rows", [30, 90, 500]).cuts(WINE)
    assert set(map(tuple, small.features)) < set(map(tuple, large.features))
    (narrow,) = Growth("wine", "features", [4, 14]).cuts(WINE)
    assert narrow.name == "wine, K = 4" and np.array_equal(narrow.features, WINE.features[:, :4])


def test_a_cut_keeps_each_rows_part_in_a_fixed_split():
    whole = replace(WINE, fixed_split=np.where(WINE.features[:, 0] > 13, LABELLED, TESTED))
    (cut,) = Growth("wine", "rows", [90]).cuts(whole)
    assert np.array_equal(cut.fixed_split == LABELLED, cut.features[:, 0] > 13)


def hidden(dataset, seed):
    rows = range(len(dataset.labels))
    return train_test_split(rows, test_size=0.4, stratify=dataset.labels, random_state=seed)


def test_a_pipeline_gets_the_error_that_scikit_learn_gives_it():
    pipeline = make_pipeline(StandardScaler(), LinearSVC(C=0.01))
    frame = Comparison(["wine"], [pipeline, SVC(), SVC(C=9)], splits=2).finish().frame()
    assert list(frame.method.unique()) == ["StandardScaler + LinearSVC(C=0.01)", "SVC", "SVC(C=9)"]
    assert not hasattr(pipeline[-1], "coef_")
    X, y = WINE.features, WINE.labels
    expected = [
        100 * (1 - model.fit(X[train], y[train]).score(X[test], y[test]))
        for model in (pipeline, SVC(), SVC(C=9))
        for train, test in (hidden(WINE, 0), hidden(WINE, 1))
    ]
    assert list(frame.error) == pytest.approx(expected)


def test_a_semi_supervised_estimator_gets_the_unlabelled_rows():
    model, (_, test) = LabelSpreading("knn", n_neighbors=30), hidden(WINE, 0)
    (error,) = Comparison([WINE], {"theirs": model}, splits=1).finish().frame().error
    y = WINE.labels.copy()
    y[test] = -1
    wrong = model.fit(WINE.features, y).transduction_[test] != WINE.labels[test]
    assert error == pytest.approx(100 * wrong.mean())


def test_a_wrapper_keeps_the_unlabelled_rows_for_its_estimator():
    def scorer(model, X, y):
        assert {*y} == {*model.classes_} == {0, 1, 2}
        return model.score(X, y)

    models = {
        "bare": MSGL(P=3),
        "nested": make_pipeline(make_pipeline("passthrough", MSGL(P=3))),
        "search": GridSearchCV(MSGL(), {"P": [3]}, cv=2, scoring=scorer, error_score="raise"),
        "grid": GridSearchCV(make_pipeline(SVC()), {"svc": [MSGL(P=3)]}, cv=2),
        "vote": VotingClassifier([("only", MSGL(P=3))]),
    }
    comparison = Comparison("wine", models, splits=1, per_class=[2]).finish()
    frame = comparison.frame()
    assert list(frame.error) == [frame.error[0]] * 5
    assert list(frame.method[frame.split_notes != ""]) == ["search", "grid", "vote"]
    assert "only the labelled rows" in comparison.notes[0]


def test_a_supervised_step_gets_the_labelled_rows_and_any_other_all():
    seen = []

    class Spy(LinearDiscriminantAnalysis):
        def fit(self, X, y):
            seen.append(sorted(y))
            return super().fit(X, y)

    wide = PCA(10)  # which needs more rows than are labelled
    models = [make_pipeline(wide, Spy(), MSGL()), make_pipeline(PGML(), SVC())]
    assert Comparison(WINE, models, 1, per_class=[2]).finish().frame().error.notna().all()
    assert seen == [[0, 0, 1, 1, 2, 2]]


def test_own_arrays_are_taken_as_an_estimator_takes_them():
    X, y = pd.DataFrame(IRIS.features).add_prefix("c"), np.array(list("abc"))[IRIS.labels]
    same = [IRIS, (X, y), (X, IRIS.labels + 1.0), Dataset.from_arrays(IRIS.features, IRIS.labels)]
    assert len({Comparison(data, "knn", 1).finish().frame().error[0] for data in same}) == 1
    (mine,) = Comparison({"mine": (X.assign(kind=y), y)}, KNN()).datasets
    assert (mine.name, mine.feature_names[-1], mine.class_names[0]) == ("mine", "kind = c", "a")
    numbers = Comparison(load_diabetes(return_X_y=True), make_pipeline(GraphRegressor()), 1)
    assert 40 < numbers.finish().frame().error[0] < 70
    assert len(Comparison(("iris", "wine"), "knn").datasets) == 2
    with pytest.raises(InputError, match="y has 9"):
        Comparison((X, y[:9]), "knn")


def test_a_plot_names_its_labelling():
    comparison = compared([IRIS], ["knn", "poisson"], 2, per_class=[1, 3])
    for view in "error", "time", "trade-off", "differences":
        assert "1 label a class" in comparison.plot(view).layout.title.subtitle.text
        assert "3 labels a class" in comparison.plot(view, 3).layout.title.subtitle.text
    with pytest.raises(InputError, match="has 1, 3"):
        comparison.plot(labels=2)


def test_labels_per_class_follow_their_protocol():
    comparison = compared([IRIS], ["knn:k=1:scaling=none"], 2, per_class=[1, 3])
    expected = []
    for count in (1, 3):
        for seed in (0, 1):
            random, y = np.random.default_rng(seed), np.full(150, -1)
            for code in range(3):
                y[random.permutation(np.flatnonzero(IRIS.labels == code))[:count]] = code
            guessed = KNN(k=1, scaling="none").fit(IRIS.features, y).transduction_
            expected.append(100 * np.mean((guessed != IRIS.labels)[y < 0]))
    frame = comparison.frame()
    assert list(frame.error) == pytest.approx(expected) and frame.share.isna().all()
    means = tables.by_labelling(comparison.tables()).iloc[:, 0]
    assert list(means.index) == ["1 label a class", "3 labels a class", "Mean"]
    assert means["Mean"] == f"{np.mean(expected):.2f}"
    (curve,) = comparison.plot("labels").data
    assert list(curve.x) == [1, 3] and curve.y[0] == pytest.approx(np.mean(expected[:2]))


def test_a_fixed_split_is_run_once_and_is_not_marked_unfinished():
    roles = np.resize([LABELLED, TESTED, UNUSED], 150)
    comparison = compared([replace(IRIS, fixed_split=roles), WINE], ["knn"])
    frame, (table,) = comparison.frame(), comparison.tables()
    assert len(comparison) == len(frame) == 1 + 3 and not table.footnote
    assert (frame.labelled_rows[0], frame.test_rows[0]) == (50, 50) and np.isnan(frame.share[0])
    assert table.protocol == "3 splits, 60 % labelled; the fixed split of iris"


def test_numeric_targets_are_averaged_relative_to_predicting_their_mean():
    X, y = load_diabetes(return_X_y=True)
    small, large = (replace(Dataset.from_arrays(X, y * s), name=str(s)) for s in (1, 1000))
    comparison = Comparison([small, large], ["no-learning", Ridge(0.1), SVC()], splits=2).finish()
    table = comparison.tables()[0].errors()["Ridge(alpha=0.1)"]
    assert 50 < float(table["1"]) < 62
    assert float(table["1000"]) == pytest.approx(1000 * float(table["1"]))
    assert float(table.iloc[-1]) == pytest.approx(float(table["1"]) / y.std(), rel=0.05)
    assert set(comparison.plot().data[-1].y) == {1}  # predicting the mean
    assert "SVC does not predict numbers" in tables.failures(comparison.frame())[0]
    with pytest.raises(InputError, match="do not compare"):
        Comparison([small, IRIS], ["knn"])


def test_every_setting_off_its_default_is_in_the_frame():
    field = entrants(["msgl:P=2", "knn"], {"gamma": "5"})
    comparison = Comparison([IRIS], field, 1, data_settings={"iris": {"noise": 1.0}}).finish()
    assert list(comparison.frame().settings) == ["noise=1 gamma=5 P=2", "noise=1"]
    assert comparison.common_settings == {"noise": 1, "gamma": 5}


def test_tables_with_spreads_keep_names_as_text():
    comparison = compared([replace(IRIS, name="a|b_c & 5%")], ["knn:k=1", "knn:k=50"])
    errors = comparison.frame().error[:3]
    best = f"{errors.mean():.2f} ± {np.std(errors, ddof=1):.2f}"
    assert rf"| a\|b\_c \& 5% | **{best}** | " in comparison.to_markdown()
    best = best.replace("±", r"$\pm$")
    assert rf"a$|$b\_c \& 5\% & \textbf{{{best}}} & " in comparison.to_latex()


@pytest.mark.parametrize("view", ["error", "time", "trade-off", "labels"])
def test_points_of_an_unfinished_comparison_are_hollow(view):
    comparison = compared([IRIS], ["knn", "no-learning"], 2, shares=[0.2, 0.6])
    assert "hollow" not in comparison.plot(view).layout.title.subtitle.text
    del comparison.results[5:]
    figure = comparison.plot(view)
    symbols = {t.name: np.ravel(t.marker.symbol)[0] for t in figure.data if t.showlegend}
    assert symbols == {"kNN": "circle", "No learning": "square-open"}
    assert "hollow" in figure.layout.title.subtitle.text


def test_copies_of_labelled_rows_flatter_only_if_asked():
    thrice = replace(WINE, features=np.tile(WINE.features, (3, 1)), labels=np.tile(WINE.labels, 3))
    apart, tested = (compared([thrice], ["knn:k=1"], copies=c).frame() for c in ("apart", "tested"))
    assert tested.error.mean() < apart.error.mean() / 2
    assert (
        "Records repeat" in tables.split_notes(apart)[0] and "copies=tested" in tested.settings[0]
    )
