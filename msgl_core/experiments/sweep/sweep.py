"""The plan of a sweep, and its results as they arrive."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from msgl_core.arrays import digest
from msgl_core.data.dataset import Dataset
from msgl_core.data.splits import Split, Splitter
from msgl_core.errors import InputError
from msgl_core.experiments.compare.entrants import Entrant
from msgl_core.experiments.evaluate import evaluation
from msgl_core.experiments.parallel.task import clock
from msgl_core.experiments.study import (
    LABELLINGS,
    Data,
    Study,
    as_dataset,
    labelling,
    labelling_columns,
    off_default,
    spelled,
    split_of,
)
from msgl_core.experiments.sweep.axes import Axis, axes_of
from msgl_core.experiments.sweep.findings import CellResult, Findings, Place
from msgl_core.experiments.sweep.validation import Validation
from msgl_core.memo import Memo
from msgl_core.methods.base import Method
from msgl_core.methods.one_against_all import parts
from msgl_core.parameters import check_parameters, parameters_of, values_of
from msgl_core.problem import Problem
from msgl_core.work import Work

if TYPE_CHECKING:
    import plotly.graph_objects as go

SPLITS = 5


@dataclass(frozen=True, eq=False)
class SharedProblems:
    """What the cells on one graph share: the split's problem, and that of each validation fold."""

    problem: Problem
    folds: list[tuple[Split, Problem]]
    maker: Place


@dataclass(frozen=True, eq=False)
class SweepTrial:
    """One cell on one split."""

    dataset: Dataset
    method: Method
    splitter: Splitter
    validation: Validation
    place: Place

    @cached_property
    def key(self) -> tuple[str, Splitter]:
        """Cells that differ only in parameters that do not apply have the same."""
        values, specs = values_of(self.method), parameters_of(self.method)
        idle = {name: spec.default for name, spec in specs.items() if not spec.applies(values)}
        return replace(self.method, **idle).key, self.splitter

    @cached_property
    def problem_key(self) -> str:
        return repr((self.splitter, self.method.problem_settings()))

    def run(self, cache: Memo) -> Work[CellResult]:
        split = split_of(self.dataset, self.splitter, cache)
        began = clock()
        shared = cache(("problems", self.problem_key), lambda: self._problems(split), keep=1)
        outcome = yield from evaluation(self.method, self.dataset, split, shared.problem)
        seconds = clock() - began
        relaxed = max(part.relaxed for part in parts(outcome.step))
        return CellResult(
            (yield from self._validate(shared.folds)),
            outcome.error,
            None if relaxed else outcome.step.objective,
            "" if relaxed else outcome.step.measure,
            seconds,
            shared.maker == self.place,
            relaxed,
            predictions=digest(outcome.predicted)[:16],
        )

    def _problems(self, split: Split) -> SharedProblems:
        problem = self.method.problem(self.dataset, split.visible)
        folds = self.validation(split.target, self.splitter.seed)
        return SharedProblems(problem, [(f, problem.hiding(f.test)) for f in folds], self.place)

    def _validate(self, folds: list[tuple[Split, Problem]]) -> Work[float | None]:
        """The mean of the folds' errors, each weighted by its rows."""
        errors = []
        for fold, problem in folds:
            errors.append((yield from evaluation(self.method, self.dataset, fold, problem)).error)
        sizes = [len(fold.test) for fold, _ in folds]
        return float(np.average(errors, weights=sizes)) if folds else None


class Sweep(Study[SweepTrial, CellResult]):
    """One method at every combination of one or two parameters' values.

    Parameters
    ----------
    dataset : str, Dataset or (X, y)
    method : Method or str
        It holds the settings that are not varied.
    axes : dict, str or sequence of str
        Values by name, as {"a": [1, 10]}, or spelled as for `msgl sweep --vary`: "a",
        "a=1,10,100", "a=1:100" or "a=1:100:5".
    splits : int, default=5
        Seeds 0 … splits − 1.
    share, per_class, copies
        As for `Splitter`, unless varied.
    folds : int, default=1
        Of the validation among the labelled rows. 1 holds out a third.
    data_settings : dict, optional
        The settings that the dataset was made with. They are only reported.

    Examples
    --------
    >>> sweep = Sweep("iris", "knn", ["k=1,50"], splits=2).finish()
    >>> sweep.best_settings
    {'k': 1}
    """

    def __init__(
        self,
        dataset: Data,
        method: Method | str,
        axes: str | Sequence[Axis | str] | Mapping[str, Any],
        splits: int = SPLITS,
        share: float = Splitter.share,
        folds: int = Validation.folds,
        per_class: int | None = None,
        copies: str = Splitter.copies,
        data_settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.dataset, self.method = as_dataset(dataset), Entrant.of(method).method
        self.axes = axes_of(axes, type(self.method))
        self.splitter = Splitter(share, per_class=per_class, copies=copies)
        self.validation = Validation(folds)
        self.data_settings = data_settings or {}
        self.varied = [axis.name for axis in self.axes]
        self._check()
        self.places: list[Place] = list(product(*(range(len(a.values)) for a in self.axes)))
        super().__init__(splits)

    def __len__(self) -> int:
        return len(self.places) * self.splits

    @property
    def key(self) -> str:
        method, splitter = self.at(self.places[0])
        axes = [(axis.name, axis.values) for axis in self.axes]
        return digest(self.dataset.digest, method.key, splitter, axes, self.splits, self.validation)

    @property
    def title(self) -> str:
        return f"{self.method.title} on {self.dataset.name}"

    @property
    def labelling(self) -> str:
        """How the labelled rows are chosen, unless that is varied."""
        return "" if {*self.varied} & {*LABELLINGS} else labelling(self.splitter, self.dataset)

    @property
    def fixed_settings(self) -> dict[str, Any]:
        """Those that are neither varied nor at their defaults, the labelling apart."""
        own = off_default(self.method, self.varied) | off_default(self.validation)
        return {**self.data_settings, **off_default(self.splitter, LABELLINGS), **own}

    @property
    def best_settings(self) -> dict[str, Any]:
        """By validation. Where the number of labels is varied, for the last number."""
        if not (best := Findings(self).best):
            raise InputError("No setting has been validated, so none is the best.")
        return self.settings(best[-1].place)

    def settings(self, place: Place) -> dict[str, Any]:
        return {axis.name: axis.values[i] for axis, i in zip(self.axes, place, strict=True)}

    def at(self, place: Place, seed: int = 0) -> tuple[Method, Splitter]:
        settings = self.settings(place)
        of_split = {name: settings.pop(name) for name in LABELLINGS if name in settings}
        return replace(self.method, **settings), replace(self.splitter, seed=seed, **of_split)

    def frame(self) -> pd.DataFrame:
        """One row for each cell on each split so far."""
        done = sorted(self.results[:], key=lambda pair: (pair[0].place, pair[0].splitter.seed))
        context = {"dataset": self.dataset.name, "method": self.method.name}
        context["settings"] = " ".join(spelled(self.fixed_settings))
        rows = [
            labelling_columns(trial.splitter, self.dataset)
            | self.settings(trial.place)
            | {"seed": trial.splitter.seed, **asdict(reading), **context}
            for trial, reading in done
        ]
        names = [*self.varied, "seed", *(f.name for f in fields(CellResult)), *LABELLINGS, *context]
        frame = pd.DataFrame(rows, columns=list(dict.fromkeys(names)))
        return frame.drop(columns=["first", "predictions"])

    def table(self, quantity: str = "test_error") -> pd.DataFrame:
        """Means ± standard deviations, as text. The best by validation is `Bold`."""
        return Findings(self).table(quantity, spread=True)

    def plot(self, quantity: str = "test_error") -> go.Figure:
        """One of "validation_error", "test_error", "objective" and "seconds"."""
        from msgl_core.plots import sweep

        return sweep.plot(self, quantity)

    def _check(self) -> None:
        if len(self.varied) not in (1, 2) or len(set(self.varied)) < len(self.varied):
            raise InputError("Sweep one parameter, or two different ones.")
        labellings = [name for name in self.varied if name in LABELLINGS]
        if labellings and self.dataset.fixed_split is not None:
            raise InputError(f"The split is fixed, so {labellings[0]} cannot be varied.")
        if "share" in labellings and (self.splitter.per_class or "per_class" in labellings):
            raise InputError("Labels per class take the place of a share, so it cannot be varied.")
        for part in (self.method, self.splitter, self.validation):
            check_parameters(part)

    def _trials(self) -> Iterator[SweepTrial]:
        """Cells that share a graph come together. Every other split takes them in reverse.

        The first pays for what the rest reuse, and it should not always be the same one.
        """
        for seed in range(self.splits):
            groups: dict[str, list[SweepTrial]] = {}
            for place in self.places[:: -1 if seed % 2 else 1]:
                trial = SweepTrial(self.dataset, *self.at(place, seed), self.validation, place)
                groups.setdefault(trial.problem_key, []).append(trial)
            for group in groups.values():
                yield from group

    def _failed(self, reason: str) -> CellResult:
        return CellResult(failure=reason)
