"""A neighbour graph, and the ways in which a few labels are spread over it.

Scores are (nodes, classes). Unit scores sum to 0 in each row and have a mean square of 1.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import splu
from scipy.special import softmax

from msgl_core.arrays import Array
from msgl_core.graph.builders import LocalPairs
from msgl_core.graph.graph import Graph

FAINTEST = 5.0  # no edge weighs under exp(−5), or an outlier's label would dwarf the others
NEAR_LEAK, FAR_LEAK = 5e-3, 1e-5
DEGREE = 30  # of the polynomial that stands for the near solve
SLOW = 0.02  # the share of noise left by the near solve, below which it already reaches every node
SHARPNESS = 4.0
ROUNDS, WALK, ANCHOR = 3, 5, 0.3


class MutualPairs(LocalPairs):
    """An edge that only one end chose, as when it bridges two clusters, counts for a third."""

    dimension: float
    """Of the rows around a row, from how its neighbours' distances grow (Levina and Bickel)."""

    def _calibrate(self, distances: Array) -> None:
        super()._calibrate(distances)
        apart = distances[distances[:, 0] > 1e-12]
        growth = np.log(apart[:, -1:] / apart[:, :-1]).mean() if apart[:, 1:].size else 0
        self.dimension = 2 / growth if growth > 0 else np.inf

    def _exponents(self, distances: Array, rows: Array) -> Array:
        return np.minimum(super()._exponents(distances, rows), FAINTEST)

    def _symmetric(self, weights: csr_array) -> csr_array:
        return (weights + weights.T + weights.minimum(weights.T)) / 3


@dataclass(frozen=True, eq=False)
class Seeds:
    rows: Array
    classes: Array
    """One-hot."""

    def shares(self, scores: Array) -> Array:
        """A softmax of unit scores, with the seeds held at their classes."""
        shares = self.softmax(SHARPNESS * scores)
        shares[self.rows] = self.classes
        return shares

    def softmax(self, logits: Array) -> Array:
        """Over the classes that have a seed."""
        return softmax(np.where(self.classes.any(axis=0), logits, -np.inf), axis=1)


class Spreading:
    """In single precision. `weights` are symmetric, with an edge at every node."""

    def __init__(self, weights: csr_array) -> None:
        self.weights, graph = weights, Graph(weights)
        self.components = graph.components
        self._affinity = graph.affinity.astype(np.float32)
        self._roots = graph.root_degrees.astype(np.float32)[:, None]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_factor"}

    def potentials(self, seeds: Seeds, solve: Callable[[Array], Array]) -> Array:
        """Unit scores: Poisson's u = solve(centred seeds), plus the smoother solve(Du)."""
        degrees = np.square(self._roots)
        sources = np.zeros((len(degrees), seeds.classes.shape[1]), np.float32)
        sources[seeds.rows] = seeds.classes - seeds.classes.mean(axis=0)
        once = solve(sources)
        once -= np.average(once, axis=0, weights=degrees[:, 0])
        return unit(_standardised(once) + _standardised(solve(once * degrees)))

    def solve_near(self, sources: Array) -> Array:
        """(D − A + εD)⁻¹ sources, by Chebyshev iteration: a fixed polynomial in L."""
        residual, centre = sources / self._roots, 1 + NEAR_LEAK
        move, ratio = residual / centre, 1 / centre
        total = move.copy()
        for _ in range(DEGREE):
            residual -= centre * move - self._affinity @ move
            last, ratio = ratio, 1 / (2 * centre - ratio)
            move = ratio * last * move + 2 * ratio * residual
            total += move
        return total / self._roots

    def solve_far(self, sources: Array) -> Array:
        """The same with a far smaller ε, by a sparse factorisation."""
        return self._factor.solve(sources.astype(float)).astype(np.float32)

    @cached_property
    def is_long(self) -> bool:
        """Whether it has modes too slow for `solve_near`. Only such a graph factors cheaply."""
        noise = np.random.default_rng(0).standard_normal((len(self._roots), 4), np.float32)
        noise -= self._roots * (self._roots.T @ noise) / np.vdot(self._roots, self._roots)
        left = NEAR_LEAK * self._roots * self.solve_near(self._roots * noise)
        return bool(np.linalg.norm(left) > SLOW * np.linalg.norm(noise))

    def settle(self, start: Array, seeds: Seeds, hold_sizes: bool = False) -> Array:
        """Thresholds and diffuses in turn, which moves the borders to where edges are few.

        `hold_sizes` keeps each class near its share of the seeds.
        """
        scores = start
        for _ in range(ROUNDS):
            shares = seeds.shares(scores) * self._roots
            for _ in range(WALK):
                shares = self._affinity @ shares
            shares /= self._roots
            if hold_sizes:
                shares += seeds.classes.mean(axis=0) - shares.mean(axis=0)
            scores = (1 - ANCHOR) * unit(shares) + ANCHOR * start
        return scores

    @cached_property
    def _factor(self) -> Any:
        matrix = (diags_array((1 + FAR_LEAK) * self.weights.sum(axis=1)) - self.weights).tocsc()
        return splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})


def cut(edges: csr_array, scores: Array, seeds: Seeds) -> float:
    """The mean over classes of the share of their edges that lead to another class."""
    classes = scores.argmax(axis=1)
    classes[seeds.rows] = seeds.classes.argmax(axis=1)
    starts = np.repeat(classes, np.diff(edges.indptr))
    leaving, every = np.bincount(starts, starts != classes[edges.indices]), np.bincount(starts)
    return float(np.mean(leaving[every > 0] / every[every > 0]))


def unit(scores: Array) -> Array:
    centred = scores - scores.mean(axis=1, keepdims=True)
    return centred / (np.sqrt(np.mean(np.square(centred))) + 1e-20)


def _standardised(scores: Array) -> Array:
    return (scores - scores.mean(axis=0)) / (scores.std(axis=0) + 1e-20)
