"""Rows that are no cases: notes under the table, and totals, which arithmetic shows."""

from collections.abc import Iterator

import numpy as np

from msgl_core.arrays import Array
from msgl_core.data.reading.column import Column
from msgl_core.data.reading.spellings import is_word
from msgl_core.data.reading.table import rows_with, spelled

NOTE, TOTAL = "a note", "a total"
FOOT_ROWS, STATISTIC_ROWS, MOST_COLUMNS, GROUP_ROWS = 40, 10, 30, 5_000
FEWEST_PARTS = 4
"""A number can be the sum of fewer by chance."""
COINCIDENCE, ROUNDING = 1e-3, 0.51


def notes_and_totals(columns: list[Column]) -> dict[int, str]:
    """What each such row is, by its index."""
    sheet = _Sheet([*columns[:-1][:MOST_COLUMNS], columns[-1]])
    end = sheet.start_of_notes()
    totals = [*sheet.subtotals(end)]
    totals += sheet.last_statistics(np.delete(np.arange(end), totals), max(totals, default=0))
    cases = np.delete(np.arange(end), totals)
    if len(cases) > FEWEST_PARTS and sheet.adds_up(int(cases[0]), cases[1:]):
        totals.append(int(cases[0]))
    return dict.fromkeys(totals, TOTAL) | dict.fromkeys(range(end, len(sheet.table)), NOTE)


class _Sheet:
    def __init__(self, columns: list[Column]) -> None:
        self.table, self.columns = columns[0].table, columns
        self.numeric = [c for c in columns if c.known.size > c.numbers.words.size]
        self.values = np.reshape([c.numbers.values for c in self.numeric], (-1, len(self.table))).T
        gaps = np.flatnonzero(np.diff(self.table.row_numbers) > 1) + 1
        near_foot = 0 < len(gaps) <= 3 and gaps[0] >= max(len(self.table) - FOOT_ROWS, 2)
        self.foot = int(gaps[0]) if near_foot else len(self.table)
        """The first of the last rows that a blank row sets apart."""

    def start_of_notes(self) -> int:
        """Of the last rows that measure nothing, the first with two signs of being a note."""
        end = len(self.table)
        for row in range(end - 1, max(end - FOOT_ROWS, 0), -1):
            cells = self._cells(row)
            column, text = next(iter(cells.items()), (self.columns[0], ""))
            above = spelled(column.cells[: min(row, 1000)]).to_pylist()
            prose = len(text.split()) > max(len(cell.split()) for cell in above)
            apart, short = row >= self.foot, self.table.row_numbers[row] in self.table.short
            alone = len(cells) == 1 and is_word(text) and text not in above
            misplaced = self._has_word_among_numbers(row) or (alone and column.is_date)
            cut_sentence = prose and (apart or short) and (column in self.numeric or column.is_date)
            if not (cut_sentence or ((alone or misplaced) and np.isnan(self.values[row]).all())):
                break
            if sum([prose, apart, misplaced, alone and (short or len(self.columns) > 2)]) >= 2:
                end = row
        return end

    def subtotals(self, end: int) -> Iterator[int]:
        """Rows that add up those since the last such row."""
        start = 0
        while (values := np.nan_to_num(self.values[start:end][:GROUP_ROWS], posinf=0)).size:
            near = (abs(np.cumsum(values, axis=0) - 2 * values) <= ROUNDING) & (values != 0)
            rows = start + np.flatnonzero(2 * near.sum(1) >= np.count_nonzero(values, 1).clip(1))
            row = next((r for r in rows.tolist() if self.adds_up(r, np.arange(start, r))), None)
            if row is None:
                return
            yield row
            start = row + 1

    def last_statistics(self, rows: Array, last_total: int) -> list[int]:
        """The last rows, if each gives statistics of the others and one cannot be a case."""
        for count in range(min(STATISTIC_ROWS, len(rows) - 2), 0, -1):
            above, last = rows[:-count], rows[-count:]
            opens = self.adds_up(last[0], above) or self._is_named(last[0])
            if opens and all(self.adds_up(r, above) or self._describes(r, above) for r in last):
                sure = [self.adds_up(row, above) or self._averages(row, above) for row in last]
                odd = self._is_marked(last[0]) or self._has_blank(last[0])
                if sure[0] or (odd and (any(sure) or last_total > above[-1])):
                    return last.tolist()
        return []

    def adds_up(self, row: int, rows: Array) -> bool:
        """Its numbers are sums, or else other statistics, and two signs show it is no chance."""
        largest = np.fmax.reduce(abs(self.values[rows[:1000]]), initial=0)
        if not (abs(self.values[row]) > largest).any():
            return False
        numbers = [*self._numbers(row, rows)]
        sums = [p for x, p, error in numbers if abs(p.sum() - x) <= error < abs(x) - abs(p).max()]
        if not sums:
            return False
        sure = sum(np.count_nonzero(parts) >= FEWEST_PARTS for parts in sums) + self._is_marked(row)
        odd = self._has_blank(row) or self._is_named(row)
        if sure + odd + (len(sums) == len(numbers) > 2) < 2:
            return False
        return (sure > 0 and 2 * len(sums) > len(numbers)) or self._describes(row, rows)

    def _averages(self, row: int, rows: Array) -> bool:
        """A case can lie at the mean, so a mean must be named, and unlikely or marked."""
        chance = 1.0
        for value, parts, error in self._numbers(row, rows):
            if abs(parts.mean() - value) > error and value != len(parts):
                return False
            chance *= (np.count_nonzero(abs(parts - value) <= error) + 1) / (len(parts) + 1)
        return chance < (0.5 if self._is_marked(row) else COINCIDENCE) and self._is_named(row)

    def _describes(self, row: int, rows: Array) -> bool:
        def statistics(parts: Array) -> Array:
            spread = [parts.std(), parts.std(ddof=1), parts.var(ddof=1), np.ptp(parts)]
            error = spread[1] / len(parts) ** 0.5
            quantiles = np.quantile(parts, [0, 0.25, 0.5, 0.75, 1])
            return np.r_[parts.sum(), parts.mean(), len(parts), len(rows), error, spread, quantiles]

        numbers = self._numbers(row, rows)
        return all((abs(statistics(parts) - x) <= error).any() for x, parts, error in numbers)

    def _numbers(self, row: int, rows: Array) -> Iterator[tuple[float, Array, float]]:
        """Each number in `row` but 0, those of its column in `rows`, and its rounding."""
        for value, column in zip(self.values[row], self.values.T, strict=True):
            parts = column[rows]
            if np.isfinite(value) and value and (parts := parts[np.isfinite(parts)]).size > 1:
                decimals = len(f"{value:.9f}".rstrip("0").partition(".")[2])
                yield value, parts, ROUNDING * 10.0**-decimals + 1e-9 * abs(value)

    def _cells(self, row: int) -> dict[Column, str]:
        return {column: text for column in self.columns if (text := column.text(row).strip())}

    def _has_blank(self, row: int) -> bool:
        return len(self._cells(row)) < len(self.columns)

    def _has_word_among_numbers(self, row: int) -> bool:
        return any(is_word(column.text(row).strip()) for column in self.numeric)

    def _is_marked(self, row: int) -> bool:
        return row >= self.foot or self._has_word_among_numbers(row)

    def _is_named(self, row: int) -> bool:
        """Whether the row has a word that is new to its column, or is set apart with a blank."""
        cells = self._cells(row).items()
        new = (is_word(text) and not rows_with(c.cells[:row], text).any() for c, text in cells)
        return any(new) or (row >= self.foot and self._has_blank(row))
