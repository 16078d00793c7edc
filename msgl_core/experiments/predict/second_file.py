"""Rows to predict from another file, read as the table that was learned from."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from msgl_core.arrays import HIDDEN, Array
from msgl_core.data.reading import account
from msgl_core.data.reading.column import Column
from msgl_core.data.reading.formats import load_table
from msgl_core.data.reading.interpret import cases_of, check_short_rows
from msgl_core.data.reading.result import Reading
from msgl_core.data.reading.table import Table
from msgl_core.data.reading_options import Options
from msgl_core.errors import InputError
from msgl_core.messages import counted, listed, quoted


@dataclass(frozen=True, eq=False)
class SecondFile:
    name: str
    table: Table
    idle_rows: Table
    decimal: str
    features: Array
    truth: Array
    """(rows,) the file's own labels, where it has them. They are never learned from."""
    labelled: Array
    notes: tuple[str, ...]


def read_like(reading: Reading, content: bytes, name: str) -> SecondFile:
    """Columns are matched by name, or by place if the first file has no names."""
    assert reading.label is not None
    label, first = reading.label.column, reading.table
    options = Options(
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
        own = [found[model.name] for model in reading.used]
        check_short_rows(own)
        arrays = {
            k: v for model in reading.used for k, v in found[model.name].features(model).items()
        }
    except InputError as refusal:
        raise InputError(f"{name}: {getattr(refusal.args[0], 'sentence', refusal)}") from refusal
    table, notes = columns[0].table, [*whole.notes, *account.of_rows(whole, aside)]
    for model, column in zip(reading.used, own, strict=True):
        if column.absent.all() and not model.is_ticked:
            notes.append(f"{quoted(model.name)} is blank in every row, so it is not learned from.")
        elif isinstance(values := arrays.get(model.name), pd.Categorical):
            new = np.unique(column.categories.codes[(values.codes < 0) & ~column.absent])
            if names := [column.categories.names[code] for code in new]:
                notes.append(f"New in {quoted(model.name)}, and taken as missing: {listed(names)}.")
    truth = _truth(reading, found.get(label.name), len(table))
    return SecondFile(
        name=name,
        table=table,
        idle_rows=table.take(np.zeros(0, int)),
        decimal=columns[0].mark or reading.decimal,
        features=reading.encoding(arrays),
        truth=truth,
        labelled=replace(reading.dataset.target, labels=truth).labelled,
        notes=tuple(f"{name}: {getattr(note, 'sentence', note)}" for note in notes),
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
    if absent := [model.name for model in reading.used if model.name not in found]:
        raise InputError(
            f"It has no column {listed(absent)}. Add that to it, or leave that out of the first."
        )
    for model in reading.used:
        column = found[model.name]
        mark = column.mark or model.mark
        found[model.name] = replace(column, mark=mark, as_text=model.as_text)
    return found


def _truth(reading: Reading, column: Column | None, rows: int) -> Array:
    if not reading.dataset.class_names:
        return column.numbers.values if column else np.full(rows, np.nan)
    return column.codes_among(reading.dataset.class_names) if column else np.full(rows, HIDDEN)
