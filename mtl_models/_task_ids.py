"""Task ids, input validation and label encoding, as every estimator handles them."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_is_fitted,
    check_X_y,
    column_or_1d,
    validate_data,
)

from rademacher.checks import InputError

from ._memory import require
from ._rows import Matrix, as_csr, as_dense, compact, is_sparse

_LARGEST_LABEL = 1e150  # a sum of squares must stay below float64's 1.8e308


@contextmanager
def as_input_error() -> Iterator[None]:
    """Raise what scikit-learn's checks refuse as an `InputError`."""
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from error
    except OverflowError as error:
        raise InputError(f"the data hold a number beyond float64: {error}") from error


def _is_clean(array: Any, ndim: int) -> bool:
    """Whether scikit-learn's checks, which outlast a small fit, would return `array` unchanged."""
    if type(array) is not np.ndarray or (array.ndim, array.dtype) != (ndim, np.float64):
        return False
    values = array.ravel("K")
    # One pass over the values. An overflow only costs those checks.
    return values.size > 0 and math.isfinite(np.vdot(values, values))


def split_task_column(X: Any, column: int | str) -> tuple[Any, NDArray[Any]]:
    """`X` without its task column, and that column. Positions count from 0, or back from -1."""
    frame = hasattr(X, "iloc")
    if is_sparse(X):
        X = X.tocsr()
    elif not frame and not isinstance(X, np.ndarray):
        X = np.asarray(X, dtype=object)
    if X.ndim != 2:
        raise InputError(f"with task_column, X must be a table, not of shape {X.shape}")
    width = X.shape[1]
    if isinstance(column, str):
        if not frame:
            raise InputError(f"task_column={column!r} is a name, but X has no column names")
        if list(X.columns).count(column) != 1:
            raise InputError(f"X must have one column {column!r}; it has {list(X.columns)}")
        column = list(X.columns).index(column)
    if not isinstance(column, Integral) or not -width <= column < width:
        raise InputError(f"task_column={column!r} is no position among the {width} columns of X")
    others = np.delete(np.arange(width), column)
    if frame:
        return X.iloc[:, others], X.iloc[:, column].to_numpy()
    return X[:, others], as_dense(X[:, [column]])[:, 0]


def index_tasks(ids: ArrayLike, n_rows: int) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The distinct task ids in sorted order, and each row's position among them."""
    values = np.asarray(ids)
    if values.dtype.kind == "U" and not isinstance(ids, np.ndarray):
        given = np.asarray(ids, dtype=object)
        if (given != values).any():  # NumPy has turned a number or a NaN into text
            values = given
    if values.shape not in ((n_rows,), (n_rows, 1)):
        raise InputError(
            f"tasks must hold one id for each of the {n_rows} rows, not shape {values.shape}"
        )
    values, changes = values.ravel(), np.ones(n_rows, dtype=bool)
    try:
        # A task's rows mostly come together, so only the first id of each run is sorted.
        changes[1:] = values[1:] != values[:-1]
        firsts = np.flatnonzero(changes)
        names, index = np.unique(values[firsts], return_inverse=True)
        complete = all(name is not None and name == name for name in names)
    except TypeError:
        complete = False
    if not complete:
        raise InputError("task ids must be all numbers or all text, with none missing")
    return names, np.repeat(index, np.append(firsts[1:], n_rows) - firsts)


def rows_by_task(index: NDArray[np.intp], n_tasks: int) -> list[NDArray[np.intp]]:
    """For each task, its row numbers in ascending order."""
    ends = np.cumsum(np.bincount(index, minlength=n_tasks))
    return np.split(np.argsort(index, kind="stable"), ends[:-1])


class TaskEstimator(BaseEstimator):
    """An estimator on long-format data, with ids from ``tasks=`` or from ``task_column``.

    Attributes
    ----------
    tasks_ : ndarray of shape (n_tasks,)
        The task ids in sorted order; ``[0]`` after a fit without ids.
    """

    __metadata_request__fit = {"tasks": True}  # noqa: RUF012
    __metadata_request__predict = {"tasks": True}  # noqa: RUF012
    __metadata_request__score = {"tasks": True}  # noqa: RUF012

    task_column: int | str | None = None
    _keeps_sparse: ClassVar[bool] = False

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        """A failed refit must not pair the old coefficients with new widths, tasks or labels."""
        before = dict(vars(self))
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise

    def _features_and_ids(self, X: Any, tasks: ArrayLike | None) -> tuple[Any, Any]:
        if self.task_column is None:
            return X, tasks
        if tasks is not None:
            raise InputError("task ids are given twice: as tasks= and through task_column")
        return split_task_column(X, self.task_column)

    def _checks(self) -> dict[str, Any]:
        return {"accept_sparse": "csr", "dtype": np.float64, "estimator": self}

    def _as_taken(self, features: Matrix) -> Matrix:
        """Sparse rows as an array if that is quicker, or if the model works on arrays only."""
        if not is_sparse(features):
            return features
        if self._keeps_sparse:
            return compact(as_csr(features))
        rows, width = features.shape
        what = f"{type(self).__name__} on {rows:,} sparse rows, whose zeros it fills in,"
        require(3 * rows * width, what, "use a linear model")
        return as_dense(features)

    def _fit_input(
        self, X: Any, y: Any, tasks: ArrayLike | None, *, y_numeric: bool = False
    ) -> tuple[Matrix, Any, NDArray[np.intp]]:
        """Features, targets and each row's position in `tasks_`, which this sets."""
        features, ids = self._features_and_ids(X, tasks)
        with as_input_error():
            if y is None and not self.__sklearn_tags__().target_tags.required:
                features = check_array(features, **self._checks(), input_name="X")
            elif not (_is_clean(y, 1) and _is_clean(features, 2) and len(features) == len(y)):
                features, y = check_X_y(features, y, **self._checks())
            if y_numeric and not _is_clean(y, 1):
                y = self._numeric_targets(y)
            if y_numeric and np.abs(y).max() > _LARGEST_LABEL:
                raise InputError(f"labels beyond {_LARGEST_LABEL:g} overflow the fit; scale them")
            if type(X) is np.ndarray and X.ndim == 2 and y is not None:
                # All that validate_data does for an array, without its search for column names.
                self.n_features_in_ = X.shape[1]
                self.__dict__.pop("feature_names_in_", None)
            else:
                validate_data(self, X, skip_check_array=True, **({} if y is None else {"y": y}))
        features = self._as_taken(features)
        self._fitted_with_ids = ids is not None
        if ids is None:
            ids = np.zeros(features.shape[0], dtype=np.intp)
        self.tasks_, index = index_tasks(ids, features.shape[0])
        return features, y, index

    @staticmethod
    def _numeric_targets(y: NDArray[Any]) -> NDArray[np.float64]:
        try:
            return check_array(y.astype(np.float64), ensure_2d=False, input_name="y")
        except ValueError as error:
            raise InputError(f"regression needs finite numbers as labels: {error}") from error

    def _predict_input(self, X: Any, tasks: ArrayLike | None) -> tuple[Matrix, NDArray[np.intp]]:
        """Features and each row's position in `tasks_`."""
        check_is_fitted(self)
        features, ids = self._features_and_ids(X, tasks)
        with as_input_error():
            features = check_array(features, **self._checks(), input_name="X")
            validate_data(self, X, skip_check_array=True, reset=False)
        features = self._as_taken(features)
        if ids is None:
            if len(self.tasks_) > 1:
                raise InputError(
                    f"the model was fitted on {len(self.tasks_)} tasks and needs each row's task: "
                    "pass tasks=, or fit it with task_column="
                )
            return features, np.zeros(features.shape[0], dtype=np.intp)
        if not self._fitted_with_ids:
            raise InputError("the model was fitted without task ids, so it knows no task by name")
        names, index = index_tasks(ids, features.shape[0])
        known = {name: position for position, name in enumerate(self.tasks_.tolist())}
        unknown = [name for name in names.tolist() if name not in known]
        if unknown:
            raise InputError(f"unknown task {unknown[0]!r}: the model was not fitted on it")
        return features, np.array([known[name] for name in names.tolist()], dtype=np.intp)[index]


class _ScoreMixin:
    """A `score` that passes the task ids on to `predict`."""

    _metric: Callable[..., float]
    predict: Callable[..., NDArray[Any]]

    def score(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        tasks: ArrayLike | None = None,
    ) -> float:
        """Over all rows, a classifier's accuracy or a regressor's coefficient of determination."""
        return float(self._metric(y, self.predict(X, tasks=tasks), sample_weight=sample_weight))


class TaskClassifier(_ScoreMixin, ClassifierMixin, TaskEstimator):
    """Two classes in each task. A subclass supplies ``_decide(features, index)``.

    Attributes
    ----------
    classes_ : ndarray
        Every label, in sorted order.
    task_classes_ : ndarray of shape (n_tasks, 2)
        Each task's negative and positive label; the larger is the positive one.
    """

    __metadata_request__decision_function = {"tasks": True}  # noqa: RUF012

    @staticmethod
    def _metric(y: ArrayLike, predicted: NDArray[Any], *, sample_weight: ArrayLike | None) -> float:
        if predicted.dtype.kind == "f":  # scikit-learn's accuracy refuses labels such as 0.5
            given = check_array(y, dtype=predicted.dtype, ensure_2d=False, input_name="y")
            labels = np.concatenate([column_or_1d(given), predicted])
            y, predicted = np.split(np.unique(labels, return_inverse=True)[1], [len(given)])
        return float(accuracy_score(y, predicted, sample_weight=sample_weight))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _encode_labels(
        self, y: NDArray[Any], index: NDArray[np.intp], *, need_both: bool = False
    ) -> NDArray[np.float64]:
        """The labels as -1 and +1. Sets `classes_` and `task_classes_`.

        Unless `need_both`, a task may hold one class where its sign is clear: the data have two
        labels in all, or the only label is the number -1 or +1.
        """
        real = y.dtype.kind == "f"
        if not real:  # scikit-learn calls 0.5 and 1.5 continuous; here the count per task decides
            with as_input_error():
                check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        if len(classes) == 1 and y.dtype.kind in "if" and abs(classes[0]) == 1:
            classes, codes = np.array([-1, 1], dtype=y.dtype), (y > 0).astype(np.intp)
        pairs = np.empty((len(self.tasks_), 2), dtype=np.intp)
        names = self.tasks_.tolist()
        for task, rows in enumerate(rows_by_task(index, len(names))):
            held, name = np.unique(codes[rows]), names[task]
            if len(held) > 2:
                raise InputError(
                    f"Only binary classification is supported. Task {name!r} has {len(held)} "
                    "labels: for classes, wrap the model in OneAgainstRest, or make "
                    "one-against-one tasks with studies.load_tasks(..., pairs=) (--pairs); for "
                    "continuous labels, use a regressor"
                )
            if len(held) == 1 and (need_both or len(classes) != 2):
                label = classes.tolist()[held[0]]
                raise InputError(f"task {name!r} has only one class, {label!r}; it needs two")
            pairs[task] = held if len(held) == 2 else (0, 1)
        self.classes_, self.task_classes_ = classes, classes[pairs]
        return np.where(codes == pairs[index, 1], 1.0, -1.0)

    def _decide(self, features: NDArray[np.float64], index: NDArray[np.intp]) -> NDArray[Any]:
        raise NotImplementedError

    def decision_function(self, X: ArrayLike, *, tasks: ArrayLike | None = None) -> NDArray[Any]:
        """Each row's score in its own task; above 0 means that task's positive class."""
        return self._decide(*self._predict_input(X, tasks))

    def predict(self, X: ArrayLike, *, tasks: ArrayLike | None = None) -> NDArray[Any]:
        """Each row's label, one of the two of its own task."""
        features, index = self._predict_input(X, tasks)
        return self.task_classes_[index, (self._decide(features, index) > 0).astype(np.intp)]


class TaskRegressor(_ScoreMixin, RegressorMixin, TaskEstimator):
    """Real targets in each task. A subclass supplies ``_decide(features, index)``."""

    _metric = staticmethod(r2_score)

    def _decide(self, features: NDArray[np.float64], index: NDArray[np.intp]) -> NDArray[Any]:
        raise NotImplementedError

    def predict(self, X: ArrayLike, *, tasks: ArrayLike | None = None) -> NDArray[Any]:
        """Each row's prediction in its own task."""
        return self._decide(*self._predict_input(X, tasks))
