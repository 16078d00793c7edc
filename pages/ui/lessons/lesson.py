"""A lesson is a Markdown file, in which two kinds of line come alive.

`<!-- figure: name -->` draws one of the lesson's figures, and a line that holds only a link such
as `[Open it](/?dataset=wine)` becomes a button that opens the home page with those settings.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import parse_qsl

import streamlit as st

from msgl_core.paths import ASSETS
from pages.ui import links
from pages.ui.lessons import exercises
from pages.ui.lessons.exercises import Exercise

FOLDER = ASSETS / "lessons"
LIVE_LINE = re.compile(r"^(?:<!-- figure: (\w+) -->|\[(.+)\]\(/\?(\S+)\))$", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    """In the address, and of the Markdown file."""
    title: str
    figures: tuple[Callable[[], None], ...]
    """Each draws its controls and plots, and goes by its function's name in the prose."""
    exercises: tuple[Exercise, ...]

    @property
    def prose(self) -> str:
        return (FOLDER / f"{self.name}.md").read_text("utf-8")

    def show(self) -> None:
        figures = {figure.__name__: figure for figure in self.figures}
        prose, shown = self.prose, 0
        for match in LIVE_LINE.finditer(prose):
            _text(prose[shown : match.start()])
            (figure, label, query), shown = match.groups(), match.end()
            if figure:
                with st.container(key=f"figure-{figure}"):
                    st.fragment(figures[figure])()  # so a control reruns only its own figure
            else:
                with st.container(key=f"try-{shown}"):
                    links.playground(label, dict(parse_qsl(query)))
        _text(prose[shown:] + "\n## Exercises")
        st.fragment(exercises.show)(self.name, self.exercises)


def _text(prose: str) -> None:
    if prose.strip():
        st.markdown(prose)
