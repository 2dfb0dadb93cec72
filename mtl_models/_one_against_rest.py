"""Many classes from a multi-task classifier of two."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils import get_tags
from sklearn.utils.multiclass import check_classification_targets

from rademacher.checks import InputError

from ._class_weight import weights_by_label
from ._task_ids import TaskClassifier, TaskEstimator, _ScoreMixin, as_input_error


class OneAgainstRest(_ScoreMixin, MetaEstimatorMixin, ClassifierMixin, TaskEstimator):
    """For each class, one multi-task classifier of that class against the others.

    A class's classifier is trained on the tasks that hold the class. A row gets the class of its
    own task with the largest score, and the first of them in a tie.

    Parameters
    ----------
    estimator : a classifier of `mtl_models`
        Its `task_column` says where the task ids are. Its ``class_weight="balanced"`` balances
        each class against the rest; a dict weighs a class in its own classifier, and the rest by 1.

    Attributes
    ----------
    classes_ : ndarray
        Every label, in sorted order.
    has_class_ : ndarray of shape (n_tasks, n_classes)
        Whether the task had the class in training.
    estimators_ : list
        One for each class, fitted on the labels -1 and +1 and on positions in `tasks_`.

    Examples
    --------
    >>> from mtl_models import MultiTaskSVC
    >>> X, y = [[0], [2], [4], [0], [4]], ["a", "b", "c", "c", "d"]
    >>> model = OneAgainstRest(MultiTaskSVC("gaussian:1", C=10)).fit(X, y, tasks=[1, 1, 1, 2, 2])
    >>> model.predict([[2], [4], [4]], tasks=[1, 1, 2]).tolist()
    ['b', 'c', 'd']
    """

    __metadata_request__decision_function = {"tasks": True}  # noqa: RUF012
    _keeps_sparse = True
    _metric = staticmethod(TaskClassifier._metric)

    def __init__(self, estimator: TaskClassifier) -> None:
        self.estimator = estimator

    @property
    def task_column(self) -> int | str | None:  # type: ignore[override]
        """That of `estimator`."""
        return self.estimator.task_column

    def fit(self, X: ArrayLike, y: ArrayLike, *, tasks: ArrayLike | None = None) -> Self:
        """Train on long-format data; `tasks` holds each row's task."""
        if not isinstance(self.estimator, TaskClassifier):
            raise InputError(
                f"OneAgainstRest takes a two-class classifier of mtl_models, not {self.estimator!r}"
            )
        if get_tags(self.estimator).input_tags.pairwise:
            raise InputError("OneAgainstRest takes features, not precomputed kernels")
        with self._all_or_nothing():
            features, labels, index = self._fit_input(X, y, tasks)
            with as_input_error():
                check_classification_targets(labels)
            self.classes_, codes = np.unique(labels, return_inverse=True)
            self.has_class_ = np.zeros((len(self.tasks_), len(self.classes_)), dtype=bool)
            self.has_class_[index, codes] = True
            for name, held in zip(self.tasks_.tolist(), self.has_class_, strict=True):
                if held.sum() < 2:
                    label = self.classes_[held].tolist()[0]
                    raise InputError(f"task {name!r} has only one class, {label!r}; it needs two")
            self.estimators_ = [
                self._fit_class(code, features, codes, index) for code in range(len(self.classes_))
            ]
        return self

    def _fit_class(
        self, code: int, features: NDArray[Any], codes: NDArray[np.intp], index: NDArray[np.intp]
    ) -> Any:
        model = clone(self.estimator).set_params(task_column=None)
        label, held = self.classes_.tolist()[code], self.has_class_[:, code]
        if isinstance(getattr(model, "class_weight", None), Mapping):
            model.class_weight = {1: weights_by_label(model.class_weight, self.classes_)[label]}
        rows = held[index]
        try:
            return model.fit(
                features[rows], np.where(codes[rows] == code, 1, -1), tasks=index[rows]
            )
        except InputError as error:
            if held.all():
                raise
            raise InputError(
                f"for class {label!r}, which {held.sum()} of the {len(held)} tasks hold: {error}"
            ) from error

    def _scores(self, X: ArrayLike, tasks: ArrayLike | None) -> NDArray[np.float64]:
        features, index = self._predict_input(X, tasks)
        scores = np.full((len(index), len(self.classes_)), -np.inf)
        for code, model in enumerate(self.estimators_):
            rows = self.has_class_[index, code]
            scores[rows, code] = model._decide(
                features[rows], np.searchsorted(model.tasks_, index[rows])
            )
        return scores

    def decision_function(self, X: ArrayLike, *, tasks: ArrayLike | None = None) -> NDArray[Any]:
        """Scores of shape (rows, classes), with -inf for a class that the row's task lacks.

        With two classes in all, as in scikit-learn, one score a row: above 0 means the second.
        """
        scores = self._scores(X, tasks)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike, *, tasks: ArrayLike | None = None) -> NDArray[Any]:
        """Each row's label, one of those of its own task."""
        best = self._scores(X, tasks).argmax(axis=1)
        return self.classes_[best]
