"""Segmentation, drawn onto a reel as it runs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import numpy as np

from msgl_core.arrays import Array
from msgl_core.errors import InputError
from msgl_core.experiments.matrix_views import metric_view
from msgl_core.images.segmentation import Segmenter, Segmenting
from msgl_core.memo import Memo
from msgl_core.methods.step import HistoryRow, Step
from msgl_core.plots import discs, history, weights
from msgl_core.plots.figure import Figure
from msgl_core.plots.pixels import figures
from msgl_core.plots.pixels.run import PixelRun
from msgl_core.targets import Classes

PHOTOGRAPH_SIDE = 600
METRIC_FRAMES = 4
REGIONS = Classes(np.empty(0, int), 0)
"""Makes the shared plots speak of percentages."""


@dataclass(eq=False)
class SegmentingRun(PixelRun):
    answer: tuple[Segmenting, Array] | None = None

    def work(self, memo: Memo) -> Iterator[None]:
        setup, began = self.setup, perf_counter()
        segmenter = setup.method
        assert isinstance(segmenter, Segmenter)
        shape, strokes = setup.original.shape, figures.strokes(setup.strokes)
        photograph = [figures.thumbnail(setup.picture, PHOTOGRAPH_SIDE)]

        def canvas(*tint: Any) -> Figure:
            hint = "Choose a number, and drag to scribble. Keys: arrows move, Space draws."
            moving = [*tint, *strokes]
            return figures.figure(
                "Regions", shape, photograph, moving, "", hint, brushes=figures.BRUSHES
            )

        try:
            problem = Segmenting(setup.picture, setup.scribbles)
        except InputError:
            self.reel.add_figures({"pixels": canvas()}, "", 0)
            self.verdict = "Scribble in at least two regions, each with its own number."
            return
        yield
        steps = list(segmenter.steps(problem))
        spreads = segmenter.spread(problem, steps[-1])
        yield
        seconds, learned = perf_counter() - began, len(steps) - 1
        self.rows = [HistoryRow.of(index, step) for index, step in enumerate(steps)]
        final = spreads[-1].scores.argmax(axis=0)
        unsettled = {
            learned + each.iteration: 100 * float(np.mean(each.scores.argmax(axis=0) != final))
            for each in spreads
        }
        progress = {
            "error": replace(
                history.changes(unsettled, REGIONS),
                title="Still to change",
                equation="against the last step",
                hint="The true regions are unknown. These pixels have yet to get their answer.",
            )
        }
        if learned:
            progress = {"convergence": history.convergence(self.rows, None)} | progress
        for index in np.unique(np.linspace(0, learned, METRIC_FRAMES).astype(int)).tolist():
            still = _metric_figures(steps[index], problem) | progress
            self.reel.add_figures({"pixels": canvas()} | still, f"Step {index} · learning M", index)
        for spread in spreads:
            tinted = canvas(figures.regions(spread.scores, problem.regions, shape))
            index = learned + spread.iteration
            self.reel.add_figures({"pixels": tinted} | still, f"Step {index} · spreading", index)
        self.answer, self.last_step = (problem, spreads[-1].scores), steps[-1]
        self.verdict = f"{len(problem.regions)} regions, in {seconds:.2g} s. {spreads[-1].stop}"

    def labels(self) -> Array:
        assert self.answer
        return self.answer[0].labels(self.answer[1])


def _metric_figures(step: Step, problem: Segmenting) -> dict[str, Figure]:
    assert step.metric is not None
    view = metric_view(step.metric, step)
    return {
        "weights": weights.of_metric(view, problem.feature_names),
        "discs": discs.of_metric(view),
    }
