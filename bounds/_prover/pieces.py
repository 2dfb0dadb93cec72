"""The range of each variable, cut into points and intervals with a positive coordinate.

The coordinates s* for s and log T for T make the kinks of Li's bounds linear. Neither the choice of
a coordinate nor that of a cut bears on what is true.
"""

import ast
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from .._claims.variables import Variable
from . import signs, terms
from .calculus import Infinite, Value
from .cells import Side
from .question import symbols
from .terms import ONE, Term


class Piece(NamedTuple):
    """A variable's value, as a constant or in a coordinate of its name, with that one's limits."""

    value: Value
    sides: tuple[Side, ...] = ()
    low: float = math.nan
    high: float = math.nan


def exact(value: float) -> Value:
    """The number that a float's shortest decimal form spells, so that 0.1 is 1/10."""
    if math.isinf(value):
        return Infinite.PLUS if value > 0 else Infinite.MINUS
    return terms.number(Fraction(str(value)))


def _finite(value: float) -> Term:
    return terms.number(Fraction(str(value)))


def _point(value: float) -> Piece:
    return Piece(exact(value), (), value, value)


def pieces(variable: Variable, nodes: list[ast.expr], cuts: Iterable[int] = ()) -> list[Piece]:
    """Pieces that cover the variable's range, in rising order.

    A range of whole numbers is also cut between k and k + 1 for each k in `cuts`.
    """
    everything = [part for node in nodes for part in ast.walk(node)]
    chart = _chart(variable, everything)
    comparisons = list(_comparisons(variable.name, everything))
    # A coordinate is positive, so the value that it has at 0 is a piece of its own.
    origin = 0 if chart is _plain else 1
    found = []
    if variable.whole:
        cuts = {*cuts, origin - 1, origin, *itertools.chain(*map(_whole_cuts, comparisons))}
        first = math.ceil(variable.low)
        inner = sorted(cut for cut in cuts if first <= cut < variable.high)
        for low, high in zip(
            [first, *(k + 1 for k in inner)], [*inner, variable.high], strict=True
        ):
            found.append(_point(low) if low == high else _between(variable, chart, low, high, "[]"))
    else:
        points = {origin, *(x for relation, x in comparisons if relation is ast.Eq)}
        inner_points = [x for x in points if variable.low < x < variable.high]
        for start, end in itertools.pairwise(sorted({variable.low, *inner_points, variable.high})):
            closed = start == variable.low and variable.ends[0] == "[" and start not in points
            if math.isfinite(start) and not closed and variable._admits(start):
                found.append(_point(start))
            found.append(_between(variable, chart, start, end, "[)" if closed else "()"))
        if math.isfinite(variable.high) and variable.ends[1] == "]":
            found.append(_point(variable.high))
    if variable.low == -math.inf and variable.ends[0] == "[":
        found.insert(0, _point(-math.inf))
    if variable.high == math.inf and variable.ends[1] == "]":
        found.append(_point(math.inf))
    return found


Chart = Callable[[Term], tuple[Term, Term]]  # the value, and what is positive in its coordinate


def _plain(x: Term) -> tuple[Term, Term]:
    return x, x


def _logarithmic(x: Term) -> tuple[Term, Term]:
    return terms.exp(x), x


def _conjugate(x: Term) -> tuple[Term, Term]:
    return x * terms.power(x - ONE, -1), x - ONE


def _between(variable: Variable, chart: Chart, low: float, high: float, ends: str) -> Piece:
    """An interval that lies on one side of the chart's origin."""
    value, positive = chart(terms.variable(variable.name))
    if high <= 0:
        value = -value
    sides = [Side(positive, strict=True)]
    if math.isfinite(low):
        sides.append(Side(signs.simplest(value - _finite(low)), ends[0] == "("))
    if math.isfinite(high):
        sides.append(Side(signs.simplest(_finite(high) - value), ends[1] == ")"))
    return Piece(value, tuple(side for side in sides if side.term.variables), low, high)


def _chart(variable: Variable, nodes: list[ast.AST]) -> Chart:
    if variable.low < 1:
        return _plain
    chart = _plain
    for node in nodes:
        match node:
            case ast.Call(ast.Name("dual"), [ast.Name(variable.name)]):
                return _conjugate
            case ast.Call(ast.Name("log" | "log2"), [inner]) if _has_factor(inner, variable.name):
                chart = _logarithmic
            case ast.BinOp(base, ast.Pow(), exponent) if symbols([exponent]):
                if _has_factor(base, variable.name):
                    chart = _logarithmic
    return chart


def _has_factor(node: ast.expr, name: str) -> bool:
    match node:
        case ast.BinOp(left, ast.Mult() | ast.Div(), right):
            return _has_factor(left, name) or _has_factor(right, name)
        case ast.BinOp(inner, ast.Pow(), _) | ast.Call(ast.Name("sqrt"), [inner]):
            return _has_factor(inner, name)
    return isinstance(node, ast.Name) and node.id == name


_MIRRORED = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}


def _comparisons(name: str, nodes: list[ast.AST]) -> Iterator[tuple[type, float]]:
    """Each comparison of the variable with a number, turned so that the variable is on its left."""
    for node in nodes:
        if isinstance(node, ast.Compare):
            operands = [node.left, *node.comparators]
            for left, relation, right in zip(operands, node.ops, operands[1:], strict=False):
                match left, right:
                    case ast.Name(id), ast.Constant(int(x) | float(x)) if id == name:
                        yield type(relation), x
                    case ast.Constant(int(x) | float(x)), ast.Name(id) if id == name:
                        yield _MIRRORED.get(type(relation), type(relation)), x


def _whole_cuts(comparison: tuple[type, float]) -> set[int]:
    """The k for which the comparison differs between k and k + 1."""
    relation, bound = comparison
    written = Fraction(str(bound))
    cuts = set()
    if relation not in (ast.Lt, ast.GtE):
        cuts.add(math.floor(written))
    if relation not in (ast.Gt, ast.LtE):
        cuts.add(math.ceil(written) - 1)
    return cuts
