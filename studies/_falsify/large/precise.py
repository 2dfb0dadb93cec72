"""Whether float64 got the value of a formula right.

At T N = 2^80 it gives 0 for T*N*log(1 + 1/(T*N)), which would refute a true claim. So each value on
which a result rests is computed again in decimals of 120 digits.
"""

import ast
import decimal
import math
import operator
from collections.abc import Callable, Mapping
from decimal import Decimal

import bounds
from bounds.internal import tree

# Without traps, a decimal becomes infinite or NaN where a float does. An overflow still raises.
_CONTEXT = decimal.Context(prec=120, traps=[decimal.Overflow, decimal.Underflow])
_TOLERANCE = Decimal("1e-9")
_FAR = Decimal("1e60")  # it stands for an infinite exponent where a formula reads inf / inf
_EXPONENTS = ("s", "r", "p", "q")
_OPERATORS: dict[type, Callable[..., Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: lambda base, exponent: base**exponent if exponent else Decimal(1),
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}


def _conjugate(exponent: Decimal) -> Decimal:
    return 1 / (1 - 1 / exponent)


def _log2(x: Decimal) -> Decimal:
    """Without its last digits, so that a power of 2 gives a whole number to floor and ceil."""
    return decimal.Context(prec=_CONTEXT.prec - 5, traps=[]).plus(x.ln() / Decimal(2).ln())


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
    "Gamma": lambda x: Decimal(math.gamma(x)),
}


def confirms(
    claim: bounds.Formula | bounds.Bound, point: Mapping[str, float], value: float
) -> bool:
    """Whether the formula, or one case of the bound, has this value at the point."""
    if isinstance(claim, bounds.Formula):
        cases: tuple[bounds.Case, ...] = (bounds.Case(claim.text),)
    else:
        cases = claim.cases
    with decimal.localcontext(_CONTEXT):
        return any(_has_value(case, point, Decimal(value)) for case in cases)


def _has_value(case: bounds.Case, point: Mapping[str, float], value: Decimal) -> bool:
    symbols = {name: Decimal(float(number)) for name, number in point.items()}
    try:
        precise = _case_value(case, symbols)
        if precise.is_nan():
            precise = _case_value(case, {name: min(x, _FAR) for name, x in symbols.items()})
    except ArithmeticError:
        return False
    if value.is_infinite():
        return value > 0 or precise == value  # nothing rests on a claim that is too large
    return abs(precise - value) <= _TOLERANCE * abs(value)


def _case_value(case: bounds.Case, point: Mapping[str, Decimal]) -> Decimal:
    symbols = {"e": Decimal(1).exp(), "pi": Decimal(math.pi), "inf": Decimal("inf"), **point}
    symbols |= {f"{name}_star": _conjugate(point[name]) for name in _EXPONENTS if name in point}
    for name, text in case.definitions:
        symbols[name] = _value(tree(text), symbols)
    return _value(tree(case.formula), symbols)


def _value(node: ast.expr, symbols: Mapping[str, Decimal]) -> Decimal:
    match node:
        case ast.Constant(int(number) | float(number)):
            return Decimal(repr(number))
        case ast.Name(name):
            return symbols.get(name, Decimal("nan"))
        case ast.UnaryOp(op, operand):
            return _OPERATORS[type(op)](_value(operand, symbols))
        case ast.BinOp(left, op, right):
            return _OPERATORS[type(op)](_value(left, symbols), _value(right, symbols))
        case ast.Call(ast.Name(name), arguments) if name in _FUNCTIONS:
            return _FUNCTIONS[name](*(_value(argument, symbols) for argument in arguments))
    return Decimal("nan")
