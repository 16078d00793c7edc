"""Where the table starts among the first rows of a sheet or a text file, and what heads it."""

from collections import Counter
from dataclasses import dataclass
from statistics import median_high

import numpy as np
import pandas as pd

from msgl_core.data.reading.names import FAMILIAR, is_label
from msgl_core.data.reading.spellings import COMMENT, is_missing, is_number, is_word, tidied
from msgl_core.data.reading_options import Advice
from msgl_core.messages import listed

SAMPLE_ROWS = 200
Row = list[str]
ORANGE_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "t", "time"}
ORANGE_ROLES = {"class", "meta", "ignore", "weight", "m", "i", "w"}


@dataclass(frozen=True)
class Layout:
    header: Row
    """Empty if there is none."""
    start: int
    """The index of the first row of data."""
    notes: tuple[str, ...]
    named: int | None = None
    """The index of the row of names."""
    label: int | None = None
    """The column that the header declares to be the label."""


def find_layout(rows: list[Row], header: bool | None, skip: int | None) -> Layout:
    """`rows` hold stripped cells, and may differ in length. `header` and `skip` are overrides."""
    used = [i for i in range(skip or 0, len(rows)) if any(rows[i])]
    if not used:
        return Layout([], len(rows), ())
    if header is not False and not used[0] and (declared := _orange_layout(rows)):
        return declared
    body = _Body([rows[i] for i in used])
    if skip is None:
        named, start = _search(rows, used, body)
    else:
        named = used[0] if body.is_headed_by(rows[used[0]]) else None
        start = used[0] + (named is not None)
    if header and named is None:
        named = next((i for i in used if i >= start), used[-1])
        start = named + 1
    elif header is False and named is not None:
        start = named
        named = None
    headings = [] if named is None else _headings(rows, named, start)
    above = [" ".join(filter(None, rows[i])) for i in used if i < start and i not in headings]
    left_out = Advice(f"Above the data, and left out: {listed(above, 3)}.", "skip", "transpose")
    notes: list[str] = [left_out] if above else []
    if named is None:
        if header is None:
            notes.append("The first row looks like data, so the columns are named by their index.")
        return Layout([], start, tuple(notes))
    names = _joined([rows[i] for i in headings])
    names[0] = names[0].removeprefix("# ")  # as NumPy writes a header
    return Layout(names, start, tuple(notes), named)


def transposed_from(rows: list[Row], asked: bool | None, skip: int | None) -> int | None:
    """The index of the table's first row, if its cases are columns.

    A row of classes among rows of numbers shows that they are, unless it heads the numbers as
    units or groups do, with no name such as "class" before it.
    """
    width = max(map(filled, rows[skip:]), default=0)
    wide = [i for i in range(skip or 0, len(rows)) if 2 * filled(rows[i]) > width]
    if asked is not None or width < 5:
        return wide[0] if asked and wide else None
    firsts = [rows[i][0] for i in wide[1:]]
    if len(firsts) < 2 or len({*firsts}) < len(firsts) or not all(map(is_word, firsts)):
        return None
    numbers = [i for i in wide[1:] if not any(map(is_word, rows[i][1:]))]
    for i in range(wide[0], len(rows)) if 2 * len(numbers) >= len(firsts) else ():
        cells = [cell for cell in rows[i][1:] if not is_missing(cell)]
        classes = any(map(is_label, rows[i][:1])) or (i > numbers[0] and all(map(is_word, cells)))
        if classes and 1 < len({*cells}) <= len(cells) / 2:
            return None if any(map(is_label, rows[wide[0]][1:])) else wide[0]
    return None


def _orange_layout(rows: list[Row]) -> Layout | None:
    """Orange writes a row of types and a row of roles under the names."""
    if len(rows) < 4 or len(rows[1]) < 2 or not ORANGE_TYPES & {*rows[1]}:
        return None
    names, types, roles = rows[:3]
    if not all(kind in ORANGE_TYPES or " " in kind or not kind for kind in types):
        return None
    if not {word for role in roles for word in role.split() if "=" not in word} <= ORANGE_ROLES:
        return None
    if types in rows[3:] or not (any(roles) or ORANGE_TYPES.issuperset(types)):
        return None
    label = next((j for j, role in enumerate(roles[: len(names)]) if "class" in role.split()), None)
    note = "Rows 2 and 3 give the columns' types and roles, and are left out."
    return Layout([*map(tidied, names)], 3, (note,), 0, label)


def _headings(rows: list[Row], named: int, start: int) -> list[int]:
    """The row of names, with the one above or below if that tells more columns apart."""

    def variety(indexes: list[int]) -> int:
        return len({*_joined([rows[i] for i in indexes])} - {""})

    beside = [i for i in (named + 1, named - 1) if 0 <= i < start and filled(rows[i]) > 1]
    groups = [i for i in beside if len(rows[i]) == len(rows[named])]
    return max([[named], *(sorted([named, i]) for i in groups)], key=variety)


def _joined(rows: list[Row]) -> Row:
    return [tidied(" ".join(dict.fromkeys(parts))) for parts in zip(*rows, strict=True)]


def filled(row: Row) -> int:
    return len(row) - row.count("")


class _Body:
    """What the rows of data look like, judged by the later ones."""

    def __init__(self, rows: list[Row]) -> None:
        rows = [row for row in rows if filled(row) > 1] or rows
        comments = next((i for i, row in enumerate(rows) if not row[0].startswith(COMMENT)), 0)
        rows = rows[max(comments - 1, 0) :]  # the last may be the header
        if all(map(is_word, filter(None, rows[0]))) and any(map(is_number, rows[-1])):
            rows = [rows[0], *(row for row in rows if row != rows[0])]  # a header can come again
        self.rows = rows
        later = rows[min(len(rows) // 2, max(len(rows) - 2, 1)) :] or rows
        self.filled = median_high(map(filled, later))
        self.length = median_high(map(len, later))
        self.width = max(len(row) for row in later)
        watched = {*range(min(self.width, 30)), *range(max(self.width - 10, 0), self.width)}
        self.numeric: list[int] = []
        self.words: dict[int, Counter[str]] = {}
        for j in watched:
            cells = [row[j] for row in later[:30] if j < len(row) and not is_missing(row[j])]
            words = [cell for cell in cells if not is_number(cell)]
            seen = Counter(row[j] for row in (rows if words else ()) if j < len(row) and row[j])
            mixed = len(set(cells)) < 6 and any(seen[word] > 1 for word in words)
            if cells and 2 * len(words) <= len(cells) and not mixed:
                self.numeric.append(j)
            else:
                self.words[j] = seen

    def is_titled_by(self, row: Row) -> bool:
        """Whether `row` is one text by itself, or a sentence that spaces have cut up."""
        if filled(row) > self.width:
            return any(map(is_number, row)) and 2 * sum(map(is_word, row)) > len(row)
        alone = filled(row) == 1 < self.filled
        return alone and is_word(max(row)) and not any(row[self.width - 1 :])

    def is_headed_by(self, row: Row) -> bool:
        """Whether `row` is unlike the data, in the way that names, titles and units are."""
        if len(row) == self.length - 1 and all(map(is_word, row)) and self.numeric:
            return True  # R gives its row names no heading, which shifts the others
        over_numbers = [row[j] for j in self.numeric if j < len(row) and not is_missing(row[j])]
        words = sum(map(is_word, over_numbers))
        if 2 * words > len(over_numbers):
            return True
        if over_numbers:  # names can be numbers: years, wavelengths or pandas' 0, 1, 2
            fresh = {cell.lower() for j, cell in enumerate(row) if not self._recurs(j, cell)}
            return bool(fresh & FAMILIAR) or self._is_axis(row)
        repeating = [j for j, seen in self.words.items() if seen.total() > len(seen)]
        new = [not self._recurs(j, row[j]) for j in repeating if j < len(row) and row[j]]
        return 2 * sum(new) > len(new) or not new

    def shares_a_value_with(self, row: Row) -> bool:
        return any(self._recurs(j, cell) for j, cell in enumerate(row) if not is_missing(cell))

    def _recurs(self, column: int, cell: str) -> bool:
        return column in self.words and self.words[column][cell] > 1

    def _is_axis(self, row: Row) -> bool:
        """Numbers in order: many and evenly spaced, or unlike those below them."""
        axis = _numbers(row)
        steps = np.diff(axis)
        if len(axis) < 3 or self.shares_a_value_with(row) or abs(np.sign(steps).sum()) < len(steps):
            return False
        others = [other for other in self.rows if other != row]
        below = [[r[j] for r in others if j < len(r)] for j in axis.index[:30]]
        whole = all(row[j].isdecimal() for j in axis.index)
        over_fractions = whole and not any(map(str.isdecimal, below[0]))
        if np.ptp(steps) < 0.1 * abs(steps[0]) and (len(axis) >= 8 or over_fractions):
            return True
        pairs = zip(axis, map(_numbers, below), strict=False)
        return all(len(x) >= 5 and abs(top - np.median(x)) > np.ptp(x) > 0 for top, x in pairs)


def _numbers(cells: Row) -> pd.Series:
    return pd.Series(pd.to_numeric([cell.replace(",", ".") for cell in cells], "coerce")).dropna()


def _search(rows: list[Row], used: list[int], body: _Body) -> tuple[int | None, int]:
    """The index of the row of names, if there is one, and that of the first row of data."""
    candidates: list[int] = []
    start = used[0]
    for i in used:
        row, widest = rows[i], filled(rows[candidates[-1]]) if candidates else 0
        if widest >= body.filled and not body.numeric:
            break  # among words alone, nothing tells units from data
        wide, adjoins = 2 * filled(row) > body.filled, i > 0 and any(rows[i - 1])
        over_numbers = any(is_word(row[j]) for j in body.numeric if j < len(row))
        no_units = i == start and set(row) <= {"", "-"}
        aside = no_units if candidates else body.is_titled_by(row)
        unlike = body.is_headed_by(row) and not (candidates and body.shares_a_value_with(row))
        names = unlike and not aside and (over_numbers or (wide and filled(row) > widest))
        if names and wide:  # a blank row parts a title from the names, but not names from units
            candidates = [*candidates, i] if adjoins else [i]
        if names or aside:
            start = i + 1
        elif filled(row) >= body.filled:
            break

    def merit(i: int) -> tuple[bool, int]:
        """Names fit the table, and are more varied than groups or units."""
        names = {cell for cell in rows[i] if not is_missing(cell)}
        remark = rows[i][0].endswith(":") or rows[i][0].startswith(COMMENT)
        return filled(rows[i]) <= body.width, len(names) - remark

    return max(candidates, key=merit, default=None), start
