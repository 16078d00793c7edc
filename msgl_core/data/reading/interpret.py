"""From a table of cells to features and a target."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from msgl_core.arrays import HIDDEN
from msgl_core.data.dataset import Dataset
from msgl_core.data.encoding import Encoding
from msgl_core.data.reading import account, limits, names
from msgl_core.data.reading.column import Column, columns_of
from msgl_core.data.reading.label import Label, propose_label, target_of
from msgl_core.data.reading.result import Reading
from msgl_core.data.reading.roles import Omission, give_aways, reason_to_ignore
from msgl_core.data.reading.rows import NOTE, TOTAL, notes_and_totals
from msgl_core.data.reading.table import Table, locate
from msgl_core.data.reading_options import CLUSTERS, Advice, Options, Reference
from msgl_core.errors import InputError
from msgl_core.messages import counted, quoted

NO_FEATURES = "a label with no features"


def interpret(whole: Table, name: str, options: Options) -> Reading:
    """Give each row and column its role, as `options` say or else as proposed, and encode them."""
    columns, aside = cases_of(whole, options)
    label, ignored = _roles(columns, options)
    used = [c for c in columns if c.index not in ignored and not (label and c is label.column)]
    if not used and options.id is None:
        reasons = ", ".join(f"{quoted(whole.names[i])} ({ignored[i]})" for i in [*ignored][:8])
        raise InputError(f"No column is left to predict from. Left out: {reasons}.")
    if label and (bare := _featureless(used, label.column)):
        aside |= dict.fromkeys(bare, NO_FEATURES)
        columns = _without(whole, aside, options)
        used = [columns[column.index] for column in used]
        label = replace(label, column=columns[label.column.index])
    table = columns[0].table
    check_short_rows(used)
    classes: tuple[str, ...] = ()
    labels, about = np.full(len(table), HIDDEN), f"Your file {name}."
    if target := label.column if label else None:
        labels, classes = target_of(target, target.is_amount)
        about = f"Your file {name}, with {quoted(target.name)} as the label."
    arrays = {key: values for c in used for key, values in c.features(c).items()}
    encoding = Encoding.of(arrays)
    limits.check_shape(len(table), len(encoding.groups), margin=0)
    features = encoding(arrays) if used else np.empty((len(table), 0))
    texts, groups = (encoding.feature_names, classes, about), encoding.groups
    dataset = Dataset(Path(name).stem, features, labels, *texts, groups=groups)
    reports = tuple(account.report(c, c is target, ignored.get(c.index)) for c in columns)
    notes = *account.of_rows(whole, aside), *account.of_columns(used, label, reports)
    returned = [n for n, reason in aside.items() if reason not in (NOTE, TOTAL)]
    return Reading(
        dataset=dataset,
        table=table,
        label=label,
        columns=reports,
        notes=(*whole.notes, *notes),
        decimal=columns[0].mark or ".",
        aside=aside,
        idle_rows=whole.take(whole.rows_numbered(sorted(returned))),
        used=tuple(used),
        encoding=encoding,
    )


def cases_of(whole: Table, options: Options) -> tuple[list[Column], dict[int, str]]:
    """The columns without the rows that are no cases, and why not, by row number."""
    whole.rows_numbered(options.keep_row)  # refuses a row that is not there
    aside = dict.fromkeys(options.ignore_row, Omission.REQUEST.value)
    columns = _without(whole, aside, options)
    if _is_typed(whole, options) and (found := notes_and_totals(columns)):
        numbers = columns[0].table.row_numbers.tolist()
        aside |= {numbers[i]: found[i] for i in sorted(found) if numbers[i] not in options.keep_row}
        columns = _without(whole, aside, options)
    limits.check_shape(len(columns[0].table), 0, margin=0)
    return columns, aside


def _is_typed(table: Table, options: Options) -> bool:
    """Whether people may have written other things than cases into the file."""
    return bool(table.separator or table.is_workbook) and options.id is None


def _without(whole: Table, aside: dict[int, str], options: Options) -> list[Column]:
    table = whole.without(whole.rows_numbered(aside))
    if not len(table):
        raise InputError("The file has no rows of data.")
    return columns_of(table, options)


def _featureless(used: list[Column], label: Column) -> list[int]:
    table, options = label.table, label.options
    if not _is_typed(table, options) or not all(c.absent.any() and not c.is_ticked for c in used):
        return []
    bare = np.all([column.empty for column in used], axis=0) & ~label.absent
    return [number for number in table.row_numbers[bare].tolist() if number not in options.keep_row]


def _roles(columns: list[Column], options: Options) -> tuple[Label | None, dict[int, Omission]]:
    """The label, and the reason for each column that is left out, by index."""
    table = columns[0].table

    def indexes(references: Sequence[Reference | None]) -> set[int]:
        return {locate(r, table.names, "column") for r in references if r is not None}

    kept, dropped, node = indexes(options.keep), indexes(options.ignore), indexes([options.id])
    given = min(indexes([options.label]), default=table.label)
    if clash := (dropped | node) & {*kept, given}:
        raise InputError(f"Column {quoted(table.names[min(clash)])} is both used and left out.")
    after_prediction = "predicted" in map(names.words, table.header)
    ignored = dict.fromkeys(dropped, Omission.REQUEST) | dict.fromkeys(node, Omission.NODE)
    for column in columns:
        reason = reason_to_ignore(column, after_prediction)
        if reason and (reason is Omission.EMPTY or not (column.index in kept or column.as_text)):
            ignored.setdefault(column.index, reason)
    label = propose_label(columns, ignored) if given is None else Label(columns[given], "choice")
    column = label.column
    if options.task == CLUSTERS or column.index in node:
        gappy_feature = label.evidence == "blanks" and column.is_continuous
        if not (label.evidence == "place" or gappy_feature or column.index in kept):
            ignored.setdefault(column.index, Omission.LABEL)
        return None, ignored
    ignored.pop(column.index, None)
    features = [c for c in columns if c.index not in ignored and c is not column]
    found = give_aways([c for c in features if c.index not in kept], column)
    if len(found) < len(features):  # with no other feature, they are what the user has to go on
        ignored |= found
    if not features and not node:  # with nothing else, numbers that count up are the feature
        ignored = {i: reason for i, reason in ignored.items() if reason is not Omission.ROW_NUMBER}
    return label, ignored


def check_short_rows(used: list[Column]) -> None:
    """A row may stop before its label. If it stops earlier, nobody knows which value is absent."""
    for number, length in used[0].table.short.items() if used else ():
        if length <= max(column.index for column in used):
            count = f"Row {number} has {counted(length, 'value')}, which is too few."
            sentence = f"{count} Write ? for each that is missing, or leave the row out."
            raise InputError(Advice(sentence, "ignore_row"))
