"""The Playground's controls. The sliders that shape the result come first."""

from collections.abc import Collection
from functools import partial
from typing import Any

import streamlit as st

from msgl_core.data import catalogue
from msgl_core.data.dataset import Dataset
from msgl_core.data.split_file import split_by
from msgl_core.data.splits import Splitter
from msgl_core.experiments.setup import Setup
from msgl_core.parameters import Parameter, parameters_of, values_of
from pages.ui import controls, links, session, sharing, slider
from pages.ui.binding import bound, select, widget_value
from pages.ui.playground import explorer, scenes, tracks
from pages.ui.playground.settings import BY_HAND, Settings, methods_for
from pages.ui.state import PageState

FIRST = ("rho", "epsilon", "P", "mu", "a")
GRAPH = ("gamma", "neighbours")
KEY = """<div class="slider-key"><span>━ test error</span><span>┅ objective</span>
<span><i class="active"></i>acts</span><span><i class="idle"></i>idle</span>
<span><i class="refused"></i>infeasible</span></div>"""


def show(chosen: session.Choices, settings: Settings | None, presenting: bool) -> None:
    """Without `settings`, the dataset could not be had."""
    page, name = chosen.page, scenes.shown(settings) if settings else None
    _scene_picker(page, name, presenting)
    if not (presenting and settings):
        controls.dataset_picker(forgetting=BY_HAND, sized=False)
    if settings is None:
        controls.parameters(catalogue.Size)
        return
    setup = settings.plain
    if not presenting:
        controls.method_picker(type(setup.method), methods_for(setup.dataset))

    values = values_of(setup.method)
    specs = [spec for spec in parameters_of(setup.method).values() if spec.applies(values)]
    specs = [spec for spec in specs if spec.name not in _without_effect(setup.dataset)]
    front = [spec for spec in specs if spec.name in GRAPH or not spec.advanced]
    featured = scenes.scenes()[name].sliders if name else []
    sliders = sorted((spec for spec in front if not spec.choices), key=_place)
    explored = [_slider(page, settings, spec, featured) for spec in sliders + _labelling(settings)]
    if any(explored):
        st.html(KEY)
    if presenting:
        return
    for spec in front:
        if spec.choices:
            controls.setting(spec)
    if setup.dataset.fixed_split is not None:
        st.caption("This dataset has a fixed split.")
    elif _labelling(settings):
        controls.setting(parameters_of(Splitter)["seed"])
    with st.expander("More settings", key="more", on_change="rerun") as more:
        if more.open:
            _more(page, settings, [spec for spec in specs if spec not in front])


def _scene_picker(page: PageState, name: str | None, presenting: bool) -> None:
    def open_scene(name: str | None) -> None:
        if name:
            page.go(scenes.scenes()[name].address | ({"present": True} if presenting else {}))

    titles = {key: scene.title for key, scene in scenes.scenes().items()}
    binding = bound("scene", name, open_scene)
    select("Scene", titles, placeholder="Choose a ready-made run", **binding)


def _more(page: PageState, settings: Settings, specs: list[Parameter]) -> None:
    for name, spec in parameters_of(catalogue.Size).items():
        if name in settings.plain.source.options:
            store = partial(_resize, page, name)
            controls.widget(spec, f"home {name}", page.value(spec), store)
    for spec in specs:
        if spec.choices:
            controls.setting(spec)
        else:
            _slider(page, settings, spec, explore=False)
    if _labelling(settings):
        controls.parameters(Splitter, advanced=True)
    if settings.plain.dataset.target.labelled.any():
        st.file_uploader(
            "Fixed split",
            help="A table of two columns: a node's id or a row's index from 0, and train or test.",
            key="fixed-split",
            on_change=partial(_fix_split, settings.plain),
        )


@sharing.may_refuse()
def _fix_split(setup: Setup) -> None:
    """The dataset with its split becomes the visitor's own, on every page."""
    if file := widget_value("fixed-split"):
        dataset = split_by(setup.dataset, file.getvalue())
        chosen = session.choices()
        chosen.page.update()  # so that it keeps its settings, though they be the first scene's
        chosen.use_upload(dataset, links.saved_source(dataset, setup.method))


def _resize(page: PageState, name: str, value: Any) -> None:
    if name == "rows":
        page.drop(*BY_HAND)
    page.set(name, value)


def _without_effect(dataset: Dataset) -> tuple[str, ...]:
    """A network's edges are given, and only its features can weight them."""
    if dataset.adjacency is None:
        return ()
    return ("neighbours",) if dataset.features.shape[1] else GRAPH


def _labelling(settings: Settings) -> list[Parameter]:
    """The sliders that choose the labelled rows."""
    dataset, specs = settings.plain.dataset, parameters_of(Splitter)
    uses_labels = settings.plain.method.target(dataset).labelled.any()
    if dataset.fixed_split is not None or not uses_labels:
        return []
    counted = [specs["per_class"]] if dataset.class_names else []
    return counted if counted and settings.plain.splitter.per_class else [*counted, specs["share"]]


def _place(spec: Parameter) -> tuple[bool, int]:
    return spec.name in GRAPH, FIRST.index(spec.name) if spec.name in FIRST else len(FIRST)


def _slider(
    page: PageState,
    settings: Settings,
    spec: Parameter,
    featured: Collection[str] = (),
    explore: bool = True,
) -> bool:
    """Returns whether it has curves."""
    track = tracks.fitted(spec, settings.plain)
    address = explorer.address(settings, spec, track.stops) if explore else ""
    key, store = f"{page.name} {spec.name}", partial(page.set, spec.name)
    slider.show(spec, key, page.value(spec), store, track, address, spec.name in featured)
    return bool(address)
