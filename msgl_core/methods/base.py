"""A method yields its steps and predicts from any of them. That makes it a classifier too."""

from abc import ABC, abstractmethod
from annotationlib import Format, get_annotations
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self, dataclass_transform

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.metrics import accuracy_score

from msgl_core.arrays import Array, digest
from msgl_core.data.dataset import Dataset
from msgl_core.data.scaling import SCALINGS
from msgl_core.data.splits import Split
from msgl_core.errors import InputError
from msgl_core.graph import plan
from msgl_core.inference.predictor import Predictor
from msgl_core.kernels.polynomial import PLAIN, Polynomial
from msgl_core.methods.checking import checked
from msgl_core.methods.estimator import Estimator
from msgl_core.methods.labels import class_codes, hidden_rows, label_column
from msgl_core.methods.step import Fit, HistoryRow, Step
from msgl_core.parameters import check_parameters, parameter, parameter_like, parameters_of
from msgl_core.problem import Problem
from msgl_core.targets import Classes, Clusters, Numbers, Target
from msgl_core.work import Work

_with_fields = dataclass(kw_only=True, repr=False, eq=False)


@dataclass_transform(kw_only_default=True, eq_default=False)
class _Declarative:
    """Every subclass is a dataclass, so it keeps its parents' parameters and adds its own."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "__init__" in vars(cls):
            raise TypeError(
                f"{cls.__name__} defines __init__, which would hide its inherited parameters. "
                'Declare each new one as a field: `width: float = parameter(1.0, "Width", …)`.'
            )
        inherited = getattr(cls, "__dataclass_fields__", {})
        # A bare `P = 5` would otherwise be overwritten by the parent's default.
        bare = {name: inherited[name].type for name in vars(cls) if name in inherited}
        cls.__annotations__ = bare | get_annotations(cls, format=Format.FORWARDREF)
        for spec in parameters_of(_with_fields(cls)).values():
            spec.check_limits()


class Method(_Declarative, ClassifierMixin, Estimator, ABC):
    """A semi-supervised method. A subclass gives `steps` and `predictor`.

    In `fit`, NaN is a missing feature, and None, NaN, "" or `hidden_label` hides a label.

    Attributes
    ----------
    classes_, transduction_, label_distributions_ : ndarray
        The classes, and the class and class shares of each row given to `fit`.
    metric_ : ndarray of shape (features, features)
    graph_ : ndarray or sparse array of shape (rows, rows)
        The edge weights under `metric_`.
    history_ : DataFrame
        One row for each step.
    objective_, n_iter_, stop_reason_, notes_
        The last step's objective, its number, why it was the last, and what else to know.
    """

    name: ClassVar[str]
    """For commands and links. Like `title`, it is the class's own name unless one is given."""
    title: ClassVar[str]
    summary: ClassVar[str] = ""
    targets: ClassVar[tuple[type[Target], ...]] = (Classes,)
    """What it can predict."""
    needs_features: ClassVar[bool] = True
    """False if a network's edges are enough."""

    scaling: str = parameter(
        "standard",
        "Scaling",
        "adaptive: evens out skewed columns and outliers, using all rows. range: equal ranges. "
        "standard: z-scores by the labelled rows. paper: those, then each row to unit length. "
        "none: as given.",
        choices=SCALINGS,
        shapes_problem=True,
        advanced=True,
    )
    hidden_label: Any = -1
    """With None, −1 is a class like any other."""

    def __init_subclass__(cls, **options: Any) -> None:
        cls.name = vars(cls).get("name", cls.__name__.lower())
        cls.title = vars(cls).get("title", cls.__name__)
        cls.summary = vars(cls).get("summary", (cls.__doc__ or "").partition("\n")[0])
        super().__init_subclass__(**options)  # last, as a dataclass makes up a missing docstring

    @abstractmethod
    def steps(self, problem: Problem) -> Iterator[Step]:
        """The start and each later iterate; the last has a `stop`. To cancel, stop iterating."""

    @abstractmethod
    def predictor(self, problem: Problem, step: Step) -> Predictor:
        """The predictor that one of this method's steps defines."""

    def optimum(self, problem: Problem) -> tuple[str, float] | None:
        """The name and value of a line that the objective cannot go below."""
        return None

    def target(self, visible: Dataset) -> Target:
        return visible.target

    def scored(self, split: Split) -> Split:
        """The split by which this method's answers are judged."""
        return split

    def problem(self, dataset: Dataset, visible: Array | None = None) -> Problem:
        """`visible` are the labels that may be seen, by default all of the dataset's."""
        check_parameters(self)
        target = self.target(dataset if visible is None else dataset.with_labels(visible))
        if isinstance(target, Clusters) and Clusters not in self.targets:
            raise InputError(
                f"{self.title} learns from labels, and this data has no label. Find its clusters."
            )
        if not isinstance(target, self.targets):
            kinds = " or ".join(kind.kind for kind in self.targets)
            raise InputError(f"{self.title} finds {kinds}, not {target.kind}. Choose another.")
        if self.needs_features and not dataset.features.shape[1]:
            raise InputError(
                f"{self.title} needs features, and this network has only edges. "
                "Choose Auto, MSGL or Poisson learning."
            )
        settings = self.problem_settings()
        return Problem(dataset.features, target, dataset.adjacency, dataset.groups, **settings)

    def problem_settings(self) -> dict[str, Any]:
        """Methods that agree on these can share one `Problem`, and with it the graph."""
        shaping = (name for name, spec in parameters_of(self).items() if spec.shapes_problem)
        return {name: getattr(self, name) for name in shaping}

    @property
    def key(self) -> str:
        """Equal for methods with equal results."""
        return digest(type(self), *(getattr(self, field.name) for field in fields(self)))

    def checked_steps(self, problem: Problem) -> Iterator[Step]:
        """`steps`, refusing any that cannot be used. Built-in methods are spared the cost."""
        if type(self).__module__.startswith("msgl_core."):
            return self.steps(problem)
        return checked(self.steps(problem), self.title, *problem.features.shape)

    def run(self, problem: Problem) -> Work[Fit]:
        """Learns and predicts, with a pause after each step."""
        check_parameters(self)
        history = []
        for index, step in enumerate(self.checked_steps(problem)):
            history.append(HistoryRow.of(index, step))
            yield
        predictor = self.predictor(problem, step)
        return Fit(history, step, predictor, problem.target.decide(predictor.estimates))

    def fit(self, X: ArrayLike | None, y: ArrayLike, adjacency: Any = None) -> Self:
        """Learn from all rows. `adjacency` gives the graph's edges, and then X may be None."""
        dataset, notes = self._dataset_of(X, adjacency)
        self.classes_, labels = class_codes(y, self.hidden_label)
        class_names = tuple(map(str, self.classes_))
        self._learn(self, replace(dataset, labels=labels, class_names=class_names), notes)
        self.label_distributions_ = self._fit.predictor.estimates
        self.transduction_ = self.classes_[self._fit.predicted]
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        return self._estimates(X)

    def predict(self, X: ArrayLike) -> Array:
        codes = self.predict_proba(X).argmax(axis=1)
        return self.classes_[codes]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy on the rows whose label is not hidden."""
        predicted, labels = self.predict(X), label_column(y)
        known = ~hidden_rows(labels, self.hidden_label) | labels.isin(self.classes_).to_numpy()
        weights = None if sample_weight is None else np.asarray(sample_weight)[known]
        return accuracy_score(labels[known].tolist(), predicted[known], sample_weight=weights)


class GraphMethod(Method):
    """A method that predicts with the harmonic field of its kernel on its metric's graph."""

    targets = (Classes, Numbers)
    needs_features = False

    scaling: str = parameter_like(Method, "scaling", default="adaptive")
    gamma: float | None = parameter(
        None,
        "γ · edge decay",
        "How fast edge weights fall with distance. Larger values give a more local graph.",
        low=1e-6,
        high=1e3,
        log=True,
        automatic="4/K for K features of unit variance, or 1 if scaling is paper or none",
        shapes_problem=True,
    )
    graph: str = parameter(
        "auto",
        "Graph",
        "dense joins every pair of rows, sparse each row to its nearest neighbours, and local "
        "also adapts the weights to the density around both rows (one-sided: around each). auto is "
        f"local under adaptive scaling; otherwise dense up to {plan.AUTO_DENSE_ROWS:,} rows, "
        "unless neighbours is set.",
        choices=plan.GRAPHS,
        shapes_problem=True,
        advanced=True,
    )
    neighbours: int | None = parameter(
        None,
        "Neighbours",
        "How many of its nearest rows each row is joined to.",
        low=1,
        high=200,
        log=True,
        integer=True,
        automatic=f"{plan.FEWEST_NEIGHBOURS} with few labels and more with many, or "
        f"{plan.DEFAULT_NEIGHBOURS} in a sparse graph",
        needs=("graph", "auto", "local", "one-sided", "sparse"),
        shapes_problem=True,
    )
    solver: str = parameter(
        "auto",
        "Solver",
        "exact finds every eigenvalue; approximate estimates the spectrum, which is far quicker. "
        f"auto is approximate on large tables. Up to {plan.MIN_APPROXIMATE_ROWS:,} rows, the "
        "solver is always exact.",
        choices=plan.SOLVERS,
        shapes_problem=True,
        advanced=True,
    )
    centring: str = parameter(
        "auto",
        "Centring",
        "Removes the offset that puts nearly every row in one class when labels are few. auto is "
        "on under adaptive scaling.",
        choices=("auto", "on", "off"),
        shapes_problem=True,
        advanced=True,
    )

    @property
    def beta_(self) -> Array:
        kernel = self._fit.step.kernel or PLAIN
        if not isinstance(kernel, Polynomial):
            raise AttributeError("This kernel is not a polynomial, so it has no beta_.")
        return kernel.beta.copy()

    def predictor(self, problem: Problem, step: Step) -> Predictor:
        return problem.field(step.kernel or PLAIN, step.metric)
