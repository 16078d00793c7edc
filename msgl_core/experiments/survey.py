"""What one parameter does to one run: where it is idle, where it acts, and what it refuses."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import sqrt
from typing import Literal

import numpy as np

from msgl_core.arrays import Array
from msgl_core.errors import Failure
from msgl_core.experiments.recording import Recording
from msgl_core.experiments.setup import Setup
from msgl_core.parameters import Parameter
from msgl_core.problem import Problem
from msgl_core.work import Work

Zone = Literal["idle", "active", "relaxed", "refused"]

FIRST_TRIALS, MOST_TRIALS = 9, 20
IDLE_CHANGE = 0.002
"""The mean change in the estimates, as a share of their spread, that counts as none."""
IDLE_COST = 0.005
"""Likewise for what a bound costs the objective, as a share of the objective's range."""
CLOSEST_RATIO = 1.1


@dataclass(frozen=True, eq=False)
class Trial:
    error: float
    objective: float | None
    measure: str
    relaxed: bool
    estimates: Array
    classes: Array | None
    """Each row's predicted class, unless the target is a number."""

    def change_to(self, other: Trial) -> float:
        if self.estimates.shape != other.estimates.shape:
            return 1.0
        spread = max(np.ptp(self.estimates), np.ptp(other.estimates)) or 1.0
        change = np.abs(self.estimates - other.estimates).mean() / spread
        return float(change + np.mean(self.classes != other.classes))


class Survey:
    """Tries a few of `values`, and then halves the intervals over which the results change most."""

    def __init__(
        self, spec: Parameter, values: Sequence[float], setup_at: Callable[[float], Setup]
    ) -> None:
        self.spec, self.values, self.setup_at = spec, values, setup_at
        self.trials: dict[float, Trial | None] = {}
        """None where the value is refused, or its run fails."""

    def work(self, problems: Callable[[], dict[str, Problem]]) -> Iterator[None]:
        """Pauses after each step. `problems()` keeps the latest `Problem` between trials."""
        count = len(self.values) if self._is_counted else min(FIRST_TRIALS, len(self.values))
        places = np.linspace(0, len(self.values) - 1, count).round().astype(int)
        waiting = [self.values[place] for place in places]
        if self.spec.default in set(self.values) - set(waiting):
            waiting.append(self.spec.default)
        while waiting:
            value = waiting.pop(0)
            self.trials[value] = yield from self._trial(value, problems())
            if not waiting and len(self.trials) < MOST_TRIALS:
                waiting = self._most_telling()

    def stops(self) -> list[float]:
        """The values that run, with only the ends of each idle stretch."""
        tried = [(value, trial) for value, trial in sorted(self.trials.items()) if trial]
        if self._is_counted:
            return [value for value, _ in tried]
        kept = tried[:1]
        for (value, trial), (_, following) in pairwise(tried[1:]):
            is_idle = not (self._change(kept[-1][1], trial) or self._change(kept[-1][1], following))
            if value == self.spec.default or not is_idle:
                kept.append((value, trial))
        return sorted({value for value, _ in kept + tried[-1:]})

    def zone(self, low: float, high: float) -> Zone:
        """Of the interval between two stops."""
        first, second = self.trials[low], self.trials[high]
        if not (first and second) or any(
            low < value < high and not trial for value, trial in self.trials.items()
        ):
            return "refused"
        if first.relaxed and second.relaxed:
            return "relaxed"
        return "active" if self._change(first, second) else "idle"

    @property
    def is_bound(self) -> bool:
        """A bound binds wherever it costs the objective something, even if no answer changes."""
        return self.spec.label.endswith(("floor", "bound"))

    def _change(self, first: Trial, second: Trial) -> float:
        """0 where the parameter is idle."""
        change, cost = first.change_to(second), self._cost(first, second) if self.is_bound else 0
        is_idle = change < IDLE_CHANGE and not np.any(first.classes != second.classes)
        return 0 if is_idle and cost < IDLE_COST else change + cost

    def _cost(self, first: Trial, second: Trial) -> float:
        if first.objective is None or second.objective is None or first.relaxed or second.relaxed:
            return 0
        alike = (
            trial for trial in self.trials.values() if trial and trial.measure == first.measure
        )
        values = [trial.objective or 0 for trial in alike]
        scale = max(np.ptp(values), 0.1 * abs(first.objective))  # or a solver's noise would count
        return abs(first.objective - second.objective) / (scale or 1)

    @property
    def _is_counted(self) -> bool:
        """Whether the parameter is a small count, of which every value keeps its stop."""
        return self.spec.integer and not self.spec.log

    def _trial(self, value: float, problems: dict[str, Problem]) -> Work[Trial | None]:
        try:
            setup = self.setup_at(value)
            problem = Recording(setup).problem(problems)
            fit = yield from setup.method.run(problem)
        except Exception as exception:
            Failure.of(exception).log()
            return None
        step, classes = fit.step, None if problem.target.continuous else fit.predicted
        error, estimates = setup.split.error(fit.predicted), fit.predictor.estimates
        return Trial(error, step.objective, step.measure, bool(step.relaxed), estimates, classes)

    def _most_telling(self) -> list[float]:
        """The middle of the interval with the largest change, if any is worth halving."""
        changes = {}
        for (low, first), (high, second) in pairwise(sorted(self.trials.items())):
            middle = self._between(low, high)
            is_wide = high > CLOSEST_RATIO * low
            if first and second and middle and is_wide and (change := self._change(first, second)):
                changes[middle] = change * sqrt(1 - low / high)
        return [max(changes, key=changes.__getitem__)] if changes else []

    def _between(self, low: float, high: float) -> float | None:
        """A round number near the middle."""
        middle = sqrt(low * high) if self.spec.log else (low + high) / 2
        for digits in (1, 2):
            rounded = float(f"{middle:.{digits}g}")
            value = round(rounded) if self.spec.integer else rounded
            if (low + middle) / 2 <= value <= (middle + high) / 2 and low < value < high:
                return value
        return None
