"""How far to trust predictions: cross-validation on rows that resemble those to predict."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from msgl_core.arrays import Array
from msgl_core.data.copies import twins
from msgl_core.data.dataset import Dataset
from msgl_core.data.splits import Split
from msgl_core.experiments.predict.groups import Groups, shares_with_kin
from msgl_core.experiments.predict.prediction import decide, margins_of, sought_class
from msgl_core.messages import counted, listed, quoted
from msgl_core.methods.base import Method
from msgl_core.targets import Classes, Target
from msgl_core.work import Work

FOLDS = 5
ENOUGH_TESTS = 1000
"""With this many, the standard error is at most 1.6 points, and later folds are not run."""
UNEVEN = 1.5
"""Classes are uneven if the largest is more than this many times the smallest."""


@dataclass(frozen=True, eq=False)
class Estimate:
    """A method's estimates for labelled rows whose labels were withheld in turn."""

    target: Target
    truth: Array
    estimates: Array
    margins: Array | None
    notes: tuple[str, ...]
    threshold: float | None = None

    @property
    def predicted(self) -> Array:
        return decide(self.target, self.estimates, self.threshold)

    @property
    def error(self) -> float:
        return self.target.error(self.truth, self.predicted)

    @property
    def baseline_error(self) -> float:
        return self.target.error(self.truth, np.full(len(self.truth), self.target.baseline))

    @property
    def beats_baseline(self) -> bool:
        """Whether the gain over the best constant answer exceeds its standard error."""
        gains = self._losses(self.target.baseline) - self._losses(self.predicted)
        return bool(gains.mean() > gains.std() / np.sqrt(len(gains)))

    @property
    def confusion(self) -> Array:
        assert isinstance(self.target, Classes)
        return self.target.confusion(self.truth, self.predicted)

    @property
    def balanced_error(self) -> float | None:
        """The mean of the classes' own errors, if the classes are uneven."""
        if not isinstance(self.target, Classes):
            return None
        if self.target.counts.max() <= UNEVEN * self.target.counts[self.target.counts > 0].min():
            return None
        sizes = self.confusion.sum(axis=1)
        tested = sizes > 0
        recalls = self.confusion.diagonal()[tested] / sizes[tested]
        return 100 * (1 - float(recalls.mean()))

    @property
    def precision_recall(self) -> tuple[float, float]:
        """In %, for the sought class. Precision is NaN if no row is given that class."""
        sought = sought_class(self.target)
        flagged, real = self.predicted == sought, self.truth == sought
        hits = 100 * int(np.sum(flagged & real))
        return hits / (int(flagged.sum()) or np.nan), hits / (int(real.sum()) or np.nan)

    @property
    def auc(self) -> float:
        """The chance that a row of the sought class outranks one of the other."""
        sought = sought_class(self.target)
        real, ranks = self.truth == sought, rankdata(self.estimates[:, sought])
        if real.all() or not real.any():
            return np.nan
        return float((ranks[real].mean() - (real.sum() + 1) / 2) / (~real).sum())

    @property
    def coverage(self) -> float | None:
        """The percentage of true values that lie in their intervals."""
        if self.margins is None:
            return None
        return float(100 * np.mean(np.abs(self.predicted - self.truth) <= self.margins))

    def _losses(self, answers: Array | float) -> Array:
        return (
            (self.truth - answers) ** 2 if self.target.continuous else 1.0 * (self.truth != answers)
        )


def estimating(
    method: Method, dataset: Dataset, wanted: Array | None = None, groups: Groups | None = None
) -> Work[Estimate]:
    """`wanted` are the rows to predict, by default all blank ones. They are never counted."""
    target = dataset.target
    wanted = np.flatnonzero(~target.labelled) if wanted is None else wanted
    leaders = _leaders(dataset, wanted, groups)
    truth, estimates, margins = [], [], []
    for split in folds(target, leaders):
        fit = yield from method.run(method.problem(dataset, split.visible))
        truth.append(split.truth)
        estimates.append(fit.predictor.estimates[split.test])
        if (found := margins_of(split.target, fit)) is not None:
            margins.append(found[split.test])
    notes = []
    if copies := int(np.sum(leaders != np.arange(len(leaders)))):
        same = quoted(groups.name) if groups else "features"
        notes.append(
            f"The table has {counted(copies, 'labelled row')} with the same {same} as another. "
            "Such twins were held out together, so this is the error on rows that have none."
        )
    if isinstance(target, Classes):
        sizes = np.bincount(target.labels[np.unique(leaders[target.labelled])])
        if single := [dataset.class_names[code] for code in np.flatnonzero(sizes == 1)]:
            notes.append(f"Too small to split, so never tested: class {listed(single)}.")
    together = np.concatenate(margins) if margins else None
    return Estimate(target, np.concatenate(truth), np.vstack(estimates), together, tuple(notes))


def folds(target: Target, leaders: Array) -> Iterator[Split]:
    """Stratified folds in which each row goes where its leader does."""
    followers, tested = np.flatnonzero(leaders != np.arange(len(leaders))), 0
    for fold in target.hiding(followers).folds(FOLDS):
        yield (split := Split.holding_out(target, np.flatnonzero(np.isin(leaders, fold))))
        if (tested := tested + len(split.test)) >= ENOUGH_TESTS:
            return


def _leaders(dataset: Dataset, wanted: Array, groups: Groups | None) -> Array:
    """For each row, itself or a labelled twin that it is to be held out with.

    Twins are rows of one group, or else rows with equal features. They are parted only so often
    that tested rows have a labelled twin as often as wanted rows.
    """
    leaders, labelled = np.arange(len(dataset.labels)), np.flatnonzero(dataset.target.labelled)
    if dataset.adjacency is not None or not (
        groups or wanted.size or dataset.first_copies is not None
    ):
        return leaders
    kinds = groups.codes if groups else twins(dataset.features)
    among_labelled, among_wanted = shares_with_kin(kinds, labelled, wanted)
    parted = np.random.default_rng(0).random(2 * len(kinds)) * among_labelled < among_wanted
    first = np.zeros(len(parted), int)
    first[kinds[labelled[::-1]]] = labelled[::-1]
    joined = labelled[~parted[kinds[labelled]]]
    leaders[joined] = first[kinds[joined]]
    return leaders
