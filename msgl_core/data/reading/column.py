"""One column, and what its cells turn out to be."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from msgl_core.arrays import Array
from msgl_core.data.reading import limits, names
from msgl_core.data.reading.categories import Categories, categorise, spelling_key
from msgl_core.data.reading.numbers import ParsedNumbers, decimal_mark, parse_numbers
from msgl_core.data.reading.spellings import DATE, NO_NUMBER
from msgl_core.data.reading.table import Cells, Table, locate, rows_with, spelled
from msgl_core.data.reading_options import NUMBERS, Advice, Options
from msgl_core.errors import InputError
from msgl_core.messages import quoted

FEW = 12
ENOUGH_ROWS = 10
"""In fewer rows, any column may count up or never repeat by chance."""
MOST_CODES, MOST_CHOICES = 30, 30
BETWEEN_CHOICES = r"\s*[,;|]\s*"


@dataclass(frozen=True, eq=False)
class Column:
    table: Table
    index: int
    options: Options
    mark: str | None
    """The table's decimal mark."""
    as_text: bool

    @property
    def name(self) -> str:
        return self.table.names[self.index]

    @property
    def heading(self) -> str:
        """The name in the file, which may be empty."""
        return self.table.header[self.index]

    @property
    def cells(self) -> Cells:
        return self.table.columns[self.index]

    @cached_property
    def numbers(self) -> ParsedNumbers:
        declared, forced = self.options.missing, bool(self.options.decimal)
        numbers = parse_numbers(self.cells, self.mark, NO_NUMBER.union(declared), forced)
        if not declared:
            return numbers
        codes = [parse_numbers(pa.array([text]), self.mark, ()).values[0] for text in declared]
        coded = np.isin(numbers.values, codes)  # such as -999, however it is spelled
        values = np.where(coded, np.nan, numbers.values)
        return replace(numbers, values=values, words=numbers.words[~coded[numbers.words]])

    @cached_property
    def known(self) -> Array:
        """The finite numbers."""
        finite = np.isfinite(self.numbers.values)
        return self.numbers.values if finite.all() else self.numbers.values[finite]

    @cached_property
    def categories(self) -> Categories:
        return categorise(self.cells, self.options.missing, self.as_text)

    @cached_property
    def is_numeric(self) -> bool:
        """Numbers, even if a few cells are spoilt: those get a message and not a quiet encoding."""
        if self.as_text or self.index in self.table.nominal or self.choices:
            return False
        words = self.numbers.words
        if not words.size or not self.known.size:
            return not words.size and (self.known.size > 0 or not self.categories.names)
        counts = np.asarray(pc.value_counts(self.cells.take(words)).field("counts"))
        distinct = len(np.unique(self.known))
        if distinct <= FEW and self.is_whole and counts.min() > 2:
            return False  # a scale such as 2, 3, 4, 5more
        if self.is_whole and len(counts) > max(FEW, len(self.table) / 10):
            return False  # codes, of which some have no letter
        return self.known.size >= words.size or distinct > max(FEW, 5 * len(counts))

    @cached_property
    def is_whole(self) -> bool:
        return all((part == np.floor(part)).all() for part in (self.known[:20], self.known))

    @cached_property
    def is_date(self) -> bool:
        if self.is_numeric:
            return False
        texts = [text.strip() for text in spelled(self.cells[:1000]).unique()[:100].to_pylist()]
        dates = [bool(DATE.fullmatch(text)) for text in texts if text.lower() not in NO_NUMBER]
        return sum(dates) > 0.8 * len(dates)

    @cached_property
    def is_continuous(self) -> bool:
        """Whether these are amounts, and not codes that repeat or count up."""
        if not self.is_numeric or self.distinct < 2:
            return False
        distinct, repeats = self.distinct, self.distinct <= len(self.known) / 2
        if not self.is_whole:
            return distinct > 20 or not repeats
        dense = np.ptp(self.known) <= 2 * distinct
        counts = np.unique(self.known, return_counts=True)[1]
        tailed = counts.min() < 3 and counts.max() > 2 * counts.min()
        if distinct <= MOST_CODES:  # neighbouring amounts are about equally common, unlike codes
            smooth = distinct > FEW and tailed and np.diff(counts).var() < 0.75 * counts.var()
            graded = bool(smooth) and not names.hints_at_label(self.heading)
            return graded or not (repeats or distinct <= (ENOUGH_ROWS if dense else 5))
        return bool(tailed or not (dense and repeats) or distinct > limits.CLASSES)

    @property
    def is_amount(self) -> bool:
        """Whether, as the label, it is predicted as a number and not as a class."""
        return self.options.task == NUMBERS if self.options.task else self.is_continuous

    @cached_property
    def may_be_classes(self) -> bool:
        most = min(max(ENOUGH_ROWS, len(self.table) / 2), limits.CLASSES)
        return 1 < self.distinct <= most and not self.is_continuous

    @cached_property
    def is_ticked(self) -> bool:
        """One value or nothing, as in a checklist, where a blank means no."""
        return bool(self.absent.any() and self.distinct == 1 and self.empty[self.absent].all())

    @cached_property
    def varies(self) -> bool:
        if self.is_numeric and (self.numbers.words.size or (self.known != self.known[:1]).any()):
            return True
        return self.distinct > 1 or self.is_ticked

    @cached_property
    def choices(self) -> tuple[str, ...]:
        """The options, if cells list several of them, as 1,3 does beside 1, 3 and 2,3."""
        if self.as_text or self.numbers.plain or self.options.decimal == ",":
            return ()
        head = spelled(self.cells[:1000]).unique()
        if len(head) > 500 or not pc.any(pc.match_substring_regex(head, BETWEEN_CHOICES)).as_py():
            return ()
        lists = [re.split(BETWEEN_CHOICES, name) for name in self.categories.names]
        options, several = {*chain(*lists)}, [parts for parts in lists if len(parts) > 1]
        alone = {parts[0] for parts in lists if len(parts) == 1}
        if len(options) > min(MOST_CHOICES, len(lists) - 1) or len({p[-1] for p in several}) < 2:
            return ()
        needed = len(options) if any(map(str.isdecimal, options)) else len(options) / 2
        once = all(len({*parts}) == len(parts) for parts in several)
        return tuple(sorted(options)) if once and len(alone) >= needed else ()

    @cached_property
    def distinct(self) -> int:
        """The number of different values."""
        if self.is_numeric:
            numbers = len(np.unique(self.known))
            if numbers > FEW or len(self.known) == len(self.table):
                return numbers
        spellings = len(self.cells.unique())
        return spellings if spellings > 2000 else len(self.categories.names)

    @cached_property
    def absent(self) -> Array:
        """(rows,) whether each cell is missing."""
        return np.isnan(self.numbers.values) if self.is_numeric else self.categories.codes < 0

    @cached_property
    def empty(self) -> Array:
        """(rows,) whether each cell has nothing in it at all."""
        return rows_with(self.cells, "") if self.absent.any() else self.absent

    @cached_property
    def values(self) -> Array:
        """(rows,) numbers or codes, to compare rows by."""
        if self.is_ticked:
            return 1.0 - self.absent
        return self.numbers.values if self.is_numeric else self.categories.codes

    def features(self, model: Column) -> dict[str, Any]:
        """Named arrays for an `Encoding`: these cells, read as those of `model` were."""
        if model.is_ticked:
            marked = np.where(self.codes_among(model.categories.names) == 0, 1, np.nan)
            return {model.name: np.where(self.absent, 0, marked)}
        if model.is_numeric:
            self.check_numbers()
            return {model.name: self.numbers.values}
        found, known = self.categories, model.categories.names
        if model.choices:
            lists = [re.split(BETWEEN_CHOICES, name) for name in found.names]
            ticks = {o: np.array([*(o in parts for parts in lists), np.nan]) for o in model.choices}
            return {f"{model.name} has {o}": ticks[o][found.codes] for o in ticks}
        return {model.name: pd.Categorical.from_codes(self.codes_among(known), known)}

    def codes_among(self, known: tuple[str, ...]) -> Array:
        """(rows,) the index of each cell's category in `known`, or −1."""
        found = self.categories
        codes = {spelling_key(name): code for code, name in enumerate(known)}
        codes |= {name: code for code, name in enumerate(known)}
        same = [codes.get(name, codes.get(spelling_key(name), -1)) for name in found.names]
        return np.array([*same, -1])[found.codes]

    def text(self, row: int) -> str:
        return str(spelled(self.cells[row : row + 1])[0])

    def check_numbers(self) -> None:
        words = self.numbers.words
        if (row := words[0] if words.size else self.numbers.doubtful) is None:
            return
        place = f"Row {self.table.row_numbers[row]}, column {quoted(self.name)}"
        cell = f"{place} holds {quoted(self.text(row))}"
        if not words.size:
            doubt = f"{cell}, whose mark could set off decimals or thousands."
            raise InputError(Advice(f"{doubt} Say which is the decimal mark.", "decimal"))
        more = f", nor are {words.size - 1:,} more of its cells" if words.size > 1 else ""
        fix = "Correct it, declare it missing, leave out its row or column, or read it as text."
        sentence = f"{cell}, which is not a finite number{more}. {fix}"
        raise InputError(Advice(sentence, "missing", "ignore_row", "ignore", "as_text"))


def columns_of(table: Table, options: Options) -> list[Column]:
    options = replace(options, missing=[text.strip().lower() for text in options.missing])
    mark = options.decimal or decimal_mark(table) or ("." if table.separator == "," else None)
    as_text = {locate(reference, table.names, "column") for reference in options.as_text}
    return [Column(table, i, options, mark, i in as_text) for i in range(len(table.columns))]
