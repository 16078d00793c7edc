"""The methods that can follow a learned metric. Each predicts under its step's `metric`."""

from collections.abc import Iterator
from dataclasses import replace

from msgl_core.graph.weights import metric_root
from msgl_core.inference.predictor import Predictor
from msgl_core.kernels.polynomial import PLAIN
from msgl_core.methods.base import GraphMethod, Method
from msgl_core.methods.knn import KNN
from msgl_core.methods.msgl import MSGL
from msgl_core.methods.step import NOTHING_TO_LEARN, Step
from msgl_core.parameters import parameter
from msgl_core.problem import Problem


class Harmonic(GraphMethod):
    """The harmonic solution for the plain Laplacian."""

    laplacian: str = parameter(
        "normalised",
        "Laplacian",
        "The Laplacian that the graph classifier predicts with. Centring makes it combinatorial.",
        choices=("normalised", "combinatorial"),
        advanced=True,
    )

    def steps(self, problem: Problem) -> Iterator[Step]:
        yield Step(phase="start", stop=NOTHING_TO_LEARN)

    def predictor(self, problem: Problem, step: Step) -> Predictor:
        combinatorial = self.laplacian == "combinatorial"
        return problem.field(PLAIN, step.metric, combinatorial)


CLASSIFIERS: dict[str, type[Method]] = {"graph": Harmonic, "knn": KNN, "msgl": MSGL}
KERNEL_PHASE = "kernel"
"""That of the classifier's own steps, once M is final."""


def classifier_steps(classifier: Method, problem: Problem, learned: Step) -> list[Step]:
    """Its steps under the learned metric; none if it learns nothing.

    They come as a list, so that one class's graph is freed before the next class's is built.
    """
    assert learned.metric is not None
    embedded = problem.with_features(problem.features @ metric_root(learned.metric))
    metric, scalers, rho = learned.metric, learned.scalers, learned.rho
    return [
        replace(step, phase=KERNEL_PHASE, metric=metric, scalers=scalers, rho=rho)
        for step in classifier.steps(embedded)
        if step.objective is not None
    ]
