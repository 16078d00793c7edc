"""A slider over a list of stops, beside a box that takes any value in its range."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from msgl_core.parameters import Parameter
from msgl_core.paths import ASSETS
from pages.ui.binding import widget_value
from pages.ui.text import number

_SCRIPT = "\n".join(
    (ASSETS / "slider" / name).read_text("utf-8") for name in ("explorer.js", "slider.js")
)
_STYLE = (ASSETS / "slider" / "slider.css").read_text("utf-8")
_component = st.components.v2.component("slider", js=_SCRIPT, css=_STYLE, isolate_styles=False)


@dataclass(frozen=True)
class Track:
    """Where a slider stops, and how far a typed value may go."""

    stops: list[float]
    least: float
    most: float
    below: str = ""
    """Why nothing is feasible below `least`, if that is short of the parameter's own range."""
    above: str = ""


def show(
    spec: Parameter,
    key: str,
    value: float | None,
    store: Callable[[Any], None],
    track: Track,
    explorer: str = "",
    featured: bool = False,
) -> None:
    """`explorer` is the address of its curves and previews.

    The browser numbers its moves, and shows `value` only once its latest has been taken. So no
    answer to an earlier move can set the slider back, and it never has to be replaced.
    """
    key, taken = f"slider-{key}", st.session_state.setdefault("moves taken", {})

    def take() -> None:
        move = widget_value(key).get("move")
        if move and move["number"] > taken.get(key, 0):
            taken[key] = move["number"]
            store(move["value"])

    data = {
        "name": spec.name,
        "label": spec.label,
        "help": spec.help + (f" Auto is {spec.automatic}." if spec.automatic else ""),
        "integer": spec.integer,
        "automatic": bool(spec.automatic),
        "value": stop(value),
        "usual": stop(spec.default),
        **vars(track),
        "stops": [stop(each) for each in track.stops],
        "explorer": explorer,
        "featured": featured,
        "taken": taken.get(key, 0),
    }
    _component(key=key, data=data, on_move_change=take)


def stop(value: float | None) -> dict[str, Any]:
    return {"value": value, "text": number(value)}
