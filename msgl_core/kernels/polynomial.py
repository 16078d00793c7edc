"""The polynomial kernel 𝓛 = Σᵢ βᵢ Lⁱ + μI."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial.polynomial import polyval

from msgl_core.arrays import Array, digest
from msgl_core.graph.batches import batches, signal_batches
from msgl_core.graph.graph import Graph

KEPT_CELLS = 20_000_000  # of the powers of L that a graph keeps
KEPT_BLOCKS = 11  # the test rows, and ten validation folds


@dataclass(frozen=True, eq=False)
class Polynomial:
    beta: Array
    mu: float

    @property
    def coefficients(self) -> Array:
        return np.concatenate([[self.mu], self.beta])

    @property
    def degree(self) -> int:
        return len(self.beta)

    def response(self, eigenvalues: Array) -> Array:
        return polyval(eigenvalues, self.coefficients)

    def apply(self, graph: Graph, signals: Array) -> Array:
        """By Horner's rule, so no power of L is formed."""
        *lower, highest = self.coefficients
        result = highest * signals
        for coefficient in reversed(lower):
            result = graph.laplacian_times(result) + coefficient * signals
        return result

    def block(self, graph: Graph, rows: Array) -> Array:
        """The graph keeps the powers' blocks if they fit, so the next kernel costs only a sum."""
        size = len(rows)
        if keep := min(KEPT_CELLS // (self.degree * size**2 + size * len(graph)), KEPT_BLOCKS):
            key = "powers", digest(rows), self.degree
            powers = graph.shared(key, lambda: _powers(graph, rows, rows, self.degree), keep)
            block = np.tensordot(self.beta, powers, 1)
        else:
            block = np.empty((size, size))
            for part in batches(size, self.degree * size + len(graph), KEPT_CELLS):
                powers = _powers(graph, rows[part], rows, self.degree)
                block[part] = np.tensordot(self.beta, powers, 1)
        block[np.diag_indices(size)] += self.mu
        return block

    def quotient(self) -> Polynomial:
        sums = np.cumsum(self.beta[::-1])[::-1]
        return Polynomial(sums[1:], sums[0])


PLAIN = Polynomial(np.ones(1), 1e-8)
"""The Laplacian itself, made definite."""


def moments(graph: Graph, signals: Array, degree: int) -> Array:
    """qᵢ = tr(Yᵀ Lⁱ Y) for i = 1 … degree, from half as many products with L."""
    totals = np.zeros(degree + 1)
    for batch in signal_batches(*signals.shape):
        power = signals[:, batch]
        for i in range(0, degree, 2):
            power, previous = graph.laplacian_times(power), power
            totals[i : i + 2] += np.vdot(previous, power), np.vdot(power, power)
    return totals[:degree]


def _powers(graph: Graph, rows: Array, columns: Array, count: int) -> Array:
    """Lⁱ on these rows and columns, for i = 1 … count."""
    whole, powers = graph.laplacian_columns(rows), np.empty((count, len(rows), len(columns)))
    for index, power in enumerate(powers):
        whole = graph.laplacian_times(whole) if index else whole
        np.take(whole.T, columns, axis=1, out=power, mode="clip")
    return powers
