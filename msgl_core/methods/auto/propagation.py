"""For few labels: spread them over a neighbour graph, learn a metric from the result, and repeat.

The graph's nodes are the labelled rows, then the hidden ones.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from msgl_core.arrays import Array
from msgl_core.graph.components import principal_axes
from msgl_core.graph.scatter import whitening
from msgl_core.graph.weights import Embedding
from msgl_core.methods.auto.fields import MOST_AXES, DirectField, Field
from msgl_core.methods.auto.setting import Setting
from msgl_core.methods.auto.spreading import FAR_LEAK, MutualPairs, Seeds, Spreading, cut, unit
from msgl_core.targets import Classes

NEIGHBOURS, DECAY = 8, 4.0
SHRINKAGES = (0.25, 0.03)  # of the within-class scatter, in the first alternation and later
MOST_ALTERNATIONS, LEAST_GAIN = 6, 0.05
FIRST_GRAPH = 0.1  # its edges stay, this faintly, in the later ones
DIRECT = 0.5  # the direct scores' weight in the start that uses them
VOTES = np.array([1, 2, 0.5])  # of the near, direct and far starts, were their cuts equal
CUT_FLOOR, CUT_POWER = 0.002, 4.0
MEANS, MEANS_TEMPERATURE = 0.5, 3.0
FOLDS = 5


@dataclass(frozen=True, eq=False)
class Nodes:
    features: Array
    classes: Array
    """One-hot, for the labelled nodes."""
    setting: Setting
    """Of the direct field, which scores the nodes without a neighbour graph."""

    @cached_property
    def seeds(self) -> Seeds:
        return self.seeds_at(np.arange(len(self.classes)))

    @cached_property
    def direct(self) -> Array:
        return self.direct_from(self.seeds)

    def seeds_at(self, rows: Array) -> Seeds:
        return Seeds(rows, self.classes[rows].astype(np.float32))

    def direct_from(self, seeds: Seeds) -> Array:
        field = DirectField(self.setting, self.features[seeds.rows], self.classes[seeds.rows])
        return field.scores(self.features).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Projection:
    """Distances between the features times `root`, whose total variance is 1."""

    root: Array
    variances: Array
    leverage = 0.0

    @property
    def metric(self) -> Array:
        return self.root @ self.root.T

    @property
    def importance(self) -> Array:
        return np.square(self.root).sum(axis=1) * self.variances


class PropagationField(Field):
    """Labels spread from up to three starts, and the one that cuts the fewest edges prevails.

    `first` is the field on the table as it is, if this one has a learned metric.
    """

    setting: Projection
    follows_chains = True

    def __init__(
        self, setting: Projection, nodes: Nodes, first: PropagationField | None = None
    ) -> None:
        self.setting, self._nodes, self._first = setting, nodes, first or self
        k = min(NEIGHBOURS, len(nodes.features) - 1)
        self._pairs = MutualPairs(nodes.features @ setting.root, Embedding(1.0), k, DECAY)
        weights = self._pairs.weights()
        self._edges: csr_array = weights
        self._graph = Spreading(weights + FIRST_GRAPH * first._edges if first else weights)
        self.node_scores, self.cut = self._propagate(nodes.seeds, nodes.direct)

    @property
    def agreement(self) -> float:
        """How often the direct field names the same class: 0 by chance, and 1 if always."""
        classes = self._nodes.classes
        same = self._nodes.direct.argmax(axis=1) == self.node_scores.argmax(axis=1)
        chance = 1 / np.count_nonzero(classes.any(axis=0))
        return float((same[len(classes) :].mean() - chance) / (1 - chance))

    @cached_property
    def separation(self) -> float:
        """Positive where the rows lie along curves or sheets, and the direct field cuts across.

        It is the log of how many times fewer edges this field cuts, less 1, fading with dimension.
        """
        first = self._first
        direct = cut(first._edges, self._nodes.direct, self._nodes.seeds)
        floor = 0.5 / len(first.node_scores)  # about two edges
        gain = np.log((direct + floor) / (first.cut + floor))
        return float(max(gain - 1, 0) * min(2 / first._pairs.dimension, 1) ** 2)

    def scores(self, features: Array) -> Array:
        return _indicators(self._around(features, self.node_scores))

    def held_out(self, rows: Array) -> Array:
        return _indicators(self._cross_validated[rows])

    def influence(self, features: Array) -> Array:
        """Of the linear stage: each label's potential at the row, as a share of them all."""
        sources = np.eye(len(self.node_scores), len(self._nodes.classes), dtype=np.float32)
        potentials = np.maximum(self._graph.solve_near(sources), 0)
        if self._first._graph.is_long:
            potentials += FAR_LEAK * self._first._graph.solve_far(sources)  # where near is nil
        weights = self._around(features, potentials)[0] + 1e-30
        return weights / weights.sum()

    def _around(self, features: Array, values: Array) -> Array:
        return self._pairs.average(features @ self.setting.root, values)[0]

    @cached_property
    def _cross_validated(self) -> Array:
        """On this graph, in folds. A class's only label is never held out."""
        classes = self._nodes.classes
        target, scores = Classes(classes.argmax(axis=1), classes.shape[1]), np.zeros(classes.shape)
        for fold in target.folds(FOLDS) if target.counts.max() > 1 else []:
            seeds = self._nodes.seeds_at(np.flatnonzero(target.hiding(fold).labelled))
            scores[fold] = self._propagate(seeds, self._nodes.direct_from(seeds))[0][fold]
        return scores

    def _propagate(self, seeds: Seeds, direct: Array) -> tuple[Array, float]:
        graph, first = self._graph, self._first._graph
        near = graph.potentials(seeds, graph.solve_near)
        settled = [
            graph.settle(near, seeds, hold_sizes=True),
            graph.settle(unit(near + DIRECT * unit(direct)), seeds),
        ]
        if first.is_long:
            settled.append(graph.settle(first.potentials(seeds, first.solve_far), seeds))
        cuts = np.array([cut(self._edges, scores, seeds) for scores in settled])
        votes = VOTES[: len(cuts)] / (cuts + CUT_FLOOR) ** CUT_POWER
        scores = np.tensordot(votes / votes.sum(), settled, 1)
        unreached = ~np.isin(graph.components, graph.components[seeds.rows])
        scores[unreached] = (direct[unreached] * direct.shape[1] - 1) / np.sqrt(direct.shape[1] - 1)
        if self._first is not self:
            weight = MEANS * max(1 - self.separation, 0)
            scores = (scores + weight * self._discriminant(scores, seeds)) / (1 + weight)
        return scores, float(votes @ cuts / votes.sum())

    def _discriminant(self, scores: Array, seeds: Seeds) -> Array:
        """Scores by distance from the classes' means, which reach rows that are badly joined."""
        shares, points = seeds.shares(scores), self._pairs.points - self._pairs.points.mean(axis=0)
        points = points @ whitening(points, shares, SHRINKAGES[-1])
        sizes = shares.sum(axis=0)
        means = shares.T @ points / np.maximum(sizes, 1e-30)[:, None]
        lengths, total = np.square(means).sum(axis=1), np.vdot(points, points)
        within = (total - sizes @ lengths + 1e-6 * total) / points.size or 1
        return unit(seeds.softmax((points @ means.T - lengths / 2) / (MEANS_TEMPERATURE * within)))


def alternation(nodes: Nodes, groups: Array) -> Iterator[PropagationField]:
    """The field on the table as it is, then on each graph that the last field's classes give.

    The metric is the inverse of the scatter within those classes. It ends when the cut settles.
    """
    variances, centred = nodes.features.var(axis=0), nodes.features - nodes.features.mean(axis=0)
    basis = _basis(centred, variances, groups)

    def projection(root: Array) -> Projection:
        return Projection(root / np.sqrt((centred @ root).var(axis=0).sum() or 1), variances)

    field = first = PropagationField(projection(basis), nodes)
    yield field
    for index in range(MOST_ALTERNATIONS):
        last, shrinkage = field.cut, SHRINKAGES[index > 0]
        root = basis @ whitening(centred @ basis, nodes.seeds.shares(field.node_scores), shrinkage)
        field = PropagationField(projection(root), nodes, first)
        yield field
        if field.cut + CUT_FLOOR > (1 - LEAST_GAIN) * (last + CUT_FLOOR):
            return


def _basis(centred: Array, variances: Array, groups: Array) -> Array:
    """The features, or a wide table's principal axes. A column's one-hot features count as one."""
    widest = np.zeros(groups.max() + 1)
    np.maximum.at(widest, groups, variances)
    scales = np.sqrt(widest / np.maximum(np.bincount(groups, variances), 1e-300))[groups]
    if len(scales) <= MOST_AXES:
        return np.diag(scales)
    return scales[:, None] * principal_axes(centred * scales, min(MOST_AXES, len(centred)))


def _indicators(scores: Array) -> Array:
    """Unit scores on the scale of one-hot labels."""
    count = scores.shape[1]
    return (1 + scores * np.sqrt(count - 1)) / count
