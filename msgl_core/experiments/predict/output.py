"""The user's file back, in its own form, with the predictions beside each row."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from msgl_core.arrays import Array
from msgl_core.data.encoding import distinct_names
from msgl_core.data.reading import Reading
from msgl_core.data.reading.numbers import OTHER_MARK, PATTERNS
from msgl_core.data.reading.spellings import is_number, tidied
from msgl_core.data.reading.table import Table, spelled
from msgl_core.data.writing import to_csv, to_workbook
from msgl_core.experiments.predict.prediction import Prediction
from msgl_core.experiments.predict.second_file import SecondFile

WORKBOOK = "xlsx"
"""A form of output. Any other is a separator."""
DIGITS = 4
CODE = re.compile(r"-?0\d.*|\+\d+|\d+[eE]\d+|-?\d{16}.*")
"""A number that a workbook would change: 007, +1, 2E10 or one of many digits."""


def own_form(table: Table) -> str:
    return WORKBOOK if table.is_workbook else own_separator(table)


def own_separator(table: Table) -> str:
    return table.separator if table.separator in (";", "\t", "|") else ","


def added_columns(
    prediction: Prediction,
    class_names: tuple[str, ...],
    rows: Array,
    threshold: float | None = None,
    probabilities: bool = False,
) -> pd.DataFrame:
    labels = prediction.labels(threshold)[rows]
    if not class_names:
        decimals = DIGITS - int(np.floor(np.log10(np.std(prediction.estimates) or 1)))
        given = prediction.target.labelled[rows]
        values = {"predicted": labels}
        if prediction.margins is not None:
            low, high = labels - prediction.margins[rows], labels + prediction.margins[rows]
            if np.nanmin(prediction.target.labels) >= 0:  # such as a price or a count
                low = np.maximum(low, np.minimum(labels, 0))
            values |= {"predicted low": low, "predicted high": high}
        return pd.DataFrame({k: np.where(given, v, v.round(decimals)) for k, v in values.items()})
    shares = {"confidence": prediction.confidence(threshold)[rows]}
    if probabilities:
        by_class = zip(class_names, prediction.estimates[rows].T, strict=True)
        shares |= {f"probability of {name}": column for name, column in by_class}
    frame = pd.DataFrame(shares).round(DIGITS)
    frame.insert(0, "predicted", pd.array(class_names, "str").take(labels))
    return frame


def filled_file(source: Reading | SecondFile, added: pd.DataFrame, form: str) -> bytes:
    """Rows that are no cases, but are no totals or notes either, come back with nothing added."""
    table, idle = source.table, source.idle_rows
    written = {tidied(name): name for name in table.written_names}
    names = [written.get(n, n) for n in (table.header if any(table.header) else table.names)]
    names += distinct_names([*table.names, *added.columns])[len(names) :]
    order = np.argsort(np.r_[table.row_numbers, idle.row_numbers], kind="stable")
    if form == WORKBOOK:
        cases = zip(*_values(table, source.decimal), *_added_values(source, added), strict=True)
        others = zip(*_values(idle, source.decimal), strict=True)
        rows = [*cases, *((*row, *[None] * (len(names) - len(row))) for row in others)]
        rows = [tuple(names), *(rows[place] for place in order)]
        return to_workbook(zip(*rows, strict=True) if table.transposed else rows, table.sheet)
    comma = source.decimal == "," and table.separator and (form != "," or table.separator == ",")
    for name in added.select_dtypes("number") if comma else ():
        added = added.assign(**{name: added[name].astype("str").str.replace(".", ",")})
    frame = pd.concat([table.frame(), added.set_axis(range(added.shape[1]), axis=1)], axis=1)
    if len(idle):
        frame = pd.concat([frame, idle.frame()]).iloc[order]
    frame = frame.set_axis(names, axis=1)
    if table.transposed:
        return to_csv(frame.T.reset_index(), form, header=False)
    return to_csv(frame, form)


def _values(table: Table, mark: str) -> Iterator[list[Any]]:
    """Each column with the types that the workbook had, or that its spelling shows."""
    for cells, typed in zip(
        table.columns, table.typed or [None] * len(table.columns), strict=False
    ):
        if typed is not None:
            yield typed.tolist()
        elif cells.type == pa.string():
            yield _with_numbers(spelled(cells).to_pylist(), mark)
        else:
            yield cells.to_pylist()


def _added_values(source: Reading | SecondFile, added: pd.DataFrame) -> Iterator[list[Any]]:
    for _, column in added.items():
        values = column.tolist()
        yield _as_labels(values, source) if column.dtype == "str" else values


def _as_labels(names: list[str], source: Reading | SecondFile) -> list[Any]:
    """Classes with the types that they have in the workbook's label column, such as booleans."""
    table, index = source.table, source.label_index if isinstance(source, Reading) else None
    if index is None or not table.is_workbook or table.typed[index] is None:
        return _with_numbers(names, source.decimal)
    values = table.typed_values(index)
    return [values.get(name, name) for name in names]


def _with_numbers(texts: list[str], mark: str) -> list[Any]:
    """All of a column's numbers become numbers, or none: 17 stays text beside 03921 or (1.5)."""
    pattern, numbers = re.compile(PATTERNS[mark]), dict[str, float]()
    for text in filter(is_number, {text.strip() for text in texts}):
        if CODE.fullmatch(text) or not pattern.fullmatch(text):
            return texts
        numbers[text] = float(text.replace(OTHER_MARK[mark], "").replace(mark, "."))
    return [numbers.get(text.strip(), text) for text in texts]


def suffix(form: str) -> str:
    return {WORKBOOK: "xlsx", "\t": "tsv"}.get(form, "csv")
