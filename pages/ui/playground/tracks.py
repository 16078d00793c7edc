"""Fits a slider's range to a run, from what is known before it starts."""

from collections.abc import Callable
from dataclasses import replace
from math import floor, log10
from weakref import WeakKeyDictionary

import numpy as np

from msgl_core.data.dataset import Dataset
from msgl_core.experiments.setup import Setup
from msgl_core.graph.plan import DEFAULT_NEIGHBOURS, MAX_EDGES
from msgl_core.metric.feasible.aligned import floor_limits
from msgl_core.parameters import Parameter, values_of
from pages.ui import controls
from pages.ui.slider import Track
from pages.ui.text import number

USUAL = {"mu": (1e-4, 100), "a": (0.01, 1e4), "gamma": (0.01, 100), "strength": (0.01, 100)}
"""A normalised Laplacian's eigenvalues are near 1, and so is whatever competes with them."""
SHARES_OF_A_LIMIT = (0.001, 0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
"""A floor acts as it nears its limit."""

_varying: WeakKeyDictionary[Dataset, int] = WeakKeyDictionary()


def fitted(spec: Parameter, setup: Setup) -> Track:
    """No stop of it is refused."""
    track = _FITS.get(spec.name, _whole)(spec, setup)
    if spec.default is not None and track.least <= spec.default <= track.most:
        return replace(track, stops=sorted({*track.stops, spec.default}))
    return track


def _whole(spec: Parameter, setup: Setup) -> Track:
    return _between(spec, spec.low, spec.high)


def _between(spec: Parameter, least: float, most: float, below: str = "", above: str = "") -> Track:
    least, most = max(least, spec.low), min(most, spec.high)
    low, high = USUAL.get(spec.name, (least, most))
    ends = [least, most] if spec.integer else []
    stops = {value for value in controls.stops(spec) if max(low, least) <= value <= min(high, most)}
    below, above = (below if least > spec.low else ""), (above if most < spec.high else "")
    return Track(sorted(stops.union(ends) if least <= most else ()), least, most, below, above)


def _floor(spec: Parameter, setup: Setup) -> Track:
    limit = _floor_limits(setup, values_of(setup.method).get("C"))[spec.name]
    if limit <= spec.low:
        return _whole(spec, setup)  # another setting is at fault, and says so
    most = min(_rounded_down(0.999 * limit, 3), spec.high)
    stops = {_rounded_down(share * limit, 2) for share in SHARES_OF_A_LIMIT}
    stops = {float(f"{value:.1g}") if value < 0.75 * limit else value for value in stops}
    within = sorted(value for value in stops if spec.low <= value <= most)
    why = f"Above {number(most)}, no start keeps every eigenvalue over ρ within the trace C."
    return Track(within, spec.low, most, above=why)


def _trace(spec: Parameter, setup: Setup) -> Track:
    has_room = (value for value in controls.stops(spec) if _floors_fit(setup, value))
    least = next(has_room, spec.high) if "rho" in values_of(setup.method) else spec.low
    return _between(spec, least, spec.high, below="A smaller trace leaves no room for ρ and ε.")


def _floors_fit(setup: Setup, trace: float) -> bool:
    return values_of(setup.method)["rho"] < _floor_limits(setup, trace)["rho"]


def _floor_limits(setup: Setup, trace: float | None) -> dict[str, float]:
    values, size = values_of(setup.method), _n_varying(setup.dataset)
    return floor_limits(size, trace or size, values.get("rho", 0), values.get("epsilon", 0))


def _n_varying(dataset: Dataset) -> int:
    if dataset not in _varying:
        features = dataset.features
        varies = np.fmax.reduce(features, axis=0) > np.fmin.reduce(features, axis=0)
        _varying[dataset] = max(int(varies.sum()), 1)
    return _varying[dataset]


def _neighbours(spec: Parameter, setup: Setup) -> Track:
    rows = len(setup.dataset.labels)
    return _between(spec, 1, min(rows - 1, max(MAX_EDGES // rows, DEFAULT_NEIGHBOURS)))


def _clusters(spec: Parameter, setup: Setup) -> Track:
    most = len(setup.dataset.labels) // 2
    return _between(spec, spec.low, most, above="More would leave clusters of a single row.")


def _per_class(spec: Parameter, setup: Setup) -> Track:
    labels = setup.dataset.labels
    most = int(np.bincount(labels[labels >= 0].astype(int), minlength=1).max()) - 1
    return _between(spec, 1, most, above="More would leave no row to test.")


def _share(spec: Parameter, setup: Setup) -> Track:
    target = setup.dataset.target
    rows = int(target.labelled.sum())
    least = (len(np.unique(target.strata[target.labelled])) + 0.5) / max(rows, 1)
    return _between(
        spec,
        float(f"{least:.3g}"),
        _rounded_down(max(1 - least, spec.low), 3),
        "Less would leave a class without a label.",
        "More would leave a class without a test row.",
    )


def _rounded_down(value: float, digits: int) -> float:
    unit = 10.0 ** (floor(log10(value)) - digits + 1)
    return float(f"{floor(value / unit + 1e-9) * unit:.{digits}g}")


_FITS: dict[str, Callable[[Parameter, Setup], Track]] = {
    "rho": _floor,
    "epsilon": _floor,
    "C": _trace,
    "neighbours": _neighbours,
    "n_clusters": _clusters,
    "per_class": _per_class,
    "share": _share,
}
