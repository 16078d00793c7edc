"""Which fields a table can afford, and on which of its rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from msgl_core.arrays import Array
from msgl_core.methods.auto.blend import Blend, ClassBlend, NumberBlend
from msgl_core.methods.auto.diffusion import DiffusionField
from msgl_core.methods.auto.fields import DirectField, Field, LandmarkField, LocalField
from msgl_core.methods.auto.propagation import Nodes, PropagationField, alternation
from msgl_core.methods.auto.recipes import Recipe
from msgl_core.methods.auto.search import Search, near_blocks
from msgl_core.methods.auto.setting import Setting
from msgl_core.methods.auto.warps import Combinations, Sample, Values
from msgl_core.metric.rows import stratified_sample
from msgl_core.problem import Problem
from msgl_core.targets import Target

FEWEST_REFERENCE_ROWS, REFERENCE_ROWS = 50, 1_000  # with fewer labels, hidden rows give spreads
ROWS_PER_COMBINED_FEATURE = 6
ROWS_FOR_ALL_GRAPHS = 120_000  # past `exact_rows`, graphs × rows stays under this, or one is kept
LANDMARK_WORK = 3e10  # labelled rows × landmarks²
LOCAL_WORK = 2e8  # rows × neighbours²
FEWEST_NEIGHBOURS = 24


class Plan:
    """Settings are searched for on `sample`, and the fields then take every label."""

    def __init__(self, problem: Problem, recipe: Recipe) -> None:
        self._recipe, self._table = recipe, problem.features
        self._hidden = np.flatnonzero(~problem.labelled)
        self._features = problem.features[problem.labelled]
        self._target = replace(problem.target, labels=problem.labels[problem.labelled])
        self._values = self._target.values
        self._blend = NumberBlend if self._target.continuous else ClassBlend
        self._sampled = stratified_sample(self._target.strata, recipe.search_rows)

        features = reference = self._features[self._sampled]
        groups = np.arange(features.shape[1])
        if recipe.whole_table:
            if len(features) < FEWEST_REFERENCE_ROWS:
                others = self._hidden[_sample(len(self._hidden), REFERENCE_ROWS)]
                reference = np.vstack([features, self._table[others]])
            if problem.groups is not None:
                groups = np.unique(problem.groups, return_inverse=True)[1]
        self.sample = Sample(features, self._values[self._sampled], reference, groups)

        n_labelled = len(self._features)
        self._exact = n_labelled <= recipe.exact_rows
        self._n_landmarks = min(recipe.most_landmarks, int(np.sqrt(LANDMARK_WORK / n_labelled)))
        affordable = int(np.sqrt(LOCAL_WORK / len(self._table)))
        self._n_neighbours = min(recipe.most_neighbours, max(FEWEST_NEIGHBOURS, affordable))
        # Hidden rows can tell little once labelled ones are as dense as they are.
        spreads = n_labelled <= recipe.search_rows and n_labelled < len(self._hidden)
        self._n_passed = min(len(self._hidden), recipe.graph_rows - n_labelled) * spreads
        self._alternates = spreads and recipe.whole_table and not self._target.continuous

    def searches(self) -> Iterator[Search]:
        recipe, sample = self._recipe, self.sample
        warp_of = cache(lambda kind: kind(sample))
        count, width = sample.features.shape
        for family in recipe.for_numbers if self._target.continuous else recipe.for_classes:
            if family.warp is not Combinations or count >= ROWS_PER_COMBINED_FEATURE * width > 0:
                yield Search(family, warp_of(family.warp), sample, self._blocks, recipe.tolerance)

    def preview(self, setting: Setting) -> Blend:
        """One field, which knows the sample alone."""
        field = DirectField(setting, self.sample.features, self.sample.values)
        rows = np.arange(len(self._sampled))
        return self._blend([field], [field.held_out(rows)], self._sampled_target, rows)

    def unchecked(self, field: Field) -> Blend:
        """One field, at the confidence that it has before any label is held out."""
        return self._blend([field], [self._values[:0]], self._target, np.arange(0))

    def alternation(self, settings: Sequence[Setting]) -> Iterator[PropagationField]:
        if self._alternates:
            nodes = Nodes(np.vstack([self._features, self._passed]), self._values, settings[0])
            yield from alternation(nodes, self.sample.groups)

    def blends(self, settings: Sequence[Setting], learned: Sequence[Field]) -> Iterator[Blend]:
        """The blend as each field joins it, starting with those `learned` already."""
        checked = np.arange(len(self._features))
        if not self._exact:
            checked = _sample(len(checked), self._recipe.checked_rows)
        fields, held_out = [], []
        for field in (*learned, *self._fields(settings)):
            fields.append(field)
            held_out.append(field.held_out(checked))
            yield self._blend(fields, held_out, self._target, checked)

    def notes(self) -> Iterator[str]:
        n_labelled = len(self._features)
        if n_labelled > len(self._sampled):
            yield (
                f"How to compare rows was learned from a sample of {len(self._sampled):,} of the "
                f"{n_labelled:,} labelled rows. The predictions use all of them."
            )
        if not self._exact:
            yield (
                f"The table is large, so each answer joins a broad trend, drawn through "
                f"{self._n_landmarks:,} rows, with its {self._n_neighbours} nearest labelled rows."
            )
        if 0 < self._n_passed < len(self._hidden):
            yield (
                f"Labels spread through a sample of {self._n_passed:,} of the "
                f"{len(self._hidden):,} rows without one."
            )

    @property
    def _passed(self) -> Array:
        """The hidden rows that labels travel through."""
        return self._table[self._hidden[_sample(len(self._hidden), self._n_passed)]]

    @cached_property
    def _blocks(self) -> list[Array]:
        return near_blocks(Values(self.sample)(self.sample.features), self._recipe.block_rows)

    @property
    def _sampled_target(self) -> Target:
        return replace(self._target, labels=self._target.labels[self._sampled])

    def _ranked(self, settings: Sequence[Setting]) -> list[Setting]:
        """By their shares in a blend of the sample's blocks."""
        features, values = self.sample.features, self.sample.values
        held_out, by_field = np.empty((len(settings), *values.shape)), {}
        for scores, setting in zip(held_out, settings, strict=True):
            for rows in self._blocks:
                field: Field = DirectField(setting, features[rows], values[rows])
                scores[rows] = field.held_out(np.arange(len(rows)))
            by_field[field] = setting
        rows = np.arange(len(values))
        blend = self._blend(list(by_field), list(held_out), self._sampled_target, rows)
        return [by_field[field] for field in blend.fields]

    def _fields(self, settings: Sequence[Setting]) -> Iterator[Field]:
        known = self._features, self._values
        if self._exact:
            yield from (DirectField(setting, *known) for setting in settings)
        else:
            landmarks = stratified_sample(self._target.strata, self._n_landmarks)
            n_graphs = np.clip(ROWS_FOR_ALL_GRAPHS // len(self._table), 1, self._recipe.most_graphs)
            for best in self._ranked(settings)[:n_graphs]:
                yield LandmarkField(best, *known, landmarks)
                yield LocalField(best, *known, self._n_neighbours, self._recipe.quick_search)
        if self._n_passed and not self._alternates:
            on_values = [setting for setting in settings[::-1] if type(setting.warp) is Values]
            for setting in on_values[: None if self._n_passed == len(self._hidden) else 1]:
                yield DiffusionField(setting, *known, self._passed)


def _sample(count: int, most: int) -> Array:
    return stratified_sample(np.zeros(count, dtype=int), most)
