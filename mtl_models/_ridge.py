"""A ridge with a part that all tasks share and a part for each, solved in closed form."""

import copy
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from rademacher.checks import InputError, check_positive

from ._class_weight import ClassWeight, row_weights
from ._memory import require
from ._task_ids import TaskClassifier, TaskEstimator, TaskRegressor, as_input_error, rows_by_task

Array = NDArray[np.float64]
Index = NDArray[np.intp]

NO_PENALTY = 1e-9  # a penalty that only keeps the equations solvable
_LEAST_EIGENVALUE = 1e-8  # relative; smaller ones of the landmarks' Gram are rounding
_COPIES_OF_EQUATIONS = 3  # the products, the same with the penalties, and the solutions


@dataclass(frozen=True, eq=False, repr=False)
class Basis:
    """The features of a `SharedRidge`: scaled columns, or a Gaussian kernel with some landmarks.

    Make one with `linear`, and from that one with `gaussian`. Calling it on rows gives their
    features. A fit does not change it.

    Attributes
    ----------
    centre, scale : ndarray of shape (n_columns,)
        A row x is first mapped to ``(x - centre) / scale``.
    landmarks, projection : ndarray, optional
        The landmarks after that map, and the matrix that turns kernel values into features.

    Examples
    --------
    >>> Basis.linear([[0], [4]])([[0], [6]]).tolist()
    [[-1.0], [2.0]]
    """

    centre: Array
    scale: Array
    landmarks: Array | None = None
    projection: Array | None = None

    @classmethod
    def linear(cls, X: ArrayLike, *, by_range: bool = False) -> "Basis":
        """Centre each column of `X`, and divide it by its standard deviation or its range.

        One more factor, common to all columns, gives the rows of `X` a mean squared norm of 1.
        """
        with as_input_error():
            rows = check_array(X, dtype=np.float64, input_name="X")
        span = np.ptp(rows, axis=0)
        spread = span if by_range else rows.std(axis=0)
        scale = np.where(span > 0, spread, 0)
        scale[scale == 0] = scale.max() or 1.0  # a column that is constant here may vary later
        length = np.sqrt((rows / scale).var(axis=0).sum()) or 1.0
        return cls(rows.mean(axis=0), scale * length)

    def gaussian(self, X: ArrayLike, width: float) -> "Basis":
        """Nystroem's features of exp(-|x - z|^2 / width), with the rows of `X` as landmarks.

        Distances are taken after this basis has centred and scaled the columns.
        """
        with as_input_error():
            rows = check_array(X, dtype=np.float64, input_name="X")
        narrow = Basis(self.centre, self.scale * np.sqrt(check_positive("width", width)))
        landmarks = narrow(rows)
        values, vectors = np.linalg.eigh(np.exp(-cdist(landmarks, landmarks, "sqeuclidean")))
        kept = values > _LEAST_EIGENVALUE * values[-1]
        return Basis(self.centre, narrow.scale, landmarks, vectors[:, kept] / np.sqrt(values[kept]))

    def __call__(self, X: ArrayLike) -> Array:
        """The features of each row."""
        rows = np.asarray(X, dtype=np.float64)
        if rows.shape[1:] != self.centre.shape:
            raise InputError(
                f"the basis was made from {len(self.centre)} columns, but the features have shape "
                f"{rows.shape}; make it from the same columns, without the task column"
            )
        scaled = (rows - self.centre) / self.scale
        if self.landmarks is None:
            return scaled
        return np.exp(-cdist(scaled, self.landmarks, "sqeuclidean")) @ self.projection

    def __repr__(self) -> str:
        if self.landmarks is None:
            return f"<{len(self.centre)} scaled features>"
        return f"<a Gaussian kernel at {len(self.landmarks)} landmarks>"


def with_ones(features: Array) -> Array:
    """The features, and the constant 1 as the last."""
    return np.column_stack([features, np.ones(len(features))])


def _weighted_products(
    features: Array, y: Array, weights: Array, task: Index, n_tasks: int
) -> Array:
    """Each task's X' diag(weights) [X, y]."""
    width = features.shape[1]
    products = np.empty((n_tasks, width, width + 1))
    for t, rows in enumerate(rows_by_task(task, n_tasks)):
        weighted = features[rows].T * weights[rows]
        products[t] = weighted @ np.column_stack([features[rows], y[rows]])
    return products


def ridge_products(
    features: Array, y: Array, task: Index, n_tasks: int, *, balanced: bool
) -> Array:
    """Each task's X' [X, y]. If `balanced`, the classes of a task weigh the same."""
    weights = np.ones(len(y))
    if balanced:
        for rows in rows_by_task(task, n_tasks):
            if len(rows):
                weights[rows] = compute_sample_weight("balanced", y[rows])
    return _weighted_products(features, y, weights, task, n_tasks)


def solve_ridge(
    sums: Array, own: float, offset: float, shared: float | None
) -> tuple[Array, Array]:
    """Each task's weights, and their shared part. The last feature of `sums` is the constant."""
    size = sums.shape[1]
    task_penalty = np.append(np.full(size - 1, own), offset)
    systems = sums[..., :-1] + np.diag(task_penalty)
    if shared is None:
        alone = np.linalg.solve(systems, sums[..., -1:])
        return np.asarray(alone[..., 0], dtype=np.float64), np.zeros(size)
    # Given the shared part u, task t's best part is solved[t] @ [-u, 1]. Putting that into the
    # optimality condition of u leaves one system in u alone.
    solved = np.linalg.solve(systems, sums)
    total = task_penalty[:, None] * solved.sum(axis=0)
    shared_penalty = np.append(np.full(size - 1, shared), NO_PENALTY)
    common = np.linalg.solve(total[:, :-1] + np.diag(shared_penalty), total[:, -1])
    return common + solved[..., -1] - solved[..., :-1] @ common, common


@dataclass(eq=False, repr=False)
class BasisRidge(TaskEstimator):
    """What `SharedRidge` and `SharedRidgeClassifier` have in common."""

    basis: Basis | None = None
    own: float = 1.0
    offset: float = 1.0
    shared: float | None = 1.0
    class_weight: ClassWeight = None
    task_column: int | str | None = field(default=None, kw_only=True)

    @property
    def basis_(self) -> Basis:
        """The basis of the fit: `basis`, or one that leaves the columns as they are."""
        check_is_fitted(self)
        if self.basis is not None:
            return self.basis
        width = self.coef_.shape[1]
        return Basis(np.zeros(width), np.ones(width))

    def _rows(self, X: Any, y: Any, tasks: Any) -> tuple[Array, Array, Index, float]:
        """The rows, the labels, each row's task, and the labels' centre."""
        raise NotImplementedError

    def _row_weights(self, y: Array, task: Index) -> Array:
        raise NotImplementedError

    def _features(self, X: Array) -> Array:
        return X if self.basis is None else self.basis(X)

    def _check_parameters(self) -> None:
        if not isinstance(self.basis, Basis | None):
            raise InputError(f"basis must be None or a mtl_models.Basis, not {self.basis!r}")
        check_positive("own", self.own)
        check_positive("offset", self.offset)
        if self.shared is not None:
            check_positive("shared", self.shared)

    def _products(self, X: Array, y: Array, task: Index) -> Array:
        features = with_ones(self._features(X))
        n_tasks = len(self.tasks_)
        width = features.shape[1]
        require(
            _COPIES_OF_EQUATIONS * n_tasks * width**2,
            f"the ridge's equations (tasks: {n_tasks:,}, features: {width - 1:,})",
            "use LinearMultiTaskRegressor or LinearMultiTaskClassifier",
        )
        with np.errstate(over="ignore", invalid="ignore"):
            products = _weighted_products(features, y, self._row_weights(y, task), task, n_tasks)
        if not np.isfinite(products).all():
            raise InputError("the features are so large that their squares overflow; scale them")
        return products

    def _solve(self, sums: Array, shared: float | None) -> tuple[Array, Array]:
        try:
            return solve_ridge(sums, self.own, self.offset, shared)
        except np.linalg.LinAlgError as error:
            raise InputError(
                "the features are so large that the penalties are lost in rounding; scale them, "
                "as basis=Basis.linear(X) does"
            ) from error

    def _keep(self, weights: Array, common: Array) -> Self:
        self.coef_ = weights[:, :-1]
        self.intercept_ = weights[:, -1]
        self.common_ = common
        return self

    def fit(self, X: ArrayLike, y: ArrayLike, *, tasks: ArrayLike | None = None) -> Self:
        """Minimise the objective, by solving its normal equations.

        Parameters
        ----------
        X : array of shape (n_rows, n_columns)
            The rows of all tasks, in any order. A sparse matrix is made dense.
        y : array of shape (n_rows,)
            The labels.
        tasks : array of shape (n_rows,), optional
            Each row's task. Without it and without `task_column` there is one task.
        """
        self._check_parameters()
        with self._all_or_nothing():
            rows, labels, task, centre = self._rows(X, y, tasks)
            sums = self._products(rows, labels - centre, task)
            weights, common = self._solve(sums, self.shared)
        weights[:, -1] += centre
        common[-1] += centre
        return self._keep(weights, common)

    def adapt(self, X: ArrayLike, y: ArrayLike, *, tasks: ArrayLike | None = None) -> Self:
        """A copy for new tasks only. It keeps the shared part, and fits each task's own."""
        check_is_fitted(self)
        self._check_parameters()
        adapted = copy.copy(self)
        rows, labels, task, _ = adapted._rows(X, y, tasks)
        with as_input_error():
            validate_data(self, X, skip_check_array=True, reset=False)
        sums = adapted._products(rows, labels, task)
        sums[..., -1] -= sums[..., :-1] @ self.common_  # fit what the shared part leaves over
        task_parts, _ = self._solve(sums, None)
        return adapted._keep(self.common_ + task_parts, self.common_)

    def _decide(self, features: Array, index: Index) -> Array:
        scores = np.einsum("ij,ij->i", self._features(features), self.coef_[index])
        return scores + self.intercept_[index]


class SharedRidge(BasisRidge, TaskRegressor):
    """A ridge regression with a part that all tasks share and a part for each.

    Task t predicts  f_t(x) = (u + v_t) . basis(x) + c + c_t.  The fit minimises

        sum_t [ sum_j (f_t(x_tj) - y_tj)^2 + own |v_t|^2 + offset c_t^2 ] + shared |u|^2.

    The errors are summed, not averaged, so a large task moves further from the shared part. The
    term 1e-9 (c - mean(y))^2 is added to keep the equations solvable.

    Parameters
    ----------
    basis : Basis, optional
        The features. By default they are the columns as given.
    own : float
        The penalty on each task's weights v_t. A large one makes the tasks alike.
    offset : float
        The penalty on each task's intercept c_t.
    shared : float or None
        The penalty on the shared weights u. With None, u is 0 and c is the mean of all labels.
    class_weight : None
        Only `SharedRidgeClassifier` takes other values.
    task_column : int or str, optional
        The column of X that holds the task ids, in place of ``tasks=``.

    Attributes
    ----------
    coef_ : ndarray of shape (n_tasks, n_features)
        u + v_t, for the features of the basis, with the tasks in the order of `tasks_`.
    intercept_ : ndarray of shape (n_tasks,)
        c + c_t.
    common_ : ndarray of shape (n_features + 1,)
        u, and then c.

    Examples
    --------
    >>> X, y = [[1], [-1], [1], [-1]], [3, -3, 6, -6]
    >>> SharedRidge(own=2, shared=1).fit(X, y, tasks=["a", "a", "b", "b"]).coef_.round(3).tolist()
    [[3.0], [4.5]]
    """

    def _rows(self, X: Any, y: Any, tasks: Any) -> tuple[Array, Array, Index, float]:
        X, y, task = self._fit_input(X, y, tasks, y_numeric=True)
        return X, y, task, float(y.mean())

    def _row_weights(self, y: Array, task: Index) -> Array:
        if self.class_weight is not None:
            raise InputError("class_weight needs class labels: use SharedRidgeClassifier")
        return np.ones(len(y))


class SharedRidgeClassifier(BasisRidge, TaskClassifier):
    """A `SharedRidge` on the labels -1 and +1, whose sign predicts the class.

    The objective, parameters and attributes are those of `SharedRidge`, with 0 in place of the
    mean label. A task may hold one class only, if the data have two labels in all.

    Parameters
    ----------
    class_weight : "balanced" or dict, optional
        Multiplies each row's squared error: by its label's entry (1 if there is none), or so that
        both classes of a task weigh the same, n_t / (2 * the task's rows of that class).

    Examples
    --------
    >>> X, y = [[1], [-1], [1], [-1]], ["yes", "no", "no", "yes"]
    >>> model = SharedRidgeClassifier().fit(X, y, tasks=["a", "a", "b", "b"])
    >>> model.predict([[2], [2]], tasks=["a", "b"]).tolist()
    ['yes', 'no']
    """

    def _rows(self, X: Any, y: Any, tasks: Any) -> tuple[Array, Array, Index, float]:
        X, y, task = self._fit_input(X, y, tasks)
        return X, self._encode_labels(y, task), task, 0.0

    def _row_weights(self, y: Array, task: Index) -> Array:
        return row_weights(self, y, task)
