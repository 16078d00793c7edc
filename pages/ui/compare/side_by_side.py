"""Two methods on one split: their graphs, discs, spectra and mistakes."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import streamlit as st

from msgl_core.data.splits import Splitter
from msgl_core.errors import InputError
from msgl_core.experiments.compare.comparison import Comparison
from msgl_core.experiments.recording import Recording
from msgl_core.experiments.setup import Setup, Source
from msgl_core.parameters import parameters_of
from msgl_core.plots import board
from msgl_core.plots.figure import Figure, message
from msgl_core.targets import Classes
from pages.ui import links, player, progress, session, state, text
from pages.ui.compare import choosing
from pages.ui.compare.form import CompareForm

SLOT = "side by side"
PANELS = ("graph", "discs", "spectrum")
HEIGHT = 260


@dataclass(eq=False)
class Side:
    label: str
    recording: Recording
    panels: dict[str, Figure] = field(default_factory=dict)
    refusal: str = ""

    def work(self) -> Iterator[object]:
        try:
            yield from self.recording.views({})
        except InputError as refusal:
            self.refusal = str(refusal)
        else:
            self.panels = board.last_figures(self.recording)

    def figure(self, panel: str) -> Figure:
        if not self.panels:
            return message(self.label, "No result" if self.refusal else "Solving…")
        figure = self.panels.get(panel) or message(panel.capitalize(), "This method has none.")
        return replace(figure, title=f"{self.label}: {figure.title}")


def show(comparison: Comparison, form: CompareForm) -> None:
    with st.container(horizontal=True):
        pair = [
            choosing.entrant("First method", "first", comparison),
            choosing.entrant("Second method", "second", comparison, usual=1),
        ]
        dataset, page = choosing.dataset(comparison), state.current()
        seeds = replace(parameters_of(Splitter)["seed"], high=comparison.splits - 1)
        binding = page.bound("seed", seed := page.value(seeds))
        st.number_input(seeds.label, 0, comparison.splits - 1, width=140, **binding)
    assert dataset
    sources = {whole.digest: source for whole, source in form.load().values()}
    source = sources.get(dataset.digest, Source("file", dataset.name))
    splitter = replace(comparison.splitters[0], seed=seed)
    setups = [(each.label, Setup(dataset, source, each.method, splitter)) for each in pair]
    sides = [Side(label, Recording(setup)) for label, setup in setups]
    key = " ".join(f"{label} {setup.key}" for label, setup in setups)
    apart = any(session.has_long_steps(dataset, each.method) for each in pair)
    ticket = session.submit(SLOT, key, sides, _work, large=session.is_large(dataset), apart=apart)
    progress.watch(ticket, _progress, _draw)
    if dataset.digest in sources:
        with st.container(horizontal=True):
            for label, setup in setups:
                words = text.markdown(f"Open {label} in the Playground")
                links.playground(words, links.query(setup))


def _work(sides: list[Side]) -> Iterator[object]:
    for side in sides:
        yield from side.work()


def _progress(sides: list[Side]) -> tuple[float, str]:
    done = sum(bool(side.panels or side.refusal) for side in sides)
    return done / 2, f"{done} of 2 solved"


def _draw(sides: list[Side]) -> None:
    st.markdown(text.markdown(_verdict(sides)))
    for panel in PANELS:
        player.plots([side.figure(panel) for side in sides], f"side-{panel}", HEIGHT)


def _verdict(sides: list[Side]) -> str:
    if refusals := [f"{side.label}: {side.refusal}" for side in sides if side.refusal]:
        return " ".join(refusals)
    answers = (side.recording.predicted for side in sides if side.panels)
    guesses = [answer for answer in answers if answer is not None]
    if len(guesses) < 2:
        return "Solving…"
    labels, splits = [side.label for side in sides], [side.recording.setup.split for side in sides]
    if not all(isinstance(split.target, Classes) for split in splits):
        return " ".join(
            f"{label}: test {split.target.error_name} {split.error(guess):.4g}{split.target.unit}."
            for label, split, guess in zip(labels, splits, guesses, strict=True)
        )
    split = splits[0]
    first, second = (guess[split.test] != split.truth for guess in guesses)
    return (
        f"Mistakes among {len(split.test):,} test rows: {np.sum(first & second):,} by both, "
        f"{np.sum(first & ~second):,} by {labels[0]} alone, and "
        f"{np.sum(second & ~first):,} by {labels[1]} alone."
    )
