"""Public datasets that need no network: our CSVs, scikit-learn's, and Monk-1 from its rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from msgl_core.data.catalogue.entry import Entry
from msgl_core.data.catalogue.sources import DATASETS, Source
from msgl_core.data.dataset import Dataset


@dataclass(frozen=True, kw_only=True)
class Csv(Source):
    file: str

    def load(self) -> Dataset:
        table = pd.read_csv(DATASETS / self.file)
        labels, classes = pd.factorize(table.pop("class"), sort=True)
        features = table.to_numpy(float, copy=True)
        return Dataset(self.name, features, labels, tuple(table), tuple(classes), self.about)


@dataclass(frozen=True, kw_only=True)
class ScikitLearn(Source):
    loader: str
    classes: Sequence[str] = ()
    """In place of scikit-learn's names, where those say nothing."""

    def load(self) -> Dataset:
        from sklearn import datasets  # slow to import, and a menu does not need it

        found = getattr(datasets, self.loader)()
        classes = self.classes or found.target_names
        names = tuple(map(str, found.feature_names)), tuple(map(str, classes))
        return Dataset(self.name, found.data, found.target, *names, self.about)


@dataclass(frozen=True, kw_only=True)
class Monk1(Source):
    def load(self) -> Dataset:
        levels = {
            "head shape": 3,
            "body shape": 3,
            "is smiling": 2,
            "holding": 3,
            "jacket colour": 4,
            "has tie": 2,
        }
        robots = np.array(list(product(*map(range, levels.values()))), float) + 1
        head, body, _, _, jacket, _ = robots.T
        labels = ((head == body) | (jacket == 1)).astype(int)
        classes = "breaks the rule", "fits the rule"
        return Dataset(self.name, robots, labels, tuple(levels), classes, self.about)


def entries() -> list[Entry]:
    return Csv.entries("csv") + ScikitLearn.entries("scikit-learn") + Monk1.entries("rule")
