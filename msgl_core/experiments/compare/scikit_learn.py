"""Any scikit-learn classifier, regressor or pipeline, as a method."""

from collections.abc import Iterator
from copy import copy
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, clone, is_regressor
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import accuracy_score, r2_score
from sklearn.pipeline import Pipeline
from sklearn.semi_supervised import LabelPropagation, LabelSpreading, SelfTrainingClassifier
from sklearn.utils import Tags, get_tags

from msgl_core.arrays import Array
from msgl_core.data.dataset import Dataset
from msgl_core.errors import InputError
from msgl_core.methods.base import Method
from msgl_core.methods.estimator import Estimator
from msgl_core.methods.references.reference import ONE_GO
from msgl_core.methods.step import Step
from msgl_core.problem import Problem
from msgl_core.targets import Classes, Numbers

SEMI_SUPERVISED = Estimator, LabelPropagation, LabelSpreading, SelfTrainingClassifier


class ScikitLearn(Method):
    """A clone of `estimator` is fitted on each split, to the labelled rows, unscaled.

    So no wrapper meets a hidden label. Each semi-supervised estimator in it is `_Transductive`.
    """

    name, title = "scikit-learn", "scikit-learn"
    targets = (Classes, Numbers)

    scaling: str = "none"
    estimator: Any = None

    @property
    def key(self) -> str:
        return f"estimator {id(self.estimator)}"  # its repr may be cut short

    def problem(self, dataset: Dataset, visible: Array | None = None) -> Problem:
        if is_regressor(self.estimator) != dataset.target.continuous:
            raise InputError(f"{title_of(self.estimator)} does not predict {dataset.target.kind}.")
        return super().problem(dataset, visible)

    def steps(self, problem: Problem) -> Iterator[Step]:
        yield ONE_GO

    def predictor(self, problem: Problem, step: Step) -> _Fitted:
        return _Fitted(self.estimator, problem)


class _Fitted:
    notes: tuple[str, ...] = ()

    def __init__(self, estimator: Any, problem: Problem) -> None:
        found: list[Any] = []
        self._estimator, self._n_classes = clone(_adapted(estimator, found)), problem.n_classes
        if found and not _fit_unsupervised_steps(self._estimator, problem.features):
            self.notes = (
                f"In {title_of(estimator)}, a search, an ensemble or a supervised step has only "
                "the labelled rows. What it wraps or feeds gets the others only to predict them.",
            )
        self._estimator.fit(problem.features[problem.labelled], problem.labels[problem.labelled])
        self.estimates, hidden = problem.target.given, ~problem.labelled
        if hidden.any():
            self.estimates[hidden] = self.extend(problem.features[hidden])

    def extend(self, features: Array) -> Array:
        return self._as_estimates(self._estimator.predict(features))

    def _as_estimates(self, predicted: Array) -> Array:
        predicted = np.ravel(predicted)
        if self._n_classes:
            return np.eye(self._n_classes)[predicted.astype(int)]
        return predicted[:, None]


class _Transductive(BaseEstimator):
    """Stands in for a model, which learns when asked: the rows asked about are its unlabelled."""

    def __init__(self, model: Any) -> None:
        self.model = model

    def fit(self, X: Any, y: Array) -> Self:
        self.X_, self.y_, self.classes_ = X, y, np.unique(y)
        return self

    def predict(self, X: Any) -> Array:
        return self._answers(X, "transduction_", "predict").astype(self.y_.dtype)

    def predict_proba(self, X: Any) -> Array:
        return self._answers(X, "label_distributions_", "predict_proba")

    def score(self, X: Any, y: Array) -> float:
        return (r2_score if is_regressor(self) else accuracy_score)(y, self.predict(X))

    def fit_transform(self, X: Any, y: Array) -> Array:
        """Later steps learn from the result, so this cannot wait."""
        return self.model.fit_transform(X, y)

    def transform(self, X: Any) -> Array:
        return self.model.transform(X)

    def _answers(self, X: Any, attribute: str, method: str) -> Array:
        hidden = np.full(X.shape[0], np.nan if isinstance(self.model, Estimator) else -1)
        rows = (sparse.vstack if sparse.issparse(X) else np.vstack)([self.X_, X])
        model = clone(self.model).fit(rows, np.append(self.y_, hidden))
        if isinstance(model, SelfTrainingClassifier):  # which leaves some rows unlabelled
            return getattr(model, method)(X)
        return getattr(model, attribute)[len(self.y_) :]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return self.model.get_params(deep)

    def set_params(self, **params: Any) -> Self:
        self.model.set_params(**params)
        return self

    def __sklearn_clone__(self) -> _Transductive:
        return _Transductive(clone(self.model))

    def __sklearn_tags__(self) -> Tags:
        return get_tags(self.model)


def _adapted(part: Any, found: list[Any]) -> Any:
    """A copy with a stand-in for each semi-supervised estimator, at any depth and in any grid."""
    if isinstance(part, SEMI_SUPERVISED):
        found.append(part)
        return _Transductive(part)
    if type(part) in (list, tuple):
        return type(part)(_adapted(each, found) for each in part)
    if isinstance(part, dict):
        return {name: _adapted(each, found) for name, each in part.items()}
    if isinstance(part, BaseEstimator) and not isinstance(part, FrozenEstimator):
        part = copy(part)
        vars(part).update(_adapted(part.get_params(deep=False), found))
    return part


def _fit_unsupervised_steps(model: Any, features: Array) -> bool:
    """Fits a pipeline's first steps to all rows, while they need no labels. True if all did."""
    if not isinstance(model, Pipeline):
        return isinstance(model, _Transductive)
    for place, (name, step) in enumerate(model.steps[:-1]):
        if step not in (None, "passthrough"):
            try:
                features = step.fit_transform(features)
            except Exception:  # any fault but the lack of labels comes again in the fit with them
                return False
            model.steps[place] = name, FrozenEstimator(step)
    return _fit_unsupervised_steps(model[-1], features)


def title_of(estimator: Any) -> str:
    """Such as "StandardScaler + SVC(C=10)"."""
    if isinstance(estimator, Pipeline):
        return " + ".join(title_of(step) for _, step in estimator.steps)
    text = repr(estimator).removesuffix("()")
    return text if len(text) <= 40 else type(estimator).__name__
