"""A tree as a function of float64 arrays. Callers silence NumPy's floating-point warnings."""

import ast
import functools
import itertools
import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from . import special
from .grammar import tree

Values = Mapping[str, Any]
Function = Callable[[Values], Any]

OVERFLOW = "a step of the formula exceeds 1.8e308, the largest number of float64"
CONSTANTS = {"inf": np.inf, "pi": np.pi, "e": np.e}
ARITHMETIC: Mapping[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
COMPARISONS: Mapping[type, Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    "sqrt": np.sqrt,
    "log": np.log,
    "log2": np.log2,
    "exp": np.exp,
    "abs": np.abs,
    "ceil": np.ceil,
    "floor": np.floor,
    "min": lambda *values: functools.reduce(np.minimum, values),
    "max": lambda *values: functools.reduce(np.maximum, values),
    "dual": special.dual,
    "Gamma": special.gamma,
    "kl_inv": special.kl_inv,
    "beta_inv": special.beta_inv,
}
# The relative tolerance of <=, >= and == in a catalogue condition. Converting an exponent to its
# conjugate and back rounds it, and that must not move it off the end of its range.
_SLACK = 1e-13


def function(node: ast.expr) -> Function:
    """The value of a formula, given the values of its symbols."""
    match node:
        case ast.Constant(int(value) | float(value)):
            number = np.float64(value)
            return lambda values: number
        case ast.Name(name) if name in CONSTANTS:
            return function(ast.Constant(CONSTANTS[name]))
        case ast.Name(name):
            return operator.itemgetter(name)
        case ast.UnaryOp(op, operand):
            inner = function(operand)
            if isinstance(op, ast.UAdd):
                return inner
            # Subtracting from 0 never gives -0.0, whose reciprocal is -inf.
            return lambda values: 0.0 - inner(values)
        case ast.BinOp(
            ast.Call(
                ast.Name("sqrt"),
                [ast.BinOp(ast.BinOp(base, ast.Pow(), ast.Constant(2)), ast.Add(), extra)],
            ),
            ast.Sub(),
            subtracted,
        ) if ast.dump(base) == ast.dump(subtracted):
            first = function(base)
            second = function(extra)
            return lambda values: _root_excess(first(values), second(values))
        case ast.BinOp(left, op, right):
            combine = ARITHMETIC[type(op)]
            first = function(left)
            second = function(right)
            return lambda values: combine(first(values), second(values))
        case ast.Call(ast.Name(name), args):
            apply = _FUNCTIONS[name]
            parts = [function(arg) for arg in args]
            return lambda values: apply(*[part(values) for part in parts])
    raise TypeError(ast.dump(node))


def _root_excess(a: Any, b: Any) -> Any:
    """sqrt(a^2 + b) - a, which as written cancels to 0 when b is small."""
    root = np.sqrt(a * a + b)
    return np.where((a > 0) & (root < np.inf), b / (root + a), root - a)


def truth(
    node: ast.expr, *, slack: float = 0.0, side: Callable[[ast.expr], Function] = function
) -> Function:
    """A condition as 1 (true), 0 (false) or 1/2 (it depends on a value that is NaN)."""
    match node:
        case ast.BoolOp(op, operands):
            parts = [truth(operand, slack=slack, side=side) for operand in operands]
            join = _FUNCTIONS["min" if isinstance(op, ast.And) else "max"]
            return lambda values: join(*[part(values) for part in parts])
        case ast.UnaryOp(_, operand):
            inner = truth(operand, slack=slack, side=side)
            return lambda values: 1 - inner(values)
        case ast.Compare(left, ops, rest):
            sides = [side(operand) for operand in (left, *rest)]

            def chain(values: Values) -> Any:
                pairs = itertools.pairwise([each(values) for each in sides])
                links = (_compare(op, *pair, slack) for op, pair in zip(ops, pairs, strict=True))
                return functools.reduce(np.minimum, links)

            return chain
    raise TypeError(ast.dump(node))


def _compare(op: ast.cmpop, left: Any, right: Any, slack: float) -> Any:
    holds = COMPARISONS[type(op)](left, right)
    if slack and isinstance(op, ast.LtE | ast.GtE | ast.Eq):
        holds = holds | (abs(left / right - 1) <= slack)
    return np.where(np.isnan(left) | np.isnan(right), 0.5, holds)


@functools.lru_cache(maxsize=4096)
def formula(text: str) -> Function:
    """The function of a catalogue formula."""
    return function(tree(text))


@functools.lru_cache(maxsize=4096)
def condition(text: str) -> Function:
    """The function of a catalogue condition. The empty condition is true."""
    if not text:
        return lambda values: 1.0
    return truth(tree(text, condition=True), slack=_SLACK)


def with_conjugates(values: Values) -> dict[str, Any]:
    """The values, and the conjugates s_star, r_star, p_star and q_star of those among them."""
    conjugates = {f"{name}_star": special.dual(values[name]) for name in "srpq" if name in values}
    return {**values, **conjugates}
