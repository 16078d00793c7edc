"""The ways in: a file, pasted text or an example."""

import numpy as np
import pandas as pd
import streamlit as st

from msgl_core.data import catalogue
from msgl_core.data.reading import limits
from msgl_core.data.splits import Splitter
from msgl_core.data.writing import to_csv
from msgl_core.experiments.setup import Setup
from msgl_core.messages import counted
from msgl_core.methods.base import Method
from msgl_core.paths import ASSETS
from pages.ui import links, text
from pages.ui.binding import bound, select, widget_value
from pages.ui.upload import edges, state
from pages.ui.upload.file_box import file_box
from pages.ui.upload.state import Upload

FORMATS = "CSV, TSV or plain text, Excel, JSON, Parquet, SPSS, Stata, SAS, ARFF and more"
SKETCH = """
| length | width | colour | species |
|--:|--:|---|---|
| 5.1 | 3.5 | blue | setosa |
| 6.4 | 3.2 | violet | versicolor |
| 4.9 | | blue | setosa |
| 6.1 | 2.9 | violet | :primary[*blank: predicted for you*] |
"""

_unsaved = st.components.v2.component("unsaved", js=(ASSETS / "unsaved.js").read_text("utf-8"))


def guard_labels(upload: Upload | None) -> None:
    """Labels given on the page are not lost unseen, to a reload or to another file."""
    replaced = state.replaced()
    unsaved = sum(each.unsaved for each in (upload, *replaced) if each)
    with st.container(key="unsaved-page"):
        _unsaved(key="unsaved-script", data={"unsaved": unsaved})
    for last in replaced:
        with st.container(horizontal=True, vertical_alignment="center"):
            labels = counted(last.unsaved, "label")
            st.warning(f"{text.markdown(last.name)} has {labels} that you have not downloaded.")
            st.button("Go back to it", f"back {id(last)}", on_click=state.replace_by, args=(last,))
            st.button("Discard them", f"discard {id(last)}", on_click=last.labellings.clear)


def welcome() -> None:
    with st.container(horizontal_alignment="center"), st.container(width=760):
        st.header("Bring your own table", anchor=False)
        st.markdown(
            "One row for each case, and one column of classes or numbers. Leave cells of it "
            "blank, and you get the table back with them filled in. With no such column, you get "
            "its clusters. Every other page then works on your data too."
        )
        file_box("table", f"Drop a file here: {FORMATS}", state.receive)
        with st.container(horizontal=True):
            _paste_box()
            edges.alone()
            st.button("Try an example", icon=":material/science:", on_click=_receive_example)
        st.markdown("**A table like this**\n" + SKETCH)
        st.caption(
            "Titles, semicolons, decimal commas, text columns and missing values are all fine. "
            f"Up to {limits.ROWS:,} rows and {limits.FEATURES:,} features. Your table stays in "
            "this server's memory for this visit only: it is not saved, and no one else sees it."
        )


def toolbar(upload: Upload, method: Method) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        about = "not read"
        if reading := upload.reading:
            rows, features = reading.dataset.features.shape
            about = f"{counted(rows, 'row')}, {counted(features, 'feature')}, {reading.table.form}"
        st.markdown(text.heading(upload.name, about), width="stretch")
        if reading and upload.is_shared:
            setup = Setup(reading.dataset, upload.source, method, Splitter())
            links.playground("Watch it learn", links.query(setup))
        elif reading:
            st.button("Use on every page", icon=":material/check:", on_click=upload.share)
        edges.beside(upload)
        with st.container(key="another-file", width=88):
            file_box("table", "Another table", state.receive, "collapsed")
        _paste_box()
        st.button("Remove", icon=":material/close:", on_click=state.replace_by, args=(None,))


def second_file(upload: Upload) -> None:
    if upload.second:
        if len(upload.second_sheets) > 1:
            binding = bound("upload-second-sheet", upload.second_sheet, upload.choose_second_sheet)
            select("Sheet to predict", upload.second_sheets, width=140, **binding)
        label = f"Close {text.markdown(upload.second[0])}"
        st.button(label, icon=":material/close:", on_click=upload.apply_to, args=(None,))
    elif upload.reading and upload.reading.dataset.adjacency is None:
        with st.popover("Predict another file", icon=":material/note_add:"):
            label = "New rows with the same columns, in any order. They need no label."
            file_box("second", label, lambda *file: upload.apply_to(file))


def _paste_box() -> None:
    def receive() -> None:
        if (pasted := widget_value("pasted")).strip():
            state.receive("pasted.txt", pasted.encode(errors="replace"))

    with (
        st.popover("Paste a table", icon=":material/content_paste:"),
        st.form("paste", True, border=False),
    ):
        hint = "x,y\n0,a\n10,b\n1,"
        label = "Cells copied from a spreadsheet, or lines of text"
        st.text_area(label, key="pasted", placeholder=hint, height=180, width=420)
        st.form_submit_button("Read it", type="primary", on_click=receive)


def _receive_example() -> None:
    """Fisher's irises, with every tenth label blank."""
    iris = catalogue.load("iris")
    table = pd.DataFrame(iris.features, columns=pd.Index(iris.feature_names))
    table["species"] = np.array(iris.class_names)[iris.labels]
    table.loc[2::10, "species"] = ""
    state.receive("iris-example.csv", to_csv(table))
