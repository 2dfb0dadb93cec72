"""How a linear fit changes without one row of each task: exactly, and to first order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from rademacher.checks import InputError

from .. import losses
from .estimators import LinearMultiTask
from .learner import LinearSolver
from .solvers.problem import LinearProblem, LinearSolution
from .solvers.rows import Array, smoothed_duals
from .solvers.statistics import Statistics
from .solvers.system import NewtonSystem, hessian_roots

# The certified error of a change grows with the root of the gap, and the change itself is small.
_TOL = 1e-11
_KINK_WIDTH = 1e-4  # of the labels: rows on a kink get a curvature that fixes their predictions
_LARGEST_DENSE = 1300


@dataclass(frozen=True)
class Refitter:
    """A model fitted on a full sample, ready to be refitted on reduced ones.

    A reduced task's loss is divided by its full size under ``keep``, and one less under ``refit``.
    """

    _problem: LinearProblem
    _learner: LinearSolver
    full: LinearSolution
    loss: losses.Loss
    convention: str
    _on_statistics: bool = False

    @classmethod
    def fit(cls, model: LinearMultiTask, X: Any, y: Any, tasks: Any, convention: str) -> Self:
        """Fit a copy of `model`."""
        if convention not in ("keep", "refit"):
            raise InputError(f"convention must be 'keep' or 'refit', not {convention!r}")
        if getattr(model, "class_weight", None) is not None:
            raise InputError(
                "the stability theorems are for rows of equal weight: set class_weight=None"
            )
        model = clone(model).set_params(task_column=None)
        problem = model._problem(X, y, tasks)
        learner = model._learner(problem.shape)
        learner = replace(learner, tol=min(learner.tol, _TOL))
        full = learner(problem)
        on_statistics = full.statistics is not None
        full = replace(full, statistics=None)
        return cls(problem, learner, full, losses.get(model.loss), convention, on_statistics)

    @property
    def examples(self) -> tuple[Array, Array, NDArray[np.int64]]:
        """X with any constant feature, y, and `starts`: task t has rows starts[t]:starts[t + 1]."""
        return self._problem.X, self._problem.y, self._problem.starts

    @property
    def sizes(self) -> NDArray[np.int64]:
        """The number of rows of each task."""
        return np.diff(self._problem.starts)

    @property
    def native(self) -> bool:
        """Whether refits use the native solver, and not CVXPY."""
        return self._learner.native

    @property
    def empirical_loss(self) -> float:
        """R_emp of the full fit, summed over the tasks."""
        problem = self._problem
        return float(problem.weights @ self.loss(problem.predict(self.full.W), problem.y))

    def fit_other(self, model: LinearMultiTask) -> tuple[LinearSolution, Array]:
        """The fit of a model with another penalty to the same rows, and each task's R_emp."""
        problem = self._problem
        fit = model._learner(problem.shape)(problem)
        row_losses = problem.weights * self.loss(problem.predict(fit.W), problem.y)
        return fit, np.add.reduceat(row_losses, problem.starts[:-1])

    def without(self, removed: Sequence[int]) -> LinearSolution:
        """The fit without row ``removed[i]`` of each task i, started from the full fit."""
        rows = self._problem.starts[:-1] + np.asarray(removed)
        problem, start = self._reweighted, self.full
        if self._on_statistics:
            shift = start.rho / len(start.parts)
            start = replace(start, statistics=self._statistics.without(problem, rows, shift))
        weights = problem.weights.copy()
        weights[rows] = 0
        return replace(self._learner(replace(problem, weights=weights), start), statistics=None)

    @cached_property
    def _reweighted(self) -> LinearProblem:
        """All the rows, with the weights that they have in a reduced sample."""
        weights = np.repeat(1 / (self.sizes - (self.convention == "refit")), self.sizes)
        return replace(self._problem, weights=weights)

    @cached_property
    def _statistics(self) -> Statistics:
        return Statistics.of(self._reweighted)

    def removal_gradients(self) -> Array:
        """For each row, what its removal adds to the objective's gradient in its task's weights."""
        problem, duals, sizes = self._problem, self.full.duals, self.sizes
        gradients = problem.X * (problem.weights * duals)[:, None]
        if self.convention == "keep":
            return gradients
        mean = np.repeat(problem.adjoint(duals) / sizes[:, None], sizes, axis=0)
        return (gradients - mean) * np.repeat(sizes / (sizes - 1), sizes)[:, None]

    def inverse_hessian(self, K: Array) -> tuple[Array | None, Array]:
        """The objective's inverse Hessian at the full fit, if small, and its diagonal blocks.

        The curvature `K` stands in for the penalty where its own Hessian is too large or unknown.
        """
        problem, full = self._problem, self.full
        m, d = problem.shape
        damping = _KINK_WIDTH * (np.abs(problem.y).max() or 1.0) if problem.kinked else 0.0
        _, curvature = smoothed_duals(
            problem.form, problem.y, problem.predict(full.W), full.duals, damping
        )
        R = hessian_roots(problem, curvature)
        H = R.mT @ R
        if m * d > _LARGEST_DENSE:
            H += np.eye(d) / np.diag(K)[:, None, None]
            return None, np.asarray(np.linalg.pinv(H, hermitian=True))
        C = np.kron(K, np.eye(d))
        if self.native:
            V, derivatives = problem.adjoint(full.duals), []
            for part, P in zip(self._learner.parts, full.parts, strict=True):
                rho = part.initial_rho(float(np.linalg.norm(full.W)) or 1.0)
                ridge = part.missing_ridge(0.01 * rho)
                derivatives.append(part.derivative(V + rho * P, rho, ridge))
            units = np.eye(m * d).reshape(-1, m, d)
            C = NewtonSystem(R, derivatives, 0.0).apply_inverse(units).reshape(m * d, -1)
        HC = (H @ C.reshape(m, d, -1)).reshape(m * d, -1)
        S = np.linalg.solve(np.eye(m * d) + HC.T, C)
        return S, S.reshape(m, d, m, d)[np.arange(m), :, np.arange(m)]
