"""Edit a small matrix, and watch its discs and eigenvalues."""

from typing import Any

import numpy as np
import streamlit as st

from msgl_core.arrays import Array
from msgl_core.metric.gershgorin import left_ends, radii
from msgl_core.plots import colours
from msgl_core.plots.figure import Figure
from pages.ui import player
from pages.ui.lessons import drawing
from pages.ui.lessons.drawing import number
from pages.ui.lessons.exercises import Choice, Number, Task
from pages.ui.lessons.lesson import Lesson
from pages.ui.lessons.widgets import presets

UPPER = np.triu_indices(3)
KEYS = [f"entry-{row}{column}" for row, column in np.transpose(UPPER).tolist()]
EXAMPLES = {  # the upper triangle, row by row
    "Heavy diagonal": (2, -1, -0.5, 5, -1, 8),
    "False alarm": (2, -2, -1, 5, -0.5, 3),
    "Indefinite": (1, -2, -2, 5, -2, 4),
}
ROUNDING = 1e-9


def symmetric(upper: tuple[float, ...]) -> Array:
    matrix = np.zeros((3, 3))
    matrix[UPPER] = matrix.T[UPPER] = upper
    return matrix


def verdict(matrix: Array) -> str:
    end, smallest = left_ends(matrix).min(), np.linalg.eigvalsh(matrix)[0]
    facts = f"The lowest left end is {number(end)} and the smallest eigenvalue {number(smallest)}."
    if end > ROUNDING:
        return f"**The discs prove that M is definite.** {facts}"
    if smallest > ROUNDING:
        return f"**M is definite, but its discs cannot show it.** {facts}"
    return f"**M is not positive definite.** {facts}"


def frames(matrix: Array) -> dict[str, list[Figure]]:
    """The entries off the diagonal grow from nothing to their full size."""
    diagonal, film = np.diag(matrix.diagonal()), {}
    for share in np.linspace(0, 1, 21):
        grown = diagonal + share * (matrix - diagonal)
        moving = drawing.discs("discs", grown, colours.START)
        moving.append(drawing.eigenvalues(np.linalg.eigvalsh(grown)))
        film[f"Off-diagonal entries × {share:.2f}"] = [
            drawing.complex_plane("Discs of M", [], moving, "|λ − mᵢᵢ| ≤ rᵢ")
        ]
    return film


def editor() -> None:
    entries, plot = st.columns([1, 2], gap="medium", vertical_alignment="center")
    with entries:
        if presets(KEYS, EXAMPLES):
            st.session_state["examples shown"] = st.session_state.get("examples shown", 0) + 1
        for row in range(3):
            with st.container(horizontal=True, wrap=False, gap="xsmall"):
                for column in range(3):
                    _entry(row, column)
        matrix = edited(st.session_state)
        st.markdown(verdict(matrix))
    with plot:
        # A new key starts the bar afresh, so an example is seen whole wherever the bar was left.
        key = f"editor-{st.session_state.get('examples shown', 0)}"
        player.film(frames(matrix), key, drawing.HEIGHT, start=-1)


def edited(controls: Any) -> Array:
    return symmetric(tuple(controls[key] for key in KEYS))


def _is_a_new_false_alarm(controls: Any) -> bool:
    matrix = edited(controls)
    return bool(matrix[2, 2] <= radii(matrix)[2] and np.linalg.eigvalsh(matrix)[0] > ROUNDING)


def _entry(row: int, column: int) -> None:
    """Those below the diagonal mirror those above it."""
    key, mirrored = f"entry-{row}{column}", row > column
    if mirrored:
        st.session_state[key] = st.session_state[f"entry-{column}{row}"]
    label = f"m{'₁₂₃'[row]}{'₁₂₃'[column]}"
    st.number_input(label, -20.0, 20.0, step=0.5, format="%g", key=key, disabled=mirrored)


EXERCISES = (
    Number(
        question="Row 2 of M is (−1, 4, 2). Where is the left end of its disc?",
        answer=1,
        hint="The radius adds up the sizes of the other entries, whatever their signs.",
        why="The centre is 4 and the radius is 1 + 2.",
    ),
    Choice(
        question="One disc of a symmetric matrix reaches below 0. What follows?",
        right="It may or may not be definite.",
        wrong=("It has a negative eigenvalue.", "It is singular."),
        hint="Compare the buttons False alarm and Indefinite.",
        why="A disc says where an eigenvalue can be, not where one is.",
    ),
    Task(
        question="Edit M so that disc 3 reaches 0 or beyond, while M stays definite.",
        done=_is_a_new_false_alarm,
        hint="Start from Heavy diagonal and lower m₃₃.",
        why="Large entries elsewhere on the diagonal make up for a row that looks too weak.",
    ),
)
LESSON = Lesson("discs", "Gershgorin discs", (editor,), EXERCISES)
