"""A comparison's means, and the tables of text that the page and the command both show."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from msgl_core.data.splits import Splitter
from msgl_core.experiments.compare.presets import MEAN, Preset
from msgl_core.experiments.markup import Bold
from msgl_core.experiments.study import FIXED, error_title, labelling, spell_error
from msgl_core.messages import counted, duration

if TYPE_CHECKING:
    from msgl_core.experiments.compare.comparison import Comparison

Row = tuple[str, dict[str, str]]
"""A name, and cells by method."""


class Tables:
    """Datasets by methods, under one way of labelling.

    RMSEs of several datasets have different units. To be averaged or drawn together, each is
    divided by that of predicting the mean: the column `score` has that, or else the error.
    """

    def __init__(
        self, comparison: Comparison, frame: pd.DataFrame, splitter: Splitter, preset: Preset
    ) -> None:
        self.comparison, self.splitter, self.preset = comparison, splitter, preset
        datasets = comparison.datasets
        self._fixed = [each.name for each in datasets if each.fixed_split is not None]
        self.labelling = FIXED if len(self._fixed) == len(datasets) else labelling(splitter)
        self.relative = datasets[0].target.continuous and len(datasets) > 1
        self.score_title = "relative RMSE" if self.relative else error_title(datasets[0])
        self.spell_error = partial(spell_error, dataset=datasets[0])
        frame = frame[frame.labelling.isin([labelling(splitter), FIXED])]
        self.frame = frame.assign(
            score=frame.error / frame.baseline_error if self.relative else frame.error
        )
        self.summary = self._summary()
        """One row for each dataset and method that has a result: mean error, median time."""
        self.means = self._means()

    def errors(self, spread: bool = False) -> pd.DataFrame:
        """Mean test errors, the lowest `Bold`. Each published figure is in a row that says so."""
        rows, published = [], self.preset.published_errors
        for name, cells in self._dataset_rows("error", self.spell_error, spread):
            rows.append((name, cells))
            if name in published:
                rows.append((f"{name}, published", self._published(published[name])))
        if len(self.comparison.datasets) > 1:
            name = f"{MEAN} of {self.summary.dataset.nunique()}"
            name += ", relative RMSE" if self.relative else ""
            rows.append((name, _cells(self.means, "score", self.spell_error)))
        if MEAN in published:
            name = f"{MEAN} of {len(self.preset.datasets)}, published"
            rows.append((name, self._published(published[MEAN])))
        return self.table(rows)

    def times(self) -> pd.DataFrame:
        """Median times of a split, and published ratios between them."""
        rows, seconds = list(self._dataset_rows("seconds", duration)), self.means.seconds
        if len(self.comparison.datasets) > 1 and not self.preset.growth:
            rows.append((MEAN, _cells(self.means, "seconds", duration)))
        for entrant in self.comparison.entrants:
            if self.preset.published_times.get(entrant.spelling) == 1 and entrant.label in seconds:
                name, ratios = f"× {entrant.label}", seconds / seconds[entrant.label]
                rows.append((name, dict(ratios.map("{:.2f}".format))))
                rows.append((f"{name}, published", self._published(self.preset.published_times)))
        return self.table(rows)

    @property
    def protocol(self) -> str:
        """Such as "5 splits, 60 % labelled"."""
        if self.labelling == FIXED:
            return FIXED
        random = f"{counted(self.comparison.splits, 'split')}, {self.labelling}"
        return f"{random}; {FIXED} of {' and '.join(self._fixed)}" if self._fixed else random

    @property
    def footnote(self) -> str:
        if not self.summary.partial.any():
            return ""
        return f"[n]: from only n of the {self.comparison.splits} splits."

    def table(self, rows: Sequence[Row]) -> pd.DataFrame:
        labels = [entrant.label for entrant in self.comparison.entrants]
        cells = [[row.get(label, "–") for label in labels] for _, row in rows]
        return pd.DataFrame(cells, [name for name, _ in rows], labels, dtype=object)

    def _summary(self) -> pd.DataFrame:
        groups = self.frame.dropna(subset="error").groupby(["dataset", "method"])
        summary = groups.agg(
            share=("share", "first"),
            per_class=("per_class", "first"),
            labelling=("labelling", "first"),
            error=("error", "mean"),
            sd=("error", "std"),
            score=("score", "mean"),
            seconds=("seconds", "median"),
            splits=("error", "size"),
        ).reset_index()
        short = summary.splits < self.comparison.splits
        return summary.assign(partial=short & (summary.labelling != FIXED))

    def _means(self) -> pd.DataFrame:
        """Over the datasets, for each method that has a result on all of them.

        A dataset on which nothing has a result does not count. A method that lacks any other has
        no mean: without its hardest dataset it would look better than it is.
        """
        means = self.summary.groupby("method").agg(
            share=("share", "first"),
            per_class=("per_class", "first"),
            error=("error", "mean"),
            score=("score", "mean"),
            seconds=("seconds", "mean"),
            datasets=("error", "size"),
            splits=("splits", "min"),
            partial=("partial", "any"),
        )
        return means[means.datasets == self.summary.dataset.nunique()]

    def _dataset_rows(
        self, column: str, spell: Callable[[float], str], spread: bool = False
    ) -> Iterator[Row]:
        failed = self.frame[self.frame.failure != ""]
        for dataset in self.comparison.datasets:
            cells = dict.fromkeys(failed.method[failed.dataset == dataset.name], "failed")
            yield dataset.name, cells | _cells(scores_of(self, dataset.name), column, spell, spread)

    def _published(self, figures: dict[str, float]) -> dict[str, str]:
        known = (entrant for entrant in self.comparison.entrants if entrant.spelling in figures)
        return {entrant.label: f"{figures[entrant.spelling]:.2f}" for entrant in known}


def by_labelling(tables: Sequence[Tables], dataset: str | None = None) -> pd.DataFrame:
    """The errors on one dataset or over all, with a row for each table and one for their mean."""
    spell = tables[0].spell_error
    parts = [scores_of(table, dataset) for table in tables]
    rows = [(t.labelling, _cells(p, "score", spell)) for t, p in zip(tables, parts, strict=True)]
    groups = pd.concat(parts).groupby("method")
    means = groups.agg({"score": "mean", "splits": "min", "partial": "any"})
    complete = means[groups.size() == len(tables)]
    return tables[0].table([*rows, (MEAN, _cells(complete, "score", spell))])


def scores_of(table: Tables, dataset: str | None) -> pd.DataFrame:
    """By method: one dataset's summary, or the means over all."""
    if dataset is None:
        return table.means
    return table.summary[table.summary.dataset == dataset].set_index("method")


def split_notes(frame: pd.DataFrame) -> list[str]:
    """What is unusual in each dataset's splits."""
    noted = frame.loc[frame.split_notes.fillna("") != "", ["dataset", "split_notes"]]
    return [f"{dataset}: {note}" for dataset, note in noted.drop_duplicates().to_numpy()]


def failures(frame: pd.DataFrame) -> list[str]:
    """One sentence for each reason on each dataset."""
    sentences = []
    for (dataset, reason), rows in frame[frame.failure != ""].groupby(["dataset", "failure"]):
        methods, runs = ", ".join(rows.method.unique()), counted(len(rows), "run")
        sentences.append(f"{methods} on {dataset}, {runs} without a result: {reason}")
    return sentences


def _cells(
    by_method: pd.DataFrame, column: str, spell: Callable[[float], str], spread: bool = False
) -> dict[str, str]:
    cells, lowest = {}, by_method[column].round(9).min()
    for method, row in by_method.to_dict("index").items():
        text = spell(row[column])
        if spread and row["splits"] > 1:
            text += f" ± {spell(row['sd'])}"
        if row["partial"]:
            text += f" [{row['splits']}]"
        cells[method] = Bold(text) if round(row[column], 9) <= lowest else text
    return cells
