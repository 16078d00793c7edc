"""A weighted graph, through its normalised Laplacian L = I − D^(−1/2) A D^(−1/2)."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg.blas import dsymv
from scipy.sparse import csr_array, issparse
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee

from msgl_core.arrays import Array
from msgl_core.graph.batches import CACHED_CELLS, batches
from msgl_core.graph.builders import Builder
from msgl_core.graph.plan import AUTO_EXACT_ROWS
from msgl_core.graph.quadrature import estimated_spectrum
from msgl_core.graph.spectrum import Spectrum, exact_spectrum
from msgl_core.memo import Memo

FEW_SIGNALS = 5  # up to here, reading half the matrix for each signal beats one matrix product
CACHED_ROWS = 50_000
SPARSE_ENTRY_COST = 15  # a stored entry takes as long to multiply as this many dense ones


class Graph:
    """`weights` are symmetric and non-negative with a zero diagonal, dense or sparse.

    A `Builder` may stand for its weights, and then new rows can be joined to the graph too.
    `exact` asks for every eigenvalue in place of an estimate; by default, a small graph does.
    A `rough` estimate takes fewer probes.
    """

    def __init__(self, weights: Any, exact: bool | None = None, rough: bool = False) -> None:
        self._rough = rough
        self.builder = weights if isinstance(weights, Builder) else None
        if self.builder:
            weights = self.builder.weights()
        elif issparse(weights):
            weights = csr_array(weights, dtype=float, copy=True)
        else:
            weights = np.array(weights, dtype=float)
        self.sparse = issparse(weights)
        if self.sparse:
            weights.sort_indices()  # or SciPy would do so later, and sums would round differently
        self.root_degrees = np.sqrt(weights @ np.ones(weights.shape[0]))
        self.exact = len(self) <= AUTO_EXACT_ROWS if exact is None else exact
        self.notes = self.builder.notes if self.builder else ()
        self.shared = Memo()
        """Work that is kept for as long as this graph is."""
        vars(self)["affinity"] = _scaled(weights, reciprocal(self.root_degrees))

    def __len__(self) -> int:
        return len(self.root_degrees)

    def __getstate__(self) -> dict[str, Any]:
        """A copy leaves behind an N × N array that its builder can make again."""
        dropped = "affinity" if self.builder and not self.sparse else None
        return {name: value for name, value in vars(self).items() if name != dropped}

    @cached_property
    def affinity(self) -> Any:
        """S = I − L."""
        assert self.builder
        return _scaled(self.builder.weights(), reciprocal(self.root_degrees))

    @property
    def weights(self) -> Any:
        """A new copy of A."""
        return _scaled(self.affinity.copy(), self.root_degrees)

    def affinity_times(self, signals: Array) -> Array:
        if self.sparse:
            if signals.size <= CACHED_CELLS and len(signals) <= CACHED_ROWS:
                return self.affinity @ signals
            # Large signals outgrow the cache, unless the rows are ordered to keep neighbours close.
            order, back, banded = self.shared("banded", self._banded)
            return (banded @ signals.take(order, axis=0)).take(back, axis=0)
        if signals.ndim == 1:
            return dsymv(1.0, self.affinity.T, signals, lower=True)
        if not 0 < signals.shape[1] <= FEW_SIGNALS:
            return (signals.T @ self.affinity).T
        return np.array([self.affinity_times(signal) for signal in signals.T]).T

    def laplacian_times(self, signals: Array) -> Array:
        return signals - self.affinity_times(signals)

    def laplacian_columns(self, columns: Array) -> Array:
        block = -self.affinity[columns]
        block = block.toarray() if self.sparse else block
        block[np.arange(len(columns)), columns] = 1
        return block.T

    @property
    def product_cost(self) -> int:
        """The work of `laplacian_times` for each signal, in dense multiplications."""
        return self.affinity.size * (SPARSE_ENTRY_COST if self.sparse else 1)

    @property
    def components(self) -> Array:
        """(rows,) the number of each row's connected piece."""
        return self.shared("components", lambda: connected_components(self.affinity > 0, False)[1])

    @property
    def spectrum(self) -> Spectrum:
        return self.exact_spectrum if self.exact else self.shared("estimate", self._estimate)

    @property
    def exact_spectrum(self) -> Spectrum:
        return self.shared("eigenvalues", lambda: exact_spectrum(self.affinity))

    def _estimate(self) -> Spectrum:
        entries = self.affinity.data if self.sparse else self.affinity.ravel()
        return estimated_spectrum(
            self.affinity_times, self.root_degrees, entries @ entries, self._rough
        )

    def _banded(self) -> tuple[Array, Array, csr_array]:
        order = reverse_cuthill_mckee(self.affinity, symmetric_mode=True)
        return order, order.argsort(), self.affinity[order][:, order]


def reciprocal(root_degrees: Array) -> Array:
    """1 / root_degrees, and 0 for a row with no edge."""
    return 1 / np.where(root_degrees > 0, root_degrees, np.inf)


def _scaled(matrix: Any, factors: Array) -> Any:
    """diag(factors) · matrix · diag(factors), in place."""
    if issparse(matrix):
        matrix.data *= np.repeat(factors, np.diff(matrix.indptr)) * factors[matrix.indices]
    else:
        for rows in batches(len(matrix), len(matrix), CACHED_CELLS):
            matrix[rows] *= np.outer(factors[rows], factors)
    return matrix
