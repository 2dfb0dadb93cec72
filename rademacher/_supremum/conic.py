"""The supremum by CVXPY, as a second route wherever the problem is concave.

The solver's status is not trusted. Its theta gives the lower end, and a bound computed here in
NumPy gives the upper end.
"""

import math
from collections.abc import Callable

import cvxpy as cp
import numpy as np

from .. import lp
from .._clarabel import solve_quietly
from ..checks import InputError
from .closed import Array, row_ceiling, value_at

_LEAST_WEIGHT, _LEAST_FORM = 1e-30, 1e-100  # the upper end divides by both
_TOLERANCES = {"tol_gap_abs": 1e-12, "tol_gap_rel": 1e-12, "tol_feas": 1e-12}


def _in_ball(point: cp.Variable, r: float) -> cp.Constraint:
    if r == math.inf:
        return point <= 1
    return cp.pnorm(point, r, approx=False) <= 1  # type: ignore[arg-type]


def _maximiser(shape: tuple[int, ...], a: float, r: float) -> Callable[[Array], Array]:
    """A function from one draw, scaled so that u theta <= 1, to CVXPY's theta."""
    data, point = cp.Parameter(shape, nonneg=True), cp.Variable(shape[1], nonneg=True)
    exponent = max(a, 1)
    constraints = [_in_ball(point, r / exponent)]
    if a == 1:
        objective = cp.sum(data @ point)
    elif a < 1:
        objective = cp.sum(cp.power(data @ point, a, approx=False))
    else:
        # With point = theta^a: w_t <= (u_t' theta)^a if and only if w_t <= u_t' v_t for some
        # v_tm <= point_m^(1/a) w_t^(1 - 1/a), which is a power cone.
        w, v = cp.Variable(shape[0]), cp.Variable(shape)
        task, kernel = np.indices(shape).reshape(2, -1)
        constraints.append(cp.PowCone3D(point[kernel], w[task], cp.vec(v, order="C"), 1 / a))
        constraints.append(w <= cp.sum(cp.multiply(data, v), axis=1))
        objective = cp.sum(w)
    problem = cp.Problem(cp.Maximize(objective), constraints)

    def solve(u: Array) -> Array:
        data.value = u
        solve_quietly(problem, **_TOLERANCES)
        theta = np.maximum(np.asarray(point.value), _LEAST_WEIGHT) ** (1 / exponent)
        return theta / lp.norm(theta, p=r)

    return solve


def _upper_end(u: Array, theta: Array, a: float, r: float) -> float:
    """A bound on the largest ||u theta||_a that holds at any theta > 0 and is tight at the best."""
    y = np.maximum(u @ theta, _LEAST_FORM)
    value = lp.norm(y, p=a)
    gradient = (y / value) ** a / y @ u
    if a <= 1:
        return float(value * lp.dual_norm(gradient, s=r))
    return float(value * lp.dual_norm(gradient * theta ** (1 - a), s=r / a) ** (1 / a))


def solve_by_cvxpy(forms: Array, s: float, r: float, a: float) -> tuple[Array, Array, Array]:
    """Lower end, upper end and theta of each draw, for a = s*/2."""
    _, tasks, kernels = forms.shape
    same_for_all_s = 1 in (tasks, kernels) or r == math.inf
    if same_for_all_s:
        a = 1.0
    if r < a < math.inf:
        raise InputError(
            f'solver="cvxpy" needs a concave problem (s = 1, or s* <= 2r), and s = {s:g} with '
            f'r = {r:g} is not one. Use solver="native"'
        )
    by_task = a == math.inf
    solve = _maximiser((1 if by_task else tasks, kernels), 1 if by_task else a, r)
    thetas, upper = np.empty((len(forms), kernels)), row_ceiling(forms, s, r)
    for d, draw in enumerate(forms):
        scale = lp.dual_norm(draw, s=r).max() or 1.0
        u = draw / scale
        if by_task:
            candidates = np.array([solve(row[None]) for row in u])
            thetas[d] = candidates[value_at(u, candidates, s).argmax()]
        else:
            thetas[d] = solve(u)
            if not same_for_all_s:
                upper[d] = min(upper[d], math.sqrt(scale * _upper_end(u, thetas[d], a, r)))
    return value_at(forms, thetas, s), upper, thetas
