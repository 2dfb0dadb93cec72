"""The intervals of one variable on which one formula is below another."""

import ast
import dataclasses
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from . import decide, witness
from .clock import OutOfTime, time_limit
from .question import Piecewise, Question, compare, symbols
from .terms import Unsupported

Interval = tuple[float, float]

_GRID = 1500
_OTHERS = 40  # values of the variables that are left free
_NOISE = 1e-14
_MARGINS = (0, 1e-6, 1e-4, 1e-2)  # by how much an end is moved inwards, until a proof is found


def where_less(question: Question, name: str, seconds: float) -> Iterator[Interval | None]:
    """Each stretch on which left < right in float64: the part that is proved, or else None."""
    variable = question.variables[name]
    # That both formulas apply must be proved too, as far as it depends on the variable.
    applying = [*question.conditions, *map(_applies, (question.left, question.right))]
    required = tuple(c for c in applying if c is not None and name in symbols([c]))
    assumed = tuple(c for c in question.conditions if c not in required)
    question = dataclasses.replace(question, conditions=assumed, required=required, strict=True)
    for low, high in _stretches(question, name):
        for margin in _MARGINS:
            start = low if low == variable.low else _rounded(low, margin, variable.whole)
            end = high if high == variable.high else _rounded(high, -margin, variable.whole)
            if (start <= end if variable.whole else start < end) and _is_proved(
                question, name, (start, end), seconds / len(_MARGINS)
            ):
                yield start, end
                break
        else:
            yield None


def _applies(formula: Piecewise) -> ast.expr | None:
    conditions = [condition for condition, _ in formula.cases if condition is not None]
    return ast.BoolOp(ast.Or(), conditions) if len(conditions) == len(formula.cases) else None


def _rounded(x: float, margin: float, whole: bool) -> float:
    moved = x + margin * abs(x)
    return float(round(moved)) if whole else float(f"{moved:.7g}")


def _is_proved(question: Question, name: str, interval: Interval, seconds: float) -> bool:
    relation = ast.LtE() if question.variables[name].whole else ast.Lt()
    low, high = (ast.Constant(x) if math.isfinite(x) else _infinite(x) for x in interval)
    inside = [compare(low, relation, ast.Name(name)), compare(ast.Name(name), relation, high)]
    try:
        with time_limit(seconds):
            limited = dataclasses.replace(question, conditions=(*inside, *question.conditions))
            decide.at_most(limited, search=False)
    except (Unsupported, OutOfTime, decide.Refuted):
        return False
    return True


def _infinite(x: float) -> ast.expr:
    return ast.Name("inf") if x > 0 else ast.UnaryOp(ast.USub(), ast.Name("inf"))


def _stretches(question: Question, name: str) -> Iterator[Interval]:
    """A scan in float64, whose ends are then refined by bisection."""
    variable = question.variables[name]
    others = witness.draw(question, np.random.default_rng(0), _OTHERS)
    others = {other: x[:, None] for other, x in others.items()}

    def is_less(x: Any) -> Any:
        share = witness.excess(question, {**others, name: np.atleast_1d(x)[None, :]})
        # Overflow at extreme values of the free variables makes the two sides look equal.
        return (share < -_NOISE).any(axis=0) & ~(share > _NOISE).any(axis=0)

    offsets = np.concatenate([np.geomspace(1e-6, 1e6, _GRID), np.geomspace(1e6, 1e100, _GRID // 5)])
    grid = np.concatenate([variable.low + offsets, variable.high - offsets, offsets, -offsets])
    grid = np.unique(np.round(grid) if variable.whole else grid)
    grid = grid[np.isfinite(grid) & variable._admits(grid)]

    def edge(inside: float, outside: float) -> float:
        for _ in range(60):
            middle = (inside + outside) / 2
            middle = round(middle) if variable.whole else middle
            if middle in (inside, outside):
                break
            if is_less(float(middle))[0]:
                inside = middle
            else:
                outside = middle
        return float(inside)

    changes = np.flatnonzero(np.diff(np.concatenate([[False], is_less(grid), [False]])))
    for first, after in changes.reshape(-1, 2):
        low = edge(grid[first], grid[first - 1]) if first else variable.low
        high = edge(grid[after - 1], grid[after]) if after < grid.size else variable.high
        yield float(low), float(high)
