"""Solving a bound for one of its keywords: a scan of the keyword's range, then bisection."""

import math
import sys
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from .._claims.inequality import Inequality
from .._claims.variables import Variable, defaults
from .._language.errors import InputError

# A whole number meets the target if the bound exceeds it by this share or less, which is rounding.
_TIE_TOLERANCE = 1e-13


def fixed_values(bound: Inequality, name: str, values: Mapping[str, float]) -> dict[str, float]:
    """The values of the other keywords, with their defaults. That of the empirical loss is 0."""
    names = [variable.name for variable in bound.variables]
    if name not in names:
        raise InputError(f"{bound.id} does not depend on {name}; it has {', '.join(names)}")
    if name in values:
        raise InputError(f"{name} is the unknown, so it cannot be given a value")
    _, shape = bound._read(values, ())
    if shape:
        raise InputError("the other keywords must be single numbers, not arrays")
    fixed = defaults(bound._scope)
    if "R_emp" in names:
        fixed["R_emp"] = 0
    fixed.pop(name, None)
    return {**fixed, **values}


def solve(bound: Inequality, name: str, target: float, values: Mapping[str, float]) -> float:
    """See `Bound.solve_for`."""
    if not isinstance(target, Real) or not abs(target) <= sys.float_info.max:
        raise InputError(f"the target must be a finite number, not {target!r}")
    fixed = fixed_values(bound, name, values)
    (unknown,) = (variable for variable in bound.variables if variable.name == name)
    point, _ = bound._read(fixed, [v for v in bound.variables if v is not unknown])
    is_sample_size = unknown.low == 1 and unknown.ends == "[)"
    whole = unknown.whole or is_sample_size
    tolerance = _TIE_TOLERANCE * abs(target) if whole and not bound._rounds_up else 0

    def value(x: Any) -> Any:
        return bound._value({**point, name: np.asarray(x, dtype=float)})

    def meets(x: Any) -> Any:
        return value(x) <= target + tolerance

    grid = _grid(unknown, whole)
    heights = value(grid)
    if not np.isfinite(heights).any():
        bound._refuse_overflow({**fixed, name: grid[np.abs(grid - 1).argmin()]})
    if np.isnan(heights).all():
        raise InputError(f"{bound.id} applies for no {name} at these values")
    feasible = np.flatnonzero(meets(grid))
    if not feasible.size:
        best = np.nanargmin(heights)
        raise InputError(
            f"no {name} brings {bound.id} down to {target:g}: the least value found is "
            f"{heights[best]:.4g}, at {name}={grid[best]:.4g}"
        )
    first, last = np.flatnonzero(~np.isnan(heights))[[0, -1]]
    # We call the bound rising only if it meets the target at the low end of the range. Otherwise
    # the answer is where it first falls to the target, even if it rises again later.
    rises = feasible[0] == first and heights[last] > heights[first] * (1 + _TIE_TOLERANCE)
    if rises:
        inside = feasible[-1]
        outside = inside + 1
    else:
        inside = feasible[0]
        outside = inside - 1
    answer = float(grid[inside])
    if 0 <= outside < grid.size:
        answer = _bisect(meets, answer, float(grid[outside]), whole)
    return int(answer) if whole else answer


def _grid(variable: Variable, whole: bool) -> Any:
    steps = np.geomspace(1e-100, 1e100, 8001)
    if whole:
        # Theorem C jumps at each power of two, so the grid includes them all.
        points = np.r_[np.arange(4097), np.ceil(steps[steps <= 1e40]), 2.0 ** np.arange(130)]
    else:
        ends = variable.low, variable.high
        points = np.r_[ends, ends[0] + steps, ends[1] - steps, np.linspace(0, 4, 401)]
        if variable.low == -math.inf:
            points = np.r_[points, -steps, steps]
    return np.unique(points[variable._admits(points)])


def _bisect(meets: Callable[[float], Any], good: float, bad: float, whole: bool) -> float:
    while True:
        middle = (good + bad) // 2 if whole else (good + bad) / 2
        if middle in (good, bad) or not math.isfinite(middle):
            return good
        if meets(middle):
            good = middle
        else:
            bad = middle
