"""What the iterative learners share: their settings, and a solver's iterates as steps."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from msgl_core.arrays import Array
from msgl_core.messages import Reason, Stop
from msgl_core.methods.msgl import MSGL
from msgl_core.methods.step import Step
from msgl_core.metric.blocks import BlockMetric
from msgl_core.metric.losses import OBJECTIVES
from msgl_core.metric.objective import Objective
from msgl_core.optim.descent import Descent
from msgl_core.parameters import parameter, parameter_like

GRADIENT_PATIENCE = 3  # one gradient or L-BFGS step may gain little, and the next one much


def objective_parameter() -> Any:
    return parameter(
        "combinatorial",
        "Objective",
        "What M minimises. combinatorial: zᵀL(M)z, which only pushes classes apart. normalised: "
        "the same with the normalised Laplacian, which also draws each class together. mcml, "
        "deml, lsml and lmnn: the losses of those methods.",
        choices=OBJECTIVES,
        accepts_function=True,
    )


@dataclass(frozen=True)
class Iteration:
    """Runs a solver until the objective settles."""

    rtol: float = parameter(
        1e-3,
        "Relative tolerance",
        "Stop when the metric's objective falls by less than this share.",
        low=1e-10,
        high=0.1,
        log=True,
        advanced=True,
    )
    max_iter: int = parameter_like(MSGL, "max_iter")
    patience: int = 1
    """Progress is judged over this many iterations together."""

    def of_descent(
        self, objective: Objective, descent: Descent, phase: str, metric_at: Callable[..., Array]
    ) -> Iterator[Step]:
        """One step for each iterate x, whose metric is `metric_at(x)`."""
        values: list[float] = []
        for x, value in descent:
            name = phase if values else "start"
            step = Step(phase=name, objective=value, measure=objective.title, metric=metric_at(x))
            yield step
            values.append(value)
            if stop := self._stop(objective, values):
                break
        stop = stop or Stop(Reason.CONVERGED, "no step lowers the objective")
        yield replace(step, phase="end", stop=stop)

    def of_rounds(
        self, metric: BlockMetric, one_round: Callable[[], Iterator[str]]
    ) -> Iterator[Step]:
        """One step for each block that a round moves."""

        def snapshot(phase: str) -> Step:
            matrix, measure = metric.matrix.copy(), metric.objective.title
            return Step(phase=phase, objective=metric.value, measure=measure, metric=matrix)

        yield snapshot("start")
        values = [metric.value]
        while not (stop := self._stop(metric.objective, values)):
            yield from map(snapshot, one_round())
            values.append(metric.value)
        yield replace(snapshot("end"), stop=stop)

    def _stop(self, objective: Objective, values: list[float]) -> Stop | None:
        """Given the objective at the start and after each iteration."""
        if objective.logarithmic and values[0] == 0:
            advice = "The objective is 0 from the start, so nothing is learned. Lower γ or C."
            return Stop(Reason.FINISHED, advice)
        if objective.logarithmic and values[-1] == 0:
            return Stop(Reason.CONVERGED, "the objective has reached 0")
        if len(values) > self.patience:
            before = values[-1 - self.patience]
            if before - values[-1] <= self.rtol * objective.scale(values[0], before):
                detail = f"the objective is falling by less than {100 * self.rtol:g} %"
                return Stop(Reason.CONVERGED, detail)
        return Stop(Reason.CAPPED, self.max_iter) if len(values) > self.max_iter else None
