"""A finished reading: the dataset, and how the file became it."""

from dataclasses import dataclass

import numpy as np

from msgl_core.data.dataset import Dataset
from msgl_core.data.encoding import Encoding
from msgl_core.data.reading.column import Column
from msgl_core.data.reading.label import Label
from msgl_core.data.reading.table import Table
from msgl_core.data.reading_options import CLASSES, CLUSTERS, NUMBERS


@dataclass(frozen=True)
class ColumnReport:
    index: int
    name: str
    role: str
    """One of "label", "number", "categories" and "ignored"."""
    detail: str = ""
    """Why the column is ignored, or the values that it has."""
    missing: int = 0


@dataclass(frozen=True, eq=False, kw_only=True)
class Reading:
    dataset: Dataset
    table: Table
    """Row for row with the dataset."""
    label: Label | None
    columns: tuple[ColumnReport, ...]
    notes: tuple[str, ...]
    """Everything that was guessed, imputed, merged or left out."""
    decimal: str
    aside: dict[int, str]
    """Why each of the file's other rows is no case, by row number."""
    idle_rows: Table
    """Those of them that go back into the output: all but totals and notes."""
    used: tuple[Column, ...]
    encoding: Encoding
    """Of the `used` columns. Together they read a second file in the same way."""

    @property
    def label_index(self) -> int | None:
        return self.label.column.index if self.label else None

    @property
    def task(self) -> str:
        if self.label is None:
            return CLUSTERS
        return CLASSES if self.dataset.class_names else NUMBERS

    @property
    def ignored_indexes(self) -> list[int]:
        return [column.index for column in self.columns if column.role == "ignored"]

    @property
    def class_counts(self) -> dict[str, int]:
        labels, classes = self.dataset.labels, self.dataset.class_names
        return {name: int(np.sum(labels == code)) for code, name in enumerate(classes)}

    @property
    def blank_labels(self) -> int:
        return int(np.sum(~self.dataset.target.labelled))
