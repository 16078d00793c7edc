"""How far a predicted number may be from the truth."""

import numpy as np
from scipy.special import ndtri, stdtrit

from msgl_core.arrays import Array
from msgl_core.graph.search import NeighbourSearch
from msgl_core.methods.auto.blend import Blend
from msgl_core.methods.auto.fields import GaussianField, local_fits

NEIGHBOURS = 20
PRIOR_ROWS = 8  # the table's mean error counts as this many neighbours
COVERAGE = 0.9


class Deviations:
    """σ² is the field's variance given a row's nearest labelled rows, times their own mean error.

    So it grows away from the labels, and where the target is noisy. One factor then makes
    ±1.645 σ cover 90 % of the leave-one-out residuals, as in conformal prediction.
    """

    def __init__(self, blend: Blend, features: Array) -> None:
        """`features` are those of the labelled rows."""
        self._setting = next(f.setting for f in blend.fields if isinstance(f, GaussianField))
        self._points = self._setting.points(features[blend.checked])
        self._search = NeighbourSearch(self._points, NEIGHBOURS + 1, quick=True)
        count, residuals = len(self._points), np.abs(blend.residuals[:, 0])
        others = self._search.others(np.arange(count))[1]
        variances = self._variances(self._points, others)
        self._errors = residuals**2 / variances + 1e-30
        ratios = residuals / np.sqrt(variances * self._local_errors(others))
        normal = ndtri((1 + COVERAGE) / 2)
        # Few residuals leave the scale itself in doubt, as in Student's t.
        widening = stdtrit(count - 1, (1 + COVERAGE) / 2) / normal
        quantile = np.quantile(ratios, COVERAGE, method="weibull")
        unit = np.ptp(blend.target.estimates(np.array([0.0, 1.0])))
        self._factor = unit * quantile / normal * widening

    def __call__(self, features: Array) -> Array:
        points = self._setting.points(features)
        neighbours = self._search(points)[1][:, :-1]
        variances = self._variances(points, neighbours) * self._local_errors(neighbours)
        return self._factor * np.sqrt(variances)

    def _variances(self, points: Array, neighbours: Array) -> Array:
        fits = local_fits(self._setting, self._points, points, neighbours)
        return np.concatenate([variances for *_, variances in fits])

    def _local_errors(self, neighbours: Array) -> Array:
        total = self._errors[neighbours].sum(axis=1) + PRIOR_ROWS * self._errors.mean()
        return total / (neighbours.shape[1] + PRIOR_ROWS)
