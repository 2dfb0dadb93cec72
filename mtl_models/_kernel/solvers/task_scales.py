"""The search for the scales of the tasks' kernels, which turns separate SVMs into (4.19)."""

import math
from collections.abc import Sequence

import numpy as np

from rademacher.jit import kernel

from .box_qp import cancel_sum, optimise
from .free_block import newton_step
from .qp_state import (
    COUNT,
    DF,
    DX,
    ELASTICITY,
    HIGH,
    IS_FREE,
    LOG_SHARE,
    LOW,
    NORM2,
    SCALE,
    STEP,
    TINY,
    F,
    Store,
    Task,
    X,
    add_row,
    dot_rows,
    int64,
    multiply,
    task_at,
)

_SUM_DRIFT = 1e-13  # how far rounding may move sum(x) off 0 before the task is solved afresh
_RESOLUTION = 1e-15  # float64 cannot narrow a bracket much below this


def solve_apart(tasks: Sequence[Task], tolerance: float) -> None:
    """Solve each task at its present scale, which is all that s = 2 asks for.

    The loop is in Python so that the default model never compiles the search below, which would
    double the wait of a first run. It leaves the derivatives in the scale out of date.
    """
    for task in tasks:
        _, _, _, v, status = task
        if cancel_sum(v[X], _SUM_DRIFT):
            status[COUNT] = -1
        optimise(task, tolerance)


@kernel()
def _solve_at(task: Task, scale: float, tolerance: float) -> None:
    """Solve a task whose variables sum to 0 at a new scale; set NORM2 = x'Kx and ELASTICITY.

    While the free set stays the same, X is affine in the scale, so most calls cost O(n).
    ELASTICITY is the derivative of log sqrt(NORM2) in log scale, and lies in [0, 1].
    """
    K, _, free, v, status = task
    n, old, zero = len(K), status[SCALE], int64(0)
    affine, ratio = status[COUNT] >= 0, min(1.0, scale / old)
    for i in range(n):
        if v[X, i] != 0 and (v[X, i] == old * v[LOW, i] or v[X, i] == old * v[HIGH, i]):
            ratio = scale / old
        if affine and v[IS_FREE, i]:
            affine = scale * v[LOW, i] <= v[X, i] + (scale - old) * v[DX, i] <= scale * v[HIGH, i]
    for i in range(n):
        value = v[X, i] + (scale - old) * v[DX, i] if affine else ratio * v[X, i]
        v[F, i] = v[F, i] + (scale - old) * v[DF, i] if affine else ratio * v[F, i]
        for end in (v[LOW, i], v[HIGH, i]):
            if v[X, i] == old * end and not (affine and v[IS_FREE, i]):
                value = scale * end
        v[X, i] = min(max(value, scale * v[LOW, i]), scale * v[HIGH, i])
    status[SCALE] = scale
    if cancel_sum(v[X], _SUM_DRIFT) or (not affine and n > 40 and not 0.8 < scale / old < 1.25):
        status[COUNT] = -1
    if optimise(task, tolerance) or not affine:
        count, total = int(status[COUNT]), 0.0
        for i in range(n):
            v[DX, i] = 0.0 if v[IS_FREE, i] else v[X, i] / scale
            total -= v[DX, i]
        multiply(K, v, int64(DX), int64(DF))
        for k in range(count):
            v[STEP, k] = -v[DF, free[k]]
        newton_step(task, total)
        for k in range(count):
            v[DX, free[k]] = v[STEP, k]
            add_row(v, int64(DF), v[STEP, k], K, free[k], zero, n)
    status[NORM2] = max(dot_rows(v, int64(X), v, int64(F), zero, n), TINY)
    growth = dot_rows(v, int64(DX), v, int64(F), zero, n)
    status[ELASTICITY] = min(max(scale * growth / status[NORM2], 0.0), 1.0)


@kernel()
def _balance_task(task: Task, s: float, level: float, floor: float, tolerance: float) -> float:
    """Solve z = s (log |w| - level) for the log share z; return the derivative -dz/dlevel."""
    status, power = task[4], 2 / s - 1
    least, most = math.log(floor) / abs(power), 1 + 2 / abs(power)
    z, reach = min(max(status[LOG_SHARE], least), most), 0.5 / abs(power)
    below, above = -np.inf, np.inf
    for _ in range(100):
        _solve_at(task, math.exp(power * z), tolerance)
        status[LOG_SHARE] = z
        residual = z - s * (math.log(status[NORM2]) / 2 - level)
        slope = 1 + (s - 2) * status[ELASTICITY]
        if (z == least and residual > 0) or (z == most and residual < 0):
            return 0.0
        below, above = (below, z) if residual > 0 else (z, above)
        if abs(residual) < tolerance * slope or above - below < tolerance:
            break
        z = min(max(z - min(max(residual / slope, -reach), reach), least), most)
        if z == status[LOG_SHARE]:
            break
        z, reach = z if below < z < above else (below + above) / 2, 2 * reach
    return s / slope


@kernel()
def balance(store: Store, s: float, level: float, floor: float, tolerance: float) -> float:
    """Solve (4.19) on the stored Grams, for 1 < s < inf but not 2; return log |(|w_t|)_t|_s.

    At the optimum task t has the share exp(z_t) = (|w_t| / exp(level))^s and the scale
    exp(z_t (2/s - 1)), and the shares sum to 1. Both equations are monotone, so Newton's method
    within a bracket solves them. Scales stay between `floor` and its inverse. `level` is a guess,
    or NaN.
    """
    status, tasks = store[4], len(store[5])
    if tasks == 1 or math.isnan(level):
        level = 0.0
        for t in range(tasks):
            scale = math.exp((2 / s - 1) * status[t, LOG_SHARE])
            _solve_at(task_at(store, t), scale, tolerance)
            level += status[t, NORM2] / scale
        level = math.log(level) / 2
        if tasks == 1:
            return level
    below, above, reach = -np.inf, np.inf, 0.25
    for _ in range(100):
        total, slope = 0.0, 0.0
        for t in range(tasks):
            rate = _balance_task(task_at(store, t), s, level, floor, tolerance)
            total += math.exp(status[t, LOG_SHARE])
            slope += rate * math.exp(status[t, LOG_SHARE])
        below, above = (level, above) if total > 1 else (below, level)
        if abs(total - 1) < 10 * tolerance or above - below < _RESOLUTION * (1 + abs(level)):
            break
        step = min(max(math.log(total) * total / slope, -reach), reach)
        if level + step == level:
            break
        level += step
        level, reach = level if below < level < above else (below + above) / 2, min(2 * reach, 20.0)
    return level
