"""Cross-validation within the rows that will train."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

import mtl_models

from ..._core.progress import progress
from ..rows.scored import Array, Index
from .request import Request

FOLDS = 3
_MOST_ROWS = 1500  # of one task in one fit, which keeps the tuning cheaper than the training
_MOST_ENTRIES = 4e6  # in the Grams of all tasks; above it one fold is scored, and is large enough
_SOFTNESS = 0.1  # of the mean |score|
_TOL = 1e-3


class Folds:
    """The request's rows in random order within each task, and the fold of each.

    Attributes
    ----------
    index, task, fold, y : ndarray
        Each row's position, the number of its task, its fold and its label.
    costly : ndarray of bool
        The rows on which the models that need a solver are scored.
    """

    def __init__(self, request: Request) -> None:
        rng = np.random.default_rng([request.seed, FOLDS])
        rows = [rng.permutation(own) for own in request.rows]
        self.request, self.index = request, np.concatenate(rows)
        self.task = np.repeat(np.arange(len(rows)), [len(own) for own in rows])
        self.y = request.y[self.index]
        classes = np.unique(self.y, return_inverse=True)[1] * request.classifier
        by_class = self.task * (classes.max() + 1) + classes
        self._strata = by_class if request.balanced else self.task
        if request.groups is None:
            places = by_class.argsort(kind="stable").argsort()
        else:
            groups, group = np.unique(request.groups[self.index], return_inverse=True)
            owner = np.empty(len(groups))
            owner[group] = self.task
            places = (owner + rng.random(len(groups))).argsort().argsort()[group]
        self.fold = places % FOLDS
        large = request.many_classes or sum(len(own) ** 2 for own in rows) > _MOST_ENTRIES
        self.costly = self.fold < (1 if large else FOLDS)

    def risk(self, scores: Array, where: Any = slice(None), *, soft: bool = False) -> float:
        """The request's risk of these scores on some of the rows.

        If `soft`, a row near the boundary is part of an error. That tells apart models which make
        equally few.
        """
        request, f, y = self.request, scores[where], self.y[where]
        if request.risk == "auc":
            return _misranked(f, y, self.task[where])
        if not request.classifier:
            clipped = np.clip(f, *request.y_range or (-np.inf, np.inf))
            losses = np.abs(clipped - y) ** (2 if request.risk == "mse" else 1)
        elif request.many_classes:
            losses = f != y
        elif soft and f.any():
            losses = expit(-y * f / (_SOFTNESS * np.abs(f).mean()))
        else:
            losses = y * f <= 0
        counts = np.bincount(self._strata[where])
        return float((losses / counts[self._strata[where]]).sum() / np.count_nonzero(counts))

    def scores(self, model: Any, settings: Sequence[Mapping[str, Any]]) -> Array:
        """For each setting, the scores of the `costly` rows by fits that did not see them."""
        found = np.zeros((len(settings), len(self.y)))
        folds = np.unique(self.fold[self.costly])
        with progress("Folds", len(folds)) as advance:
            for fold in folds:
                train, test = [], []
                for task in range(len(self.request.rows)):
                    own = np.flatnonzero((self.task == task) & (self.fold != fold))[:_MOST_ROWS]
                    scored = np.flatnonzero((self.task == task) & (self.fold == fold))
                    if len(np.unique(self.y[own])) > 1:
                        train.append(own)
                        test.append(scored)
                    elif len(own):
                        found[:, scored] = self.y[own[0]]
                if any(map(len, test)):
                    scored = np.concatenate(test)
                    rows = self.index[np.concatenate(train)], self.index[scored]
                    found[:, scored] = _path(self.request, model, settings, *rows)
                advance()
        return found


def fit_each(
    request: Request, model: Any, settings: Sequence[Mapping[str, Any]], rows: Index
) -> list[Any]:
    """A rough fit of each setting."""
    model = clone(model).set_params(tol=_TOL, task_column=None)
    X, y, ids = request.X[rows], request.y[rows], request.task_ids[rows]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        if hasattr(model, "fit_path") and not request.many_classes:
            return list(model.fit_path(X, y, settings, tasks=ids))
        models = [clone(model).set_params(**setting) for setting in settings]
        if request.many_classes:
            models = list(map(mtl_models.OneAgainstRest, models))
        return [one.fit(X, y, tasks=ids) for one in models]


def _path(
    request: Request, model: Any, settings: Sequence[Mapping[str, Any]], train: Index, test: Index
) -> list[Array]:
    output = "decision_function" if request.classifier and not request.many_classes else "predict"
    X, ids = request.X[test], request.task_ids[test]
    return [getattr(one, output)(X, tasks=ids) for one in fit_each(request, model, settings, train)]


def _misranked(scores: Array, y: Array, task: Index) -> float:
    """One less the AUC, as a mean over the tasks that have both classes here."""
    shares = []
    for t in np.unique(task):
        low, high = (scores[(task == t) & (y == sign)] for sign in (-1, 1))
        if len(low) and len(high):
            shares.append(1 - np.searchsorted(np.sort(low), high).mean() / len(low))
    return float(np.mean(shares or [0.5]))
