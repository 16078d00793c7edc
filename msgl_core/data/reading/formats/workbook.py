"""Excel and OpenDocument workbooks. A formula is never evaluated: its saved value is read."""

import io
import re
from collections.abc import Sequence
from statistics import median_high
from typing import Any
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from msgl_core.data.reading import limits
from msgl_core.data.reading.formats import archive
from msgl_core.data.reading.layout import SAMPLE_ROWS, filled, find_layout, transposed_from
from msgl_core.data.reading.table import Cells, Table, locate
from msgl_core.data.reading.trimming import trimmed
from msgl_core.data.reading_options import Options
from msgl_core.errors import InputError

DIMENSION = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
CELL_WITH_VALUE = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*>')


def fits(content: bytes, members: dict[str, int]) -> bool:
    if "content.xml" in members:
        return b"opendocument.spreadsheet" in content[:200]
    return content.startswith(b"\xd0\xcf\x11\xe0") or any(n.startswith("xl/") for n in members)


def read(content: bytes, options: Options) -> Table:
    members = archive.members(content)
    _check_reach(content, [name for name in members if name.startswith("xl/worksheets/sheet")])
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    listed = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in listed)
    wanted = [s.name for s in listed if s.visible == SheetVisibleEnum.Visible] or [*names]
    if options.sheet is not None:
        wanted = [names[locate(options.sheet, names, "sheet")]]
    merges = "content.xml" not in members
    sheet = max((book.get_sheet_by_name(n, load_merged_cells=merges) for n in wanted), key=_size)
    limits.check_shape(sheet.height, sheet.width)
    rows, (top, left) = sheet.to_python(empty_as_none=True), sheet.start or (0, 0)
    if merges:
        _fill_merged(rows, sheet, top, left)
    skip = None if options.skip is None else max(options.skip - top, 0)
    sample = _texts(rows[: SAMPLE_ROWS + (skip or 0)])
    if (first := transposed_from(sample, options.transpose, skip)) is not None:
        rows, top, skip = [*map(list, zip(*rows[first:], strict=True))], left, 0
        sample = _texts(rows[:SAMPLE_ROWS])
    layout = find_layout(sample, options.header, skip)
    if layout.start >= len(rows):
        raise InputError(f"The sheet {sheet.name!r} has no rows of data.")
    values = [*zip(*rows[layout.start :], strict=True)]
    columns = [*map(_cells, values)]
    pairs = zip(values, columns, strict=True)
    table = Table(
        form="a workbook",
        header=layout.header or [""] * len(columns),
        columns=columns,
        typed=[np.array(v, object) if cells.type == pa.string() else None for v, cells in pairs],
        transposed=first is not None,
        row_numbers=np.arange(layout.start, len(rows)) + top + 1,
        notes=layout.notes,
        label=layout.label,
        written_names=[] if layout.named is None else [*map(_text, rows[layout.named])],
        sheets=names,
        sheet=sheet.name,
    )
    return trimmed(table)


def _check_reach(content: bytes, sheets: list[str]) -> None:
    """A sheet is loaded as one rectangle, which a single stray cell can make enormous."""
    for name in sheets:
        with ZipFile(io.BytesIO(content)) as book, book.open(name) as stream:
            head = stream.read(4096)
            stated = DIMENSION.search(head)
            rows, columns = _place(stated) if stated else (0, 0)
            if stated and rows <= limits.ROWS and rows * columns <= limits.SHEET_CELLS:
                continue
            rows = columns = 0  # the stated size counts cells that are only formatted
            while block := head + stream.read(limits.MEGABYTE):
                cells, head = [*CELL_WITH_VALUE.finditer(block)], b""
                if cells:
                    widest = max(cells, key=lambda cell: (len(cell[1]), cell[1]))
                    rows, columns = _place(cells[-1])[0], max(columns, _place(widest)[1])
                    limits.check_sheet(rows, columns)


def _place(cell: re.Match[bytes]) -> tuple[int, int]:
    return int(cell[2]), sum((c - 64) * 26**i for i, c in enumerate(reversed(cell[1])))


def _size(sheet: CalamineSheet) -> float:
    """About how many cells of the sheet belong to a table."""
    counts = [n for row in _texts(sheet.to_python(nrows=50)) if (n := filled(row)) > 1]
    return median_high(counts) * len(counts) / min(sheet.height, 50) * sheet.height if counts else 0


def _fill_merged(rows: list[list[Any]], sheet: CalamineSheet, top: int, left: int) -> None:
    """A cell merged over several rows, such as a class, belongs to each of them."""
    for (first, column), (last, last_column) in sheet.merged_cell_ranges or ():
        if column == last_column and 0 <= column - left < sheet.width and first >= top:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]


def _text(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).upper() if isinstance(value, bool) else "" if value is None else str(value)


def _texts(rows: Sequence[Sequence[Any]]) -> list[list[str]]:
    return [[_text(value).strip() for value in row] for row in rows]


def _cells(values: Sequence[Any]) -> Cells:
    if set(map(type, values)) <= {float, int, type(None)}:
        return pa.array(np.array(values, float), from_pandas=True)
    return pa.array(map(_text, values), pa.string())
