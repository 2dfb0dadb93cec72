"""Any scikit-learn estimator as a learner of several tasks."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import has_fit_parameter

from mtl_models.internal import as_csr, as_dense, index_tasks, is_sparse, rows_by_task

from ..._core.errors import InputError
from ..._data.limits import check_filling
from ..rows.scored import Array

_LEAST_SCORE = 1e-12  # a score of 0 counts as an error, and a tie of votes need not be one


def last_step(model: Any) -> Any:
    """The estimator itself, or the one at the end of a pipeline."""
    return last_step(model[-1]) if isinstance(model, Pipeline) else model


def takes_tasks(model: Any) -> bool:
    """Whether one fit, with ``tasks=``, learns all tasks."""
    return has_fit_parameter(last_step(model), "tasks")


def gives_scores(model: Any) -> bool:
    return any(hasattr(last_step(model), name) for name in ("decision_function", "predict_proba"))


def _fit(model: Any, X: Any, y: Array, **extra: Any) -> None:
    """Fit `model`, with the `extra` keywords for its last step."""
    prefix, step = "", model
    while isinstance(step, Pipeline):
        name, step = step.steps[-1]
        prefix += f"{name}__"
    with config_context(enable_metadata_routing=False):
        model.fit(X, y, **{prefix + name: value for name, value in extra.items()})


def _answer(model: Any, method: str, X: Any, **extra: Any) -> Array:
    if not isinstance(model, Pipeline):
        return np.asarray(getattr(model, method)(X, **extra), dtype=np.float64)
    for _, step in model.steps[:-1]:
        X = X if step in (None, "passthrough") else step.transform(X)
    return _answer(model[-1], method, X, **extra)


class PerTask:
    """One fitted copy of `model` for each task, or one for all if it takes task ids.

    Parameters
    ----------
    balanced : bool
        Whether to weight the rows so that a task's classes count equally, where the model has no
        ``class_weight`` but takes ``sample_weight``.
    ranks : bool
        Whether the scores are to be ranked, and so must stay as the model gives them. Otherwise
        their signs follow its ``predict``.
    apart : bool
        Whether each task gets its own copy even if the model takes task ids.

    Attributes
    ----------
    tasks_ : ndarray
    estimators_ : list
        In the order of `tasks_`.
    """

    apart = False

    def __init__(
        self, model: Any, *, balanced: bool = False, ranks: bool = False, apart: bool = False
    ) -> None:
        self.model = model
        self.balanced = balanced
        self.ranks = ranks
        self.apart = apart

    @property
    def _jointly(self) -> bool:
        return takes_tasks(self.model) and not self.apart

    def fit(self, X: Array, y: Array, *, tasks: NDArray[Any]) -> Self:
        self.tasks_, index = index_tasks(tasks, len(y))
        self._sparse = is_sparse(X) and get_tags(self.model).input_tags.sparse
        parts, last = rows_by_task(index, len(self.tasks_)), last_step(self.model)
        extra: dict[str, Any] = {"tasks": tasks} if takes_tasks(last) else {}
        own_weights = any(name.endswith("class_weight") for name in last.get_params())
        if self.balanced and not own_weights and has_fit_parameter(last, "sample_weight"):
            extra["sample_weight"] = np.empty(len(y))
            for own in parts:
                extra["sample_weight"][own] = compute_sample_weight("balanced", y[own])
        labels = y.astype(int) if is_classifier(self.model) else y
        jobs = {
            f"task {name!r}": own for name, own in zip(self.tasks_.tolist(), parts, strict=True)
        }
        self.estimators_ = []
        for where, own in ({"the tasks": np.arange(len(y))} if self._jointly else jobs).items():
            self.estimators_.append(clone(self.model))
            keywords = {key: values[own] for key, values in extra.items()}
            rows = self._as_fitted(X[own])
            try:
                _fit(self.estimators_[-1], rows, labels[own], **keywords)
            except ValueError as error:
                raise InputError(
                    f"{type(last).__name__} cannot be fitted on {len(own):,} rows of {where}: "
                    f"{error}"
                ) from error
        return self

    def _as_fitted(self, X: Array) -> Array:
        """Sparse rows for a model that takes them and was given them, and otherwise an array."""
        if self._sparse:
            return as_csr(X)
        who = f"{type(self.model).__name__}, which takes no sparse input,"
        check_filling(X, who, "use a model that takes it, such as LinearSVC")
        return as_dense(X)

    def _answers(self, method: str, X: Array, tasks: NDArray[Any]) -> Array:
        def answer(model: Any, rows: Array, **extra: Any) -> Array:
            rows = self._as_fitted(rows)
            try:
                values = _answer(model, method, rows, **extra)
            except ValueError as error:
                raise InputError(f"the model cannot score these rows: {error}") from error
            values = values[:, 1] - 0.5 if method == "predict_proba" else values.ravel()
            if len(values) != rows.shape[0]:
                raise InputError(f"the model's {method} does not give one number for each row")
            return values

        if self._jointly:
            return answer(self.estimators_[0], X, tasks=tasks)
        found = np.empty(X.shape[0])
        parts = rows_by_task(np.searchsorted(self.tasks_, tasks), len(self.tasks_))
        for model, own in zip(self.estimators_, parts, strict=True):
            if len(own):
                ids = {"tasks": tasks[own]} if takes_tasks(model) else {}
                found[own] = answer(model, X[own], **ids)
        return found

    def predict(self, X: Array, *, tasks: NDArray[Any]) -> Array:
        return self._answers("predict", X, tasks)

    def decision_function(self, X: Array, *, tasks: NDArray[Any]) -> Array:
        """For the labels -1 and +1: the model's score, or its probability less one half."""
        last = last_step(self.estimators_[0])
        if not gives_scores(last):
            return self.predict(X, tasks=tasks)
        method = "decision_function" if hasattr(last, "decision_function") else "predict_proba"
        scores = self._answers(method, X, tasks)
        if self.ranks:
            return scores
        signs = np.sign(self.predict(X, tasks=tasks))
        return signs * np.maximum(signs * scores, _LEAST_SCORE)
