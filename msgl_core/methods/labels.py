"""Labels as Python users pass them."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, check_array, column_or_1d

from msgl_core.arrays import HIDDEN, Array
from msgl_core.errors import InputError


def label_column(y: ArrayLike | None) -> pd.Series:
    """One label a row. Text and numbers in one list each keep their type."""
    if y is None:
        raise InputError("Fitting requires y to be passed, but the target y is None.")
    as_given = isinstance(y, list | tuple | pd.Series | pd.Categorical)
    values = np.asarray(y, dtype=object if as_given else None)
    return pd.Series(column_or_1d(values, warn=True)).infer_objects()


def hidden_rows(labels: pd.Series, hidden_label: Any) -> Array:
    """Those that are missing or empty, or `hidden_label` as a value or as text."""
    hidden = labels.isna()
    if hidden_label is not None:
        hidden |= labels.isin([hidden_label, str(hidden_label)])
    if not pd.api.types.is_numeric_dtype(labels):
        hidden |= labels.astype(str).str.strip() == ""
    return hidden.to_numpy(bool)


def numeric_labels(y: ArrayLike) -> Array:
    """Floats, with NaN for a hidden one."""
    column = label_column(y)
    values = np.where(hidden_rows(column, None), np.nan, column.to_numpy())
    return check_array(
        values, dtype=np.float64, ensure_2d=False, ensure_all_finite="allow-nan", input_name="y"
    )


def class_codes(y: ArrayLike | None, hidden_label: Any) -> tuple[Array, Array]:
    """The classes, and each row's code. Labels of exactly {−1, +1} are two classes."""
    labels = label_column(y)
    hidden = hidden_rows(labels, hidden_label)
    if hidden_label == -1 and not hidden.all() and labels[~hidden].isin([1, "1", "+1"]).all():
        hidden = hidden_rows(labels, None)
    known = labels[~hidden].infer_objects().to_numpy()
    if known.dtype.kind == "O" and all(isinstance(label, str) for label in known):
        known = known.astype(str)
    elif known.dtype.kind not in "iub" and known.size:
        assert_all_finite(known, input_name="y")
        check_classification_targets(known)
    codes = np.full(len(labels), HIDDEN)
    classes, codes[~hidden] = np.unique(known, return_inverse=True)
    return classes, codes
