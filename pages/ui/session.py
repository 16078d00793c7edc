"""What belongs to one visitor: their choices, their upload and their jobs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from msgl_core import KNN, PGML, Auto
from msgl_core.data import catalogue
from msgl_core.data.dataset import Dataset
from msgl_core.errors import InputError
from msgl_core.experiments.setup import Source
from msgl_core.methods.base import GraphMethod, Method
from msgl_core.methods.registry import method_named
from msgl_core.parameters import values_of
from pages.ui import state
from pages.ui.jobs import POOL, Ticket
from pages.ui.server.internals import current_tab
from pages.ui.state import PageState

UPLOAD = "your data"
"""Stands in the menu of datasets for the visitor's own."""
UPLOAD_PREFIX = "upload-"
DATASET = "heart"
LARGE_ROWS, LARGE_CELLS = 3_000, 200_000
SHORT_STEP_ROWS, REFERENCE_ROWS = 2_000, 400


@dataclass
class Visitor:
    """What all of a visitor's pages share."""

    upload: tuple[Dataset, Source] | None = None


@dataclass
class Choices:
    """The dataset, method and split that a page's state names. It holds nothing of its own."""

    page: PageState
    visitor: Visitor = field(default_factory=Visitor)

    @property
    def upload(self) -> tuple[Dataset, Source] | None:
        return self.visitor.upload

    @property
    def dataset(self) -> str:
        return self.page.read("dataset", self.parse_dataset, UPLOAD if self.upload else DATASET)

    @property
    def method(self) -> type[Method]:
        return self.page.read("method", method_named, PGML)

    def parse_dataset(self, name: str) -> str:
        """From a dataset's name in an address to its name in the menu."""
        if self.upload and name == fingerprint(self.upload[0]):
            return UPLOAD
        if name.startswith(UPLOAD_PREFIX):
            raise InputError(
                "It needs an uploaded table, which lasts only until its tab is reloaded or closed. "
                "Upload that table on the Data page and come back here. "
                "For a saved run, use Open on the Playground."
            )
        if name not in self.menu():
            raise InputError(f"There is no dataset called {name!r} here.")
        return name

    def spell_dataset(self, name: str) -> str:
        return fingerprint(self.upload[0]) if name == UPLOAD and self.upload else name

    def use_upload(self, dataset: Dataset, source: Source) -> None:
        """Makes this the dataset of every page that has one."""
        self.visitor.upload = dataset, source
        self._move_pages_to(fingerprint(dataset))

    def drop_upload(self) -> None:
        self.visitor.upload = None
        self._move_pages_to(DATASET, only_from=UPLOAD_PREFIX)

    def menu(self) -> dict[str, str]:
        """The title of each dataset on offer, by name."""
        own = {UPLOAD: f"Your data: {self.upload[0].name}"} if self.upload else {}
        return own | {name: entry.title for name, entry in catalogue.entries().items()}

    def load(self, name: str) -> tuple[Dataset, Source]:
        if name == UPLOAD and self.upload:
            return self.upload
        if (entry := catalogue.entries().get(name)) is None:
            raise InputError(f"The dataset {name} is no longer on offer. Choose another.")
        options = values_of(self.page.make(catalogue.Size)) if entry.generated else {}
        return _load(name, entry.modified, **options), Source("catalogue", name, options)

    @staticmethod
    def _move_pages_to(dataset: str, only_from: str = "") -> None:
        for page in state.pages():
            if page.is_opening:
                page.go({})
            elif "dataset" in page.address and str(page.address["dataset"]).startswith(only_from):
                page.update(dataset=dataset)


def choices() -> Choices:
    return Choices(state.current(), st.session_state.setdefault("visitor", Visitor()))


def fingerprint(dataset: Dataset) -> str:
    """An upload's name in an address."""
    return UPLOAD_PREFIX + dataset.digest[:8]


def is_large(dataset: Dataset) -> bool:
    return len(dataset.labels) > LARGE_ROWS or dataset.features.size > LARGE_CELLS


def has_long_steps(dataset: Dataset, method: Method) -> bool:
    """Whether one step may outlast a visitor's patience with Stop. scikit-learn's fit is one."""
    is_ours = isinstance(method, GraphMethod | Auto | KNN)
    most_rows = SHORT_STEP_ROWS if is_ours else REFERENCE_ROWS
    return is_large(dataset) or len(dataset.labels) > most_rows


def ticket_key(slot: str) -> str:
    return f"ticket {slot}"


def ticket(slot: str) -> Ticket[Any] | None:
    """The visitor's job in this slot, if they have one."""
    return st.session_state.get(ticket_key(slot))


def submit[T](
    slot: str,
    key: str,
    result: T,
    work: Callable[[T], Iterator[object]],
    *,
    large: bool = False,
    shared: bool = False,
    apart: bool = False,
) -> Ticket[T]:
    """Puts a job in the slot, in place of the one before, unless that has the same key.

    `work(result)` fills the result. To run `apart`, both must be picklable. Read the result from
    the job, which may be an earlier one or hold a copy.
    """
    if (held := ticket(slot)) and held.key == key:
        return held
    withdraw(slot)
    kind = {"large": large, "shared": shared, "apart": apart}
    new = POOL.submit(key, lambda: (result, work(result)), current_tab().connected, **kind)
    st.session_state[ticket_key(slot)] = new
    return new


def withdraw(slot: str) -> None:
    """Stops the slot's job, and lets go of its result."""
    if held := st.session_state.pop(ticket_key(slot), None):
        POOL.release(held)


@st.cache_resource(max_entries=32, show_spinner="Loading the dataset…")
def _load(name: str, modified: float, **options: Any) -> Dataset:
    return catalogue.load(name, **options)
