"""What the predictions and their estimate amount to, in an analyst's words."""

from collections.abc import Iterator

import numpy as np
from scipy.stats import rankdata

from msgl_core.arrays import Array
from msgl_core.data.copies import FEWEST_COPIES
from msgl_core.data.dataset import Dataset
from msgl_core.experiments.predict.estimate import Estimate
from msgl_core.experiments.predict.prediction import Prediction, sought_class
from msgl_core.experiments.predict.question import Question
from msgl_core.messages import counted, listed, quoted

FEWEST_ROWS, SAMPLE_ROWS = 20, 1_000
NEARLY_ALWAYS = 0.98
USEFUL_AUC = 0.65


def percent(value: float) -> str:
    return "–" if np.isnan(value) else f"{value:.0f} %"


def predicted_counts(question: Question, labels: Array) -> dict[str, int]:
    names = question.dataset.class_names
    counts = np.bincount(labels[question.wanted], minlength=len(names))
    return dict(zip(names, counts.tolist(), strict=True))


def on_predictions(
    question: Question, prediction: Prediction, threshold: float | None
) -> Iterator[str]:
    labels, target, second = prediction.labels(threshold), prediction.target, question.second
    answers = labels[question.wanted]
    if not target.continuous and len(answers) >= FEWEST_ROWS and (answers == target.baseline).all():
        name = quoted(question.dataset.class_names[answers[0]])
        yield f"Every row is predicted as {name}, which is the commonest class."
    if second and (known := np.flatnonzero(second.labelled)).size:
        rows = question.rows_of(second)[known]

        def error(among: Array | slice) -> str:
            value = target.error(second.truth[known][among], labels[rows][among])
            return f"the {target.error_name} is {value:.3g}{target.unit}"

        yield (
            f"{second.name} has {counted(len(known), 'label')} of its own, which were not learned "
            f"from. Against them, {error(slice(None))}."
        )
        new = ~question.has_labelled_twin[rows]
        if 1 - new.mean() >= FEWEST_COPIES:
            rest = f"On the others, {error(new)}." if new.any() else "So that tests nothing new."
            yield f"Of those rows, {np.sum(~new):,} have the features of a labelled row. {rest}"
    if second and second.shifted:
        yield (
            f"In {listed(second.shifted, 3)}, {second.name} has numbers unlike the first file's, "
            "so the error may be far above any estimate. Check that their units agree."
        )


def on_estimate(question: Question, estimate: Estimate) -> Iterator[str]:
    """The warnings that belong beside the estimate."""
    dataset, target = question.dataset, estimate.target
    if not estimate.beats_baseline and estimate.threshold is None:
        constant = "the mean"
        if not target.continuous:
            constant = f"{quoted(dataset.class_names[int(target.baseline)])}, the commonest class"
        yield f"These predictions are no better than always answering {constant}."
        if (sought := sought_class(target)) is not None and estimate.auc >= USEFUL_AUC:
            yield (
                f"They do rank the rows (AUC {estimate.auc:.2f}): a lower threshold finds more of "
                f"those that are {quoted(dataset.class_names[sought])}."
            )
    columns = [*question.reading.encoding.categories]
    if len(columns) > 1 and (decisive := [columns[group] for group in decisive_columns(dataset)]):
        yield (
            f"The label can be told from {'each of ' if len(decisive) > 1 else ''}"
            f"{listed(decisive, 3)} alone. If that is known only afterwards, leave it out."
        )


def decisive_columns(dataset: Dataset) -> list[int]:
    """The columns, by group number, that nearly always give the label by themselves."""
    rows = np.flatnonzero(dataset.target.labelled)
    rows = np.random.default_rng(0).permutation(rows)[:SAMPLE_ROWS]
    if len(rows) < FEWEST_ROWS or dataset.groups is None or not dataset.groups.size:
        return []
    features, labels = dataset.features[rows], dataset.labels[rows]
    places = np.arange(features.shape[1]) + 1.0  # so that one-hot features add up to a code
    starts = np.flatnonzero(np.diff(dataset.groups, prepend=-1))
    columns = np.add.reduceat(np.nan_to_num(features) * places, starts, axis=1)
    if dataset.target.continuous:
        ranks, truth = rankdata(columns, axis=0), rankdata(labels)
        ranks, truth = ranks - ranks.mean(axis=0), truth - truth.mean()
        bound = NEARLY_ALWAYS * (truth @ truth) * np.sum(ranks**2, axis=0)
        return np.flatnonzero((truth @ ranks) ** 2 > bound).tolist()
    # In the order of such a column, the class changes only between its values or ranges.
    order = np.argsort(columns, axis=0, kind="stable")
    changes = np.diff(labels[order], axis=0) != 0
    ties = np.diff(np.take_along_axis(columns, order, axis=0), axis=0) == 0
    counts = np.bincount(labels)
    in_order = changes.sum(axis=0) - (np.count_nonzero(counts) - 1)
    by_value = np.where(ties.mean(axis=0) > 0.8, (changes & ties).sum(axis=0), len(rows))
    allowed = 2 * (1 - NEARLY_ALWAYS) * (len(rows) - counts.max())
    telling = len(rows) - counts.max() >= FEWEST_ROWS / 2
    return np.flatnonzero((np.minimum(in_order, by_value) <= allowed) & telling).tolist()
