"""The select boxes inside a view. What they choose is part of the page's state."""

from msgl_core.data.dataset import Dataset
from msgl_core.experiments.compare.comparison import Comparison
from msgl_core.experiments.compare.entrants import Entrant
from pages.ui import controls, session

WIDTH = 260
ALL = "all"


def entrant(label: str, name: str, comparison: Comparison, usual: int = 0) -> Entrant:
    entrants = {each.spelling: each for each in comparison.entrants}
    titles = {spelling: each.label for spelling, each in entrants.items()}
    default = list(entrants)[min(usual, len(entrants) - 1)]
    return entrants[controls.choice(label, name, titles, default, width=WIDTH)]


def dataset(comparison: Comparison, or_all: bool = False) -> Dataset | None:
    """An upload's name stays out of the address."""
    upload = session.choices().upload
    datasets = {
        session.fingerprint(each)
        if upload and each.features is upload[0].features
        else each.name: each
        for each in comparison.datasets
    }
    titles = {key: each.name for key, each in datasets.items()}
    if or_all and len(datasets) > 1:
        titles = {ALL: "Mean of all"} | titles
    return datasets.get(controls.choice("Dataset", "on", titles, next(iter(titles)), width=WIDTH))
