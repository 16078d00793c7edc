"""Nearest-neighbour search whose time grows in step with the table."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neighbors import NearestNeighbors

from msgl_core.arrays import Array
from msgl_core.graph.batches import batches
from msgl_core.graph.indexes import ProductIndex, TreeIndex
from msgl_core.graph.weights import rough_centre

MAX_TREE_FEATURES = 6  # beyond this, a k-d tree prunes too little to pay
MAX_EXACT_ROWS = 16_000
CELL_ROWS = 1_000
PROBES = 8


class NeighbourSearch:
    """Finds up to `k` nearest of `points`.

    Many points in many dimensions are split into k-means cells, and a query looks only in the
    cells nearest to it. That can miss a neighbour, whose place the next nearest then takes.
    A `quick` search is about twice as fast, and breaks near ties in its own way.
    """

    def __init__(self, points: Array, k: int, quick: bool = False) -> None:
        self._quick, self.k = quick, min(k, len(points))
        self._origin = rough_centre(points)
        self._cells = [_first_copies(points, self.k)]
        self._points = points
        self._tree = points.shape[1] <= MAX_TREE_FEATURES
        self.exact = self._tree or len(self._cells[0]) <= MAX_EXACT_ROWS
        if not self.exact:
            self._split(self._cells[0])
        self._indexes = [self._index(points[cell] - self._origin) for cell in self._cells]

    def __call__(self, queries: Array) -> tuple[Array, Array]:
        """Squared distances and row numbers, each (queries, k), nearest first."""
        if self.exact:
            lengths, members = self._indexes[0].kneighbors(queries - self._origin, self.k)
            return lengths**2, self._cells[0][members].astype(np.int32)
        distances = np.full((len(queries), self.k), np.inf)
        rows = np.zeros((len(queries), self.k), dtype=np.int32)
        probed = self._nearest_cells(queries, PROBES)
        for number, (cell, index) in enumerate(zip(self._cells, self._indexes, strict=True)):
            visitors = np.flatnonzero((probed == number).any(axis=1))
            for batch in batches(len(visitors), queries.shape[1] + 2 * self.k):
                asking = visitors[batch]
                lengths, members = index.kneighbors(queries[asking] - self._origin, self.k)
                both = np.hstack([distances[asking], lengths**2])
                best = both.argsort(axis=1, kind="stable")[:, : self.k]
                distances[asking] = np.take_along_axis(both, best, 1)
                rows[asking] = np.take_along_axis(np.hstack([rows[asking], cell[members]]), best, 1)
        return distances, rows

    def others(self, own: Array) -> tuple[Array, Array]:
        """The same for some of the search's own rows, each without itself: (rows, k − 1)."""
        distances, rows = self(self._points[own])
        itself = rows == own[:, None]
        itself[~itself.any(axis=1), -1] = True  # crowded out by its own copies
        shape = len(own), self.k - 1
        return distances[~itself].reshape(shape), rows[~itself].reshape(shape)

    def _index(self, points: Array) -> Any:
        if self._quick and self._tree:
            return TreeIndex(points)
        if self._quick and ProductIndex.suits(points):
            return ProductIndex(points)
        return NearestNeighbors(algorithm="kd_tree" if self._tree else "brute").fit(points)

    def _split(self, rows: Array) -> None:
        from sklearn.cluster import KMeans  # slow to import, and seldom needed

        random = np.random.default_rng(0)
        count = len(rows) // CELL_ROWS
        sample = self._points[random.choice(rows, 40 * count, replace=False)] - self._origin
        clusters = KMeans(count, init="random", n_init=1, max_iter=6, random_state=0)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            clusters.fit(sample)
        self._centres = clusters.cluster_centers_
        homes = self._nearest_cells(self._points, 1)[rows, 0]
        self._centres = self._centres[np.bincount(homes, minlength=count) >= self.k]
        if len(self._centres) < count:  # every cell must be able to answer by itself
            homes = self._nearest_cells(self._points, 1)[rows, 0]
        self._cells = [rows[homes == number] for number in range(len(self._centres))]

    def _nearest_cells(self, points: Array, count: int) -> Array:
        index, count = self._index(self._centres), min(count, len(self._centres))
        parts = (points[batch] - self._origin for batch in batches(*points.shape))
        return np.vstack([index.kneighbors(part, count)[1] for part in parts])


def _first_copies(points: Array, k: int) -> Array:
    """All rows but those repeated more than k times before, which no search needs or can prune."""
    keys = np.einsum("ij,j->i", points, np.random.default_rng(0).random(points.shape[1]))
    order = keys.argsort(kind="stable")
    suspects = np.flatnonzero(keys[order[k:]] == keys[order[:-k]])
    late, early = order[suspects + k], order[suspects]
    return np.delete(np.arange(len(points)), late[(points[late] == points[early]).all(axis=1)])
