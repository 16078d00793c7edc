"""The controls of a sweep, and the plan that the page's state spells."""

from dataclasses import replace

import streamlit as st

from msgl_core.data.catalogue import Size
from msgl_core.data.dataset import Dataset
from msgl_core.data.splits import Splitter
from msgl_core.errors import InputError
from msgl_core.experiments.setup import Source
from msgl_core.experiments.study import LABELLINGS, Repeats, off_default
from msgl_core.experiments.sweep.axes import Axis, sweepable, usual_count, usual_ends, usual_names
from msgl_core.experiments.sweep.sweep import Sweep
from msgl_core.experiments.sweep.validation import Validation
from msgl_core.parameters import Parameter, parameters_of
from pages.ui import controls, session, state, text
from pages.ui.binding import bound

NOTHING = "nothing"
MOST_VALUES = 20
SPLITS = replace(parameters_of(Repeats)["splits"], default=3)


def show() -> list[Parameter]:
    """Returns the parameters to vary."""
    controls.dataset_picker()
    method = session.choices().method
    controls.method_picker(method)
    specs, usual = sweepable(method), usual_names(method)
    titles = {name: spec.label for name, spec in specs.items()}
    first = controls.choice("Vary", "vary", titles, usual[0])
    _range_slider(specs[first])
    del titles[first]
    usual_second = usual[-1] if first == usual[0] != usual[-1] else NOTHING
    second = controls.choice("And also", "and", {NOTHING: "Nothing else"} | titles, usual_second)
    varied = [specs[first]]
    if second != NOTHING:
        varied.append(specs[second])
        _range_slider(specs[second])
    controls.setting(SPLITS)
    with st.expander("Grid and validation"):
        for spec in varied:
            if not spec.choices:
                controls.setting(_count(spec))
        controls.parameters(Validation)
    with st.expander("Fixed settings"):
        controls.parameters(method, without=[first, second])
        for spec in _split_specs(varied):
            controls.setting(spec)
        controls.parameters(method, advanced=True, without=[first, second])
    return varied


def plan(varied: list[Parameter], dataset: Dataset, source: Source) -> Sweep:
    page = state.current()
    return Sweep(
        dataset,
        page.make(session.choices().method),
        [_axis(spec) for spec in varied],
        page.value(SPLITS),
        folds=page.make(Validation).folds,
        data_settings=off_default(Size(**source.options)) if source.kind == "catalogue" else {},
        **{spec.name: page.value(spec) for spec in _split_specs(varied)},
    )


def _split_specs(varied: list[Parameter]) -> list[Parameter]:
    """Those of the split's settings that apply: labels per class take the place of a share."""
    share, per_class, copies = (parameters_of(Splitter)[name] for name in (*LABELLINGS, "copies"))
    if any(spec.name in LABELLINGS for spec in varied):
        return [copies]
    return [per_class, copies] if state.current().value(per_class) else [share, per_class, copies]


def _axis(spec: Parameter) -> Axis:
    if spec.choices:
        return Axis.spanning(spec)
    if len(set(ends := _ends(spec))) == 1:
        raise InputError(f"The range of {spec.symbol} is one value. Move its ends apart.")
    return Axis.spanning(spec, ends, state.current().value(_count(spec)))


def _count(spec: Parameter) -> Parameter:
    """The setting for how many values of `spec` are tried."""
    name, label = f"{spec.name}_count", f"Most values of {spec.symbol}"
    help = "They are evenly spaced on the parameter's own scale, and rounded."
    usual = usual_count(spec, *usual_ends(spec))
    return Parameter(usual, label, help, low=2, high=MOST_VALUES, integer=True, name=name)


def _ends(spec: Parameter) -> tuple[float, float]:
    def parse(written: str) -> tuple[float, float]:
        ends = [spec.parse(end) for end in written.split(":")]
        if len(ends) != 2 or None in ends:
            raise InputError(f"{spec.name}_range must be written as LOW:HIGH.")
        return min(ends), max(ends)

    return state.current().read(f"{spec.name}_range", parse, usual_ends(spec))


def _range_slider(spec: Parameter) -> None:
    if spec.choices:
        return
    page, name, ends = state.current(), f"{spec.name}_range", _ends(spec)

    def store(ends: tuple[float, float]) -> None:
        page.set(name, ":".join(map(Parameter.spell, ends)))

    stops = sorted({*controls.stops(spec), *usual_ends(spec), *ends})
    binding = bound(f"tune {name}", ends, store)
    st.select_slider(f"Range of {spec.symbol}", stops, format_func=text.number, **binding)
