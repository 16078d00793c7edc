"""Denoising, drawn onto a reel as it runs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import numpy as np

from msgl_core.arrays import Array
from msgl_core.experiments.matrix_views import FilterView, filter_view
from msgl_core.graph.graph import Graph
from msgl_core.images import patch_graph
from msgl_core.images.denoising import Denoiser, Denoising, FilterStep
from msgl_core.images.picture import Window, from_channels
from msgl_core.memo import Memo
from msgl_core.methods.step import HistoryRow
from msgl_core.plots import colours, discs, history, spectrum, weights
from msgl_core.plots.figure import Figure, line
from msgl_core.plots.pixels import figures
from msgl_core.plots.pixels.run import PixelRun
from msgl_core.targets import Numbers

PREVIEW_SIDE = 288
SPECTRUM_SIDE = 18
FILTER_FRAMES = 5
EDGE_REACH = 14  # a pixel's edges, their patches and their degrees depend on no farther pixel
LEVELS = Numbers(np.empty(0))
"""Makes the shared plots speak of RMSE."""


@dataclass(eq=False, kw_only=True)
class DenoisingRun(PixelRun):
    window: Window
    """The part that is shown."""
    _guide: tuple[Array, Window] | None = None

    def problem(self, memo: Memo) -> Denoising:
        setup, noise = self.setup, self.denoiser.noise
        key = "denoising", setup.original.digest, setup.noise, noise
        return memo(key, lambda: Denoising(setup.picture, noise), keep=2)

    def work(self, memo: Memo) -> Iterator[None]:
        """`memo` keeps the graphs, which a run with another P or μ reuses."""
        began, problem = perf_counter(), self.problem(memo)
        key = "tile", problem, self.window[0].start, self.window[1].start
        tile, inner = memo(key, lambda: problem.tile(self.window), keep=2)
        yield
        steps = self.denoiser.steps(problem)
        yield
        shown = np.unique(np.geomspace(1, len(steps), FILTER_FRAMES).round().astype(int) - 1)
        answers = {int(index): problem.filtered(tile, inner, steps[index]) for index in shown}
        seconds, last = perf_counter() - began, steps[-1]
        noisy = problem.picture[self.window].visible()
        first_pass = from_channels(tile.guided.guide[:, *inner]) * problem.noise
        self._guide = tile.guided.guide, inner
        self.rows = [
            HistoryRow.of(index, step, self._error(answers[index]) if index in answers else None)
            for index, step in enumerate(steps)
        ]
        still = self._still(noisy, last)
        progress = self._progress(answers, {"noisy": noisy, "first pass": first_pass})
        patch = _middle_graph(tile.guided.guide[:, *inner], last)
        views = [filter_view(steps[i].kernel.response, steps[i].kernel, patch) for i in answers]
        for (index, answer), view in zip(answers.items(), views, strict=True):
            row = self.rows[index]
            panels = self._pictures(noisy, answer, problem.noise) | still
            panels |= _kernel_figures(steps[index], view, views[0]) | progress
            cursor = [history.cursor(index, row.objective or 0)]
            panels["convergence"] = replace(panels["convergence"], moving=cursor)
            order = "pixels", "before", "removed", "pixels overview", "spectrum", "convergence"
            label = f"Step {index}" + (f" · {_psnr(row.error):.2f} dB" if row.error else "")
            ordered = {name: panels[name] for name in order if name in panels} | panels
            self.reel.add_figures(ordered, label, index)
        self.last_step, self.notes = last, (str(last.stop),)
        self.verdict = f"{problem.summary(last)} It took {seconds:.2g} s."
        if error := self.rows[-1].error:
            before = _psnr(self._error(noisy) or 0)
            self.verdict = f"PSNR {_psnr(error):.2f} dB, from {before:.2f}. {self.verdict}"

    def detail(self, name: str, step: int, row: int, problems: object) -> Any:
        """The edges of the pixel numbered `row`, as steps across and down, and shares."""
        if not (name == "edges" and self._guide and isinstance(self.last_step, FilterStep)):
            return None
        (guide, inner), width = self._guide, self.window[1].stop - self.window[1].start
        at = np.add(divmod(row, width), [inner[0].start, inner[1].start])
        if at[0] >= guide.shape[1]:
            return None
        (top, left), (bottom, right) = np.maximum(at - EDGE_REACH, 0), at + EDGE_REACH + 1
        around = guide[:, top:bottom, left:right]
        graph = patch_graph.patch_graph(around, self.last_step.metric.diagonal())
        rows, columns, shares = graph.shares(at[0] - top, at[1] - left)
        return {"across": columns + left - at[1], "down": rows + top - at[0], "shares": shares}

    @property
    def denoiser(self) -> Denoiser:
        assert isinstance(self.setup.method, Denoiser)
        return self.setup.method

    def _error(self, values: Array) -> float | None:
        """The RMSE in levels of 255, if the noise was added here."""
        if not self.setup.noise.added:
            return None
        clean = self.setup.original[self.window].visible()
        return float(255 * np.sqrt(np.mean(np.square(values - clean))))

    def _pictures(self, noisy: Array, answer: Array, noise: float) -> dict[str, Figure]:
        removed = figures.image(0.5 + (noisy - answer) / (6 * noise))
        hints = (
            "Point at a pixel to see its edges: a larger dot is a heavier one. Drag to zoom.",
            "Grey is nothing, and white is 3σ. Outlines here are detail that was lost.",
        )
        shape, result = answer.shape, figures.image(answer)
        return {
            "pixels": figures.figure(
                "After",
                shape,
                [],
                [result],
                "x = (1 − α) μ𝓛⁻¹y + α first pass",
                hints[0],
                edges=colours.LEARNED,
            ),
            "removed": figures.figure("Removed", shape, [], [removed], "y − x", hints[1]),
        }

    def _still(self, noisy: Array, step: FilterStep) -> dict[str, Figure]:
        used = [noisy.shape[2] > 1 or name != "colour" for name in patch_graph.FEATURES]
        names = np.array(patch_graph.FEATURES)[used].tolist()
        before = [figures.image(noisy)]
        panels = {
            "before": figures.figure(
                "Before", noisy.shape, before, [], "y", "All that learning sees."
            ),
            "metric": figures.metric_bars(names, step.metric.diagonal()[used]),
        }
        if (whole := self.setup.original).shape != noisy.shape[:2]:
            traces = [figures.thumbnail(whole, PREVIEW_SIDE), figures.frame(*self.window)]
            hint = "The framed part is shown at full size. Click to move it."
            panels["pixels overview"] = figures.figure(
                "Whole picture", whole.shape, traces, [], "", hint, pick=True
            )
        return panels

    def _progress(self, answers: dict[int, Array], others: dict[str, Array]) -> dict[str, Figure]:
        convergence = replace(
            history.convergence(self.rows, None),
            equation="‖x − y‖² + 2σ² div x − σ²",
            hint="Stein's estimate of the mean squared error. It needs no clean picture.",
        )
        if self.setup.noise.added:
            baselines = {name: self._error(values) or 0 for name, values in others.items()}
            error = history.error(self.rows, baselines, LEVELS)
            hint = "In levels of 255, against the picture before the noise was added."
        else:
            moved = {i: 255 * float(np.std(answer - answers[0])) for i, answer in answers.items()}
            error = history.changes(moved, LEVELS)
            hint = "With no clean picture, the error is unknown. This is how far the pixels moved."
        return {"convergence": convergence, "error": replace(error, hint=hint)}


def preview(shape: tuple[int, int], down: float, across: float) -> Window:
    """The window that is shown, centred as near as it can be to these shares of the picture."""
    spans = []
    for size, share in zip(shape, (down, across), strict=True):
        side = min(size, PREVIEW_SIDE)
        start = int(np.clip(share * size - side / 2, 0, size - side))
        spans.append(slice(start, start + side))
    return spans[0], spans[1]


def _psnr(error: float) -> float:
    return float(20 * np.log10(255 / error))


def _middle_graph(guide: Array, step: FilterStep) -> Graph:
    """That of a few pixels, whose every eigenvalue can be found at once."""
    top, left = (max(size - SPECTRUM_SIDE, 0) // 2 for size in guide.shape[1:])
    middle = guide[:, top : top + SPECTRUM_SIDE, left : left + SPECTRUM_SIDE]
    graph = patch_graph.patch_graph(middle, step.metric.diagonal())
    return Graph(graph.affinity.toarray() * np.outer(graph.root_degrees, graph.root_degrees), True)


def _kernel_figures(step: FilterStep, view: FilterView, first: FilterView) -> dict[str, Figure]:
    assert view.discs
    where = f"λ: of the middle {SPECTRUM_SIDE} × {SPECTRUM_SIDE} pixels."
    shared, (grid, response) = spectrum.of_filter(view, first), view.curve
    kept = line("kept: μ/g", grid, step.kernel.mu / response, colours.MAGENTA, hoverinfo="x+y")
    hint = f"Detail lies at low λ and is kept. Noise lies everywhere. {where}"
    rims = discs.of_kernel(view.discs, view.points[1])
    return {
        "spectrum": replace(shared, moving=[shared.moving[0], kept], hint=hint),
        "discs": replace(rims, hint=f"{rims.hint} {where}"),
        "beta": weights.of_kernel(step.kernel.beta),
    }
