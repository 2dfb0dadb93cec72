import warnings

import cvxpy as cp
import pytest

from rademacher.internal import solve_quietly


def problem():
    x = cp.Variable(3)
    return cp.Problem(cp.Maximize(cp.sum(cp.log(x))), [cp.norm(x) <= 1])


def test_the_solution_is_cvxpy_s():
    ours, theirs = problem(), problem()
    iterations = solve_quietly(ours)
    assert ours.value == theirs.solve(solver=cp.CLARABEL)
    assert iterations == theirs.solver_stats.num_iters


def test_an_inaccurate_solution_needs_no_warning_filter(monkeypatch):
    with pytest.warns(UserWarning, match="inaccurate"):
        expected = problem().solve(solver=cp.CLARABEL, max_iter=2)
    ours = problem()
    with warnings.catch_warnings(action="error"), monkeypatch.context() as patch:
        patch.delattr(warnings, "filterwarnings")
        solve_quietly(ours, max_iter=2)
    assert ours.value == expected
