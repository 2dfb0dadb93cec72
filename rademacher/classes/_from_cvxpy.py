"""A class given by CVXPY constraints on the weights."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from .._clarabel import solve_quietly
from .._embeddings import Embedding
from .._supremum.closed import Array
from ..checks import InputError
from ._ball import Ball
from ._matrix import MatrixClass


class FromCvxpy(Ball):
    """The weights W that meet some CVXPY constraints. The set is convex, bounded, and holds 0.

    Each supremum is a solver's answer, which may lie below the truth. So the ERC is estimated or
    enumerated, but not `certified`: the class has no confidence limit and no proved upper bound.

    Parameters
    ----------
    constraints : callable
        Gets the (T, d) variable W, and returns a list of constraints. They may bring in further
        variables.

    Examples
    --------
    >>> import cvxpy as cp
    >>> import rademacher
    >>> trace = FromCvxpy(lambda W: [cp.normNuc(W) <= 1])
    >>> found = rademacher.exact_erc(rademacher.Features([[[3, 0]], [[0, 4]]]), of=trace)
    >>> round(found.value, 5), found.certified
    (4.0, False)
    """

    def __init__(self, constraints: Callable[[Any], Iterable[Any]]) -> None:
        if not callable(constraints):
            raise InputError(
                "FromCvxpy takes a function of the weights, such as lambda W: [cp.normNuc(W) <= 1]"
            )
        self.constraints = constraints

    def __repr__(self) -> str:
        return f"FromCvxpy({getattr(self.constraints, '__name__', '...')})"

    def dual_norm(self, G: Array) -> float:
        return float(self.dual_norms(np.asarray(G, float)[None])[0])

    def dual_norms(self, draws: Array) -> Array:
        """The problem is compiled once for all draws, with G as its parameter."""
        import cvxpy as cp

        W, direction = cp.Variable(draws.shape[1:]), cp.Parameter(draws.shape[1:])
        problem = cp.Problem(cp.Maximize(cp.sum(cp.multiply(direction, W))), self._on(W))
        values = np.zeros(len(draws))
        for draw, G in enumerate(draws):
            # The solver's tolerance is absolute, so it gets a G of size 1.
            size = np.abs(G).max()
            if size == 0:
                continue
            direction.value = G / size
            status = self._solve(problem)
            if status.startswith(cp.UNBOUNDED):
                raise InputError(f"the set of {self} is unbounded: add a bound on a norm of W")
            if not status.startswith(cp.OPTIMAL):
                raise InputError(f"Clarabel found no supremum over {self}: its status is {status}")
            values[draw] = max(float(np.sum(G * W.value)), 0)  # W = 0 attains 0
        return values

    def check(self, data: Embedding) -> None:
        """Refuse a set that is not convex, excludes 0 or is unbounded.

        Every supremum obeys the laws that `Ball` tries, so those trials are left out.
        """
        import cvxpy as cp

        MatrixClass.check(self, data)
        shape = (len(data.sizes), data.rows(0).shape[1])
        W = cp.Variable(shape)
        at_zero = cp.Problem(cp.Minimize(0), [*self._on(W), W == 0])
        if self._solve(at_zero).startswith(cp.INFEASIBLE):
            raise InputError(f"the set of {self} excludes 0: W = 0 must meet its constraints")
        # An unbounded convex set holds a ray, and a random G is almost never orthogonal to it.
        G = np.random.default_rng(0).normal(size=shape)
        self.dual_norms(np.array([G, -G]))

    def _on(self, W: Any) -> list[Any]:
        """The user's constraints on this variable, checked to be convex."""
        import cvxpy as cp

        given = self.constraints(W)
        constraints = list(given) if isinstance(given, Iterable) else [given]
        for constraint in constraints:
            if not isinstance(constraint, cp.Constraint):
                raise InputError(
                    f"the function of {self} must return CVXPY constraints, not "
                    f"{type(constraint).__name__}"
                )
            alone = cp.Problem(cp.Minimize(0), [constraint])
            if not alone.is_dcp() or alone.is_mixed_integer():
                raise InputError(
                    f"the set of {self} is not convex by the rules of CVXPY, because of the "
                    f"constraint {constraint}"
                )
        return constraints

    def _solve(self, problem: Any) -> str:
        import cvxpy as cp

        try:
            solve_quietly(problem)
        except cp.SolverError as error:
            raise InputError(f"Clarabel failed on the set of {self}: {error}") from error
        return str(problem.status)
