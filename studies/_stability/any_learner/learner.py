"""Any scikit-learn estimator as a function from a sample and a seed to scores."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from mtl_models.internal import (
    KernelEstimator,
    Matrix,
    TaskEstimator,
    as_dense,
    is_precomputed,
    is_sparse,
)
from mtl_models.penalties import Penalty

from ..._certify.learners.base import parameters_called
from ..._certify.learners.wrappers import gives_scores, last_step
from ..._core.errors import InputError
from ..._data.limits import check_filling
from ..._linear.constants import Array

Index = NDArray[np.intp]


def usable_copy(model: Any) -> Any:
    """An unfitted copy of a model that gives scores, and takes no task ids from a column."""
    if not isinstance(model, BaseEstimator) or isinstance(model, Penalty):
        raise InputError(
            f"stability measures a scikit-learn estimator or pipeline, not {type(model).__name__}; "
            "a penalty goes into LinearMultiTaskClassifier or LinearMultiTaskRegressor"
        )
    last = last_step(model)
    name = type(last).__name__
    if not (is_classifier(model) or is_regressor(model)):
        raise InputError(
            f"{name} is neither a classifier nor a regressor, so it has no scores to put in a "
            "loss. A class of your own lists ClassifierMixin or RegressorMixin as its first base"
        )
    if is_classifier(model) and not gives_scores(model):
        raise InputError(
            f"{name} gives no scores: a loss needs its decision_function or its predict_proba"
        )
    if isinstance(last, KernelEstimator) and is_precomputed(last):
        raise InputError("stability moves rows of features: name a kernel, not a precomputed one")
    for part in (model, *model.get_params().values()):
        _refuse_patches(part)
    copy = clone(model)
    copy.set_params(**dict.fromkeys(parameters_called(copy, "task_column")))
    return copy


def _refuse_patches(part: Any) -> None:
    """Every fit is of a clone, which lacks the methods that were set on the object itself."""
    if isinstance(part, type) or not hasattr(part, "get_params"):
        return
    for name in vars(part).keys() - part.get_params().keys():
        if callable(getattr(type(part), name, None)):
            raise InputError(
                f"this {type(part).__name__} replaces `{name}` on the object itself, and the "
                "copies that are refitted would lose that. Replace it in a subclass"
            )


def learns_jointly(model: Any) -> bool:
    """Whether one fit, with ``tasks=``, learns all tasks. Our subclasses may hide it in **kw."""
    last = last_step(model)
    return isinstance(last, TaskEstimator) or has_fit_parameter(last, "tasks")


@dataclass(frozen=True)
class Fit:
    """One fitted model for all tasks, or one for each. A task is its position in `names`."""

    models: tuple[Any, ...]
    names: NDArray[Any]
    jointly: bool

    def scores(self, X: Matrix, task: Index) -> Array:
        """Each row's score or prediction in its task."""
        if self.jointly:
            return _scores(self.models[0], X, tasks=self.names[task])
        scores = np.empty(len(task))
        for position in np.unique(task):
            rows = np.flatnonzero(task == position)
            scores[rows] = _scores(self.models[position], X[rows])
        return scores


@dataclass(frozen=True)
class Learner:
    """An unfitted `model`, and the ids of the tasks in sorted order."""

    model: Any
    names: NDArray[Any]

    @property
    def classifies(self) -> bool:
        """Whether the labels are classes."""
        return bool(is_classifier(self.model))

    def fit(self, X: Matrix, labels: NDArray[Any], task: Index, seed: int) -> Fit:
        """Fit copies of the model, in which every ``random_state`` is `seed`."""
        model = clone(self.model)
        model.set_params(**dict.fromkeys(parameters_called(model, "random_state"), seed))
        if learns_jointly(model):
            ids = {_last_step_prefix(model) + "tasks": self.names[task]}
            return Fit((_fitted(model, X, labels, "the tasks", **ids),), self.names, jointly=True)
        models = []
        for position, name in enumerate(self.names.tolist()):
            rows = np.flatnonzero(task == position)
            models.append(_fitted(clone(model), X[rows], labels[rows], f"task {name!r}"))
        return Fit(tuple(models), self.names, jointly=False)

    def as_taken(self, X: Matrix) -> Matrix:
        """Sparse rows as an array, unless the model takes them as they are."""
        if not is_sparse(X) or get_tags(self.model).input_tags.sparse:
            return X
        who = f"{type(self.model).__name__}, which takes no sparse input,"
        check_filling(X, who, "use a model that takes it, such as LinearSVC")
        return as_dense(X)


def _last_step_prefix(model: Any) -> str:
    if not isinstance(model, Pipeline):
        return ""
    name, step = model.steps[-1]
    return f"{name}__{_last_step_prefix(step)}"


def _fitted(model: Any, X: Matrix, labels: NDArray[Any], where: str, **ids: Any) -> Any:
    try:
        with config_context(enable_metadata_routing=False):
            model.fit(X, labels, **ids)
    except ValueError as error:
        raise InputError(
            f"{type(last_step(model)).__name__} cannot be fitted on {len(labels):,} rows of "
            f"{where}: {error}"
        ) from error
    return model


def _scores(model: Any, X: Matrix, **ids: Any) -> Array:
    """A prediction, a decision value, or else the larger label's probability less the other's."""
    if ids and isinstance(model, Pipeline):  # which passes no keywords to its last step
        return _scores(model[-1], model[:-1].transform(X) if len(model) > 1 else X, **ids)
    name = type(last_step(model)).__name__
    try:
        if is_regressor(model):
            scores = model.predict(X, **ids)
        elif hasattr(model, "decision_function"):
            scores = model.decision_function(X, **ids)
        else:
            scores = np.diff(model.predict_proba(X, **ids), axis=1)
    except ValueError as error:
        raise InputError(f"{name} cannot score the test points: {error}") from error
    values = np.asarray(scores, dtype=np.float64).ravel()
    if len(values) != X.shape[0] or not np.isfinite(values).all():
        raise InputError(f"{name} does not give one finite score for each row")
    return values
