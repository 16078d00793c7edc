"""Ties a widget to a value that outlives it, and that other parts of the app may change."""

from collections.abc import Callable, Collection, Mapping
from copy import copy
from typing import Any

import streamlit as st


def bound(name: str, value: Any, store: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show `value` and pass a change to `store`.

    A value from elsewhere makes a new widget. Sent to the old one, it could be missed by a busy
    browser, or arrive just after the visitor's next move and undo it.
    """
    shown = st.session_state.setdefault("shown", {})
    generation, last = shown.get(name, (0, value))
    generation += last != value
    shown[name], key = (generation, copy(value)), f"control-{name}-{generation}"

    def take() -> None:
        """A late request still reports widgets that are gone, and Streamlit calls that a change."""
        (current, last), new = shown[name], widget_value(key)
        if generation == current and new != last:
            shown[name] = generation, copy(new)
            store(new)

    return {"value": value, "key": key, "on_change": take}


def widget_value(key: str) -> Any:
    """For callbacks. `st.session_state[key]` gives way to a waiting rerun, and loses the change."""
    return st.session_state.to_dict()[key]


def select(label: str, options: Collection[Any], *, value: Any, **more: Any) -> None:
    """`st.selectbox`, with the arguments of `bound`. A mapping gives each option's title."""
    index = list(options).index(value) if value in options else None
    st.selectbox(label, list(options), index, _titles(options), **more)


def multiselect(label: str, options: Collection[Any], *, value: list[Any], **more: Any) -> None:
    """Like `select`, for `st.multiselect`."""
    chosen = [item for item in value if item in options]
    st.multiselect(label, list(options), chosen, _titles(options), **more)


def segmented(label: str, options: Collection[Any], *, value: Any, **more: Any) -> None:
    """Like `select`, for `st.segmented_control`."""
    more |= {"default": value, "format_func": _titles(options), "required": True}
    st.segmented_control(label, list(options), **more)


def _titles(options: Collection[Any]) -> Callable[[Any], str]:
    return options.__getitem__ if isinstance(options, Mapping) else str
