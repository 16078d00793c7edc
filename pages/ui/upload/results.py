"""Predictions on show: their counts, the downloads, the estimate and the tabs under them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import streamlit as st

from msgl_core.data.reading import Reading
from msgl_core.experiments.predict import output, verdict
from msgl_core.experiments.predict.estimate import Estimate
from msgl_core.experiments.predict.prediction import INTERVAL, Prediction, sought_class
from msgl_core.experiments.predict.second_file import SecondFile
from msgl_core.messages import counted, quoted
from msgl_core.plots import held_out
from msgl_core.plots.predictions import against_truth, confusion
from pages.ui import downloads, player, text
from pages.ui.binding import bound
from pages.ui.upload import labelling, reading, rows
from pages.ui.upload.filling import Filling
from pages.ui.upload.state import DOWNLOADS, Upload
from pages.ui.upload.wording import badges, bullets, message

EVEN = 0.5
ASKED = "Rows that you were asked to label are harder than most, so the estimate may be too high."


def show(upload: Upload, filling: Filling) -> None:
    """The tabs are there from the start, so that a refit leaves the open one open."""
    if filling.version != upload.version:  # a label was given, and only this part was redrawn
        st.rerun()
    question, prediction, estimate = filling.question, filling.prediction, filling.estimate
    has_threshold = sought_class(question.dataset.target) is not None
    threshold = upload.labelling.threshold if has_threshold else None
    estimate = estimate and replace(estimate, threshold=threshold)
    with st.container(gap="xsmall"):
        if prediction:
            _headline(upload, filling, prediction, threshold)
        if estimate:
            _errors(estimate)
        warnings = [*verdict.on_estimate(question, estimate)] if estimate else []
        if prediction and question.wanted.size:
            warnings += verdict.on_predictions(question, prediction, threshold)
        if filling.no_estimate and not estimate:
            warnings.append(f"There is no error estimate. {filling.no_estimate}")
        if warnings:
            st.warning(" ".join(map(message, warnings)))
        labelling.history(upload)
    names = ["Predicted rows", "Accuracy", "Why this row", "Label next", "Check labels"]
    predicted, accuracy, why, label, check = st.tabs(names, key="results-tab", on_change="rerun")
    with predicted:
        if prediction and predicted.open:
            rows.predicted(upload, filling, prediction, threshold)
    with accuracy:
        if estimate and accuracy.open:
            _accuracy(upload, estimate, question.dataset.class_names)
    with why:
        if prediction and why.open:
            rows.reasons(upload, filling, prediction, threshold)
    with label:
        if prediction and label.open:
            labelling.next_batch(upload, filling, prediction)
    with check:
        if check.open:
            labelling.suspects(upload, filling)
    if prediction:
        notes = list(question.second.notes) if question.second else []
        if estimate and upload.labelling.batches:
            notes.append(ASKED)
        st.markdown(bullets([*notes, *(estimate.notes if estimate else ()), *prediction.notes]))


def _headline(
    upload: Upload, filling: Filling, prediction: Prediction, threshold: float | None
) -> None:
    question, given = filling.question, upload.labelling
    answers, source = given.answers, question.source

    def offer(label: str, key: str, source: Reading | SecondFile, form: str) -> None:
        def make() -> bytes:
            names, chosen = question.dataset.class_names, question.rows_of(source)
            added = output.added_columns(prediction, names, chosen, threshold, upload.probabilities)
            content = output.filled_file(source, added, form)
            if source is question.reading:
                given.downloaded = answers
            return content

        name = source.name if isinstance(source, SecondFile) else upload.name
        suffix = output.suffix(form)
        saves = "saves-labels" if source is question.reading else "download"
        with st.container(key=f"{saves} {key}", width="content"):
            downloads.button(label, make, f"{Path(name).stem}-predicted.{suffix}", key=key)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if not question.wanted.size:
            st.markdown("**Nothing was predicted: every row has a label.**", width="stretch")
        else:
            where = f" in {text.markdown(question.second.name)}" if question.second else ""
            labels = counted(len(question.wanted), "label") + where
            st.markdown(f"**{labels} filled in by {filling.method.title}**", width="stretch")
        if question.wanted.size or answers:
            own, other = output.own_form(source.table), output.own_separator(source.table)
            offer("Download predictions", DOWNLOADS[0], source, own)
            if own == output.WORKBOOK:
                offer("As CSV", DOWNLOADS[1], source, other)
            else:
                offer("As a workbook", DOWNLOADS[1], source, output.WORKBOOK)
    if question.second and answers:
        first = question.reading
        offer("First file, with your labels", DOWNLOADS[2], first, output.own_form(first.table))
    if not question.wanted.size:
        st.caption("Empty the labels that you want filled, or predict another file.")
    elif not prediction.target.continuous:
        counts = badges(verdict.predicted_counts(question, prediction.labels(threshold)))
        if threshold is not None:
            counts += f" :gray-badge[threshold {threshold:g}]"
        st.markdown(counts)


def _errors(estimate: Estimate) -> None:
    how = (
        f"Measured on {counted(len(estimate.truth), 'labelled row')}, whose labels were hidden a "
        "fifth at a time. Rows with a blank label are never counted."
    )
    with st.container(horizontal=True):
        if estimate.target.continuous:
            st.metric("Estimated RMSE", _amount(estimate.error), help=f"The typical miss. {how}")
            help = "Of always answering the mean. A useful method is well below this."
            st.metric("RMSE of the mean", _amount(estimate.baseline_error), help=help)
        else:
            st.metric("Estimated error", f"{estimate.error:.1f} %", help=how)
            help = "Of always answering the commonest class. A useful method is well below this."
            st.metric("Majority-class error", f"{estimate.baseline_error:.1f} %", help=help)
        if (balanced := estimate.balanced_error) is not None:
            help = "The classes differ in size. This gives each the same weight, however rare."
            st.metric("Balanced error", f"{balanced:.1f} %", help=help)
        if (coverage := estimate.coverage) is not None:
            help = f"How many true values lie in the {100 * INTERVAL:.0f} % intervals."
            st.metric("Within the interval", f"{coverage:.0f} %", help=help)


def _amount(value: float) -> str:
    if value >= 1000:
        return f"{value:,.0f}"
    return np.format_float_positional(value, 3, fractional=False, trim="-")


def _accuracy(upload: Upload, estimate: Estimate, class_names: tuple[str, ...]) -> None:
    if estimate.target.continuous:
        pairs = np.array([estimate.truth, estimate.predicted])
        figures = [against_truth(pairs, estimate.target.baseline)]
    else:
        figures = [confusion(estimate.confusion, class_names)]
    if (sought := sought_class(estimate.target)) is not None:
        _threshold(upload, estimate, class_names[sought])
        figures.append(held_out.precision_and_recall(estimate))
    player.plots(figures, "upload-accuracy", reading.HEIGHT)


def _threshold(upload: Upload, estimate: Estimate, name: str) -> None:
    chosen, name = upload.labelling, text.markdown(quoted(name))

    def store(new: float) -> None:
        chosen.threshold = None if new == EVEN else new

    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        binding = bound("upload-threshold", chosen.threshold or EVEN, store)
        help = f"A row is predicted as {name} if that class's probability reaches this."
        st.slider(f"Threshold for {name}", 0.01, 0.99, step=0.01, help=help, **binding)
        precision, recall = map(verdict.percent, estimate.precision_recall)
        help = f"Of the rows predicted as {name}, how many are."
        st.metric("Precision", precision, help=help, width="content")
        help = f"Of the rows that are {name}, how many are found."
        st.metric("Recall", recall, help=help, width="content")
