"""What is asked of the steps of a user's own method."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from msgl_core.errors import InputError
from msgl_core.graph.weights import metric_root
from msgl_core.kernels.spectral import Spectral
from msgl_core.methods.step import Step

ASYMMETRY = 1e-6  # of the largest entry: more than rounding leaves


def checked(steps: Iterable[Step], title: str, rows: int, features: int) -> Iterator[Step]:
    """The same steps, up to the first that cannot be used."""
    step = None
    for index, step in enumerate(steps if isinstance(steps, Iterable) else ()):
        if fault := _fault(step, features):
            raise InputError(f"Step {index} of {title}: {fault}.")
        if isinstance(step.kernel, Spectral):
            step.kernel.check(rows)
        yield step
    if not (step and step.stop):
        raise InputError(f"The steps of {title} must yield a Step with a stop as their last.")


def _fault(step: Any, size: int) -> str:
    if not isinstance(step, Step):
        return f"it must be a Step, not {type(step).__name__}"
    if not isinstance(step.notes, tuple):
        return "its notes must be a tuple"
    if not (step.kernel is None or hasattr(step.kernel, "apply")):
        return "its kernel must be a Kernel. Wrap a function in msgl_core.kernels.spectral.Spectral"
    if (metric := step.metric) is None:
        return ""
    if not isinstance(metric, np.ndarray) or metric.shape != (size, size):
        found = f"{type(metric).__name__} of shape {np.shape(metric)}"
        return f"its metric must be a {size} × {size} NumPy array, not {found}"
    if not np.isfinite(metric).all():
        return "its metric holds NaN or infinity"
    if not np.allclose(metric, metric.T, rtol=0, atol=ASYMMETRY * np.abs(metric).max(initial=0)):
        return "its metric must be symmetric. For a linear map A, give A.T @ A"
    try:
        metric_root(metric)
    except np.linalg.LinAlgError:
        return "its metric must be positive semi-definite, and has a negative eigenvalue"
    return ""
