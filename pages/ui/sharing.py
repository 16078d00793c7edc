"""The menus that share, export, save and open a run."""

import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from urllib.parse import urlencode

import streamlit as st

from msgl_core.errors import InputError
from msgl_core.experiments import saved_run
from msgl_core.experiments.script import script
from msgl_core.parameters import parameters_of, values_of
from msgl_core.plots import replay
from msgl_core.plots.run import Run
from pages.ui import descriptions, downloads, exports, links, runs, session, text
from pages.ui.binding import widget_value
from pages.ui.jobs import Ticket

METRIC, BETA = "Metric M (CSV)", "Coefficients β (CSV)"
EXPORTS: dict[str, tuple[str, Callable[[Run], bytes | str]]] = {
    "Saved run, with its data": (saved_run.SUFFIX, lambda run: saved_run.pack(run.recording)),
    "Replay (HTML)": (".html", lambda run: replay.page(run, descriptions.run(run.recording.setup))),
    "Python script": (".py", lambda run: script(run.recording.setup)),
    "History (CSV)": ("-history.csv", lambda run: exports.history(run.recording)),
    METRIC: ("-metric.csv", lambda run: exports.metric(run.recording)),
    BETA: ("-beta.csv", lambda run: exports.beta(run.recording)),
}


def share_menu(query: Mapping[str, str | list[str]], is_public: bool) -> None:
    with st.popover("Share", icon=":material/link:", key="share", on_change="rerun") as menu:
        if not menu.open:
            return
        st.code(f"{st.context.url or ''}?{urlencode(query, True)}", None, wrap_lines=True)
        if is_public:
            st.caption("The part from `?` on opens this run on any copy of the dashboard.")
        else:
            st.caption("Your data is not in this link. To share it too, export the saved run.")


def export_menu(ticket: Ticket[Run]) -> None:
    """Each file is made when it is asked for, from the run as it then stands."""
    job, latest = ticket.job, weakref.ref(ticket)
    setup = job.result.recording.setup

    def content(make: Callable[[Run], bytes | str]) -> bytes | str:
        if (held := latest()) is None:
            raise InputError("Another run has taken the place of this one.")
        if refusal := runs.why_empty(held.job):
            raise InputError(refusal)
        return make(held.job.result)

    with st.popover("Export", icon=":material/download:", key="export", on_change="rerun") as menu:
        if (refusal := runs.why_empty(job)) or not menu.open:
            st.caption(text.markdown(refusal))
            return
        degree = parameters_of(setup.method).get("P")
        lacking = {
            METRIC: job.result.recording.last_step.metric is None,
            BETA: not (degree and degree.applies(values_of(setup.method))),
        }
        for label, (ending, make) in EXPORTS.items():
            if not lacking.get(label):
                name = links.file_stem(setup.dataset, setup.method) + ending
                downloads.button(label, partial(content, make), name, stretch=True)
        st.caption("For SVG or PNG, point at a plot or tab to it.")


def open_menu() -> None:
    with st.popover("Open", icon=":material/folder_open:"):
        st.file_uploader(
            "A saved run (.msgl)", key="saved-run", on_change=_open, max_upload_size=1024
        )


@contextmanager
def may_refuse() -> Iterator[None]:
    """For a callback: an `InputError` ends it, and is kept for `report_refusal`."""
    try:
        yield
    except InputError as refusal:
        st.session_state["refused run"] = str(refusal)


def report_refusal() -> None:
    """Says why a file could not be opened."""
    if refusal := st.session_state.pop("refused run", None):
        st.error(text.markdown(refusal))


def opened_note(key: str) -> None:
    """Says what the opened file held, for as long as its run is the one shown."""
    opened_key, note = st.session_state.get("opened run", ("", ""))
    if opened_key == key:
        st.caption(text.markdown(note))


@may_refuse()
def _open() -> None:
    if (file := widget_value("saved-run")) is None:
        return
    saved = saved_run.unpack(file.getvalue(), file.name)
    chosen, setup = session.choices(), saved.setup
    chosen.use_upload(setup.dataset, setup.source)
    chosen.page.go(links.query(setup))
    result = "before it had finished"
    if saved.stop and saved.history and isinstance(error := saved.history[-1].error, float):
        result = f"with a test {runs.error_words(setup, error)}"
    st.session_state["opened run"] = setup.key, f"Run again from {file.name}, saved {result}."
