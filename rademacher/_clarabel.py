"""Clarabel through CVXPY, for callers that judge the accuracy of a solution themselves."""

from typing import Any


def solve_quietly(problem: Any, **settings: Any) -> int:
    """Solve a CVXPY problem in place, and return the number of iterations.

    These are the steps of ``problem.solve`` without its warning of an inaccurate solution.
    Filtering that warning would change the filters of every thread.
    """
    import cvxpy as cp

    settings = {"accept_unknown": True, **settings}
    data, chain, inverse = problem.get_problem_data(cp.CLARABEL, solver_opts=settings)
    raw = chain.solve_via_data(problem, data, warm_start=True, solver_opts=settings)
    solution = chain.invert(raw, inverse)
    if solution.status == cp.SOLVER_ERROR:
        raise cp.SolverError("Clarabel failed")
    problem.unpack(solution)
    return int(raw.iterations)
