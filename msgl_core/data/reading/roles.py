"""The columns that are better left out: those of no use, and those that give the label away."""

from collections import defaultdict
from enum import StrEnum
from itertools import chain

import numpy as np

from msgl_core.arrays import Array
from msgl_core.data.reading import names
from msgl_core.data.reading.column import ENOUGH_ROWS, FEW, Column
from msgl_core.data.reading.numbers import units
from msgl_core.data.reading.table import spelled

MOST_CATEGORIES = 60
SPARSE = 0.8
"""The share of blanks from which a column may hold notes."""
SERIAL_DIGITS = 6
COMPARED_ROWS = 300
"""A column is compared with the label on this many rows first, and on all only if it matches."""
COINCIDENCE = 0.01
"""A pattern of blanks that is less likely than this is no accident."""


class Omission(StrEnum):
    REQUEST = "by request"
    EMPTY = "empty"
    CONSTANT = "constant"
    OUTPUT = "earlier prediction"
    DATE = "date"
    BESIDE = "notes beside the table"
    REMARKS = "remarks"
    SPLIT = "split into training and test rows"
    NODE = "node id"
    IDENTIFIER = "identifier"
    ROW_NUMBER = "row number"
    UNITS = "numbers in different units"
    FREE_TEXT = "free text or names"
    MANY_CATEGORIES = "too many categories"
    LABEL = "a label, which clustering does not use"
    COPY = "repeats the label"
    BLANK_WITH_LABEL = "blank wherever the label is"


def reason_to_ignore(column: Column, after_prediction: bool) -> Omission | None:
    name, rows = names.words(column.heading), len(column.table)
    if after_prediction and names.OUTPUT.fullmatch(name):
        return Omission.OUTPUT
    if names.REMARKS.fullmatch(name) and column.absent.mean() > 0.5:
        return Omission.REMARKS
    if _is_beside_the_table(column) and SPARSE < column.absent.mean() < 1:
        return Omission.BESIDE
    if not column.varies:
        return Omission.CONSTANT if column.distinct else Omission.EMPTY
    if column.is_date or (names.DATE.fullmatch(name) and column.distinct > 2):
        return Omission.DATE
    if _assigns_rows(column, name):
        return Omission.SPLIT
    if column.choices or (column.is_numeric and not column.is_whole):
        return None
    if _identifies(column, name):
        return Omission.IDENTIFIER
    if column.is_numeric:
        return Omission.ROW_NUMBER if _counts_rows(column) else None
    if column.distinct > FEW and len(units(spelled(column.cells).unique())) > 1:
        return Omission.UNITS
    given = rows if 2 * column.distinct > rows else rows - column.absent.sum()  # slow for names
    if column.distinct > max(ENOUGH_ROWS, given / 2):
        return Omission.FREE_TEXT
    return Omission.MANY_CATEGORIES if column.distinct > MOST_CATEGORIES else None


def _is_beside_the_table(column: Column) -> bool:
    """Without a name, or parted from the table by an empty column. A label is never taken so."""
    if not column.heading:
        return any(column.table.header)
    return column.index > column.table.first_gap and not names.hints_at_label(column.heading)


def _assigns_rows(column: Column, name: str) -> bool:
    if column.is_numeric:
        return bool(names.FOLD.fullmatch(name)) and column.is_whole and column.distinct <= 20
    if column.distinct > 3 or names.is_label(column.heading):
        return False
    return all(map(names.PART.fullmatch, column.categories.names))


def _counts_rows(column: Column) -> bool:
    values = column.numbers.values
    if len(values) < ENOUGH_ROWS or not (values[0] in (0, 1) or column.index == 0):
        return False
    return bool(values[-1] - values[0] == len(values) - 1 and (np.diff(values) == 1).all())


def _identifies(column: Column, name: str) -> bool:
    """By its name, or by whole numbers that are written as codes are and hardly ever repeat."""
    table, rows = column.table, len(column.table)
    if names.IDENTIFIER.fullmatch(name):
        return column.distinct > min(rows / 2, 2 * ENOUGH_ROWS)
    first = column.index == 0 and table.label is None
    if first and not column.heading and any(table.header):  # the row names of R and pandas
        return column.distinct == rows
    if not column.is_numeric or rows < 2 * ENOUGH_ROWS or len(table.columns) < 3:
        return False
    texts = [text for text in spelled(column.cells[:100]).to_pylist() if text.isdecimal()]
    width = len(texts[0]) if len({*map(len, texts)}) == 1 else 0
    padded = width > 2 and any(text.startswith("0") for text in texts)
    long = width >= SERIAL_DIGITS and column.distinct == rows and any(t[-1] != "0" for t in texts)
    if first and not column.heading:
        long = bool(np.median(column.known) >= 10_000 or (np.diff(column.known) > 0).all())
    return (padded or (first and long)) and column.distinct >= 0.8 * rows


def give_aways(features: list[Column], label: Column) -> dict[int, Omission]:
    """Columns that can only have been filled in from the label, whatever they are called."""
    labelled = np.flatnonzero(~label.absent)
    found = {c.index: Omission.BLANK_WITH_LABEL for c in features if _blank_with(c, label)}
    truth = label.values if label.is_amount else label.categories.codes
    if len(labelled) < 2 * ENOUGH_ROWS:
        return found
    if label.is_amount:
        copies = [c for c in features if c.is_numeric and _ranks_alike(c.values, truth, labelled)]
    else:
        copies = _recodings(features, truth, labelled)
    return found | {column.index: Omission.COPY for column in copies}


def _blank_with(column: Column, label: Column) -> bool:
    blanks = int(label.absent.sum())
    many = blanks >= min(ENOUGH_ROWS, max(2, len(label.table) / 20))
    unlikely = float(column.absent.mean()) ** blanks < COINCIDENCE
    return many and unlikely and bool(column.absent[label.absent].all())


def _ranks_alike(values: Array, truth: Array, labelled: Array) -> bool:
    """Whether the values only rise, or only fall, with the label: a price in another currency."""
    for rows in labelled[:COMPARED_ROWS], labelled:
        steps = np.diff(values[rows][np.argsort(truth[rows], kind="stable")])
        if not ((steps >= 0).all() or (steps <= 0).all()):
            return False
    return int(np.count_nonzero(steps)) > len(np.unique(truth[labelled])) / 2


def _recodings(features: list[Column], truth: Array, labelled: Array) -> list[Column]:
    """Columns with one value for each class, and 0/1 columns that add up to a class each."""
    sizes = np.bincount(truth[labelled])
    if len(labelled) < 3 * len(sizes) or len(labelled) - sizes.max() < ENOUGH_ROWS / 2:
        return []  # so few rows can match by chance
    head, truth = labelled[:COMPARED_ROWS], truth[labelled]
    copies, marks = [], defaultdict[int, dict[Column, Array]](dict)
    for column in features:
        if len(np.unique(column.values[head])) > len(sizes) or column.distinct > len(sizes):
            continue
        levels = np.unique(column.values[labelled], return_inverse=True)[1]
        if levels.max() + 1 == len(sizes) == len(np.unique(levels * len(sizes) + truth)):
            copies.append(column)
        elif levels.max() == 1 and len(marked := np.unique(truth[levels == 1])) == 1:
            marks[marked[0]][column] = levels
    one_hot = []
    for code, family in marks.items():
        whole = [column for column in family if family[column].sum() == sizes[code]]
        if whole or np.array_equal(sum(family.values()), truth == code):
            one_hot.append(whole or [*family])
    return [*copies, *chain(*one_hot)] if len(one_hot) >= len(sizes) - 1 else copies
