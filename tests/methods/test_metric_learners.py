"""What each metric learner promises of its iterates, and the figures that it must reach."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import fractional_matrix_power as power
from scipy.optimize import minimize
from scipy.sparse.csgraph import connected_components
from sklearn.datasets import load_iris, load_wine
from sklearn.model_selection import RepeatedStratifiedKFold, train_test_split

from msgl_core import (
    GMML,
    HBNB,
    PGML,
    SGML,
    Cholesky,
    DiagonalGradient,
    DiagonalNewton,
    GraphRegressor,
    PDCone,
)
from msgl_core.data.catalogue import PAPER_FIGURE_1
from msgl_core.data.dataset import Dataset
from msgl_core.errors import InputError
from msgl_core.methods.metric_learners.base import MetricLearner
from msgl_core.methods.metric_learners.few_labels import MOST_SHRINKAGE
from msgl_core.methods.registry import METHODS
from msgl_core.metric.feasible.aligned import floor_limits
from msgl_core.metric.gershgorin import left_ends, radii
from msgl_core.metric.losses import OBJECTIVES, Smoothness, objective_on
from msgl_core.metric.rows import Rows
from msgl_core.parameters import parameters_of

LEARNERS = [method for method in METHODS.values() if issubclass(method, MetricLearner)]


def read(shared, name):
    table = np.loadtxt(shared / "datasets" / f"{name}.csv", delimiter=",", skiprows=1)
    return table[:, :-1], np.unique(table[:, -1], return_inverse=True)[1]


def hide(labels, seed=0):
    _, test = train_test_split(
        range(len(labels)), test_size=0.4, stratify=labels, random_state=seed
    )
    return np.where(np.isin(range(len(labels)), test), -1, labels)


def pairs_of(problem):
    rows = problem.labelled
    return Smoothness(
        Rows(problem.features[rows], problem.labels[rows], problem.n_classes, problem.gamma)
    )


def is_balanced(matrix):
    """Its two-sheeted cover, which changes sheet along positive entries, splits every piece."""
    edges = matrix - np.diag(matrix.diagonal())
    cover = np.block([[edges < 0, edges > 0], [edges > 0, edges < 0]])
    return connected_components(cover)[0] == 2 * connected_components(edges != 0)[0]


def checked_steps(method, problem):
    """Runs the method, asserting all that holds for every iterate."""
    steps, varying = list(method.steps(problem)), np.ptp(problem.features, axis=0) > 0
    varying |= not varying.any()
    trace = method.C or varying.sum()
    shrinks = any("% identity" in note for note in steps[-1].notes)
    values = np.array([step.objective for step in steps])
    assert [bool(step.stop) for step in steps] == [False] * (len(steps) - 1) + [True]
    assert np.isfinite(values).all()
    assert isinstance(method, GMML) or (np.diff(values) <= 0).all()
    for step in steps:
        matrix = step.metric[np.ix_(varying, varying)]
        assert np.array_equal(matrix, matrix.T)
        assert np.trace(matrix) <= trace * (1 + 1e-9)
        assert np.linalg.eigvalsh(matrix)[0] >= (step.rho or -1e-12 * trace)
        if isinstance(method, PGML | SGML):
            assert left_ends(step.metric, 1 / step.scalers).min() >= method.rho
        if isinstance(method, PGML):
            assert (np.triu(matrix, 1) <= 0).all()
            floor = method.epsilon * (1 - MOST_SHRINKAGE * shrinks - 1e-9)
            assert connected_components(matrix <= -floor)[0] == 1
        if isinstance(method, SGML):
            assert is_balanced(matrix)
        if isinstance(method, HBNB):
            assert radii(matrix).sum() <= trace * (1 + 1e-9)
        if method.name.startswith("diagonal"):
            assert not radii(matrix).any()
    return steps


@pytest.mark.parametrize(
    ("learner", "published"), [(PGML, 22.64), (SGML, 21.16), (Cholesky, 20.44), (PDCone, 20.13)]
)
def test_invariants_and_error_on_one_split_of_the_papers_datasets(learner, published, shared):
    method, errors = learner(scaling="paper"), []
    for name in PAPER_FIGURE_1:
        features, labels = read(shared, name)
        problem = method.problem(Dataset.from_arrays(features, hide(labels), 2))
        last = checked_steps(method, problem)[-1]
        assert str(last.stop).startswith("Converged")
        assert last.objective == pytest.approx(pairs_of(problem)(last.metric)[0])
        predicted = method.predictor(problem, last).estimates.argmax(axis=1)
        errors.append(100 * np.mean((predicted != labels)[~problem.labelled]))
    assert np.mean(errors) <= published


@pytest.mark.parametrize("learner", LEARNERS)
@given(data=st.data())
def test_invariants_on_random_problems_at_any_setting(learner, data):
    rng = np.random.default_rng(data.draw(st.integers(0, 10**6)))
    n_rows, size, n_classes = rng.integers(6, 40), rng.integers(1, 13), rng.integers(2, 5)
    labels = np.arange(n_rows) % n_classes
    features = rng.normal(size=(n_rows, size)) + rng.normal(size=(n_classes, size))[labels]
    features = features @ rng.normal(size=(size, size)) * rng.lognormal(0, rng.choice([0, 5]), size)
    features[:, 0] *= rng.random() < 0.8
    labels[n_classes:][rng.random(n_rows - n_classes) < 0.3] = -1

    settings = {"max_iter": 6}
    for name, spec in parameters_of(learner).items():
        if name in ("scaling", "objective"):
            settings[name] = str(rng.choice(list(spec.choices)))
        elif name in ("gamma", "C", "rho", "epsilon", "rtol", "t", "ridge") and rng.random() < 0.5:
            between = spec.high * (max(spec.low, 1e-3) / spec.high) ** rng.random()
            settings[name] = rng.choice([spec.low, spec.high, between])
    method = learner(**{k: v for k, v in settings.items() if k in parameters_of(learner)})
    problem = method.problem(Dataset.from_arrays(features, labels, n_classes))
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            last = checked_steps(method, problem)[-1]
    except InputError as error:
        assert learner in (PGML, SGML) and "raise C" in str(error)
        return
    assert np.isfinite(method.predictor(problem, last).estimates).all()
    if bound := method.optimum(problem):
        assert bound[1] <= last.objective + 1e-6 * abs(last.objective) + 1e-120


@pytest.mark.parametrize(
    ("name", "authors", "optimum"),
    [("liver-disorders", 1316.9, 1224.3), ("heart", 2728.0, 1570.2), ("voting", 3263.4, 815.8)],
)
def test_objectives_against_the_authors_and_the_cone(name, authors, optimum, shared):
    features, labels = read(shared, name)
    labels[np.arange(len(labels)) % 5 < 2] = -1
    assert optimum < SGML(scaling="paper").fit(features, labels).objective_ <= authors
    for learner in PDCone, Cholesky:
        found = learner(scaling="paper").fit(features, labels).objective_
        assert found == pytest.approx(optimum, rel=0.01)


def test_pgml_with_its_defaults_approaches_the_slides_table(shared):
    errors, folds = [], RepeatedStratifiedKFold(n_splits=2, n_repeats=10, random_state=0)
    for name in "iris", "wine", "seeds":
        features, labels = read(shared, name)
        for _, test in folds.split(features, labels):
            visible = labels.copy()
            visible[test] = -1
            wrong = PGML().fit(features, visible).transduction_ != labels
            errors.append(100 * wrong[test].mean())
    assert np.mean(errors) == pytest.approx(4.97, abs=1)


def test_pgml_nears_the_optimum_of_its_own_set(shared):
    """Its set is that of m_ii = Σ_j a_ij² and m_ij = −a_ij a_ji with A ≥ 0, if ρ = ε = 0."""
    features, labels = read(shared, "heart")
    method, size = PGML(scaling="paper", epsilon=1e-6), features.shape[1]
    problem = method.problem(Dataset.from_arrays(features, hide(labels), 2))
    pairs = pairs_of(problem)

    def value(flat):
        a = flat.reshape(size, size) * np.sqrt(size / (flat @ flat))
        return np.log(pairs(np.diag((a**2).sum(axis=1) + a.diagonal() ** 2) - a * a.T)[0])

    found = minimize(value, np.ones(size**2), bounds=[(0, None)] * size**2, tol=1e-5)
    assert list(method.steps(problem))[-1].objective == pytest.approx(np.exp(found.fun), rel=0.02)


def test_both_diagonal_learners_of_q_meet_its_optimality_condition():
    features, labels = load_wine(return_X_y=True)
    for learner in DiagonalNewton, DiagonalGradient:
        method = learner(rtol=1e-9)
        problem = method.problem(Dataset.from_arrays(features, labels, 3))
        metric = checked_steps(method, problem)[-1].metric
        value, gradient = pairs_of(problem)(metric)
        assert np.vdot(gradient, metric) - 13 * gradient.diagonal().min() < 1e-3 * value


@pytest.mark.parametrize("t", [0, 0.5, 0.8])
@pytest.mark.parametrize("size", [4, 16], ids=["long", "wide"])
def test_gmml_is_the_literal_geodesic(t, size):
    features, labels = np.random.default_rng(0).normal(size=(12, size)), np.arange(12) ** 2 % 5 % 3
    outers = {True: [], False: []}
    for a, b in combinations(range(12), 2):
        outers[labels[a] == labels[b]].append(np.outer(*[features[a] - features[b]] * 2))
    like, unlike = np.mean(outers[True], axis=0), np.mean(outers[False], axis=0)
    ridge = 0.01 * np.trace(like + unlike) / (2 * size) * np.eye(size)
    root = power(like + ridge, 0.5)
    literal = power(root, -1) @ power(root @ (unlike + ridge) @ root, t) @ power(root, -1)
    found = GMML(t=t, ridge=0.01, scaling="none", C=2).fit(features, labels + 2).metric_
    assert found == pytest.approx(2 * literal / np.trace(literal), abs=1e-9)


@pytest.mark.parametrize(
    ("method", "advice"),
    [(PGML(rho=2), "Lower ρ"), (SGML(C=1e-3, rho=0.1), "Lower ρ"), (PGML(epsilon=1), "Lower ε")],
)
def test_an_empty_feasible_set_says_what_to_change(method, advice):
    with pytest.raises(InputError, match=advice):
        method.fit(*load_wine(return_X_y=True))


@pytest.mark.parametrize("learner", LEARNERS)
def test_too_many_features_are_refused_before_the_first_step(learner):
    problem = learner().problem(Dataset.from_arrays(np.eye(4, 20_000), np.arange(4) % 2, 2))
    with pytest.raises(InputError, match=r"20,000.*MSGL"):
        next(learner().steps(problem))


@pytest.mark.parametrize("learner", [PGML, SGML])
def test_wide_metrics_keep_their_invariants(learner):
    """Past 200 features the alignment is sparse, and the closing phase sees only some of them."""
    features = np.random.default_rng(0).normal(size=(20, 250))
    method = learner(max_iter=2)
    steps = checked_steps(
        method, method.problem(Dataset.from_arrays(features, np.arange(20) % 2, 2))
    )
    assert steps[-1].objective < steps[0].objective / 2
    assert "cap of 2" in str(steps[-1].stop)


def test_a_long_table_is_sampled_and_says_so():
    features = np.random.default_rng(0).normal(size=(100_000, 4))
    method = PDCone()
    problem = method.problem(Dataset.from_arrays(features, (features[:, 2] > 0).astype(int), 2))
    *_, last = method.steps(problem)
    assert "2,000 of the 100,000 labelled rows" in str(last.notes)
    assert last.metric[2, 2] > 2 * np.delete(last.metric.diagonal(), 2).max()


def negative(d, same):
    """Far from 0 and below it, so that neither its logarithm nor its size means anything."""
    weights = np.exp(-d) * ~same
    return weights.sum() - 1e9, -weights


@pytest.mark.parametrize("objective", [*OBJECTIVES, negative])
@pytest.mark.parametrize("learner", [PGML, SGML, PDCone, Cholesky, HBNB])
def test_every_objective_falls_under_every_solver_within_its_set(learner, objective):
    method = learner(objective=objective, scaling="standard", max_iter=10)
    problem = method.problem(Dataset.from_arrays(*load_iris(return_X_y=True), 3))
    first, *_, last = checked_steps(method, problem)
    loss = objective_on(Rows(problem.features, problem.labels, 3, problem.gamma), objective)
    assert last.objective == pytest.approx(loss(last.metric)[0], rel=1e-9)
    best = list(PDCone(objective=objective, rtol=1e-6).steps(problem))[-1].objective
    share = 0.98 if learner is PDCone else 0.25  # the others search smaller sets
    assert first.objective - last.objective >= share * (first.objective - best) > 0


@pytest.mark.parametrize("learner", [PGML, SGML, PDCone, Cholesky, HBNB])
def test_q_as_a_users_function_gives_qs_metric(learner):
    features, labels = load_iris(return_X_y=True)
    built_in = learner(scaling="standard").fit(features, labels)
    users = learner(scaling="standard", objective=negative, rtol=1e-5).fit(features, labels)
    assert 1.5 * (users.objective_ + 1e9) == pytest.approx(built_in.objective_, rel=0.03)


@pytest.mark.parametrize("learner", [PGML, SGML, PDCone])
def test_a_loss_that_wants_less_trace_gets_it(learner):
    model = learner(objective=lambda d, same: (d.sum(), np.ones_like(d)))
    assert model.fit(*load_iris(return_X_y=True)).metric_.trace() < 1


@pytest.mark.parametrize("scaling", ["standard", "none"])
@pytest.mark.parametrize("learner", LEARNERS)
def test_constant_columns_change_nothing(learner, scaling):
    features, truth = load_iris(return_X_y=True)
    padded, labels = np.insert(features, [0, 2, 2, 4], [7, 0, -1, 3], axis=1), hide(truth)
    plain, model = (learner(scaling=scaling).fit(X, labels) for X in (features, padded))
    assert model.label_distributions_ == pytest.approx(plain.label_distributions_, abs=1e-6)
    assert model.predict_proba(padded) == pytest.approx(plain.predict_proba(features), abs=1e-5)
    assert model.objective_ == pytest.approx(plain.objective_)


@pytest.mark.parametrize(("floor", "onset"), [("rho", 0.05), ("epsilon", 0.073)])
def test_a_floor_binds_where_it_changes_the_result_and_is_refused_past_its_limit(floor, onset):
    features, labels = load_wine(return_X_y=True)
    symbol = parameters_of(PGML)[floor].symbol

    def fitted(value):
        model = PGML(scaling="standard", rtol=1e-4, **{floor: value}).fit(features, labels)
        return model.objective_, any(note.startswith(f"{symbol} binds") for note in model.notes_)

    limit = floor_limits(13, 13, PGML.rho, PGML.epsilon)[floor]
    free, idle, bound = map(fitted, [1e-6, onset / 20, onset * 3])
    assert idle == (pytest.approx(free[0], rel=0.02), False) and not free[1]
    assert bound[0] > 1.05 * free[0] and bound[1]
    fitted(limit * 0.999)
    with pytest.raises(InputError, match="Lower"):
        fitted(limit * 1.001)


def test_a_floor_that_the_metric_clears_is_idle_up_to_the_metric():
    features = np.random.default_rng(0).normal(size=(200, 2))
    method = SGML(scaling="standard")
    problem = method.problem(Dataset.from_arrays(features, 1 * (features.prod(axis=1) > 0), 2))
    last = list(method.steps(problem))[-1]
    smallest = np.linalg.eigvalsh(last.metric)[0]
    assert smallest > 0.5
    assert f"ρ does not bind: the discs' left ends stop at {smallest:.3g}." in last.notes


def test_converging_above_the_bound_is_explained():
    table = load_wine(return_X_y=True)
    assert "searches only" in PGML().fit(*table).notes_[0]
    assert "searches only" not in str(PDCone().fit(*table).notes_)


@pytest.mark.parametrize(
    "method",
    [
        *(learner() for learner in LEARNERS),
        *(PDCone(objective=name) for name in OBJECTIVES),
        PGML(classifier="knn", multiclass="one-against-all"),
        PGML(classifier="msgl"),
    ],
    ids=repr,
)
def test_a_numeric_target_weights_the_feature_that_it_depends_on(method):
    features = np.random.default_rng(0).uniform(-1, 1, (160, 5))
    truth = 100 + 10 * np.sin(2 * features[:, 3])
    model = GraphRegressor(method).fit(features, np.where(np.arange(160) < 100, truth, np.nan))
    assert model.metric_.diagonal().argmax() == 3
    assert np.std(model.transduction_[100:] - truth[100:]) < 0.4 * truth.std()


def test_the_default_pairs_grow_no_faster_than_the_rows():
    def count(n_rows):
        seen = []
        features = np.random.default_rng(0).normal(size=(n_rows, 3))
        method = PDCone(objective=lambda d, same: (seen.append(d.size) or 0, 0 * d))
        next(method.steps(method.problem(Dataset.from_arrays(features, np.arange(n_rows) % 5, 5))))
        return sum(seen) / 3  # the start, and two evaluations that check the derivative

    assert count(200) == 200**2
    assert count(2_000) < 2.1 * count(1_000) < 2.1 * 1_000**2 / 6
