"""What stands above the plots: which run they are of, and what to look for."""

import streamlit as st

from msgl_core.experiments.setup import Setup
from pages.ui import descriptions, text
from pages.ui.playground import scenes
from pages.ui.playground.settings import Settings


def title(setup: Setup) -> None:
    facts = ", ".join(descriptions.size(setup.dataset))
    if changed := descriptions.settings(setup):
        facts += " · " + ", ".join(changed)
    name = f"{setup.method.title} on {setup.dataset.name}"
    st.markdown(text.heading(name, facts), width="stretch")


def guide(settings: Settings) -> None:
    if name := scenes.shown(settings):
        st.markdown(scenes.scenes()[name].words.replace(" %", "\N{NO-BREAK SPACE}%"))
