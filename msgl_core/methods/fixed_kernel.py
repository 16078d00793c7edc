"""The graph classifier with a kernel that is chosen, not learned."""

from collections.abc import Iterator
from functools import partial

from msgl_core.arrays import Array
from msgl_core.kernels.spectral import RESPONSES, Response, Spectral
from msgl_core.methods.base import GraphMethod
from msgl_core.methods.step import NOTHING_TO_LEARN, Step
from msgl_core.parameters import parameter
from msgl_core.problem import Problem

STRENGTHS = {"heat": 4.0, "regularised": 1000.0, "matern": 100.0}
"""The default t of the built-in responses. Any other has 1, and so is taken as it is."""


class FixedKernel(GraphMethod):
    """The harmonic solution for 𝓛 = g(tL), with any positive function g.

    g is a penalty, so it should grow with λ: the labels' covariance is 𝓛⁻¹.

    Parameters
    ----------
    response : str or callable, default="heat"
        "heat" is exp(tλ), "regularised" 1 + tλ, and "matern" (1 + tλ)². A function takes an array
        of eigenvalues in [0, 2], and returns as many positive numbers.
    strength : float, optional
        t. The default is 4, 1000 and 100 for those three, and 1 for any other.

    Attributes
    ----------
    transduction_, label_distributions_, graph_, notes_
        As in `Method`.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [8], [9], [10]], [0, -1, -1, -1, -1, 2]
    >>> FixedKernel(response=lambda x: 0.01 + x**1.5).fit(X, y).transduction_
    array([0, 0, 0, 2, 2, 2])

    References
    ----------
    Smola and Kondor, "Kernels and regularization on graphs", COLT 2003.
    """

    name = "fixed-kernel"
    title = "Fixed kernel"
    summary = "The graph classifier with a kernel of your choice, such as the heat kernel."

    response: str | Response = parameter(
        "heat",
        "Response",
        "The penalty g on each frequency. heat: exp(tλ). regularised: 1 + tλ. matern: (1 + tλ)².",
        choices=RESPONSES,
        accepts_function=True,
    )
    strength: float | None = parameter(
        None,
        "t · strength",
        "The response is evaluated at tλ. A larger t carries labels further.",
        low=0.01,
        high=1e4,
        log=True,
        automatic="4 for heat, 1000 for regularised, 100 for matern, otherwise 1",
    )

    def steps(self, problem: Problem) -> Iterator[Step]:
        if isinstance(self.response, str):
            function, strength = RESPONSES[self.response], STRENGTHS.get(self.response, 1.0)
        else:
            function, strength = self.response, 1.0
        kernel = Spectral(partial(_stretched, function, self.strength or strength))
        kernel.check(len(problem.labels))
        yield Step(phase="start", kernel=kernel, stop=NOTHING_TO_LEARN)


def _stretched(function: Response, strength: float, eigenvalues: Array) -> Array:
    return function(strength * eigenvalues)
