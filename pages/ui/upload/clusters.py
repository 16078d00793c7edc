"""An upload with no label: its clusters, and the names that turn them into classes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import streamlit as st

from msgl_core.arrays import digest
from msgl_core.data.reading import Reading
from msgl_core.experiments.grouping import Grouping, grouping
from msgl_core.experiments.predict import output
from msgl_core.messages import counted
from msgl_core.methods.clustering import GraphClustering
from msgl_core.parameters import parameters_of
from msgl_core.plots.eigengap import eigengap
from pages.ui import controls, downloads, player, progress, session, state, text
from pages.ui.binding import widget_value
from pages.ui.upload.state import DOWNLOADS, SLOT, Upload, drop_results
from pages.ui.upload.wording import bullets, message

SETTINGS = [parameters_of(GraphClustering)[name] for name in ("n_clusters", "rounds")]
SHOWN_COLUMNS, SHOWN_CHARACTERS = 5, 24
PLOT_HEIGHT = 220


@dataclass(eq=False)
class Clustering:
    """The job, which holds the same place as that of predictions."""

    reading: Reading
    method: GraphClustering
    version: str
    lineage: str
    found: Grouping | None = None

    def work(self) -> Iterator[None]:
        self.found = yield from grouping(self.method, self.reading.dataset)

    def progress(self) -> tuple[float, str]:
        return 0.3, "Finding clusters…"


def chosen_method() -> GraphClustering:
    return GraphClustering(**{spec.name: state.current().value(spec) for spec in SETTINGS})


def show(upload: Upload, method: GraphClustering) -> None:
    assert upload.reading is not None
    for column, spec in zip(st.columns(len(SETTINGS), gap="medium"), SETTINGS, strict=True):
        with column:
            controls.setting(spec)
    if upload.trouble:
        st.error(message(upload.trouble), icon=":material/error:")
    key, dataset = digest(upload.version, method.key), upload.reading.dataset
    if (ticket := session.ticket(SLOT)) and ticket.key != key:
        drop_results()
    job = Clustering(upload.reading, method, upload.version, upload.lineage)
    large, apart = session.is_large(dataset), session.has_long_steps(dataset, method)
    ticket = session.submit(SLOT, key, job, Clustering.work, large=large, apart=apart)
    progress.watch(ticket, Clustering.progress, partial(_draw, upload))


def _draw(upload: Upload, job: Clustering) -> None:
    if (found := job.found) is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        rows = counted(len(found.clusters), "row")
        st.markdown(f"**{counted(len(found.typical), 'cluster')} among {rows}**", width="stretch")
        form = output.own_form(job.reading.table)
        make = partial(output.filled_file, job.reading, found.columns, form)
        name = f"{Path(upload.name).stem}-clusters.{output.suffix(form)}"
        downloads.button("Download clusters", make, name, key=DOWNLOADS[0])
    _naming(upload, job.reading, found)
    player.plots([eigengap(found.eigenvalues, len(found.sizes))], "eigengap", PLOT_HEIGHT)
    st.markdown(bullets(found.notes))


def _naming(upload: Upload, reading: Reading, found: Grouping) -> None:
    keys = {row: f"name-{upload.lineage}-{row}" for row in found.typical.values()}

    def classify() -> None:
        names = {row: name for row, key in keys.items() if (name := widget_value(key).strip())}
        if len({*names.values()}) < 2:
            upload.trouble = "Give at least two different names."
        else:
            upload.answer(names)

    with st.form("names", border=False):
        st.caption("Each cluster's most typical row. Name what it is, and the rest are classified.")
        for cluster, row in found.typical.items():
            about, name = st.columns([3, 1], vertical_alignment="center")
            size = counted(found.sizes[cluster], "row")
            about.markdown(f"**Cluster {cluster + 1}** · {size}  \n:small[{_cells(reading, row)}]")
            label = f"Name of cluster {cluster + 1}"
            name.text_input(label, key=keys[row], placeholder="name", label_visibility="collapsed")
        if st.form_submit_button("Classify from these names", type="primary", on_click=classify):
            st.rerun()  # the whole page, and not only these results


def _cells(reading: Reading, row: int) -> str:
    columns = range(min(len(reading.table.columns), SHOWN_COLUMNS))
    cells = reading.table.frame([row], columns).iloc[0].items()  # type: ignore[arg-type]
    shown = (f"{name} {value[:SHOWN_CHARACTERS]}" for name, value in cells if value)
    return text.markdown(f"Row {reading.table.row_numbers[row]}: {', '.join(shown)}")
