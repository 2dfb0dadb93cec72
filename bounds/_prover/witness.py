"""Counterexamples and other points. Guessed in float64, they count if exact arithmetic agrees."""

import ast
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from .._claims.variables import Variable
from .._language import numeric
from . import goals
from .cells import Cell
from .clock import tick
from .pieces import exact
from .question import Piecewise, Point, Question, later, symbols
from .reading import Reader, Split
from .terms import ZERO, Unsupported

Points = dict[str, Any]

_COUNT = 3000
_ROUNDS = 6  # of moving the best points a little
_TRIED = 4  # candidates of each kind in the first round
_INNER = 30  # random points that are tried to show that the domain is not empty
_NOISE = 1e-12
_EXTREME = 60  # the sum of the sizes of a point's logarithms


def refutes(question: Question, point: Point) -> bool:
    """Whether the point is proved to lie in the domain, and the inequality to fail there."""
    if not _is_in_range(question, point):
        return False
    reader = Reader({name: exact(x) for name, x in point.items()}, Cell())
    try:
        claim = goals.comparison(question, reader)
        return claim is not None and reader.exceeds(ZERO, claim.term)
    except (Split, Unsupported):
        return False


def lies_in_domain(question: Question, point: Point) -> bool:
    """Whether the point is proved to lie in the domain.

    No float is log(2), so a real variable that an equation gives takes its exact value.
    """
    if not _is_in_range(question, point):
        return False
    values = {name: exact(x) for name, x in point.items()}
    try:
        for name, source in _equations(question):
            variable = question.variables[name]
            reader = Reader(values, Cell())
            value = reader.value(source)
            above = reader.exceeds(value, exact(variable.low))
            if above and reader.exceeds(exact(variable.high), value) and not variable.whole:
                values = {**values, name: value}
        return goals.comparison(question, Reader(values, Cell())) is not None
    except (Split, Unsupported):
        return False


def _is_in_range(question: Question, point: Point) -> bool:
    return all(variable._admits(point[name]) for name, variable in question.variables.items())


def inner_points(question: Question) -> Iterator[Point]:
    """The plainest of some random points that lie in the domain in float64."""
    if not question.variables:
        return
    points = draw(question, np.random.default_rng(0), _COUNT)
    inside = np.flatnonzero(~np.isnan(excess(question, points)))
    for i in inside[np.argsort(_oddness(points)[inside])][:_INNER]:
        yield {name: float(x[i]) for name, x in points.items()}


def first_confirmed(question: Question, candidates: Iterable[Point]) -> Point | None:
    """The first candidate that refutes, with as many of its values made simple as can be."""
    for candidate in candidates:
        point = {name: float(x) for name, x in candidate.items()}
        if refutes(question, point):
            for name in point:
                rounded = [float(f"{point[name]:.{digits}g}") for digits in (1, 2, 3, 6, 10)]
                for simple in dict.fromkeys([1.0, 2.0, 0.5, *rounded]):
                    if simple == point[name] or refutes(question, {**point, name: simple}):
                        point[name] = simple
                        break
            return point
    return None


@np.errstate(all="ignore")
def excess(question: Question, points: Points) -> Any:
    """About (left - right) / (|left| + |right|) at each point; NaN outside the domain."""
    left = _values(question.left, points)
    right = _values(question.right, points)
    share = (left - right) / (abs(left) + abs(right))
    # At extreme points, 0 and inf are mostly underflow and overflow.
    degenerate = np.isinf(left) | np.isinf(right) | (left == 0) | (right == 0)
    clear = np.where(_oddness(points) < _EXTREME, np.sign(left - right) * 1e-3, 0)
    share = np.where(degenerate & ~np.isnan(left - right), clear, share)
    share = np.where(left == right, 0, share)
    for condition in (*question.conditions, *question.required):
        tick()
        share = np.where(numeric.truth(condition)(points) == 1, share, np.nan)
    for name, variable in question.variables.items():
        share = np.where(variable._admits(points[name]), share, np.nan)
    return share


def _values(formula: Piecewise, points: Points) -> Any:
    result: Any = np.nan
    for condition, value in reversed(formula.cases):
        tick()
        applies = True if condition is None else numeric.truth(condition)(points) == 1
        result = np.where(applies, numeric.function(value)(points), result)
    return result


@np.errstate(all="ignore")
def draw(question: Question, random: np.random.Generator, count: int) -> Points:
    """Points of all scales, with the ends of the ranges and the formulas' own numbers."""
    numbers = [1.0]
    for node in question.nodes:
        numbers += [float(x.value) for x in ast.walk(node) if isinstance(x, ast.Constant)]  # type: ignore[arg-type]
    points = {name: _draw(v, numbers, random, count) for name, v in question.variables.items()}
    for name, variable in question.variables.items():
        if later(name) in points:  # half of the pairs of points lie close together
            step = np.abs(points[name]) * 10 ** random.uniform(-4, 0, count)
            near = points[name] + (np.ceil(step) if variable.whole else step)
            other = np.where(random.random(count) < 0.5, near, points[later(name)])
            points[name], points[later(name)] = np.sort([points[name], other], axis=0)
    return _solved(question, points)


def _draw(variable: Variable, numbers: list[float], random: np.random.Generator, count: int) -> Any:
    def scales(low: float, high: float) -> Any:
        return 10 ** random.uniform(low, high, count)

    start = variable.low if math.isfinite(variable.low) else 0
    kinds = [
        (0.45, start + scales(-1.3, 1.3)),
        (0.15, start + scales(-4, 4)),
        (0.06, start + scales(-12, 12)),
        (0.03, start + scales(-300, 300)),
        (0.01, start + scales(300, 308)),
        (0.08, random.choice(numbers, count) + scales(-4, 2) * random.integers(-1, 2, count)),
        (0.14, np.full(count, variable.low)),
        (0.08, np.full(count, variable.high)),
    ]
    shares, options = zip(*kinds, strict=True)
    x = np.choose(random.choice(len(kinds), count, p=shares), options)
    if variable.low < 0:
        x = x * random.choice([-1, 1], count)
    x = np.round(x) if variable.whole else x
    inside = start + scales(-1, 1)
    if math.isfinite(variable.high):
        inside = variable.high - min(variable.high - variable.low, 10) * random.random(count) ** 2
    return np.where(variable._admits(x), x, np.round(inside) if variable.whole else inside) + 0.0


def _solved(question: Question, points: Points) -> Points:
    """The points, with each variable that an equation gives set by it."""
    for name, source in _equations(question):
        points[name] = np.broadcast_to(numeric.function(source)(points), points[name].shape)
    return points


def _equations(question: Question) -> Iterator[tuple[str, ast.expr]]:
    """Each variable that a condition gives, with its formula in the others."""
    for condition in question.conditions:
        match condition:
            case ast.Compare(left, [ast.Eq()], [right]):
                for target, source in ((left, right), (right, left)):
                    match target:
                        case ast.Call(ast.Name("dual") as dual, [inner]):  # it is its own inverse
                            target = inner
                            source = ast.Call(dual, [source], [])
                    solvable = question.variables.keys() - symbols([source])
                    if isinstance(target, ast.Name) and target.id in solvable:
                        yield target.id, source
                        break


def candidates(question: Question) -> Iterator[Point]:
    """Points at which the inequality fails in float64."""
    if not question.variables:
        yield {}
        return
    random = np.random.default_rng(0)
    points = draw(question, random, _COUNT)
    for round_ in range(_ROUNDS):
        share = np.nan_to_num(excess(question, points), nan=-2)
        failing = np.flatnonzero(share > _NOISE)
        plainest = failing[np.argsort(_oddness(points)[failing] - np.log(share[failing]) / 2)]
        tried = _TRIED if round_ == 0 else 1
        for i in [*plainest[:tried], *random.permutation(failing)[:tried]]:
            yield {name: x[i] for name, x in points.items()}
        # Where the two sides are equal, there is nothing to climb.
        best = np.argsort(-np.where(abs(share) <= _NOISE, -1.5, share))[: _COUNT // 100]
        points = _moved(question, {name: x[best].repeat(30) for name, x in points.items()}, random)


@np.errstate(all="ignore")
def _oddness(points: Mapping[str, Any]) -> Any:
    return sum(np.nan_to_num(abs(np.log(abs(x))), posinf=3) for x in points.values())


@np.errstate(all="ignore")
def _moved(question: Question, points: Points, random: np.random.Generator) -> Points:
    moved = {}
    for name, x in points.items():
        step = random.normal(size=x.size) * 10 ** random.uniform(-3, 0.5, x.size)
        x = np.where(random.random(x.size) < 0.5, x * np.exp(step), x)
        moved[name] = np.round(x) if question.variables[name].whole else x
    return _solved(question, moved)
