"""A fitted estimator's plots and replay, from the same figures as the pages."""

import html
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from msgl_core.data.dataset import LABELLED, TESTED, Dataset
from msgl_core.data.splits import Split, Splitter
from msgl_core.errors import InputError
from msgl_core.experiments.recording import Recording
from msgl_core.experiments.setup import Setup, Source
from msgl_core.messages import listed, quoted
from msgl_core.methods.estimator import Estimator
from msgl_core.methods.labels import hidden_rows, label_column
from msgl_core.methods.step import Fit
from msgl_core.plots import board, static
from msgl_core.plots.replay import page
from msgl_core.plots.run import Run
from msgl_core.threads import one_blas_thread

MAIN_PLOTS = 4
REPLAY_HEIGHT = 720
"""Until the page has fitted its frame to itself."""


@dataclass(frozen=True)
class Replay:
    """Shows itself in a notebook. It needs no network, and no running kernel."""

    page: str

    def save(self, path: str | Path) -> None:
        Path(path).write_text(self.page, "utf-8")

    def __repr__(self) -> str:
        return f"<Replay of {len(self.page) / 1e6:.1f} MB: show it in a notebook, or save it>"

    def _repr_html_(self) -> str:
        frame = f'width="100%" height="{REPLAY_HEIGHT}" style="border: 0" allowfullscreen'
        return f'<iframe title="Replay" {frame} srcdoc="{html.escape(self.page)}"></iframe>'


class _NoTest(Splitter):
    def __call__(self, dataset: Dataset) -> Split:
        return Split(dataset.target, np.empty(0, int), dataset.labels[:0])


def plot(model: Estimator, name: str | None = None, truth: ArrayLike | None = None) -> go.Figure:
    figures = board.last_figures(_watched(model, truth).recording)
    if name is None:
        return static.grid(list(figures.values())[1 : 1 + MAIN_PLOTS] or [figures["graph"]])
    if name not in figures:
        raise InputError(f"This fit has no plot {quoted(name)}. It has {listed(list(figures))}.")
    return static.to_plotly(figures[name])


@one_blas_thread()
def replay(model: Estimator, truth: ArrayLike | None = None) -> Replay:
    run = _watched(model, truth)
    return Replay(page(run, run.recording.setup.method.title))


@one_blas_thread()
def _watched(model: Estimator, truth: ArrayLike | None) -> Run:
    """A fit keeps only its last step, so its steps are taken again, once for all its plots."""
    check_is_fitted(model, "notes_")
    dataset, problem = model._dataset, model._problem
    setup = Setup(dataset, Source("file", dataset.name), model._learner, _NoTest())
    if truth is not None:
        setup = replace(setup, dataset=_with_truth(model, truth), splitter=Splitter())

    def watch() -> Run:
        run = Run(Recording(setup))
        list(run.work({setup.problem_key: copy(problem)}))
        if not _ends_as(model._fit, run.recording):
            raise InputError(
                "A plot takes the fit's steps again, and they now end elsewhere. Fit again if a "
                "function that the method uses has changed, and seed any randomness in `steps`."
            )
        return run

    return problem.shared(("watched", model._fit, setup.key), watch, keep=1)


def _ends_as(fit: Fit, recording: Recording) -> bool:
    view, step = recording.last_view, recording.last_step
    assert view
    pairs: list[tuple[Any, Any]] = [
        (fit.history[-1].step, view.step),
        (fit.step.objective, step.objective),
        (fit.step.metric, step.metric),
        (fit.predictor.estimates[view.sample.rows], view.picture.estimates),
    ]
    return all(
        a is b if a is None or b is None else np.allclose(a, b, equal_nan=True) for a, b in pairs
    )


def _with_truth(model: Estimator, truth: ArrayLike) -> Dataset:
    """The rows that were hidden in the fit become the test rows of a fixed split."""
    dataset = model._dataset
    labelled, given = dataset.target.labelled, label_column(truth)
    if len(given) != len(labelled):
        raise InputError(f"The fit had {len(labelled):,} rows, but truth has {len(given):,}.")
    if labelled.all() or not labelled.any():
        raise InputError("A test error needs a fit in which some labels, but not all, were hidden.")
    if dataset.target.continuous:
        labels = given.to_numpy(float)
    else:
        labels = pd.Index(model.classes_).get_indexer(given)
        if (unknown := (labels < 0) & ~hidden_rows(given, -1)).any():
            raise InputError(
                f"truth has a class that the fit lacks: {quoted(given[unknown].iloc[0])}."
            )
    whole = dataset.with_labels(np.where(labelled, dataset.labels, labels))
    return replace(whole, fixed_split=np.where(labelled, LABELLED, TESTED))
