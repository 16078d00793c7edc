"""Runs a visitor's sweep, shows it as it fills, and opens its cells on the home page."""

from functools import partial

import streamlit as st

from msgl_core.experiments.setup import Setup, Source
from msgl_core.experiments.sweep.findings import Findings, Place
from msgl_core.experiments.sweep.sweep import Sweep
from msgl_core.messages import counted
from msgl_core.plots import sweep as plots
from pages.ui import links, player, session, state, studies, text

SLOT = "sweep"
ROWS = (("validation_error", "test_error"), ("objective", "seconds"))
HEIGHT = 235
MOST_OBSTACLES = 6


def show(plan: Sweep, source: Source) -> None:
    public = source.kind == "catalogue"
    ticket = session.submit(SLOT, plan.key, plan, Sweep.run, shared=public)
    sweep = ticket.job.result
    varied = " × ".join(axis.spec.symbol for axis in sweep.axes)
    details = [varied, f"{len(sweep.places)} settings", counted(sweep.splits, "split")]
    if sweep.labelling:
        details.append(sweep.labelling)
    with st.container(horizontal=True, vertical_alignment="center"):
        studies.heading(sweep.title, details, sweep.fixed_settings)
        _opener(sweep, source)
        studies.download(sweep, SLOT)
    studies.watch(ticket, partial(_draw, source))


def _opener(sweep: Sweep, source: Source) -> None:
    """The keyboard's way to what a click on a cell does. It starts at the best one."""
    findings = Findings(sweep, text.number)
    best = findings.best[-1].place if findings.best else sweep.places[0]
    with st.popover("Open a run", icon=":material/play_circle:"):
        place = st.selectbox(
            "Setting", sweep.places, sweep.places.index(best), format_func=findings.title
        )
        if st.button("Open in the Playground", type="primary"):
            _open(sweep, source, place)


def _draw(source: Source, sweep: Sweep) -> None:
    findings = Findings(sweep, text.number)
    choice = [text.markdown(sentence) for sentence in findings.choice()]
    best = [f":orange[★] {sentence}" for sentence in choice[: len(findings.best)]]
    indifference = [f"**{text.markdown(sentence)}**" for sentence in findings.indifference()]
    st.markdown("  \n".join([" ".join([*best[-1:], *choice[len(best) :]]), *indifference]))
    for index, row in enumerate(ROWS):
        pair = [plots.of(findings, quantity) for quantity in row]
        if click := player.plots(pair, f"sweep-{index}", HEIGHT):
            place = plots.place_at(sweep, click["x"], click["y"])
            if place in findings.cells:
                _open(sweep, source, place)
    for kind, mark in (("failure", "✕ Infeasible"), ("relaxed", "△ Infeasible as posed")):
        reasons = findings.obstacles(kind)
        for reason in reasons[:MOST_OBSTACLES]:
            st.markdown(f":red[**{mark}.**] {text.markdown(reason)}")
        if len(reasons) > MOST_OBSTACLES:
            st.caption("The reason for each other cell is in its tooltip, and in the CSV.")
    if len(best) > 1:
        st.markdown("  \n".join(best[:-1]))


def _open(sweep: Sweep, source: Source, place: Place) -> None:
    state.switch("home", links.query(Setup(sweep.dataset, source, *sweep.at(place))))
