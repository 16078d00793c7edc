"""scikit-learn's random forest."""

from functools import partial

from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from msgl_core.arrays import Array
from msgl_core.inference.predictor import Predictor
from msgl_core.methods.references.reference import FittedModel, Reference, labelled_rows
from msgl_core.methods.step import Step
from msgl_core.parameters import parameter
from msgl_core.problem import Problem
from msgl_core.targets import Classes, Numbers

MAX_ROWS = 100_000


class Forest(Reference):
    """A random forest on the labelled rows, with a fixed seed."""

    name = "forest"
    title = "Random forest"
    summary = "scikit-learn's random forest on the labelled rows, for reference."
    targets = (Classes, Numbers)

    trees: int = parameter(
        200, "Trees", "How many trees vote.", low=1, high=1000, log=True, integer=True
    )

    def predictor(self, problem: Problem, step: Step) -> Predictor:
        known = labelled_rows(problem, "The random forest", MAX_ROWS)
        if problem.target.continuous:
            forest = RandomForestRegressor(self.trees, random_state=0).fit(*known)
            return FittedModel(problem, partial(_values, forest))
        forest = RandomForestClassifier(self.trees, random_state=0).fit(*known)
        return FittedModel(problem, forest.predict_proba)


def _values(forest: RandomForestRegressor, features: Array) -> Array:
    return forest.predict(features)[:, None]
