"""A user's own methods and objectives work, or are refused with the reason."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_iris

from msgl_core import PGML, Comparison, GraphMethod, Method, PDCone, Step, parameter, plugins
from msgl_core.cli import WITH_METHODS, main
from msgl_core.cli.method_options import PARAMETERS
from msgl_core.data import catalogue
from msgl_core.data.splits import Splitter
from msgl_core.errors import InputError
from msgl_core.experiments.recording import Recording
from msgl_core.experiments.script import script
from msgl_core.experiments.setup import Setup, Source
from msgl_core.experiments.survey import Survey
from msgl_core.kernels.spectral import Spectral
from msgl_core.methods.registry import METHODS
from msgl_core.methods.step import NOTHING_TO_LEARN
from msgl_core.metric.losses import objective_on
from msgl_core.metric.rows import Rows
from msgl_core.parameters import parameters_of

X, Y = load_iris(return_X_y=True)
LAST = Step(phase="end", stop=NOTHING_TO_LEARN)


def giving(steps):
    class Mine(GraphMethod):
        def steps(self, problem):
            return steps

    return Mine()


def setup_of(method):
    return Setup(catalogue.load("iris"), Source("catalogue", "iris"), method, Splitter())


def cauchy(d, same):
    closeness = ~same / (1 + d)
    return closeness.sum(), -(closeness**2)


def test_every_subclass_has_its_own_name():
    class Floored(PGML):
        """With a higher floor."""

        rho = 0.1

    assert (Floored.name, Floored.summary, giving([]).summary) == ("floored", Floored.__doc__, "")
    table = Comparison(["iris"], [giving([LAST]), Floored()], splits=1).finish().frame()
    assert set(table.method) == {"Mine", "Floored"}


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([], "with a stop"),
        (LAST, "must yield"),
        ([Step(phase="start")], "with a stop"),
        ([np.eye(4)], "must be a Step"),
        ([replace(LAST, notes="Hello.")], "a tuple"),
        ([replace(LAST, kernel=np.exp)], "Spectral"),
        ([replace(LAST, kernel=Spectral(np.negative))], "positive for"),
        ([replace(LAST, metric=np.ones(4))], "4 × 4"),
        ([replace(LAST, metric=np.eye(3))], "4 × 4"),
        ([replace(LAST, metric=np.full((4, 4), np.nan))], "NaN"),
        ([replace(LAST, metric=np.triu(np.ones((4, 4))))], "symmetric"),
        ([Step(phase="start", metric=np.diag([1, 1, 1, -0.1])), LAST], "Step 0 .*definite"),
    ],
)
def test_a_faulty_step_is_refused_in_a_fit_and_on_a_page(steps, message):
    with pytest.raises(InputError, match=message):
        giving(steps).fit(X, Y)
    with pytest.raises(InputError, match=message):
        list(Recording(setup_of(giving(steps))).views({}))


def test_a_singular_metric_and_a_wrapped_function_are_taken():
    step = replace(LAST, metric=np.diag([0.0, 0, 1, 1]), kernel=Spectral(np.exp))
    assert giving([step]).fit(X, Y).score(X, Y) > 0.7


@pytest.mark.parametrize("name", ["msgl", "auto", "sgml", "cholesky", "gmml", "poisson", "nca"])
def test_a_subclass_of_a_built_in_method_passes_the_checks(name):
    class Mine(METHODS[name]): ...

    assert Mine().fit(X, np.where(np.arange(150) % 5, -1, Y)).score(X, Y) > 0.8


def test_a_survey_logs_a_run_that_fails(caplog):
    spec = parameters_of(GraphMethod)["gamma"]
    survey = Survey(spec, [1.0], lambda _: setup_of(giving(1 / zero for zero in [0])))
    list(survey.work(dict))
    assert survey.trials == {1.0: None} and "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize("factor", [-1, 0, 100])
def test_a_wrong_derivative_is_refused(factor):
    def wrong(d, same):
        value, slopes = cauchy(d, same)
        return value, factor * slopes

    with pytest.raises(InputError, match="wrong returns a derivative that does not fit"):
        PDCone(objective=wrong).fit(X, Y)


def furthest_like_pair(d, same):
    chosen = np.arange(d.size).reshape(d.shape) == (d * same).argmax()
    return d[chosen].sum(), chosen


RIGHT = {
    "max": furthest_like_pair,
    "hinge": lambda d, same: ((~same * np.maximum(1 - d, 0)).sum(), -1.0 * (~same & (d < 1))),
    "kinks": lambda d, same: (np.abs(d - 1).sum(), np.sign(d - 1)),
    "root": lambda d, same: (-np.sqrt(d).sum(), -0.5 / np.sqrt(d + 1e-24)),
    "flat": lambda d, same: (np.maximum(d - 1e9, 0).sum(), d > 1e9),
    "scale-free": lambda d, same: (r := (d * same).sum() / d.sum(), (same - r) / d.sum()),
    "single precision": lambda d, same: cauchy(d.astype(np.float32), same),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_derivative_is_taken_despite_kinks_ties_and_copies(name):
    rng = np.random.default_rng(0)
    for n_rows, n_features in [(8, 1), (8, 3), (60, 2), (60, 30)] * 5:
        features = rng.integers(2, size=(n_rows, n_features)).astype(float)
        objective_on(Rows(features, np.arange(n_rows) % 2, 2, 1.0), RIGHT[name])


@pytest.mark.parametrize("limits", [{}, {"high": 10, "log": True}, {"high": np.inf}])
def test_a_parameter_needs_usable_limits(limits):
    with pytest.raises(InputError, match="width needs choices, or finite limits"):

        class Wide(PGML):
            width: float = parameter(0.1, "Width", "", **limits)


def test_a_method_that_would_break_pages_is_not_registered():
    class Seeded(PGML):
        seed: int = parameter(0, "Seed", "", high=9, integer=True)

    class Unfinished(Method):
        def steps(self, problem): ...

    class Outside(PGML):
        rho = -1

    for method, words in {Seeded: "seeded_seed", Unfinished: "predictor", Outside: "rho"}.items():
        with pytest.raises(InputError, match=words):
            plugins.register_method(method)


@pytest.mark.parametrize("command", sorted(set(WITH_METHODS) - {"app"}))
def test_every_other_flag_is_taken(command):
    flags = {flag.name for flag in main.get_command(None, command).params}
    assert flags - PARAMETERS.keys() - plugins.TAKEN == set()
    assert not PARAMETERS.keys() & plugins.TAKEN


def test_a_function_that_is_the_default_needs_no_name():
    class Gentle(PGML):
        objective = cauchy

    assert "objective=" not in script(setup_of(Gentle()))
    assert parameters_of(Gentle)["objective"].parse("cauchy") is cauchy  # as its link spells it
    with pytest.raises(InputError, match="Register it"):
        script(setup_of(PGML(objective=cauchy)))
