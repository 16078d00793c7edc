"""A table or a network as the methods need it, wherever it came from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from scipy.sparse import csr_array

from msgl_core.arrays import Array, digest
from msgl_core.data.copies import first_copies
from msgl_core.targets import Classes, Clusters, Numbers, Target

LABELLED, TESTED, UNUSED = 1, 0, -1
"""A row's role in a fixed split."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Numeric features and labels, with the names to show for them."""

    name: str
    features: Array
    """(rows, features) floats, unscaled. NaN is missing. A network may have no columns."""
    labels: Array
    """(rows,) indexes into `class_names` with `HIDDEN` for a blank, or floats with NaN for one."""
    feature_names: tuple[str, ...]
    class_names: tuple[str, ...]
    """Empty for a numeric target."""
    about: str = ""
    """Plain text: what the data is, its source, licence and credit."""
    adjacency: csr_array | None = None
    """A given graph: symmetric and non-negative, with no loops."""
    groups: Array | None = None
    """(features,) the table column that each came from. One-hot features share theirs."""
    row_names: tuple[str, ...] = ()
    """Node ids, where the source has them."""
    fixed_split: Array | None = None
    """(rows,) `LABELLED`, `TESTED` or `UNUSED`: the user's split, in place of random ones."""

    @classmethod
    def from_arrays(cls, features: Array, labels: Array, n_classes: int = 0, **more: Any) -> Self:
        """With numbers for names. Class codes run up to the highest, unless `n_classes` says."""
        if labels.dtype.kind in "iu":
            n_classes = n_classes or int(labels.max()) + 1
        names = tuple(f"feature {index + 1}" for index in range(features.shape[1]))
        return cls("data", features, labels, names, tuple(map(str, range(n_classes))), **more)

    @cached_property
    def target(self) -> Target:
        if self.labels.dtype.kind == "f":
            return Numbers(self.labels)
        if not self.class_names:
            return Clusters(self.labels)
        return Classes(self.labels, len(self.class_names))

    @cached_property
    def first_copies(self) -> Array | None:
        """Where records repeat: for each row, the first of its record. Nodes never repeat."""
        return first_copies(self.features) if self.adjacency is None else None

    def with_labels(self, labels: Array) -> Self:
        return replace(self, labels=labels)

    @cached_property
    def digest(self) -> str:
        names = self.name, self.feature_names, self.class_names, self.row_names
        arrays = self.features, self.labels, self.adjacency, self.groups, self.fixed_split
        return digest(*names, *arrays)
