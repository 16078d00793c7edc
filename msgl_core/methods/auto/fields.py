"""The field whose covariance is the graph's edge weights, and two stand-ins for long tables.

`features` and `values` are those of the labelled rows, and `rows` index them.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve, solve_triangular

from msgl_core.arrays import Array
from msgl_core.graph.batches import CACHED_CELLS, batches
from msgl_core.graph.components import principal_axes
from msgl_core.graph.search import NeighbourSearch
from msgl_core.methods.auto.posterior import Posterior, observed
from msgl_core.methods.auto.setting import Geometry, Setting

JITTER = 1e-5
MOST_AXES = 64


class Field(ABC):
    """Estimates at any row of the labels' values: class indicators, or z-scores."""

    setting: Geometry
    follows_chains = False
    """Whether labels travel through hidden rows."""

    @abstractmethod
    def scores(self, features: Array) -> Array:
        """(rows, columns of values)."""

    @abstractmethod
    def held_out(self, rows: Array) -> Array:
        """The scores of these labelled rows, had each one's label been hidden."""

    @abstractmethod
    def influence(self, features: Array) -> Array:
        """(labelled rows,) the weight of each label in the scores of one row, given as 1 × K."""


class GaussianField(Field):
    """The scores are the labels' mean plus a weighted sum of the centred labels."""

    setting: Setting

    def __init__(self, setting: Setting, values: Array) -> None:
        self.setting = setting
        self._mean = values.mean(axis=0)
        self._targets = values - self._mean

    def held_out(self, rows: Array) -> Array:
        return self._mean + self._targets[rows] - self._residuals(rows)

    def influence(self, features: Array) -> Array:
        weights = self._weights(self.setting.points(features))
        return weights + (1 - weights.sum()) / len(weights)

    @abstractmethod
    def _residuals(self, rows: Array) -> Array:
        """Leave-one-out."""

    @abstractmethod
    def _weights(self, point: Array) -> Array:
        """Of the centred labels."""


class DirectField(GaussianField):
    """Exact, in time cubic in the labelled rows."""

    def __init__(self, setting: Setting, features: Array, values: Array) -> None:
        super().__init__(setting, values)
        self._points = setting.points(features)
        posterior = Posterior(self._covariance(), self._targets)
        self._duals = posterior.dual_coefficients
        self._all_residuals = posterior.leave_one_out_residuals

    def scores(self, features: Array) -> Array:
        return self._mean + self.setting.spread(features, self._points, self._duals)

    def _residuals(self, rows: Array) -> Array:
        return self._all_residuals[rows]

    def _weights(self, point: Array) -> Array:
        towards = self.setting.edges(point, self._points)[0] + 1
        return solve(self._covariance(), towards, assume_a="pos", overwrite_a=True)

    def _covariance(self) -> Array:
        return observed(self.setting.edges(self._points, self._points), self.setting.noise)


class LandmarkField(GaussianField):
    """The broad shape: dual coefficients only on `landmarks`, fitted to every label (Nyström)."""

    def __init__(self, setting: Setting, features: Array, values: Array, landmarks: Array) -> None:
        super().__init__(setting, values)
        self._points = setting.points(features)
        self._landmarks = self._points[landmarks]
        gram = setting.noise * self._covariance(self._landmarks)
        pull = np.zeros((len(landmarks), values.shape[1]))
        for batch, block in self._blocks(self._points):
            gram += block.T @ block
            pull += block.T @ self._targets[batch]
        gram[np.diag_indices_from(gram)] += JITTER * setting.noise + 1e-14 * np.trace(gram)
        self._root = cholesky(gram, lower=True)
        self._duals = cho_solve((self._root, True), pull)

    def scores(self, features: Array) -> Array:
        return self._mean + self.setting.spread(features, self._landmarks, self._duals)

    def _residuals(self, rows: Array) -> Array:
        residuals = self._targets[rows]
        for batch, block in self._blocks(self._points[rows]):
            leverages = np.square(solve_triangular(self._root, block.T, lower=True)).sum(axis=0)
            residuals[batch] = (residuals[batch] - block @ self._duals) / (1 - leverages[:, None])
        return residuals

    def _weights(self, point: Array) -> Array:
        through = cho_solve((self._root, True), self._covariance(point)[0])
        return np.concatenate([block @ through for _, block in self._blocks(self._points)])

    def _covariance(self, points: Array) -> Array:
        return self.setting.edges(points, self._landmarks) + 1

    def _blocks(self, points: Array) -> Iterator[tuple[slice, Array]]:
        for batch in batches(len(points), sum(self._landmarks.shape), 4 * CACHED_CELLS):
            yield batch, self._covariance(points[batch])


class LocalField(GaussianField):
    """The fine detail: each row is conditioned on its `k` nearest labelled rows alone.

    A `quick` one measures distances along the leading principal axes only.
    """

    def __init__(
        self, setting: Setting, features: Array, values: Array, k: int, quick: bool = False
    ) -> None:
        super().__init__(setting, values)
        points, self._axes = setting.points(features), None
        if quick and points.shape[1] > MOST_AXES:
            sample = points[:: 1 + len(points) // 1_000]
            self._axes = principal_axes(sample - sample.mean(axis=0), MOST_AXES)
        self._points = self._projected(points)
        self._search = NeighbourSearch(self._points, k + 1, quick)

    def scores(self, features: Array) -> Array:
        points = self._projected(self.setting.points(features))
        return self._mean + self._conditioned(points, self._search(points)[1][:, :-1])

    def _residuals(self, rows: Array) -> Array:
        others = self._search.others(rows)[1]
        return self._targets[rows] - self._conditioned(self._points[rows], others)

    def _weights(self, point: Array) -> Array:
        point = self._projected(point)
        neighbours = self._search(point)[1][:, :-1]
        ((_, weights, _),) = local_fits(self.setting, self._points, point, neighbours)
        return np.bincount(neighbours[0], weights.ravel(), len(self._points))

    def _projected(self, points: Array) -> Array:
        return points if self._axes is None else points @ self._axes

    def _conditioned(self, points: Array, neighbours: Array) -> Array:
        field = np.empty((len(points), len(self._mean)))
        for batch, weights, _ in local_fits(self.setting, self._points, points, neighbours):
            field[batch] = (weights * self._targets[neighbours[batch]]).sum(axis=1)
        return field


def local_fits(
    setting: Setting, sources: Array, points: Array, neighbours: Array
) -> Iterator[tuple[slice, Array, Array]]:
    """Conditions each point on its k `neighbours` among the `sources`.

    Yields a batch of points, their (rows, k, 1) weights, and the variance left in their labels.
    """
    k = neighbours.shape[1]
    for batch in batches(len(points), k * (k + points.shape[1]), CACHED_CELLS):
        offsets = sources[neighbours[batch]] - points[batch, None]
        lengths = np.square(offsets).sum(axis=2, keepdims=True)
        distances = offsets @ (-2 * offsets.transpose(0, 2, 1))
        distances += lengths
        distances += lengths.transpose(0, 2, 1)
        towards = setting.profile(lengths) + 1
        weights = np.linalg.solve(observed(setting.profile(distances), setting.noise), towards)
        explained = (weights * towards).sum(axis=(1, 2))
        yield batch, weights, setting.noise + np.maximum(2 - explained, 0)
