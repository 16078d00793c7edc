"""A network's node features as a few columns, which are cheap to filter along its edges."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from msgl_core.arrays import Array

MOST_COMPONENTS = 192
MOST_CELLS = 8_000_000
FEWEST_WORDS = 100
MOST_WORD_DENSITY = 0.1


class Components:
    """TF-IDF for a wide table that is mostly zeros, or else z-scores; then principal components.

    Each column's least value stands for zero, so the result is the same under any scaling.
    """

    def __init__(self, features: Array) -> None:
        rows, columns = features.shape
        low, span = features.min(axis=0), np.ptp(features, axis=0)
        density = (features.mean(axis=0) - low) / np.where(span > 0, span, np.inf)
        self.are_words = columns > FEWEST_WORDS and density.mean() < MOST_WORD_DENSITY
        if self.are_words:
            rarity = 1 + np.log((1 + rows) / (1 + rows * density))
            self._origin, self._unit = low, np.where(span > 0, span / rarity, np.inf)
        else:
            self._origin = features.mean(axis=0)
            self._unit = np.where(span > 0, features.std(axis=0), np.inf)
        count = min(MOST_COMPONENTS, MOST_CELLS // rows)
        weighted, self._axes = self._weighted(features), None
        if columns > count:
            self._axes = principal_axes(weighted, count)
        projected = self._projected(weighted)
        self._mean = projected.mean(axis=0)
        self.values = projected - self._mean
        """(rows, components) for the rows that were given."""

    def __call__(self, features: Array) -> Array:
        return self._projected(self._weighted(features)) - self._mean

    def _weighted(self, features: Array) -> Array | csr_array:
        scaled = (features - self._origin).astype(np.float32)
        scaled /= self._unit
        return normalize(csr_array(scaled)) if self.are_words else scaled

    def _projected(self, weighted: Array | csr_array) -> Array:
        if self._axes is not None:
            return weighted @ self._axes
        return weighted.toarray() if isinstance(weighted, csr_array) else weighted


def principal_axes(rows: Array | csr_array, count: int) -> Array:
    """(columns, up to `count`): the leading right singular vectors, found roughly."""
    return randomized_svd(rows, count, n_iter=2, random_state=0)[2].T
