"""The scikit-learn estimators for objective (7) of Zhang (2015)."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone

from rademacher.checks import InputError, check_count, check_positive

from .. import losses
from .._class_weight import ClassWeight, row_weights
from .._convergence import warn_unconverged
from .._rows import largest_magnitude, task_scores
from .._task_ids import TaskClassifier, TaskEstimator, TaskRegressor
from ..penalties import CustomPenalty, Penalty, TraceNorm
from .distance import prediction_errors
from .learner import LinearSolver, stack
from .solvers.problem import LinearProblem
from .solvers.rows import Array

LARGEST = 1e50


def check_sizes(names: ArrayLike, sizes: ArrayLike) -> Array:
    """The tasks' sizes, none of which may be 1."""
    if np.min(sizes) < 2:
        name = np.asarray(names).tolist()[np.argmin(sizes)]
        raise InputError(f"task {name!r} has a single row; a task needs more than one sample")
    return np.asarray(sizes, dtype=float)


def _divisors(divisor: ArrayLike, n_tasks: int) -> Array:
    values = np.asarray(divisor, dtype=float)
    if values.shape not in ((), (n_tasks,)) or not (np.isfinite(values) & (values > 0)).all():
        raise InputError(f"divisor must be a positive number, or one for each of {n_tasks} tasks")
    return np.broadcast_to(values, n_tasks)


def penalty_of(model: "LinearMultiTask") -> Penalty:
    """The model's penalty, or the default if it names none."""
    if model.penalty is None:
        return TraceNorm()
    if not isinstance(model.penalty, Penalty):
        raise InputError(f"penalty must be an object such as TraceNorm(), not {model.penalty!r}")
    return model.penalty


def loss_of(model: "LinearMultiTask") -> losses.Loss:
    """The model's loss as an object, with its parameters checked."""
    loss = losses.get(model.loss)
    loss._form()
    return loss


def kinks_of(loss: losses.Loss) -> tuple[float, ...]:
    """The values of p - y at which a piecewise linear loss bends; none for a smooth loss."""
    _, softness, epsilon, _ = loss._form()
    return () if softness else tuple(sorted({-epsilon, epsilon}))


def training_labels(model: "LinearMultiTask", X: Any, y: Any, tasks: Any) -> Array:
    """The labels as a fit would take them: checked, and classes as -1 and +1."""
    return clone(model)._rows(X, y, tasks)[1]


@dataclass(eq=False, repr=False)
class LinearMultiTask(TaskEstimator):
    """What the classifier and the regressor share."""

    penalty: Penalty | None = None
    _: KW_ONLY
    loss: str | losses.Loss = "hinge"
    fit_intercept: bool = True
    task_column: int | str | None = None
    solver: str = "native"
    tol: float = 1e-8
    max_iter: int = 2000
    warm_start: bool = False
    _keeps_sparse = True

    def set_params(self, **params: Any) -> Self:
        """Set parameters. ``penalty__`` and ``loss__`` also reach the default and a named loss."""
        nested = {name.partition("__")[0] for name in params if "__" in name}
        if "penalty" in nested and params.get("penalty", self.penalty) is None:
            params["penalty"] = TraceNorm()
        if "loss" in nested:
            params["loss"] = losses.get(params.get("loss", self.loss))
        super().set_params(**params)
        return self

    def _learner(self, shape: tuple[int, int]) -> LinearSolver:
        if self.solver not in ("native", "cvxpy"):
            raise InputError(f"solver must be 'native' or 'cvxpy', not {self.solver!r}")
        penalty, native = penalty_of(self), self.solver == "native"
        if isinstance(penalty, CustomPenalty):
            penalty._probe(shape)
            native = False
        tol, max_iter = check_positive("tol", self.tol), check_count("max_iter", self.max_iter)
        return LinearSolver(penalty._parts(shape[0]), native, tol, max_iter)

    def _rows(self, X: Any, y: Any, tasks: Any) -> tuple[Array, Array, NDArray[np.intp]]:
        raise NotImplementedError

    def _row_weights(self, y: Array, index: NDArray[np.intp]) -> Array | float:
        return 1.0

    def _problem(self, X: Any, y: Any, tasks: Any, divisor: Any = None) -> LinearProblem:
        """The loss term for these data. Sets the attributes that describe tasks and classes."""
        X, y, index = self._rows(X, y, tasks)
        if divisor is None:
            sizes = check_sizes(self.tasks_, np.bincount(index))
        else:
            sizes = _divisors(divisor, len(self.tasks_))
        form = losses.get(self.loss)._form()
        weights = self._row_weights(y, index) / sizes[index]
        problem = stack(X, y, index, weights, form, intercept=self.fit_intercept)
        distinct = X if problem.design is None else problem.design
        if max(largest_magnitude(distinct), np.abs(y).max()) > LARGEST:
            raise InputError(f"the data hold a value beyond {LARGEST:g}; scale them")
        return problem

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        tasks: ArrayLike | None = None,
        divisor: ArrayLike | None = None,
    ) -> Self:
        """Minimise the objective until the duality gap is at most `tol` times its value.

        Parameters
        ----------
        X : array or sparse matrix of shape (n_rows, n_features)
            The rows of all tasks, in any order.
        y : array of shape (n_rows,)
            The labels.
        tasks : array of shape (n_rows,), optional
            Each row's task. Without it and without `task_column` there is one task.
        divisor : float or array of shape (n_tasks,), optional
            What each task's summed loss is divided by, in place of its size. After removing rows,
            the original sizes give the ``keep`` convention. Only with it may a task have one row.
        """
        problem = self._problem(X, y, tasks, divisor)
        learner = self._learner(problem.shape)
        found = learner(problem, getattr(self, "_solution", None) if self.warm_start else None)
        self._solution = found if self.warm_start else None
        m, d = problem.shape
        K = penalty_of(self).curvature(m)
        self.parts_, W = found.parts.copy(), found.W
        self.coef_ = W[:, : d - 1] if self.fit_intercept else W
        self.intercept_ = W[:, -1] if self.fit_intercept else np.zeros(m)
        self.objective_, self.duality_gap_ = found.objective, found.gap
        self.coef_error_ = prediction_errors(found.gap, K, m, kappa=1.0)
        self.n_iter_ = max(1, found.iterations)
        self.converged_ = found.within(self.tol)
        if not self.converged_:
            advice = "raise max_iter" if self.n_iter_ >= self.max_iter else "raise tol"
            warn_unconverged(
                f"the fit did not converge: after {self.n_iter_} iterations the duality gap is "
                f"{found.gap:.2g} at an objective of {found.objective:.4g}, above tol={self.tol:g}"
                f"; {advice}, and scale the features if they are large",
                stacklevel=2,
            )
        return self

    def fit_path(
        self,
        X: ArrayLike,
        y: ArrayLike,
        settings: Iterable[Mapping[str, Any]],
        *,
        tasks: ArrayLike | None = None,
    ) -> list[Self]:
        """One fitted copy for each setting, such as ``[{"penalty__alpha": 1}, ...]``.

        Each fit starts from the one before, so order them from strong to weak regularisation.
        """
        fitted: list[Self] = []
        for setting in settings:
            model = clone(self).set_params(**setting).set_params(warm_start=True)
            model._solution = fitted[-1]._solution if fitted else None
            fitted.append(model.fit(X, y, tasks=tasks).set_params(warm_start=self.warm_start))
        return fitted

    def _decide(self, features: Array, index: NDArray[np.intp]) -> Array:
        scores = task_scores(features, self.coef_, index) + self.intercept_[index]
        if not np.isfinite(scores).all():
            row = np.isfinite(scores).argmin()
            raise InputError(f"the features of row {row} are so large that its score overflows")
        return scores


@dataclass(eq=False, repr=False)
class LinearMultiTaskClassifier(LinearMultiTask, TaskClassifier):
    """One linear classifier per task, coupled by a penalty.

    With labels -1 and +1, minimises  sum_i (1 / n_i) sum_j c(w_i . x_ij, y_ij) + g(W).

    Parameters
    ----------
    penalty : Penalty, optional
        g; by default ``TraceNorm()``.
    loss : str or Loss
        c: any name or object of `mtl_models.losses`.
    fit_intercept : bool
        Whether to append the constant feature 1. It is penalised like the others.
    task_column : int or str, optional
        The column of X that holds the task ids, in place of ``tasks=``.
    solver : {"native", "cvxpy"}
        A `CustomPenalty` always goes through CVXPY.
    tol : float
        The duality gap at which to stop, relative to the objective.
    max_iter : int
        The most sweeps and Newton steps, together.
    warm_start : bool
        Whether a fit starts from the previous one, if the data have the same shape.
    class_weight : "balanced" or dict, optional
        Multiplies each row's loss: by its label's entry (1 if there is none), or so that both
        classes of a task weigh the same, n_i / (2 * the task's rows of that class).

    Attributes
    ----------
    coef_ : ndarray of shape (n_tasks, n_features)
        The weights, with the tasks in the order of `tasks_`.
    intercept_ : ndarray of shape (n_tasks,)
        The weights of the constant feature, or zeros.
    parts_ : ndarray of shape (n_parts, n_tasks, n_features + fit_intercept)
        W with the intercept last; L and S for a penalty that splits W.
    objective_, duality_gap_ : float
        The optimum lies between ``objective_ - duality_gap_`` and ``objective_``.
    coef_error_ : ndarray of shape (n_tasks,)
        Bounds on each task's distance to its optimal weights; inf without strong convexity.
    converged_ : bool
        Whether the gap met `tol`. If not, the fit warns.

    Examples
    --------
    >>> X, y = [[1.0], [-1.0], [1.0], [-1.0]], ["yes", "no", "no", "yes"]
    >>> model = LinearMultiTaskClassifier(TraceNorm(alpha=0.1, beta=1))
    >>> model.fit(X, y, tasks=["a", "a", "b", "b"]).predict([[2], [2]], tasks=["a", "b"]).tolist()
    ['yes', 'no']
    """

    class_weight: ClassWeight = field(default=None, kw_only=True)

    def _row_weights(self, y: Array, index: NDArray[np.intp]) -> Array:
        return row_weights(self, y, index)

    def _rows(self, X: Any, y: Any, tasks: Any) -> tuple[Array, Array, NDArray[np.intp]]:
        X, y, index = self._fit_input(X, y, tasks)
        return X, self._encode_labels(y, index), index


@dataclass(eq=False, repr=False)
class LinearMultiTaskRegressor(LinearMultiTask, TaskRegressor):
    """One linear regression per task, coupled by a penalty.

    The objective, parameters and attributes are those of `LinearMultiTaskClassifier`, with real
    labels, no `class_weight`, and the square, absolute, epsilon-insensitive or Huber loss.

    Examples
    --------
    >>> model = LinearMultiTaskRegressor(TraceNorm(alpha=0, beta=2), fit_intercept=False)
    >>> model.fit([[1]] * 4, [1, 3, 4, 4], tasks=[1, 1, 2, 2]).coef_.round(3).tolist()
    [[1.0], [2.0]]
    """

    loss: str | losses.Loss = field(default="square", kw_only=True)

    def _rows(self, X: Any, y: Any, tasks: Any) -> tuple[Array, Array, NDArray[np.intp]]:
        loss = losses.get(self.loss)
        if loss.needs_classes:
            raise InputError(
                f"the {loss.name} loss needs class labels: use LinearMultiTaskClassifier, or the "
                "square, absolute, epsilon_insensitive or huber loss"
            )
        return self._fit_input(X, y, tasks, y_numeric=True)
