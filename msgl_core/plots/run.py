"""A run that is drawn onto a reel as it is recorded."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, Protocol, runtime_checkable

import numpy as np

from msgl_core.experiments import details
from msgl_core.experiments.recording import Recording
from msgl_core.experiments.views import View
from msgl_core.plots import board, picture
from msgl_core.plots.reel import Reel
from msgl_core.problem import Problem

EXPLAINING_SECONDS = 3.0
"""How long a replay may spend on its rows' reasons."""


@runtime_checkable
class Playable(Protocol):
    """What the player can show, live or as a replay."""

    @property
    def step(self) -> int | None:
        """The latest, once there is one."""

    @property
    def verdict(self) -> str:
        """The result and why the solver stopped, once it has."""

    @property
    def notes(self) -> Sequence[str]: ...

    def contents(self, first_frame: int = 0) -> dict[str, Any]:
        """The reel so far."""

    def detail(self, name: str, step: int, row: int, problems: dict[str, Problem]) -> Any:
        """What the player asks for by name, or None. `problems` is kept between questions."""

    def last_details(self) -> dict[str, dict[str, Any]]:
        """By name and row, the details that a replay carries."""


@dataclass(eq=False)
class Run:
    """The `Playable` of a method on a dataset."""

    recording: Recording
    reel: Reel = field(default_factory=Reel)

    def work(
        self, problems: dict[str, Problem], hurried: Callable[[], bool] = lambda: False
    ) -> Iterator[None]:
        recording = self.recording
        for view in recording.views(problems, hurried):
            if view and (recording.last_step.stop or not recording.ends_only):
                self._add(view)
            yield

    def contents(self, first_frame: int = 0) -> dict[str, Any]:
        if not self.reel.frames:
            return {"figures": {}, "frames": []}
        reel = self.reel.contents(first_frame)  # first, so that the history covers every frame
        history = board.history_figures(self.recording)
        reel["figures"] |= {kind: self.reel.still(kind, history[kind]) for kind in history}
        setup = self.recording.setup
        subject = setup.dataset.digest[:8] + setup.method.name
        return reel | {"subject": subject, "lastOnly": not self.recording.keeps_steps}

    def detail(self, name: str, step: int, row: int, problems: dict[str, Problem]) -> Any:
        setup, steps = self.recording.setup, self.recording.viewed_steps
        if not steps or not 0 <= row < len(setup.dataset.labels):
            return None
        index, problem = step if step in steps else max(steps), self.recording.problem(problems)
        if name == "modes":
            return list(map(picture.mode_for_player, details.modes(setup, problem, steps[index])))
        if name == "reasons":
            return details.reasons(setup, problem, index, steps[index], row)
        return None

    def last_details(self) -> dict[str, dict[str, Any]]:
        """The modes, and the reasons of as many rows as time allows, mistakes first."""
        recording, setup, view = self.recording, self.recording.setup, self.recording.last_view
        if view is None or recording.predicted is None:
            return {}
        problems: dict[str, Problem] = {}
        modes, reasons = {"0": self.detail("modes", view.step, 0, problems)}, {}
        labelled = setup.split.target.labelled
        rows = view.sample.rows[~labelled[view.sample.rows] & labelled.any()]
        right = recording.predicted[rows] == setup.dataset.labels[rows]
        deadline = perf_counter() + EXPLAINING_SECONDS
        for row in rows[np.argsort(right, kind="stable")].tolist():
            if perf_counter() > deadline:
                break
            reasons[str(row)] = self.detail("reasons", view.step, row, problems)
        return {"modes": modes, "reasons": reasons}

    @property
    def step(self) -> int | None:
        return self.recording.history[-1].step if self.recording.history else None

    @property
    def notes(self) -> tuple[str, ...]:
        return self.recording.notes

    @property
    def verdict(self) -> str:
        recording = self.recording
        if not recording.last_step.stop:
            return ""
        last, target = recording.history[-1], recording.setup.split.target
        parts = []
        if last.error is not None:
            parts.append(f"Test {target.error_name} {target.spell(last.error)}")
            if target.continuous:
                of_mean = recording.baselines[target.baseline_name]
                parts.append(f"against {target.spell(of_mean)} for the mean")
        if last.objective is not None:
            parts.append(f"{last.measure} = {last.objective:.6g}")
        result = ", ".join(parts or ["Solved"])
        return f"{result}, in {recording.seconds:.2g} s. {recording.last_step.stop}"

    def _add(self, view: View) -> None:
        recording, row = self.recording, self.recording.history[-1]
        panels = board.step_panels(recording, view)
        self.reel.figures.update(panels.values())
        moving = {panel: (kind, figure.moving) for panel, (kind, figure) in panels.items()}
        moving |= board.history_cursors(recording, row)
        label = f"Step {row.step:,} · {row.phase}"
        if view.error is not None:
            target = recording.setup.split.target
            label += f" · {target.error_name} {target.spell(view.error)}"
        ordered = {panel: moving[panel] for panel in board.PANELS if panel in moving}
        self.reel.add(ordered, label, row.step, picture.for_player(recording.setup, view))
