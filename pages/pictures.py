"""Denoise a picture, or scribble on it to segment it."""

from functools import partial

import streamlit as st

from msgl_core.images.samples import samples
from msgl_core.parameters import parameters_of
from pages.ui import player, sharing, state, text
from pages.ui.pictures import choices, runs, sidebar
from pages.ui.playground import presenting

page = state.current()
page.open_with(next(iter(sidebar.scenes().values())).address)
setup, is_presenting = choices.setup(page), page.flag(presenting.NAME)
sample, window = samples().get(choices.picture_name(page)), choices.window(page, setup)

with st.sidebar:
    sidebar.show(page, setup)
sharing.report_refusal()
page.check(later=["stroke"])

ticket = runs.start(setup, window, is_sample=bool(sample))
specs = parameters_of(setup.noise) | parameters_of(setup.method)
rows, columns = setup.original.shape
facts = ", ".join(
    [f"{columns:,} × {rows:,} pixels"]
    + [f"{specs[name].symbol} = {text.number(v)}" for name, v in choices.changed(setup).items()]
)
title = f"{setup.task.capitalize()} {setup.name}"

with st.container(key="home"):
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
        st.markdown(text.heading(title, facts), width="stretch")
        if not is_presenting:
            runs.download(ticket, is_sample=bool(sample))
            sharing.share_menu(page.address, is_public=bool(sample))
            runs.export_menu(ticket, f"{title}: {facts}")
        presenting.button(page, is_presenting)
    with st.container(key="guide"):
        if scene := sidebar.shown_scene(page):
            st.markdown(sidebar.scenes()[scene].words)
        runs.watch_whole(setup)
    player.live(ticket, {}, on_edit=partial(choices.take_edit, page))
    if sample:
        st.caption(f"{sample.title}: by {sample.credit}, {sample.licence}, through scikit-image.")
