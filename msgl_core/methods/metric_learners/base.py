"""A metric learner learns M, and then hands over to a classifier that is itself a method."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from msgl_core.arrays import Array
from msgl_core.data.scaling import AdaptiveScaler
from msgl_core.errors import InputError
from msgl_core.graph.weights import metric_root
from msgl_core.inference.predictor import Predictor
from msgl_core.messages import counted
from msgl_core.methods.base import GraphMethod, Method
from msgl_core.methods.knn import KNN
from msgl_core.methods.metric_learners.classifiers import (
    CLASSIFIERS,
    KERNEL_PHASE,
    Harmonic,
    classifier_steps,
)
from msgl_core.methods.metric_learners.few_labels import ENOUGH_LABELS, scarcity, with_guesses
from msgl_core.methods.metric_learners.training import Training
from msgl_core.methods.msgl import MSGL
from msgl_core.methods.one_against_all import OneAgainstAll, against_the_rest, in_turn, parts
from msgl_core.methods.step import Step
from msgl_core.metric.losses import LossFunction, objective_on
from msgl_core.metric.objective import Objective
from msgl_core.metric.rows import MAX_ROWS, Rows
from msgl_core.metric.solvers.cone import cone_bound
from msgl_core.parameters import parameter, parameter_like, parameters_of
from msgl_core.problem import Problem

MAX_BOUND_FEATURES = 100  # past this, finding the cone's bound would cost more than learning


class MetricLearner(ClassNamePrefixFeaturesOutMixin, TransformerMixin, GraphMethod):
    """Learns the metric M, with tr M ≤ C, and then predicts under it.

    Parameters
    ----------
    classifier : {"graph", "knn", "msgl"}, default="graph"
        The method that follows. It takes `laplacian`; `k`; or `P`, `mu` and `a`.
    multiclass : {"shared", "one-against-all"}, default="shared"
        One M for all classes, or one for each.
    C : float, optional
        The bound on the trace. By default, the number of features that vary.
    batch_size : int, optional
        Rows are paired only within batches of at most this many.
    enough_labels : int, optional
        With fewer a class, guesses for hidden rows stand in and M is shrunk towards the identity.
    constant_columns : {"ignored", "counted"}, default="ignored"
        Whether they count in K and take part in M.

    Attributes
    ----------
    metrics_ : ndarray of shape (metrics, features, features)
        Every M learned. `metric_` is their mean and `objective_` the sum of their objectives.
    """

    needs_features = True
    max_features: ClassVar[int] = 2_500
    reach: ClassVar[str] = ""
    """The metrics that it can learn, where these are not all M ⪰ 0."""

    classifier: str = parameter(
        "graph",
        "Classifier",
        "What predicts under the learned metric. graph: the harmonic classifier. "
        "knn: a vote of neighbours. msgl: MSGL, run on the learned graph.",
        choices=CLASSIFIERS,
    )
    k: int = parameter_like(KNN, "k", needs=("classifier", "knn"))
    P: int = parameter_like(MSGL, "P", needs=("classifier", "msgl"))
    mu: float = parameter_like(MSGL, "mu", needs=("classifier", "msgl"))
    a: float = parameter_like(MSGL, "a", needs=("classifier", "msgl"))
    laplacian: str = parameter_like(Harmonic, "laplacian", needs=("classifier", "graph"))
    multiclass: str = parameter(
        "shared",
        "Several classes",
        "shared: one metric for all classes. one-against-all: one for each class.",
        choices=("shared", "one-against-all"),
        advanced=True,
    )
    C: float | None = parameter(
        None,
        "C · trace bound",
        "The total weight that the metric may spread over the features.",
        low=1e-3,
        high=1e6,
        log=True,
        automatic="the number of features K",
        advanced=True,
    )
    batch_size: int | None = parameter(
        None,
        "Batch size",
        "Labelled rows are paired only within batches this large. Smaller batches are quicker.",
        low=50,
        high=MAX_ROWS,
        log=True,
        integer=True,
        automatic="smaller for more rows under adaptive scaling, otherwise one batch",
        advanced=True,
    )
    enough_labels: int | None = parameter(
        None,
        "Enough labels",
        "With fewer labels a class than this, M also learns from the graph's guesses for hidden "
        "rows, holds each class together, and is shrunk towards the identity. 0 turns that off.",
        high=200,
        integer=True,
        automatic=f"{ENOUGH_LABELS} for adaptive scaling, otherwise 0",
        advanced=True,
    )
    constant_columns: str = parameter(
        "ignored",
        "Constant columns",
        "They change no distance. counted: they still count in K and take part in M.",
        choices=("ignored", "counted"),
        advanced=True,
    )

    @abstractmethod
    def learn(self, rows: Rows, trace: float) -> Iterator[Step]:
        """The steps towards one metric. The last, which is not the first, has a `stop`."""

    def loss(self, rows: Rows) -> Objective:
        """What `learn` reports as its objective."""
        return objective_on(rows, self._objective)

    def columns(self, problem: Problem) -> Array:
        """Those that M is learned over."""
        varying = np.ptp(problem.features, axis=0) > 0
        return np.flatnonzero(varying | ~varying.any() | (self.constant_columns == "counted"))

    def trace(self, problem: Problem) -> float:
        return float(len(self.columns(problem)) if self.C is None else self.C)

    def steps(self, problem: Problem) -> Iterator[Step]:
        if (size := problem.features.shape[1]) > self.max_features:
            raise InputError(
                f"{self.title} takes at most {self.max_features:,} features, and this table has "
                f"{size:,}. Leave some columns out, or choose MSGL, which takes any number."
            )
        (trainings, guesses), trace = self._trainings(problem), self.trace(problem)
        for learned in in_turn([self._metric_steps(training, trace) for training in trainings]):
            if not learned.stop:
                yield learned
        if guesses:
            note = (
                f"M also learns from the graph's own guesses for {counted(guesses, 'hidden row')}."
            )
            learned = replace(learned, notes=(note, *learned.notes))
        finals = zip(self._tasks(problem), parts(learned), strict=True)
        runs = [classifier_steps(self._classifier(), *final) for final in finals]
        if not runs[0]:
            yield learned
            return
        yield replace(learned, stop=None, notes=())
        notes = (f"The metric came first. {learned.stop}", *learned.notes)
        for step in in_turn([iter(run) for run in runs]):
            yield replace(step, notes=notes + step.notes) if step.stop else step

    def predictor(self, problem: Problem, step: Step) -> Predictor:
        tasks = zip(self._tasks(problem), parts(step), strict=True)
        predictors = [self._classifier().predictor(*task) for task in tasks]
        return predictors[0] if len(predictors) == 1 else OneAgainstAll(predictors, problem)

    def optimum(self, problem: Problem) -> tuple[str, float] | None:
        def bound() -> tuple[str, float] | None:
            losses = [self.loss(training.rows) for training in self._trainings(problem)[0]]
            if not _has_bound(losses[0]):
                return None
            return "PSD-cone bound", sum(cone_bound(loss, self.trace(problem)) for loss in losses)

        settings = self.name, self._objective, self.C, self.multiclass, self.batch_size
        return problem.shared(
            ("cone bound", *settings, self.enough_labels, self.constant_columns), bound
        )

    def transform(self, X: ArrayLike) -> Array:
        """Scaled rows in coordinates where Euclidean distance is the learned one."""
        return self._scaled(X) @ metric_root(self.metric_)

    @property
    def metrics_(self) -> Array:
        return np.array([part.metric for part in parts(self._fit.step)])

    @property
    def metric_(self) -> Array:
        return self.metrics_.mean(axis=0)

    @property
    def objective_(self) -> float:
        """That of the metric, even where MSGL ran after it."""
        of_metric = [row for row in self._fit.history if row.phase != KERNEL_PHASE]
        return of_metric[-1].objective or 0.0

    @property
    def _n_features_out(self) -> int:
        return self._problem.features.shape[1]

    @property
    def _objective(self) -> str | LossFunction:
        """A learner that has no choice of objective reports Q."""
        return getattr(self, "objective", "combinatorial")

    def _classifier(self) -> Method:
        """With the parameters that are declared here on its behalf."""
        specs = parameters_of(self).values()
        own = [spec.name for spec in specs if spec.needs == ("classifier", self.classifier)]
        return CLASSIFIERS[self.classifier](**{name: getattr(self, name) for name in own})

    def _tasks(self, problem: Problem) -> list[Problem]:
        """One problem for each metric to learn."""
        return [problem] if self.multiclass == "shared" else against_the_rest(problem)

    def _trainings(self, problem: Problem) -> tuple[list[Training], int]:
        """One for each metric, and how many of their labels are guesses."""
        adaptive = isinstance(problem.scaler, AdaptiveScaler)  # the others are the papers'
        batch_size = self.batch_size or (None if adaptive else MAX_ROWS)
        enough = self.enough_labels
        if enough is None:
            enough = ENOUGH_LABELS if adaptive else 0
        missing = scarcity(problem, enough)
        helped = with_guesses(problem, round(missing * enough))
        columns = self.columns(problem)
        trainings = [Training(task, columns, batch_size, missing) for task in self._tasks(helped)]
        return trainings, helped.labelled.sum() - problem.labelled.sum()

    def _metric_steps(self, training: Training, trace: float) -> Iterator[Step]:
        for step in map(training.applied, self.learn(training.rows, trace)):
            if not step.stop:
                yield step
        notes = (*training.notes(), *step.notes)
        if self.reach and _has_bound(self.loss(training.rows)):
            notes = (
                f"{self.title} searches only {self.reach}. The PSD-cone bound is over all metrics, "
                "so a run can converge far above it.",
                *notes,
            )
        yield replace(step, notes=notes)


def _has_bound(loss: Objective) -> bool:
    return loss.convex and loss.pairs.n_features <= MAX_BOUND_FEATURES
