"""Rows that are one record entered several times, as against rows that are equal by chance."""

import numpy as np
import pandas as pd

from msgl_core.arrays import Array

FEWEST_COPIES = 0.05  # as a share of the rows
FEWEST_RECORDS = 20


def first_copies(features: Array) -> Array | None:
    """For each row, the first that is the same record. None where few or no records repeat.

    Where rows coincide by chance, as among a few yes/no columns, rows that differ in just one
    column are commoner still. Repeated records have hardly any such near misses.
    """
    if len(pd.unique(np.nan_to_num(features, nan=-np.pi).sum(axis=1))) > 0.98 * len(features):
        return None
    codes = np.column_stack([pd.factorize(column)[0] for column in features.T]).astype(np.uint64)
    terms = pd.util.hash_array(
        (codes * len(features.T) + np.arange(len(features.T), dtype=np.uint64)).ravel()
    )
    terms = terms.reshape(features.shape)
    keys, first, record, counts = np.unique(
        terms.sum(axis=1), return_index=True, return_inverse=True, return_counts=True
    )
    if not FEWEST_RECORDS <= len(keys) <= (1 - FEWEST_COPIES) * len(features):
        return None
    near = np.zeros(len(keys), bool)
    for term in terms[first].T:
        near |= pd.Index(keys - term).duplicated(keep=False)
    return first[record] if 2 * near.sum() < np.sum(counts > 1) else None


def twins(features: Array) -> Array:
    """(rows,) equal codes for rows with equal features, by chance or not."""
    rows = np.ascontiguousarray(np.nan_to_num(features, nan=np.inf, posinf=np.inf) + 0.0)
    return np.unique(rows.view(f"V{rows.shape[1] * 8}").ravel(), return_inverse=True)[1]
