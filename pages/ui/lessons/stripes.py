"""Two classes in parallel stripes: the data of the lessons on metrics."""

import numpy as np

from msgl_core.arrays import Array
from msgl_core.plots import colours
from msgl_core.plots.figure import Figure, Trace
from msgl_core.problem import Problem
from msgl_core.targets import Classes
from pages.ui.lessons import drawing, geometry

PER_CLASS = 12
CLASSES = np.repeat([0, 1], PER_CLASS)
GAMMA = 1.0


def points(tilt: float) -> Array:
    """The stripes rise at `tilt` degrees. Each class is numbered from its lower end."""
    along = np.tile(np.linspace(-2, 2, PER_CLASS), 2)
    across = np.where(CLASSES == 0, 0.7, -0.7) + 0.1 * (-1) ** np.arange(len(CLASSES))
    jitter = np.random.default_rng(0).normal(0, 0.03, (len(CLASSES), 2))
    rotation = geometry.on_circle(tilt + np.array([0, 90]))
    return (np.column_stack([along, across]) + jitter) @ rotation


def problem(features: Array, labels: Array = CLASSES) -> Problem:
    return Problem(features, Classes(labels, 2), scaling="none", gamma=GAMMA)


def by_class(features: Array) -> list[Trace]:
    return [
        drawing.marks("", features[code == CLASSES], colours.nth(code), symbol, 13)
        for code, symbol in enumerate(("circle", "diamond"))
    ]


def ellipse(features: Array, metric: Array) -> list[Trace]:
    """Around a point in the middle of the first stripe, which gets a halo."""
    centre = features[PER_CLASS // 2 - 1]
    rim = centre + geometry.unit_ellipse(GAMMA * metric)
    halo = drawing.marks("", centre, colours.faint(colours.LEARNED, 0.4), size=30, hoverinfo="skip")
    return [drawing.area("unit ellipse", rim, colours.LEARNED, 0.08), halo]


def figure(title: str, still: list[Trace], moving: list[Trace], equation: str) -> Figure:
    x = drawing.FEATURE_1 | {"range": [-2.4, 2.4]}
    y = drawing.FEATURE_2 | {"range": [-2.0, 2.2], "scaleanchor": "x"}
    return drawing.figure(title, still, moving, x, y, equation)
