"""A polynomial of the Laplacian puts a price on each graph frequency."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import streamlit as st

from msgl_core.arrays import Array
from msgl_core.data import catalogue
from msgl_core.data.splits import Splitter
from msgl_core.inference.harmonic import HarmonicField
from msgl_core.kernels.polynomial import Polynomial
from msgl_core.plots import colours
from msgl_core.plots.figure import Figure, Trace, axis
from msgl_core.problem import Problem
from msgl_core.targets import Classes
from pages.ui import player, text
from pages.ui.lessons import drawing, geometry
from pages.ui.lessons.drawing import number
from pages.ui.lessons.exercises import Choice, Number, Task
from pages.ui.lessons.lesson import Lesson
from pages.ui.lessons.widgets import presets

MOONS = catalogue.load("moons", rows=120, noise=0.2)
SPLIT = Splitter(share=0.05, seed=0)(MOONS)
PROBLEM = Problem(MOONS.features, Classes(SPLIT.visible, 2), scaling="standard", gamma=5)
EXAMPLES = {
    "L": (1, 0, 0),
    "L + L² + L³": (1, 1, 1),
    "L³": (0, 0, 1),
    "A dip": (2, -3.5, 1.6),
    "Too deep": (1, -3, 2),
}
KEYS = [f"beta-{power}" for power in (1, 2, 3)]
SHIFTS = (1e-8, 1e-4, 0.001, 0.01, 0.1, 1.0)
EIGENVALUE_AXIS = axis("eigenvalue λ of L")


def frequencies() -> None:
    player.film(frequency_frames(), "frequencies", drawing.HEIGHT, start=1)


@cache
def frequency_frames() -> dict[str, list[Figure]]:
    size = len(MOONS.labels)
    values, vectors = np.linalg.eigh(PROBLEM.graph().laplacian_times(np.eye(size)))
    vectors *= np.where(vectors.sum(axis=0) < 0, -1, 1)
    signs = 1 - 2 * MOONS.labels
    tips = np.column_stack([values, 100 * (signs @ vectors) ** 2 / size])
    stems = drawing.path("", geometry.segments(tips * [1, 0], tips), colours.EIGENVALUE)
    still = [stems, drawing.marks("", tips, colours.EIGENVALUE, "diamond", 7)]
    y, film = axis("share of ‖y‖² (%)"), {}
    for k in sorted({*range(20), *range(20, size, 5), size - 1}):
        wave = drawing.shaded(MOONS.features, vectors[:, k] / np.abs(vectors[:, k]).max() * 1.5, 13)
        cursor = drawing.marks("", tips[k], colours.BOUND, "circle-open", 18)
        film[f"Eigenvector {k + 1} · λ = {number(values[k], 3)}"] = [
            _moons("One eigenvector", [wave], "blue +, orange −"),
            drawing.figure("The true labels", still, [cursor], EIGENVALUE_AXIS, y, "(uₖᵀy)² / N"),
        ]
    return film


def coefficients() -> None:
    presets(KEYS, EXAMPLES)
    *columns, last = st.columns(4, gap="medium")
    beta = [
        column.slider(f"β{power}", -4.0, 4.0, step=0.1, format="%.1f", key=key)
        for column, power, key in zip(columns, "₁₂₃", KEYS, strict=True)
    ]
    mu = last.select_slider("μ", SHIFTS, format_func=text.number, key="shift")
    figures, verdict = kernel_figures(Polynomial(np.array(beta), mu))
    player.plots(figures, "coefficients", drawing.HEIGHT)
    st.markdown(verdict)


def kernel_figures(kernel: Polynomial) -> tuple[list[Figure], str]:
    nodes = PROBLEM.graph().spectrum.nodes
    grid, responses = np.linspace(0, nodes[-1], 100), kernel.response(nodes)
    points, positive = np.column_stack([nodes, responses]), responses > 0
    traces = [
        drawing.path("g(λ)", np.column_stack([grid, kernel.response(grid)]), colours.LEARNED),
        drawing.marks("eigenvalues of 𝓛", points[positive], colours.EIGENVALUE, "diamond", 8),
        drawing.marks("not positive", points[~positive], colours.BOUND, "x", 9),
    ]
    y = axis("g(λ)", zerolinewidth=2)
    response = drawing.figure("The filter", traces, [], EIGENVALUE_AXIS, y, "g(λ) = Σ βᵢλⁱ + μ")
    scores, wrong = np.zeros(len(nodes)), np.zeros(len(nodes), dtype=bool)
    verdict = (
        f"**𝓛 is not positive definite:** {(~positive).sum()} of its {len(nodes)} eigenvalues are "
        "at or below 0. It is no measure of roughness, so no prediction is made."
    )
    if positive.all():
        field = HarmonicField(PROBLEM.graph(), kernel, PROBLEM.target)
        scores, wrong = -field.scores[:, 0], field.estimates.argmax(axis=1) != MOONS.labels
        verdict = f"**𝓛 is positive definite.** {wrong.sum()} of {len(SPLIT.test)} hidden points "
        verdict += "are wrong."
        if field.unreached.any():
            verdict += f" No label reaches {field.unreached.sum()}, which copy the nearest scores."
    return [response, _prediction(scores, wrong)], verdict


def _is_definite_with_a_negative_top(settings: Mapping[str, Any]) -> bool:
    kernel = Polynomial(np.array([settings[key] for key in KEYS]), settings["shift"])
    return bool(kernel.beta[2] < 0 < kernel.response(PROBLEM.graph().spectrum.nodes).min())


def _prediction(scores: Array, wrong: Array) -> Figure:
    points, known = MOONS.features, PROBLEM.labelled
    traces = [
        drawing.shaded(points[~known], np.cbrt(scores[~known]), 12),
        drawing.shaded(points[known], 1 - 2 * MOONS.labels[known], 18, "square"),
        drawing.mistakes(points[wrong], 18),
    ]
    return _moons("The prediction", traces, drawing.SCORES_KEY)


def _moons(title: str, moving: list[Trace], equation: str) -> Figure:
    return drawing.figure(title, [], moving, drawing.FEATURE_1, drawing.FEATURE_2, equation)


EXERCISES = (
    Number(
        question="With β = (2, −1) and μ = 0.1, what does the wave with λ = 1.5 cost?",
        answer=0.85,
        hint="g(λ) = β₁λ + β₂λ² + μ.",
        why="3 − 2.25 + 0.1 = 0.85. It is positive, despite the negative coefficient.",
    ),
    Choice(
        question="What changes when L is replaced by a polynomial of L?",
        right="The eigenvalues, but not the eigenvectors",
        wrong=("The eigenvectors, but not the eigenvalues", "Both of them"),
        hint="Apply L twice to an eigenvector.",
        why="Lⁱu = λⁱu, so each wave stays a wave and only its price moves.",
    ),
    Task(
        question="Make β₃ negative while 𝓛 stays positive definite.",
        done=_is_definite_with_a_negative_top,
        hint="The spectrum ends below 2, so a small λ³ term is outweighed by β₁λ.",
        why="g must be positive only at L's eigenvalues, not for every λ.",
    ),
)
LESSON = Lesson("filters", "Kernels as filters", (frequencies, coefficients), EXERCISES)
