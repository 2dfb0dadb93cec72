"""Sets of points, each given by inequalities. The linear ones are decided exactly."""

import dataclasses
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from . import intervals, terms
from .clock import tick
from .intervals import INF, Box, Interval
from .terms import Atom, Rational, Term, remembered


class Side(NamedTuple):
    """The inequality term > 0 if it is strict, and otherwise term >= 0."""

    term: Term
    strict: bool = False

    @property
    def opposite(self) -> "Side":
        return Side(-self.term, not self.strict)


Sides = frozenset[Side]


class Linear(NamedTuple):
    """A term as rational multiples of variables, plus any constant."""

    slopes: Mapping[str, Rational]
    constant: Term


@remembered
def linear(term: Term) -> Linear | None:
    """The term's slopes and constant, or None if it is not linear."""
    slopes = {}
    constant = {}
    for monomial, coefficient in term.parts.items():
        match list(monomial):
            case [(Atom("variable", _, name), 1)]:
                slopes[name] = coefficient
            case powers if any(atom.variables for atom, _ in powers):
                return None
            case _:
                constant[monomial] = coefficient
    return Linear(slopes, Term(constant))


@dataclasses.dataclass(frozen=True)
class Cell:
    """The points of a polyhedron at which each guard is defined and holds.

    The guards are the inequalities that are not linear. Each variable is positive in the cell.
    """

    sides: Sides = frozenset()
    guards: Sides = frozenset()

    def where(self, *more: Side) -> "Cell":
        """The part in which some more inequalities hold."""
        flat = {side for side in more if side.term.variables and linear(side.term)}
        return Cell(self.sides | flat, self.guards | (set(more) - flat))

    def about(self, names: frozenset[str]) -> "Cell":
        """The cell without the inequalities that no chain of others links to these variables."""
        return _about(self, names)

    @property
    def variables(self) -> list[str]:
        return _variables(self.sides | self.guards)

    @property
    def is_empty(self) -> bool:
        """Whether its polyhedron is proved to be empty."""
        return _project(self.sides, None) is None

    def implies(self, side: Side) -> bool:
        """Whether its polyhedron is proved to lie on one side of a hyperplane."""
        related = self.about(side.term.variables).sides
        return _project(related | {side.opposite}, None) is None

    def ends(self, name: str, direction: int) -> list[Side]:
        """The values at which the variable meets a side as it rises (1) or falls (-1).

        A strict one is not reached.
        """
        ends = []
        for term, strict in self.sides:
            slope = _slope(term, name)
            if slope * direction < 0:
                ends.append(Side(terms.variable(name) - term.times(Fraction(1) / slope), strict))
        return ends

    def shadow(self, name: str) -> "Cell | None":
        """The projection along a variable that no guard has; None if the cell is empty."""
        sides = _eliminate(self.sides, name)
        return None if sides is None else Cell(sides, self.guards)

    def box(self, names: Iterable[str]) -> Box:
        """A box around the cell, in these variables."""
        return {name: _range(self.about(frozenset([name])).sides, name) for name in names}


def _variables(sides: Sides) -> list[str]:
    return sorted(frozenset().union(*(side.term.variables for side in sides)))


@remembered
def _about(cell: Cell, names: frozenset[str]) -> Cell:
    related = {side for side in cell.sides | cell.guards if side.term.variables & names}
    linked = names.union(*(side.term.variables for side in related))
    if linked != names:
        return _about(cell, linked)
    constant = {guard for guard in cell.guards if not guard.term.variables}
    return Cell(cell.sides & related, cell.guards & (related | constant))


def _slope(term: Term, name: str) -> Rational:
    form = linear(term)
    assert form is not None
    return form.slopes.get(name, 0)


@remembered
def _combined(lower: Side, upper: Side, name: str) -> Side:
    """The positive combination of two sides in which a variable cancels."""
    term = lower.term.times(-_slope(upper.term, name)) + upper.term.times(_slope(lower.term, name))
    return Side(term, lower.strict or upper.strict)


@remembered
def _eliminate(sides: Sides, name: str) -> Sides | None:
    """One step of Fourier and Motzkin: pair each lower limit of the variable with each upper."""
    lower = [side for side in sides if _slope(side.term, name) > 0]
    upper = [side for side in sides if _slope(side.term, name) < 0]
    others = sides.difference(lower, upper)
    return _tidy([*others, *(_combined(low, high, name) for low in lower for high in upper)])


@remembered
def _normalised(side: Side) -> tuple[Term, Side]:
    """A side's direction, scaled so that parallel sides share it, and its constant."""
    form = linear(side.term)
    assert form is not None
    scale = 1 / abs(Fraction(form.slopes[min(form.slopes)])) if form.slopes else 1
    direction = (side.term - form.constant).times(scale)
    return direction, Side(form.constant.times(scale), side.strict)


@remembered
def _is_tighter(first: Side, second: Side) -> bool:
    """Whether, of two parallel sides with these constants, the first implies the second."""
    if first.term == second.term:
        return first.strict or not second.strict
    return bool(intervals.of_constant(second.term - first.term)[0] > 0)


def _tidy(sides: Iterable[Side]) -> Sides | None:
    """The sides without those that another implies; None if one is false."""
    parallel: dict[Term, dict[Side, Side]] = {}
    for side in sides:
        tick()
        direction, constant = _normalised(side)
        if not direction:
            # A constant of unknown sign is true, or else the cell is empty. Dropping it is safe.
            if intervals.of_constant(side.term)[1] < 0 or (side.strict and not side.term):
                return None
            continue
        kept = parallel.get(direction, {})
        if not any(_is_tighter(other, constant) for other in kept):
            kept = {other: old for other, old in kept.items() if not _is_tighter(constant, other)}
            parallel[direction] = {**kept, constant: side}
    return frozenset(side for kept in parallel.values() for side in kept.values())


@remembered
def _project(sides: Sides, kept: str | None) -> Sides | None:
    """The sides that are left when all variables but one are eliminated."""
    names = [name for name in _variables(sides) if name != kept]
    if not names:
        return _tidy(sides)
    rest = _eliminate(sides, names[0])
    return None if rest is None else _project(rest, kept)


@remembered
def _range(sides: Sides, name: str) -> Interval:
    line = Cell(_project(sides, name) or frozenset())
    lows = [intervals.of_constant(end.term)[0] for end in line.ends(name, -1)]
    highs = [intervals.of_constant(end.term)[1] for end in line.ends(name, 1)]
    return max([intervals.of_rational(0)[0], *lows]), min([INF, *highs])
