"""Cross-validation within the rows that will train."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.base import clone

import mtl_models
from mtl_models.internal import rough_fits

from ..._core.progress import progress
from ..rows.scored import Array, Index, ValidationRows
from .request import Request

FOLDS = 3
_MOST_ROWS = 1500  # of one task in one fit, which keeps the tuning cheaper than the training
_MOST_ENTRIES = 4e6  # in the Grams of all tasks; above it one fold is scored, and is large enough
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
        rows = [rng.permutation(index) for index in request.rows]
        self.request = request
        self.index = np.concatenate(rows)
        self.task = np.repeat(np.arange(len(rows)), [len(index) for index in rows])
        self.y = request.y[self.index]

        task_and_class = self.task
        if request.risk.classifier:
            classes = np.unique(self.y, return_inverse=True)[1]
            task_and_class = self.task * (classes.max() + 1) + classes
        strata = task_and_class if request.risk.by_class else self.task
        self._rows = ValidationRows(self.y, self.task, strata, request.many_classes)

        # The folds take turns within each class of a task, or among the groups of a task.
        tasks = request.data.tasks
        if tasks.groups is None and not request.shares_units:
            places = task_and_class.argsort(kind="stable").argsort()
        else:
            groups, group = np.unique(tasks._units[self.index], return_inverse=True)
            learninger = np.empty(len(groups))
            learninger[group] = self.task
            places = (learninger + rng.random(len(groups))).argsort().argsort()[group]
        self.fold = places % FOLDS
        large = request.many_classes or sum(len(index) ** 2 for index in rows) > _MOST_ENTRIES
        self.costly = self.fold < (1 if large else FOLDS)

    def risk(self, scores: Array, where: Any = slice(None), *, soft: bool = False) -> float:
        """The request's risk of these scores on some of the rows; see `Risk.validation_risk`."""
        return self.request.risk.validation_risk(scores[where], self._rows.take(where), soft=soft)

    def scores(self, model: Any, settings: Sequence[Mapping[str, Any]]) -> Array:
        """For each setting, the scores of the `costly` rows by fits that did not see them."""
        scores = np.zeros((len(settings), len(self.y)))
        folds = np.unique(self.fold[self.costly])
        with progress("Folds", len(folds)) as advance:
            for fold in folds:
                train = []
                test = []
                for task in range(len(self.request.rows)):
                    learning = np.flatnonzero((self.task == task) & (self.fold != fold))[
                        :_MOST_ROWS
                    ]
                    scored = np.flatnonzero((self.task == task) & (self.fold == fold))
                    if len(np.unique(self.y[learning])) > 1:
                        train.append(learning)
                        test.append(scored)
                    elif len(learning):
                        scores[:, scored] = self.y[learning[0]]
                if any(map(len, test)):
                    scored = np.concatenate(test)
                    rows = self.index[np.concatenate(train)], self.index[scored]
                    scores[:, scored] = _path(self.request, model, settings, *rows)
                advance()
        return scores


def fit_each(
    request: Request, model: Any, settings: Sequence[Mapping[str, Any]], rows: Index
) -> list[Any]:
    """A rough fit of each setting."""
    model = clone(model).set_params(tol=_TOL, task_column=None)
    X, y, ids = request.X[rows], request.y[rows], request.task_ids[rows]
    with rough_fits():
        if hasattr(model, "fit_path") and not request.many_classes:
            return list(model.fit_path(X, y, settings, tasks=ids))
        models = [clone(model).set_params(**setting) for setting in settings]
        if request.many_classes:
            models = list(map(mtl_models.OneAgainstRest, models))
        return [candidate.fit(X, y, tasks=ids) for candidate in models]


def _path(
    request: Request, model: Any, settings: Sequence[Mapping[str, Any]], train: Index, test: Index
) -> list[Array]:
    output = (
        "decision_function" if request.risk.classifier and not request.many_classes else "predict"
    )
    X, ids = request.X[test], request.task_ids[test]
    return [
        getattr(fitted, output)(X, tasks=ids)
        for fitted in fit_each(request, model, settings, train)
    ]
