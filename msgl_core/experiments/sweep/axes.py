"""The values that one parameter takes in a sweep."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log10
from typing import Any

import numpy as np

from msgl_core.data.splits import Splitter
from msgl_core.errors import InputError
from msgl_core.experiments.study import LABELLINGS
from msgl_core.methods.base import Method
from msgl_core.parameters import Parameter, parameter_named, parameters_of

MOST_VALUES = 50
USUAL_COUNTS = range(6, 13)
USUAL_ENDS = {
    "share": (0.1, 0.9),
    "per_class": (1, 20),
    "P": (1, 6),
    "a": (0.1, 1e4),
    "gamma": (0.01, 10),
}
"""Where the ends of the allowed range are of little interest."""


@dataclass(frozen=True)
class Axis:
    spec: Parameter
    values: tuple[Any, ...]

    def __post_init__(self) -> None:
        _check_count(self.spec, len(self.values))
        for value in self.values:
            self.spec.check(value)

    @classmethod
    def parse(cls, spelling: str, method: type[Method]) -> Axis:
        """`a` for its usual values, `a=1,10,100`, `a=1:100`, or `a=1:100:5` for five values."""
        name, _, text = (part.strip() for part in spelling.partition("="))
        spec = parameter_named(name, sweepable(method), method.title)
        if not text:
            return cls.spanning(spec)
        if ":" not in text or spec.choices:
            return cls(spec, tuple(dict.fromkeys(spec.parse(v.strip()) for v in text.split(","))))
        low, high, *count = (part.strip() for part in text.split(":", 2))
        if "auto" in (low, high) or not all(part.isdecimal() for part in count):
            raise InputError(f"Write a range as {name}=LOW:HIGH or {name}=LOW:HIGH:COUNT.")
        ends = spec.parse(low), spec.parse(high)
        return cls.spanning(spec, ends, int(count[0]) if count else None)

    @classmethod
    def of(cls, name: str, values: Any, method: type[Method]) -> Axis:
        """These values, or those that a text spells."""
        if isinstance(values, str):
            return cls.parse(f"{name}={values}", method)
        spec = parameter_named(name, sweepable(method), method.title)
        return cls(spec, tuple(dict.fromkeys(np.array(values, object).flat)))

    @classmethod
    def spanning(
        cls, spec: Parameter, ends: tuple[float, float] | None = None, count: int | None = None
    ) -> Axis:
        """Values evenly spaced on the parameter's own scale, and rounded to be easy to read."""
        if spec.choices:
            return cls(spec, tuple(spec.choices))
        low, high = sorted(ends or usual_ends(spec))
        count = usual_count(spec, low, high) if count is None else count
        _check_count(spec, count)
        exact = np.geomspace(low, high, count) if spec.log else np.linspace(low, high, count)
        inner = [
            _rounded(value, gap) for value, gap in zip(exact[1:-1], np.diff(exact), strict=False)
        ]
        values = [round(v) if spec.integer else float(v) for v in [low, *inner, high]]
        return cls(spec, tuple(dict.fromkeys(values)))

    @property
    def name(self) -> str:
        return self.spec.name


def axes_of(
    given: str | Sequence[Axis | str] | Mapping[str, Any], method: type[Method]
) -> list[Axis]:
    if isinstance(given, Mapping):
        return [Axis.of(name, values, method) for name, values in given.items()]
    several = [given] if isinstance(given, str) else given
    return [Axis.parse(axis, method) if isinstance(axis, str) else axis for axis in several]


def sweepable(method: type[Method]) -> dict[str, Parameter]:
    """The method's parameters, the main ones first, and how many rows are labelled."""
    specs = sorted(parameters_of(method).values(), key=lambda spec: spec.advanced)
    specs += [parameters_of(Splitter)[name] for name in LABELLINGS]
    return {spec.name: spec for spec in specs}


def usual_names(method: type[Method]) -> list[str]:
    """What to sweep when the user has not said."""
    specs = {name: spec for name, spec in sweepable(method).items() if not spec.needs}
    favourites = (["P", "a"], ["gamma"], [name for name in specs if not specs[name].choices][:1])
    return next(names for names in favourites if specs.keys() >= set(names))


def usual_ends(spec: Parameter) -> tuple[float, float]:
    if spec.name in USUAL_ENDS:
        return USUAL_ENDS[spec.name]
    if spec.automatic and spec.log:  # those that adapt to the data stay within reach of 1
        return max(spec.low, 0.01), min(spec.high, 100)
    return spec.low, spec.high


def usual_count(spec: Parameter, low: float, high: float) -> int:
    """Enough for every whole number, decade or half decade, if that gives a handy number."""
    if spec.log:
        decades = round(log10(high / low))
        counts = [decades + 1, 2 * decades + 1, decades // 2 + 1]
    else:
        counts = [int(high - low) + 1] if spec.integer else []
    return next((n for n in counts if n in USUAL_COUNTS), 9)


def _rounded(value: float, gap: float) -> float:
    """With the fewest digits that keep it within a tenth of the gap to its neighbour."""
    candidates = (float(f"{value:.{digits}g}") for digits in range(1, 18))
    return next(near for near in candidates if abs(near - value) <= abs(gap) / 10)


def _check_count(spec: Parameter, count: int) -> None:
    if not 2 <= count <= MOST_VALUES:
        raise InputError(f"Give {spec.name} from 2 to {MOST_VALUES} different values, not {count}.")
