"""A blend's answers, and what lies behind them."""

from functools import cached_property

import numpy as np

from msgl_core.arrays import Array
from msgl_core.inference.predictor import completed
from msgl_core.methods.auto.blend import Blend
from msgl_core.methods.auto.intervals import Deviations
from msgl_core.problem import Problem


class BlendPredictor:
    """A hidden row and a new row with the same features get the same answer."""

    notes: tuple[str, ...] = ()
    calibrated = True

    def __init__(self, problem: Problem, blend: Blend) -> None:
        self._blend, self._features, self._labelled = blend, problem.features, problem.labelled
        self.estimates = completed(problem.target, problem.features, self.extend)

    def extend(self, features: Array) -> Array:
        return self._blend.estimates(features)

    @cached_property
    def leave_one_out(self) -> Array:
        """`estimates`, with each labelled row's as they would be had its label been hidden."""
        estimates = self.estimates.copy()
        estimates[self._labelled] = self._blend.leave_one_out()
        return estimates

    def influence(self, row: int) -> Array:
        """(rows,) the weight of each label in a hidden row's score. They sum to 1."""
        weights = np.zeros(len(self._labelled))
        weights[self._labelled] = self._blend.influence(self._features[[row]])
        return weights


class NumberPredictor(BlendPredictor):
    @cached_property
    def std(self) -> Array:
        """(rows,) the standard deviation of each estimate's error. A given value has none."""
        deviations, hidden = np.zeros(len(self._labelled)), ~self._labelled
        if hidden.any():
            deviations[hidden] = self.deviations(self._features[hidden])
        return deviations

    @cached_property
    def deviations(self) -> Deviations:
        """Gives the same for new rows, from their scaled features."""
        return Deviations(self._blend, self._features[self._labelled])
