"""The convex program for the kernel's coefficients β: Eq. (12) of the paper, or Eq. (5)."""

from collections.abc import Iterator

import numpy as np

from msgl_core.arrays import Array
from msgl_core.graph.spectrum import Spectrum
from msgl_core.optim.frank_wolfe import Iterate, frank_wolfe
from msgl_core.optim.linear_program import LinearProgram
from msgl_core.optim.log_barrier import LogSum, LogSumPoint, minimum

MOST_WALLS = 256
GUARD_WEIGHT = 1e-4  # enough to keep the logarithm off the guards, too little to shape the kernel


class KernelProgram:
    """Minimise −Σ log g(λ_k) subject to g(λ_k) > 0, |βᵢ| ≤ a and qᵀβ = N.

    Where no β meets all of these, the program is `relaxed`: qᵀβ moves into the objective.

    Eigenvalues crowd near 1, where powers of λ are nearly parallel, so the solvers work in
    coordinates x with β = basis @ x, in which a unit step changes g by about 1 or β by about a.
    """

    def __init__(self, spectrum: Spectrum, moments: Array, mu: float, a: float) -> None:
        self.spectrum, self.a, self.mu, self.n_rows = spectrum, a, mu, spectrum.weights.sum()
        self.moments = moments
        degree = len(moments)
        nodes = np.append(spectrum.nodes, spectrum.guards)
        weights = np.append(spectrum.weights, np.full(len(spectrum.guards), GUARD_WEIGHT))
        powers = np.vander(nodes, degree + 1, increasing=True)[:, 1:]
        typical = powers * np.sqrt(weights / self.n_rows)[:, None]
        self._to_x = np.linalg.qr(np.vstack([typical, np.eye(degree) / a]), "r")
        self.basis = np.linalg.inv(self._to_x)
        self._responses, self._fit = powers @ self.basis, moments @ self.basis
        can_bind = np.flatnonzero(a * powers.sum(axis=1) > mu)
        self._walls = can_bind[_thinned(nodes[can_bind])]

        line = np.eye(degree)[0]
        needed = self.n_rows / moments[0] if moments[0] > 0 else np.inf
        start = self._to_x @ (needed * line) if needed <= a else self._interior(nodes, can_bind)
        self.relaxed = start is None
        offsets = np.full(len(powers), float(mu))
        self.start = LogSumPoint(
            LogSum(self._fit * self.relaxed, self._responses, offsets, weights),
            self._to_x @ (a * line) if start is None else start,
        )

    def beta(self, x: Array) -> Array:
        return np.clip(self.basis @ x, -self.a, self.a)

    def iterates(self, tolerance: float, max_iterations: int) -> Iterator[Iterate[LogSumPoint]]:
        program = LinearProgram(*self._polytope(self._walls, equality=not self.relaxed))

        def oracle(gradient: Array) -> Array:
            vertex = program.minimise(gradient)
            # HiGHS can fail at a high P with a huge a. The optimum bounds the gap just as well.
            return self.optimum().x if vertex is None else vertex

        return frank_wolfe(self.start, oracle, tolerance, max_iterations)

    def optimum(self) -> LogSumPoint:
        walls = np.vstack([self.basis, -self.basis])
        fixed = np.empty(0) if self.relaxed else self._fit[None]
        return minimum(self.start, walls, np.full(len(walls), float(self.a)), fixed)

    def _polytope(self, positive_at: Array, equality: bool) -> tuple[Array, Array, Array]:
        """Its rows and their lower and upper bounds: positivity, the box, then the equality."""
        positive, box = self._responses[positive_at], np.ones(len(self.basis))
        fit_rows, fit = ([self._fit], [self.n_rows]) if equality else ([], [])
        return (
            np.vstack([positive, self.basis / self.a, *fit_rows]),
            np.concatenate([np.full(len(positive), -self.mu), -box, fit]),
            np.concatenate([np.full(len(positive), np.inf), box, fit]),
        )

    def _interior(self, nodes: Array, can_bind: Array) -> Array | None:
        """The feasible x with the largest margin t ≤ a in g(λ_k) ≥ t λ_k, if that is positive."""
        rows, lower, upper = self._polytope(can_bind, equality=True)
        margin = np.zeros(len(rows))
        margin[: len(can_bind)] = -nodes[can_bind]
        only_margin = np.eye(len(self.basis) + 1)[-1]
        rows = np.vstack([np.column_stack([rows, margin]), only_margin])
        program = LinearProgram(rows, np.append(lower, 0), np.append(upper, self.a))
        best = program.minimise(-only_margin)
        if best is None or best[-1] <= 0 or (self._responses @ best[:-1]).min() <= -self.mu:
            return None
        return best[:-1]


def _thinned(nodes: Array) -> Array:
    """Indexes of the nodes at which the linear program holds the kernel positive.

    Of a crowd of nodes the outer two are enough, as the line search still respects them all.
    """
    order = nodes.argsort()
    if len(nodes) <= MOST_WALLS:
        return order
    bins = np.digitize(nodes[order], np.linspace(nodes.min(), nodes.max(), MOST_WALLS // 2))
    return order[(np.diff(bins, prepend=-1) > 0) | (np.diff(bins, append=MOST_WALLS) > 0)]
