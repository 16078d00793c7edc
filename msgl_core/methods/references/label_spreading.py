"""scikit-learn's label spreading."""

import warnings
from functools import partial

import numpy as np
from sklearn import semi_supervised
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import gen_batches

from msgl_core.arrays import Array
from msgl_core.inference.predictor import Predictor
from msgl_core.methods.references.reference import FittedModel, Reference
from msgl_core.methods.step import Step
from msgl_core.parameters import parameter, parameter_like
from msgl_core.problem import Problem

DECAY = 20.0  # scikit-learn's default, which suits rows of unit length
MAX_DENSE_ROWS = 5_000
NEIGHBOURS = 15


class LabelSpreading(Reference):
    """Diffuses the labels over a Gaussian graph, or over a neighbour graph for a large table."""

    name = "label-spreading"
    title = "Label spreading"
    summary = "scikit-learn's graph classifier: labels diffuse over a fixed graph."

    scaling: str = parameter_like(Reference, "scaling", default="paper")
    alpha: float = parameter(
        0.2,
        "α · spreading",
        "How much a row listens to its neighbours rather than to its own label.",
        low=0.01,
        high=0.99,
    )

    def predictor(self, problem: Problem, step: Step) -> Predictor:
        rows = problem.features[problem.labelled]
        squared_length = 1.0 if self.scaling == "paper" else rows.var(axis=0).sum() or 1.0
        model = semi_supervised.LabelSpreading(gamma=DECAY / squared_length, alpha=self.alpha)
        notes = []
        if len(problem.features) > MAX_DENSE_ROWS:
            model.set_params(kernel="knn", n_neighbors=NEIGHBOURS)
            notes.append(f"The table is large, so each row has only {NEIGHBOURS} neighbours.")
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(problem.features, problem.labels)
        if model.n_iter_ >= model.max_iter:
            notes.append(f"Spreading stopped at scikit-learn's cap of {model.max_iter} iterations.")
        hidden = _or_even(model.label_distributions_[~problem.labelled])
        return FittedModel(problem, partial(_shares, model), tuple(notes), hidden)


def _shares(model: semi_supervised.LabelSpreading, features: Array) -> Array:
    with np.errstate(invalid="ignore"):
        parts = [model.predict_proba(features[rows]) for rows in gen_batches(len(features), 2_000)]
    return _or_even(np.vstack(parts))


def _or_even(shares: Array) -> Array:
    """A row that no label reaches has equal shares."""
    return np.where(shares.sum(axis=1, keepdims=True) > 0, shares, 1 / shares.shape[1])
