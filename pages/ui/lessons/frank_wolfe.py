"""MSGL at P = 3, where the feasible set is a polygon and every step can be drawn."""

from functools import lru_cache

import numpy as np
import streamlit as st

from msgl_core.arrays import Array
from msgl_core.data import catalogue
from msgl_core.data.splits import Splitter
from msgl_core.methods.msgl import MSGL
from msgl_core.plots import colours
from msgl_core.plots.figure import Figure, Trace, axis, message
from msgl_core.problem import Problem
from msgl_core.targets import Classes
from pages.ui import player, text
from pages.ui.lessons import drawing, geometry
from pages.ui.lessons.drawing import number
from pages.ui.lessons.exercises import Choice, Number, Task
from pages.ui.lessons.lesson import Lesson

MOONS = catalogue.load("moons", rows=40, noise=1)
TARGET = Classes(Splitter()(MOONS).visible, 2)
PROBLEM = Problem(MOONS.features, TARGET, scaling="standard", gamma=4)
BOUNDS = (0.5, 2, 3, 5, 7, 10, 12, 15, 20, 30, 100)
SHIFTS = (1e-8, 0.001, 0.01, 0.03, 0.1)
POWERS = np.arange(1, 4)
READINGS = np.array([[0.5], [1.0]]) ** POWERS
"""Maps β to the axes: Σ βᵢλⁱ at λ = ½ and at λ = 1. In β itself the polygon is a sliver."""
SMALLEST = 1e-6  # shown on the logarithmic axis


class Plane:
    """MSGL's program on the plane qᵀβ = N, in the coordinates of `READINGS`."""

    def __init__(self, a: float, mu: float) -> None:
        self.method = MSGL(a=a, mu=mu, scaling="standard")
        self.program = self.method.program(PROBLEM)
        inverse = np.linalg.inv(np.vstack([READINGS, self.program.moments]))
        self.directions, self.origin = inverse[:, :2], inverse[:, 2] * len(MOONS.labels)
        self._powers = PROBLEM.graph().spectrum.nodes[:, None] ** POWERS
        everywhere = geometry.rectangle(np.full(2, -1e3), np.full(2, 1e3))
        self.definite = self._cut(everywhere, -self._powers, mu)
        self.feasible = self.within_box(self.definite)

    def beta(self, points: Array) -> Array:
        return self.origin + points @ self.directions.T

    def point(self, x: Array) -> Array:
        """Where the solver's x is drawn."""
        return READINGS @ self.program.beta(x)

    def objective(self, points: Array) -> Array:
        """NaN where 𝓛 is not definite."""
        responses = self.beta(points) @ self._powers.T + self.method.mu
        return -np.log(np.where(responses > 0, responses, np.nan)).sum(axis=-1)

    def within_box(self, polygon: Array) -> Array:
        return self._cut(polygon, np.vstack([np.eye(3), -np.eye(3)]), self.method.a)

    def _cut(self, polygon: Array, walls: Array, room: float) -> Array:
        return geometry.cut(polygon, walls @ self.directions, room - walls @ self.origin)


def polygon() -> None:
    left, right = st.columns(2, gap="medium")
    a = left.select_slider("a · coefficient bound", BOUNDS, 10, text.number, key="bound")
    mu = right.select_slider("μ · shift", SHIFTS, format_func=text.number)
    film, verdict = frames(a, mu)
    player.film(film, "polygon", 190, start=-1)
    st.markdown(verdict)


@lru_cache(64)
def frames(a: float, mu: float) -> tuple[dict[str, list[Figure]], str]:
    plane = Plane(a, mu)
    program, best = plane.program, plane.program.optimum()
    iterates = list(program.iterates(plane.method.tol, plane.method.max_iter))
    visited = np.array([plane.point(iterate.point.x) for iterate in iterates])
    vertices = np.array([plane.point(iterate.vertex) for iterate in iterates])
    excess = np.array([iterate.point.value - best.value for iterate in iterates])
    gaps = np.array([iterate.gap for iterate in iterates])
    still, x, y = _walls(plane)
    if not program.relaxed:
        still.append(drawing.marks("optimum", plane.point(best.x), colours.BOUND, "star", 16))
    film, near = {}, np.vstack([visited[min(1, len(visited) - 1) :], plane.point(best.x)])
    for step, gap in enumerate(gaps):
        moving = [] if program.relaxed else _moves(visited[: step + 1], vertices[: step + 1])
        film[f"Step {step} · gap {number(gap)}"] = [
            drawing.figure("The plane qᵀβ = N", still, moving, x, y, "grey: contours of h"),
            _close_up(still, moving, near),
            _convergence(excess[: step + 1], gaps[: step + 1]),
        ]
    if program.relaxed:
        return film, (
            "**The polygon is empty:** no β this small has qᵀβ = N. MSGL moves that term back "
            "into the objective, and the steps under *Convergence* solve that problem instead."
        )
    beta = program.beta(best.x)
    binds = "binds" if np.abs(beta).max() > 0.999 * a else "does not bind"
    return film, (
        f"The polygon has {len(plane.feasible)} corners. At the optimum, "
        f"β = ({', '.join(map(number, beta))}), **the bound a {binds}**. Frank-Wolfe stops at "
        f"step {len(iterates) - 1}, {number(excess[-1], 3)} above it."
    )


def _walls(plane: Plane) -> tuple[list[Trace], drawing.Axis, drawing.Axis]:
    """What stands still, and the axes. These span the largest μ, so that growth shows."""
    widest = Plane(plane.method.a, max(SHIFTS)).definite
    low, high = widest.min(axis=0) - 0.05, widest.max(axis=0) + 0.05
    grid = np.stack(np.meshgrid(*np.linspace(low, high, 160).T), axis=-1)
    values = plane.objective(grid)
    lines = geometry.contours(grid, values, np.nanmin(values) + np.geomspace(0.25, 32, 8))
    box = plane.within_box(geometry.rectangle(low - 1, high + 1))
    traces = [
        drawing.path("", lines, colours.faint(colours.GREY, 0.7), width=1),
        drawing.area("feasible", plane.feasible, colours.LEARNED, 0.16, width=0),
        drawing.area("𝓛 ≻ 0", plane.definite, colours.EIGENVALUE, 0),
        drawing.area("|βᵢ| ≤ a", box, colours.BOUND, 0, dash="dash"),
        drawing.marks("", plane.feasible, colours.LEARNED, size=6),
    ]
    x = axis("g(½) − μ", range=[low[0], high[0]], **drawing.NO_GRID)
    y = axis("g(1) − μ", range=[low[1], high[1]], **drawing.NO_GRID)
    return traces, x, y


def _moves(visited: Array, vertices: Array) -> list[Trace]:
    trail: Trace = {"mode": "lines+markers", "marker": {"size": 5}}
    return [
        drawing.path("", [visited[-1], vertices[-1]], colours.BROWN, "dot"),
        drawing.marks("", vertices, colours.BROWN, "square-open", 11),
        drawing.marks("LP vertex", vertices[-1], colours.BROWN, "square", 13),
        drawing.path("", visited, colours.MAGENTA, width=2.5, **trail),
        drawing.marks("β", visited[-1], colours.MAGENTA),
    ]


def _close_up(still: list[Trace], moving: list[Trace], near: Array) -> Figure:
    if not moving:
        return message("Close-up", "No polygon, so no path.")
    margin = np.maximum(np.ptp(near, axis=0) * [0.6, 0.12], 0.03)
    spans = zip(near.min(axis=0) - margin, near.max(axis=0) + margin, strict=True)
    x, y = (drawing.HIDDEN_AXIS | {"range": list(span)} for span in spans)
    still, moving = ([t | {"showlegend": False} for t in traces] for traces in (still, moving))
    return drawing.figure("Close-up", still, moving, x, y, "from step 1 to the optimum")


def _convergence(excess: Array, gaps: Array) -> Figure:
    look: Trace = {"mode": "lines+markers", "hoverinfo": "x+y"}
    moving = [
        drawing.path(name, list(enumerate(np.maximum(values, SMALLEST))), colour, **look)
        for name, values, colour in (
            ("gap", gaps, colours.BROWN),
            ("height above the optimum", excess, colours.MAGENTA),
        )
    ]
    x = axis("step", dtick=1 + len(gaps) // 8)
    y = axis("objective", type="log", dtick=1 if excess.min() > 0.01 else 2)
    return drawing.figure("Convergence", [], moving, x, y, "gap = ∇hᵀ(β − s)")


EXERCISES = (
    Number(
        question="At some step h = 12 and the gap is 1.5. How low can the optimum be?",
        answer=10.5,
        hint="The gap is never less than the height above the optimum.",
        why="The tangent plane lies below h, and over the polygon it falls no further than 10.5.",
    ),
    Choice(
        question="Where does each linear program find its answer?",
        right="At a corner of the polygon",
        wrong=("At the optimum of h", "In the middle of the polygon"),
        hint="Step through the figure, and follow the square marker.",
        why="A linear function is lowest at a corner. The line search then stops part of the way.",
    ),
    Task(
        question="Set a to the largest value on its slider that still moves the optimum, at "
        "μ = 10⁻⁸.",
        done=lambda controls: controls["bound"] == 7,
        hint="Read the sentence under the figure as you lower a.",
        why="From 10 up, the optimum lies inside the box, so a changes the path but not the goal.",
    ),
)
LESSON = Lesson("frank-wolfe", "Frank-Wolfe", (polygon,), EXERCISES)
