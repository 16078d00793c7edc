"""What comparisons and sweeps have in common: trials on repeated splits, run as one batch."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self, TypeGuard

import pandas as pd

from msgl_core.data import catalogue
from msgl_core.data.dataset import Dataset
from msgl_core.data.splits import Split, Splitter
from msgl_core.errors import Failure, InputError
from msgl_core.experiments import markup
from msgl_core.experiments.parallel.batch import results
from msgl_core.experiments.parallel.task import Task
from msgl_core.memo import Memo
from msgl_core.messages import counted
from msgl_core.methods.estimator import Estimator
from msgl_core.methods.labels import class_codes, label_column, numeric_labels
from msgl_core.parameters import Parameter, check_parameters, parameter, parameters_of

type Data = Dataset | str | tuple[Any, Any]
"""A dataset, its name in the catalogue, or (X, y)."""

MOST_RUNS = 100_000
MOST_CLASSES = 12  # of labels given as floats
FIXED = "the fixed split"
LABELLINGS = ("share", "per_class")
"""The parameters of a split that say how many rows are labelled."""


@dataclass(frozen=True)
class Repeats:
    splits: int = parameter(
        10,
        "Splits",
        "How many random splits to repeat on, with seeds 0, 1, 2, …",
        low=1,
        high=1000,
        log=True,
        integer=True,
    )


class KeyedTask(Task[Any], Protocol):
    @property
    def key(self) -> Any:
        """Equal for tasks with equal results, of which only one is run."""


class Study[T: KeyedTask, R](ABC):
    """A plan of trials, and their results as they arrive."""

    def __init__(self, splits: int) -> None:
        check_parameters(Repeats(splits))
        self.splits = splits
        self.results: list[tuple[T, R]] = []
        if len(self) > MOST_RUNS:
            raise InputError(
                f"That makes {len(self):,} runs, and the limit is {MOST_RUNS:,}. Use fewer splits."
            )

    @abstractmethod
    def __len__(self) -> int:
        """The number of trials."""

    @abstractmethod
    def frame(self) -> pd.DataFrame:
        """One row for each trial so far."""

    @abstractmethod
    def table(self) -> pd.DataFrame:
        """Mean test errors ± their standard deviations over the splits, as text."""

    @abstractmethod
    def _trials(self) -> Iterator[T]:
        """Seed by seed, so that a study that is stopped early still covers everything evenly."""

    @abstractmethod
    def _failed(self, reason: str) -> R: ...

    def run(self, known: Mapping[Any, R] | None = None) -> Generator[None]:
        """Runs the trials that have no result yet, here or in `known`. It yields often."""
        known = {**(known or {}), **{trial.key: result for trial, result in self.results}}
        done, waiting = [], defaultdict(list)
        for trial in self._trials():
            if trial.key in known:
                done.append((trial, known[trial.key]))
            else:
                waiting[trial.key].append(trial)
        self.results = done
        with closing(results(equals[0] for equals in waiting.values())) as arrivals:
            for arrival in arrivals:
                if arrival:
                    trial, result = arrival
                    if isinstance(result, Failure):
                        result = self._failed(result.reason)
                    self.results += [(equal, result) for equal in waiting[trial.key]]
                yield

    def finish(self) -> Self:
        """Runs to the end. After an interruption, it goes on where it was."""
        for _ in self.run():
            pass
        return self

    def to_markdown(self) -> str:
        return markup.to_markdown(self.table())

    def to_latex(self) -> str:
        return markup.to_latex(self.table())


def as_dataset(data: Data) -> Dataset:
    if isinstance(data, str):
        data = catalogue.load(data)
    elif is_pair(data):
        data = _of_arrays(*data)
    if not isinstance(data, Dataset):
        raise InputError(f"Give a dataset's name, a Dataset or (X, y), not {type(data).__name__}.")
    if not data.target.labelled.any():
        raise InputError(f"{data.name} has no labels, so no error can be measured on it.")
    return data


def is_pair(data: object) -> TypeGuard[tuple[Any, Any]]:
    """Whether it is (X, y), and not two datasets."""
    first = data[0] if isinstance(data, tuple) and len(data) == 2 else ""
    return not isinstance(first, str | Dataset | tuple)


def _of_arrays(X: Any, y: Any) -> Dataset:
    """As `fit` takes them. Floats are numbers to predict, unless they are a few whole ones."""
    (dataset, _), column = Estimator()._dataset_of(X, None), label_column(y)
    if len(column) != len(dataset.features):
        raise InputError(f"X has {len(dataset.features):,} rows, but y has {len(column):,}.")
    if column.dtype.kind == "f" and (column.nunique() > MOST_CLASSES or (column % 1).any()):
        return dataset.with_labels(numeric_labels(column))
    classes, labels = class_codes(column, -1)
    return replace(dataset, labels=labels, class_names=tuple(map(str, classes)))


def split_of(dataset: Dataset, splitter: Splitter, cache: Memo) -> Split:
    return cache(("split", dataset.digest, splitter), lambda: splitter(dataset), keep=1)


def labelling(splitter: Splitter, dataset: Dataset | None = None) -> str:
    """How the labelled rows are chosen, in a few words."""
    if dataset and dataset.fixed_split is not None:
        return FIXED
    if splitter.per_class:
        return f"{counted(splitter.per_class, 'label')} a class"
    return f"{100 * splitter.share:g} % labelled"


def labelling_columns(splitter: Splitter, dataset: Dataset) -> dict[str, Any]:
    """For a row of results. Of `share` and `per_class`, one that played no part is None."""
    if dataset.fixed_split is not None:
        return {"share": None, "per_class": None}
    share = None if splitter.per_class else splitter.share
    return {"share": share, "per_class": splitter.per_class}


def off_default(instance: Any, without: Iterable[str] = ()) -> dict[str, Any]:
    """The declared parameters that are not at their defaults."""
    specs = parameters_of(instance)
    values = {name: getattr(instance, name) for name in specs if name not in without}
    return {name: value for name, value in values.items() if value != specs[name].default}


def spelled(settings: Mapping[str, Any]) -> list[str]:
    return [f"{name}={Parameter.spell(value)}" for name, value in settings.items()]


def error_title(dataset: Dataset) -> str:
    """Such as "error (%)" or "RMSE"."""
    name, unit = dataset.target.error_name, dataset.target.unit.strip()
    return f"{name} ({unit})" if unit else name


def spell_error(value: float, dataset: Dataset) -> str:
    return format(value, dataset.target.digits)
