"""Which figure goes in which panel, for one step of a run."""

from msgl_core.experiments.recording import Recording
from msgl_core.experiments.views import View
from msgl_core.methods.step import HistoryRow
from msgl_core.plots import discs, history, picture, predictions, spectrum, weights
from msgl_core.plots.figure import Figure, Trace

PANELS = ("discs", "spectrum", "convergence", "error", "predictions", "weights", "confidence")
"""In order. A run has those that it has something for, and the first four stand by the graph."""

Panels = dict[str, tuple[str, Figure]]
"""By panel: a figure, and a name for its kind. Figures of one kind can be laid over each other."""


def step_panels(recording: Recording, view: View) -> Panels:
    return _matrix_panels(recording, view) | _answer_panels(recording, view)


def history_figures(recording: Recording) -> dict[str, Figure]:
    """By kind. A run that changes its objective has one convergence figure for each."""
    rows, target = recording.history[:], recording.setup.split.target
    figures = {}
    if rows[0].error is None:
        if recording.changes:
            figures["changes"] = history.changes(recording.changes, target)
    elif _takes_steps(recording):
        figures["error"] = history.error(rows, recording.baselines, target)
    else:
        figures["error bars"] = history.error_bars(rows[0].error, recording.baselines, target)
    scored = [row for row in rows if row.objective is not None]
    for measure in dict.fromkeys(row.measure for row in scored):
        own = [row for row in scored if row.measure == measure]
        optimum = recording.optimum if measure == rows[0].measure else None
        figures[_convergence_kind(measure)] = history.convergence(own, optimum)
    return figures


def history_cursors(recording: Recording, row: HistoryRow) -> dict[str, tuple[str, list[Trace]]]:
    """By panel: the kind of figure, and the traces that mark this step on it."""
    if not _takes_steps(recording):
        return {} if row.error is None else {"error": ("error bars", [])}
    values = {
        "convergence": (_convergence_kind(row.measure), row.objective),
        "error": ("error", row.error),
    }
    if row.step in recording.changes:
        values["error"] = "changes", recording.changes[row.step]
    return {
        panel: (kind, [history.cursor(row.step, value)])
        for panel, (kind, value) in values.items()
        if value is not None
    }


def last_figures(recording: Recording) -> dict[str, Figure]:
    """By panel, the graph first: every figure that the run has, at its last step."""
    assert recording.last_view
    panels = step_panels(recording, recording.last_view)
    figures = {name: made for name, (_, made) in panels.items()}
    by_kind = history_figures(recording)
    for name, (kind, _) in history_cursors(recording, recording.history[-1]).items():
        figures[name] = by_kind[kind]
    graph = picture.figure(recording.setup, recording.last_view)
    return {"graph": graph} | {name: figures[name] for name in PANELS if name in figures}


def _matrix_panels(recording: Recording, view: View) -> Panels:
    first, metric, kernel = recording.first_view or view, view.metric, view.filter
    panels: Panels = {}
    if view.spectrum:
        start = first.spectrum or view.spectrum
        graph = spectrum.of_graph(view.spectrum, start, view.sample.thinned)
        panels["spectrum"] = "graph spectrum", graph
        if metric:
            both = spectrum.of_metric(metric, first.metric or metric, graph)
            panels["spectrum"] = "spectra", both
    if metric:
        kind = "metric discs" if metric.discs.radii.any() else "diagonal metric discs"
        panels["discs"] = kind, discs.of_metric(metric)
        names = recording.setup.dataset.feature_names
        panels["weights"] = "metric", weights.of_metric(metric, names)
    if kernel:
        kind = "filter" if kernel.beta is None else "polynomial"
        panels["spectrum"] = kind, spectrum.of_filter(kernel, first.filter or kernel)
        if kernel.discs:
            panels["discs"] = "kernel discs", discs.of_kernel(kernel.discs, kernel.points[1])
        if kernel.beta is not None and _takes_steps(recording):
            panels["weights"] = "beta", weights.of_kernel(kernel.beta)
    return panels


def _answer_panels(recording: Recording, view: View) -> Panels:
    setup, answers = recording.setup, view.answers
    target = setup.split.target
    panels: Panels = {}
    if answers.confusion is not None:
        clusters = None if target.labelled.any() else picture.answer_names(setup, view)
        matrix = predictions.confusion(answers.confusion, setup.dataset.class_names, clusters)
        panels["predictions"] = "confusion", matrix
    if answers.pairs is not None:
        panels["predictions"] = "pairs", predictions.against_truth(answers.pairs, target.baseline)
    if answers.confidence is not None and answers.confidence.any():
        panels["confidence"] = "confidence", predictions.confidence(answers.confidence)
    return panels


def _takes_steps(recording: Recording) -> bool:
    """A method with an objective does, even in a run that starts at its optimum."""
    last = recording.history[-1]
    return last.step > 0 or last.objective is not None or not recording.last_step.stop


def _convergence_kind(measure: str) -> str:
    return f"convergence of {measure}"
