"""A run that is watched: the history of its steps, and a `View` of as many as time allows."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from time import perf_counter, thread_time
from weakref import WeakValueDictionary

from msgl_core.arrays import Array
from msgl_core.errors import InputError
from msgl_core.experiments.evaluate import evaluate
from msgl_core.experiments.setup import Setup
from msgl_core.experiments.views import View, Viewer
from msgl_core.messages import worded
from msgl_core.methods.base import GraphMethod
from msgl_core.methods.no_learning import NoLearning
from msgl_core.methods.step import HistoryRow, Step
from msgl_core.parameters import parameters_of, values_of
from msgl_core.problem import Problem

MOMENTS = 500
"""The history holds every step up to this one. Later ones thin out geometrically, as views do."""
VIEWS = 24
HURRIED_VIEWS = 1 / 3
"""In a hurry, each view is four times as many steps in as the last."""
FREE_VIEWING_SECONDS = 0.6
"""Of CPU time. Past this, views may take no longer than the solver does."""
KEPT_STEP_FEATURES = 100
"""With more, the metrics of past steps would take too much memory to keep."""

_alive: WeakValueDictionary[str, Problem] = WeakValueDictionary()


class Recording:
    """Grows while `views` is iterated. Its memory grows with the logarithm of the step count."""

    def __init__(self, setup: Setup, ends_only: bool = False) -> None:
        """`ends_only` views just the first and the last step, which is far quicker."""
        self.setup, self.ends_only = setup, ends_only
        self.history: list[HistoryRow] = []
        self.last_step = Step(phase="start")
        self.viewed_steps: dict[int, Step] = {}
        """By number: all that have a view, or unless `keeps_steps` only the latest."""
        self.keeps_steps = setup.dataset.features.shape[1] <= KEPT_STEP_FEATURES
        self.first_view: View | None = None
        self.last_view: View | None = None
        self.predicted: Array | None = None
        """Every row's class code or value, as of the last view."""
        self.changes: dict[int, float] = {}
        """With no test rows, by step: the hidden rows' error against their first answers."""
        self.optimum: tuple[str, float] | None = None
        self.baselines: dict[str, float] = {}
        """Test errors to compare with, by name."""
        self.notes: tuple[str, ...] = ()
        self.seconds = 0.0
        """Learning and the last prediction, without the work done only for the plots."""

    def problem(self, problems: dict[str, Problem]) -> Problem:
        """`problems` keeps the latest between runs, so that retuning reuses its graph."""
        setup, key = self.setup, self.setup.problem_key
        if (problem := problems.get(key) or _alive.get(key)) is None:
            problems.clear()  # first, so that two large graphs are never held at once
            problem = _alive[key] = setup.method.problem(setup.dataset, setup.split.visible)
        for other in problems.keys() - {key}:
            problems.pop(other, None)
        return problems.setdefault(key, problem)

    def views(
        self, problems: dict[str, Problem], hurried: Callable[[], bool] = lambda: False
    ) -> Iterator[View | None]:
        """Runs the method, and yields after each step. Few steps get a view while `hurried()`."""
        dataset, method, split = self.setup.dataset, self.setup.method, self.setup.split
        began = perf_counter()
        problem = self.problem(problems)
        viewer = Viewer(dataset, split, problem, isinstance(method, GraphMethod))
        viewing, viewed, hidden = 0.0, 0, ~split.target.labelled
        for index, step in enumerate(method.checked_steps(problem)):
            self.seconds += (solved := perf_counter()) - began
            affordable = not self.ends_only and viewing < FREE_VIEWING_SECONDS + self.seconds
            view = None
            is_due = affordable and _is_due(index, viewed, VIEWS)
            is_due = is_due and (_is_due(index, viewed, HURRIED_VIEWS) or not hurried())
            if step.stop or not index or is_due:
                looked = thread_time()
                predictor = method.predictor(problem, step)
                predicted = self.predicted = split.target.decide(predictor.estimates)
                if step.stop:
                    self.seconds += perf_counter() - solved
                    notes = worded(step.notes + predictor.notes, dataset.feature_names)
                    self.notes = split.notes + notes
                view = self.last_view = viewer(index, step, predictor)
                self.viewed_steps = (self.viewed_steps if self.keeps_steps else {}) | {index: step}
                if not index:
                    self.first_view, self.optimum = view, method.optimum(problem)
                    self.baselines, first_answers = self._baselines(problem), predicted[hidden]
                if view.error is None and hidden.any():
                    change = split.target.error(first_answers, predicted[hidden])
                    self.changes = self.changes | {index: change}
                if index:  # the first view's work is mostly done once for all
                    viewing, viewed = viewing + thread_time() - looked, index
            self.last_step = step
            if view or _is_due(index, self.history[-1].step, MOMENTS):
                self.history.append(HistoryRow.of(index, step, view.error if view else None))
            yield view
            began = perf_counter()

    def _baselines(self, problem: Problem) -> dict[str, float]:
        dataset, split = self.setup.dataset, self.setup.split
        if not split.test.size or not split.target.labelled.any():
            return {}
        values = values_of(self.setup.method)
        plain = NoLearning(**{k: values[k] for k in parameters_of(NoLearning) if k in values})
        found = {split.target.baseline_name: split.baseline_error}
        with suppress(InputError):  # a table that this method takes may be too much for the graph
            found["no learning"] = problem.shared(
                ("no learning", plain.key), lambda: evaluate(plain, dataset, split, problem).error
            )
        return found


def _is_due(step: int, last: int, unthinned: float) -> bool:
    return (step - last) * unthinned > last
