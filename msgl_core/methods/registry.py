"""Every method, in menu order. Pages, commands and tests all work from it. Plugins add to it."""

from msgl_core.errors import InputError
from msgl_core.methods.auto import Auto
from msgl_core.methods.base import Method
from msgl_core.methods.clustering import GraphClustering
from msgl_core.methods.fixed_kernel import FixedKernel
from msgl_core.methods.knn import KNN
from msgl_core.methods.metric_learners.aligned import PGML, SGML
from msgl_core.methods.metric_learners.cone import Cholesky, PDCone
from msgl_core.methods.metric_learners.diagonal import (
    DiagonalEntropy,
    DiagonalGradient,
    DiagonalNewton,
)
from msgl_core.methods.metric_learners.gmml import GMML
from msgl_core.methods.metric_learners.hbnb import HBNB
from msgl_core.methods.msgl import MSGL
from msgl_core.methods.no_learning import NoLearning
from msgl_core.methods.poisson import Poisson
from msgl_core.methods.references.forest import Forest
from msgl_core.methods.references.label_spreading import LabelSpreading
from msgl_core.methods.references.nca import NCA
from msgl_core.methods.references.svc import TunedSVC

_ALL: list[type[Method]] = [
    MSGL,
    Auto,
    PGML,
    SGML,
    PDCone,
    HBNB,
    Cholesky,
    GMML,
    DiagonalEntropy,
    DiagonalNewton,
    DiagonalGradient,
    Poisson,
    FixedKernel,
    GraphClustering,
    NoLearning,
    KNN,
    LabelSpreading,
    NCA,
    TunedSVC,
    Forest,
]
METHODS = {method.name: method for method in _ALL}

DEFAULT_PREDICTOR: type[Method] = Auto
"""What fills in blank labels when the user names no method."""


def method_named(name: str) -> type[Method]:
    if name.lower() not in METHODS:
        raise InputError(f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    return METHODS[name.lower()]
