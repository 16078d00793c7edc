"""Each learner joins an objective, a solver and a classifier."""
