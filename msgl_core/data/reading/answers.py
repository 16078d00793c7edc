"""Labels given after a table was read, written into it as if the file had held them."""

from collections.abc import Mapping
from dataclasses import replace

import pyarrow as pa

from msgl_core.data.reading.account import report
from msgl_core.data.reading.column import Column
from msgl_core.data.reading.label import Label, target_of
from msgl_core.data.reading.result import Reading
from msgl_core.data.reading.table import Table, spelled
from msgl_core.data.reading_options import NUMBERS, Options
from msgl_core.messages import counted


def answered(reading: Reading, answers: Mapping[int, str]) -> Reading:
    """`answers` are by row number, and "" takes a label away. Every column keeps its role."""
    if not answers:
        return reading
    table, label = reading.table, reading.label
    if label is None:
        table = _with_label_column(table)
        label = Label(Column(table, len(reading.columns), Options(), None, as_text=True), "choice")
    index, columns, typed = label.column.index, [*table.columns], [*table.typed]
    rows, texts = table.rows_numbered(answers), spelled(columns[index]).to_numpy(False)
    texts[rows] = [*answers.values()]
    columns[index] = pa.array(texts, pa.string())
    if typed and (values := typed[index]) is not None:
        known = table.typed_values(index)
        typed[index] = values = values.copy()
        values[rows] = [known.get(text, text) for text in answers.values()]
    column = replace(label.column, table=replace(table, columns=columns, typed=typed))
    labels, classes = target_of(column, reading.task == NUMBERS)
    summary = report(column, is_label=True)
    return replace(
        reading,
        dataset=replace(reading.dataset, labels=labels, class_names=classes),
        table=column.table,
        label=replace(label, column=column),
        columns=(*reading.columns[:index], summary, *reading.columns[index + 1 :]),
        notes=(f"You have set {counted(len(answers), 'label')}.", *reading.notes),
    )


def _with_label_column(table: Table) -> Table:
    return replace(
        table,
        header=[*(table.header if any(table.header) else table.names), "label"],
        columns=[*table.columns, pa.repeat("", len(table))],
        typed=[*table.typed, None] if table.typed else (),
    )
