"""Losses of a whole matrix of distances. With several batches of rows, they are summed."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from msgl_core.arrays import Array
from msgl_core.errors import InputError
from msgl_core.metric.objective import Evaluation, Objective
from msgl_core.metric.pairs import Pairs, centred
from msgl_core.metric.rows import Rows

LossFunction = Callable[[Array, Array], tuple[float, Array]]
"""f(d, same) → (value, ∂value/∂d), of n × n squared distances and n × n "same class" flags."""
Loss = Callable[[Array], tuple[float, Array]]
"""The same for one batch, whose classes it knows. It may overwrite d."""

PROBES, PROBE_STEP = 3, 0.01
MISMATCH = 0.75  # of the larger: the two differ in sign, or more than fourfold
ROUNDING = 1e-6  # of the value, which may have been found in single precision


@dataclass(frozen=True, eq=False)
class Batch:
    same: Array
    signal: Array
    euclidean: Array
    """The squared distances under M = I."""

    @property
    def like(self) -> Array:
        """The pairs of two different rows of one class."""
        return self.same & ~np.eye(len(self.same), dtype=bool)


class BatchLoss(Objective):
    def __init__(self, rows: Rows) -> None:
        batches, points = rows.batches, centred(rows.features, rows.gamma)
        labels, signal = rows.labels, rows.signal
        self.pairs = Pairs([(points[batch], points[batch]) for batch in batches])
        euclidean = self._matrices(self.pairs.forms(lambda points: (points, points)))
        self._losses = [
            self.loss_on(Batch(labels[batch, None] == labels[batch], signal[batch], distances))
            for batch, distances in zip(batches, euclidean, strict=True)
        ]

    @abstractmethod
    def loss_on(self, batch: Batch) -> Loss: ...

    def evaluate(self, distances: Array) -> Evaluation:
        total, weights = 0.0, np.empty_like(distances)
        parts = zip(self._losses, self._matrices(distances), self.pairs.split(weights), strict=True)
        for loss, matrix, part in parts:
            value, slopes = loss(matrix)
            total += value
            np.negative(slopes, out=part)
            np.fill_diagonal(part, 0)
        return float(total), weights

    def _matrices(self, distances: Array) -> list[Array]:
        """A copy for each batch, cleared of what rounding leaves below 0 and on the diagonal."""
        matrices = list(self.pairs.split(np.maximum(distances, 0)))
        for matrix in matrices:
            np.fill_diagonal(matrix, 0)
        return matrices


class UserLoss(BatchLoss):
    """Any f(d, same), with its answers checked."""

    convex = False

    def __init__(self, rows: Rows, function: LossFunction, title: str) -> None:
        self._function, self.title = function, title
        super().__init__(rows)
        self._check_derivative()

    def loss_on(self, batch: Batch) -> Loss:
        return lambda d: self._checked(self._function(d, batch.same.copy()), d.shape)

    def _check_derivative(self) -> None:
        """Refuses one that is far from the value's change on each of a few small steps near M = I.

        The steps are random, to break ties. Any slope between those at a step's two ends will do,
        since a kink may lie between them.
        """
        rng, size = np.random.default_rng(0), self.pairs.n_features

        def distances(low: float, high: float) -> Array:
            diagonal = rng.uniform(low, high, size)
            return self.pairs.forms(lambda points: (points, points * diagonal))

        for _ in range(PROBES):
            start, step = distances(0.9, 1.1), distances(0, PROBE_STEP)
            before, after = self.evaluate(start), self.evaluate(start + step)
            change = after[0] - before[0]
            least, most = sorted(self.along(end, step)[0] for end in (before, after))
            claim = min(max(change, least), most)
            allowed = MISMATCH * max(abs(change), abs(claim)) + ROUNDING * abs(before[0])
            if abs(change - claim) <= allowed:
                return
        raise InputError(
            f"The objective {self.title} returns a derivative that does not fit its value. A small "
            f"change in d moved the value by {change:.3g}, and the derivative gives {claim:.3g}. "
            "Check its sign and its factors."
        )

    def _checked(self, answer: tuple[float, Array], shape: tuple[int, ...]) -> tuple[float, Array]:
        name = f"The objective {self.title}"
        try:
            value, slopes = (np.asarray(part, dtype=float) for part in answer)
        except TypeError, ValueError:
            raise InputError(f"{name} must return its value and its derivative by d.") from None
        if value.shape != () or slopes.shape != shape:
            raise InputError(
                f"{name} must return one number and a derivative of d's shape, {shape}. "
                f"It returned the shapes {value.shape} and {slopes.shape}."
            )
        finite = np.isfinite(slopes)
        np.fill_diagonal(finite, True)  # d_aa is 0 under every M, so its derivative is not used
        if not (np.isfinite(value) and finite.all()):
            part = "derivative" if np.isfinite(value) else "value"
            raise InputError(
                f"{name} returned NaN or infinity in its {part}. A distance can be 0 or very "
                "large, so guard any root, logarithm, division or exponential."
            )
        return float(value), slopes
