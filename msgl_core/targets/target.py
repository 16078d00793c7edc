"""What classes and numbers have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from msgl_core.arrays import HIDDEN, Array
from msgl_core.errors import InputError


@dataclass(frozen=True, eq=False)
class Target(ABC):
    """One label for each row, some of them hidden.

    A method spreads `signal` over the graph, which gives scores. `estimates` turns those into
    class shares or values, and `decide` turns estimates into labels.
    """

    labels: Array

    kind: ClassVar[str]
    hidden_label: ClassVar[float]
    continuous: ClassVar[bool]
    """Whether a score's size is the answer, and not only its direction."""
    error_name: ClassVar[str]
    digits: ClassVar[str] = ".2f"
    unit: ClassVar[str]
    """Follows an error's digits."""
    baseline_name: ClassVar[str]

    @property
    @abstractmethod
    def labelled(self) -> Array:
        """(rows,) bools."""

    @property
    @abstractmethod
    def given(self) -> Array:
        """The labels as estimates, with 0 in hidden rows."""

    @property
    @abstractmethod
    def baseline(self) -> float:
        """The best constant answer."""

    @property
    @abstractmethod
    def strata(self) -> Array:
        """(rows,) codes of the groups that a split keeps in proportion, or `HIDDEN`."""

    @abstractmethod
    def check(self) -> None:
        """Refuses labels from which nothing can be learned."""

    @abstractmethod
    def encode(self, labels: Array) -> Array:
        """Labels as rows of a signal, whose mean square length is about 1."""

    @abstractmethod
    def estimates(self, scores: Array) -> Array: ...

    @abstractmethod
    def decide(self, estimates: Array) -> Array: ...

    @abstractmethod
    def error(self, truth: Array, predicted: Array) -> float: ...

    @cached_property
    def signal(self) -> Array:
        """The encoded labels, with 0 in hidden rows."""
        return np.where(self.labelled[:, None], self.encode(self.labels), 0)

    @property
    def values(self) -> Array:
        """What a regression estimates: a number's z-score, or an indicator for each class."""
        return self.signal if self.continuous else self.given

    def spell(self, error: float) -> str:
        return f"{error:{self.digits}}{self.unit}"

    def hiding(self, rows: Array) -> Self:
        labels = self.labels.copy()
        labels[rows] = self.hidden_label
        return replace(self, labels=labels)

    def splittable(self) -> Array:
        """The labelled rows that may be held out: all but the only row of a stratum."""
        strata = self.strata
        shared = np.flatnonzero(np.bincount(strata[strata != HIDDEN]) > 1)
        if not shared.size:
            raise InputError("No class has two labelled rows, so none can be held out for testing.")
        return np.flatnonzero(np.isin(strata, shared))

    def folds(self, count: int, seed: int = 0) -> list[Array]:
        """Up to `count` sets of rows. Each stratum is shuffled, and dealt to them in turn."""
        rows = np.random.default_rng(seed).permutation(self.splittable())
        rows = rows[np.argsort(self.strata[rows], kind="stable")]
        return [np.sort(rows[fold::count]) for fold in range(min(count, len(rows)))]
