"""A sweep as curves or heat maps. Axes count the grid's values, so a point's place is its cell."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from msgl_core.experiments.study import error_title
from msgl_core.experiments.sweep.axes import Axis
from msgl_core.experiments.sweep.findings import Cell, Findings, Place
from msgl_core.experiments.sweep.sweep import Sweep
from msgl_core.plots import colours
from msgl_core.plots.figure import LARGE_TYPE, Figure, Trace, axis, dots, line, message
from msgl_core.plots.text import literal

if TYPE_CHECKING:
    import plotly.graph_objects as go

HINTS = {
    "validation_error": "On labelled rows that were hidden for the purpose. Only this chooses ★.",
    "test_error": "Shown, but never used to choose. Click a point to open its run.",
    "objective": "What the solver minimised. A lower value need not classify better.",
    "seconds": "One fit and prediction, reusing the graph where the setting leaves it unchanged.",
}
COLOURS = {"validation_error": colours.BLUE, "test_error": colours.GREEN}
MOST_LABELLED = 8
"""Columns of a heat map past which numbers no longer fit in the cells."""
BESIDE_NUMBER = 0.38

Drawing = tuple[list[Trace], dict[str, Any]]


def plot(sweep: Sweep, quantity: str) -> go.Figure:
    from msgl_core.plots.static import to_plotly

    findings = Findings(sweep)
    star = "★ the best by validation" if _starred(findings, quantity) else ""
    return to_plotly(of(findings, quantity), star, sweep.title, sweep.labelling)


def of(findings: Findings, quantity: str) -> Figure:
    cells, sweep, title = list(findings.cells.values()), findings.sweep, findings.heading(quantity)
    has_results = findings.seeds and any(cell.values("test_error") for cell in cells)
    if has_results and not any(cell.values(quantity) for cell in cells):
        return message(title, "There is none for these settings.")
    if quantity == "objective":
        measures = sorted({r.measure for cell in cells for r in cell.readings.values()} - {""})
        doubt = ", which do not compare" if len(measures) > 1 else ""
        key = [(" or ".join(measures) or "mean") + doubt]
    else:
        key = ["median" if quantity == "seconds" else "mean"]
    if len(sweep.axes) == 1 and quantity != "seconds":
        key[0] += " ± standard deviation"
    if findings.coverage:
        key.append(findings.coverage)
    if any(cell.failure for cell in cells):
        key.append("✕ infeasible")
    if any(cell.relaxed for cell in cells):
        key.append("△ infeasible, so relaxed")
    traces, layout = (_curve if len(sweep.axes) == 1 else _heat_map)(findings, quantity)
    return Figure(title, traces, LARGE_TYPE | layout, " · ".join(key), HINTS[quantity])


def place_at(sweep: Sweep, x: float, y: float) -> Place:
    return (round(x),) if len(sweep.axes) == 1 else (round(x), round(y))


def _curve(findings: Findings, quantity: str) -> Drawing:
    shown = [c for c in findings.cells.values() if not c.failure and c.values(quantity)]
    x, y = [cell.place[0] for cell in shown], np.array([cell.typical(quantity) for cell in shown])
    spread = np.array([cell.spread(quantity) for cell in shown])
    low = y - spread if quantity == "objective" else np.maximum(y - spread, 0)
    colour = COLOURS.get(quantity, colours.GREY)
    rim = np.append(y + spread, low[::-1])
    band = line("", x + x[::-1], rim, "rgba(0,0,0,0)", hoverinfo="skip")
    means = dots("", x, y, colour, size=9, cliponaxis=False, **_hover(findings, shown, quantity))
    traces = [
        band | {"fill": "toself", "fillcolor": colours.faint(colour, 0.18)},
        means | {"mode": "lines+markers", "line": {"color": colour, "width": 2.5}},
    ]
    for cells, symbol in _obstacles(findings):
        x, more = [cell.place[0] for cell in cells], _hover(findings, cells, quantity)
        traces.append(dots("", x, [0.06] * len(x), colours.MISTAKE, symbol, 8, yaxis="y2", **more))
    best = _starred(findings, quantity)
    traces.append(_stars([c.place[0] for c in best], [c.typical(quantity) for c in best]))
    unit = error_title(findings.sweep.dataset) if quantity in COLOURS else quantity
    return traces, {
        "xaxis": _ticks(findings, findings.sweep.axes[0]),
        "yaxis": axis(unit, rangemode="tozero" if quantity == "seconds" else "normal"),
        "yaxis2": {"overlaying": "y", "visible": False, "range": [0, 1], "fixedrange": True},
    }


def _heat_map(findings: Findings, quantity: str) -> Drawing:
    """Marks take no part in hovering, or a click near one would open its cell instead."""
    across, up = findings.sweep.axes
    grid = [
        [findings.cells[x, y] for x in range(len(across.values))] for y in range(len(up.values))
    ]
    z = [[None if cell.failure else cell.typical(quantity) for cell in row] for row in grid]
    heat: Trace = {
        "type": "heatmap",
        "z": z,
        "hovertext": [_hover(findings, row, quantity)["hovertext"] for row in grid],
        "hoverinfo": "text",
        "colorscale": colours.SEQUENTIAL,
        "colorbar": {"thickness": 10, "outlinewidth": 0, "xpad": 4, "exponentformat": "none"},
        "xgap": 2,
        "ygap": 2,
    }
    if quantity == "seconds":
        heat["colorbar"]["ticksuffix"] = " s"
    shift = 0.0
    if len(across.values) <= MOST_LABELLED and len(up.values) <= 12:
        heat["text"] = [[_number(findings, value, quantity) for value in row] for row in z]
        heat |= {"texttemplate": "%{text}", "textfont": {"size": 12}, "showscale": False}
        shift = BESIDE_NUMBER
    traces = [heat]
    for cells, symbol in _obstacles(findings):
        x = [cell.place[0] + (0 if cell.failure else shift) for cell in cells]
        y = [cell.place[1] for cell in cells]
        traces.append(dots("", x, y, colours.MISTAKE, symbol, 8, hoverinfo="skip"))
    best = _starred(findings, quantity)
    traces.append(_stars([c.place[0] - shift for c in best], [c.place[1] for c in best]))
    return traces, {"xaxis": _ticks(findings, across), "yaxis": _ticks(findings, up)}


def _number(findings: Findings, value: float | None, quantity: str) -> str:
    if value is None:
        return ""
    if quantity in COLOURS and not findings.sweep.dataset.target.continuous:
        return f"{value:.1f}"
    return findings.spell(value, quantity)


def _obstacles(findings: Findings) -> list[tuple[list[Cell], str]]:
    """The failed cells and the relaxed ones, each with their symbol."""
    cells = findings.cells.values()
    return [
        ([cell for cell in cells if cell.failure], "x-thin"),
        ([cell for cell in cells if cell.relaxed and not cell.failure], "triangle-up-open"),
    ]


def _starred(findings: Findings, quantity: str) -> list[Cell]:
    return findings.best if quantity in COLOURS else []


def _stars(x: Sequence[float], y: Sequence[Any]) -> Trace:
    return dots("", x, y, colours.ORANGE, "star", 15, hoverinfo="skip")


def _hover(findings: Findings, cells: list[Cell], quantity: str) -> dict[str, Any]:
    def describe(cell: Cell) -> str:
        lines = [findings.title(cell.place)]
        if not cell.failure:
            value = findings.spell(cell.typical(quantity), quantity)
            lines.append(f"{findings.heading(quantity)}: {value}")
        lines += textwrap.wrap(cell.failure or cell.relaxed, 45)
        return "<br>".join(literal(each, 80) for each in lines)

    return {"hovertext": [describe(cell) for cell in cells], "hoverinfo": "text"}


def _ticks(findings: Findings, of: Axis) -> dict[str, Any]:
    count = len(of.values)
    labels = [literal(findings.spell_setting(value)) for value in of.values]
    fixed = {"range": [-0.5, count - 0.5], "zeroline": False, "showgrid": False}
    return axis(literal(of.spec.label), tickvals=list(range(count)), ticktext=labels, **fixed)
