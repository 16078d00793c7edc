"""The harmonic solution Y_u = −𝓛_uu⁻¹ 𝓛_ul Y_l, and its extension to rows outside the graph."""

from functools import cached_property

import numpy as np

from msgl_core.arrays import Array
from msgl_core.errors import InputError
from msgl_core.graph.batches import signal_batches
from msgl_core.graph.builders import nearest_mean
from msgl_core.graph.graph import Graph, reciprocal
from msgl_core.inference.hidden_block import ROUGH, USUAL, HiddenBlock
from msgl_core.kernels.kernel import Kernel
from msgl_core.targets import Target

FAINT = 1e-7  # a score this small is beneath the solver's accuracy: no label has reached the row


class HarmonicField:
    """The smoothest signal under a kernel that agrees with the visible labels.

    The combinatorial Laplacian is D^(1/2) L D^(1/2), so its field is that of L in other units.
    A numeric target always takes those units, in which a constant is smooth.
    """

    combinatorial = False
    tolerance = USUAL

    def __init__(
        self,
        graph: Graph,
        kernel: Kernel,
        target: Target,
        combinatorial: bool = False,
        rough: bool = False,
    ) -> None:
        """A `rough` field is solved only as far as deciding most rows needs."""
        self.graph, self.kernel, self.target, self._rough = graph, kernel, target, rough
        self.combinatorial |= combinatorial or target.continuous
        self.units = graph.root_degrees if self.combinatorial else np.ones(len(graph))
        self.signal, self.converged = self._solve()
        hidden = ~target.labelled
        self.unreached = hidden & self._faint_rows()
        self.values = self.signal * reciprocal(self.units[:, None])
        self.scores = np.where(hidden[:, None], self._scores(self.values), target.signal)
        if self.unreached.any():
            self.scores[self.unreached] = self._fallback(self._points[self.unreached])
        self.estimates = target.estimates(self.scores)

    @property
    def notes(self) -> tuple[str, ...]:
        notes = list(self.graph.notes)
        if not self.converged:
            notes.append(
                "Conjugate gradients stopped at their cap, so rows far from every label are less "
                "certain. More labels, more neighbours, a smaller γ or a lower P would help."
            )
        if self.unreached.any():
            source = "nearest rows that have one" if self._points.size else "labels on average"
            notes.append(
                f"No label reaches {self.unreached.sum():,} of the rows through the graph, so they "
                f"take the answer of the {source}."
            )
        return tuple(notes)

    def extend(self, features: Array) -> Array:
        """Each new row is joined to the graph by itself, and made harmonic there."""
        if not (self.graph.builder and self._points.size):
            raise InputError("This graph has no features, so new rows cannot be joined to it.")
        points = self.graph.builder.embedding(features)
        scores, degrees = self.graph.builder.average(points, self._pull)
        root_degrees = np.sqrt(degrees)[:, None]
        scores *= root_degrees > FAINT if self.combinatorial else root_degrees
        faint = _sizes(scores) <= FAINT
        if faint.any():
            scores[faint] = self._fallback(points[faint])
        return self.target.estimates(scores)

    def influence(self, row: int) -> Array:
        return self._influence(1.0 * (np.arange(len(self.graph)) == row))

    def _solve(self) -> tuple[Array, bool]:
        """The field in L's units, and whether the solver converged."""
        hidden, signal = ~self.target.labelled, self.target.signal * self.units[:, None]
        block = HiddenBlock(
            self.graph, self.kernel, hidden, ROUGH if self._rough else self.tolerance
        )
        if hidden.any():
            signal[hidden] = block.solve(-_applied(self.kernel, self.graph, signal)[hidden])
        return signal, block.converged

    def _faint_rows(self) -> Array:
        """Not those whose neighbours' scores are strong and cancel, as midway between labels."""
        sizes = _sizes(self.signal)
        largest = sizes[self.target.labelled].max()
        faint = sizes <= FAINT * largest
        if faint.any():
            faint &= self.graph.affinity_times(sizes) <= np.sqrt(FAINT) * largest
        return faint

    def _scores(self, values: Array) -> Array:
        """An affine map of each row's values in the field."""
        return values

    def _influence(self, mix: Array) -> Array:
        """The labels' weights in mixᵀY, for a mix of hidden rows: −mixᵀ 𝓛_uu⁻¹ 𝓛_ul."""
        hidden, weights = ~self.target.labelled, (mix * reciprocal(self.units))[:, None]
        weights[hidden] = HiddenBlock(self.graph, self.kernel, hidden).solve(weights[hidden])
        return np.where(hidden, 0, -self.kernel.apply(self.graph, weights)[:, 0] * self.units)

    @property
    def _points(self) -> Array:
        return self.graph.builder.points if self.graph.builder else np.empty((len(self.graph), 0))

    @cached_property
    def _pull(self) -> Array:
        """What each row adds to a neighbour's score, per unit of weight.

        With g(λ) = g(1) + (λ − 1) h(λ), a hidden row's equation is g(1) y = S h(L) Y.
        """
        at_one = max(abs(self.kernel.response(np.ones(1))[0]), FAINT)
        pull = _applied(self.kernel.quotient(), self.graph, self.signal)
        return self._scores(pull * (reciprocal(self.graph.root_degrees)[:, None] / at_one))

    def _fallback(self, points: Array) -> Array:
        """Scores for points that no label reaches."""
        if not points.size:
            return self.target.signal[self.target.labelled].mean(axis=0)
        return nearest_mean(self._points[~self.unreached], self.scores[~self.unreached], points)


def _applied(kernel: Kernel, graph: Graph, signals: Array) -> Array:
    parts = (signals[:, batch] for batch in signal_batches(*signals.shape))
    return np.hstack([kernel.apply(graph, part) for part in parts])


def _sizes(scores: Array) -> Array:
    """Each row's largest entry in magnitude."""
    return np.maximum(scores.max(axis=1), -scores.min(axis=1))
