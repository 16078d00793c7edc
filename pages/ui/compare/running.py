"""Puts a visitor's comparison in the pool. A change of controls reruns only what is new."""

from functools import partial
from itertools import islice
from typing import Any

import streamlit as st

from msgl_core.experiments.compare.comparison import Comparison, Score
from msgl_core.experiments.study import MOST_RUNS
from pages.ui import session, studies
from pages.ui.jobs import Ticket

SLOT = "comparison"


def start(comparison: Comparison, public: bool) -> Ticket[Comparison]:
    if (earlier := session.ticket(SLOT)) and earlier.key == comparison.key:
        return earlier
    work = partial(Comparison.run, known=retire())

    # Not `large`: the workers bound its memory, and it must not hold up a large single run.
    return session.submit(SLOT, comparison.key, comparison, work, shared=public)


def retire() -> dict[Any, Score]:
    """Stops the present comparison. Returns the visitor's latest scores, with its among them."""
    known = st.session_state.get("known scores", {})
    if ticket := session.ticket(SLOT):
        scores = {t.key: score for t, score in ticket.job.result.results[:] if not score.failure}
        known = st.session_state["known scores"] = dict(islice((scores | known).items(), MOST_RUNS))
    studies.withdraw(SLOT)
    return known
