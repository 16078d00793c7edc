"""The predicted rows, least confident first, and the labelled rows behind an answer."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from msgl_core.arrays import Array
from msgl_core.data.encoding import distinct_names
from msgl_core.errors import InputError
from msgl_core.experiments.predict import output
from msgl_core.experiments.predict.prediction import INTERVAL, Prediction
from msgl_core.experiments.predict.question import Question
from pages.ui import text
from pages.ui.binding import bound
from pages.ui.upload import reading
from pages.ui.upload.filling import Filling
from pages.ui.upload.state import Upload
from pages.ui.upload.wording import message

SHOWN_ROWS, SHOWN_REASONS = 200, 20


def predicted(
    upload: Upload, filling: Filling, prediction: Prediction, threshold: float | None
) -> None:
    question = filling.question
    if not question.wanted.size:
        return
    rows = prediction.doubtful_first(question.wanted)[:SHOWN_ROWS]
    names = question.dataset.class_names
    added = output.added_columns(prediction, names, rows, threshold, upload.probabilities)
    reading.cells(beside(added, question, rows), {"predicted": reading.TINT})
    if not names:
        if prediction.margins is not None:
            st.caption(f"Least sure first. Low to high is a {100 * INTERVAL:.0f} % interval.")
        return
    meaning = "only ranks the rows, and is no probability"
    if prediction.calibrated:
        meaning = "is the estimated chance that the prediction is right"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"Least confident first. Confidence {meaning}.")
        store = partial(setattr, upload, "probabilities")
        binding = bound("upload-probabilities", upload.probabilities, store)
        st.toggle("Each class's probability", help="Here, and in the download.", **binding)


def reasons(
    upload: Upload, filling: Filling, prediction: Prediction, threshold: float | None
) -> None:
    question, learned, chosen = filling.question, filling.learned, upload.labelling
    if learned is None or not question.wanted.size:
        st.caption("A predicted row's reasons appear here.")
        return
    numbers = question.source.table.row_numbers
    first = prediction.doubtful_first(question.wanted)[0] - question.rows_of(question.source)[0]
    number = chosen.explained or int(numbers[first])
    head = st.container(horizontal=True, vertical_alignment="bottom")
    binding = bound("upload-explained", number, partial(setattr, chosen, "explained"))
    head.number_input("Row to explain", 1, width=150, **binding)
    try:
        row = question.predicted_row(number)
        rows = np.array([row])
        (answer,) = learned.spelled(prediction.labels(threshold)[rows])
        find = partial(learned.reasons, row, answer, SHOWN_REASONS)
        summary, shown = filling.memo(("reasons", row, answer), find, keep=SHOWN_ROWS)
    except InputError as refusal:
        st.info(message(str(refusal)))
        return
    head.markdown(text.markdown(summary), width="stretch")
    own = beside(pd.DataFrame({"predicted": [answer]}), question, rows)
    reading.cells(own, {"predicted": reading.TINT})
    if len(shown):
        st.caption("The answer comes from a weighted sum of labels. These rows weigh most in it.")
        frame = beside(shown.reset_index(drop=True), question, shown.index.to_numpy())
        reading.cells(frame, {"label": reading.TINT})


def beside(first: pd.DataFrame, question: Question, rows: Array) -> pd.DataFrame:
    """These columns, and then the cells of the dataset's `rows`, which are all of one file."""
    own = question.reading
    source = own if rows[0] < len(own.table) else question.source
    places = rows - question.rows_of(source)[0]
    label = own.label.column.name if own.label else None
    columns = [i for i, name in enumerate(source.table.names) if name != label]
    cells = source.table.frame(places, columns[: reading.PREVIEW_COLUMNS])
    frame = pd.concat([first, cells], axis=1).set_index(source.table.row_numbers[places])
    return frame.set_axis(distinct_names([*first.columns, *cells.columns]), axis=1)
