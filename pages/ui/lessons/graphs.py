"""What a graph is, and how labels spread over one."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

import numpy as np
import streamlit as st
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from msgl_core.arrays import Array
from msgl_core.plots import colours
from msgl_core.plots.figure import Figure, Trace, axis
from pages.ui import player
from pages.ui.lessons import drawing, geometry
from pages.ui.lessons.exercises import Choice, Number, Task
from pages.ui.lessons.lesson import Lesson
from pages.ui.lessons.widgets import labelled_points

PER_CLASS = 18
CLASSES = np.repeat([0, 1], PER_CLASS)
SIGNS = 1 - 2 * CLASSES
_ARC = geometry.on_circle(np.linspace(180, 0, PER_CLASS))
_WOBBLE = 1 + 0.05 * (-1) ** np.arange(PER_CLASS)[:, None]
POINTS = np.vstack([_ARC * _WOBBLE, [1, 0.25] - _ARC * _WOBBLE])
POINTS += np.random.default_rng(0).normal(0, 0.012, POINTS.shape)
DISTANCES = cdist(POINTS, POINTS)
NUMBERS = np.arange(1, len(POINTS) + 1)
FIRST_LABELS, FIRST_NEIGHBOURS, MOST_NEIGHBOURS = [3, 21], 3, 12
ROUNDS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 300)


def adjacency(k: int) -> Array:
    """Two points are joined if either is among the other's k nearest."""
    ranks = DISTANCES.argsort(axis=1).argsort(axis=1)
    near = (ranks > 0) & (ranks <= k)
    return near | near.T


def join() -> None:
    player.film(join_frames(), "join", drawing.HEIGHT, start=FIRST_NEIGHBOURS - 1)


@cache
def join_frames() -> dict[str, list[Figure]]:
    film = {}
    for k in range(1, MOST_NEIGHBOURS + 1):
        edges, crossings = drawing.edges_by_class(POINTS, _pairs(k), CLASSES)
        moving = edges + drawing.numbered(POINTS, SIGNS, np.zeros(len(POINTS), bool))
        entries = np.argwhere(adjacency(k))
        own, other = CLASSES[entries.T]
        shades = np.where(own == other, 0, 1)
        cells = [
            drawing.marks("", entries[shades == code] + 1, colour, "square", 6)
            for code, colour in enumerate((colours.GREY, colours.MISTAKE))
        ]
        x = axis("point b", range=[0, len(POINTS) + 1], showgrid=False, constrain="domain")
        y = axis("point a", range=[len(POINTS) + 1, 0], showgrid=False, scaleanchor="x")
        pieces = connected_components(adjacency(k))[0]
        film[f"k = {k} · pieces: {pieces} · crossings: {crossings}"] = [
            _figure("The graph", [], moving, "each point and its k nearest"),
            drawing.figure("The same graph, as a matrix", [], cells, x, y, "■ where A = 1"),
        ]
    return film


def flow() -> None:
    with st.container(horizontal=True, gap="medium"):
        k = st.slider("Neighbours k", 1, MOST_NEIGHBOURS, FIRST_NEIGHBOURS, key="k", width=300)
        known = labelled_points("flow", NUMBERS.tolist(), FIRST_LABELS)
    film, verdict = flow_frames(known, k)
    player.film(film, "flow", drawing.HEIGHT, start=-1)
    st.markdown(verdict)


def rounds(labelled: Array, k: int) -> list[Array]:
    """Each round gives every hidden point the mean of its neighbours' scores."""
    edges, history = adjacency(k), [np.where(labelled, SIGNS, 0.0)]
    for _ in range(ROUNDS[-1]):
        history.append(np.where(labelled, SIGNS, edges @ history[-1] / edges.sum(axis=1)))
    return history


def flow_frames(known: Collection[int], k: int) -> tuple[dict[str, list[Figure]], str]:
    labelled = np.isin(NUMBERS, list(known))
    history = rounds(labelled, k)
    still, film = [drawing.edges("", POINTS, _pairs(k), colours.GREY)], {}
    for count in ROUNDS:
        moving = drawing.spread_labels(POINTS, history[count], labelled, SIGNS)
        film[f"Round {count}"] = [_figure("Spreading labels", still, moving, drawing.SCORES_KEY)]
    if not labelled.any():
        return film, "**Reveal a label.** So far there is nothing to spread."
    nearest = SIGNS[labelled][DISTANCES[:, labelled].argmin(axis=1)]
    verdict = f"Spreading gets **{np.sum(history[-1] * SIGNS < 0)} of {np.sum(~labelled)}** wrong"
    if unreached := np.sum(history[-1] == 0):
        verdict += f", and no label reaches {unreached}"
    return film, f"{verdict}. Copying the nearest label gets {np.sum(nearest != SIGNS)} wrong."


def _works_across_a_crossing(controls: Mapping[str, Any]) -> bool:
    known, k = controls["flow labels"], controls["k"]
    scores = rounds(np.isin(NUMBERS, known), k)[-1]
    return bool(k >= 6 and len(known) <= 4 and (scores * SIGNS > 0).all())


def _pairs(k: int) -> Array:
    return np.argwhere(np.triu(adjacency(k))).T


def _figure(title: str, still: list[Trace], moving: list[Trace], equation: str) -> Figure:
    x, y = drawing.FEATURE_1, drawing.FEATURE_2 | {"scaleanchor": "x"}
    return drawing.figure(title, still, moving, x, y, equation)


EXERCISES = (
    Number(
        question="Four points form a chain. The first is labelled +1 and the last −1. "
        "At what score does the second settle?",
        answer=1 / 3,
        hint="Each hidden score is the mean of its two neighbours, so the steps are all equal.",
        why="The scores fall in three equal steps: 1, ⅓, −⅓, −1.",
    ),
    Choice(
        question="A piece of the graph holds no labelled point. What becomes of its scores?",
        right="They stay at 0.",
        wrong=("They copy the nearest label.", "They take the commonest label."),
        hint="Set k to 1 and look at the points far from the squares.",
        why="Labels travel only along edges, so a piece without a label gets no answer from them.",
    ),
    Task(
        question="With k at 6 or more, get every point right from at most four labels.",
        done=_works_across_a_crossing,
        hint="The wrong label leaks in at the inner tips, points 18 and 36. Guard them.",
        why="A label on each side of a crossing stops the other class from leaking through.",
    ),
)
LESSON = Lesson("graphs", "Graphs and labels", (join, flow), EXERCISES)
