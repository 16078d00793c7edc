"""Runs a method on the upload, and shows its predictions and how far to trust them."""

from functools import partial

import streamlit as st

from msgl_core.arrays import digest
from msgl_core.methods.base import Method
from msgl_core.methods.registry import DEFAULT_PREDICTOR, METHODS, method_named
from msgl_core.targets import Target
from pages.ui import controls, progress, session, state
from pages.ui.upload import intake, results
from pages.ui.upload.filling import Filling
from pages.ui.upload.state import SLOT, Upload, drop_results
from pages.ui.upload.wording import message


def chosen_method() -> Method:
    page = state.current()
    return page.make(page.read("method", method_named, DEFAULT_PREDICTOR))


def show(upload: Upload, method: Method) -> None:
    question = upload.question
    assert question is not None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _method_picker(question.dataset.target, method)
        intake.second_file(upload)
    if upload.trouble:
        st.error(message(upload.trouble), icon=":material/error:")
    key, dataset = digest(upload.version, method.key), question.dataset
    large, ticket = session.is_large(dataset), session.ticket(SLOT)
    refit = False
    if ticket and ticket.job.result.version != upload.version:
        refit = ticket.job.result.lineage == upload.lineage  # only labels or rows have been added
        drop_results()
        ticket = None
    if not (ticket and ticket.key == key):  # small tables rerun at once, large ones when asked
        if refit or not large or st.button("Predict", type="primary", icon=":material/play_arrow:"):
            apart = session.has_long_steps(dataset, method)
            filling = Filling(question, method, upload.version, upload.lineage, apart)
            ticket = session.submit(SLOT, key, filling, Filling.work, large=large, apart=apart)
            if large:
                st.rerun()
        elif ticket:
            st.warning("These results are stale: the method's settings have changed since.")
        else:
            st.caption("This table is large, so the method starts when you ask.")
    if ticket:
        progress.watch(ticket, Filling.progress, partial(results.show, upload))


def _method_picker(target: Target, method: Method) -> None:
    suited = [name for name, kind in METHODS.items() if isinstance(target, kind.targets)]
    controls.method_picker(type(method), suited)
    with st.popover("Settings", icon=":material/tune:"):
        controls.parameters(type(method))
        controls.parameters(type(method), advanced=True)
