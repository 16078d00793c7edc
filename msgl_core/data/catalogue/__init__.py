"""The datasets that can be chosen by name. Each source of them is one module here."""

from difflib import get_close_matches

from msgl_core.data.catalogue import bundled, folder, networks, openml, synthetic
from msgl_core.data.catalogue.entry import GROUPS, Entry
from msgl_core.data.catalogue.synthetic import Size
from msgl_core.data.dataset import Dataset
from msgl_core.errors import InputError
from msgl_core.parameters import check_parameters

__all__ = ["PAPER_FIGURE_1", "Entry", "Size", "entries", "load"]

PAPER_FIGURE_1 = (
    "australian",
    "breast-cancer",
    "diabetes",
    "fourclass",
    "german",
    "haberman",
    "heart",
    "ilpd",
    "liver-disorders",
    "monk1",
    "pima",
    "planning",
    "voting",
    "wdbc",
    "sonar",
)


def entries() -> dict[str, Entry]:
    """Every dataset by name, in menu order. Loads no data."""
    sources = bundled, synthetic, networks, openml, folder  # a later one wins a name
    found = {entry.name: entry for source in sources for entry in source.entries()}
    ordered = sorted(found.values(), key=lambda entry: (GROUPS.index(entry.group), entry.name))
    return {entry.name: entry for entry in ordered}


def load(name: str, rows: int = Size.rows, noise: float = Size.noise) -> Dataset:
    """The dataset called `name`. Only generators use `rows` and `noise`."""
    known, key = entries(), name.strip().lower()
    if key not in known:
        close = get_close_matches(key, known) or [other for other in known if key and key in other]
        advice = f"Did you mean {' or '.join(close)}?" if close else f"Try {', '.join(known)}."
        raise InputError(f"There is no dataset called {name!r}. {advice}")
    entry = known[key]
    if not entry.generated:
        return entry.make()
    check_parameters(Size(rows, noise))
    return entry.make(rows, noise)
