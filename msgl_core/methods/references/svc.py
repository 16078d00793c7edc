"""scikit-learn's support vector classifier, tuned by a grid search."""

from functools import partial

import numpy as np
from scipy.special import softmax
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import SVC

from msgl_core.arrays import Array
from msgl_core.inference.predictor import Predictor
from msgl_core.methods.references.reference import FittedModel, Reference, labelled_rows
from msgl_core.methods.step import Step
from msgl_core.problem import Problem

PENALTIES = [0.1, 1, 10, 100]
GAMMAS = [0.003, 0.01, 0.03, 0.1, 0.3, 1]
FOLDS = 5
MAX_ROWS = 5_000  # the search takes minutes here, and grows with the square


class TunedSVC(Reference):
    """An RBF SVC whose C and γ are cross-validated on the labelled rows.

    Its class shares are a softmax of the margins, so they rank rows but are not calibrated.
    """

    name = "svc"
    title = "Tuned SVC"
    summary = "scikit-learn's RBF support vector classifier with a 5-fold grid search."

    def predictor(self, problem: Problem, step: Step) -> Predictor:
        features, labels = labelled_rows(problem, "The tuned SVC", MAX_ROWS)
        model = SVC(max_iter=10_000_000)
        note = "Too few labelled rows to cross-validate, so C and γ are scikit-learn's defaults."
        if folds := _folds(labels):
            grid = {"C": PENALTIES, "gamma": _gammas(features)}
            search = GridSearchCV(model, grid, cv=folds, refit=False).fit(features, labels)
            model.set_params(**search.best_params_)
            note = f"{len(folds)}-fold cross-validation chose C = {model.C}, γ = {model.gamma:.3g}."
        return FittedModel(problem, partial(_shares, model.fit(features, labels)), (note,))


def _gammas(features: Array) -> list[float]:
    """The usual grid, slid along where the table's width or units put it out of range."""
    natural = 1 / (features.var(axis=0).sum() or 1.0)
    return [gamma * (1 if 0.01 <= natural <= 2 else natural / 0.1) for gamma in GAMMAS]


def _folds(labels: Array) -> list[tuple[Array, Array]]:
    """Stratified folds. A class too small to appear in each of them is only ever trained on."""
    counts = np.bincount(labels)
    n_folds = min(FOLDS, int(np.sort(counts)[-2]))
    if n_folds < 2:
        return []
    rows = np.flatnonzero(counts[labels] >= n_folds)
    shuffled = StratifiedKFold(n_folds, shuffle=True, random_state=0)  # files are often sorted
    tests = (rows[test] for _, test in shuffled.split(rows, labels[rows]))
    return [(np.delete(np.arange(len(labels)), test), test) for test in tests]


def _shares(model: SVC, features: Array) -> Array:
    margins = model.decision_function(features)
    return softmax(np.outer(margins, [-1, 1]) if margins.ndim == 1 else margins, axis=1)
