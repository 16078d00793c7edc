"""The run that the home page shows: recorded in the pool, and drawn onto a reel as it goes."""

from collections.abc import Iterator

import streamlit as st

from msgl_core.experiments.parallel import stream
from msgl_core.experiments.recording import Recording
from msgl_core.experiments.setup import Setup
from msgl_core.plots.run import Run
from pages.ui import session
from pages.ui.jobs import POOL, Job, Ticket

SLOT = "run"


def start(setup: Setup) -> Ticket[Run]:
    """Identical runs on catalogue data are computed once for all visitors."""
    apart = session.has_long_steps(setup.dataset, setup.method)
    problems = st.session_state.setdefault("problems", {})
    work = _work_apart if apart else lambda run: run.work(problems, POOL.is_crowded)
    large, public = session.is_large(setup.dataset), setup.source.kind == "catalogue"
    key, run = f"{setup.key} {setup.source}", Run(Recording(setup))
    return session.submit(SLOT, key, run, work, large=large, shared=public, apart=apart)


def _work_apart(run: Run) -> Iterator[None]:
    return run.work(stream.kept())


def why_empty(job: Job[Run]) -> str:
    """Why there is nothing to export or pin, if so."""
    if job.failure:
        return f"This run has no results. {job.failure}"
    return "" if job.result.recording.history else "This run has yet to take its first step."


def error_words(setup: Setup, error: float) -> str:
    target = setup.method.target(setup.dataset)
    return f"{target.error_name} of {target.spell(error)}"
