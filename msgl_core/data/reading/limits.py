"""How much the reader takes. Each check runs before the memory in question is allocated."""

from msgl_core.errors import InputError

MEGABYTE = 2**20
BYTES = 100 * MEGABYTE
UNPACKED_BYTES = 400 * MEGABYTE
"""Of a workbook, a Parquet file or a set of arrays."""
ROWS = 200_000
FEATURES = 20_000
CELLS = 50_000_000
SHEET_CELLS = 20_000_000
CLASSES = 256
MARGIN = 1_000
"""Rows and columns allowed for titles, notes and identifiers before they can be told from data."""

SMALLER = "Save a sample of the rows, or fewer columns, and use that."


def check_bytes(size: int) -> None:
    if size > BYTES:
        raise InputError(f"The data is larger than the limit of {BYTES // MEGABYTE} MB. {SMALLER}")


def check_unpacked(size: int) -> None:
    if size > UNPACKED_BYTES:
        found, most = size // MEGABYTE, UNPACKED_BYTES // MEGABYTE
        raise InputError(f"The file unpacks to {found:,} MB; the limit is {most} MB. {SMALLER}")


def check_shape(rows: int, columns: int, margin: int = MARGIN) -> None:
    for count, most, noun, fix in (
        (rows - margin, ROWS, "rows", "Split it into parts, each with labelled rows."),
        (columns - margin, FEATURES, "features", "Leave out columns, or reduce them with PCA."),
        (rows * columns, CELLS, "cells", SMALLER),
    ):
        if count > most:
            raise InputError(f"The table has more than {most:,} {noun}, which is the limit. {fix}")


def check_sheet(rows: int, columns: int) -> None:
    if rows * columns > SHEET_CELLS:
        raise InputError(
            f"A sheet reaches to row {rows:,} and column {columns:,}, past the limit of "
            f"{SHEET_CELLS:,} cells. Delete any stray cell far from the table, or save it as CSV."
        )
