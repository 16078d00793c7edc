"""What the scikit-learn references share."""

from collections.abc import Callable, Iterator

import numpy as np

from msgl_core.arrays import Array
from msgl_core.errors import InputError
from msgl_core.inference.predictor import completed
from msgl_core.messages import Reason, Stop
from msgl_core.methods.base import Method
from msgl_core.methods.step import Step
from msgl_core.problem import Problem

ONE_GO = Step(
    phase="fit", stop=Stop(Reason.FINISHED, "scikit-learn fits this reference in one go.")
)


class Reference(Method):
    """A method that learns nothing until it is asked for its `predictor`."""

    def steps(self, problem: Problem) -> Iterator[Step]:
        yield ONE_GO


class FittedModel:
    """From a fitted model's `shares`: a column for each class with a label, or of values."""

    def __init__(
        self,
        problem: Problem,
        shares: Callable[[Array], Array],
        notes: tuple[str, ...] = (),
        hidden_shares: Array | None = None,
    ) -> None:
        self._shares, self.notes = shares, notes
        target, given = problem.target, problem.target.given
        self._seen = np.eye(given.shape[1])[given.any(axis=0) | target.continuous]
        if hidden_shares is None:
            self.estimates = completed(target, problem.features, self.extend)
        else:
            self.estimates = given
            self.estimates[~target.labelled] = hidden_shares @ self._seen

    def extend(self, features: Array) -> Array:
        return self._shares(features) @ self._seen


def labelled_rows(problem: Problem, title: str, most: int) -> tuple[Array, Array]:
    """Their features and labels, if there are few enough for the method."""
    count = problem.labelled.sum()
    if count > most:
        raise InputError(
            f"{title} takes at most {most:,} labelled rows, and this table has {count:,}. "
            "Lower the labelled share, or choose a graph method."
        )
    return problem.features[problem.labelled], problem.labels[problem.labelled]
