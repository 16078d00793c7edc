"""Several two-class runs, one for each class against the rest, seen as a single run."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace

import numpy as np

from msgl_core.arrays import HIDDEN, Array
from msgl_core.errors import InputError
from msgl_core.inference.predictor import Predictor
from msgl_core.messages import Reason
from msgl_core.methods.step import Step
from msgl_core.problem import Problem
from msgl_core.targets import Classes

MAX_METRICS = 30  # each keeps a graph
MAX_ENTRIES = 25_000_000  # of all the metrics together


@dataclass(frozen=True, eq=False, kw_only=True)
class ClassStep(Step):
    """The step of the class now being learned, with the objective summed over all classes."""

    by_class: tuple[Step, ...]
    """Where each class's run stands. Those yet to begin are at their start."""


def parts(step: Step) -> tuple[Step, ...]:
    return step.by_class if isinstance(step, ClassStep) else (step,)


def against_the_rest(problem: Problem) -> list[Problem]:
    """For each labelled class, that class as 1 and the rest as 0. Two classes need only one."""
    target, size = problem.target, problem.features.shape[1]
    if not isinstance(target, Classes) or len(codes := np.flatnonzero(target.counts)) == 2:
        return [problem]
    if len(codes) > (most := min(MAX_METRICS, MAX_ENTRIES // size**2)):
        raise InputError(
            f"With {size:,} features, one-against-all takes at most {most} classes, and this "
            f"table has {len(codes):,}. Choose one shared metric."
        )
    labels = (np.where(target.labelled, target.labels == code, HIDDEN) for code in codes)
    return [problem.with_target(Classes(each, 2)) for each in labels]


def in_turn(runs: list[Iterator[Step]]) -> Iterator[Step]:
    """Finishes one run after another. A single run passes through as it is."""
    if len(runs) == 1:
        yield from runs[0]
        return
    latest = [next(run) for run in runs]
    measure = f"{latest[0].measure}, summed over classes"

    def joined(step: Step) -> ClassStep:
        shared = {field.name: getattr(step, field.name) for field in fields(Step)}
        total = sum(part.objective or 0.0 for part in latest)
        whole = ClassStep(**shared, by_class=tuple(latest))
        return replace(whole, objective=total, measure=measure, stop=None, notes=())

    yield joined(latest[0])
    for index, run in enumerate(runs):
        for step in run:
            latest[index] = step
            if not step.stop:
                yield joined(step)
    last = latest[-1]
    unsettled = (part.stop for part in latest if part.stop and part.stop.reason != Reason.CONVERGED)
    note = f"Each of the {len(runs)} classes has its own run. These notes are on the last."
    yield replace(joined(last), stop=next(unsettled, last.stop), notes=(note, *last.notes))


class OneAgainstAll:
    """Each class's share is the one that its own two-class predictor gives it, rescaled."""

    def __init__(self, predictors: list[Predictor], problem: Problem) -> None:
        codes = np.unique(problem.labels[problem.labelled])
        self._predictors, self._columns = predictors, np.eye(problem.n_classes)[codes]
        self.estimates = self._shares([each.estimates for each in predictors])
        self.notes = max((each.notes for each in predictors), key=len)

    def extend(self, features: Array) -> Array:
        return self._shares([each.extend(features) for each in self._predictors])

    def _shares(self, two_class_shares: list[Array]) -> Array:
        claims = np.column_stack([shares[:, 1] for shares in two_class_shares])
        claims[claims.sum(axis=1) == 0] = 1
        return claims / claims.sum(axis=1, keepdims=True) @ self._columns
