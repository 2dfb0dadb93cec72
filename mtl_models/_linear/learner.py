"""A loss, a penalty and a solver with their settings checked: what turns rows into weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher.checks import InputError

from .._rows import Matrix, is_sparse, with_column
from .solvers.conic import solve_cvxpy
from .solvers.problem import LinearProblem, LinearSolution
from .solvers.rows import Array, Form
from .solvers.solve import solve
from .solvers.sparse_rows import SparseProblem


def stack(
    X: Matrix, y: Array, index: NDArray[np.intp], weights: Array, form: Form, *, intercept: bool
) -> LinearProblem:
    """The rows grouped by task, in their order within each, with the constant feature last."""
    if np.any(index[1:] < index[:-1]):
        order = np.argsort(index, kind="stable")
        X, y, weights, index = X[order], y[order], weights[order], index[order]
    if intercept:
        X = with_column(X, np.ones(len(y)))
    starts = np.searchsorted(index, np.arange(index[-1] + 2)).astype(np.int64)
    return (SparseProblem if is_sparse(X) else LinearProblem)(X, y, weights, starts, form)


@dataclass(frozen=True)
class LinearSolver:
    """Solves problems with the penalty `parts`."""

    parts: Sequence[Any]
    native: bool
    tol: float
    max_iter: int

    def __call__(
        self, problem: LinearProblem, start: LinearSolution | None = None
    ) -> LinearSolution:
        """The solution, from `start` if that has the right shape."""
        if not self.native:
            return solve_cvxpy(problem, self.parts, tol=self.tol, max_iter=self.max_iter)
        shape = (len(self.parts), *problem.shape)
        if start is not None and (start.parts.shape, len(start.duals)) != (shape, len(problem.y)):
            start = None
        try:
            with np.errstate(over="raise"):
                return solve(problem, self.parts, tol=self.tol, max_iter=self.max_iter, start=start)
        except (FloatingPointError, OverflowError) as error:
            raise InputError(
                "the fit overflows float64, as the penalty is out of all proportion to the loss: "
                "bring its weights (or mu, or divisor) nearer to 1, and scale the data"
            ) from error
