"""The titles, credits and locations of the public datasets, from `assets/datasets/sources.toml`."""

import tomllib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cache

from msgl_core.data.catalogue.entry import PAPER, Entry
from msgl_core.data.dataset import Dataset
from msgl_core.paths import ASSETS

DATASETS = ASSETS / "datasets"


@dataclass(frozen=True, kw_only=True)
class Source(ABC):
    """What is said about every public dataset. A subclass adds where to find it."""

    name: str
    title: str
    summary: str
    credit: str
    source: str
    licence: str
    group: str = PAPER
    note: str = ""

    @property
    def about(self) -> str:
        credits = f"Credit: {self.credit}. Source: {self.source}. Licence: {self.licence}."
        return " ".join(filter(None, [self.summary, self.note, credits]))

    @abstractmethod
    def load(self) -> Dataset: ...

    @classmethod
    def entries(cls, section: str) -> list[Entry]:
        """One for each table in a section of the file."""
        sources = (cls(name=name, **fields) for name, fields in _sections()[section].items())
        return [Entry(source.name, source.title, source.group, source.load) for source in sources]


@cache
def _sections() -> dict[str, dict[str, dict]]:
    return tomllib.loads((DATASETS / "sources.toml").read_text(encoding="utf-8"))
