"""The plan of a comparison, and its results as they arrive."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING, Any

import pandas as pd
from sklearn.base import BaseEstimator

from msgl_core.arrays import digest
from msgl_core.data.dataset import Dataset
from msgl_core.data.encoding import distinct_names
from msgl_core.data.splits import Splitter
from msgl_core.errors import InputError
from msgl_core.experiments.compare.entrants import Entrant
from msgl_core.experiments.compare.entrants import entrants as entrants_of
from msgl_core.experiments.compare.presets import Preset
from msgl_core.experiments.compare.scikit_learn import ScikitLearn
from msgl_core.experiments.compare.tables import Tables, failures, split_notes
from msgl_core.experiments.evaluate import evaluation
from msgl_core.experiments.parallel.task import clock
from msgl_core.experiments.study import (
    LABELLINGS,
    Data,
    Study,
    as_dataset,
    is_pair,
    labelling,
    labelling_columns,
    off_default,
    spelled,
    split_of,
)
from msgl_core.memo import Memo
from msgl_core.parameters import check_parameters
from msgl_core.work import Work

if TYPE_CHECKING:
    import plotly.graph_objects as go

COLUMNS = {
    "dataset": str,
    "method": str,
    "spelling": str,
    "share": float,
    "seed": int,
    "error": float,
    "seconds": float,
    "objective": float,
    "measure": str,
    "labelled_rows": "Int64",
    "test_rows": "Int64",
    "failure": str,
    "per_class": "Int64",
    "labelling": str,
    "baseline_error": float,
    "settings": str,
    "split_notes": str,
}


@dataclass(frozen=True)
class Score:
    error: float | None = None
    seconds: float | None = None
    objective: float | None = None
    measure: str = ""
    labelled_rows: int | None = None
    test_rows: int | None = None
    baseline_error: float | None = None
    split_notes: str = ""
    failure: str = ""


@dataclass(frozen=True, eq=False)
class Trial:
    """One entrant on one split. It builds its own `Problem`, so its time is all its own."""

    dataset: Dataset
    entrant: Entrant
    splitter: Splitter

    @property
    def key(self) -> tuple[str, str, Splitter]:
        return self.dataset.digest, self.entrant.key, self.splitter

    def run(self, cache: Memo) -> Work[Score]:
        split = split_of(self.dataset, self.splitter, cache)
        began = clock()
        outcome = yield from evaluation(self.entrant.method, self.dataset, split)
        seconds = clock() - began
        return Score(
            outcome.error,
            seconds,
            outcome.step.objective,
            outcome.step.measure,
            int(split.target.labelled.sum()),
            len(split.test),
            split.baseline_error,
            " ".join(
                outcome.notes if isinstance(self.entrant.method, ScikitLearn) else split.notes
            ),
        )


class Comparison(Study[Trial, Score]):
    """Every entrant on the same splits of every dataset.

    Parameters
    ----------
    datasets : str, Dataset or (X, y), or a sequence or dict of them
        A str is a name in the catalogue, and the keys of a dict are names to show. One with a
        fixed split is run once, on that split.
    entrants : str or estimator, or a sequence or dict of them
        Spellings such as "pgml:classifier=knn", methods, or any scikit-learn classifiers,
        regressors and pipelines. The keys of a dict are their labels.
    splits : int, default=10
        Seeds 0 … splits − 1.
    shares, per_class : sequence, optional
        Labelled shares, and numbers of labels a class. Each gets its own splits. With neither,
        60 % of rows are labelled.
    copies : {"apart", "tested"}, default="apart"
        Whether a copy of a labelled record may be a test row.
    data_settings : dict, optional
        By dataset name, the settings that it was made with. They are only reported.

    Examples
    --------
    >>> from sklearn.svm import SVC
    >>> Comparison(["iris"], ["knn", SVC()], splits=3).finish().table().columns.tolist()
    ['kNN', 'SVC']
    """

    def __init__(
        self,
        datasets: Data | Sequence[Data] | Mapping[str, Data],
        entrants: str | BaseEstimator | Sequence[Any] | Mapping[str, Any],
        splits: int = 10,
        shares: Sequence[float] = (),
        per_class: Sequence[int] = (),
        copies: str = Splitter.copies,
        data_settings: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        self.datasets, self.entrants = _named_apart(_datasets(datasets)), entrants_of(entrants)
        if not (self.datasets and self.entrants):
            raise InputError("Choose at least one dataset and one method.")
        if len({dataset.target.kind for dataset in self.datasets}) > 1:
            numeric = ", ".join(each.name for each in self.datasets if each.target.continuous)
            raise InputError(
                f"Errors on numbers and on classes do not compare. Compare {numeric} apart."
            )
        self.data_settings = data_settings or {}
        splitters = [Splitter(share) for share in shares]
        splitters += [Splitter(per_class=number) for number in per_class]
        distinct = dict.fromkeys(splitters or [Splitter()])
        self.splitters = [replace(splitter, copies=copies) for splitter in distinct]
        for splitter in self.splitters:
            check_parameters(splitter)
        super().__init__(splits)

    def __len__(self) -> int:
        fixed = sum(dataset.fixed_split is not None for dataset in self.datasets)
        random = (len(self.datasets) - fixed) * len(self.splitters) * self.splits
        return (fixed + random) * len(self.entrants)

    @property
    def key(self) -> str:
        entrants = [(entrant.label, entrant.key) for entrant in self.entrants]
        datasets = [dataset.digest for dataset in self.datasets]
        return digest(datasets, entrants, self.splits, self.splitters)

    @property
    def common_settings(self) -> dict[str, Any]:
        """Those off their defaults that no entrant's label shows: the data's, and shared ones."""
        settings = off_default(self.splitters[0], LABELLINGS)
        for dataset in self.datasets:
            settings |= self.data_settings.get(dataset.name, {})
        for entrant in self.entrants:
            settings |= entrant.common
        return settings

    @property
    def notes(self) -> list[str]:
        """What is unusual in the splits or in a model's use of them, and why any run failed."""
        frame = self.frame()
        return split_notes(frame) + failures(frame)

    def frame(self) -> pd.DataFrame:
        """One row for each trial so far, in the plan's order. Errors are in %, or RMSEs."""
        of_split = off_default(self.splitters[0], LABELLINGS)
        settings = {entrant: of_split | off_default(entrant.method) for entrant in self.entrants}
        rows = [
            {
                "dataset": trial.dataset.name,
                "method": trial.entrant.label,
                "spelling": trial.entrant.spelling,
                "seed": trial.splitter.seed,
                "labelling": labelling(trial.splitter, trial.dataset),
                "settings": " ".join(
                    spelled(self.data_settings.get(trial.dataset.name, {}))
                    + spelled(settings[trial.entrant])
                ),
                **labelling_columns(trial.splitter, trial.dataset),
                **vars(score),
            }
            for trial, score in self.results[:]
        ]
        frame = pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)
        frame["dataset"] = pd.Categorical(frame.dataset, [each.name for each in self.datasets])
        frame["method"] = pd.Categorical(frame.method, [each.label for each in self.entrants])
        order = ["dataset", "method", "share", "per_class", "seed"]
        return frame.sort_values(order, ignore_index=True)

    def tables(self, preset: Preset | None = None) -> list[Tables]:
        """The results so far, for each share and each number of labels a class."""
        frame = self.frame()
        return [Tables(self, frame, each, preset or Preset()) for each in self.splitters]

    def table(self) -> pd.DataFrame:
        """Mean test errors ± their standard deviations over the splits, as text."""
        first, *others = tables = self.tables()
        if not others:
            return first.errors(spread=True)
        named = (t.errors(spread=True).add_suffix(f", {t.labelling}", axis=0) for t in tables)
        return pd.concat(named)

    def plot(self, view: str = "error", labels: float | None = None) -> go.Figure:
        """One of "error", "time", "trade-off", "differences" and "labels".

        All but the last show one of `shares` and `per_class`: `labels`, or else the first.
        """
        from msgl_core.plots import comparison

        return comparison.plot(self, view, labels)

    def _trials(self) -> Iterator[Trial]:
        plan = product(range(self.splits), self.splitters, self.datasets)
        for seed, splitter, dataset in plan:
            if dataset.fixed_split is None or (seed, splitter) == (0, self.splitters[0]):
                for entrant in self.entrants:
                    yield Trial(dataset, entrant, replace(splitter, seed=seed))

    def _failed(self, reason: str) -> Score:
        return Score(failure=reason)


def _datasets(given: Any) -> list[Dataset]:
    if isinstance(given, Mapping):
        return [replace(as_dataset(data), name=name) for name, data in given.items()]
    alone = isinstance(given, str | Dataset) or is_pair(given)
    return [as_dataset(data) for data in ([given] if alone else given)]


def _named_apart(datasets: Sequence[Dataset]) -> list[Dataset]:
    """Drops repeats, and numbers different tables that have one name."""
    distinct = {each.digest: each for each in datasets}.values()
    named = zip(distinct, distinct_names((each.name for each in distinct), "{} ({})"), strict=True)
    return [each if each.name == name else replace(each, name=name) for each, name in named]
