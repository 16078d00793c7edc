"""Bytes to a `Table`. The content decides the format; the file's name plays no part."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from msgl_core.data.reading import limits
from msgl_core.data.reading.formats import (
    archive,
    arff,
    decoding,
    delimited,
    libsvm,
    matrices,
    parquet,
    records,
    statistical,
    workbook,
)
from msgl_core.data.reading.table import Table, in_one_piece, is_empty, spelled
from msgl_core.data.reading_options import Advice, Options
from msgl_core.errors import InputError, damage_refused

BINARY = workbook, matrices, parquet, statistical
TEXT = arff, records, libsvm
FORMATS = "CSV or other delimited text, Excel, ODS, JSON, Parquet, SPSS, Stata, SAS, ARFF or LIBSVM"
NOT_TABLES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0": "a picture",
    rb"%PDF-": "a PDF document",
    rb"\x80[\x02-\x05]": "a Python pickle, which can run code and is never opened",
    rb"\x89HDF|MATLAB 7\.3": "HDF5 or MATLAB 7.3 (MATLAB writes a readable file with save -v7)",
    rb"RD[XA][23]\n|X\n\0\0\0": "R's own format (R writes a readable file with write.csv)",
    rb"SQLite format": "a SQLite database",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML, perhaps from the wrong link",
    rb"version https://git-lfs": "a Git LFS pointer and not the data itself",
}


def load_table(content: bytes, options: Options, fewest_columns: int = 2) -> Table:
    limits.check_bytes(len(content))
    table = _table(content, options)
    if options.sheet is not None and not table.sheets:
        raise InputError(Advice(f"A sheet was chosen, but {table.form} has none.", "sheet"))
    if len(table.columns) == 1 and len(table) and not options.separator:
        table = _split_again(table, options)
    if not len(table):
        raise InputError("The file has no rows of data.")
    if len(table.columns) < fewest_columns:
        sentence = "Only one column was found. If the table has more, say what separates them."
        raise InputError(Advice(sentence, "separator"))
    if table.transposed:
        turned = Advice("Each column is read as a case, and is called a row here.", "transpose")
        return replace(table, notes=(turned, *table.notes))
    if options.transpose:
        raise InputError(Advice("Only text and workbooks can have cases in columns.", "transpose"))
    return table


def _table(content: bytes, options: Options, unpack: bool = True) -> Table:
    with damage_refused():
        content = archive.decompressed(content)
        for signature, kind in NOT_TABLES.items():
            if re.match(signature, content[:1000], re.DOTALL):
                raise InputError(f"The file is {kind}. Save the table as {FORMATS}.")
        members = archive.members(content)
        for binary in BINARY:
            if binary.fits(content, members):
                limits.check_unpacked(sum(members.values()))
                return binary.read(content, options)
    if members and unpack:
        return _from_archive(content, options)
    text, notes = decoding.decoded(content, options.encoding)
    if not text.strip():
        raise InputError("The file is empty.")
    head = text[:2000]
    if members or len(re.findall(r"[\x01-\x08\x0e-\x19]", head)) > len(head) / 50:
        raise InputError(f"The file is binary, and not a table. Save the table as {FORMATS}.")
    if "\0" in head:
        sentence = "The text is damaged, or is UTF-16 with no mark. Name its encoding: utf-16-le."
        raise InputError(Advice(sentence, "encoding"))
    known = next((form for form in TEXT if form.fits(text)), None)
    table = known.read(text) if known else delimited.read(text, options)
    return replace(table, notes=(*notes, *table.notes))


def _from_archive(content: bytes, options: Options) -> Table:
    def inner(name: str) -> Table:
        with damage_refused():
            member = archive.member(content, name)
        return _table(member, replace(options, sheet=None) if several else options, unpack=False)

    name, names = archive.chosen(content, options.sheet)
    several = len(names) > 1
    table, partner = inner(name), name.lower().replace("train", "test")
    for test in [n for n in names if n.lower() == partner and n != name]:
        table = _with_rows_to_predict(table, inner(test), test)
    return replace(table, sheet=name, sheets=names) if several else table


def _with_rows_to_predict(train: Table, test: Table, name: str) -> Table:
    """A test file that has the training file's columns, but for the labels, goes under it."""
    given = dict(zip(test.names, test.columns, strict=True))
    lacking = [n for n in train.names if n not in given or is_empty(given[n])]
    if len(lacking) != 1 or not any(train.header):
        return train
    blank, first = pa.repeat("", len(test)), int(train.row_numbers[-1]) + 1
    pairs = zip(train.columns, [given.get(name, blank) for name in train.names], strict=True)
    return replace(
        train,
        columns=[pa.concat_arrays([in_one_piece(spelled(c)) for c in pair]) for pair in pairs],
        row_numbers=np.r_[train.row_numbers, first + np.arange(len(test))],
        label=train.names.index(lacking[0]),
        typed=(),
        notes=(*train.notes, f"The rows of {name!r} follow from row {first:,}, to be predicted."),
    )


def _split_again(table: Table, options: Options) -> Table:
    """A spreadsheet that expects another separator keeps each line of a CSV file in one cell."""
    lines = [*filter(None, table.header), *spelled(table.columns[0]).to_pylist()]
    if not any(all(mark in line for line in lines[:5]) for mark in ",;\t"):
        return table
    split = delimited.read("\n".join(lines), replace(options, skip=None))
    notes = (*table.notes, "Each row was in one cell, and has been split.", *split.notes)
    return replace(split, notes=notes, sheets=table.sheets, sheet=table.sheet)
