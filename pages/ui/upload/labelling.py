"""Labels given on the page: for the rows that would help most, and for those that look wrong."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from msgl_core.arrays import Array
from msgl_core.data.reading.label import Label
from msgl_core.experiments.predict.notation import written
from msgl_core.experiments.predict.prediction import Prediction
from msgl_core.messages import counted
from pages.ui import text
from pages.ui.binding import bound, widget_value
from pages.ui.upload import reading
from pages.ui.upload.filling import Filling
from pages.ui.upload.rows import beside
from pages.ui.upload.state import Upload
from pages.ui.upload.wording import message

SMALLEST_BATCH, LARGEST_BATCH = 6, 12
MOST_BUTTONS = 4
"""More classes are offered in a menu."""
NO_LABEL = "no label"


def history(upload: Upload) -> None:
    if batches := upload.labelling.batches:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"You have set {counted(len(upload.labelling.answers), 'label')}.")
            undo = f"Undo {counted(len(batches[-1]), 'label')}"
            st.button(undo, icon=":material/undo:", on_click=upload.undo)


def next_batch(upload: Upload, filling: Filling, prediction: Prediction) -> None:
    if (learned := filling.learned) is None:
        st.caption("The rows to label appear when the work is done.")
        return
    names, passed = filling.question.dataset.class_names, upload.labelling.passed
    size = min(max(len(names), SMALLEST_BATCH), LARGEST_BATCH)
    rows = filling.memo(("batch", len(passed)), partial(learned.to_label, size, passed))
    if not rows.size:
        st.caption("No row of the table is left to label.")
        return
    guesses = learned.spelled(prediction.labels()[rows])
    st.caption("Labels for these varied rows would help most. Leave out any that you cannot tell.")
    _table(pd.DataFrame({"predicted": guesses}), filling, rows)
    chosen = upload.labelling
    classes = [*dict.fromkeys([*names, *filter(None, [chosen.new_class.strip()])])]
    _form(upload, "next", rows, classes, "Learn from these", passed)
    if names:
        binding = bound("upload-new-class", chosen.new_class, partial(setattr, chosen, "new_class"))
        st.text_input("A class that is not on offer yet", width=260, **binding)


def suspects(upload: Upload, filling: Filling) -> None:
    if filling.suspects is None:
        st.caption(message(filling.no_estimate) or "The labels are checked last.")
        return
    numbers, checked = filling.question.reading.table.row_numbers, upload.labelling.checked
    found = filling.suspects[~pd.Index(numbers[filling.suspects.index]).isin(checked)]
    if found.empty:
        st.caption(f"No {'other ' if checked else ''}given label looks wrong.")
        return
    st.caption(
        f"The other rows speak against {counted(len(found), 'given label')}, and most against "
        "these. A label may be right all the same: leave it as it is."
    )
    found, names = found[:SMALLEST_BATCH], filling.question.dataset.class_names
    rows = found.index.to_numpy()
    _table(found.round(2).reset_index(drop=True), filling, rows)
    _form(upload, "suspects", rows, names and (*names, ""), "Correct these", checked)


def _table(first: pd.DataFrame, filling: Filling, rows: Array) -> None:
    reading.cells(beside(first, filling.question, rows), {first.columns[0]: reading.TINT})


def _form(
    upload: Upload, name: str, rows: Array, classes: Sequence[str], verb: str, seen: set[int]
) -> None:
    """Rows left unanswered join `seen`, and are not asked about again."""
    assert upload.reading is not None
    numbers = dict(zip(rows.tolist(), upload.reading.table.row_numbers[rows].tolist(), strict=True))
    label = upload.reading.label
    keys = {row: f"{name} {upload.version} {row}" for row in numbers}

    def take() -> None:
        given = {row: widget_value(key) for row, key in keys.items()}
        answers = {row: answer for row, answer in given.items() if answer is not None}
        seen.update(numbers[row] for row in numbers if row not in answers)
        if answers:
            upload.answer({row: _text(answer, label) for row, answer in answers.items()})

    with st.form(f"{name} labels", border=False):
        with st.container(horizontal=True):
            for row, key in keys.items():
                _ask(f"Row {numbers[row]}", key, classes)
        st.form_submit_button(verb, type="primary", on_click=take)


def _ask(label: str, key: str, classes: Sequence[str]) -> None:
    if not classes:
        st.number_input(label, value=None, format="%g", key=key, width=150)
    elif len(classes) <= MOST_BUTTONS:
        st.segmented_control(
            label, classes, key=key, format_func=lambda c: text.markdown(c or NO_LABEL)
        )
    else:
        st.selectbox(label, classes, None, lambda c: c or NO_LABEL, key, placeholder="", width=170)


def _text(answer: str | float, label: Label | None) -> str:
    if isinstance(answer, str):
        return answer
    assert label is not None
    return written(answer, label.column)
