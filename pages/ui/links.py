"""The Playground's address for a run, from any page."""

import re
from typing import Any

import streamlit as st

from msgl_core.data.dataset import Dataset
from msgl_core.data.edits import spell_edits
from msgl_core.experiments import saved_run
from msgl_core.experiments.setup import Setup, Source
from msgl_core.methods.base import Method
from msgl_core.parameters import Parameter, parameters_of, values_of
from pages.ui import session


def query(setup: Setup) -> dict[str, str]:
    """An upload appears only as a fingerprint, so a link gives away nothing of it."""
    public = setup.source.kind == "catalogue"
    values: dict[str, Any] = {
        "dataset": setup.source.name if public else session.fingerprint(setup.dataset),
        **(setup.source.options if public else {}),
        "method": setup.method.name,
    }
    chosen = values_of(setup.method) | values_of(setup.splitter)
    for name, spec in (parameters_of(setup.method) | parameters_of(setup.splitter)).items():
        is_main = not spec.advanced and spec.applies(chosen) and chosen[name] is not None
        if is_main or chosen[name] != spec.default:
            values[name] = chosen[name]
    spelled = {name: Parameter.spell(value) for name, value in values.items()}
    return spelled | spell_edits(setup.edits, setup.dataset)


def file_stem(dataset: Dataset, method: Method) -> str:
    return re.sub(r"\W+", "-", f"{dataset.name[:40]} {method.name}").strip("-")


def playground(label: str, address: dict[str, str]) -> None:
    icon = ":material/play_circle:"
    st.page_link("pages/home.py", label=label, icon=icon, query_params=address)


def saved_source(dataset: Dataset, method: Method) -> Source:
    """For data made on the page, which only its saved run can give again."""
    return Source("saved run", file_stem(dataset, method) + saved_run.SUFFIX)
