"""Choose data and a method, tune it, and watch it learn."""

import streamlit as st

from msgl_core.data import catalogue, edits
from msgl_core.errors import InputError
from pages.ui import pins, player, runs, session, sharing, text
from pages.ui.playground import editing, heading, presenting, scenes, sidebar
from pages.ui.playground.settings import read

chosen = session.choices()
page, first_scene = chosen.page, next(iter(scenes.scenes().values()))
own = {"dataset": chosen.spell_dataset(session.UPLOAD)}
page.open_with(own if chosen.upload else first_scene.address)
is_presenting = page.flag(presenting.NAME)
page.make(catalogue.Size)  # a link may give a size that its dataset has no use for

try:
    settings = read(chosen)
except InputError as refusal:
    with st.sidebar:
        sidebar.show(chosen, None, is_presenting)
    page.check(later=page.address)
    st.error(text.markdown(refusal))
    st.stop()

with st.sidebar:
    sidebar.show(chosen, settings, is_presenting)
if page.faults():
    sharing.open_menu()
    sharing.report_refusal()
page.check()

setup, editor = settings.setup, editing.editor(page, settings)
ticket = runs.start(setup)

with st.container(key="home"):
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
        heading.title(setup)
        if settings.by_hand():
            st.button("Clear edits", on_click=editor.clear)
        if not is_presenting:
            sharing.share_menu(settings.query(), settings.plain.source.kind == "catalogue")
            sharing.export_menu(ticket)
            sharing.open_menu()
        pins.buttons()
        presenting.button(page, is_presenting)
    with st.container(key="guide"):
        heading.guide(settings)
        sharing.report_refusal()
    paint = edits.can_be_painted(settings.plain.dataset)
    player.live(ticket, pins.overlays(), on_edit=editor.take, paint=paint)
    pins.legend()
    sharing.opened_note(setup.key)
    st.caption(text.markdown(f"{setup.method.title}: {setup.method.summary}"))
    st.caption(text.markdown(f"{setup.dataset.name}: {setup.dataset.about}"))
