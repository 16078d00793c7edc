"""Every signal is carried once for each held-out fold, so that each stage can be checked."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from msgl_core.arrays import Array
from msgl_core.errors import InputError
from msgl_core.targets import Classes, Target

MOST_FOLDS = 8
ENOUGH_CHECKED = 2_000
COMFORTABLE_CELLS = 4_000_000
MOST_CELLS = 10_000_000
"""Nodes times classes."""
PRIOR_SPREAD = 0.7
SHARPENING = 1.5
SIZE_ROUNDS = 2


class Folds:
    """Signals are (nodes, copies, columns). The last copy sees every label."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.known = target.values.astype(np.float32)
        if self.known.size > MOST_CELLS:
            raise InputError(
                f"On a network, Auto takes up to {MOST_CELLS:,} nodes times classes, and this has "
                f"{self.known.size:,}. Merge rare classes, or choose Poisson learning."
            )
        self.held_out = _held_out(target, max(COMFORTABLE_CELLS // self.known.size - 1, 2))
        self.seen = np.repeat(target.labelled[:, None], len(self.held_out) + 1, axis=1)
        """(nodes, copies) whether a copy sees a node's label."""
        for copy, rows in enumerate(self.held_out):
            self.seen[rows, copy] = False
        self._checked = np.nonzero(target.labelled[:, None] & ~self.seen)
        self._offset = np.zeros(1, np.float32)
        if isinstance(target, Classes):
            with np.errstate(divide="ignore"):  # a class with no label is never the answer
                self._offset = np.log(target.counts + (target.counts > 0), dtype=np.float32)

    def labels(self) -> Array:
        """The labels that each copy sees, less their mean, and 0 elsewhere."""
        means = (self.seen.T @ self.known / self.seen.sum(axis=0)[:, None]).astype(np.float32)
        return (self.known[:, None] - means) * self.seen[..., None]

    def beliefs(self, scores: Array) -> Array:
        """Labels where they are seen and sharpened estimates elsewhere, less their mean."""
        if not self.target.continuous:
            scores = softmax(SHARPENING * (scores + self._offset), axis=-1)
        beliefs = np.where(self.seen[..., None], self.known[:, None], scores)
        return beliefs - beliefs.mean(axis=0)

    def estimates(self, scores: Array) -> Array:
        """From one copy's scores.

        Labels need not come in the classes' proportions, so the shares are moved towards those
        that the estimates themselves show (Saerens, Latinne and Decaestecker, 2002).
        """
        scores = scores.astype(float)
        if self.target.continuous:
            return self.target.estimates(scores)
        shares = softmax(scores + self._offset, axis=-1)
        for _ in range(SIZE_ROUNDS):
            shares = softmax(scores + np.log(shares.mean(axis=0).clip(1e-300)), axis=-1)
        return shares

    def blend(self, terms: list[Array], prior: Array, signed: Array) -> tuple[Array, float | None]:
        """The likeliest weights for these signals, and the loss per held-out label.

        Each term is measured in its root mean square. In those units the weights have a normal
        prior around `prior`, and are not negative unless `signed`.
        """
        counted = ~self.target.labelled | self.target.labelled.all()
        sizes = np.array([np.sqrt(np.square(term[counted, -1]).sum(1).mean()) for term in terms])
        sizes = np.where(sizes > 1e-12, sizes, np.inf)
        prior = prior / prior.sum() * (0.7 if self.target.continuous else 2.0)
        if not self.held_out:
            return prior / sizes, None
        scores = np.array([term[self._checked] for term in terms]) / sizes[:, None, None]

        def penalised(weights: Array) -> tuple[float, Array]:
            loss, slopes = self._loss(np.tensordot(weights, scores, 1))
            strain = (weights - prior) / PRIOR_SPREAD
            return loss + strain @ strain / 2, np.tensordot(scores, slopes) + strain / PRIOR_SPREAD

        bounds = [(None if free else 0, None) for free in signed]
        weights = minimize(penalised, prior, jac=True, bounds=bounds, options={"maxiter": 100}).x
        return weights / sizes, self._loss(np.tensordot(weights, scores, 1))[0] / scores.shape[1]

    def _loss(self, scores: Array) -> tuple[float, Array]:
        """The held-out labels' −log likelihood, and its gradient."""
        truth = self.known[self._checked[0]]
        if self.target.continuous:  # normal misses, of their likeliest variance
            misses = scores - truth
            variance = (np.vdot(misses, misses) + 1) / len(misses)
            return len(misses) / 2 * np.log(variance), misses / variance
        logs = log_softmax(scores + self._offset, axis=1)
        return -logs[truth > 0].sum(), np.exp(logs) - truth


def _held_out(target: Target, affordable: int) -> list[Array]:
    """With one label a class nothing can be held out, and the prior decides."""
    if isinstance(target, Classes) and target.counts.max() < 2:
        return []
    needed = -(-ENOUGH_CHECKED * MOST_FOLDS // int(target.labelled.sum()))
    count = MOST_FOLDS if needed <= affordable else min(MOST_FOLDS, affordable)
    return target.folds(count)[:needed]
