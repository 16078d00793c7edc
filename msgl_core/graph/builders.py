"""Which rows are joined, and how strongly: all pairs, nearest neighbours, or given edges."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from msgl_core.arrays import Array
from msgl_core.graph.batches import CACHED_CELLS, batches
from msgl_core.graph.search import NeighbourSearch
from msgl_core.graph.weights import DistancesTo, Embedding, gaussian

FALLBACK_NEIGHBOURS = 15
LEAST_REACH = 0.01  # of the median; a row with k copies has none of its own
LONGEST = 3.0  # in units of reach; an outlier keeps edges that rounding does not lose


class Builder(ABC):
    """Makes weights from `points`: the features, in coordinates that carry γ and M."""

    def __init__(self, features: Array, embedding: Embedding) -> None:
        self.embedding, self.points = embedding, embedding(features)

    @property
    def notes(self) -> tuple[str, ...]:
        return ()

    @abstractmethod
    def weights(self) -> Array | csr_array:
        """A new array, which the caller may overwrite."""

    @abstractmethod
    def average(self, points: Array, values: Array) -> tuple[Array, Array]:
        """For new points: the weighted mean of their neighbours' values, and their degrees."""


class AllPairs(Builder):
    """A_ab = exp(−d_ab) for squared distances d."""

    def weights(self) -> Array:
        """Each is computed once and mirrored."""
        count, n_features = self.points.shape
        weights, distances_to = np.empty((count, count)), DistancesTo(self.points)
        for rows in batches(count, count, max(CACHED_CELLS, count * min(n_features, 256))):
            band = gaussian(distances_to(self.points[rows], slice(rows.start, None)))
            corner = np.triu(band[:, : len(band)], 1)
            band[:, : len(band)] = corner + corner.T
            weights[rows, rows.start :] = band
            weights[rows.start :, rows] = band.T
        return weights

    def average(self, points: Array, values: Array) -> tuple[Array, Array]:
        means, degrees = np.empty((len(points), values.shape[1])), np.empty(len(points))
        distances_to = DistancesTo(self.points)
        cells = max(CACHED_CELLS, len(values) * min(points.shape[1] + values.shape[1], 256))
        for batch in batches(len(points), len(values), cells):
            shares, degrees[batch] = _shares(distances_to(points[batch]))
            means[batch] = shares @ values
        return means, degrees


class NearestPairs(Builder):
    """A_ab = exp(−d_ab) if either row is among the other's k nearest."""

    quick_search = False

    def __init__(self, features: Array, embedding: Embedding, k: int) -> None:
        super().__init__(features, embedding)
        self.k = k

    @cached_property
    def search(self) -> NeighbourSearch:
        return NeighbourSearch(self.points, self.k + 1, self.quick_search)  # with the row itself

    @property
    def notes(self) -> tuple[str, ...]:
        found = "" if self.search.exact else ", found by an approximate search"
        return (f"The graph is sparse: each row is joined to its {self.k} nearest{found}.",)

    def weights(self) -> csr_array:
        distances, rows = self.search.others(np.arange(len(self.points)))
        self._calibrate(distances)
        weights = self._sparse(gaussian(self._exponents(distances, rows)).ravel(), rows.ravel())
        return self._symmetric(weights)

    def average(self, points: Array, values: Array) -> tuple[Array, Array]:
        distances, rows = (each[:, : self.k] for each in self.search(points))
        shares, degrees = _shares(self._exponents(distances, rows))
        return self._sparse(shares.ravel(), rows.ravel()) @ values, degrees

    def _calibrate(self, distances: Array) -> None:
        """Sees the distances from each of the graph's own rows to its neighbours."""

    def _exponents(self, distances: Array, rows: Array) -> Array:
        return distances

    def _symmetric(self, weights: csr_array) -> csr_array:
        return weights.maximum(weights.T)

    def _sparse(self, weights: Array, columns: Array) -> csr_array:
        starts = np.arange(0, len(weights) + 1, self.k, dtype=np.int32)
        return csr_array((weights, columns, starts), shape=(len(starts) - 1, len(self.points)))


class LocalPairs(NearestPairs):
    """A_ab = exp(−decay · d_ab / √(s_a s_b)), with s the squared distance to the k-th nearest.

    Sparse and dense regions are then joined equally well (Zelnik-Manor and Perona).
    """

    quick_search = True

    def __init__(self, features: Array, embedding: Embedding, k: int, decay: float) -> None:
        super().__init__(features, embedding, k)
        self._decay = decay

    def _calibrate(self, distances: Array) -> None:
        reach = distances[:, -1]
        self._least = LEAST_REACH * np.median(reach[reach > 0]) if reach.any() else 1.0
        self._reach = np.sqrt(np.maximum(reach, self._least))

    def _exponents(self, distances: Array, rows: Array) -> Array:
        own = np.sqrt(self._own_reach(distances))
        return np.minimum(distances / own / self._reach[rows], LONGEST) * self._decay

    def _own_reach(self, distances: Array) -> Array:
        return distances[:, -1:].clip(self._least)


class OneSidedPairs(LocalPairs):
    """The mean of exp(−decay · d_ab / s_a) and its mirror, as in Poisson learning's experiments."""

    def _exponents(self, distances: Array, rows: Array) -> Array:
        return distances / self._own_reach(distances) * self._decay

    def _symmetric(self, weights: csr_array) -> csr_array:
        return (weights + weights.T) / 2


class GivenPairs(Builder):
    """A_ab = W_ab exp(−decay · d_ab / mean d) on the edges W of a network.

    A new row has no edges, so it is joined to the rows with the nearest features.
    """

    def __init__(
        self, features: Array, embedding: Embedding, adjacency: csr_array, decay: float
    ) -> None:
        super().__init__(features, embedding)
        self._adjacency, self._decay = adjacency, decay

    def weights(self) -> csr_array:
        weights = self._adjacency.astype(float, copy=True)
        starts, ends = weights.tocoo().coords
        lengths = np.empty(weights.nnz)
        for edges in batches(weights.nnz, self.points.shape[1], CACHED_CELLS):
            offsets = self.points[starts[edges]] - self.points[ends[edges]]
            lengths[edges] = np.einsum("ij,ij->i", offsets, offsets)
        if lengths.any():
            weights.data *= gaussian(self._decay / lengths.mean() * lengths)
        return weights

    def average(self, points: Array, values: Array) -> tuple[Array, Array]:
        return nearest_mean(self.points, values, points), np.ones(len(points))


def nearest_mean(sources: Array, values: Array, points: Array) -> Array:
    """At each point, the weighted mean of the values at the nearest `sources`, however far."""
    count = min(FALLBACK_NEIGHBOURS, len(sources))
    return NearestPairs(sources, Embedding(1.0), count).average(points, values)[0]


def _shares(distances: Array) -> tuple[Array, Array]:
    """exp(−distances) as shares of each row's sum, and those sums. Far rows do not underflow."""
    nearest = distances.min(axis=1, keepdims=True)
    exponents = np.maximum(nearest - distances, -80, out=np.empty(distances.shape, np.float32))
    weights = np.exp(exponents, out=exponents).astype(float)  # only single precision is vectorised
    total = weights.sum(axis=1, keepdims=True)
    weights /= total
    return weights, (total * np.exp(-np.maximum(nearest, 0)))[:, 0]
