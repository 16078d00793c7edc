"""Rows to predict from another file, read as the table that was learned from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from msgl_core.arrays import HIDDEN, Array
from msgl_core.data.reading import account
from msgl_core.data.reading.column import Column
from msgl_core.data.reading.formats import load_table
from msgl_core.data.reading.interpret import cases_of, check_short_rows
from msgl_core.data.reading.result import Reading
from msgl_core.data.reading.roles import COINCIDENCE
from msgl_core.data.reading.table import Table
from msgl_core.data.reading_options import Advice, Options, Reference
from msgl_core.errors import InputError
from msgl_core.experiments.predict.notation import in_other_units, is_shifted
from msgl_core.messages import counted, listed, quoted


class OtherLabel(InputError):
    """The second file has the column that was taken for the label, and leaves its rival open."""

    def __init__(self, label: str, file: str) -> None:
        super().__init__(Advice(f"{file} leaves {quoted(label)} open: make it the label.", "label"))
        self.label = label


@dataclass(frozen=True, eq=False)
class SecondFile:
    name: str
    table: Table
    idle_rows: Table
    decimal: str
    columns: dict[str, Column]
    """By their names in the first file."""
    features: Array
    truth: Array
    """(rows,) the file's own labels, where it has them. They are never learned from."""
    labelled: Array
    notes: tuple[str, ...]
    shifted: tuple[str, ...]
    """The columns whose numbers are unlike the first file's."""


def read_like(
    reading: Reading, content: bytes, name: str, sheet: Reference | None = None
) -> SecondFile:
    """Columns are matched by name, or by place if the first file has no names."""
    assert reading.label is not None
    label, first = reading.label.column, reading.table
    options = Options(
        sheet=sheet,
        missing=label.options.missing,
        decimal=label.options.decimal,
        encoding=label.options.encoding,
        header=True if first.written_names else None,
        transpose=first.transposed or None,
    )
    try:
        whole = load_table(content, options, fewest_columns=1)
        columns, aside = cases_of(whole, options)
        found = _matched(reading, columns)
        if rival := _open_rival(reading, found):
            raise OtherLabel(rival, name)
        arrays = _features(reading, found)
    except OtherLabel:
        raise
    except InputError as refusal:
        raise InputError(f"{name}: {getattr(refusal.args[0], 'sentence', refusal)}") from refusal
    table, notes = columns[0].table, [*whole.notes, *account.of_rows(whole, aside)]
    if len(whole.sheets) > 1:
        notes.insert(0, f"Of {listed(whole.sheets)}, the rows of {quoted(whole.sheet)} are read.")
    notes += [note for model in reading.used for note in _notes(model, found[model.name])]
    truth, labelled = _truth(reading, found.get(label.name), len(table))
    if new := _new_values(label, found.get(label.name)) if reading.dataset.class_names else []:
        notes.append(f"New in {quoted(label.name)}, and so never predicted: {listed(new)}.")
    return SecondFile(
        name=name,
        table=table,
        idle_rows=table.take(np.zeros(0, int)),
        decimal=columns[0].mark or reading.decimal,
        columns=found,
        features=reading.encoding(arrays),
        truth=truth,
        labelled=labelled,
        notes=tuple(f"{name}: {getattr(note, 'sentence', note)}" for note in notes),
        shifted=tuple(
            c.name for c in reading.used if c.is_numeric and is_shifted(c, found[c.name])
        ),
    )


def _matched(reading: Reading, columns: list[Column]) -> dict[str, Column]:
    """The new columns, by their names in the first file."""
    names = [*reading.table.names]
    if any(reading.table.header):
        offered = {c.name.casefold(): c for c in columns} | {c.name: c for c in columns}
        found = {n: c for n in names if (c := offered.get(n) or offered.get(n.casefold()))}
    else:
        if len(columns) == len(names) - 1:
            del names[reading.label_index or 0]
        if len(columns) != len(names):
            raise InputError(f"It has {counted(len(columns), 'column')}, not {len(names)}.")
        found = dict(zip(names, columns, strict=True))
    for model in reading.used:
        if column := found.get(model.name):
            found[model.name] = replace(
                column, mark=column.mark or model.mark, as_text=model.as_text
            )
    return found


def _open_rival(reading: Reading, found: dict[str, Column]) -> str | None:
    """The one rival of the label that the first file fills and this one does not."""
    assert reading.label is not None
    rivals = [column for column in reading.label.rivals if not column.absent.any()]
    names = [column.name for column in (reading.label.column, *rivals)]
    left_open = [name for name in names if name not in found or found[name].absent.all()]
    return left_open[0] if len(left_open) == 1 and left_open[0] != names[0] else None


def _features(reading: Reading, found: dict[str, Column]) -> dict[str, Any]:
    assert reading.label is not None
    if absent := [model.name for model in reading.used if model.name not in found]:
        raise InputError(
            f"It has no column {listed(absent)}, from which {quoted(reading.label.column.name)} is "
            "predicted. Add that to it, leave that out of the first, or choose another label."
        )
    check_short_rows([found[model.name] for model in reading.used])
    arrays: dict[str, Any] = {}
    for model in reading.used:
        column = found[model.name]
        arrays |= column.features(model)
        if model.is_ticked and _is_unfilled(model, column):
            arrays[model.name] = np.full(len(column.table), np.nan)
        if model.is_numeric and in_other_units(model, column):
            ours, theirs = (quoted(c.text(int(c.absent.argmin()))) for c in (model, column))
            raise InputError(
                f"{quoted(model.name)} holds {theirs} where the first file has {ours}. Write it in "
                "the same units in both, or leave it out."
            )
    return arrays


def _is_unfilled(model: Column, column: Column) -> bool:
    """Blank throughout. Where a blank means no, that must also be too many blanks for chance."""
    chance = model.absent.mean() ** len(column.table) if model.is_ticked else 0
    return bool(column.absent.all() and chance < COINCIDENCE)


def _notes(model: Column, column: Column) -> Iterator[str]:
    if _is_unfilled(model, column):
        yield f"{quoted(model.name)} is blank in every row, so it is not learned from."
    categorical = model.is_ticked or not (model.is_numeric or model.choices)
    if categorical and (new := _new_values(model, column)):
        yield f"New in {quoted(model.name)}, and taken as missing: {listed(new)}."


def _new_values(model: Column, column: Column | None) -> list[str]:
    if column is None:
        return []
    unknown = (column.codes_among(model.categories.names) < 0) & ~column.absent
    return [column.categories.names[code] for code in np.unique(column.categories.codes[unknown])]


def _truth(reading: Reading, column: Column | None, rows: int) -> tuple[Array, Array]:
    """The file's own labels, and which rows have one. A new class is `HIDDEN`, but counts."""
    if not reading.dataset.class_names:
        values = column.numbers.values if column else np.full(rows, np.nan)
        return values, np.isfinite(values)
    if column is None:
        return np.full(rows, HIDDEN), np.zeros(rows, bool)
    return column.codes_among(reading.dataset.class_names), column.categories.codes != HIDDEN
