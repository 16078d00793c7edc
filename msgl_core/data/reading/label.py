"""Which column is the label: the one left blank, else the one so named, else by its place."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np

from msgl_core.arrays import Array
from msgl_core.data.reading import limits, names
from msgl_core.data.reading.column import FEW, Column
from msgl_core.data.reading.roles import Omission
from msgl_core.data.reading_options import Advice
from msgl_core.errors import InputError
from msgl_core.messages import listed, quoted

MANY_BLANKS = 0.05
"""The share of rows from which blanks look intended, and not like values that were lost."""
SAMPLE_ROWS, SAMPLE_COLUMNS = 2_000, 60
CLEARLY = 1.25
"""The ratio at which one column tells more than another."""
CHANCE = 3.0
"""Standard deviations of information that unrelated columns do not reach."""
NEVER_LABELS = {
    *(Omission.REQUEST, Omission.NODE, Omission.OUTPUT, Omission.SPLIT),
    *(Omission.DATE, Omission.BESIDE, Omission.REMARKS),
}


@dataclass(frozen=True)
class Label:
    column: Column
    evidence: Literal["choice", "blanks", "name", "place"]
    rivals: tuple[Column, ...] = ()


def propose_label(columns: list[Column], ignored: dict[int, Omission]) -> Label:
    """A column that cannot be predicted is proposed all the same, so that it can be refused."""
    allowed = [c for c in columns if ignored.get(c.index) not in NEVER_LABELS] or columns
    usable = [c for c in allowed if ignored.get(c.index) in (None, Omission.MANY_CATEGORIES)]
    outputs = () if any(column.heading.lower() == "x" for column in columns) else ("y", "Y")
    named = [c for c in allowed if names.is_label(c.heading) or c.heading in outputs]
    last = allowed[-1]
    alone = last.heading and [*ignored.values()].count(Omission.EMPTY) <= 1
    if alone and not named and last not in usable and _is_unfinished_label(last, usable):
        usable = [*usable, last]
        if not any(c is not last for c in _left_blank(usable, named)):
            return Label(last, "blanks" if last.absent.any() else "place")
    pool = sorted({*named, *usable}, key=lambda column: column.index) or allowed
    blank = _left_blank(pool, named)
    if marked := [c for c in blank if c in named] or blank or named:
        ranked = [c for c in marked if names.is_label(c.heading) and c.distinct] or marked
        *_, best = sorted(
            ranked, key=lambda c: (c.distinct > 0, _foot(c) > 1, c is pool[-1], c is pool[0])
        )
        likely = named or [_by_place(pool).column]
        rivals = tuple(c for c in dict.fromkeys([*marked, *likely]) if c is not best)
        return Label(best, "blanks" if blank else "name", rivals)
    return _by_place(pool)


def _is_unfinished_label(last: Column, usable: list[Column]) -> bool:
    """A last column that is of no use as a feature, because too few of its labels are given."""
    if last.distinct > 1:
        notes = last.absent.mean() > 0.5 and any(map(_has_few_values, usable[-1:]))
        return not (last.is_numeric or notes) and bool(last.absent.any())
    return not last.is_numeric or bool(np.isin(last.known, (0, 1)).all())


def _left_blank(pool: list[Column], named: list[Column]) -> list[Column]:
    """The columns whose blanks look as if they were left to be filled in."""
    gappy = [column for column in pool if column.absent.any() and column.distinct]
    if not gappy:
        return []
    per_row = np.sum([column.absent for column in gappy], axis=0)
    unmeasured = per_row > max(len(pool) / 2, 2)
    if named:  # a row that ends early is then a fault, and no blank label
        unmeasured |= np.isin(pool[0].table.row_numbers, [*pool[0].table.short])
    everywhere = np.sum(per_row, where=~unmeasured)
    patterns = Counter(column.absent.tobytes() for column in gappy)  # a copy shares the blanks
    last = pool[-1]
    likely_last = last.distinct == 2 or names.hints_at_label(last.heading) or not last.heading

    def intended(column: Column) -> bool:
        own = column.absent & ~unmeasured
        blanks, is_last = int(own.sum()), column is last
        many = blanks >= max(2, MANY_BLANKS * len(own))
        at_foot = blanks > 0 and _foot(column) > 0
        stands_out = blanks > everywhere - blanks * patterns[column.absent.tobytes()]
        if column in named:
            return many or at_foot or stands_out
        if column.distinct == 1:  # a mark or nothing is a yes or a no
            return is_last and not named
        if at_foot and (blanks > 1 or (column.empty[-1] and not column.is_numeric)):
            return True
        if is_last and (blanks > 1 or at_foot or not column.is_numeric):
            only_gaps = gappy == [column] and column.may_be_classes
            plainly = many and likely_last and not named and 2 * len(gappy) <= len(pool)
            return plainly or (stands_out and (many or not named or only_gaps))
        left_empty = column.empty[own].all() or (column is pool[0] and not column.is_numeric)
        rivalled = bool(named) or (likely_last and last.may_be_classes and column is not pool[0])
        return stands_out and many and left_empty and (column.may_be_classes or not rivalled)

    return [*filter(intended, gappy)]


def _foot(column: Column) -> int:
    """The number of blanks, if they are all in one block at the foot."""
    blanks = int(column.absent.sum())
    return blanks if column.absent[-blanks:].all() else 0


def _has_few_values(column: Column) -> bool:
    return column.may_be_classes and (not column.is_numeric or column.distinct <= FEW)


def _by_place(pool: list[Column]) -> Label:
    """Labels come last, or else first. Words and two values are likelier than other numbers."""
    first, last = pool[0], pool[-1]
    texts = [column for column in pool if not column.is_numeric and column.may_be_classes]
    answers = Counter(column.categories.names for column in texts)
    words = [column for column in texts if answers[column.categories.names] < 3]  # no questionnaire
    headless = not any(last.table.header)
    few_last, few_first = _has_few_values(last), _has_few_values(first)
    rules = (
        (last, few_last and last.distinct == 2 and (last.is_numeric or last in words)),
        (first, headless and first in words and first.distinct == 2),
        (last, last in words),
        *((c, names.hints_at_label(c.heading) and c.may_be_classes) for c in reversed(pool)),
        (first, first in words),
        (last, few_last),
        (first, few_first and (headless or first.distinct == 2 or _is_grouped(first))),
        *((column, len(texts) == 1) for column in texts),
        (last, True),
    )
    best = next(column for column, holds in rules if holds)
    if headless and best is last and few_first and few_last and _outweighs(first, last, pool):
        best = first
    ends = [end for end, likely in ((first, few_first), (last, few_last or not headless)) if likely]
    return Label(best, "place", tuple(end for end in ends if end is not best))


def _outweighs(first: Column, last: Column, pool: list[Column]) -> bool:
    """Whether the values overrule the custom that the label comes last.

    Features are gathered for their bearing on the label, so it tends to share the most information
    with them. Rows are also often grouped by class; but so they are by the first factor of a
    designed experiment, which tells nothing about the others.
    """
    rows = slice(None, None, -(-len(first.table) // SAMPLE_ROWS))
    others = [_levels(column, rows) for column in pool[1 : -1 : len(pool) // SAMPLE_COLUMNS + 1]]
    ours, noise = _information(_levels(first, rows), others)
    theirs, _ = _information(_levels(last, rows), others)
    if ours <= CHANCE * noise:
        return False
    if _is_grouped(first) and not _is_grouped(last):
        return 2 * ours > theirs
    return ours > CLEARLY * theirs and ours - theirs > CHANCE * noise


def _levels(column: Column, rows: slice) -> Array:
    """Codes from 0: of the values if they are few, and else of their quartiles."""
    values = column.values[rows]
    if column.is_numeric and column.distinct > FEW:
        values = np.digitize(values, np.quantile(column.known, [0.25, 0.5, 0.75]))
    return np.unique(values, return_inverse=True)[1]


def _information(levels: Array, others: list[Array]) -> tuple[float, float]:
    """The sum of G − df over the others, and its spread √(2 df) for unrelated columns."""
    total, freedom = 0.0, 0
    for other in others:
        counts = [np.bincount(x) for x in (levels, other, levels + (levels.max() + 1) * other)]
        ours, theirs, joint = (-n @ np.log(n.clip(1) / len(levels)) for n in counts)
        total += 2 * (ours + theirs - joint)
        freedom += levels.max() * other.max()
    return total - freedom, (2 * freedom) ** 0.5


def _is_grouped(column: Column) -> bool:
    """Whether the value changes from row to row far less often than in a shuffled table."""
    levels = _levels(column, slice(None))
    shares = np.bincount(levels) / len(levels)
    return bool((np.diff(levels) != 0).mean() < (1 - shares @ shares) / 4)


def target_of(column: Column, numeric: bool) -> tuple[Array, tuple[str, ...]]:
    """The labels and the names of any classes. One that cannot be learned is refused."""
    distinct, options = column.distinct, ["label"]
    if numeric and column.is_numeric and distinct > 1:
        column.check_numbers()
        return column.numbers.values, ()
    found = column.categories
    if distinct == 0:
        fault, options = "has no labels. Give some, or look for clusters", ["task", "label"]
    elif distinct == 1:
        fault = f"has only one class, {listed(found.names)}. Label rows of a second"
        if lost := [*found.merged.get(found.names[0], ()), *found.blanks]:
            fault += f", or read it as text if {listed(lost)} is one"
            options = ["as_text", "label"]
    elif numeric:
        fault = f"holds words, such as {quoted(found.names[-1])}. Predict classes"
        options = ["task", "label"]
    elif distinct > limits.CLASSES:
        fault = f"has {distinct:,} different values, and the limit is {limits.CLASSES} classes"
    elif column.may_be_classes or column.as_text or column.options.task:
        return found.codes, found.names
    else:
        fault = f"has {distinct:,} different values in {len(column.table):,} rows: too many classes"
    sentence = f"The label column {quoted(column.name)} {fault}. Or choose another label."
    raise InputError(Advice(sentence, *options))
