"""Cells as the file has them, before any is given a meaning."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from msgl_core.arrays import Array
from msgl_core.data.encoding import distinct_names
from msgl_core.data.reading_options import Reference
from msgl_core.errors import InputError
from msgl_core.messages import listed

type Cells = pa.ChunkedArray | pa.Array
"""One column: text, or numbers where the format has them. Null is an empty cell."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    form: str
    """The format, in words."""
    header: Sequence[str]
    """One name for each column, empty where the file gives none."""
    columns: Sequence[Cells]
    row_numbers: Array
    """Where each row is in the file, counted from 1 as a spreadsheet would."""
    notes: tuple[str, ...] = ()
    label: int | None = None
    """The label column, where the format says which it is."""
    nominal: frozenset[int] = frozenset()
    """Columns that the format declares to be categories."""
    short: dict[int, int] = field(default_factory=dict)
    """The number of values in each row that ends early, by row number."""
    written_names: Sequence[str] = ()
    """Names as the file has them, with their padding and line breaks."""
    separator: str = ""
    typed: Sequence[Array | None] = ()
    """For a workbook: the values of each column that is not all numbers, with their types."""
    transposed: bool = False
    """Whether the file has a column for each case."""
    sheets: tuple[str, ...] = ()
    sheet: str = ""

    def __len__(self) -> int:
        return len(self.row_numbers)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The header, with no name empty or repeated."""
        return distinct_names(name or f"column {i}" for i, name in enumerate(self.header))

    @property
    def is_workbook(self) -> bool:
        return bool(self.typed)

    @cached_property
    def first_gap(self) -> int:
        """The index of the first column with neither a name nor a value, or else the width."""
        nameless = (i for i, name in enumerate(self.header) if not name)
        return next((i for i in nameless if is_empty(self.columns[i])), len(self.columns))

    def rows_numbered(self, numbers: Collection[int]) -> Array:
        """The index of each of these rows of the file."""
        rows = pd.Index(self.row_numbers).get_indexer([*numbers]) if numbers else np.zeros(0, int)
        if (rows < 0).any():
            number, (first, last) = [*numbers][rows.argmin()], self.row_numbers[[0, -1]]
            raise InputError(f"Row {number} is not one of the table's, {first} to {last}.")
        return rows

    def typed_values(self, index: int) -> dict[str, Any]:
        """A workbook column's values by their spellings, such as True for "TRUE"."""
        texts = spelled(self.columns[index]).to_pylist()
        return dict(zip(texts, np.asarray(self.typed[index]), strict=True))

    def take(self, rows: Array) -> Self:
        numbers = self.row_numbers[rows]
        kept = set(numbers.tolist()) if self.short else ()
        return replace(
            self,
            columns=[cells.take(rows) for cells in self.columns],
            typed=[None if values is None else values[rows] for values in self.typed],
            row_numbers=numbers,
            short={number: length for number, length in self.short.items() if number in kept},
        )

    def without(self, rows: Sequence[int] | Array) -> Self:
        return self.take(np.delete(np.arange(len(self)), rows)) if len(rows) else self

    def frame(
        self, rows: Array | None = None, columns: Sequence[int] | None = None
    ) -> pd.DataFrame:
        """The cells as text: all of them, or some `rows` of some `columns`."""
        chosen = range(len(self.columns)) if columns is None else columns
        cells = (self.columns[i] if rows is None else self.columns[i].take(rows) for i in chosen)
        return pa.table([*map(spelled, cells)], [self.names[i] for i in chosen]).to_pandas()


def spelled(cells: Cells) -> Cells:
    """Cells as text, with whole numbers written in full."""
    if cells.type == pa.string() and not cells.null_count:
        return cells
    if pa.types.is_floating(cells.type):
        known = pc.if_else(pc.is_nan(cells), None, cells)
        whole = pc.and_(pc.equal(pc.floor(known), known), pc.less(pc.abs(known), 1e18))
        integers = pc.if_else(whole, known, None).cast(pa.int64(), safe=False)
        cells = pc.coalesce(integers.cast(pa.string()), known.cast(pa.string()))
    return pc.fill_null(cells.cast(pa.string()), "")


def in_one_piece(cells: Cells) -> pa.Array:
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def rows_with(cells: Cells, text: str) -> Array:
    """(rows,) whether each cell is `text`, padding aside."""
    return np.asarray(pc.equal(pc.utf8_trim_whitespace(spelled(cells)), text))


def is_empty(cells: Cells) -> bool:
    return bool(rows_with(cells[:1], "").all() and rows_with(cells, "").all())


def locate(reference: Reference, names: Sequence[str], noun: str) -> int:
    """The index that a reference means. Text is tried as a name first."""
    if isinstance(reference, str):
        if reference in names:
            return names.index(reference)
        folded = [name.casefold() for name in names]
        if (key := reference.strip().casefold()) in folded:
            return folded.index(key)
    text = str(reference).strip()
    if text.removeprefix("-").isdecimal() and -len(names) <= int(text) < len(names):
        return int(text) % len(names)
    choices = listed(get_close_matches(text, names) or names)
    raise InputError(
        f"There is no {noun} {reference!r}. Give a name ({choices}) "
        f"or an index from 0 to {len(names) - 1}."
    )
