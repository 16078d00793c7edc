"""Named columns of numbers and text, as a matrix of features."""

import warnings
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from msgl_core.arrays import Array
from msgl_core.errors import InputError
from msgl_core.messages import listed, quoted

type Columns = pd.DataFrame | Mapping[Any, Any]


@dataclass(frozen=True)
class Encoding:
    """Numbers stay as they are. Two categories become one 0/1 feature, and more become one each.

    A missing value is NaN in every feature of its column, and so is a category never seen before.

    >>> encoding = Encoding.of(pd.DataFrame({"size": [3, 5], "hue": ["red", "blue"]}))
    >>> encoding.feature_names
    ('size', 'hue = red')
    >>> encoding(pd.DataFrame({"hue": ["red", "green"], "size": [4, 6]})).tolist()
    [[4.0, 1.0], [6.0, nan]]
    """

    categories: dict[Hashable, tuple[Any, ...] | None]
    """For each column by name: its categories, or None if it holds numbers."""

    @classmethod
    def of(cls, columns: Columns) -> Self:
        return cls({name: _categories(values) for name, values in columns.items()})

    @property
    def feature_names(self) -> tuple[str, ...]:
        names = []
        for name, categories in self.categories.items():
            if categories is None:
                names.append(str(name))
            else:
                names += [f"{name} = {categories[code]}" for code in _encoded(categories)]
        return distinct_names(names)

    @property
    def groups(self) -> Array:
        """(features,) the number of the column that each feature comes from."""
        widths = [
            1 if found is None else len(_encoded(found)) for found in self.categories.values()
        ]
        return np.repeat(np.arange(len(widths)), widths)

    def __call__(self, columns: Columns) -> Array:
        """(rows, features). Columns are matched by name, and any others are passed over."""
        require_columns(self.categories, columns)
        features = []
        for name, categories in self.categories.items():
            if categories is None:
                features.append(_numbers(name, columns[name]))
            else:
                codes = _codes(name, columns[name], categories)
                features += [np.where(codes < 0, np.nan, codes == c) for c in _encoded(categories)]
        return np.array(features, float).T


def require_columns(names: Iterable[Hashable], columns: Columns) -> None:
    if absent := [name for name in names if name not in columns]:
        raise InputError(f"These columns are missing: {listed(absent)}.")


def distinct_names(names: Iterable[str], numbered: str = "{}_{}") -> tuple[str, ...]:
    """A repeated name gets a number: by default x, x_2, x_3."""
    taken: dict[str, int] = {}
    for name in names:
        fresh = name
        while fresh in taken:
            taken[name] += 1
            fresh = numbered.format(name, taken[name])
        taken[fresh] = 1
    return tuple(taken)


def _categories(values: Any) -> tuple[Any, ...] | None:
    if values.dtype.kind in "biuf":
        return None
    series = pd.Series(values).infer_objects()
    if series.dtype.kind in "biufmM":
        return None
    return tuple(pd.Categorical(series).remove_unused_categories().categories) or None


def _encoded(categories: tuple[Any, ...]) -> range:
    """The codes that get a feature. Of two categories, the second says all."""
    return range(1, 2) if len(categories) == 2 else range(len(categories))


def _codes(name: Hashable, values: Any, categories: tuple[Any, ...]) -> Array:
    codes, given = pd.Index(categories, dtype=object).get_indexer(values), pd.notna(values)
    if (unseen := (codes < 0) & given).sum() > given.sum() / 2:
        warnings.warn(
            f"Most values of the column {quoted(name)} were never seen, and are taken as missing: "
            f"{listed(list(dict.fromkeys(values[unseen])))}. It held {listed(categories)}.",
            stacklevel=2,
        )
    return codes


def _numbers(name: Hashable, values: Any) -> Array:
    if isinstance(values, np.ndarray) and values.dtype == float:
        return values
    series = pd.Series(values)
    if series.dtype.kind == "M":
        series = series - pd.Timestamp(0, tz=series.dt.tz)
    if series.dtype.kind == "m":
        series = series.dt.total_seconds()
    try:
        return series.to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"The column {name!r} held numbers, and now does not: {error}.") from error
