"""Questions about a finished run: why an answer, which labels look wrong, what to label next."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from msgl_core.arrays import Array
from msgl_core.data.scaling import AdaptiveScaler
from msgl_core.errors import InputError
from msgl_core.graph.builders import LocalPairs
from msgl_core.graph.graph import Graph
from msgl_core.graph.weights import Embedding
from msgl_core.inference.hidden_block import HiddenBlock
from msgl_core.inference.predictor import Linear, Predictor
from msgl_core.kernels.polynomial import Polynomial
from msgl_core.methods.step import Fit
from msgl_core.problem import LOCAL_DECAY, Problem
from msgl_core.work import Work

if TYPE_CHECKING:
    from msgl_core.methods.base import Method

FOLDS = 5
SAMPLE_ROWS = 1_500  # of each kind, labelled and hidden
CANDIDATE_CELLS = 600_000  # candidates × rows
NEIGHBOURS = 10
SHIFT = 0.02
LEAST_DOUBT = 0.2  # a confident answer far from every label may still be wrong
NOISE = 0.1  # of a new label, beside the field's mean variance


def explain(problem: Problem, predictor: Predictor, row: int) -> pd.DataFrame:
    """Each labelled `row`, its `weight` in this row's score, and its `share` of those above 0."""
    if not isinstance(predictor, Linear):
        raise InputError("This method's answers are not weighted sums of labels. Use Auto or MSGL.")
    if not 0 <= row < len(problem.labels):
        raise InputError(f"There is no row {row}: they run from 0 to {len(problem.labels) - 1}.")
    rows = np.flatnonzero(problem.labelled)
    weights = 1.0 * (rows == row) if problem.labelled[row] else predictor.influence(row)[rows]
    shares = np.maximum(weights, 0) / (np.maximum(weights, 0).sum() or 1)
    frame = pd.DataFrame({"row": rows, "weight": weights, "share": shares})
    return frame.sort_values("weight", ascending=False, kind="stable", ignore_index=True)


def suspects(method: Method, problem: Problem, fit: Fit) -> Work[pd.DataFrame]:
    """Each labelled `row`, the `likelier` answer without its label, and the `doubt`, highest first.

    For classes, the doubt is the best other class's share less the given one's, so it is positive
    where the other labels disagree. For numbers it is the residual, in standard deviations.
    """
    target = problem.target
    held_out = getattr(fit.predictor, "leave_one_out", None)
    if held_out is None:
        held_out = target.given
        for fold in target.folds(FOLDS):
            held_out[fold] = (yield from method.run(problem.hiding(fold))).predictor.estimates[fold]
    rows = target.splittable()
    estimates, given = held_out[rows], target.given[rows]
    if target.continuous:
        doubt = np.abs(estimates - given)[:, 0] / (given.std() or 1)
    else:
        doubt = (estimates - given).max(axis=1) - (estimates * given).sum(axis=1)
    frame = pd.DataFrame({"row": rows, "likelier": target.decide(estimates), "doubt": doubt})
    return frame.sort_values("doubt", ascending=False, kind="stable", ignore_index=True)


def suggest(problem: Problem, fit: Fit, count: int, among: Array | None = None) -> Array:
    """Hidden rows to label, each the one that most lowers the variance of the doubtful rows.

    The variance is that of a Gaussian field with precision (L + τI)², given the labelled rows and
    those already chosen. Labelling j lowers row i's by C_ij² / (C_jj + σ²).
    """
    random, hidden = np.random.default_rng(0), ~problem.labelled
    askable = hidden if among is None else hidden & among
    rows, graph = _review_graph(problem, askable, random)
    unknown = rows[hidden[rows]]
    most = max(CANDIDATE_CELLS // len(rows), 3 * count)
    candidates = random.permutation(np.flatnonzero(askable[unknown]))[:most]
    if not candidates.size or count < 1:
        return np.empty(0, int)
    block = HiddenBlock(graph, Polynomial(np.array([2 * SHIFT, 1]), SHIFT**2), hidden[rows])
    covariance = block.solve((np.arange(len(unknown))[:, None] == candidates).astype(float))
    doubt = np.ones(len(unknown))
    if not problem.target.continuous:
        second, first = np.sort(fit.predictor.estimates[unknown], axis=1)[:, -2:].T
        doubt = LEAST_DOUBT + rankdata(second - first) / len(unknown)
    noise = NOISE * covariance[candidates, np.arange(len(candidates))].mean()
    chosen: list[int] = []
    for _ in range(min(count, len(candidates))):
        variances = covariance[candidates, np.arange(len(candidates))] + noise
        gains = doubt @ np.square(covariance) / variances
        gains[chosen] = -np.inf
        chosen.append(best := int(gains.argmax()))
        column = covariance[:, best]
        covariance = covariance - np.outer(column, column[candidates] / variances[best])
    return unknown[candidates[chosen]]


def _review_graph(
    problem: Problem, askable: Array, random: np.random.Generator
) -> tuple[Array, Graph]:
    """A network as it is, or the neighbour graph of a sample of a table's rows, and those rows."""
    if problem.adjacency is not None:
        return np.arange(len(askable)), problem.graph()
    kinds = (np.flatnonzero(kind) for kind in (problem.labelled, askable))
    rows = np.sort(np.concatenate([random.permutation(kind)[:SAMPLE_ROWS] for kind in kinds]))
    embedding, k = Embedding(1.0), min(NEIGHBOURS, len(rows) - 1)
    points = AdaptiveScaler(problem.features[rows])(problem.features[rows])
    return rows, Graph(LocalPairs(points, embedding, k, LOCAL_DECAY))
