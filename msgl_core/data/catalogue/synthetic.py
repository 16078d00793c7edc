"""Generated datasets. Each is a noiseless pattern, blurred by Gaussian noise."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from msgl_core.arrays import Array
from msgl_core.data.catalogue.entry import SYNTHETIC, Entry
from msgl_core.data.dataset import Dataset
from msgl_core.parameters import parameter

GENERATED = "Generated here from a fixed seed, so no licence or credit applies."
_USELESS = 10
"""How many features of `needles` say nothing about the class."""


@dataclass(frozen=True)
class Size:
    """The controls of a generator."""

    rows: int = parameter(
        300, "Rows", "How many rows to generate.", low=10, high=200_000, log=True, integer=True
    )
    noise: float = parameter(0.2, "Noise", "At 1 the classes overlap heavily.", high=1)


@dataclass(frozen=True)
class Pattern:
    name: str
    title: str
    summary: str
    points: Callable[[Array, np.random.Generator], Array]
    """The noiseless features of rows with the given labels."""
    blur: float
    """The standard deviation of the noise at `noise=1`, where the classes overlap heavily."""
    class_names: tuple[str, ...]
    feature_names: tuple[str, ...] = ("x", "y")

    def generate(self, rows: int, noise: float) -> Dataset:
        random = np.random.default_rng(0)
        labels = random.permutation(rows) % len(self.class_names)
        points = self.points(labels, random)
        features = points + noise * self.blur * random.standard_normal(points.shape)
        about = f"{self.summary} {GENERATED}"
        return Dataset(self.name, features, labels, self.feature_names, self.class_names, about)


def _on_circle(turns: Array) -> Array:
    return np.column_stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)])


def _moons(labels: Array, random: np.random.Generator) -> Array:
    upper = _on_circle(random.uniform(0, 0.5, len(labels)))
    return np.where(labels[:, None] == 0, upper, np.array([1, 0.5]) - upper)


def _circles(labels: Array, random: np.random.Generator) -> Array:
    return _on_circle(random.random(len(labels))) / (1 + labels[:, None])


def _blobs(labels: Array, random: np.random.Generator) -> Array:
    return _on_circle(labels / 3) + random.normal(0, 0.2, (len(labels), 2))


def _needles(labels: Array, random: np.random.Generator) -> Array:
    useful = 2 * labels[:, None] - 1 + random.normal(0, 0.4, (len(labels), 2))
    return np.hstack([useful, random.standard_normal((len(labels), _USELESS))])


_PATTERNS = (
    Pattern(
        "moons", "Two moons", "Two interlocking half circles.", _moons, 0.6, ("upper", "lower")
    ),
    Pattern("circles", "Circles", "One ring inside another.", _circles, 0.4, ("outer", "inner")),
    Pattern("blobs", "Three blobs", "Three round clusters.", _blobs, 1.2, ("A", "B", "C")),
    Pattern(
        "needles",
        "Needles in a haystack",
        f"Two features that separate the classes, among {_USELESS} that are pure noise.",
        _needles,
        2.0,
        ("A", "B"),
        ("useful 1", "useful 2", *(f"noise {number + 1}" for number in range(_USELESS))),
    ),
)


def _spiral(rows: int, noise: float) -> Dataset:
    random = np.random.default_rng(0)
    along = (random.permutation(rows) + random.random(rows)) / rows
    turns = np.sqrt(0.25 + 6 * along)  # the arc's length grows as the square of the turns
    points = turns[:, None] * _on_circle(turns) + 0.3 * noise * random.standard_normal((rows, 2))
    about = f"The number to predict runs from 0 to 100 along a spiral. {GENERATED}"
    return Dataset("spiral", points, 100 * along, ("x", "y"), (), about)


def entries() -> list[Entry]:
    patterns = [Entry(p.name, p.title, SYNTHETIC, p.generate, generated=True) for p in _PATTERNS]
    return [*patterns, Entry("spiral", "Spiral (numbers)", SYNTHETIC, _spiral, generated=True)]
