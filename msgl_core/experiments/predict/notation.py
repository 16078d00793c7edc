"""The notation and the scale of a column's numbers, so that numbers from elsewhere match them."""

from datetime import timedelta

import numpy as np
import pyarrow.compute as pc

from msgl_core.arrays import Array
from msgl_core.data.reading.column import Column
from msgl_core.data.reading.numbers import units
from msgl_core.data.reading.table import spelled

PERCENT, DURATION = "%", ":"
SAMPLE_ROWS, FEWEST_ROWS = 200, 10
OTHER_SCALE = 10
"""Numbers whose typical sizes differ by more than this factor."""


def notation(column: Column) -> str:
    """`PERCENT`, `DURATION`, a unit in lower case, or nothing."""
    if column.numbers.plain:
        return ""
    given = np.flatnonzero(~column.absent)[:SAMPLE_ROWS]
    cells = pc.utf8_trim_whitespace(spelled(column.cells.take(given))).unique()
    if len(found := units(cells)) == 1:
        return found[0]
    for kind, pattern in (PERCENT, "%$"), (DURATION, r"\d:\d|\d ?(?:[dhms]|min)\b"):
        if pc.any(pc.match_substring_regex(cells, pattern)).as_py():
            return kind
    return ""


def in_other_units(first: Column, second: Column) -> bool:
    """By the units that they name, or by another scale along with another notation or a leap."""
    notations = {notation(first), notation(second)}
    if len(notations - {"", PERCENT, DURATION}) > 1:
        return True
    if not (second.known.size and _on_other_scales(first, second)):
        return False
    small, large = sorted((np.abs(column.known) for column in (first, second)), key=np.median)
    leap = 2 * small.max() < _quantile(large, 0.25)  # a trend would leave no such gap
    return len(notations) > 1 or bool(leap and _is_outside(first, second))


def is_shifted(first: Column, second: Column) -> bool:
    """Whether the second column's numbers are plainly unlike the first's."""
    enough = second.known.size >= FEWEST_ROWS
    return _is_outside(first, second) or (enough and _on_other_scales(first, second))


def _on_other_scales(*columns: Column) -> bool:
    small, large = sorted(_quantile(np.abs(column.known), 0.75) for column in columns)
    return large > OTHER_SCALE * small > 0


def _is_outside(first: Column, second: Column) -> bool:
    if min(first.known.size, second.known.size) < FEWEST_ROWS:
        return False
    typical = _quantile(second.known, 0.5)
    return not _quantile(first.known, 0.02) <= typical <= _quantile(first.known, 0.98)


def _quantile(values: Array, share: float) -> float:
    """`np.quantile` has an overhead that adds up to seconds over thousands of columns."""
    place = round(share * (len(values) - 1))
    return float(np.partition(values, place)[place])


def written(value: float, column: Column) -> str:
    """As a cell of this column, which then reads as `value`. Beside 45%, 52 is taken for 52%."""
    kind = notation(column)
    if kind == DURATION:
        return str(timedelta(seconds=value))
    if kind == PERCENT and abs(value) <= max(1, OTHER_SCALE * np.median(np.abs(column.known))):
        value *= 100
    number = np.format_float_positional(value, 15, fractional=False, trim="-")
    return number.replace(".", column.mark or ".") + kind
