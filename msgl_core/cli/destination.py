"""The --out of a command that gives a file back with columns added."""

from pathlib import Path
from typing import Any

from msgl_core.data.reading.table import Table
from msgl_core.data.writing import check_writable
from msgl_core.errors import InputError
from msgl_core.experiments.predict import output

FORMS = {".xlsx": output.WORKBOOK, ".tsv": "\t"}
NOT_WRITTEN = {".xls", ".xlsm", ".ods", ".parquet", ".mat", ".npz", ".arff", ".zip", ".gz"}
NOT_WRITTEN |= {".json", ".jsonl", ".sav", ".dta", ".sas7bdat"}


def check_destination(out: Path, separator: str | None, inputs: list[Any]) -> None:
    """Before the work, so that none is wasted."""
    check_writable(out, inputs)
    if out.suffix.lower() in NOT_WRITTEN:
        raise InputError(f"The output is CSV or xlsx. Name it {out.stem}.csv or {out.stem}.xlsx.")
    if separator and out.suffix.lower() == ".xlsx":
        raise InputError("A workbook has no separator. Leave out --out-separator.")


def output_form(out: Path, separator: str | None, table: Table) -> str:
    form = separator or FORMS.get(out.suffix.lower()) or output.own_separator(table)
    return form.replace("tab", "\t")
