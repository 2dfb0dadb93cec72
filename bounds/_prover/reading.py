"""A syntax tree as a term. Where its form depends on a sign, the cell is split by that sign."""

import ast
import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import TypeVar

from . import intervals, rules, signs, terms
from .calculus import Infinite, Value
from .cells import Cell, Side, linear
from .clock import tick
from .pieces import exact
from .question import Piecewise
from .terms import ONE, ZERO, Term, Unsupported

Outcome = TypeVar("Outcome")

_CONSTANTS: Mapping[str, Value] = {"pi": terms.PI, "e": terms.exp(ONE), "inf": Infinite.PLUS}
_MOST_STEPS = 4  # a floor that takes more values than this in a cell is not split into them


class NoValue(Unsupported):
    """Throughout the cell the formula is no real number, or reads like 0 * inf."""


class Split(Exception):
    """The formula must be read again on each of these cells, which together make up the old one."""

    def __init__(self, *cells: Cell) -> None:
        self.cells = cells


class Reader:
    """The values of trees in one cell. Each term that it returns is defined in the whole cell.

    Attributes
    ----------
    denominators : dict
        For each operation that may divide, the sign of what it would divide by.
    """

    def __init__(self, point: Mapping[str, Value], cell: Cell) -> None:
        self.point = point
        self.cell = cell
        self.denominators: dict[tuple[ast.expr, int], int] = {}
        self._values: dict[ast.expr, Value] = {}

    def within(self, cell: Cell) -> "Reader":
        """A reader for a part of the cell, where all that is known stays true."""
        reader = Reader(self.point, cell)
        reader.denominators = dict(self.denominators)
        reader._values = dict(self._values)
        return reader

    def _knows(self, claim: Side) -> bool:
        if signs.is_evident(claim, self.cell.about(claim.term.variables)):
            return True
        return not linear(signs.simplest(claim.term)) and rules.holds(claim, self.cell, 1)

    def exceeds(self, first: Value, second: Value) -> bool:
        """Whether first > second. The answer is the same in the whole cell."""
        if isinstance(first, Infinite) or isinstance(second, Infinite):
            return _rank(first) > _rank(second)
        above = Side(first - second, strict=True)
        if self._knows(above):
            return True
        if self._knows(above.opposite):
            return False
        sides = [Side(signs.simplest(term), strict) for term, strict in (above, above.opposite)]
        raise Split(*(self.cell.where(side) for side in sides))

    def sign(self, value: Value) -> int:
        if self.exceeds(value, ZERO):
            return 1
        return -1 if self.exceeds(ZERO, value) else 0

    def is_true(self, node: ast.expr) -> bool:
        """The truth of a condition."""
        match node:
            case ast.BoolOp(ast.And(), parts):
                return self.all_true(parts)
            case ast.BoolOp(ast.Or(), parts):
                return any(map(self.is_true, parts))
            case ast.UnaryOp(ast.Not(), inner):
                return not self.is_true(inner)
            case ast.Compare(left, relations, rest):
                pairs = itertools.pairwise(map(self.value, [left, *rest]))
                return all(map(self._compares, relations, pairs))
        raise TypeError(ast.dump(node))

    def all_true(self, conditions: Iterable[ast.expr]) -> bool:
        """Whether all hold. One that is false makes up for another that has no value."""
        problem = None
        for condition in conditions:
            try:
                if not self.is_true(condition):
                    return False
            except NoValue as error:
                problem = error
        if problem:
            raise problem
        return True

    def _compares(self, relation: ast.cmpop, pair: tuple[Value, Value]) -> bool:
        left, right = pair
        match relation:
            case ast.Gt():
                return self.exceeds(left, right)
            case ast.Lt():
                return self.exceeds(right, left)
            case ast.LtE():
                return not self.exceeds(left, right)
            case ast.GtE():
                return not self.exceeds(right, left)
        differ = self.exceeds(left, right) or self.exceeds(right, left)
        return differ == isinstance(relation, ast.NotEq)

    def case(self, formula: Piecewise) -> ast.expr | None:
        """The tree of the case that applies, if one does."""
        for condition, value in formula.cases:
            if condition is None or self.is_true(condition):
                return value
        return None

    def value(self, node: ast.expr) -> Value:
        """The value of a formula."""
        if node not in self._values:
            tick()
            self._values[node] = self._read(node)
        return self._values[node]

    def _read(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(int(number) | float(number)):
                return exact(number)
            case ast.Name(name):
                return _CONSTANTS[name] if name in _CONSTANTS else self.point[name]
            case ast.UnaryOp(op, inner):
                return (
                    _negative(self.value(inner)) if isinstance(op, ast.USub) else self.value(inner)
                )
            case ast.BinOp(left, ast.Add(), right):
                return _sum(self.value(left), self.value(right))
            case ast.BinOp(left, ast.Sub(), right):
                return _sum(self.value(left), _negative(self.value(right)))
            case ast.BinOp(left, ast.Mult(), right):
                return self._product(self.value(left), self.value(right))
            case ast.BinOp(left, ast.Div(), right):
                self._refuse_negative_zero(right)
                return self._product(self.value(left), self._inverse(self.value(right), node))
            case ast.BinOp(base, ast.Pow(), exponent):
                if _is_negative_number(self.value(exponent)):
                    self._refuse_negative_zero(base)
                return self._power(self.value(base), self.value(exponent), node)
            case ast.Call(ast.Name(name), arguments):
                return self._call(name, [self.value(argument) for argument in arguments], node)
        raise TypeError(ast.dump(node))

    def _call(self, name: str, arguments: list[Value], node: ast.expr) -> Value:
        x = arguments[0]
        match name:
            case "sqrt":
                return self._power(x, terms.number(Fraction(1, 2)), node)
            case "log":
                return self._log(x)
            case "log2":
                return self._product(self._log(x), terms.power(terms.log(terms.number(2)), -1))
            case "exp":
                return _exp(x)
            case "max":
                return functools.reduce(self._larger, arguments)
            case "min":
                return _negative(functools.reduce(self._larger, map(_negative, arguments)))
            case "abs":
                return self._larger(x, _negative(x))
            case "floor":
                return self._floor(x)
            case "ceil":
                return _negative(self._floor(_negative(x)))
            case "dual":  # 1 / (1 - 1/x)
                return self._inverse(_sum(ONE, _negative(self._inverse(x, node))), node, 1)
            case "Gamma" if self.sign(x) > 0:
                return terms.exp(terms.log_gamma(x)) if isinstance(x, Term) else x
        raise Unsupported(f"the prover does not know the function {name} here")

    def _larger(self, first: Value, second: Value) -> Value:
        # Where the two only touch, there is no need to split.
        if (
            isinstance(first, Term)
            and isinstance(second, Term)
            and self._knows(Side(first - second))
        ):
            return first
        return first if self.exceeds(first, second) else second

    def _product(self, first: Value, second: Value) -> Value:
        if isinstance(first, Term) and isinstance(second, Term):
            return first * second
        sign = self.sign(first) * self.sign(second)
        if sign == 0:
            raise NoValue("a formula reads 0 * inf, 1^inf, 0 / 0 or inf / inf")
        return Infinite(sign)

    def _inverse(self, x: Value, node: ast.expr, step: int = 0) -> Value:
        """1/x, which is inf at 0."""
        sign = self.denominators[node, step] = self.sign(x)
        if isinstance(x, Infinite):
            return ZERO
        return terms.power(x.times(sign), -1).times(sign) if sign else Infinite.PLUS

    def _refuse_negative_zero(self, denominator: ast.expr) -> None:
        """In float64, which evaluates the formulas, 1/(-2 * 0) is -inf and not inf."""
        if self.sign(self.value(denominator)) != 0:
            return
        for node in ast.walk(denominator):
            match node:
                case ast.BinOp(left, ast.Mult() | ast.Div(), right):
                    factors = [left, right]
                case ast.Call(ast.Name("ceil"), factors):
                    pass
                case _:
                    continue
            if any(self.sign(self.value(factor)) < 0 for factor in factors):
                raise NoValue("a formula divides by a 0 whose sign is not clear")

    def _power(self, base: Value, exponent: Value, node: ast.expr) -> Value:
        rational = exponent.rational if isinstance(exponent, Term) else None
        if rational is not None and rational.denominator == 1 and isinstance(base, Term):
            return self._whole_power(base, int(rational), node)
        logarithm = self._log(base)
        self.denominators[node, 0] = self.sign(base)
        if rational is not None and isinstance(base, Term) and isinstance(logarithm, Term):
            return terms.power(base, rational)
        return _exp(self._product(exponent, logarithm))

    def _whole_power(self, base: Term, exponent: int, node: ast.expr) -> Value:
        if 0 < exponent <= terms.LARGEST_EXPANDED_POWER:
            return terms.product([base] * exponent)
        sign = self.sign(base)
        if exponent < 0:
            self.denominators[node, 0] = sign
        if sign:
            return terms.power(base.times(sign), exponent).times(sign if exponent % 2 else 1)
        if exponent == 0:
            raise NoValue("a formula reads 0^0")
        return ZERO if exponent > 0 else Infinite.PLUS

    def _log(self, x: Value) -> Value:
        sign = self.sign(x)
        if sign < 0:
            raise NoValue("a formula takes a root, a power or a logarithm of a negative number")
        if sign == 0:
            return Infinite.MINUS
        return terms.log(x) if isinstance(x, Term) else x

    def _floor(self, x: Value) -> Value:
        if isinstance(x, Infinite):
            return x
        low, high = intervals.enclose(x, self.cell.box(x.variables))
        if high - low < _MOST_STEPS and abs(low) < 2**64:
            whole = int(low.floor().unique_fmpz())
            while not self.exceeds(terms.number(whole + 1), x):
                whole += 1
            return terms.number(whole)
        # floor(x) = x - 1 + u for some u in (0, 1]. We let u be any such number.
        u = terms.variable(f"[{x}]")
        limits = {Side(u, strict=True), Side(ONE - u)}
        if not limits <= self.cell.sides:
            raise Split(self.cell.where(*limits))
        return x - ONE + u


def _is_negative_number(value: Value) -> bool:
    return isinstance(value, Term) and (value.rational or 0) < 0


def _rank(value: Value) -> int:
    return value if isinstance(value, Infinite) else 0


def _negative(value: Value) -> Value:
    return Infinite(-value) if isinstance(value, Infinite) else -value


def _sum(first: Value, second: Value) -> Value:
    if isinstance(first, Term) and isinstance(second, Term):
        return first + second
    if _rank(first) == -_rank(second):
        raise NoValue("a formula reads inf - inf")
    return first if isinstance(first, Infinite) else second


def _exp(value: Value) -> Value:
    if isinstance(value, Term):
        return terms.exp(value)
    return value if value is Infinite.PLUS else ZERO


def explore(start: Reader, read: Callable[[Reader], Outcome]) -> Iterator[tuple[Reader, Outcome]]:
    """What `read` gives on each of some cells that together make up the reader's."""
    waiting = [start]
    while waiting:
        tick()
        reader = waiting.pop()
        if reader.cell.is_empty:
            continue
        try:
            outcome = read(reader)
        except Split as split:
            waiting += map(reader.within, split.cells)
        else:
            yield reader, outcome
