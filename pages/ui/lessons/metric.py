"""A metric decides the edges, and the edges decide where labels spread."""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import streamlit as st

from msgl_core import PGML
from msgl_core.arrays import HIDDEN, Array
from msgl_core.graph.weights import Embedding, gaussian, squared_distances
from msgl_core.inference.harmonic import HarmonicField
from msgl_core.kernels.polynomial import PLAIN
from msgl_core.metric.losses import Smoothness
from msgl_core.metric.rows import Rows
from msgl_core.plots import colours
from msgl_core.plots.figure import Figure, Trace, axis
from msgl_core.problem import Problem
from pages.ui import player
from pages.ui.lessons import drawing, geometry, stripes
from pages.ui.lessons.exercises import Choice, Number, Task
from pages.ui.lessons.lesson import Lesson
from pages.ui.lessons.stripes import CLASSES
from pages.ui.lessons.widgets import labelled_points

TILT = 30
POINTS = stripes.points(TILT)
SIGNS = 1 - 2 * CLASSES
NUMBERS = np.arange(1, len(POINTS) + 1)
STRONG, WEAK = np.exp(-1), 0.05
"""The least weights of the edges that are drawn. Strong ones end inside the unit ellipse."""
ANGLES = np.arange(0, 181, 5)
ROUNDS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50)
FIRST_LABELS = [2, 23]
EUCLIDEAN, LEARNED = "Euclidean", "Learned by PGML"


def metric_of(angle: float, stretch: float) -> Array:
    """Of trace 2, with an ellipse `stretch` times as long as wide that points along `angle`."""
    axes = geometry.on_circle(angle + np.array([0, 90]))
    return axes.T * [1, stretch**2] @ axes * 2 / (1 + stretch**2)


def edges(metric: Array, least: float = STRONG) -> Array:
    """(2, edges): the two ends of each edge with at least this weight."""
    points = Embedding(stripes.GAMMA, metric)(POINTS)
    return np.argwhere(np.triu(gaussian(squared_distances(points, points)), 1) >= least).T


def turn() -> None:
    stretch = st.slider("Length of the ellipse ÷ its width", 1.0, 4.0, 3.0, 0.25, width=420)
    player.film(turn_frames(stretch), "turn", drawing.HEIGHT, start=27)


@lru_cache(16)
def turn_frames(stretch: float) -> dict[str, list[Figure]]:
    objective = Smoothness(Rows(POINTS, CLASSES, 2, stripes.GAMMA))
    metrics = [metric_of(angle, stretch) for angle in ANGLES.tolist()]
    curve = np.column_stack([ANGLES, [objective(metric)[0] for metric in metrics]])
    level = objective(np.eye(2))[0]
    still = [
        drawing.path("M = I", [[0, level], [180, level]], colours.START, "dash"),
        drawing.path("Q(M)", curve, colours.LEARNED, width=3),
    ]
    x, y = axis("direction of the ellipse (°)", dtick=30), axis("Q", rangemode="tozero")
    film = {}
    for metric, (angle, value) in zip(metrics, curve, strict=True):
        lines, crossings = drawing.edges_by_class(POINTS, edges(metric), CLASSES)
        moving = stripes.ellipse(POINTS, metric) + lines + stripes.by_class(POINTS)
        cursor = drawing.marks("", [angle, value], colours.LEARNED, size=14)
        film[f"{angle:.0f}° · {crossings} edges between classes"] = [
            stripes.figure("The graph", [], moving, "A = exp(−dᵀMd)"),
            drawing.figure("Roughness of the labels", still, [cursor], x, y, "Q(M) = zᵀL(M)z"),
        ]
    return film


def spread() -> None:
    with st.container(horizontal=True, gap="medium"):
        choice = st.radio("Metric", (EUCLIDEAN, LEARNED), horizontal=True, key="metric")
        known = labelled_points("spread", NUMBERS.tolist(), FIRST_LABELS)
    film, verdict = spread_frames(known, choice == LEARNED)
    player.film(film, "spread", drawing.HEIGHT + 60, start=-1)
    st.markdown(verdict)


def spread_frames(known: Collection[int], learn: bool) -> tuple[dict[str, list[Figure]], str]:
    labelled = np.isin(NUMBERS, list(known))
    metric, start = np.eye(2), np.where(labelled, SIGNS, 0.0)
    stages = {"Round 0": start}
    verdict = "**Reveal a label in each stripe.** With one class there is nothing to tell apart."
    if len(set(CLASSES[labelled])) == 2:
        problem = stripes.problem(POINTS, np.where(labelled, CLASSES, HIDDEN))
        learned = list(PGML().steps(problem))[-1].metric if learn else None
        metric = metric if learned is None else learned
        stages = dict(spreading(problem, metric, start))
        wrong = np.sum(stages["The limit"] * SIGNS < 0)
        verdict = f"In the limit, **{wrong} of {(~labelled).sum()}** hidden points are wrong."
    still = [
        *stripes.ellipse(POINTS, metric),
        drawing.edges("strong edge", POINTS, edges(metric), colours.GREY, 2),
        drawing.edges("weak edge", POINTS, edges(metric, WEAK), colours.GREY, 0.6),
    ]
    return {
        label: [_field(still, scores, labelled), _scores(scores, labelled)]
        for label, scores in stages.items()
    }, verdict


def spreading(problem: Problem, metric: Array, start: Array) -> Iterator[tuple[str, Array]]:
    """Each round gives every hidden point the weighted sum of its neighbours' scores."""
    graph, scores = problem.graph(metric), start[:, None]
    for count in range(ROUNDS[-1] + 1):
        if count in ROUNDS:
            yield f"Round {count}", scores[:, 0]
        scores = scores - graph.laplacian_times(scores) * ~problem.labelled[:, None]
    yield "The limit", -HarmonicField(graph, PLAIN, problem.target).scores[:, 0]


def _two_labels_suffice(controls: Mapping[str, Any]) -> bool:
    known = controls["spread labels"]
    return len(known) == 2 and "**0 of" in spread_frames(known, controls["metric"] == LEARNED)[1]


def _field(still: list[Trace], scores: Array, labelled: Array) -> Figure:
    moving = drawing.spread_labels(POINTS, scores, labelled, SIGNS)
    return stripes.figure("Spreading labels", still, moving, drawing.SCORES_KEY)


def _scores(scores: Array, labelled: Array) -> Figure:
    tips, moving = np.column_stack([NUMBERS, scores]), []
    for code, name in enumerate(("upper stripe", "lower stripe")):
        own, colour = code == CLASSES, colours.nth(code)
        style = {"size": 10, "symbol": np.where(labelled[own], "square", "circle").tolist()}
        look: Trace = {"mode": "lines+markers", "marker": style, "hoverinfo": "x+y"}
        moving.append(drawing.path(name, tips[own], colour, **look))
    y = axis("score", zerolinewidth=2)
    return drawing.figure("Scores", [], moving, axis("point"), y, "above 0 predicts blue")


EXERCISES = (
    Number(
        question="With M = diag(2, 0) and γ = 1, what is the weight between (0, 0) and (0.5, 3)?",
        answer=np.exp(-0.5),
        tolerance=0.01,
        hint="First find dᵀMd. The second feature has no weight.",
        why="dᵀMd = 2 × 0.5² = 0.5, and exp(−0.5) ≈ 0.61, however far apart feature 2 puts them.",
    ),
    Choice(
        question="With no bound on its trace, what would minimising Q(M) do to M?",
        right="Grow it until every edge is cut.",
        wrong=("Shrink it to 0.", "Turn it into the identity."),
        hint="Every term of Q is an edge weight, and falls as the distance grows.",
        why="A graph with no edges makes any labels look smooth, so the trace must be bounded.",
    ),
    Task(
        question="Get every hidden point right with only two labels.",
        done=_two_labels_suffice,
        hint="Choose two points that face each other across the middle of the gap.",
        why="A pair straight across the gap shows the direction in which the classes differ.",
    ),
)
LESSON = Lesson("metric", "Metric and graph", (turn, spread), EXERCISES)
