"""A figure as Plotly's own object, for notebooks."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import plotly.graph_objects as go

from msgl_core.plots.figure import Figure, Trace
from msgl_core.plots.text import literal

HEIGHT, ROW_HEIGHT = 520, 360
GUTTER = 0.17  # of the width, for two axes and their titles
KEY = {"orientation": "h", "bgcolor": "rgba(0,0,0,0)", "font": {"size": 12}}
LINKS = ("anchor", "overlaying", "scaleanchor")
"""Where one axis names another."""


def to_plotly(figure: Figure, *remarks: str) -> go.Figure:
    """The remarks say what a page says around the figure."""
    key = " · ".join(filter(None, [figure.equation, *remarks]))
    title = {"text": literal(figure.title, 120), "subtitle": {"text": literal(key, 200)}}
    frame = {"height": HEIGHT, "margin": {"t": 90, "b": 50, "l": 60, "r": 30}}
    layout = {"template": "plotly_white", "title": title, **frame, **figure.layout}
    return go.Figure(figure.data + figure.moving, layout)


def grid(figures: Sequence[Figure]) -> go.Figure:
    """Two to a row, each with its own axes, title and key."""
    rows, columns = ceil(len(figures) / 2), min(len(figures), 2)
    traces: list[Trace] = []
    layout: dict[str, Any] = {"template": "plotly_white", "height": ROW_HEIGHT * rows}
    layout |= {
        "margin": {"t": 10, "b": 50, "l": 60, "r": 60},
        "annotations": [],
        "barmode": "stack",
    }
    for place, figure in enumerate(figures):
        row, column = divmod(place, 2)
        left, top = column / columns * (1 + GUTTER), 1 - row / rows * 1.04
        cell = {
            "x": (left, left + 1 / columns - GUTTER / 2 * (columns - 1)),
            "y": (top - 0.84 / rows, top - 0.2 / rows),
        }
        legend = f"legend{place + 1}".removesuffix("1")
        for trace in figure.data + figure.moving:
            own = {f"{side}axis": _moved(trace.get(f"{side}axis", side), place) for side in "xy"}
            traces.append(trace | own | {"legend": legend})
        layout |= _axes(figure, place, cell)
        corner = {"x": left, "xanchor": "left", "xref": "paper", "yref": "paper"}
        layout[legend] = corner | {"y": cell["y"][1], "yanchor": "bottom", **KEY}
        title = f"<b>{literal(figure.title, 120)}</b>  {literal(figure.equation, 160)}"
        layout["annotations"].append(
            corner | {"y": top, "yanchor": "top", "text": title, "showarrow": False}
        )
    return go.Figure(traces, layout)


def _axes(figure: Figure, place: int, cell: dict[str, tuple[float, float]]) -> dict[str, Any]:
    axes = {}
    for name, axis in figure.layout.items():
        if name[1:5] == "axis":
            side, (start, end) = name[0], cell[name[0]]
            links = {"anchor": "y" if side == "x" else "x"} | axis
            moved = {key: _moved(links[key], place) for key in LINKS if key in links}
            domain = [start + share * (end - start) for share in axis.get("domain", (0, 1))]
            number = _moved(side + name[5:], place)[1:]
            axes[f"{side}axis{number}"] = axis | moved | {"domain": domain}
    return axes


def _moved(axis: str, place: int) -> str:
    """A figure has up to two axes of each direction, so "y2" of the second figure is "y4"."""
    number = 2 * place + int(axis[1:] or 1)
    return axis[0] + (str(number) if number > 1 else "")
