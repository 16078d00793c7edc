"""`msgl inspect`: how a file is read."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from msgl_core.cli.data_argument import read_data
from msgl_core.cli.reading_options import EDGES, reading_options
from msgl_core.cli.sections import SectionedCommand
from msgl_core.data.reading import Reading
from msgl_core.messages import counted, quoted

COLUMNS_SHOWN = 40


@click.command(cls=SectionedCommand)
@click.argument("file", type=click.Path(path_type=Path))
@reading_options(edges=EDGES)
@click.option("--json", "as_json", is_flag=True, help="Print the reading as JSON.")
def command(file: Path, reading: dict[str, Any], as_json: bool) -> None:
    """Show how FILE is read: its label, classes and columns, and all that was left out."""
    found = read_data(file, reading)
    if as_json:
        click.echo(json.dumps(summary(found), indent=2))
    else:
        click.echo("\n".join([*overview(found), "", *_columns(found), "", *found.notes]).rstrip())


def summary(reading: Reading) -> dict[str, Any]:
    """Plain values, ready for JSON."""
    return {
        "format": reading.table.form,
        "sheet": reading.table.sheet or None,
        "sheets": list(reading.table.sheets),
        "rows": len(reading.table),
        "features": len(reading.dataset.feature_names),
        "task": reading.task,
        "label": reading.label.column.name if reading.label else None,
        "label_index": reading.label_index,
        "classes": list(reading.dataset.class_names),
        "class_counts": reading.class_counts,
        "blank_labels": reading.blank_labels,
        "rows_left_out": reading.aside,
        "ignored_indexes": reading.ignored_indexes,
        "missing_cells": sum(c.missing for c in reading.columns if c.role != "label"),
        "columns": [vars(column) for column in reading.columns],
        "notes": list(reading.notes),
    }


def overview(reading: Reading) -> Iterator[str]:
    table, features = reading.table, len(reading.dataset.feature_names)
    yield f"Read {counted(len(table), 'row')} and {counted(features, 'feature')} from {table.form}."
    if len(table.sheets) > 1:
        others = ", ".join(quoted(sheet) for sheet in table.sheets if sheet != table.sheet)
        yield f"Sheet:   {quoted(table.sheet)} (--sheet chooses another: {others})"
    if reading.label is None:
        return
    yield f"Label:   {quoted(reading.label.column.name)} (index {reading.label_index})"
    if counts := [f"{quoted(name)} {count:,}" for name, count in reading.class_counts.items()]:
        yield f"Classes: {', '.join(counts)}"
    else:
        yield f"Numbers: {reading.columns[reading.label.column.index].detail}"
    yield f"Blank:   {counted(reading.blank_labels, 'label')} to predict"


def _columns(reading: Reading) -> Iterator[str]:
    shown = [c for c in reading.columns if c.index < COLUMNS_SHOWN or c.role == "label"]
    width = max(6, *(len(column.name) for column in shown))
    yield f"index  {'column':{width}}  role        missing  values"
    for c in shown:
        yield f"{c.index:5}  {c.name:{width}}  {c.role:10}  {c.missing or '':>7}  {c.detail}"
    if rest := len(reading.columns) - len(shown):
        yield f"and {counted(rest, 'more column')}, which --json lists"
