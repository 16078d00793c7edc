"""Whether the floors ρ and ε bind, in words."""

from collections.abc import Iterator

import numpy as np

from msgl_core.metric.feasible.aligned import AlignedMetric

NOTICEABLE = 0.05  # of the mean weight C/K. M may rest on a lower floor, and hardly depends on it


def floor_notes(metric: AlignedMetric) -> Iterator[str]:
    weight = metric.trace / len(metric.matrix)
    least, smallest = NOTICEABLE * weight, metric.ends.min()
    if smallest - metric.rho > 0.01 * (weight - metric.rho):  # Frank-Wolfe only nears a face
        yield f"ρ does not bind: the discs' left ends stop at {smallest:.3g}."
    elif metric.rho < least:
        yield f"The discs come down to ρ, but it changes little below about {least:.2g}."
    else:
        yield f"ρ binds: it holds the discs' left ends up, at {smallest:.3g}."

    tree = np.triu(metric.floors) > 0
    if tree.any():
        edges, epsilon = np.abs(metric.matrix[tree]), metric.floors.max()
        held = f"{np.sum(edges < 1.01 * epsilon)} of the {len(edges)} edges that keep M connected"
        if edges.min() >= 1.01 * epsilon:
            yield f"ε does not bind: edges of {edges.min():.3g} or more keep M connected."
        elif epsilon < least:
            yield f"ε is reached by {held}, but changes little below about {least:.2g}."
        else:
            yield f"ε binds on {held}."
