"""Traces and figures that the lessons share, large enough for a projector."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from msgl_core.arrays import Array
from msgl_core.metric.gershgorin import radii
from msgl_core.plots import colours
from msgl_core.plots.figure import Figure, Trace, axis, circles, dots, line
from pages.ui.lessons import geometry

Axis = dict[str, Any]
HEIGHT = 380
TEXT = {"size": 14}
HIDDEN_AXIS = {"visible": False, "fixedrange": True}
NO_GRID = {"showgrid": False, "zeroline": False}
FEATURE_1, FEATURE_2 = axis("feature 1", **NO_GRID), axis("feature 2", **NO_GRID)
SCORES_KEY = "■ labelled  ● hidden, ringed if wrong"


def figure(
    title: str, still: list[Trace], moving: list[Trace], x: Axis, y: Axis, equation: str
) -> Figure:
    """A finger on it scrolls the lesson, where on other pages it would zoom."""
    axes = {
        name: {**given, "title": given.get("title", {}) | {"font": TEXT}}
        for name, given in (("xaxis", x), ("yaxis", y))
    }
    layout = {**axes, "font": TEXT, "legend": {"font": TEXT}, "dragmode": False}
    if x.get("visible") is False:
        layout["margin"] = dict.fromkeys("lrtb", 2)
    return Figure(title, still, layout, equation, moving=moving)


def number(value: float, digits: int = 2) -> str:
    """With a true minus sign, and never −0."""
    return f"{value:z.{digits}f}".replace("-", "−")


def path(
    name: str, points: ArrayLike, colour: str, dash: str = "solid", width: float = 2, **more: Any
) -> Trace:
    style = {"color": colour, "dash": dash, "width": width}
    return line(name, *_columns(points), colour, line=style, hoverinfo="skip") | more


def area(name: str, corners: Array, colour: str, opacity: float = 0.12, **more: Any) -> Trace:
    fill = {"fill": "toself", "fillcolor": colours.faint(colour, opacity)}
    return path(name, np.vstack([corners, corners[:1]]), colour, **more) | fill


def marks(
    name: str, points: ArrayLike, colour: str, symbol: str = "circle", size: float = 11, **more: Any
) -> Trace:
    return dots(name, *_columns(points), colour, symbol, size, hoverinfo="x+y") | more


def words(points: ArrayLike, texts: list[str], size: int = 15, **more: Any) -> Trace:
    look = {"mode": "text", "text": texts, "textfont": {"size": size}, "hoverinfo": "skip"}
    return marks("", points, colours.GREY) | look | more


def shaded(points: Array, values: Array, size: float, symbol: Any = "circle") -> Trace:
    """Values from −1 to 1, as orange to blue. That is the second class to the first."""
    scale = {"colorscale": colours.DIVERGING, "cmin": -1, "cmax": 1}
    rim = {"color": colours.GREY, "width": 1}
    style = {"color": np.clip(values, -1, 1), "size": size, "symbol": symbol, "line": rim}
    return marks("", points, colours.GREY, marker=style | scale, hoverinfo="none")


def numbered(points: Array, scores: Array, labelled: Array) -> list[Trace]:
    """Points shaded by their scores, which report their numbers when they are clicked."""
    numbers = list(range(1, len(points) + 1))
    symbols = np.where(labelled, "square", "circle").tolist()
    tint = np.sign(scores) * np.sqrt(np.abs(scores))  # so that a weak score still shows its side
    nodes = shaded(points, tint, 22, symbols) | {"customdata": numbers}
    return [nodes, words(points, [str(number) for number in numbers], 13)]


def spread_labels(points: Array, scores: Array, labelled: Array, signs: Array) -> list[Trace]:
    """`numbered` points, ringed where the score has the wrong sign."""
    return [mistakes(points[scores * signs < 0], 25), *numbered(points, scores, labelled)]


def edges(name: str, points: Array, pairs: Array, colour: str, width: float = 1.4) -> Trace:
    """`pairs` is (2, edges): the points at their two ends."""
    return path(name, geometry.segments(*points[pairs]), colours.faint(colour, 0.7), width=width)


def edges_by_class(points: Array, pairs: Array, classes: Array) -> tuple[list[Trace], int]:
    """Also returns how many of the edges join two classes."""
    across = classes[pairs[0]] != classes[pairs[1]]
    within = edges("edge", points, pairs[:, ~across], colours.GREY)
    between = edges("between classes", points, pairs[:, across], colours.MISTAKE)
    return [within, between], int(across.sum())


def mistakes(points: Array, size: float) -> Trace:
    """Rings around the points that are predicted wrongly."""
    rings = marks("", points, colours.MISTAKE, "circle-open", size, hoverinfo="skip")
    rings["marker"]["line"]["width"] = 2.5
    return rings


def discs(name: str, matrix: Array, colour: str, vector: Array | None = None) -> list[Trace]:
    """The discs of SMS⁻¹ with S = diag(1/vector), each with its row's number and its left end."""
    centres, reach = matrix.diagonal(), radii(matrix, vector)
    shade = colours.faint(colour, 0.1)
    rims = circles(name, centres, reach, colour, fill="toself", fillcolor=shade)
    rims["line"]["width"] = 2
    rows = [str(row + 1) for row in range(len(matrix))]
    return [
        rims,
        words(np.column_stack([centres, reach]), rows, textposition="top center"),
        marks("", on_axis(centres - reach), colour, size=8),
    ]


def eigenvalues(values: Array) -> Trace:
    hover = {"hovertemplate": "λ = %{x:.3f}<extra></extra>"}
    return marks("eigenvalues", on_axis(values), colours.EIGENVALUE, "diamond", 13) | hover


def complex_plane(title: str, still: list[Trace], moving: list[Trace], equation: str) -> Figure:
    x = axis("real part", rangemode="tozero", zerolinecolor=colours.BOUND, zerolinewidth=2)
    return figure(title, still, moving, x, axis("imaginary part", scaleanchor="x"), equation)


def on_axis(values: Array) -> Array:
    return np.column_stack([values, np.zeros(len(values))])


def _columns(points: ArrayLike) -> tuple[Array, Array]:
    x, y = np.reshape(points, (-1, 2)).T.astype(np.float32, order="C")
    return x, y
