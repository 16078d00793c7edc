"""The controls of a comparison."""

from dataclasses import replace
from functools import partial

import streamlit as st

from msgl_core.data import catalogue
from msgl_core.experiments.compare.entrants import Entrant
from msgl_core.methods.registry import METHODS
from msgl_core.parameters import parameters_of, values_of
from pages.ui import controls, session, state, text
from pages.ui.binding import bound, multiselect, select
from pages.ui.compare.form import CompareForm, experiments, specs_of

VARIANTS = ("pgml:classifier=msgl", "pgml:classifier=knn")


def show(form: CompareForm) -> None:
    chosen, page = session.choices(), state.current()

    def choose_datasets(names: list[str]) -> None:
        page.update(dataset=list(map(chosen.spell_dataset, names)))

    select(
        "Experiment",
        {name: preset.title for name, preset in experiments().items()},
        help="It fills in the controls below. One from the papers shows their figures too.",
        **bound("compare experiment", form.experiment, lambda name: page.go({"experiment": name})),
    )
    datasets = bound("compare datasets", form.datasets, choose_datasets)
    multiselect("Datasets", chosen.menu(), **datasets)
    spellings = [*METHODS, *VARIANTS, *form.preset.methods, *form.methods]
    multiselect(
        "Methods",
        {spelling: Entrant.parse(spelling).label for spelling in spellings},
        help="Each runs with its default settings. Add others below.",
        **page.bound("method", form.methods),
    )
    with st.expander("Add a method with other settings"):
        _variant(form)
    specs = specs_of(form.preset)
    for name in ("splits", "per_class") if form.per_class else ("splits", "share", "per_class"):
        controls.setting(specs[name])
    with st.expander("More settings"):
        controls.setting(specs["scaling"])
        controls.setting(specs["copies"])
        if any(e.generated for name, e in catalogue.entries().items() if name in form.datasets):
            controls.parameters(catalogue.Size)


def _variant(form: CompareForm) -> None:
    """A draft, which becomes part of the page's state only when it is added."""
    name = st.selectbox(
        "Method to add",
        list(METHODS),
        format_func=lambda name: METHODS[name].title,
        key="compare variant",
    )
    usual = Entrant.parse(name, form.settings).method
    changes = st.session_state.setdefault(f"compare changes {name}", {})
    method = replace(usual, **changes)
    values, own = values_of(method), {}
    for key, spec in sorted(parameters_of(method).items(), key=lambda item: item[1].advanced):
        if spec.applies(values):
            store = partial(changes.__setitem__, key)
            controls.widget(spec, f"compare variant {name} {key}", values[key], store)
            if values[key] != getattr(usual, key):
                own[key] = values[key]
    entrant = Entrant.parse(Entrant.with_settings(method, own).spelling)
    st.button(
        text.markdown(f"Add {entrant.label}"),
        on_click=partial(state.current().update, method=[*form.methods, entrant.spelling]),
        disabled=entrant.spelling in form.methods,
        type="primary",
    )
