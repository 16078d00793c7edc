"""What the reader made of the file: classes, notes, a preview and each column's role."""

import numpy as np
import pandas as pd
import streamlit as st

from msgl_core.data.reading import Reading
from msgl_core.data.reading.table import Table
from msgl_core.plots import colours
from pages.ui import session, text
from pages.ui.upload.state import Upload
from pages.ui.upload.wording import badges, bullets, message

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 40
HEIGHT = 260
TINT = f"background-color: {colours.faint(colours.BLUE, 0.16)}"
FADED = f"color: {colours.GREY}"


def show(upload: Upload) -> None:
    reading = upload.reading
    if reading is None:
        st.error(message(upload.refusal), icon=":material/error:")
        if earlier := session.choices().upload:
            st.caption(
                f"The other pages keep your last good table, {text.markdown(earlier[0].name)}."
            )
        if upload.table:
            _preview(upload.table, None)
        return
    if reading.label:
        blank = f":gray-badge[to predict · **{reading.blank_labels:,}**]"
        span = f":blue-badge[{text.markdown(reading.columns[reading.label.column.index].detail)}]"
        st.markdown(f"{badges(reading.class_counts) or span} {blank}")
    with st.container(height=200 if len(reading.notes) > 8 else "content"):
        st.markdown(bullets(reading.notes or ["Nothing was imputed, merged or left out."]))
    names = ["Preview", "Columns", "Classes"]
    preview, columns, *classes = st.tabs(names if reading.class_counts else names[:2])
    with preview:
        _preview(reading.table, reading)
    columns.dataframe(_roles(reading), hide_index=True, height=HEIGHT, placeholder="")
    for tab in classes:
        counts = pd.DataFrame(reading.class_counts.items(), columns=pd.Index(["class", "rows"]))
        bars = st.column_config.ProgressColumn(format="%d", max_value=int(counts["rows"].max()))
        tab.dataframe(counts, hide_index=True, column_config={"rows": bars})


def _preview(table: Table, reading: Reading | None) -> None:
    """The label comes first and is tinted, and columns that are left out are faded."""
    shown = [*range(min(len(table.columns), PREVIEW_COLUMNS))]
    styles = dict.fromkeys(reading.ignored_indexes, FADED) if reading else {}
    if reading and reading.label_index is not None:
        shown = [reading.label_index, *(i for i in shown if i != reading.label_index)]
        styles[reading.label_index] = TINT
    rows = np.arange(min(len(table), PREVIEW_ROWS))
    by_name = {table.names[i]: style for i, style in styles.items()}
    cells(table.frame(rows, shown).set_index(table.row_numbers[rows]), by_name)


def cells(frame: pd.DataFrame, styles: dict[str, str]) -> None:
    """A table indexed by the rows' numbers in the file, with CSS for some of its columns."""
    styled = frame.style.apply(lambda column: [styles.get(str(column.name), "")] * len(column))
    st.dataframe(
        styled.format("{:.10g}", frame.select_dtypes("float").columns),
        height=HEIGHT if len(frame) > 7 else "content",
        row_height=28,
        column_config={"_index": st.column_config.Column("row")},
    )


def _roles(reading: Reading) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "column": column.name,
            "role": column.role.replace("ignored", "left out"),
            "missing": column.missing or None,
            "values, or why": column.detail,
        }
        for column in reading.columns
    )
