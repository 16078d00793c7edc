"""The part of a problem that a metric is learned from."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.stats import rankdata

from msgl_core.arrays import Array
from msgl_core.messages import counted
from msgl_core.methods.metric_learners.few_labels import MOST_SHRINKAGE, shrunk
from msgl_core.methods.step import Step
from msgl_core.metric.rows import MAX_CELLS, MAX_ROWS, Rows, stratified_sample
from msgl_core.problem import Problem

CHEAP_PAIRS = 150_000  # an automatic batch size keeps rows × batch size to this, …
LEAST_BATCH = 150  # … until it falls to here
BINS = 5  # of a numeric target, for the objectives that need classes


class Training:
    """Those columns, and as many rows as keep a step under a second. The seed is fixed."""

    def __init__(
        self, problem: Problem, columns: Array, batch_size: int | None, scarcity: float
    ) -> None:
        self._problem, self._columns = problem, columns
        most = min(MAX_ROWS, MAX_CELLS // len(self._columns))
        labelled, hidden = np.flatnonzero(problem.labelled), np.flatnonzero(~problem.labelled)
        labels, continuous = problem.labels[labelled], problem.target.continuous
        codes = _bins(labels) if continuous else labels
        kept = stratified_sample(codes, most)
        some_hidden = hidden[stratified_sample(np.zeros_like(hidden), most // 2)]
        self.rows = Rows(
            problem.features[np.ix_(labelled[kept], self._columns)],
            codes[kept],
            problem.n_classes or BINS,
            problem.gamma,
            numbers=labels[kept] if continuous else None,
            hidden=problem.features[np.ix_(some_hidden, self._columns)],
            hidden_left_out=len(hidden) - len(some_hidden),
            batch_size=batch_size or max(LEAST_BATCH, CHEAP_PAIRS // len(kept)),
            scarcity=scarcity,
        )

    def applied(self, step: Step) -> Step:
        """With M shrunk, and over all columns. A constant one gets the least weight allowed."""
        if share := MOST_SHRINKAGE * self.rows.scarcity:
            assert step.metric is not None
            step = replace(step, metric=shrunk(step.metric, share))
        size = self._problem.features.shape[1]
        if len(self._columns) == size:
            return step
        metric, scalers = (step.rho or 0.0) * np.eye(size), np.ones(size)
        metric[np.ix_(self._columns, self._columns)] = step.metric
        if step.scalers is None:
            return replace(step, metric=metric)
        scalers[self._columns] = step.scalers
        return replace(step, metric=metric, scalers=scalers)

    def notes(self) -> Iterator[str]:
        used, labelled = len(self.rows.labels), self._problem.labelled.sum()
        if used < labelled:
            yield (
                f"The metric is learned from a sample of {used:,} of the {labelled:,} labelled "
                "rows, and its objective is that sample's. Predictions use every row."
            )
        if share := MOST_SHRINKAGE * self.rows.scarcity:
            yield (
                f"Labels are few, so M is {100 * share:.2g} % identity. The objective and any "
                "floors apply to the learned part."
            )
        if (count := len(self.rows.batches)) > 1:
            yield f"The objective pairs each row with those of its own batch, one of {count}."
        if constant := self._problem.features.shape[1] - len(self._columns):
            yield f"M leaves out {counted(constant, 'constant column')}."
        if len(self._columns) == 1:
            yield "With one feature the metric is a single number, so there is little to learn."


def _bins(numbers: Array) -> Array:
    """Codes of up to `BINS` ranges with about as many rows each. Equal numbers share one."""
    return ((rankdata(numbers) - 0.5) * BINS // len(numbers)).astype(int)
