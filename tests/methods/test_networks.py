"""Auto, and every other graph method, on given edges."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge

from msgl_core import MSGL, Auto, AutoRegressor, NoLearning, Poisson
from msgl_core.data import catalogue
from msgl_core.data.splits import Splitter
from msgl_core.errors import InputError
from msgl_core.experiments.evaluate import evaluate
from msgl_core.methods.auto.network.filters import filtered, label_filters
from msgl_core.methods.auto.network.folds import Folds
from msgl_core.methods.auto.network.regression import Regression
from msgl_core.methods.auto.network.terms import Terms


def error(method, dataset, **split):
    return evaluate(method, dataset, Splitter(**split)(dataset)).error


def with_features(dataset, features):
    return replace(dataset, features=features, feature_names=("x",) * features.shape[1])


def test_filters_are_the_polynomials_of_the_matrix():
    random = np.random.default_rng(0)
    matrix, signals = random.random((6, 6)) / 6, random.random((6, 2, 3))
    filters = label_filters(15)
    for name, found in filtered(sparse.csr_array(matrix), filters, signals).items():
        whole = sum(c * np.linalg.matrix_power(matrix, k) for k, c in enumerate(filters[name]))
        assert np.allclose(found, np.tensordot(whole, signals, 1))


def test_each_copys_regression_is_a_ridge_fit_to_the_labels_it_sees():
    wine = catalogue.load("wine")
    folds = Folds(Splitter(per_class=8)(wine).target)
    regression, labels = Regression(np.log(wine.features), folds), folds.labels()
    for copy in 0, -1:
        seen = folds.seen[:, copy]
        ridge = Ridge(regression.penalty, fit_intercept=False)
        expected = ridge.fit(regression.design[seen], labels[seen, copy]).predict(regression.design)
        assert np.allclose(regression.from_labels(labels)[:, copy], expected, atol=1e-4)


def test_a_held_out_label_reaches_no_term_of_its_own_copy():
    data = catalogue.load("communities")
    problem = Auto().problem(data, Splitter(per_class=8)(data).visible)
    honest, lied_to = Terms(problem), Terms(problem)
    rows = honest.folds.held_out[0]
    lied_to.folds.known[rows] = np.roll(lied_to.folds.known[rows], 1, axis=1)
    signals = []
    for terms in honest, lied_to:
        first = terms.of_labels()
        signals.append(np.array([t.signal for t in first + terms.of_beliefs(first[-1].signal, {})]))
    assert np.array_equal(signals[0][:, :, 0], signals[1][:, :, 0])
    assert not np.allclose(signals[0][:, :, 1], signals[1][:, :, 1])


@pytest.mark.parametrize("name", ["communities", "opposites"])
def test_auto_learns_which_way_the_edges_point_and_how_sure_to_be(name):
    data = catalogue.load(name, rows=900, noise=0.5)
    split = Splitter(per_class=20)(data)
    model = Auto().fit(None, split.visible, adjacency=data.adjacency)
    found = split.error(model.transduction_)
    assert found < min(15, error(Poisson(), data, per_class=20))
    doubt = 100 - 100 * model.label_distributions_[split.test].max(axis=1).mean()
    assert doubt == pytest.approx(found, abs=6)
    assert any("unlike nodes" in note for note in model.notes_) == (name == "opposites")


def test_random_edges_do_not_spoil_curved_classes():
    moons = catalogue.load("circles", rows=600)
    noise = catalogue.load("communities", rows=600, noise=1).adjacency
    assert error(Auto(), replace(moons, adjacency=noise), share=0.2) < 6


def test_useless_features_do_not_spoil_good_edges():
    data = catalogue.load("communities", rows=900, noise=0.45)
    noisy = with_features(data, np.random.default_rng(0).normal(size=(900, 20)))
    assert error(Auto(), noisy, per_class=10) < error(Auto(), data, per_class=10) + 3


@pytest.mark.parametrize("method", [Auto, MSGL, Poisson])
def test_labels_travel_along_a_long_path_and_unreached_nodes_are_named(method):
    graph = nx.disjoint_union_all([nx.path_graph(300), nx.path_graph(2), nx.empty_graph(1)])
    y = np.full(303, -1)
    y[[50, 251]] = 0, 1
    model = method().fit(None, y, adjacency=nx.to_scipy_sparse_array(graph))
    assert not model.transduction_[:140].any()
    assert model.transduction_[160:300].all()
    assert np.allclose(model.label_distributions_.sum(axis=1), 1)
    assert any("No label reaches 3" in note for note in model.notes_)


def test_the_unit_of_the_weights_plays_no_part():
    karate = catalogue.load("karate")
    y = Splitter(per_class=3)(karate).visible
    small, large = (Auto().fit(None, y, adjacency=karate.adjacency * s) for s in (1e-200, 1e200))
    assert np.allclose(small.label_distributions_, large.label_distributions_, atol=1e-4)


def test_a_graph_with_no_edges_gives_the_classes_shares():
    model = Auto().fit(None, [0, 0, 0, 1, -1], adjacency=np.zeros((5, 5)))
    assert model.label_distributions_[-1] == pytest.approx([4 / 6, 2 / 6])
    with pytest.raises((InputError, ValueError)):
        model.predict([[1.0]])


def test_numbers_are_predicted_with_intervals_that_cover():
    graph, random = nx.grid_2d_graph(30, 30), np.random.default_rng(0)
    truth = np.sin(np.array(graph) / 5).sum(axis=1) + random.normal(0, 0.1, 900)
    hidden = random.random(900) < 0.7
    model = AutoRegressor().fit(None, np.where(hidden, np.nan, truth), nx.adjacency_matrix(graph))
    misses = (model.transduction_ - truth)[hidden]
    assert misses.std() < 0.2 * truth.std()
    assert 0.85 < np.mean(np.abs(misses) < 1.645 * model._fit.predictor.std[hidden]) < 0.96


def test_influence_is_the_slope_of_the_filters_scores():
    data = catalogue.load("communities", rows=90)
    data = with_features(data, np.random.default_rng(0).normal(size=(90, 4)))
    terms = Terms(Auto().problem(data, Splitter(per_class=5)(data).visible))
    linear = terms.of_labels() + terms.of_features()
    weights = {term.name: 1.0 + place for place, term in enumerate(linear)}
    scores = sum(weights[term.name] * term.signal[:, -1] for term in linear)
    apart = terms.influence(weights, 3) - terms.influence(weights, 7)
    assert np.allclose(apart @ terms.folds.labels()[:, -1], scores[3] - scores[7], atol=1e-4)


def test_influence_does_not_depend_on_the_order_of_the_weights():
    data = catalogue.load("communities", rows=90)
    data = with_features(data, np.random.default_rng(0).normal(size=(90, 4)))
    terms = Terms(Auto().problem(data, Splitter(per_class=5)(data).visible))
    of_labels = {term.name: 0.0 for term in terms.of_labels()}
    parts = [terms.influence(of_labels | {name: 1.0}, 3) for name in terms.regressions]
    whole = terms.influence(of_labels | dict.fromkeys(reversed(terms.regressions), 1.0), 3)
    assert np.array_equal(whole, sum(parts))


def test_cora_and_texas(shared, monkeypatch):
    monkeypatch.setenv("MSGL_DATA", str(shared / "networks"))
    cora, texas = catalogue.load("cora"), catalogue.load("texas")
    assert error(Auto(), cora) <= 18.5
    assert error(Auto(), with_features(cora, cora.features[:, :0])) <= 28.3
    gaps = []
    for seed in range(10):
        split = Splitter(seed=seed)(texas)
        known = split.target.labelled
        words = LogisticRegression().fit(texas.features[known], texas.labels[known])
        gaps.append(
            evaluate(Auto(), texas, split).error - split.error(words.predict(texas.features))
        )
    assert np.mean(gaps) <= 2


def test_a_node_midway_between_two_labels_is_reached():
    path = np.eye(3, k=1) + np.eye(3, k=-1)
    model = NoLearning().fit(None, [0, -1, 1], adjacency=path)
    assert model.label_distributions_[1] == pytest.approx([0.5, 0.5])
    assert not any("No label reaches" in note for note in model.notes_)
