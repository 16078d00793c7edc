"""What Python users pass, and what they get back."""

import threading
from dataclasses import dataclass

import highspy
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.datasets import load_diabetes, load_wine
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_info, threadpool_limits

from msgl_core import KNN, MSGL, PGML, GraphRegressor, parameter
from msgl_core.errors import InputError
from msgl_core.parameters import parameters_of
from msgl_core.threads import one_blas_thread

X, Y = load_wine(return_X_y=True)
HIDE = np.arange(len(Y)) % 3 == 0
NAMES = np.array(["a", "b", "c"], dtype=object)[Y]
EXPECTED = MSGL().fit(X, np.where(HIDE, -1, Y))

SPELLINGS = {
    "text -1": lambda: pd.Series(np.where(HIDE, "-1", NAMES)),
    "categorical": lambda: pd.Series(np.where(HIDE, "-1", NAMES), dtype="category"),
    "number among text": lambda: list(np.where(HIDE, -1, NAMES)),
    "None": lambda: list(np.where(HIDE, None, NAMES)),
    "NaN among text": lambda: pd.Series(NAMES).mask(HIDE),
    "NaN among numbers": lambda: np.where(HIDE, np.nan, Y),
    "NA among integers": lambda: pd.Series(Y, dtype="Int64").mask(HIDE),
    "NA among text": lambda: pd.Series(NAMES, dtype="string").mask(HIDE),
    "empty": lambda: np.where(HIDE, "", NAMES).astype(str),
    "a frame": lambda: pd.DataFrame({"y": np.where(HIDE, " ", NAMES)}),
}


@pytest.mark.filterwarnings("ignore:A column-vector y")
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_hidden_labels_hide_however_they_are_written(spelling):
    model = MSGL().fit(X, SPELLINGS[spelling]())
    assert len(model.classes_) == 3
    assert_array_equal(model.label_distributions_, EXPECTED.label_distributions_)
    assert "Labels are hidden in 60 of 178 rows." in model.notes_
    assert model.score(X, SPELLINGS[spelling]()) == EXPECTED.score(X[~HIDE], Y[~HIDE])


def test_minus_one_can_be_a_class():
    model = clone(MSGL(hidden_label=None)).fit(X, Y - 1)
    assert list(model.classes_) == [-1, 0, 1]
    assert model.score(X, Y - 1) == np.mean(model.predict(X) == Y - 1)


def test_hidden_rows_are_not_scored():
    assert cross_val_score(MSGL(), X, np.where(HIDE, -1, Y)).mean() > 0.9


def test_sparse_features_give_the_dense_result():
    model = MSGL().fit(csr_array(X), np.where(HIDE, -1, Y))
    assert_allclose(model.predict_proba(csr_array(X[:9])), EXPECTED.predict_proba(X[:9]))


def test_text_columns_are_categories():
    frame = pd.DataFrame({"noise": np.random.default_rng(0).random(len(Y)), "kind": NAMES})
    model = PGML().fit(frame, np.where(HIDE, -1, Y))
    assert_array_equal(model.transduction_, Y)
    assert list(model.feature_names_in_) == ["noise", "kind"]
    new = pd.DataFrame({"noise": [0.5, 0.5], "kind": ["c", "never seen"]})
    assert model.predict(new)[0] == 2
    assert model.transform(new).shape == (2, len(model.get_feature_names_out()))


def test_the_history_and_the_graph_are_those_of_the_fit():
    history, weights = EXPECTED.history_, EXPECTED.graph_
    assert list(history.step) == list(range(EXPECTED.n_iter_ + 1))
    assert history.objective.is_monotonic_decreasing
    given = MSGL().fit(None, np.where(HIDE, -1, Y), adjacency=weights)
    assert_allclose(given.beta_, EXPECTED.beta_, rtol=1e-6)
    assert_array_equal(given.transduction_, EXPECTED.transduction_)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: MSGL().fit(X, Y, adjacency=np.ones((5, 5))), "adjacency matrix has 5"),
        (lambda: KNN().fit(None, [0, 2], adjacency=[[0, 1], [1, 0]]), "needs features"),
        (lambda: EXPECTED.explain(999), "no row 999"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_a_subclass_keeps_its_parents_parameters_and_its_own():
    class Bare(MSGL):
        P = 5
        width: float = parameter(2.0, "Width", "Any.", high=9)

    @dataclass(kw_only=True, repr=False, eq=False)
    class Decorated(Bare):
        depth: int = parameter(1, "Depth", "Any.", high=9, integer=True)

    class Last(Decorated):
        pass

    copy = clone(Last(width=3.0, depth=2, a=7.0))
    assert (copy.P, copy.width, copy.depth, copy.a) == (5, 3, 2, 7)
    assert {"P", "width", "depth", "a"} <= set(parameters_of(Last))
    with pytest.raises(TypeError, match="hide its inherited parameters"):
        type("OwnInit", (MSGL,), {"__init__": lambda self, width=1: None})


def test_a_users_own_highs_solve_and_ours_leave_each_other_alone():
    def own_solve():
        highs = highspy.Highs()
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("threads", 2)
        highs.addVar(1, 2)
        return highs.run()

    def both_orders():
        for _ in range(2):
            results.append(own_solve())
            results.append(MSGL().fit(X, np.where(HIDE, -1, Y)).beta_.tolist())

    results = []
    (thread := threading.Thread(target=both_orders)).start()  # its scheduler is new
    thread.join()
    assert results == [highspy.HighsStatus.kOk, EXPECTED.beta_.tolist()] * 2


def test_overlapping_thread_limits_are_lifted_by_the_last():
    def counts():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before, first, second = counts(), one_blas_thread(), one_blas_thread()
        first.__enter__(), second.__enter__()
        first.__exit__(None, None, None)
        assert counts() == {1}
        second.__exit__(None, None, None)
        assert counts() == before


def test_the_regressor_passes_scikit_learns_checks():
    check_estimator(GraphRegressor(), on_skip=None)


@pytest.mark.parametrize("method", [MSGL(), PGML(), KNN()], ids=repr)
def test_numbers_are_predicted_better_than_by_their_mean(method):
    features, truth = load_diabetes(return_X_y=True)
    hide = np.arange(len(truth)) % 3 == 0
    model = GraphRegressor(method).fit(features, np.where(hide, np.nan, truth))
    for predicted in model.transduction_[hide], model.predict(features[hide]):
        assert np.sqrt(np.mean((predicted - truth[hide]) ** 2)) < 0.85 * truth[hide].std()
    rescaled = GraphRegressor(method).fit(features, np.where(hide, np.nan, 3 * truth - 7))
    assert_allclose(rescaled.transduction_, 3 * model.transduction_ - 7, rtol=1e-3)


@pytest.mark.parametrize("text", [{}, {"kind": NAMES}])
def test_a_later_frames_columns_are_matched_by_name(text):
    frame = pd.DataFrame(X).add_prefix("c").assign(**text)
    model = MSGL().fit(frame, np.where(HIDE, -1, Y))
    shuffled = frame.iloc[:, ::-1].assign(extra="any")
    assert_array_equal(model.predict_proba(shuffled), model.predict_proba(frame))
    with pytest.raises(InputError, match="missing: 'c3'"):
        model.predict(frame.drop(columns="c3"))


def test_a_column_of_mostly_unseen_values_is_warned_of(recwarn):
    frame = pd.DataFrame({"size": X[:, 0], "sweet": np.where(Y, "yes", "no")})
    model = MSGL().fit(frame, Y)
    model.predict(frame[:5].assign(sweet=["yes", "Yes", None, None, None]))
    assert not recwarn
    with pytest.warns(UserWarning, match="'sweet' were never seen.*'No', 'Yes'"):
        model.predict(frame.assign(sweet=frame.sweet.str.title()))
