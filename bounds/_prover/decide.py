"""The order of work: look for a witness, then prove goal after goal."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from . import goals, rules, steering, witness
from .bisection import doubtful_point
from .calculus import Infinite
from .goals import Cuts, Goal, Trend
from .question import Point, Question, later
from .terms import Unsupported

_MOST_CUTS = 40
_POINTS_PER_CELL = 30  # tried to show that the domain is not empty
_SEARCH_BOXES = {2: 150, rules.DEEPEST: 3000}  # by the depth at which no proof was found
_STEPS = (1e-1, 1e-3, 1e-5, 1e-7, 1e-10, 1e-13)  # from a point with the wrong slope to a second


class Refuted(Exception):
    """The claim fails at this point."""

    def __init__(self, point: Point) -> None:
        self.point = point


class _Stuck(Unsupported):
    """No proof was found for a goal. If `cuts` is not empty, they may help."""

    def __init__(self, reason: str, cuts: Cuts) -> None:
        super().__init__(reason)
        self.cuts = cuts


def at_most(question: Question, *, search: bool = True) -> None:
    """Return if the answer is proved to be yes. Otherwise raise `Refuted` or `Unsupported`."""
    if search:
        _raise_if_any_refutes(question, witness.candidates(question))
    _prove(lambda cuts: goals.at_most(question, cuts), question, lambda point: [point])


def monotone(trend: Trend, *, search: bool = True) -> None:
    """As `at_most`. A witness is one of `trend.between_two_points()`."""
    pairs = trend.between_two_points()
    if search:
        _raise_if_any_refutes(pairs, witness.candidates(pairs))

    def with_a_later_point(point: Point) -> list[Point]:
        if trend.name not in point:  # the goal is a step between two whole numbers
            return []
        x = point[trend.name]
        whole = pairs.variables[trend.name].whole
        steps = [math.ceil(abs(x) * h) if whole else abs(x) * h for h in _STEPS if math.isfinite(x)]
        followers = {later(name): point[name] for name in trend.followers}
        return [{**point, **followers, later(trend.name): x + step} for step in steps]

    try:
        _prove(lambda cuts: goals.by_derivative(trend, cuts), pairs, with_a_later_point)
    except (goals.NotSmooth, _Stuck):
        # This slower route allows for jumps, and keeps the conditions that the first sets aside.
        at_most(pairs, search=False)


def _raise_if_any_refutes(question: Question, points: Iterator[Point]) -> None:
    if (point := witness.first_confirmed(question, points)) is not None:
        raise Refuted(point)


def _prove(
    goals_with: Callable[[Cuts], Iterator[Goal]],
    question: Question,
    completed: Callable[[Point], list[Point]],
) -> None:
    """Prove all goals. If one fails, cut the whole numbers near there and start again."""
    cuts: dict[str, set[int]] = {name: set() for name in question.variables}
    while True:
        try:
            for goal in goals_with(cuts):
                _prove_goal(goal, question, completed)
            break
        except _Stuck as stuck:
            count = sum(map(len, cuts.values()))
            for name, more in stuck.cuts.items():
                cuts[name] |= more
            if not count < sum(map(len, cuts.values())) <= _MOST_CUTS:
                raise
    # Where there is no point, anything holds. A user who asks that has made a slip.
    if not any(witness.lies_in_domain(question, point) for point in _likely_points(question)):
        raise Unsupported("no point was found that meets all the conditions")


def _likely_points(question: Question) -> Iterator[Point]:
    """Points that may lie in the domain: random ones, then samples of its cells."""
    yield from witness.inner_points(question)
    for goal in goals.at_most(question, {}):
        samples = steering.samples(goal.cell)
        for i in _inside(samples)[:_POINTS_PER_CELL]:
            coordinates = {name: x[i] for name, x in samples.items()}
            yield from _whole_points(question, _point_at(goal, coordinates))


def _inside(samples: steering.Points) -> Any:
    """The positions of the samples that meet the guards of their cell."""
    return np.flatnonzero(~np.isnan(sum(samples.values(), np.zeros(steering.COUNT))))


def _prove_goal(goal: Goal, question: Question, completed: Callable[[Point], list[Point]]) -> None:
    suspects: list[Point] = []
    for depth in range(rules.DEEPEST + 1):
        if rules.holds(goal.claim, goal.cell, depth) or rules.is_empty(goal.cell, depth):
            return
        if depth in _SEARCH_BOXES:  # the claim may be false where the first search did not look
            suspects = _suspects(goal, _SEARCH_BOXES[depth])
            nearby = (near for point in suspects for near in _whole_points(question, point))
            _raise_if_any_refutes(question, itertools.chain(*map(completed, nearby)))
    cuts = {
        name: {math.floor(x)}
        for name, x in suspects[0].items()
        if question.variables[name].whole and math.isfinite(x) and not _is_fixed(goal, name)
    }
    near = ", ".join(f"{name} = {x:.4g}" for name, x in suspects[0].items())
    problem = goal.problem or "neither a proof nor a counterexample was found"
    raise _Stuck(f"{problem} near {near}" if near else problem, cuts)


def _is_fixed(goal: Goal, name: str) -> bool:
    value = goal.point[name]
    return isinstance(value, Infinite) or not value.variables


def _suspects(goal: Goal, boxes: int) -> list[Point]:
    """Values of the variables at which the goal looks false, or at least hard."""
    samples = steering.samples(goal.cell)
    inside = _inside(samples)
    failing = np.intersect1d(np.flatnonzero(steering.signs(goal.claim.term, goal.cell) < 0), inside)
    chosen = sorted(failing, key=lambda i: sum(x[i] for x in samples.values()))[:3]
    coordinates = [{name: x[i] for name, x in samples.items()} for i in chosen]
    if not coordinates:
        some = {name: x[inside[0] if inside.size else 0] for name, x in samples.items()}
        related = goal.cell.about(goal.claim.term.variables)
        claim = goal.claim._replace(term=rules.forms_of(goal.claim.term)[0])
        coordinates = [some | (doubtful_point(claim, related, boxes) or {})]
    return [_point_at(goal, at) for at in coordinates]


def _point_at(goal: Goal, coordinates: Mapping[str, float]) -> Point:
    """The values of the variables at these coordinates of the goal's cell."""
    point = {}
    for name, value in goal.point.items():
        if isinstance(value, Infinite):
            point[name] = value * math.inf
        else:
            point[name] = float(steering.values(value, coordinates)[0])
    return point


def _whole_points(question: Question, point: Point) -> Iterator[Point]:
    """The point with its whole variables rounded to the nearest, down and up."""
    for rounded in (np.round, np.floor, np.ceil):
        yield {a: rounded(x) if question.variables[a].whole else x for a, x in point.items()}
