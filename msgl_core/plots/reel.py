"""A reel is what the browser plays: figures, and frames that add moving traces to them."""

from typing import Any

import numpy as np
import orjson

from msgl_core.arrays import Array
from msgl_core.plots.figure import Figure, Trace, dots


def to_json(value: object) -> bytes:
    """Arrays become lists, and NaN becomes null, which Plotly draws as a gap."""
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY, default=_encodable)


def _encodable(array: Array) -> Any:
    """orjson takes only contiguous arrays. In a list, single precision gains false digits."""
    return array.tolist() if array.flags.c_contiguous else np.ascontiguousarray(array)


class Reel:
    """Frames are encoded as they are added. Of each kind of figure, the latest is kept."""

    def __init__(self) -> None:
        self.figures: dict[str, Figure] = {}
        self.frames: list[bytes] = []
        self._extents: dict[tuple[str, str, str], Array] = {}
        self._parts: dict[str, bytes] = {}

    def add(
        self,
        panels: dict[str, tuple[str, list[Trace]]],
        label: str,
        step: int,
        picture: dict[str, Any] | None = None,
    ) -> None:
        """`panels` has, for each panel, the kind of its figure and its moving traces.

        Of the graph's `picture`, only the parts that have changed are kept.
        """
        for kind, traces in panels.values():
            for trace in traces:
                self._cover(kind, trace)
        frame: dict[str, Any] = {"label": label, "step": step, "panels": panels}
        if picture:
            parts = {name: to_json(part) for name, part in picture.items()}
            changed = {name: part for name, part in parts.items() if part != self._parts.get(name)}
            frame["picture"] = {name: orjson.Fragment(part) for name, part in changed.items()}
            self._parts = parts
        self.frames.append(to_json(frame))

    def add_figures(self, panels: dict[str, Figure], label: str, step: int) -> None:
        """A frame in which each panel's figure is a kind of its own."""
        self.figures.update(panels)
        self.add({name: (name, figure.moving) for name, figure in panels.items()}, label, step)

    def contents(self, first_frame: int = 0) -> dict[str, Any]:
        frames = [orjson.Fragment(frame) for frame in self.frames[first_frame:]]
        figures = {kind: self.still(kind, figure) for kind, figure in [*self.figures.items()]}
        return {"figures": figures, "frames": frames}

    def _cover(self, kind: str, trace: Trace) -> None:
        if trace.get("type") not in ("scatter", "bar") or not len(trace["x"]):
            return
        points = np.array([trace["x"], trace["y"]], dtype=float)
        key = kind, trace.get("xaxis", "x"), trace.get("yaxis", "y")
        if key in self._extents:
            points = np.hstack([points, self._extents[key]])
        ends = np.fmin.reduce(points, axis=1), np.fmax.reduce(points, axis=1)
        self._extents[key] = np.column_stack(ends)

    def still(self, kind: str, figure: Figure) -> dict[str, Any]:
        """Invisible corners span every frame, so that the axes hold still during play."""
        corners = [
            dots("", x, y, "rgba(0,0,0,0)", xaxis=xaxis, yaxis=yaxis, hoverinfo="skip")
            for (owner, xaxis, yaxis), (x, y) in [*self._extents.items()]
            if owner == kind
        ]
        caption = {"title": figure.title, "equation": figure.equation, "hint": figure.hint}
        return {**caption, "data": figure.data + corners, "layout": figure.layout}
