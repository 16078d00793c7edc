"""The signals that Auto blends on a network."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import dijkstra
from sklearn.kernel_approximation import Nystroem

from msgl_core.arrays import Array
from msgl_core.graph.components import MOST_CELLS, Components
from msgl_core.graph.graph import Graph
from msgl_core.methods.auto.network.filters import feature_filters, filtered, label_filters
from msgl_core.methods.auto.network.folds import Folds
from msgl_core.methods.auto.network.regression import Regression
from msgl_core.problem import Problem

FEATURE_DEGREE = 16
USUAL_DEGREE, MOST_DEGREE = 40, 1000
MULTIPLICATIONS = 2e9  # past which the degree is only what it takes to reach every node
LANDMARKS = 64
NEAR_FLOOR = 0.1
PRIORS = {"far even": 0.5, "far odd": 0.5, "own": 0.2, "even": 0.2, "near": 0.5, "far": 1.0}
"""Before any label is checked, edges are expected to join like with like."""
NEIGHBOUR_PRIOR = 0.3
REFITTED = "own", "curved", "even", "near", "far"


@dataclass(frozen=True, eq=False)
class Term:
    name: str
    signal: Array
    """(nodes, copies, columns)."""
    prior: float
    signed: bool = False


class Terms:
    def __init__(self, problem: Problem) -> None:
        assert problem.adjacency is not None
        self.folds = Folds(problem.target)
        self._affinity = Graph(problem.adjacency / (problem.adjacency.max() or 1)).affinity
        self._single = self._affinity.astype(np.float32)
        labelled = np.flatnonzero(problem.labelled)
        hops = dijkstra(self._affinity, indices=labelled, unweighted=True, min_only=True)
        self.filters = label_filters(self._degree(hops[np.isfinite(hops)].max()))
        self.reached = hops < len(self.filters["far odd"])
        self.components = Components(problem.features) if problem.features.shape[1] else None
        self.regressions: dict[str, Regression] = {}
        if self.components:
            filters = feature_filters(FEATURE_DEGREE)
            views = filtered(self._single, filters, self.components.values) | self._curved()
            self.regressions = {name: Regression(views.pop(name), self.folds) for name in [*views]}

    def of_labels(self) -> list[Term]:
        """h(S)Y / h(S)1: the labels' mean, weighted by the walks that reach each node."""
        folds = self.folds
        sources = np.concatenate([folds.labels(), folds.seen[..., None]], axis=2, dtype=float)
        spread = filtered(self._affinity, self.filters, sources)
        terms = []
        for reach in "near", "far":
            mass = spread[f"{reach} even"][..., -1:] + spread[f"{reach} odd"][..., -1:]
            mass = _floored(mass, reach)
            for name in f"{reach} even", f"{reach} odd":
                means = (spread.pop(name)[..., :-1] / mass).astype(np.float32)
                signal = means - means[self.reached].mean(axis=0) * self.reached[:, None, None]
                terms.append(Term(name, signal, PRIORS.get(name, 0), name.endswith("odd")))
        return terms

    def of_features(self) -> list[Term]:
        labels = self.folds.labels()
        return [
            Term(name, regression.from_labels(labels), PRIORS.get(name, 0))
            for name, regression in self.regressions.items()
        ]

    def of_beliefs(self, scores: Array, shares: dict[str, float]) -> list[Term]:
        """The last scores, and what neighbours and features make of them.

        `shares` are the regressions' parts in the first blend, and serve as their priors.
        """
        beliefs = self.folds.beliefs(scores)
        if not self.regressions:
            beliefs[~self.reached] = 0
        flat = beliefs.reshape(len(beliefs), -1)
        near = self._single @ flat
        echo = self._single.power(2).sum(axis=1)[:, None] * flat  # of walks there and back
        terms = [
            Term("last", scores, 1.0),
            Term("one hop", near.reshape(beliefs.shape), NEIGHBOUR_PRIOR, signed=True),
            Term("two hops", (self._single @ near - echo).reshape(beliefs.shape), NEIGHBOUR_PRIOR),
            Term("who joins whom", self._compatible(near.reshape(beliefs.shape), beliefs), 0),
        ]
        refitted = [name for name in REFITTED if name in self.regressions]
        return terms + [
            Term(name, self.regressions[name].from_beliefs(beliefs), shares[name])
            for name in refitted
        ]

    def influence(self, weights: dict[str, float], row: int) -> Array:
        """Each label's weight in a blend of `of_labels` and `of_features`, centring aside."""
        labelled = self.folds.target.labelled
        sources = np.column_stack([np.arange(len(labelled)) == row, labelled]).astype(float)
        spread, total = filtered(self._affinity, self.filters, sources), np.zeros(len(labelled))
        for reach in "near", "far":
            mass = _floored((spread[f"{reach} even"] + spread[f"{reach} odd"])[:, 1], reach)[row]
            for name in f"{reach} even", f"{reach} odd":
                total += weights[name] * spread[name][:, 0] * labelled / mass
        for name, regression in self.regressions.items():
            total[labelled] += weights.get(name, 0) * regression.influence(row)
        return total

    def _compatible(self, around: Array, beliefs: Array) -> Array:
        """Each copy's beliefs, regressed on its neighbours' mean belief and on the log degree.

        The coefficients say which classes join which, however unevenly.
        """
        means = around / np.maximum(self._single.sum(axis=1), 1e-6)[:, None, None]
        ties = np.log1p(np.diff(self._single.indptr), dtype=np.float32)[:, None, None]
        design = np.dstack([means, ties.repeat(beliefs.shape[1], axis=1)]).swapaxes(0, 1)
        design = design - design.mean(axis=1, keepdims=True)
        gram = design.mT @ design + np.eye(design.shape[2], dtype=np.float32)
        fitted = design @ np.linalg.solve(gram, design.mT @ beliefs.swapaxes(0, 1))
        return fitted.swapaxes(0, 1) * self.reached[:, None, None]

    def _degree(self, farthest: float) -> int:
        cost = max(self._affinity.nnz, 1) * self.folds.seen.shape[1] * self.folds.known.shape[1]
        affordable = min(max(USUAL_DEGREE, 4 * farthest), MULTIPLICATIONS / cost)
        return int(min(max(affordable, farthest + 2, 8), MOST_DEGREE))

    def _curved(self) -> dict[str, Array]:
        """Gaussian bumps around landmarks, for classes that no plane separates."""
        assert self.components
        values = self.components.values
        if self.components.are_words or len(values) * LANDMARKS > MOST_CELLS:
            return {}
        bumps = Nystroem(
            gamma=1 / values.shape[1], n_components=min(LANDMARKS, len(values)), random_state=0
        )
        return {"curved": bumps.fit_transform(values)}


def _floored(mass: Array, reach: str) -> Array:
    """A near filter's answer fades with distance from the labels. A far one's does not."""
    return mass + (NEAR_FLOOR * mass.mean(axis=0) if reach == "near" else 0) + np.finfo(float).tiny
