"""Widgets, made from the parameters' declarations and bound to the page's state."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from math import ceil, floor, log10
from typing import Any

import numpy as np
import streamlit as st

from msgl_core.data import catalogue
from msgl_core.methods.base import Method
from msgl_core.methods.registry import METHODS
from msgl_core.parameters import Parameter, parameters_of, values_of
from pages.ui import session, slider, state, text
from pages.ui.binding import bound, select

MOST_STOPS = 200


def dataset_picker(forgetting: Collection[str] = (), sized: bool = True) -> None:
    """A change drops the names in `forgetting`. If `sized`, a generator's controls follow."""
    chosen = session.choices()

    def store(name: str) -> None:
        chosen.page.drop(*forgetting)
        chosen.page.update(dataset=chosen.spell_dataset(name))

    binding = bound(f"{chosen.page.name} dataset", chosen.dataset, store)
    select("Dataset", chosen.menu(), **binding)
    entry = catalogue.entries().get(chosen.dataset)
    if sized and entry and entry.generated:
        parameters(catalogue.Size)


def method_picker(chosen: type[Method], offered: Collection[str] = METHODS) -> None:
    """The chosen method is always on offer."""
    titles = {name: each.title for name, each in METHODS.items() if name in {*offered, chosen.name}}
    binding = state.current().bound("method", chosen.name)
    select("Method", titles, help=text.markdown(chosen.summary), **binding)


def choice(label: str, name: str, titles: Mapping[str, str], default: str, **look: Any) -> str:
    """A select box for a name in the page's state. Returns the key of the chosen title."""
    page = state.current()
    value = page.choice(name, list(titles), default)
    select(label, titles, **look, **page.bound(name, value))
    return value


def parameters(owner: type, advanced: bool = False, without: Collection[str] = ()) -> None:
    """The widgets of a method, of `Splitter` or of `catalogue.Size`: the main ones or the rest."""
    values = values_of(state.current().make(owner))
    for name, spec in parameters_of(owner).items():
        if spec.advanced == advanced and spec.applies(values) and name not in without:
            setting(spec)


def setting(spec: Parameter) -> None:
    """The widget of one parameter in the page's state."""
    page = state.current()
    page.catch_up()
    key = f"{page.name} {spec.name}"
    widget(spec, key, page.value(spec), partial(page.set, spec.name))


def widget(spec: Parameter, key: str, value: Any, store: Callable[[Any], None]) -> None:
    if spec.choices:
        help = text.markdown(spec.help)
        select(spec.label, list(spec.choices), help=help, **bound(key, value, store))
    elif spec.integer and not (spec.log or spec.automatic) and spec.high > MOST_STOPS:
        ends, help = (int(spec.low), int(spec.high)), text.markdown(spec.help)
        st.number_input(spec.label, *ends, help=help, **bound(key, value, store))
    else:
        slider.show(spec, key, value, store, slider.Track(stops(spec), spec.low, spec.high))


def stops(spec: Parameter) -> list[float]:
    """Round values that span a parameter's range."""
    if spec.log:
        values = _decades(spec.low, spec.high)
    elif spec.integer:
        values = list(np.arange(spec.low, spec.high + 1))
    else:
        step = 10.0 ** ceil(log10(spec.high - spec.low)) / 20
        values = list(step * np.arange(ceil(spec.low / step), floor(spec.high / step) + 1))
        values += _decades(spec.low, step) if 0 < spec.low < step else []
    rounded = {float(f"{value:.6g}") for value in [*values, spec.low, spec.high]}
    return sorted({round(value) for value in rounded} if spec.integer else rounded)


def _decades(low: float, high: float) -> list[float]:
    powers = range(floor(log10(low)), ceil(log10(high)) + 1)
    digits = (1, 2, 5) if len(powers) <= 10 else (1, 3)
    return [v for power in powers for d in digits if low <= (v := float(f"{d}e{power}")) <= high]
