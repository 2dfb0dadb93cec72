"""Whether a verdict owes anything to the rounding, overflow or underflow of float64.

At T N = 2^80 it gives 0 for T*N*log(1 + 1/(T*N)), and at N = 1024 it takes exp(N) >= exp(T) to hold
for every T. Either would refute a true claim. So each value and each condition on which a result
rests is computed again, in intervals of decimals with 120 digits.
"""

import ast
import decimal
import functools
import itertools
import math
import operator
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

import bounds
from bounds.internal import parse, tree

# Without traps, a decimal becomes infinite or NaN where a float does. An overflow still raises.
_CONTEXT = decimal.Context(
    prec=120,
    Emax=decimal.MAX_EMAX,
    Emin=decimal.MIN_EMIN,
    traps=[decimal.Overflow, decimal.Underflow],
)
_TOLERANCE = Decimal("1e-12")  # no search has a smaller margin
_FAR = 1e60  # it stands for an infinite exponent where a formula reads inf / inf
_EXPONENTS = ("s", "r", "p", "q")
_OPPOSITES: dict[type, type] = {ast.Lt: ast.GtE, ast.Gt: ast.LtE, ast.Eq: ast.NotEq}
_OPPOSITES |= {opposite: comparison for comparison, opposite in _OPPOSITES.items()}


class _Interval(NamedTuple):
    low: Decimal
    high: Decimal


def _exactly(number: float | str) -> _Interval:
    return _Interval(Decimal(number), Decimal(number))


def _power(base: Decimal, exponent: Decimal) -> Decimal:
    return Decimal(1) if base == 1 or exponent == 0 else base**exponent


def _log2(x: Decimal) -> Decimal:
    """Exact at a power of 2, so that floor and ceil get a whole number."""
    mantissa, exponent = math.frexp(x)
    if mantissa == 0.5 and x == float(x):
        return Decimal(exponent - 1)
    with decimal.localcontext(prec=2 * _CONTEXT.prec):
        quotient = x.ln() / Decimal(2).ln()
    return +quotient


def _conjugate(exponent: Decimal) -> Decimal:
    with decimal.localcontext(prec=2 * _CONTEXT.prec):
        conjugate = 1 + 1 / (exponent - 1)
    return +conjugate


# Each is monotone in each argument, on either side of 0.
_OPERATORS: dict[type, Callable[..., Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: _power,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
_FUNCTIONS: dict[str, Callable[..., Decimal]] = {
    "sqrt": Decimal.sqrt,
    "log": Decimal.ln,
    "log2": _log2,
    "exp": Decimal.exp,
    "abs": abs,
    "ceil": lambda x: x.to_integral_value(decimal.ROUND_CEILING),
    "floor": lambda x: x.to_integral_value(decimal.ROUND_FLOOR),
    "min": min,
    "max": max,
    "dual": _conjugate,
    "Gamma": lambda x: Decimal(math.gamma(x)),  # only the catalogue has it, and nothing cancels it
}


def is_at_most(claim: Any, point: Mapping[str, float], value: float) -> bool:
    """Whether a formula, or a case of a bound, surely applies at the point and is at most `value`.

    A claim in Python cannot be computed again, and is taken as it is.
    """
    if isinstance(claim, bounds.Formula):
        cases: tuple[bounds.Case, ...] = (bounds.Case(claim.text),)
    elif isinstance(claim, bounds.Bound):
        cases = claim.cases
    else:
        return True
    if value == math.inf:
        return True
    with decimal.localcontext(_CONTEXT):
        limit = Decimal(value) * (1 + _TOLERANCE.copy_sign(Decimal(value)))
        for case in cases:
            at = _Place(point, case.definitions)
            applies = not case.condition or at.decides(tree(case.condition, condition=True), True)
            if applies and at.value(tree(case.formula)).high <= limit:
                return True
    return False


def holds(where: Any, point: Mapping[str, float]) -> bool:
    """Whether a condition, or the range of the bound 1, surely holds. None holds everywhere."""
    if not isinstance(where, bounds.Condition):
        return is_at_most(where, point, 1)
    with decimal.localcontext(_CONTEXT):
        return _Place(point, ()).decides(parse(where.text, condition=True), True)


class _Place:
    """The symbols at one point, with the abbreviations of one case."""

    def __init__(
        self, point: Mapping[str, float], definitions: tuple[tuple[str, str], ...]
    ) -> None:
        self._point = point
        self._definitions = definitions

    def value(self, node: ast.expr) -> _Interval:
        """An interval that holds the exact value; NaN if there is none, or if it is too large."""
        try:
            value = _value(node, self._symbols)
            return _value(node, self._symbols_up_to(_FAR)) if value.low.is_nan() else value
        except ArithmeticError:
            return _exactly("nan")

    def decides(self, node: ast.expr, truth: bool) -> bool:
        """Whether a condition surely has this truth value."""
        if isinstance(node, ast.UnaryOp):
            return self.decides(node.operand, not truth)
        if isinstance(node, ast.BoolOp):
            join = all if isinstance(node.op, ast.And) == truth else any
            return join(self.decides(operand, truth) for operand in node.values)
        assert isinstance(node, ast.Compare)
        sides = itertools.pairwise(map(self.value, (node.left, *node.comparators)))
        links = [(type(op), *pair) for op, pair in zip(node.ops, sides, strict=True)]
        if truth:
            return all(_compares(op, left, right) for op, left, right in links)
        return any(_compares(_OPPOSITES[op], left, right) for op, left, right in links)

    @functools.cached_property
    def _symbols(self) -> dict[str, _Interval]:
        return self._symbols_up_to(math.inf)

    def _symbols_up_to(self, largest: float) -> dict[str, _Interval]:
        symbols = {"e": _apply(Decimal.exp, _exactly(1)), "inf": _exactly("inf")}
        symbols["pi"] = _Interval(Decimal(math.pi), Decimal(math.nextafter(math.pi, 4)))
        symbols |= {name: _exactly(min(float(x), largest)) for name, x in self._point.items()}
        for name in self._point.keys() & _EXPONENTS:
            symbols[f"{name}_star"] = _apply(_conjugate, symbols[name])
        for name, text in self._definitions:
            symbols[name] = _value(tree(text), symbols)
        return symbols


def _compares(op: type, left: _Interval, right: _Interval) -> bool:
    """Whether a comparison holds for all values in the intervals."""
    if left.low.is_nan() or right.low.is_nan():
        return False
    if op in (ast.LtE, ast.GtE, ast.Eq) and _are_equal(left, right):
        return True
    is_below = left.high < right.low
    is_above = left.low > right.high
    return (is_below and op in (ast.Lt, ast.LtE, ast.NotEq)) or (
        is_above and op in (ast.Gt, ast.GtE, ast.NotEq)
    )


def _are_equal(left: _Interval, right: _Interval) -> bool:
    """Whole numbers must be the same. Others need only be close, as s = 4/3 is no float."""
    ends = (*left, *right)
    if all(end == end.to_integral_value() for end in ends):
        return min(ends) == max(ends)
    return max(ends) - min(ends) <= _TOLERANCE * min(map(abs, ends))


def _apply(function: Callable[..., Decimal], *arguments: _Interval) -> _Interval:
    """The function's range, from the ends of its arguments and from 0, rounded outwards."""
    if any(argument.low.is_nan() for argument in arguments):
        return _exactly("nan")
    context = decimal.getcontext()
    places = [{low, high, Decimal(0)} if low < 0 < high else {low, high} for low, high in arguments]
    values = []
    for corner in itertools.product(*places):
        context.clear_flags()
        value = function(*corner)
        if value.is_nan():
            return _exactly("nan")
        is_rounded = context.flags[decimal.Inexact]
        values += [value.next_minus(), value.next_plus()] if is_rounded else [value]
    return _Interval(min(values), max(values))


def _value(node: ast.expr, symbols: Mapping[str, _Interval]) -> _Interval:
    match node:
        case ast.Constant(int(number) | float(number)):
            return _exactly(repr(number))
        case ast.Name(name) if name in symbols:
            return symbols[name]
        case ast.UnaryOp(op, operand):
            return _apply(_OPERATORS[type(op)], _value(operand, symbols))
        case ast.BinOp(left, op, right):
            return _apply(_OPERATORS[type(op)], _value(left, symbols), _value(right, symbols))
        case ast.Call(ast.Name(name), arguments) if name in _FUNCTIONS:
            return _apply(_FUNCTIONS[name], *(_value(argument, symbols) for argument in arguments))
    return _exactly("nan")
