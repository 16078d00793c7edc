import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError

from msgl_core import MSGL, PGML, Auto, FixedKernel, GraphRegressor, Poisson
from msgl_core.errors import InputError

X, CODES = load_iris(return_X_y=True)
TRUTH = np.array(["a", "b", "c"], dtype=object)[CODES]
HIDDEN = np.arange(150) % 5 > 0
Y = np.where(HIDDEN, None, TRUTH)


def titles(figure):
    return [note.text.split("</b>")[0].removeprefix("<b>") for note in figure.layout.annotations]


def test_a_fit_plots_its_own_steps_and_claims_no_error():
    model = PGML().fit(X, Y)
    assert titles(model.plot()) == ["Discs of M", "Spectra", "Convergence", "Answers changed"]
    model.set_params(rho=0.3)  # not fitted with
    assert model.plot("convergence").data[0].y == pytest.approx(list(model.history_.objective))
    (eigenvalues,) = model.plot("discs").select_traces({"name": "eigenvalues"})
    assert eigenvalues.x == pytest.approx(np.linalg.eigvalsh(model.metric_))


def test_the_truth_adds_the_test_error_of_the_hidden_rows():
    model = MSGL().fit(X, Y)
    error = 100 * np.mean(model.transduction_[HIDDEN] != TRUTH[HIDDEN])
    assert model.plot("error", TRUTH).data[-1].y[-1] == pytest.approx(error)
    with pytest.raises(InputError, match="class that the fit lacks"):
        model.plot(truth=CODES)
    with pytest.raises(InputError, match="150 rows"):
        model.plot(truth=TRUTH[:9])


@pytest.mark.parametrize("model", [MSGL(), Auto(), Poisson(), GraphRegressor(PGML())], ids=repr)
def test_each_plot_of_the_grid_has_axes_of_its_own(model):
    y = np.where(HIDDEN, np.nan, X[:, 3]) if isinstance(model, GraphRegressor) else Y
    figure = model.fit(X, y).plot()
    owners = {(trace.xaxis, trace.legend) for trace in figure.data}
    assert len(owners) == len({axis for axis, _ in owners}) >= 3
    assert all(f"xaxis{axis[1:]}" in figure.layout for axis, _ in owners)
    assert sum(len(trace.x) for trace in model.plot("graph").data) > 150


def test_a_wrong_name_lists_the_right_ones_and_no_fit_is_said_so():
    with pytest.raises(NotFittedError):
        MSGL().plot()
    with pytest.raises(InputError, match=r"graph.*discs"):
        MSGL().fit(X, Y).plot("disks")


def test_a_plot_shows_the_latest_fit_or_says_that_it_cannot():
    floor = [0.01]
    model = FixedKernel(response=lambda x: floor[0] + x)
    before = model.fit(X, Y).plot("spectrum")
    floor[0] = 10
    assert model.plot("spectrum") == before
    with pytest.raises(InputError, match="end elsewhere"):
        model.replay(TRUTH)
    assert model.fit(X, Y).plot("spectrum") != before


def test_the_graph_has_room():
    layout = MSGL().fit(X, Y).plot("graph").layout
    assert layout.height - layout.margin.t - layout.margin.b > 350
