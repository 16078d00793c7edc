import numpy as np
import pytest
from sklearn.datasets import load_digits, load_wine, make_blobs

from msgl_core import KNN, MSGL, Auto, GraphRegressor, Poisson

METHODS = pytest.mark.parametrize("method", [Auto, MSGL])


@METHODS
def test_flipped_labels_head_the_suspects(method):
    features, truth = load_digits(return_X_y=True)
    labels, random = truth[:600].copy(), np.random.default_rng(0)
    flipped = random.choice(600, 30, replace=False)
    labels[flipped] = (labels[flipped] + random.integers(1, 10, 30)) % 10
    assert np.isin(method().fit(features[:600], labels).suspects(30), flipped).mean() >= 0.8


def test_suspects_are_those_of_the_fit_whatever_is_set_later():
    model = KNN(k=1).fit(*load_wine(return_X_y=True))
    before = model.suspects()
    assert np.array_equal(model.set_params(k=50).suspects(), before)


@pytest.mark.parametrize("method", [Auto, MSGL, KNN, Poisson])
@pytest.mark.parametrize("adjacency", [None, np.eye(12, k=1) + np.eye(12, k=-1)])
def test_a_labelled_row_is_explained_by_its_own_label(method, adjacency):
    labels = [0, 0, 0, -1, -1, -1, -1, -1, -1, 1, 1, 1]
    found = method().fit(np.arange(12)[:, None], labels, adjacency).explain(1)
    assert found.loc[0].tolist() == [1, 0, 1, 1] and not found.weight[1:].any()


def test_a_wrong_number_is_the_first_suspect():
    x = np.linspace(0, 3, 90)
    assert GraphRegressor().fit(x[:, None], x + 2 * (np.arange(90) == 40)).suspects(1) == [40]


@METHODS
def test_suggestions_cover_the_clusters_that_have_no_label(method):
    centres = 10 * np.array([[0, 0], [0, 1], [1, 0], [1, 1], [2, 2]])
    features, cluster = make_blobs([40] * 5, centers=centres, random_state=0, shuffle=False)
    labels = np.full(200, -1)
    labels[:10], labels[40:50] = 0, 2
    assert sorted(cluster[method().fit(features, labels).suggest(3)]) == [2, 3, 4]


def test_there_are_no_more_suggestions_than_hidden_rows():
    features, labels = load_wine(return_X_y=True)
    assert MSGL().fit(features, labels).suggest(5).size == 0
    labels[[3, 99]] = -1
    assert sorted(MSGL().fit(features, labels).suggest(5)) == [3, 99]
