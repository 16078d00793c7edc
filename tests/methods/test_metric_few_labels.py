"""The metric learners with a handful of labels, and on a network."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import load_iris, load_wine, make_classification

from msgl_core import KNN, PGML, NoLearning, PDCone
from msgl_core.data.dataset import Dataset
from msgl_core.methods.metric_learners.base import MetricLearner
from msgl_core.methods.metric_learners.few_labels import with_guesses
from msgl_core.methods.registry import METHODS

LEARNERS = [method for method in METHODS.values() if issubclass(method, MetricLearner)]


def few(truth, per_class, seed):
    rng, labels = np.random.default_rng(seed), np.full(len(truth), -1)
    for code in np.unique(truth):
        labels[rng.permutation(np.flatnonzero(truth == code))[:per_class]] = code
    return labels


def error(method, features, truth, labels):
    return 100 * np.mean((method.fit(features, labels).transduction_ != truth)[labels < 0])


@cache
def draws():
    tables = load_iris(return_X_y=True), load_wine(return_X_y=True)
    return [(X, y, few(y, count, count)) for X, y in tables for count in (1, 3, 5)]


def mean_error(method):
    return np.mean([error(method, *draw) for draw in draws()])


@pytest.mark.parametrize("learner", LEARNERS)
def test_with_few_labels_it_beats_the_nearest_neighbour_and_its_unhelped_self(learner):
    helped = mean_error(learner())
    assert helped < 0.6 * mean_error(KNN(k=1))
    assert helped < mean_error(learner(enough_labels=0))


def test_with_few_labels_pgml_beats_no_learning_on_the_same_graph(shared):
    gains = []
    for name in "digits", "segment", "texture", "vehicle":
        table = pd.read_csv(shared / "few-labels" / f"{name}.csv.gz").sample(400, random_state=0)
        features, truth = table.iloc[:, :-1], pd.factorize(table.iloc[:, -1])[0]
        for count in 1, 5:
            draw = features, truth, few(truth, count, seed=0)
            gains.append(error(NoLearning(), *draw) - error(PGML(), *draw))
    assert np.mean(gains) > 0.5


def test_the_help_fades_out_and_leaves_no_cliff():
    features, truth = load_wine(return_X_y=True)
    labels = few(truth, 30, 0)
    enough = PDCone(rtol=1e-6).fit(features, labels)
    labels[labels.argmax()] = -1
    one_short = PDCone(rtol=1e-6).fit(features, labels)
    unhelped = PDCone(rtol=1e-6, enough_labels=0).fit(features, labels)
    assert "identity" in str(one_short.notes_) and "identity" not in str(enough.notes_)
    assert np.linalg.norm(one_short.metric_ - unhelped.metric_) < 0.1 * unhelped.metric_.trace()


def test_guesses_are_the_graphs_answers_and_leave_given_labels_alone():
    features, truth = load_wine(return_X_y=True)
    labels = few(truth, 2, 0)
    problem = PGML().problem(Dataset.from_arrays(features, labels, 3))
    guessed = with_guesses(problem, 10).labels
    assert np.bincount(guessed[guessed >= 0]).tolist() == [12, 12, 12]
    assert (guessed == labels)[labels >= 0].all() and (problem.labels == labels).all()
    assert (guessed == NoLearning(P=1).fit(features, labels).transduction_)[guessed >= 0].all()


@pytest.mark.parametrize("n_rows", [5_000, 5_001])
def test_fifty_labels_do_not_collapse_on_either_side_of_5000_rows(n_rows):
    features, truth = make_classification(
        5_001, 20, n_informative=5, n_clusters_per_class=1, random_state=0
    )
    labels = np.where(np.arange(n_rows) < 50, truth[:n_rows], -1)
    draw = features[:n_rows], truth[:n_rows], labels
    assert error(PGML(), *draw) < 0.7 * error(KNN(k=1), *draw)


def test_the_metric_weakens_a_networks_edges_between_classes():
    rng = np.random.default_rng(0)
    truth, features = np.arange(200) % 2, rng.normal(size=(200, 10))
    features[:, 4] += 4 * truth
    edges = np.triu(rng.random((200, 200)) < 0.04, 1)  # they say nothing of the classes
    edges |= edges.T
    model = PGML().fit(features, np.where(np.arange(200) < 80, truth, -1), csr_array(edges * 1.0))
    weights, same = model.graph_.toarray(), truth[:, None] == truth
    assert not weights[~edges].any()
    assert weights[edges & same].mean() > 1.5 * weights[edges & ~same].mean()
