"""The second route: the same problem through CVXPY and Clarabel, judged by the same gap."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from rademacher.checks import InputError
from rademacher.internal import solve_quietly

from . import rows
from .parts import Part, Term
from .problem import LinearProblem, LinearSolution, bracket
from .rows import Array

_FINEST = 1e-12  # the best accuracy to ask of Clarabel in float64


def _run(program: Any, accuracy: float, max_iter: int = 200) -> int:
    """Solve, and count the iterations. The duality gap is the judge of accuracy."""
    return solve_quietly(
        program, tol_gap_abs=accuracy, tol_gap_rel=accuracy, tol_feas=accuracy, max_iter=max_iter
    )


@dataclass(frozen=True)
class CvxpyTerm(Term):
    """A penalty that is known only as a function from a CVXPY variable to an expression."""

    expression: Callable[[Any], Any]

    def value(self, P: Array) -> float:
        """g(P)."""
        import cvxpy as cp

        variable = cp.Variable(P.shape)
        variable.value = P
        return float(self.expression(variable).value)

    def conjugate(self, V: Array) -> float:
        """g*(V), to the accuracy of a second conic solve."""
        import cvxpy as cp

        P = cp.Variable(V.shape)
        program = cp.Problem(cp.Maximize(cp.sum(cp.multiply(V, P)) - self.expression(P)))
        try:
            _run(program, _FINEST)
        except cp.SolverError:
            return np.inf
        if program.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
            return np.inf
        value = float(np.asarray(program.value))
        return value + _FINEST * max(1, abs(value))

    def gauge(self, V: Array) -> float:
        """A step towards 0, where g* is infinite because V is just outside its domain."""
        factors = (1.0, *(1 + 10.0**power for power in range(-10, -3)))
        return next((factor for factor in factors if self.conjugate(V / factor) < np.inf), 1.0)


def _losses(problem: LinearProblem, p: Any) -> Any:
    import cvxpy as cp

    kind, softness, epsilon, limit = problem.form
    if kind == rows.LOGISTIC:
        return cp.logistic(-cp.multiply(problem.y, p))
    if kind == rows.HINGE:
        return cp.pos(1 - cp.multiply(problem.y, p))
    if softness == 0:
        return cp.pos(cp.abs(problem.y - p) - epsilon)
    if limit == np.inf:
        return cp.square(problem.y - p) / (2 * softness)
    return limit**2 / 2 * cp.huber((problem.y - p) / limit)


def solve_cvxpy(
    problem: LinearProblem, terms: Sequence[Part | CvxpyTerm], *, tol: float, max_iter: int
) -> LinearSolution:
    """Solve with Clarabel, and read the duals from the multipliers of p = Xw."""
    import cvxpy as cp

    (m, d), used = problem.shape, problem.weights > 0
    parts = [cp.Variable((m, d)) for _ in terms]
    p = cp.Variable(len(problem.y))
    blocks = [sparse.coo_array(problem.X[a:b]) for a, b in pairwise(problem.starts)]
    design = sparse.block_diag(blocks, format="csr")
    link = p == design @ cp.vec(sum(parts), order="C")
    penalty = sum(term.expression(P) for term, P in zip(terms, parts, strict=True))
    program = cp.Problem(cp.Minimize(problem.weights @ _losses(problem, p) + penalty), [link])
    try:
        iterations = _run(program, max(_FINEST, tol / 1e4), max_iter)
    except cp.SolverError as error:
        raise InputError("Clarabel failed on this problem; scale the features") from error
    if link.dual_value is None or p.value is None:
        raise InputError(f"Clarabel finds the problem {program.status}")
    u = np.divide(link.dual_value, problem.weights, out=np.zeros(len(used)), where=used)
    P = np.array([part.value for part in parts])
    found = bracket(problem, terms, P, u)
    return replace(found, iterations=iterations)
