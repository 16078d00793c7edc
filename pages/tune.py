"""Sweep one or two parameters, and see which values matter."""

import streamlit as st

from msgl_core.errors import InputError
from pages.ui import session, studies, text
from pages.ui.tune import results, sidebar

chosen = session.choices()
chosen.page.open_with({"dataset": chosen.spell_dataset(chosen.dataset), "method": "msgl"})

with st.sidebar:
    varied = sidebar.show()
chosen.page.check()

try:
    dataset, source = chosen.load(chosen.dataset)
    sweep = sidebar.plan(varied, dataset, source)
except InputError as refusal:
    studies.withdraw(results.SLOT)
    st.error(text.markdown(refusal))
else:
    results.show(sweep, source)
