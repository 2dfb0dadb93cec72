"""The bases that a ridge may use, and the search for its penalties."""

from functools import cache
from typing import Any

import numpy as np

from mtl_models import Basis, SharedRidge, SharedRidgeClassifier
from mtl_models.internal import (
    NO_PENALTY,
    BasisRidge,
    is_sparse,
    ridge_products,
    solve_ridge,
    with_ones,
)

from ..learners.ridge import RidgeLearner
from ..rows.scored import Array
from .folds import FOLDS, Folds
from .request import Request

_LANDMARKS = 60
_WIDTHS = (2.0,)  # the mean squared distance between two rows of a linear basis
_MOST_CLASSIFIER_WORK = 5e7  # tasks times features^3
_MOST_REGRESSION_WORK = 3e8
_RATIO = 4.0
_STEPS = range(-6, 8)  # the penalties are the ratio to the power of a step


def bases(request: Request) -> list[Basis]:
    """They depend on the reference rows and on the sizes alone. Sparse rows have none."""
    if is_sparse(request.X):
        return []
    X = request.X[request.reference]
    n_tasks = len(request.rows)
    width = request.X.shape[1]
    most = _MOST_CLASSIFIER_WORK if request.risk.classifier else _MOST_REGRESSION_WORK
    cheap = n_tasks * width**3 <= most
    if not len(X):
        return [Basis(np.zeros(width), np.ones(width))] if cheap else []
    standard = Basis.linear(X)
    candidates = []
    if cheap:
        candidates.append(standard)
        if not request.risk.classifier:
            candidates.append(Basis.linear(X, by_range=True))
    if n_tasks * _LANDMARKS**3 <= most:
        landmarks = np.random.default_rng(request.seed).permutation(X)[:_LANDMARKS]
        candidates += [standard.gaussian(landmarks, width) for width in _WIDTHS]
    return candidates


def best_ridge(folds: Folds, bases: list[Basis], *, shared: bool) -> tuple[RidgeLearner, Array]:
    """The best ridge in any of the `bases`, and its cross-validated scores."""
    trials = [search(folds, basis, shared=shared) for basis in bases]
    ridge, scores = min(trials, key=lambda trial: folds.risk(trial[1], soft=True))
    return RidgeLearner(ridge, folds.request.learner.settings, tuned=True), scores


def search(folds: Folds, basis: Basis, *, shared: bool) -> tuple[BasisRidge, Array]:
    """The best ridge that a descent on a grid finds, and its cross-validated scores."""
    request = folds.request
    n_tasks = len(folds.request.rows)
    features = with_ones(basis(request.X[folds.index]))
    centre = 0.0 if request.risk.classifier else folds.y.mean()
    parts = []
    for fold in range(FOLDS):
        test = folds.fold == fold
        train = features[~test], folds.y[~test] - centre, folds.task[~test]
        parts.append(
            (test, features[test], ridge_products(*train, n_tasks, balanced=request.risk.by_class))
        )
    # How many of the three penalties are searched.
    if shared:
        axes = 3
    elif request.risk.classifier:
        axes = 2
    else:
        axes = 1

    def penalties(steps: tuple[int, ...]) -> tuple[Any, ...]:
        return (*(_RATIO**step for step in steps), *(None, NO_PENALTY, None)[axes:])

    def scores(steps: tuple[int, ...]) -> Array:
        predictions = np.empty(len(folds.y))
        for test, rows, sums in parts:
            weights = solve_ridge(sums, *penalties(steps))[0]
            predictions[test] = np.einsum("ij,ij->i", rows, weights[folds.task[test]]) + centre
        return predictions

    risk = cache(lambda steps: folds.risk(scores(steps), soft=True))
    best = (0,) * axes
    before = None
    while best != before:
        before = best
        for axis in range(axes):
            for move in (1, -1):
                while best[axis] + move in _STEPS:
                    trial = (*best[:axis], best[axis] + move, *best[axis + 1 :])
                    if not risk(trial) < risk(best):
                        break
                    best = trial
    kind = SharedRidgeClassifier if request.risk.classifier else SharedRidge
    model = kind(basis, *penalties(best))
    model.set_params(class_weight="balanced" if request.risk.by_class else None)
    return model, scores(best)
