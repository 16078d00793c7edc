"""PGML and SGML, which keep M definite by aligned Gershgorin discs instead of projection."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from msgl_core.methods.metric_learners.base import MetricLearner
from msgl_core.methods.metric_learners.floors import floor_notes
from msgl_core.methods.metric_learners.iteration import Iteration, objective_parameter
from msgl_core.methods.step import Step
from msgl_core.metric.feasible.aligned import AlignedMetric, chain_start
from msgl_core.metric.losses import LossFunction
from msgl_core.metric.rows import Rows
from msgl_core.metric.solvers.disc_alignment import pgml_round, sgml_round
from msgl_core.parameters import parameter, parameter_like


class PGML(MetricLearner):
    """Graph metric learning by Gershgorin disc alignment.

    Minimises the objective over connected M with off-diagonal entries ≤ 0, λ_min ≥ ρ and
    tr M ≤ C. Each round runs Frank-Wolfe on the diagonal, on columns and on all entries.

    Parameters
    ----------
    objective : str or callable, default="combinatorial"
        That is zᵀL(M)z. Or "normalised", "mcml", "deml", "lsml" or "lmnn"; or a function
        f(d, same) → (value, ∂value/∂d).
    rho : float, default=1e-5
        The floor under M's eigenvalues, below C/K.
    epsilon : float, default=0.01
        The least magnitude of the edges that keep M connected.
    rtol, max_iter : float and int, default=1e-3 and 100
        When the rounds stop. The other parameters are `MetricLearner`'s.

    Attributes
    ----------
    metric_ : ndarray of shape (features, features)
    objective_ : float

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(200, 3))
    >>> model = PGML().fit(X, X[:, 1] > 0)
    >>> int(model.metric_.diagonal().argmax())
    1

    References
    ----------
    Yang, Cheung and Hu, "Graph metric learning via Gershgorin disc alignment", ICASSP 2020.
    """

    name = "pgml"
    title = "PGML"
    summary = (
        "Learns the metric M, kept definite by aligned Gershgorin discs instead of projection."
    )
    reach = "positive graphs of the features"

    rho: float = parameter(
        1e-5,
        "ρ · eigenvalue floor",
        "Every disc's left end, and so every eigenvalue of M, stays at or above ρ.",
        low=1e-10,
        high=10,
        log=True,
    )
    epsilon: float = parameter(
        0.01,
        "ε · edge floor",
        "The least weight of the edges that keep the graph of features connected.",
        low=1e-6,
        high=10,
        log=True,
    )
    objective: str | LossFunction = objective_parameter()
    rtol: float = parameter_like(Iteration, "rtol")
    max_iter: int = parameter_like(Iteration, "max_iter")

    def learn(self, rows: Rows, trace: float) -> Iterator[Step]:
        start = chain_start(rows.n_features, trace, self.rho, self.epsilon)
        metric = AlignedMetric(self.loss(rows), start, trace, self.rho)
        return _certified(self, metric, partial(pgml_round, metric, self.epsilon, self.rtol))


class SGML(MetricLearner):
    """Signed graph metric learning.

    Minimises the objective over M with λ_min ≥ ρ and tr M ≤ C whose features take two colours,
    with entries ≤ 0 within a colour and ≥ 0 between colours. Each round tries some features in
    both colours, then runs Frank-Wolfe on all entries.

    Parameters
    ----------
    objective, rho, rtol, max_iter
        As in `PGML`. The other parameters are `MetricLearner`'s.

    Attributes
    ----------
    metric_ : ndarray of shape (features, features)
    objective_ : float

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(200, 3))
    >>> bool(SGML().fit(X, X[:, 0] + X[:, 1] > 0).metric_[0, 1] > 0)
    True

    References
    ----------
    Yang, Cheung and Hu, "Signed graph metric learning via Gershgorin disc perfect alignment",
    arXiv:2006.08816.
    """

    name = "sgml"
    title = "SGML"
    summary = "Like PGML, but features take one of two colours, so M may have positive entries."
    reach = "balanced signed graphs of the features"

    rho: float = parameter_like(PGML, "rho")
    objective: str | LossFunction = objective_parameter()
    rtol: float = parameter_like(Iteration, "rtol")
    max_iter: int = parameter_like(Iteration, "max_iter")

    def learn(self, rows: Rows, trace: float) -> Iterator[Step]:
        start = chain_start(rows.n_features, trace, self.rho, epsilon=0)
        metric = AlignedMetric(self.loss(rows), start, trace, self.rho)
        for step in _certified(self, metric, partial(sgml_round, metric, self.rtol)):
            fewer, more = sorted(np.bincount(metric.colours > 0, minlength=2))
            colours = f"The two colours hold {more} and {fewer} of the features."
            yield replace(step, notes=(*step.notes, colours)) if step.stop else step


def _certified(
    learner: PGML | SGML, metric: AlignedMetric, one_round: Callable[[], Iterator[str]]
) -> Iterator[Step]:
    """The rounds' steps, each with the scalers that prove its λ_min ≥ ρ."""
    for step in Iteration(learner.rtol, learner.max_iter).of_rounds(metric, one_round):
        notes = tuple(floor_notes(metric)) if step.stop else ()
        yield replace(step, scalers=1 / metric.vector, rho=metric.rho, notes=notes)
