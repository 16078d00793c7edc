"""Ready-made experiments, and their published figures. They are listed in assets/presets.toml."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

import numpy as np

from msgl_core.arrays import Array
from msgl_core.data import catalogue
from msgl_core.data.catalogue.entry import DOWNLOAD
from msgl_core.data.catalogue.folder import VARIABLE
from msgl_core.data.dataset import Dataset
from msgl_core.data.splits import Splitter
from msgl_core.paths import ASSETS

MEAN = "Mean"


@dataclass(frozen=True)
class Growth:
    """A dataset that is tried at several sizes."""

    dataset: str
    along: Literal["rows", "features"]
    sizes: list[int]

    @property
    def symbol(self) -> str:
        return "N" if self.along == "rows" else "K"

    def name(self, size: int) -> str:
        return f"{self.dataset}, {self.symbol} = {size}"

    def cuts(self, whole: Dataset) -> list[Dataset]:
        """Nested samples of the rows, or the first features."""
        n_rows, n_features = whole.features.shape
        order, cuts = np.random.default_rng(0).permutation(n_rows), []
        for size in self.sizes:
            if self.along == "rows" and size <= n_rows:
                cuts.append(_cut(whole, self.name(size), np.sort(order[:size]), n_features))
            elif self.along == "features" and size <= n_features:
                cuts.append(_cut(whole, self.name(size), np.arange(n_rows), size))
        return cuts


@dataclass(frozen=True)
class Preset:
    title: str = ""
    about: str = ""
    citation: str = ""
    datasets: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    splits: int = 10
    share: float = 0.6
    per_class: list[int] = field(default_factory=list)
    """Numbers of labels a class, in place of the share."""
    copies: str = Splitter.copies
    edges_alone: list[str] = field(default_factory=list)
    """Networks that are also run without their features."""
    settings: dict[str, str] = field(default_factory=dict)
    """Common to all methods, spelled as on the command line."""
    growth: list[Growth] = field(default_factory=list)
    published_errors: dict[str, dict[str, float]] = field(default_factory=dict)
    """In %, by dataset or `MEAN`, then by the method's spelling."""
    published_times: dict[str, float] = field(default_factory=dict)
    """As multiples of the time of the one whose figure is 1."""

    def variants(self, datasets: Sequence[Dataset]) -> list[Dataset]:
        """The datasets, with each one that grows replaced by its cuts, and the bare networks."""
        growing, variants = {growth.dataset: growth for growth in self.growth}, []
        for whole in datasets:
            variants += growing[whole.name].cuts(whole) if whole.name in growing else [whole]
            if whole.name in self.edges_alone:
                variants.append(_cut(whole, f"{whole.name}, edges alone", slice(None), 0))
        return variants

    def at_hand(self) -> list[str]:
        """Those of its datasets that need no download."""
        entries = catalogue.entries()
        return [n for n in self.datasets if n in entries and entries[n].group != DOWNLOAD]


def _cut(whole: Dataset, name: str, rows: Array | slice, n_features: int) -> Dataset:
    return replace(
        whole,
        name=name,
        features=whole.features[rows, :n_features],
        labels=whole.labels[rows],
        feature_names=whole.feature_names[:n_features],
        groups=None,
        fixed_split=None if whole.fixed_split is None else whole.fixed_split[rows],
    )


@cache
def presets() -> dict[str, Preset]:
    tables = tomllib.loads((ASSETS / "presets.toml").read_text("utf-8"))
    return {
        name: Preset(**table | {"growth": [Growth(**each) for each in table.get("growth", [])]})
        for name, table in tables.items()
    }


def not_at_hand(names: Sequence[str], how_to_download: str) -> str:
    advice = f"Save each as NAME.csv in a folder, and set {VARIABLE} to that folder."
    if catalogue.entries().keys() >= set(names):
        advice += f" Or, to fetch from OpenML, {how_to_download}."
    return f"Not at hand, so left out: {', '.join(names)}. {advice}"
