"""What is to be predicted: a table's blank labels, and the rows of a second file."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from msgl_core.arrays import Array
from msgl_core.data.copies import twins
from msgl_core.data.dataset import Dataset
from msgl_core.data.reading import Reading
from msgl_core.errors import InputError
from msgl_core.experiments.predict.second_file import SecondFile


@dataclass(frozen=True, eq=False)
class Question:
    reading: Reading
    second: SecondFile | None = None

    @cached_property
    def dataset(self) -> Dataset:
        """A second file's rows follow the table's, with their labels hidden."""
        own = self.reading.dataset
        if self.second is None:
            return own
        if own.adjacency is not None:
            raise InputError("A network's new nodes need edges. Add them to its own two files.")
        features = np.vstack([own.features, self.second.features])
        new = slice(len(own.labels), None)
        unmeasured = np.isnan(features[new]).all(axis=0)
        if not unmeasured.all():  # what the new rows lack must not flatter the estimate
            features[:, unmeasured] = np.nan
        hidden = np.full(len(self.second.table), own.target.hidden_label, own.labels.dtype)
        return replace(own, features=features, labels=np.r_[own.labels, hidden])

    @property
    def source(self) -> Reading | SecondFile:
        """The file that the user is after."""
        return self.second or self.reading

    def rows_of(self, source: Reading | SecondFile) -> Array:
        """Where a file's rows are in `dataset`."""
        first = len(self.reading.table) if isinstance(source, SecondFile) else 0
        return first + np.arange(len(source.table))

    @cached_property
    def wanted(self) -> Array:
        """The rows of `source` that have no label."""
        rows = self.rows_of(self.source)
        return rows[~self.dataset.target.labelled[rows]]

    @cached_property
    def has_labelled_twin(self) -> Array:
        """(rows,) whether some labelled row has the same features."""
        kinds = twins(self.dataset.features)
        return np.isin(kinds, kinds[self.dataset.target.labelled])

    def predicted_row(self, number: int) -> int:
        """The place in `dataset` of the row with this number in `source`."""
        found = self.rows_of(self.source)[self.source.table.row_numbers == number]
        if not found.size:
            first, last = self.source.table.row_numbers[[0, -1]]
            raise InputError(f"Row {number} is not one of the cases, in rows {first} to {last}.")
        if found[0] not in self.wanted:
            raise InputError(f"Row {number} has a label of its own, so it was not predicted.")
        return int(found[0])
