"""The coordinates in which rows are compared."""

from typing import Self

import numpy as np
from sklearn.preprocessing import normalize

from msgl_core.arrays import Array
from msgl_core.graph.builders import Builder
from msgl_core.graph.components import Components, principal_axes
from msgl_core.graph.graph import Graph

MOST_FEATURES, COMPONENTS = 100, 64
SMOOTHING_HOPS = 12


class Space:
    """Copies of a row would form a clique with no way out, so samples hold distinct rows only."""

    def __init__(self, points: Array, axes: Array | None = None) -> None:
        self.points = points
        self.axes = axes
        """The map from features to points, where it is linear."""
        random = np.random.default_rng(0)
        keys = np.einsum("ij,j->i", points, random.random(points.shape[1]))
        _, first, copies = np.unique(keys, return_index=True, return_inverse=True)
        self._originals = first[copies]
        self.distinct = random.permutation(np.sort(first))
        """Row numbers, shuffled."""

    @classmethod
    def of_table(cls, features: Array) -> Self:
        """The features, or the principal components of a wide table."""
        if features.shape[1] <= MOST_FEATURES:
            return cls(features, np.eye(features.shape[1]))
        axes = principal_axes(features - features.mean(axis=0), COMPONENTS)
        return cls(features @ axes, axes)

    @classmethod
    def of_network(cls, features: Array, edges: Graph, modes: Array) -> Self:
        """The edges' lowest modes, beside the features smoothed along the edges."""
        power = total = Components(features).values
        for _ in range(SMOOTHING_HOPS):
            power = edges.affinity_times(power)
            total = total + power
        parts = normalize(modes), normalize(total - total.mean(axis=0))
        return cls(np.hstack(parts).astype(float))

    def sample(self, most: int) -> Array:
        return np.sort(self.distinct[:most])

    def spread(self, rows: Array, shares: Array, builder: Builder, transform: Array) -> Array:
        """For every row: its own or its copy's shares, or else its neighbours' among `rows`."""
        spread = np.empty((len(self.points), shares.shape[1]))
        spread[rows] = shares
        if len(others := np.setdiff1d(self.distinct, rows, assume_unique=True)):
            spread[others] = builder.average(self.points[others] @ transform, shares)[0]
        return spread[self._originals]
