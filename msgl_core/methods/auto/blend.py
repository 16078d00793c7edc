"""Combines fields into calibrated class probabilities, or into one number."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from msgl_core.arrays import Array
from msgl_core.methods.auto.criteria import mean_square
from msgl_core.methods.auto.fields import Field
from msgl_core.methods.auto.propagation import PropagationField
from msgl_core.targets import Target

OPTIMISM = 1.5  # a search saw the rows that are left out, so residuals grow by this × its leverage
MOST_LEVERAGE = 0.5
NOISE_CENTRE, NOISE_SPREAD = -4.0, 2.0  # the prior of the log odds that a label is random
# Log weights, linear in: 1, agreement, separation, log(classes / 2), log(labels per class). They
# were fitted to the hidden labels of 42 tables, none of them in benchmarks/untuned_tables.py.
PROPAGATION_PRIOR = (-2.3, 2.6, 1.4, 0.45, -0.2)
DIRECT_PRIOR = (0.0, -0.6, -1.3, 0.0, 0.3)
MOST_SEPARATION = 1.5
MISLEADING = 0.8  # over labels², the chance that they are too untypical to tell anything
LEAST_SHARE = 0.02  # a field with less is not worth evaluating


class Blend(ABC):
    """A positive mix of the fields' scores, fitted to their held-out scores.

    `target` has the labelled rows alone, and `held_out` each field's scores on those `checked`.
    """

    def __init__(
        self, fields: Sequence[Field], held_out: Sequence[Array], target: Target, checked: Array
    ) -> None:
        self.target, self.checked = target, checked
        truth = target.values[checked]
        leverages = np.minimum([field.setting.leverage for field in fields], MOST_LEVERAGE)
        scores = truth - (truth - held_out) * (1 + OPTIMISM * leverages)[:, None, None]
        weights = self._weights(scores, truth, prior_weights(fields, target))

        kept = np.flatnonzero(weights >= LEAST_SHARE * weights.sum())
        kept = kept[np.argsort(-weights[kept], kind="stable")]
        self.fields = [fields[index] for index in kept.tolist()]
        """The one with the largest share first."""
        self.shares = weights[kept] / weights[kept].sum()
        self._sharpness = weights.sum()
        self.residuals = truth - np.tensordot(self.shares, scores[kept], 1)
        """Of the checked rows, allowing for what the searches saw."""

    @property
    def objective(self) -> float:
        """The leave-one-out criterion per row."""
        return float(np.log(mean_square(self.residuals)) / 2) if len(self.checked) else 0.0

    @property
    def chained(self) -> float:
        """The share of the answer that comes along chains of neighbours."""
        return float(self.shares @ [field.follows_chains for field in self.fields])

    def estimates(self, features: Array) -> Array:
        return self._estimates(self._mix([field.scores(features) for field in self.fields]))

    def leave_one_out(self) -> Array:
        """The estimates of every labelled row, had its label been hidden."""
        rows = np.arange(len(self.target.labels))
        return self._estimates(self._mix([field.held_out(rows) for field in self.fields]))

    def influence(self, features: Array) -> Array:
        return self._mix([field.influence(features) for field in self.fields])

    def _mix(self, parts: Sequence[Array]) -> Array:
        return np.tensordot(self.shares, parts, 1)

    @abstractmethod
    def _weights(self, scores: Array, truth: Array, priors: Array) -> Array: ...

    @abstractmethod
    def _estimates(self, scores: Array) -> Array: ...


class ClassBlend(Blend):
    """A softmax of the mix, plus a small even share for labels that are simply wrong."""

    def _weights(self, scores: Array, truth: Array, priors: Array) -> Array:
        counts = self.target.given.sum(axis=0)
        self._absent = np.where(counts > 0, 0, -np.inf)
        telling = truth @ counts > 1  # left out, the only row of a class cannot be right
        weights, self._label_noise_rate = stack(scores[:, telling], truth[telling] > 0, priors)
        return weights

    def _estimates(self, scores: Array) -> Array:
        sure = softmax(self._sharpness * scores + self._absent, axis=1)
        trust = 1 - self._label_noise_rate
        for field in self.fields:
            if isinstance(field, PropagationField):
                misleading = MISLEADING / len(self.target.labels) ** 2
                trust *= 1 - misleading / np.exp(2 * field.separation)
        return trust * sure + (1 - trust) * softmax(self._absent)


class NumberBlend(Blend):
    """The mean of the fields, with the weights that make the held-out residuals likeliest."""

    def _weights(self, scores: Array, truth: Array, priors: Array) -> Array:
        residuals = (truth - scores)[:, :, 0]
        products = residuals @ residuals.T + 1e-12 * np.eye(len(scores))

        def loss(x: Array) -> tuple[float, Array]:
            shares = softmax(x + np.log(priors))
            error = shares @ products @ shares
            gradient = len(truth) * shares * (products @ shares / error - 1)
            return x @ x / 2 + len(truth) / 2 * np.log(error), x + gradient

        best = minimize(loss, 0 * priors, jac=True, method="L-BFGS-B", options={"maxiter": 50}).x
        return softmax(best + np.log(priors))

    def _estimates(self, scores: Array) -> Array:
        return self.target.estimates(scores)


def prior_weights(fields: Sequence[Field], target: Target) -> Array:
    """Equal, unless labels were propagated: too few are then left to hold out.

    Propagation is far better where classes are clusters, and worse where they are not. The
    signs of which holds are its agreement with the direct field, and the gap between its classes.
    """
    spread = [field for field in fields if isinstance(field, PropagationField)]
    if not spread:
        return np.full(len(fields), 1 / len(fields))
    n_classes = np.count_nonzero(target.given.any(axis=0))
    sizes = np.log([n_classes / 2, len(target.labels) / n_classes])
    signs = [1, spread[0].agreement, min(spread[0].separation, MOST_SEPARATION), *sizes]
    own, others = np.exp(np.dot([PROPAGATION_PRIOR, DIRECT_PRIOR], signs))
    return np.array([own if field in spread else others / (len(fields) - 1) for field in fields])


def stack(scores: Array, truth: Array, priors: Array | None = None) -> tuple[Array, float]:
    """The likeliest weights for (fields, rows, classes) scores, and the label noise rate.

    That is the share of labels that fall at random, whatever the scores. The weights' common
    factor and each one's own have log-normal priors, which pull them towards `priors`, or
    towards being equal.
    """
    n_fields, n_rows, n_classes = scores.shape
    smoothing = 1 / (n_rows + 2)  # the rule of succession: n right answers do not prove certainty
    targets = np.where(truth, 1 - smoothing, smoothing / (n_classes - 1))
    centres = (2 + np.log(n_classes)) * (1 / n_fields if priors is None else priors)

    def unpack(x: Array) -> tuple[Array, float]:
        weights = centres * np.exp(x[1] + x[2:])
        return weights, float(expit(NOISE_CENTRE + NOISE_SPREAD * x[0]))

    def loss(x: Array) -> tuple[float, Array]:
        weights, rate = unpack(x)
        sure = softmax(np.tensordot(weights, scores, 1), axis=1)
        chances = (1 - rate) * sure + rate / n_classes
        explained = targets * (1 - rate) * sure / chances
        by_logit = sure * explained.sum(axis=1, keepdims=True) - explained
        by_weight = np.tensordot(scores, by_logit, 2) * weights
        by_rate = NOISE_SPREAD * (explained.sum() - (1 - rate) * n_rows)
        gradient = np.append([by_rate, by_weight.sum()], by_weight)
        return x @ x / 2 - np.vdot(targets, np.log(chances)), x + gradient

    start, bounds = np.zeros(n_fields + 2), [(-10, 10)] * (n_fields + 2)
    options = {"maxiter": 50, "ftol": 1e-6}
    return unpack(minimize(loss, start, jac=True, bounds=bounds, options=options).x)
