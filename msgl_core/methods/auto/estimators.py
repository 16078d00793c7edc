"""Auto: learn the metric, the bandwidth and the spectral kernel together."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from msgl_core.arrays import Array
from msgl_core.inference.predictor import Predictor
from msgl_core.messages import Reason, Stop
from msgl_core.methods.auto.fields import Field
from msgl_core.methods.auto.network import NetworkStep, network_steps
from msgl_core.methods.auto.notes import blend_notes
from msgl_core.methods.auto.plan import Plan
from msgl_core.methods.auto.predictor import BlendPredictor, NumberPredictor
from msgl_core.methods.auto.recipes import RECIPES
from msgl_core.methods.auto.setting import Setting
from msgl_core.methods.auto.steps import BlendStep, SearchStep
from msgl_core.methods.base import GraphMethod, Method
from msgl_core.methods.regressor import GraphRegressor
from msgl_core.methods.step import Step
from msgl_core.parameters import parameter, parameter_like
from msgl_core.problem import Problem
from msgl_core.targets import Classes, Numbers
from msgl_core.threads import one_blas_thread

DEGREE_ROWS = 64  # enough for the mean degree of a picture
DONE = Stop(Reason.FINISHED, "Every graph is learned and blended.")


class Auto(Method):
    """Gaussian fields on several learned graphs, blended by their leave-one-out scores.

    With few labels it also alternates between spreading them over a neighbour graph and learning
    the metric from the result. Its class probabilities are calibrated.

    Parameters
    ----------
    scaling : str
        How features are prepared. Auto then measures each column again itself.
    recipe : {"full", "basic"}
        "basic" learns four graphs from the labelled rows alone, and does not alternate.

    Attributes
    ----------
    metric_ : ndarray of shape (features, features)
        The mean of the graphs' metrics, by their shares in the blend.
    transduction_, label_distributions_, history_, notes_
        As in `Method`.

    Examples
    --------
    >>> from sklearn.datasets import make_moons
    >>> X, truth = make_moons(200, noise=0.05, random_state=0)
    >>> y = [truth[row] if row < 2 else -1 for row in range(200)]  # one label a class
    >>> bool((Auto().fit(X, y).transduction_ == truth).all())
    True

    References
    ----------
    Rasmussen and Williams, "Gaussian Processes for Machine Learning", 2006, chapter 5.
    Calder, Cook, Thorpe and Slepčev, "Poisson learning", ICML 2020.
    """

    name = "auto"
    title = "Auto"
    summary = "Learns the metric, the bandwidth and the spectral kernel together. Nothing to tune."
    targets = (Classes, Numbers)
    needs_features = False

    scaling: str = parameter_like(GraphMethod, "scaling")
    recipe: str = parameter(
        "full",
        "Recipe",
        "full learns from unlabelled rows too, and alternates metric and graph where labels are "
        "few. basic learns four graphs from the labelled rows alone.",
        choices=RECIPES,
        advanced=True,
    )

    def steps(self, problem: Problem) -> Iterator[Step]:
        if problem.adjacency is not None:
            yield from network_steps(problem)
            return
        plan = Plan(problem, RECIPES[self.recipe])
        probes = plan.sample.features[:: 1 + len(plan.sample.features) // DEGREE_ROWS]

        def drawn(setting: Setting) -> dict[str, Any]:
            points = setting.points(probes)
            weight = (setting.edges(points, points).sum() / len(points) - 1) / (len(points) - 1)
            degree = weight * (len(problem.features) - 1)
            return {"setting": setting, "gamma": problem.gamma, "degree": degree}

        settings = []
        for search in plan.searches():
            for setting, value in search:
                yield SearchStep(phase=setting.title, objective=value, **drawn(setting))
            settings.append(setting)

        picture = drawn(settings[0])
        learned: list[Field] = []
        for field in plan.alternation(settings):
            yield BlendStep(
                phase="new metric and graph" if learned else "labels spread",
                objective=field.cut,
                measure="share of edges between classes",
                blend=plan.unchecked(field),
                **picture,
            )
            learned = [field]

        for blend in plan.blends(settings, learned):
            last = BlendStep(phase="blend", objective=blend.objective, blend=blend, **picture)
            yield last
        yield replace(
            last, stop=DONE, notes=(*blend_notes(blend, plan.sample.groups), *plan.notes())
        )

    def predictor(self, problem: Problem, step: Step) -> Predictor:
        if isinstance(step, NetworkStep):
            return step.predictor(problem)
        if isinstance(step, BlendStep):
            blend = step.blend
        else:
            assert isinstance(step, SearchStep)
            blend = Plan(problem, RECIPES[self.recipe]).preview(step.setting)
        return (NumberPredictor if problem.target.continuous else BlendPredictor)(problem, blend)


class AutoRegressor(GraphRegressor):
    """Auto for a numeric target, with intervals. In `fit`, NaN or None hides a target.

    Parameters
    ----------
    None: there is nothing to tune.

    Attributes
    ----------
    transduction_ : ndarray of shape (rows,)
        The value of each row given to `fit`.
    metric_, history_, notes_
        As in `Auto`.

    Examples
    --------
    >>> import numpy as np
    >>> x = np.linspace(0, 3, 40)[:, None]
    >>> mean, std = AutoRegressor().fit(x, np.sin(x[:, 0])).predict([[1.57]], return_std=True)
    >>> float(mean[0].round(2)), bool(std[0] < 0.01)
    (1.0, True)

    References
    ----------
    Rasmussen and Williams, "Gaussian Processes for Machine Learning", 2006, chapter 5.
    """

    def __init__(self) -> None:
        pass

    def _method(self) -> Method:
        return Auto()

    @one_blas_thread()
    def predict(self, X: ArrayLike, return_std: bool = False) -> Array | tuple[Array, Array]:  # type: ignore[override]
        """With `return_std`, also σ such that ±1.645 σ holds the true value nine times in ten."""
        values = super().predict(X)
        if not return_std:
            return values
        return values, self._fit.predictor.deviations(self._scaled(X))  # type: ignore[attr-defined]
