"""What classifiers, regressors and clusterers share: taking arrays, and reporting on a fit."""

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_numeric_dtype
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, clone
from sklearn.utils import Tags
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    validate_data,
)

from msgl_core.arrays import Array, digest
from msgl_core.data.adjacency import clean_adjacency
from msgl_core.data.dataset import Dataset
from msgl_core.data.encoding import Encoding, require_columns
from msgl_core.errors import InputError
from msgl_core.messages import counted, worded
from msgl_core.methods import review
from msgl_core.threads import one_blas_thread
from msgl_core.work import finish

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from msgl_core.methods.base import Method
    from msgl_core.plots.notebook import Replay

MOST_CELLS = 200_000_000  # of a sparse X, which is held densely


class Estimator(BaseEstimator):
    """Runs a method on arrays, and keeps the result."""

    def _dataset_of(self, X: Any, adjacency: Any) -> tuple[Dataset, tuple[str, ...]]:
        """With no labels yet, and with notes on how the input was taken."""
        has_text = isinstance(X, pd.DataFrame) and not all(map(is_numeric_dtype, X.dtypes))
        self._encoding = Encoding.of(X) if has_text else None
        edges, notes = (None, ()) if adjacency is None else clean_adjacency(adjacency)
        if X is None and edges is not None:
            features, self.n_features_in_ = np.empty((edges.shape[0], 0)), 0
        else:
            features = self._numeric(X, reset=True)
        if edges is not None and edges.shape[0] != len(features):
            raise InputError(
                f"X has {len(features):,} rows, but the adjacency matrix has {edges.shape[0]:,}."
            )
        dataset = Dataset.from_arrays(features, np.empty(0), adjacency=edges)
        if self._encoding:
            names, groups = self._encoding.feature_names, self._encoding.groups
            return replace(dataset, feature_names=names, groups=groups), notes
        names = getattr(self, "feature_names_in_", dataset.feature_names)
        return replace(dataset, feature_names=tuple(names)), notes

    @one_blas_thread()
    def _learn(self, method: Method, dataset: Dataset, notes: tuple[str, ...]) -> None:
        """Learning from the same data again reuses the graph and its spectrum."""
        check_consistent_length(dataset.features, dataset.labels)
        key = digest(dataset.digest, method.problem_settings())
        if key != getattr(self, "_key", None):
            self._problem, self._key = method.problem(dataset), key
        self._dataset, self._fit = dataset, finish(method.run(self._problem))
        self._learner = clone(method)  # as it was in this fit, whatever is set later
        self.n_iter_, self.stop_reason_ = len(self._fit.history) - 1, str(self._fit.step.stop)
        if 0 < (hidden := np.count_nonzero(~dataset.target.labelled)) < len(dataset.labels):
            notes = (
                *notes,
                f"Labels are hidden in {hidden:,} of {counted(len(dataset.labels), 'row')}.",
            )
        self.notes_ = (*worded(self._fit.notes, dataset.feature_names), *notes)

    @one_blas_thread()
    def _estimates(self, X: ArrayLike) -> Array:
        features = self._scaled(X)
        return self._fit.predictor.extend(features)

    def _scaled(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "notes_")
        return self._problem.scaler(self._numeric(X, reset=False))

    def _numeric(self, X: Any, reset: bool) -> Array:
        checks = {"dtype": np.float64, "ensure_all_finite": "allow-nan", "accept_sparse": "csr"}
        named = isinstance(X, pd.DataFrame) and any(isinstance(name, str) for name in X)
        if named and not reset and hasattr(self, "feature_names_in_"):
            require_columns(self.feature_names_in_, X)
            X = X[self.feature_names_in_]
        if self._encoding:
            validate_data(self, X, reset=reset, skip_check_array=True)
            columns = pd.DataFrame(X).set_axis(list(self._encoding.categories), axis=1)
            return check_array(self._encoding(columns), **checks)
        features = validate_data(self, X, reset=reset, **checks)
        if not issparse(features):
            return features
        if np.prod(features.shape) > MOST_CELLS:
            raise InputError(
                f"A sparse X may have {MOST_CELLS:,} cells, zeros included, and this one has "
                f"{np.prod(features.shape):,}. Reduce its columns first, with TruncatedSVD."
            )
        return features.toarray()

    @one_blas_thread()
    def explain(self, row: int) -> pd.DataFrame:
        """The labelled rows behind the answer for one of the fit's rows, the weightiest first.

        The answer's scores are the sum of each `label` times its `weight`. `share` is the row's
        part of all the positive weight.
        """
        frame = review.explain(self._problem, self._fit.predictor, row)
        labels = self._dataset.labels[frame["row"]]
        frame.insert(1, "label", self.classes_[labels] if hasattr(self, "classes_") else labels)
        return frame

    def suspects(self, count: int = 10) -> Array:
        """The rows whose given label the other labels contradict most, the likeliest first."""
        frame = finish(review.suspects(self._learner, self._problem, self._fit))
        return frame["row"].to_numpy()[:count]

    @one_blas_thread()
    def suggest(self, count: int = 10) -> Array:
        """A varied batch of rows without a label, whose labels would help most."""
        return review.suggest(self._problem, self._fit, count)

    def plot(self, name: str | None = None, truth: ArrayLike | None = None) -> Figure:
        """The fit's four main plots, or the one of this name, such as "discs" or "graph".

        `truth`, the y of the fit with its hidden labels filled in, adds the test error.
        """
        from msgl_core.plots import notebook

        return notebook.plot(self, name, truth)

    def replay(self, truth: ArrayLike | None = None) -> Replay:
        """The fit step by step, as the Playground shows it. A notebook plays it inline."""
        from msgl_core.plots import notebook

        return notebook.replay(self, truth)

    @property
    def history_(self) -> pd.DataFrame:
        return pd.DataFrame(map(asdict, self._fit.history)).drop(columns="error")

    @property
    def graph_(self) -> Any:
        return self._problem.graph(self._fit.step.metric).weights

    @property
    def metric_(self) -> Array:
        metric = self._fit.step.metric
        return np.eye(self._problem.features.shape[1]) if metric is None else metric

    @property
    def objective_(self) -> float | None:
        return self._fit.step.objective

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags
