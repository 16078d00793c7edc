"""CSV, TSV and tables aligned with spaces.

The first lines show the separator and the layout. Arrow splits the rest, or `csv` if it is ragged.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from msgl_core.data.reading import limits
from msgl_core.data.reading.formats.aligned import with_tabs
from msgl_core.data.reading.formats.separators import (
    ALIGNED,
    Separator,
    find_separator,
    separator_named,
)
from msgl_core.data.reading.layout import SAMPLE_ROWS, Row, filled, find_layout, transposed_from
from msgl_core.data.reading.spellings import COMMENT, is_number
from msgl_core.data.reading.table import Cells, Table
from msgl_core.data.reading.trimming import trimmed
from msgl_core.data.reading_options import Advice, Options
from msgl_core.errors import InputError
from msgl_core.messages import listed

SAMPLE_CHARACTERS = 200_000
RULE = re.compile(r"^([|+: ]*[-=]{3}[-=|+: ]*|```\w*)$", re.MULTILINE)
"""A line of a drawn table, or the fence of a pasted block."""


def read(text: str, options: Options) -> Table:
    text = text.rstrip("\n\x1a")  # DOS ended a file with Ctrl-Z
    head = _head(text, options.skip or 0)
    if any(map(RULE.match, head)):
        text, head = RULE.sub("", text), [RULE.sub("", line) for line in head]
    if hint := re.fullmatch(r'"?sep=(.)"?\W*', head[0]):  # Excel's way of naming the separator
        head[0] = ""
    name = options.separator or (hint and hint[1])
    separator = separator_named(name) if name else find_separator(head[options.skip :])
    return _read(text, head, separator, options)


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r"(?m)^.*", text))


def _head(text: str, skip: int) -> list[str]:
    """Enough lines to see the layout, however long the comments above the table are."""
    lines = _lines(text)
    head, rows, characters = list(islice(lines, skip)), 0, 0
    for line in islice(lines, limits.MARGIN):
        limits.check_shape(0, max(map(line.count, ",;|")))
        if len(line) > 100 * limits.FEATURES:
            limits.check_shape(0, sum(map(line.count, ",;|\t ")))
        head.append(line)
        rows, characters = rows + (not line.startswith(COMMENT)), characters + len(line)
        if rows >= SAMPLE_ROWS or (rows >= 12 and characters > SAMPLE_CHARACTERS):
            break
    return head


def _read(text: str, head: list[str], separator: Separator, options: Options) -> Table:
    reader = separator.reader(map(separator.squeezed, head))
    records = [(row, reader.line_num) for row in reader]
    rows = [[cell.strip() for cell in row] for row, _ in records]
    if (first := transposed_from(rows, options.transpose, options.skip)) is not None:
        return _transposed(text, first, separator, options)
    layout = find_layout(rows, options.header, options.skip)
    sample = [row for row in rows[layout.start :] if any(row)]
    if not sample:
        raise InputError("The file has no rows of data.")
    top = layout.start if layout.named is None else layout.named
    if separator.runs and (cut := with_tabs(text, top, headed=layout.named is not None)):
        return _read(cut, _head(cut, options.skip or 0), replace(ALIGNED, runs=False), options)
    header, notes = _fitted_header(layout.header, sample, separator)
    start = rows.index(sample[0], layout.start)
    above = records[start - 1][1] if start else 0
    body = text[sum(len(line) + 1 for line in islice(_lines(text), above)) :].rstrip("\n")
    lines = body.count("\n") + 1
    _check_size(body, lines, len(header), separator)
    if separator.runs:
        body = "\n".join(map(separator.squeezed, body.split("\n")))
    padded = any(f'{separator.character} "' in line for line in head)
    columns = None if padded else _split(body, separator.character, len(header))
    drawn = separator.character == "|"
    table = Table(
        form=f"text separated by {separator.name}",
        header=header,
        columns=columns or [],
        row_numbers=np.arange(lines) + above + 1,
        notes=(*layout.notes, *notes),
        label=layout.label,
        written_names=[] if layout.named is None or drawn else records[layout.named][0],
        separator=separator.character,
    )
    if columns is None or len(columns[0]) != lines:
        table = _ragged(table, body, separator, any(map(is_number, sample[0])))
    return trimmed(table)


def _transposed(text: str, first: int, separator: Separator, options: Options) -> Table:
    limits.check_shape(0, text.count("\n"))
    rows = [*islice(separator.reader(map(separator.squeezed, _lines(text))), first, None)]
    rows = [row for row in rows if any(row)]
    limits.check_shape(max(map(len, rows)), len(rows))
    if len(rows) > 1 and len(rows[0]) == len(rows[1]) - 1:  # R writes no cell in the corner
        rows[0].insert(0, "")
    writer = csv.writer(turned := io.StringIO(), delimiter=separator.character, lineterminator="\n")
    writer.writerows(zip_longest(*rows, fillvalue=""))
    text, plain = turned.getvalue().rstrip("\n"), replace(separator, runs=False)
    table = _read(text, _head(text, 0), plain, replace(options, transpose=False, skip=0))
    return replace(table, transposed=True)


def _fitted_header(names: Row, sample: list[Row], separator: Separator) -> tuple[Row, list[str]]:
    """One name, which may be empty, for each value in a row."""
    lengths = Counter(map(len, sample))
    width = max(lengths, key=lambda n: (lengths[n], n))
    if lengths[width + 1] > 1 and len(names) != width:  # most rows end before their label
        width += 1
    while len(names) > width and not names[-1]:
        names = names[:-1]
    if separator.runs and len(names) > max(lengths) + 1:
        return [""] * width, [f"Above the data, and left out: {listed([' '.join(names)])}."]
    if names and len(names) == width - 1 and any(row[-1] for row in sample if len(row) == width):
        firsts = [row[0] for row in sample]
        decimals = separator.character == "," and all(map(is_number, firsts)) and firsts[0] != "1"
        if len(set(firsts)) == len(firsts) and not decimals:
            return ["", *names], ["The first column has no name, so it is taken for row names."]
    if names and any(any(row[len(names) :]) for row in sample if len(row) == width):
        return names, []  # which refuses the first row that is too long
    return names + [""] * (width - len(names)), []


def _check_size(body: str, lines: int, width: int, separator: Separator) -> None:
    if lines > limits.ROWS + limits.MARGIN or lines * width > limits.CELLS:
        rows = (1 for row in separator.reader(_lines(body)) if any(row))  # a line may be no row
        lines = sum(islice(rows, limits.ROWS + limits.MARGIN + 1))
    limits.check_shape(lines, width)


def _split(text: str, character: str, width: int) -> list[Cells] | None:
    """Columns of text, or None if the rows differ in length."""
    names, content = list(map(str, range(width))), (text + "\n").encode()
    reading = arrow_csv.ReadOptions(column_names=names, block_size=len(content), use_threads=False)
    parsing = arrow_csv.ParseOptions(delimiter=character, ignore_empty_lines=False)
    texts = arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, "string"), check_utf8=False)
    try:
        return arrow_csv.read_csv(pa.BufferReader(content), reading, parsing, texts).columns
    except pa.ArrowInvalid:
        return None


def _ragged(table: Table, body: str, separator: Separator, numeric: bool) -> Table:
    """The table with its rows filled up to one width, each numbered by its first line."""
    lines, width, numbers, short, comments = body.split("\n"), len(table.header), [], {}, []
    reader, done, writer = separator.reader(lines), 0, csv.writer(even := io.StringIO())
    for row in reader:
        number, first, done = int(table.row_numbers[done]), done, reader.line_num
        if done - first > 1 or (row and row[-1].endswith("\n")):
            _check_quotes(lines[first:done], number, separator)
        if len(row) != width and "".join(row).strip():
            if row[0].startswith(COMMENT):
                comments.append(number)
                continue
            words = not is_number(row[0]) and 4 * sum(is_number(c.strip()) for c in row) < len(row)
            if numeric and words and len(lines) - done < 40 and lines[first].count(" ") > 2:
                row = [lines[first]]  # a footnote, to be judged with the other last rows
            if separator.character == "\t" and any(row[width:]) and filled(row) == width:
                row = [*filter(None, row)]  # tabs doubled as padding
            if "".join(row[width:]).strip():
                count = f"Row {number} has {len(row)} values where the table has {width} columns."
                fix = f"Quote values that contain {separator.name}, or check the separator."
                raise InputError(Advice(f"{count} {fix}", "separator"))
            if len(row) < width:
                short[number] = len(row)
        writer.writerow((row + [""] * width)[:width])
        numbers.append(number)
    if not numbers:
        raise InputError("The file has no rows of data.")
    columns = _split(even.getvalue()[:-2], ",", width) or []
    notes = table.notes + ((f"Comments, left out: row {listed(comments)}.",) if comments else ())
    return replace(table, columns=columns, row_numbers=np.array(numbers), short=short, notes=notes)


def _check_quotes(lines: list[str], number: int, separator: Separator) -> None:
    """A quote that is never closed would swallow the rows below it."""
    try:
        list(separator.reader(lines, strict=True))
    except csv.Error:
        raise InputError(f"Row {number} opens a quote that is not closed. Remove it.") from None
