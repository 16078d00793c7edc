"""Rows that belong together, such as the replicates of a sample or the visits of a patient."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from msgl_core.arrays import Array
from msgl_core.data.reading import names
from msgl_core.data.reading.table import spelled
from msgl_core.experiments.predict.question import Question

FEWEST_GROUPS = 10
LEAST_GAP = 0.25


@dataclass(frozen=True, eq=False)
class Groups:
    name: str
    """The column that tells them apart."""
    codes: Array
    """(rows,) equal within a group."""


def groups_of(question: Question) -> Groups | None:
    """The column whose values labelled rows share far more often than the rows to predict do.

    With no such rows to go by, only an identifier is taken to have new values in future.
    """
    reading, second = question.reading, question.second
    labelled, best, widest = np.flatnonzero(question.dataset.target.labelled), None, LEAST_GAP
    for column in reading.columns:
        identifies = names.IDENTIFIER.fullmatch(names.words(column.name))
        given = question.wanted.size and (second is None or column.name in second.columns)
        if column.role == "label" or not (identifies or (given and column.role != "number")):
            continue
        parts = [reading.table.columns[column.index]]
        parts += [second.columns[column.name].cells] if second and given else []
        texts = pd.concat(spelled(cells).to_pandas() for cells in parts).str.strip().str.lower()
        if given and np.mean(texts.iloc[question.wanted] == "") > 0.5:
            continue
        codes = _codes(texts, len(question.dataset.labels))
        shared, seen = shares_with_kin(codes, labelled, question.wanted)
        if shared - seen > widest and np.sum(np.bincount(codes[labelled]) > 1) >= FEWEST_GROUPS:
            best, widest = Groups(column.name, codes), shared - seen
    return best


def shares_with_kin(codes: Array, labelled: Array, wanted: Array) -> tuple[float, float]:
    """Of the labelled and of the wanted rows, the share with another, labelled row of its code."""
    counts = np.bincount(codes[labelled], minlength=codes.max() + 1)
    seen = np.mean(counts[codes[wanted]] > 0) if wanted.size else 0
    return float(np.mean(counts[codes[labelled]] > 1)), float(seen)


def _codes(texts: pd.Series, rows: int) -> Array:
    """A blank cell, and each row past the cells, has a code of its own."""
    codes = np.full(rows, -1)
    codes[: len(texts)] = pd.factorize(texts.mask(texts == ""))[0]
    return np.where(codes < 0, codes.max() + 1 + np.arange(rows), codes)
