"""Convergence and test error by step. The player uncovers `REVEALED` traces as it plays."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np

from msgl_core.methods.step import HistoryRow
from msgl_core.plots import colours
from msgl_core.plots.figure import Figure, Trace, axis, dots, line, log_axis
from msgl_core.plots.text import literal
from msgl_core.targets import Clusters, Target

REVEALED: dict[str, Any] = {"meta": "revealed"}
EQUATIONS = {
    "Q(M)": "Q(M) = zᵀL(M)z",
    "−log det 𝓛": "−log det 𝓛 = −Σₖ log g(λₖ)",
}
MOVES = ("circle", "square-open", "triangle-up", "circle-open", "diamond", "diamond-open")
KEY_ONLY = {"x": [None], "y": [None]}
STEEP = 100
"""An objective that falls by more than this factor gets a logarithmic axis."""
NEAR = 1.5
"""A baseline's line is drawn up to this many times the run's worst error. Above, it would
flatten the run, so the key gives its value."""


def convergence(history: Sequence[HistoryRow], optimum: tuple[str, float] | None) -> Figure:
    """`history` has one measure throughout."""
    steps, measure = _values(history, "step"), history[0].measure
    objectives = _values(history, "objective")
    curve = line("", steps, objectives, colours.faint(colours.LEARNED, 0.4))
    data = [curve | {"hoverinfo": "skip"}]
    layout = {"xaxis": _step_axis(steps), "yaxis": axis(literal(measure))}
    if 0 < STEEP * min(objectives) < max(objectives):
        layout["yaxis"] = log_axis(literal(measure), np.array(objectives))
    hint = "Lower is better. A step's shape says what kind of move it was."
    if optimum:
        level = _level(*optimum, steps, colours.BOUND)
        off_the_axis = "type" in layout["yaxis"] and STEEP * optimum[1] < min(objectives)
        if off_the_axis:
            level |= KEY_ONLY | {"name": f"{optimum[0]}, far below"}
        data.append(level)
        hint = f"The objective falls towards the {optimum[0]}, and cannot go below it."
        if off_the_axis or objectives[-1] - optimum[1] > 0.05 * (objectives[0] - optimum[1]):
            hint = f"Nothing beats the {optimum[0]}. A narrower or shorter search ends above it."
    moves = dict.fromkeys(row.phase for row in history if row.phase not in ("start", "end"))
    size = 5 if len(history) < 60 else 3
    for phase, symbol in zip(moves, cycle(MOVES)):
        own = [row for row in history if row.phase == phase]
        points = _values(own, "step"), _values(own, "objective")
        marks = dots(literal(phase), *points, colours.LEARNED, symbol, size, **REVEALED)
        data.append(marks | {"showlegend": len(moves) <= len(MOVES)})
    if gaps := [row for row in history if row.gap and row.gap > 0]:
        points = _values(gaps, "step"), _values(gaps, "gap")
        data.append(line("gap", *points, colours.INK, "dot", yaxis="y2", **REVEALED))
        on_the_right = {"overlaying": "y", "side": "right", "showgrid": False}
        scale = log_axis("gap", np.array(points[1])) | on_the_right
        layout["yaxis2"] = scale | {"tickmode": "linear" if "dtick" in scale else "auto"}
    return Figure("Convergence", data, layout, EQUATIONS.get(measure, ""), hint, pinned=[curve])


def error(history: Sequence[HistoryRow], baselines: dict[str, float], target: Target) -> Figure:
    tested = [row for row in history if row.error is not None]
    steps, errors = _values(tested, "step"), _values(tested, "error")
    curve, levels = line("this run", steps, errors, colours.LEARNED), []
    for name, value in reversed(baselines.items()):
        style = (colours.GREY, "dot") if name == target.baseline_name else (colours.INK, "dash")
        level = _level(f"{name} {value:.3g}{target.unit}", value, steps, *style)
        levels.append(level if value <= NEAR * max(errors) else level | KEY_ONLY)
    title, unit, equation = _error_words(target)
    y = axis(unit)
    if min(errors) == max(errors):  # Plotly's own range around a flat run reaches below 0
        y["rangemode"] = "tozero" if errors[0] else "nonnegative"
    return Figure(
        title,
        [*levels, _ahead(curve), curve | REVEALED | {"showlegend": False}],
        {"xaxis": _step_axis(steps), "yaxis": y},
        equation,
        "The method never sees these labels, so a lower objective need not mean a lower error.",
        pinned=[curve | {"mode": "lines+markers", "marker": {"size": 3}}],
    )


def error_bars(value: float, baselines: dict[str, float], target: Target) -> Figure:
    """For a method that takes no steps."""
    errors = {"this run": value, **dict(reversed(baselines.items()))}
    bars = {
        "type": "bar",
        "x": [name.replace(" ", "<br>") for name in errors],
        "y": list(errors.values()),
        "marker": {"color": [colours.LEARNED] + [colours.GREY] * len(baselines)},
        **{"texttemplate": "%{y:.3r}", "textposition": "outside", "cliponaxis": False},
        **{"showlegend": False, "hoverinfo": "skip"},
    }
    title, unit, equation = _error_words(target)
    y = axis(unit, range=[0, 1.15 * max(errors.values()) or 1])
    hint = "This method takes no steps. Its error stands beside those of simpler answers."
    return Figure(title, [bars], {"xaxis": {"tickangle": 0}, "yaxis": y}, equation, hint)


def changes(by_step: dict[int, float], target: Target) -> Figure:
    """In place of the test error, where no label was held out to measure one."""
    steps = list(by_step)
    curve = line("", steps, list(by_step.values()), colours.LEARNED)
    y = axis("RMS change" if target.continuous else "changed (%)", rangemode="tozero")
    return Figure(
        "Answers changed",
        [_ahead(curve), curve | REVEALED],
        {"xaxis": _step_axis(steps), "yaxis": y},
        "against step 0",
        "No label was held out, so the error is unknown. This is how far the answers have moved.",
        pinned=[curve],
    )


def cursor(step: int, value: float) -> Trace:
    return dots("", [step], [value], colours.LEARNED, "circle-open", 11, hoverinfo="x+y")


def _values(history: Sequence[HistoryRow], name: str) -> list[Any]:
    return [getattr(row, name) for row in history]


def _ahead(curve: Trace) -> Trace:
    """The whole of a curve, faintly, to show where the play is going."""
    faint = colours.faint(colours.LEARNED, 0.25)
    return line("", curve["x"], curve["y"], faint, hoverinfo="skip")


def _level(name: str, value: float, steps: Sequence[int], colour: str, dash: str = "dash") -> Trace:
    return line(name, [steps[0], max(steps[-1], steps[0] + 1)], [value, value], colour, dash)


def _step_axis(steps: Sequence[int]) -> dict[str, Any]:
    return axis("step", dtick=1) if steps[-1] - steps[0] < 6 else axis("step")


def _error_words(target: Target) -> tuple[str, str, str]:
    """The figure's title, that of its axis, and its equation."""
    title = f"Test {target.error_name}"
    if target.continuous:
        return title, target.error_name, "√mean (ŷ − y)²"
    equation = "under the best pairing" if isinstance(target, Clusters) else "wrong ÷ held-out rows"
    return title, "wrong (%)", equation
