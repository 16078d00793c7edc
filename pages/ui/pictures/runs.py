"""Starts the page's run, and offers what it can be taken away as."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from msgl_core.data.writing import to_csv
from msgl_core.errors import InputError
from msgl_core.experiments import archive, pictures
from msgl_core.experiments.pictures import PictureSetup
from msgl_core.images.files import encoded
from msgl_core.images.picture import Picture, Window
from msgl_core.memo import Memo
from msgl_core.methods.step import Step
from msgl_core.plots import replay
from msgl_core.plots.pixels.denoising import PREVIEW_SIDE, DenoisingRun
from msgl_core.plots.pixels.run import PixelRun
from msgl_core.plots.pixels.segmenting import SegmentingRun
from pages.ui import downloads, progress, session
from pages.ui.jobs import Ticket

WHOLE = "whole picture"
_samples_graphs = Memo()


@dataclass(eq=False)
class Export:
    share: float = 0.0
    file: bytes = b""

    def work(self, run: DenoisingRun, memo: Memo) -> Iterator[None]:
        problem, original = run.problem(memo), run.setup.original
        pixels = np.empty_like(original.pixels)
        for share in problem.whole(run.denoiser.steps(problem)[-1], pixels):
            self.share = share
            yield
        self.file = encoded(replace(original, pixels=pixels))


def start(setup: PictureSetup, window: Window, is_sample: bool) -> Ticket[Any]:
    """Identical runs on samples are computed once for all visitors."""
    run = DenoisingRun(setup, window=window) if setup.task == "denoise" else SegmentingRun(setup)
    key, memo = f"{setup.key} {window}", _graphs(is_sample)
    return session.submit("picture", key, run, lambda run: run.work(memo), shared=is_sample)


def download(ticket: Ticket[Any], is_sample: bool) -> None:
    """The button for the answer. A large picture is denoised whole only when asked."""
    run, memo = ticket.job.result, _graphs(is_sample)
    setup = run.setup
    name = pictures.file_stem(setup) + ".png"

    def labels() -> bytes:
        _last_step(run)
        return encoded(Picture(run.labels()[..., None]))

    def denoised() -> bytes:
        list((export := Export()).work(run, memo))
        return export.file

    if setup.task == "segment":
        downloads.button("Regions", labels, name)
    elif max(setup.original.shape) <= PREVIEW_SIDE:
        downloads.button("Denoised", denoised, name)
    elif not _whole(setup):
        st.button("Denoise it all", type="primary", on_click=_start_whole, args=(run, memo))


def watch_whole(setup: PictureSetup) -> None:
    def offer(export: Export) -> None:
        if export.file:
            name = pictures.file_stem(setup) + ".png"
            downloads.button("Download the whole picture", lambda: export.file, name)

    if ticket := _whole(setup):
        progress.watch(ticket, lambda export: (export.share, "Denoising it all…"), offer)


def export_menu(ticket: Ticket[Any], title: str) -> None:
    run = ticket.job.result
    files: dict[str, tuple[str, Callable[[], bytes | str]]] = {
        "Saved run, with its picture": (
            archive.SUFFIX,
            lambda: pictures.pack(run.setup, _last_step(run)),
        ),
        "Replay (HTML)": (".html", partial(replay.page, run, title)),
        "Python script": (".py", partial(pictures.script, run.setup)),
        "History (CSV)": ("-history.csv", partial(_history, run, title)),
    }
    with st.popover("Export", icon=":material/download:"):
        for label, (ending, make) in files.items():
            name = pictures.file_stem(run.setup) + ending
            downloads.button(label, make, name, key=f"picture {label}", stretch=True)


def _history(run: PixelRun, title: str) -> bytes:
    table = pd.DataFrame(map(asdict, run.rows)).rename(columns={"error": "rmse_in_levels"})
    return to_csv(table.assign(run=title))


def _graphs(is_sample: bool) -> Memo:
    return _samples_graphs if is_sample else st.session_state.setdefault("picture graphs", Memo())


def _whole(setup: PictureSetup) -> Ticket[Export] | None:
    """That of these settings. One of other settings pauses."""
    ticket = session.ticket(WHOLE)
    if ticket and ticket.key != setup.key:
        ticket.stopped = True
        return None
    return ticket


def _start_whole(run: DenoisingRun, memo: Memo) -> None:
    session.submit(WHOLE, run.setup.key, Export(), lambda whole: whole.work(run, memo), large=True)


def _last_step(run: PixelRun) -> Step:
    if run.last_step is None:
        raise InputError(run.verdict or "The run has not finished yet. Try again in a moment.")
    return run.last_step
