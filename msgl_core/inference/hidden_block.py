"""Solves 𝓛_uu X = B on the hidden rows u, by whichever way is quicker."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve
from scipy.sparse.linalg import LinearOperator, cg

from msgl_core.arrays import Array
from msgl_core.graph.batches import signal_batches
from msgl_core.graph.graph import Graph
from msgl_core.graph.plan import MAX_EXACT_ROWS
from msgl_core.inference.coarse import preconditioner
from msgl_core.kernels.kernel import Kernel

ROUGH, USUAL, TIGHTEST = 1e-2, 1e-5, 1e-10  # relative residuals
TYPICAL_ITERATIONS = 12
MAX_WORK = 2e11  # multiplications, for a graph too large to factor
MIN_ITERATIONS, MAX_ITERATIONS = 100, 1_500


class HiddenBlock:
    """Conjugate gradients get as long as factoring 𝓛_uu would take; after that it is factored."""

    def __init__(
        self, graph: Graph, kernel: Kernel, hidden: Array, tolerance: float = USUAL
    ) -> None:
        self._graph, self._kernel, self._tolerance = graph, kernel, tolerance
        self.rows = np.flatnonzero(hidden)
        self._can_factor = len(graph) <= MAX_EXACT_ROWS
        self._factored: tuple[Array, bool] | None = None
        self.converged = True
        """False once a solve has run out of iterations."""

    def solve(self, sources: Array) -> Array:
        """Columns go through in batches that share each product with the graph."""
        cap, solution = self._iteration_cap(sources.shape[1]), np.empty_like(sources)
        for batch in signal_batches(len(self._graph), sources.shape[1]):
            part, converged = sources[:, batch], False
            if cap and not self._factored:
                solution[:, batch], converged = self._iterate(part, cap)
            if self._can_factor and not converged:
                self._factored = self._factored or self._factor()
                solution[:, batch] = cho_solve(self._factored, part, check_finite=False)
            elif not converged:
                self.converged = False
        return solution

    def _iteration_cap(self, n_signals: int) -> int:
        degree, size = self._kernel.degree, len(self.rows)
        product = self._graph.product_cost
        iteration = max(degree * product * n_signals, 1)
        if not self._can_factor:
            return int(np.clip(MAX_WORK / iteration, MIN_ITERATIONS, MAX_ITERATIONS))
        factoring = size * ((degree - 1) * product + 60 * len(self._graph)) + size**3 / 4
        cap = int(factoring / (2 * iteration + 500_000))  # rough costs, in multiplications
        solves = 1 if degree == 1 else 3  # a polynomial kernel is seldom the last on its graph
        return cap if cap >= solves * TYPICAL_ITERATIONS else 0

    def _iterate(self, sources: Array, cap: int) -> tuple[Array, bool]:
        """Where it is affordable, goes on until even the faintest row's score can be trusted."""

        def times(flat: Array) -> Array:
            signals = np.zeros((len(self._graph), sources.shape[1]))
            signals[self.rows] = flat.reshape(sources.shape)
            return self._kernel.apply(self._graph, signals)[self.rows].ravel()

        operator = LinearOperator((sources.size,) * 2, times, dtype=float)
        options: dict[str, Any] = {"maxiter": cap}
        if inverse := self._preconditioner:
            options["M"] = LinearOperator(
                operator.shape, lambda flat: inverse(flat.reshape(sources.shape)), dtype=float
            )
        flat, capped = cg(operator, sources.ravel(), rtol=self._tolerance, **options)
        needed = max(1e-2 * np.abs(flat.reshape(sources.shape)).max(axis=1).min(), TIGHTEST)
        if self._can_factor and needed < self._tolerance < ROUGH and not capped:
            flat, capped = cg(operator, sources.ravel(), flat, rtol=needed, **options)
        return flat.reshape(sources.shape), not capped

    @cached_property
    def _preconditioner(self) -> Callable[[Array], Array] | None:
        """A dense graph is so well connected that it needs none."""
        return preconditioner(self._graph, self._kernel, self.rows) if self._graph.sparse else None

    def _factor(self) -> tuple[Array, bool]:
        block = self._kernel.block(self._graph, self.rows)
        diagonal = block.diagonal().copy()
        # Where g's smallest value is lost in rounding, it is raised until it is not.
        for shift in np.abs(diagonal).max() * np.logspace(-15, 5, 11):
            np.fill_diagonal(block, diagonal + shift)
            with suppress(LinAlgError):
                return cho_factor(block.T, lower=True, check_finite=False)
        raise LinAlgError("The kernel is not finite.")
