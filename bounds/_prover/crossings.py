"""The intervals of one variable on which one formula is below another."""

import ast
import dataclasses
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from .._claims.variables import Variable
from . import decide, witness
from .clock import OutOfTime, tick, time_limit
from .question import Piecewise, Question, compare, symbols
from .terms import Unsupported

Interval = tuple[float, float]

_GRID = 1500
_OTHERS = 40  # points for the variables that are left free
_MODERATE = 1e3  # their values stay below this, so that float64 shows the difference
_NOISE = 1e-14
_CLEAR = 1e-6
_FAR = 1e8  # a stretch that ends beyond this may only seem to, through rounding or overflow


def where_less(question: Question, name: str, seconds: float) -> Iterator[Interval | None]:
    """Each stretch on which left < right in float64: the part that is proved, or else None.

    There is a None too if it depends on the free variables where left < right.
    """
    variable = question.variables[name]
    # That both formulas apply must be proved too, as far as it depends on the variable.
    applying = [*question.conditions, *map(_applies, (question.left, question.right))]
    required = tuple(c for c in applying if c is not None and name in symbols([c]))
    assumed = tuple(c for c in question.conditions if c not in required)
    question = dataclasses.replace(question, conditions=assumed, required=required, strict=True)
    scan = _Scan(question, name)
    for stretch in scan.stretches():
        attempts = dict.fromkeys(_attempts(variable, *stretch))
        share = seconds / 3
        yield next((each for each in attempts if _is_proved(question, name, each, share)), None)
    if scan.depends_on_others():
        yield None


def _attempts(variable: Variable, low: float, high: float) -> Iterator[Interval]:
    """Intervals to try for a stretch, from the widest to the narrowest."""
    for margin in (0, 1e-6, 1e-4, 1e-2):
        start = low if low == variable.low else _rounded(low, margin, 1, variable.whole)
        end = high if high == variable.high else _rounded(high, margin, -1, variable.whole)
        if start < end or (variable.whole and start == end):
            if end > _FAR and margin == 0:
                yield start, variable.high
            yield start, end


def _applies(formula: Piecewise) -> ast.expr | None:
    conditions = [condition for condition, _ in formula.cases if condition is not None]
    return ast.BoolOp(ast.Or(), conditions) if len(conditions) == len(formula.cases) else None


def _rounded(x: float, margin: float, inwards: int, whole: bool) -> float:
    """An end, moved inwards by a share of itself. With no margin, a simple number near it."""
    if whole:
        return float(round(x + inwards * margin * abs(x)))
    simple = float(f"{x:.3g}")
    if margin == 0 and math.isclose(simple, x, rel_tol=1e-6):
        return simple
    return float(f"{x + inwards * max(margin, 1e-6) * abs(x):.7g}")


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


class _Scan:
    """The comparison in float64 on a grid of one variable, at some values of the others."""

    def __init__(self, question: Question, name: str) -> None:
        self._question = question
        self._name = name
        self._variable = variable = question.variables[name]
        drawn = witness.draw(question, np.random.default_rng(0), 10 * _OTHERS)
        sizes = np.zeros(10 * _OTHERS)
        for other in drawn.keys() - {name}:
            size = np.abs(np.nan_to_num(drawn[other], posinf=0, neginf=0))
            sizes += (size > _MODERATE) | ((size > 0) & (size < 1 / _MODERATE))
        moderate = np.argsort(sizes, kind="stable")[:_OTHERS]
        self._others = {other: x[moderate, None] for other, x in drawn.items()}
        offsets = np.append(np.geomspace(1e-6, 1e6, _GRID), np.geomspace(1e6, 1e100, _GRID // 5))
        grid = np.concatenate([variable.low + offsets, variable.high - offsets, offsets, -offsets])
        grid = np.unique(np.round(grid) if variable.whole else grid)
        self._grid = grid[np.isfinite(grid) & variable._admits(grid)]

    def _excess(self, x: Any) -> Any:
        return witness.excess(self._question, {**self._others, self._name: np.atleast_2d(x)})

    def _is_less(self, x: Any) -> Any:
        excess = self._excess(x)
        return (excess < -_NOISE).any(axis=0) & ~(excess >= -_NOISE).any(axis=0)

    def depends_on_others(self) -> bool:
        excess = self._excess(self._grid[abs(self._grid) < _FAR])
        return bool(((excess < -_CLEAR).any(axis=0) & (excess >= -_NOISE).any(axis=0)).any())

    def stretches(self) -> Iterator[Interval]:
        grid = self._grid
        changes = np.flatnonzero(np.diff(np.concatenate([[False], self._is_less(grid), [False]])))
        for first, after in changes.reshape(-1, 2):
            low = self._variable.low
            high = self._variable.high
            if first > 0:
                low = self._edge(grid[first], grid[first - 1])
            if after < grid.size:
                high = self._edge(grid[after - 1], grid[after])
            yield float(low), float(high)

    def _edge(self, inside: float, outside: float) -> float:
        """The last value at which left < right, by bisection."""
        for _ in range(60):
            tick()
            middle = (inside + outside) / 2
            middle = float(round(middle)) if self._variable.whole else middle
            if middle in (inside, outside):
                break
            if self._is_less(middle)[0]:
                inside = middle
            else:
                outside = middle
        return inside
