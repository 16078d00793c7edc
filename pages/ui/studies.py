"""What Compare and Tune share: the heading, the download, and the progress of a study."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from msgl_core.data.writing import to_csv
from msgl_core.experiments.study import Study
from msgl_core.parameters import Parameter
from pages.ui import downloads, progress, session, text
from pages.ui.jobs import Ticket

DOWNLOAD = "Per-split results (CSV)"


def heading(title: str, details: list[str], off_default: Mapping[str, Any]) -> None:
    """Every setting that the title and details leave out is at its default."""
    words = text.heading(title, ", ".join(details))
    if off_default:
        settings = (f"{name} = {Parameter.spell(value)}" for name, value in off_default.items())
        words += f" &nbsp; Off their defaults: {text.markdown(', '.join(settings))}"
    st.markdown(words, width="stretch")


def download(study: Study[Any, Any], slot: str) -> None:
    downloads.button(DOWNLOAD, lambda: to_csv(study.frame()), f"{slot}.csv", key=slot)


def watch[S: Study[Any, Any]](ticket: Ticket[S], draw: Callable[[S], None]) -> None:
    def done(study: S) -> tuple[float, str]:
        count, total = len(study.results), len(study)
        return count / total, f"{count:,} of {total:,} runs done"

    progress.watch(ticket, done, draw)


def withdraw(slot: str) -> None:
    """Stops the slot's job, and lets go of its results and their download."""
    downloads.withdraw(slot)
    session.withdraw(slot)
