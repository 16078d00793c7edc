"""The cone and the disc polytopes, among the 2 × 2 metrics of trace 2.

The point (x, y) stands for the matrix [[x, y], [y, 2 − x]].
"""

from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np
import streamlit as st
from scipy.optimize import minimize_scalar

from msgl_core import PGML, PDCone
from msgl_core.arrays import Array
from msgl_core.metric.gershgorin import align, left_ends, radii
from msgl_core.metric.losses import Smoothness
from msgl_core.metric.rows import Rows
from msgl_core.optim.frank_wolfe import frank_wolfe
from msgl_core.plots import colours
from msgl_core.plots.figure import Figure, Trace, axis
from pages.ui import player
from pages.ui.lessons import drawing, geometry, stripes
from pages.ui.lessons.drawing import number
from pages.ui.lessons.exercises import Choice, Number, Task
from pages.ui.lessons.lesson import Lesson

IDENTITY = np.array([1.0, 0.0])
START = np.array([1.0, -PGML.epsilon])
TILTS = range(10, 180, 10)
MOST_ROUNDS = 15


def matrix_at(point: Array) -> Array:
    x, y = point
    return np.array([[x, y], [y, 2 - x]])


def polytope(vector: Array | None = None) -> Array:
    """The corners of the set in which no left end of SMS⁻¹ is below ρ."""
    first, second = radii(np.ones((2, 2)), vector)  # for each unit of |y|
    walls = np.array([[-1, first], [-1, -first], [1, second], [1, -second]])
    room = np.array([0, 0, 2, 2]) - PGML.rho
    return geometry.cut(geometry.rectangle(IDENTITY - 2, IDENTITY + 2), walls, room)


def tour() -> None:
    radius = st.slider("Distance of M from the identity", 0.05, 0.95, 0.9, 0.05, width=420)
    player.film(tour_frames(radius), "tour", drawing.HEIGHT, start=4)


@lru_cache(20)
def tour_frames(radius: float) -> dict[str, list[Figure]]:
    film = {}
    for angle in range(5, 360, 10):
        point = IDENTITY + radius * geometry.on_circle(-angle)
        vector = align(matrix := matrix_at(point))
        discs = [
            drawing.discs("M", matrix, colours.START)[0],
            *drawing.discs("SMS⁻¹", matrix, colours.LEARNED, vector),
            drawing.eigenvalues(np.linalg.eigvalsh(matrix)),
        ]
        answer = "accept" if left_ends(matrix).min() >= PGML.rho else "reject"
        moving = [_aligned(polytope(vector)), drawing.marks("M", point, colours.MAGENTA)]
        film[f"{angle}° · plain discs {answer} M"] = [
            _slice([], moving, "m₂₂ = 2 − m₁₁"),
            drawing.complex_plane("Discs at that point", [], discs, "left end ≥ ρ"),
        ]
    return film


def descent() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        tilt = st.select_slider("Tilt of the stripes", TILTS, 20, "{}°".format, "tilt", width=420)
        signed = st.toggle("Allow a negative edge, as SGML does", key="signed")
    film, verdict = descent_frames(tilt, signed)
    player.film(film, "descent", drawing.HEIGHT + 60, start=-1)
    st.markdown(verdict)


class SlicePoint:
    """Q at a point of the slice, in the form that `frank_wolfe` takes."""

    def __init__(self, objective: Smoothness, x: Array) -> None:
        self.objective, self.x = objective, x
        self.value, self._by_entry = objective(matrix_at(x))

    def gradient(self) -> Array:
        return np.array([self._by_entry[0, 0] - self._by_entry[1, 1], 2 * self._by_entry[0, 1]])

    def best_towards(self, vertex: Array) -> SlicePoint:
        def at(step: float) -> SlicePoint:
            return SlicePoint(self.objective, self.x + step * (vertex - self.x))

        return at(minimize_scalar(lambda step: at(step).value, bounds=(0, 1)).x)


def rounds(objective: Smoothness, signed: bool) -> Iterator[tuple[Array, Array]]:
    """Each polytope's corners, and the point that Frank-Wolfe reaches inside it."""
    point = SlicePoint(objective, START)
    for _ in range(MOST_ROUNDS):
        before, corners = point.value, polytope(align(matrix_at(point.x)))
        if not signed:
            corners = geometry.cut(corners, np.array([[0, 1]]), START[1:])
        *_, last = frank_wolfe(point, partial(_best_corner, corners), 1e-5 * before, 100)
        point = last.point
        yield corners, point.x
        if point.value > 0.999 * before:
            return


@lru_cache(40)
def descent_frames(tilt: int, signed: bool) -> tuple[dict[str, list[Figure]], str]:
    features = stripes.points(tilt)
    objective = Smoothness(Rows(features, stripes.CLASSES, 2, stripes.GAMMA))
    best = list(PDCone().steps(stripes.problem(features)))[-1].metric
    assert best is not None
    still = [
        drawing.path("", _contours(objective), colours.faint(colours.GREY, 0.6), width=1),
        drawing.marks("", best[0], colours.BOUND, "star", 22),
    ]
    film, visited = {}, [START]
    for count, (corners, reached) in enumerate(rounds(objective, signed), 1):
        for action, trail in (("align", visited), ("move", [*visited, reached])):
            matrix = matrix_at(trail[-1])
            moving = [
                _aligned(corners),
                drawing.path("", trail, colours.MAGENTA, width=3, mode="lines+markers"),
                drawing.marks("M", trail[-1], colours.MAGENTA, size=10),
            ]
            ellipse = stripes.ellipse(features, matrix)
            film[f"Round {count} · {action} · Q = {objective(matrix)[0]:.2f}"] = [
                _slice(still, moving, "★ lowest Q"),
                stripes.figure("The data", stripes.by_class(features), ellipse, "dᵀMd = 1"),
            ]
        visited.append(reached)
    start, end, lowest = (number(objective(m)[0], 1) for m in (matrix_at(START), matrix, best))
    return film, f"Q falls from {start} to **{end}**. The lowest Q in the cone is **{lowest}**."


def _best_corner(corners: Array, gradient: Array) -> Array:
    return corners[np.argmin(corners @ gradient)]


def _contours(objective: Smoothness) -> Array:
    spokes = geometry.on_circle(np.linspace(0, 360, 61))
    grid = IDENTITY + np.linspace(0, 1, 16)[:, None, None] * spokes
    values = np.apply_along_axis(lambda point: objective(matrix_at(point))[0], 2, grid)
    return geometry.contours(grid, values, np.geomspace(1.03 * values.min(), values.max(), 10))


def _aligned(corners: Array) -> Trace:
    return drawing.area("aligned", corners, colours.LEARNED, 0.22)


def _slice(still: list[Trace], moving: list[Trace], caption: str) -> Figure:
    cone = IDENTITY + geometry.on_circle(np.arange(0, 360, 3))
    sets = [
        drawing.area("PD cone", cone, colours.EIGENVALUE, 0),
        drawing.area("plain discs", polytope(), colours.START),
    ]
    x = axis("m₁₁", range=[-0.08, 2.08], **drawing.NO_GRID)
    y = axis("m₁₂", range=[-1.08, 1.08], scaleanchor="x", showgrid=False)
    return drawing.figure("Metrics of trace 2", sets + still, moving, x, y, caption)


EXERCISES = (
    Number(
        question="With m₁₁ = 0.5, m₂₂ = 1.5 and ρ = 0, what is the largest |m₁₂| that plain discs "
        "admit?",
        answer=0.5,
        hint="Both left ends must be at least 0. Which disc is the tighter?",
        why="Disc 1 stops at 0.5, though the cone goes on to √0.75 ≈ 0.87.",
    ),
    Choice(
        question="Why does PGML never project onto the cone?",
        right="Each polytope lies inside the cone.",
        wrong=("Its steps are too small to leave it.", "The aligned polytope is the whole cone."),
        hint="Look at where the polytope's corners are as M goes round.",
        why="A step mixes M with a corner of the polytope, and the cone is convex.",
    ),
    Task(
        question="Set the descent so that it reaches a star above the horizontal axis.",
        done=lambda controls: controls["signed"] and controls["tilt"] > 90,
        hint="It takes both controls: stripes that fall to the right, and an edge that may too.",
        why="Stripes that fall to the right need m₁₂ > 0, which only a signed graph allows.",
    ),
)
LESSON = Lesson("polytopes", "Why it matters", (tour, descent), EXERCISES)
