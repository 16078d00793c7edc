"""The k-nearest-neighbour predictor under any metric."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.neighbors import NearestNeighbors

from msgl_core.arrays import Array
from msgl_core.graph.weights import Embedding, rough_centre
from msgl_core.inference.predictor import completed
from msgl_core.targets import Target


class NeighbourVote:
    """Each row takes the mean of its nearest labelled rows; a tie goes to the nearest of them."""

    notes: tuple[str, ...] = ()

    def __init__(
        self, features: Array, target: Target, k: int, metric: Array | None = None
    ) -> None:
        self._features, self._labelled = features, target.labelled
        self._embedding = Embedding(1.0, metric)
        self._centre = rough_centre(features[self._labelled])
        self._index = NearestNeighbors(n_neighbors=min(k, self._labelled.sum()))
        self._index.fit(self._embedding(features[self._labelled] - self._centre))
        self._votes = target.given[self._labelled]
        self.estimates = completed(target, features, self.extend)

    def extend(self, features: Array) -> Array:
        return self._weights(features) @ self._votes

    def influence(self, row: int) -> Array:
        weights = np.zeros(len(self._labelled))
        weights[self._labelled] = self._weights(self._features[[row]]).toarray()[0]
        return weights

    def _weights(self, features: Array) -> csr_array:
        points = self._embedding(features - self._centre)
        nearest = self._index.kneighbors(points, return_distance=False)
        count, k = nearest.shape
        weights = 1 + 1e-6 * 0.5 ** np.arange(k)
        entries = np.tile(weights / weights.sum(), count), nearest.ravel(), k * np.arange(count + 1)
        return csr_array(entries, shape=(count, len(self._votes)))
