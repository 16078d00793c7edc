"""The account of a reading: everything that was guessed, merged, imputed or left out."""

from collections.abc import Iterator, Sequence

import numpy as np

from msgl_core.arrays import Array
from msgl_core.data.reading.column import Column
from msgl_core.data.reading.label import Label
from msgl_core.data.reading.result import ColumnReport
from msgl_core.data.reading.roles import Omission
from msgl_core.data.reading.table import Table
from msgl_core.data.reading_options import Advice
from msgl_core.messages import counted, listed, quoted

UNSURE = {"unknown", "unlabeled", "unlabelled", "tbd", "missing", "na", "null", "nan"}
MISSING_CODES = (-999, -9999)


def report(column: Column, is_label: bool, ignored: Omission | None = None) -> ColumnReport:
    if ignored:
        return ColumnReport(column.index, column.name, "ignored", ignored.value)
    missing = 0 if column.is_ticked else int(column.absent.sum())
    if column.is_ticked:
        role, detail = "categories", f"{listed(column.categories.names)} or blank"
    elif column.is_numeric and (not is_label or column.is_amount):
        role, known = "number", column.known
        detail = f"{known.min():g} to {known.max():g}" if known.size else ""
    else:
        role, detail = "categories", listed(column.categories.names, 6)
    return ColumnReport(column.index, column.name, "label" if is_label else role, detail, missing)


def of_rows(whole: Table, aside: dict[int, str]) -> Iterator[str]:
    for reason in dict.fromkeys(aside.values()):
        numbers = [number for number in aside if aside[number] == reason]
        text = quoted(" ".join(filter(None, whole.frame(whole.rows_numbered(numbers[:1])).iloc[0])))
        sentence = f"No case, and left out ({reason}): row {listed(numbers)}, {text}."
        yield sentence if reason == Omission.REQUEST else Advice(sentence, "keep_row")


def of_columns(
    used: list[Column], label: Label | None, reports: Sequence[ColumnReport]
) -> Iterator[str]:
    if label:
        yield from _of_label(label)
    ignored = [report for report in reports if report.role == "ignored"]
    for reason in dict.fromkeys(report.detail for report in ignored):
        yield f"Left out ({reason}): {listed([r.name for r in ignored if r.detail == reason])}."
    if ticked := [column.name for column in used if column.is_ticked]:
        yield f'A blank is taken for "no" in {listed(ticked)}.'
    if lists := [column.name for column in used if column.choices]:
        yield Advice(f"Read as lists of choices, each a yes or a no: {listed(lists)}.", "as_text")
    used = [column for column in used if not column.is_ticked]
    if texts := [column.name for column in used if not (column.is_numeric or column.choices)]:
        yield f"Read as categories: {listed(texts)}."
    for column in used:
        yield from _of_spellings(column, column.is_numeric)
    if gappy := [reports[c.index] for c in used if reports[c.index].missing]:
        yield (
            f"{counted(sum(report.missing for report in gappy), 'missing cell')} will be filled "
            f"with the column's mean, in {listed([report.name for report in gappy])}."
        )
    for code in MISSING_CODES:
        if coded := [c.name for c in used if c.is_numeric and _stands_apart(code, c.known)]:
            sentence = f"{code} is taken for a number in {listed(coded)}, though far from the rest."
            yield Advice(f"{sentence} If it stands for no value, declare it missing.", "missing")
    if label and (blank := label.column.absent).any():
        known = {column.name: column.values[~blank & ~column.absent] for column in used}
        if flat := [name for name, values in known.items() if (values == values[:1]).all()]:
            yield f"Constant among the labelled rows, so of no use in learning: {listed(flat)}."


def _of_label(label: Label) -> Iterator[str]:
    column, name = label.column, quoted(label.column.name)
    others = listed([rival.name for rival in label.rivals])
    if label.evidence == "blanks" and others:
        yield Advice(f"{name} is the label because of its blanks, and not {others}.", "label")
    elif others:
        yield Advice(f"The label is a guess: it could also be {others}. Check it.", "label")
    elif label.evidence == "place" and (column.heading or not column.may_be_classes):
        sentence = f"The label is a guess: nothing but its place speaks for {name}. Check it."
        yield Advice(sentence, "label")
    if rows := [*column.table.short]:
        yield f"Row {listed(rows)}: fewer values than columns, so the last are left blank."
    if column.is_numeric and column.distinct > 2 and not column.options.task:
        taken, other = ("numbers", "classes") if column.is_continuous else ("classes", "numbers")
        if not column.is_continuous or column.distinct <= len(column.known) / 2:
            yield Advice(f"{name} is read as {taken}. It could also be {other}.", "task")
    yield from _of_spellings(column, column.is_amount)
    if column.is_amount:
        return
    found = column.categories
    unsure = [n for n in found.names if n.lower() in UNSURE or (n == "-1" and "0" in found.names)]
    if unsure and len(found.names) > 2:
        sentence = f"{quoted(unsure[0])} is taken for a class. If it marks rows to predict, "
        yield Advice(sentence + "declare it missing.", "missing")
    if found.blanks:
        sentence = f"Labels spelled {listed(found.blanks)} are taken as blank. To make them a "
        yield Advice(sentence + "class, read the column as text.", "as_text")
    for rare, common in found.likely_slips():
        yield f"{quoted(rare)} is a class of its own. If it means {quoted(common)}, correct it."


def _of_spellings(column: Column, as_numbers: bool) -> Iterator[str]:
    if not as_numbers:
        for name, spellings in column.categories.merged.items():
            yield f"Merged into {quoted(name)} in {quoted(column.name)}: {listed(spellings)}."
    elif column.numbers.note:
        yield f"In {quoted(column.name)}, {column.numbers.note}."


def _stands_apart(code: int, values: Array) -> bool:
    coded = values == code
    return bool(coded.any() and not coded.all() and np.abs(values[~coded]).max() < abs(code) / 2)
