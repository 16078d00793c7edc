"""What every way of predicting offers."""

from collections.abc import Callable
from typing import Protocol, runtime_checkable

from msgl_core.arrays import Array
from msgl_core.messages import Note
from msgl_core.targets import Target


class Predictor(Protocol):
    @property
    def estimates(self) -> Array:
        """For the problem's own rows: (rows, classes) shares, or (rows, 1) numbers."""

    @property
    def notes(self) -> tuple[Note, ...]: ...

    def extend(self, features: Array) -> Array:
        """The estimates of new rows, from their scaled features."""


@runtime_checkable
class Linear(Protocol):
    """A predictor whose scores are weighted sums of the labels."""

    def influence(self, row: int) -> Array:
        """(rows,) the weight of each row's label in a hidden row's score. Hidden rows have 0."""


def completed(target: Target, features: Array, extend: Callable[[Array], Array]) -> Array:
    """The given labels as estimates, with each hidden row answered as a new row would be."""
    estimates, hidden = target.given, ~target.labelled
    if hidden.any():
        estimates[hidden] = extend(features[hidden])
    return estimates
