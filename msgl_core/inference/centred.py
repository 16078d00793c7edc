"""The harmonic field, rebalanced in each piece of the graph to hold up under few labels."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from msgl_core.arrays import Array
from msgl_core.graph.graph import reciprocal
from msgl_core.inference.harmonic import HarmonicField

MOST_GAIN = 1e4
LEAST_MASS = 0.02  # of a class's share of the labels
ONSET = (0.6, 0.9)  # the shares of hidden rows between which centring sets in
FADING = 4  # the gain is also raised to (share of rows hidden)^FADING


class CentredField(HarmonicField):
    """Class c's share is (p_c / m_c) (m_c + s (f_c − m_c)), from its harmonic share f_c.

    With few labels f is nearly constant, with spikes at the labels, and the constant decides every
    row. So its mean m over the hidden rows is scaled to the labels' own shares p (Zhu's class mass
    normalisation), and the gain s gives what varies the labels' own spread. Both assume that the
    hidden rows hold every class, so both fade out as labels become plentiful.
    """

    combinatorial = True
    tolerance = 1e-4  # leaves shares good to three digits

    def influence(self, row: int) -> Array:
        if self.unreached[row] or not self._strength:
            return super().influence(row)
        pieces = self.graph.components
        others = (pieces == pieces[row]) & self._spread_to
        ratio, _, gain = (each[pieces[row]] for each in self._balance)
        mix = gain * (np.arange(len(pieces)) == row) + (1 - gain) * others / others.sum()
        return self._influence(mix) * (self.target.given @ ratio)

    def _scores(self, values: Array) -> Array:
        if not self._strength:
            return values
        ratio, mass, gain = (each[self.graph.components] for each in self._balance)
        return ratio * (mass + gain * (self._shares(values) - mass)) @ self._corners

    @cached_property
    def _balance(self) -> tuple[Array, Array, Array]:
        """For each piece of the graph: the classes' ratios p / m, their masses m, and the gain."""
        pieces, given, shares = self.graph.components, self.target.given, self._shares(self.values)
        of_labels, of_rest = self._means(self.target.labelled), self._means(self._spread_to)
        prior, mass = of_labels @ given, of_rest @ shares
        ratio = np.divide(
            prior, np.maximum(mass, LEAST_MASS * prior), out=np.ones_like(mass), where=prior > 0
        )
        ratio[~mass.any(axis=1)] = 1
        ratio **= self._strength
        wanted = of_labels @ np.square(given - prior[pieces]).sum(axis=1)
        found = of_rest @ np.square(ratio[pieces] * (shares - mass[pieces])).sum(axis=1)
        gain = np.clip(np.sqrt(wanted * reciprocal(found)), 1, MOST_GAIN)
        exponent = self._strength * np.mean(~self.target.labelled) ** FADING
        return ratio, mass, gain[:, None] ** exponent

    @cached_property
    def _strength(self) -> float:
        return float(np.interp(np.mean(~self.target.labelled), ONSET, (0, 1)))

    @cached_property
    def _corners(self) -> Array:
        return self.target.encode(np.arange(self.target.signal.shape[1] + 1))

    @property
    def _spread_to(self) -> Array:
        return ~self.target.labelled & ~self.unreached

    def _shares(self, values: Array) -> Array:
        """Barycentric coordinates, unclipped."""
        count = len(self._corners)
        return (1 + (count - 1) * values @ self._corners.T) / count

    def _means(self, rows: Array) -> csr_array:
        """(pieces, rows): takes the mean over these rows in each piece."""
        pieces = self.graph.components
        weights = rows * reciprocal(np.bincount(pieces, rows))[pieces]
        return csr_array((weights, pieces, np.arange(len(rows) + 1))).T
