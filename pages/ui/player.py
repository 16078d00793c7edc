"""Puts figures on a page. They update in place, so they never blink or lose their zoom."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from msgl_core.plots.figure import Figure, Trace
from msgl_core.plots.reel import Reel, to_json
from msgl_core.plots.replay import SCRIPT, STYLE, asset
from pages.ui.jobs import Ticket

BOARD, HEARD = "board", "edits heard"

_component = st.components.v2.component(
    "player", js=SCRIPT + asset("component.js"), css=STYLE, isolate_styles=False
)


def live(
    ticket: Ticket[Any],
    overlays: dict[str, list[Trace]],
    *,
    on_edit: Callable[[dict[str, Any]], None] | None = None,
    paint: bool = False,
) -> None:
    """The board of a `Playable`, which the browser fills by itself while the solver works.

    `on_edit` hears each edit of the graph once, in order, before the page is run again. Its `kind`
    is "reveal" or "hide" with a `row`, "flip" with a `row` and a `label`, or "undo". With `paint`,
    it may also be "paint" with `points` as (x, y, class), or "erase" with `rows`.
    """

    def hear() -> None:
        for sent in st.session_state[BOARD].get("edits") or ():
            if on_edit and sent["serial"] > st.session_state.get(HEARD, 0):
                st.session_state[HEARD] = sent["serial"]
                on_edit(sent["edit"])

    data = {"board": True, "feed": f"runs/{ticket.token}", "overlays": overlays}
    data |= {"editable": bool(on_edit), "paint": paint, "heard": st.session_state.get(HEARD, 0)}
    _component(key=BOARD, data=to_json(data).decode(), on_edits_change=hear)


def plots(figures: Sequence[Figure], key: str, height: int = 320) -> dict[str, Any] | None:
    """Figures side by side, wrapping on narrow screens.

    Just after a click on a point, returns its `panel`, `x`, `y` and `customdata`.
    """
    return film({"": figures}, key, height)


def film(
    frames: Mapping[str, Sequence[Figure]], key: str, height: int = 320, start: int = 0
) -> dict[str, Any] | None:
    """Like `plots`, with a scrub bar over labelled frames that differ in their `moving` traces."""
    reel = Reel()
    for step, (label, figures) in enumerate(frames.items()):
        reel.add_figures({str(place): figure for place, figure in enumerate(figures)}, label, step)
    subject = [figure.title for figure in reel.figures.values()]
    contents = reel.contents() | {"subject": " ".join(subject)}
    data = {"reel": contents, "height": height, "start": start % len(frames)}
    return _component(key=key, data=to_json(data).decode(), on_click_change=lambda: None).click
