"""What the cross-validation inside an estimator needs: a seed, the groups and the task ids."""

from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import is_classifier
from sklearn.metrics import check_scoring
from sklearn.model_selection import KFold, StratifiedKFold, check_cv
from sklearn.utils.metadata_routing import get_routing_for_object

from mtl_models.model_selection import TaskStratifiedKFold

from .wrappers import ask_with_tasks, innermost, last_step, parts, searches


def set_seeds(model: Any, seed: int) -> None:
    """Give `seed`, in place, to every part and every shuffling splitter that has none."""
    for part in parts(model):
        settings = part.get_params(deep=False)
        if settings.get("random_state", seed) is None:
            part.set_params(random_state=seed)
        splitter = settings.get("cv")
        if getattr(splitter, "shuffle", True) and getattr(splitter, "random_state", seed) is None:
            splitter.random_state = seed


def set_folds(
    model: Any, X: Any, y: NDArray[Any], tasks: NDArray[Any], groups: NDArray[Any] | None
) -> None:
    """Put its folds of these rows in the place of each splitter that reads groups or task ids.

    Most estimators with a ``cv`` have no other way to take them.
    """
    for part in list(parts(model)):
        splitter = part.get_params(deep=False).get("cv")
        if isinstance(splitter, str) or not hasattr(splitter, "split"):
            continue
        if "tasks" in signature(splitter.split).parameters:
            if getattr(splitter, "task_column", None) is not None:
                splitter.task_column = None  # the ids are no column of these rows
            part.set_params(cv=list(splitter.split(X, y, groups, tasks=tasks)))
        elif groups is not None and _reads_groups(splitter):
            part.set_params(cv=list(splitter.split(X, y, groups)))


def _reads_groups(splitter: Any) -> bool:
    """Those of scikit-learn say so, and warn of groups that they ignore."""
    if not type(splitter).__module__.startswith("sklearn."):
        return True
    return bool(get_routing_for_object(splitter).consumes("split", ["groups"]))


def spread_tasks(model: Any) -> None:
    """Give the searches around a multi-task model folds that each hold every task.

    The rows come task by task, so folds of consecutive rows would train without a whole task.
    """
    for search in searches(model):
        splitter = check_cv(search.cv)
        if type(splitter) in (KFold, StratifiedKFold) and not splitter.shuffle:
            search.set_params(cv=TaskStratifiedKFold(splitter.n_splits))


def scored_nothing(model: Any) -> bool:
    """Whether `model` is a fitted search that took its first setting, for want of any score."""
    search = last_step(model)
    return bool(searches(search)) and bool(np.isnan(getattr(search, "best_score_", 0)))


def set_task_scorers(model: Any, tasks: NDArray[Any]) -> None:
    """Let the searches around a multi-task model score it. They need the labels as a Series."""
    for search in searches(model):
        search.set_params(scoring=_TaskScorer(search.scoring, tasks))


@dataclass(frozen=True, eq=False)
class _TaskScorer:
    """A search's own `scoring`. The index of a fold's labels tells which rows it holds."""

    scoring: Any
    tasks: NDArray[Any]

    def __call__(self, model: Any, X: Any, y: Any, sample_weight: Any = None) -> Any:
        tasks = self.tasks[y.index]
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        scoring = self.scoring
        if scoring is None:
            score = getattr(innermost(model), "score", None)
            if score is not None and "tasks" in signature(score).parameters:
                return ask_with_tasks(model, "score", X, tasks, y=y, **weights)
            scoring = "accuracy" if is_classifier(model) else "r2"
        return check_scoring(model, scoring)(_KnowingTasks(model, tasks), X, y, **weights)


class _KnowingTasks:
    """A multi-task model that a scorer can ask about one fold without the ids."""

    def __init__(self, model: Any, tasks: NDArray[Any]) -> None:
        self._model = model
        self._tasks = tasks

    def __sklearn_tags__(self) -> Any:
        return self._model.__sklearn_tags__()

    def __getattr__(self, name: str) -> Any:
        attribute = getattr(self._model, name)
        if name not in ("predict", "predict_proba", "decision_function"):
            return attribute

        def method(X: Any) -> Any:
            return ask_with_tasks(self._model, name, X, self._tasks)

        method.__name__ = name  # a scorer reads it to know what kind of answer it has
        return method
