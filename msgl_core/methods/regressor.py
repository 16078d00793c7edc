"""Any method that can predict numbers, as a scikit-learn regressor."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score

from msgl_core.arrays import Array
from msgl_core.methods.base import Method
from msgl_core.methods.estimator import Estimator
from msgl_core.methods.labels import numeric_labels
from msgl_core.methods.msgl import MSGL


class GraphRegressor(RegressorMixin, Estimator):
    """Semi-supervised regression on a graph. In `fit`, NaN or None hides a target.

    Parameters
    ----------
    method : Method, optional
        MSGL by default, or a metric learner, or any other that takes numbers.

    Attributes
    ----------
    transduction_ : ndarray of shape (rows,)
        The value of each row given to `fit`.
    metric_, graph_, history_, objective_, notes_
        As in `Method`.

    Examples
    --------
    >>> x = np.linspace(0, 3, 61)
    >>> y = np.where(np.arange(61) % 3 == 0, np.sin(x), np.nan)
    >>> float(GraphRegressor().fit(x[:, None], y).transduction_[31].round(1))
    1.0

    References
    ----------
    Belkin, Matveeva and Niyogi, "Regularization and semi-supervised learning on large graphs",
    COLT 2004.
    """

    def __init__(self, method: Method | None = None) -> None:
        self.method = method

    def _method(self) -> Method:
        return self.method or MSGL()

    def fit(self, X: ArrayLike | None, y: ArrayLike, adjacency: Any = None) -> Self:
        dataset, notes = self._dataset_of(X, adjacency)
        self._learn(self._method(), replace(dataset, labels=numeric_labels(y)), notes)
        self.transduction_ = self._fit.predicted
        return self

    def predict(self, X: ArrayLike) -> Array:
        return self._estimates(X)[:, 0]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """R² on the rows whose target is not hidden."""
        predicted, values = self.predict(X), numeric_labels(y)
        known = ~np.isnan(values)
        weights = None if sample_weight is None else np.asarray(sample_weight)[known]
        return r2_score(values[known], predicted[known], sample_weight=weights)
