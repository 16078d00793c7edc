"""Cells as codes of categories: the classes of the label, and the values of a text feature."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from msgl_core.arrays import HIDDEN, Array
from msgl_core.data.reading.spellings import BLANK, PLAIN_NUMBER, missing_among, tidied
from msgl_core.data.reading.table import Cells, in_one_piece, spelled


@dataclass(frozen=True, eq=False)
class Categories:
    codes: Array
    """(rows,) indexes into `names`, or `HIDDEN` where the cell is missing."""
    names: tuple[str, ...]
    """Each in its commonest spelling. Numbers come first, in order of size."""
    merged: dict[str, list[str]]
    """The other spellings of each name that has some."""
    blanks: list[str]
    """The spellings taken as missing, apart from an empty cell and "?"."""

    def likely_slips(self) -> Iterator[tuple[str, str]]:
        """Each rare name that looks like a common one cut short or mistyped, with that one."""
        counts = np.bincount(self.codes[self.codes != HIDDEN])
        words = {n: counts[i] for i, n in enumerate(self.names) if n.replace(" ", "").isalpha()}
        for name in [name for name in words if words[name] <= 3]:
            common = {other.lower(): other for other in words if words[other] >= 5 * words[name]}
            longer = [other for other in common if other.startswith(name.lower())]
            for other in longer[:1] or get_close_matches(name.lower(), common, 1, 0.8):
                yield name, common[other]


def categorise(cells: Cells, missing: Collection[str], exact: bool = False) -> Categories:
    """Unless `exact`, spellings that differ in case, spacing or a final full stop are merged."""
    encoded = in_one_piece(spelled(cells)).dictionary_encode()
    spellings, where = encoded.dictionary.to_pylist(), np.asarray(encoded.indices)
    counts = Counter(dict(zip(spellings, np.bincount(where).tolist(), strict=True)))
    clean = {spelling: tidied(spelling) for spelling, _ in counts.most_common()}
    tally: Counter[str] = Counter()
    for spelling, name in clean.items():
        tally[name] += counts[spelling]
    absent = {*missing, *(BLANK if exact else missing_among(tally))}
    present = {spelling: name for spelling, name in clean.items() if name.lower() not in absent}
    key = str if exact or _case_matters({*present.values()}) else spelling_key
    groups = defaultdict(list)
    for spelling, name in present.items():
        groups[key(name)].append(spelling)
    ordered = sorted(groups.values(), key=lambda group: _order(clean[group[0]]))
    codes = {spelling: code for code, group in enumerate(ordered) for spelling in group}
    return Categories(
        np.array([codes.get(spelling, HIDDEN) for spelling in spellings], int)[where],
        tuple(clean[first] for first, *_ in ordered),
        {clean[first]: rest for first, *rest in ordered if rest},
        sorted({*tally} - {*present.values()} - BLANK),
    )


def spelling_key(spelling: str) -> str | float:
    """Equal for spellings that mean the same."""
    text = unicodedata.normalize("NFKC", spelling).casefold().replace("−", "-")
    if PLAIN_NUMBER.fullmatch(text) and len(text) < 16:
        return float(text.replace(",", "."))
    return text.removesuffix(".")


def _order(spelling: str) -> tuple[bool, str | float, str]:
    key = spelling_key(spelling)
    return isinstance(key, str), key, spelling


def _case_matters(spellings: set[str]) -> bool:
    """As in genotypes (AA, Aa, aa) and the letters of an alphabet."""
    if not all(len(spelling) <= 2 and spelling.isalpha() for spelling in spellings):
        return False
    letters = set("".join(spellings).lower())
    return len(letters) == 1 or len(spellings) - len({s.lower() for s in spellings}) > 5
