"""Each learner joins an objective, a solver and a classifier."""

from msgl_core.methods.metric_learners.aligned import PGML
from msgl_core.methods.metric_learners.cone import PDCone

__all__ = ["PGML", "PDCone"]
