"""Files for users: tables that a spreadsheet cannot run, written whole or not at all."""

import codecs
import datetime
import io
import re
import secrets
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from msgl_core.errors import InputError

FORMULA_START = "[-+=@－＋＝＠]"
SIGNED_NUMBER = r"[-+][$€£]?[0-9.,][0-9., ']*(?:[eE][-+]?[0-9]+)? ?[%$€£]?"
SIGNED_WORD = r"[-+][-+/ A-Za-z]*"
"""Such as -ve and +/-. With no digit or bracket, it can name no cell and call no function."""
INERT = f" *(?:{SIGNED_NUMBER}|{SIGNED_WORD}) *"
SHEET_COLUMNS, CELL_CHARACTERS = 16_384, 32_767
TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def to_csv(frame: pd.DataFrame, separator: str = ",", header: bool = True) -> bytes:
    """UTF-8 CSV without the index. Text that would be taken for a formula gets a leading `'`."""
    columns = {i: _as_text(column, separator) for i, (_, column) in enumerate(frame.items())}
    names = _as_text(pd.Series([*map(str, frame.columns)], dtype="str"), separator).tolist()
    text = pd.DataFrame(columns).to_csv(
        sep=separator, header=names if header else False, index=False, lineterminator="\r\n"
    )
    return text.encode() if text.isascii() else codecs.BOM_UTF8 + text.encode()  # for Excel


def _as_text(column: pd.Series, separator: str) -> pd.Series:
    """A spreadsheet that expects another separator starts a cell there too, as in `a;=1+1`."""
    column = column.reset_index(drop=True)
    if column.dtype.kind in "biuf":
        return column
    breaks = ",;\t\r\n".replace(separator, "")
    formula = f'[ "]*{FORMULA_START}'
    text = column.astype("str")
    suspects = text[text.str.contains(f"^[\t\r]|(?:^|[{breaks}]){formula}")]
    suspects = suspects[~suspects.str.fullmatch(INERT)]
    if suspects.empty:
        return text
    start = re.compile(f"^(?=[\t\r])|(?:^|(?<=[{breaks}]))(?={formula})(?!{INERT}(?:$|[{breaks}]))")
    return text.mask(text.index.isin(suspects.index), suspects.map(lambda s: start.sub("'", s)))


def to_workbook(rows: Iterable[Sequence[Any]], sheet: str = "") -> bytes:
    """An xlsx file in which each value keeps its type, so text is never a formula or a number."""
    from xlsxwriter import Workbook  # slow to import

    file = io.BytesIO()
    options = {"in_memory": True, "nan_inf_to_errors": True, "remove_timezone": True}
    with Workbook(file, options) as book:
        page = book.add_worksheet(re.sub(r"[][:*?/\\']", " ", sheet)[:31] or None)
        formats = {kind: book.add_format({"num_format": f}) for kind, f in TIME_FORMATS.items()}
        for i, row in enumerate(rows):
            if len(row) > SHEET_COLUMNS:
                raise InputError(f"A workbook holds {SHEET_COLUMNS:,} columns at most. Use CSV.")
            for j, value in enumerate(row):
                if value is None or value == "" or value != value:
                    continue
                if not isinstance(value, str):
                    page.write(i, j, value, formats.get(type(value)))
                elif page.write_string(i, j, value):
                    raise InputError(f"A cell holds {CELL_CHARACTERS:,} letters at most. Use CSV.")
    return file.getvalue()


def check_writable(out: Path, inputs: Iterable[str | Path | None]) -> None:
    """For a command's --out: before the work, so that none is wasted."""
    if out.exists() and any(path and Path(path).exists() and out.samefile(path) for path in inputs):
        raise InputError(f"{out} is the input file, which is never replaced. Choose another --out.")
    if not out.parent.is_dir():
        raise InputError(f"{out} cannot be written: there is no folder {out.parent}.")


def write_file(path: str | Path, content: bytes) -> None:
    """Write beside `path`, then rename: an existing file is replaced only by a complete one."""
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe must not be renamed over
            Path(path).write_bytes(content)
        else:
            _replace(Path(path).resolve(), content)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error


def _replace(target: Path, content: bytes) -> None:
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)  # a private file stays private
            file.write(content)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
