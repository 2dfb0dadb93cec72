"""The catalogue's formulas and conditions as Coq text, in the terms of Definitions.v."""

import ast
import dataclasses
import functools
import itertools
from collections.abc import Iterable
from fractions import Fraction

from bounds.internal import tree

# How tightly a term binds. One that binds less tightly than its place needs gets brackets.
_SUM, _PRODUCT, _APPLICATION, _ATOM = range(4)
_OPERATORS = {
    ast.Add: ("+", _SUM),
    ast.Sub: ("-", _SUM),
    ast.Mult: ("*", _PRODUCT),
    ast.Div: ("/", _PRODUCT),
}
_FUNCTIONS = {"sqrt": "sqrt", "log": "ln", "exp": "exp", "abs": "Rabs", "floor": "floor"}
_TAKEN_IN_COQ = {"R": "Rad", "S": "Squares"}


@dataclasses.dataclass(frozen=True)
class Term:
    """A real number or, if `is_exponent`, an exponent that may be infinite."""

    text: str
    level: int = _ATOM
    is_exponent: bool = False

    def at(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


def coq_name(symbol: str) -> str:
    """The name of one of the catalogue's symbols in Coq."""
    return _TAKEN_IN_COQ.get(symbol, symbol)


def number(value: float) -> Term:
    """The fraction that the decimal digits of a number stand for."""
    fraction = Fraction(repr(value))
    is_atom = fraction.denominator == 1 and fraction >= 0
    return Term(str(fraction), _ATOM if is_atom else _SUM)


def _apply(function: str, *arguments: Term, is_exponent: bool = False) -> Term:
    text = " ".join([function, *(argument.at(_ATOM) for argument in arguments)])
    return Term(text, _APPLICATION, is_exponent)


def _operate(left: Term, operator: type[ast.operator], right: Term) -> Term:
    sign, level = _OPERATORS[operator]
    return Term(f"{left.at(level)} {sign} {right.at(level + 1)}", level)


def as_exponent(term: Term) -> Term:
    return term if term.is_exponent else _apply("Fin", term, is_exponent=True)


class Translator:
    """Translates the texts of one case. A construct that it does not know is an error."""

    def __init__(self, counts: Iterable[str] = (), exponents: Iterable[str] = ()) -> None:
        self._symbols = {
            "e": Term("exp 1", _APPLICATION),
            "pi": Term("PI"),
            "inf": Term("Inf", is_exponent=True),
        }
        for name in counts:
            self._symbols[name] = _apply("INR", Term(name))
        for name in exponents:
            self._symbols[name] = Term(name, is_exponent=True)
            self._symbols[f"{name}_star"] = _apply("dual", Term(name), is_exponent=True)
        # The exponents that were used as real numbers, which makes sense only if they are finite.
        self.assumed_finite: list[str] = []

    def define(self, name: str, text: str) -> str:
        """The `let` of an abbreviation, which later texts may use."""
        term = self.term(tree(text))
        self._symbols[name] = Term(coq_name(name), is_exponent=term.is_exponent)
        return f"let {coq_name(name)} := {term.text} in"

    def formula(self, text: str) -> str:
        return self._real(tree(text)).text

    def condition(self, text: str) -> str:
        # Assuming an exponent finite would silently narrow the range, so a condition may not.
        before = len(self.assumed_finite)
        proposition = self._proposition(tree(text, condition=True))
        if len(self.assumed_finite) > before:
            raise NotImplementedError(f"{text!r} computes with an exponent that may be infinite")
        return proposition

    def term(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(int(value) | float(value)):
                return number(value)
            case ast.Name(name):
                return self._symbols.get(name, Term(coq_name(name)))
            case ast.UnaryOp(ast.USub(), operand):
                return Term(f"- {self._real(operand).at(_APPLICATION)}", _SUM)
            case ast.BinOp(base, ast.Pow(), ast.Constant(int(degree))):
                return Term(f"{self._real(base).at(_ATOM)} ^ {degree}", _APPLICATION)
            case ast.BinOp(base, ast.Pow(), degree):
                return _apply("power", self._real(base), self._real(degree))
            case ast.BinOp(left, ast.Div(), right) if self.term(right).is_exponent:
                return _operate(self._real(left), ast.Mult, _apply("ext_inv", self.term(right)))
            case ast.BinOp(ast.Constant(int(factor)), ast.Mult(), right) if (
                factor > 0 and self.term(right).is_exponent
            ):
                return _apply("ext_scale", number(factor), self.term(right), is_exponent=True)
            case ast.BinOp(left, operator, right):
                return _operate(self._real(left), type(operator), self._real(right))
            case ast.Call(ast.Name("dual"), [argument]):
                return _apply("dual", as_exponent(self.term(argument)), is_exponent=True)
            case ast.Call(ast.Name("min"), arguments):
                return functools.reduce(_minimum, map(self.term, reversed(arguments)))
            case ast.Call(ast.Name("max"), arguments):
                return functools.reduce(_maximum, map(self.term, arguments))
            case ast.Call(ast.Name(name), [argument]) if name in _FUNCTIONS:
                return _apply(_FUNCTIONS[name], self._real(argument))
        raise NotImplementedError(f"{ast.unparse(node)} has no translation into Coq")

    def _real(self, node: ast.expr) -> Term:
        term = self.term(node)
        if not term.is_exponent:
            return term
        self.assumed_finite.append(f"{term.text} <> Inf")
        return _apply("finite", term)

    def _proposition(self, node: ast.expr) -> str:
        match node:
            case ast.BoolOp(ast.And(), operands):
                return " /\\ ".join(map(self._proposition, operands))
            case ast.BoolOp(ast.Or(), operands):
                return "(" + " \\/ ".join(map(self._proposition, operands)) + ")"
            case ast.UnaryOp(ast.Not(), operand):
                return f"~ ({self._proposition(operand)})"
            case ast.Compare(first, operators, rest):
                pairs = itertools.pairwise(map(self.term, [first, *rest]))
                links = zip(operators, pairs, strict=True)
                return " /\\ ".join(_compare(operator, *pair) for operator, pair in links)
        raise NotImplementedError(f"{ast.unparse(node)} has no translation into Coq")


def _minimum(later: Term, earlier: Term) -> Term:
    """The minimum is folded from the right, so its last argument must be a real number."""
    if later.is_exponent:
        raise NotImplementedError(f"the last argument of min, {later.text}, may be infinite")
    return _apply("ext_min" if earlier.is_exponent else "Rmin", earlier, later)


def _maximum(left: Term, right: Term) -> Term:
    if left.is_exponent or right.is_exponent:
        return _apply("ext_max", as_exponent(left), as_exponent(right), is_exponent=True)
    return _apply("Rmax", left, right)


def _compare(operator: ast.cmpop, left: Term, right: Term) -> str:
    if isinstance(operator, ast.Gt | ast.GtE):
        left, right = right, left
    if left.is_exponent or right.is_exponent:
        left, right = as_exponent(left), as_exponent(right)
    match operator:
        case ast.Eq():
            return f"{left.text} = {right.text}"
        case ast.NotEq():
            return f"{left.text} <> {right.text}"
        case ast.LtE() | ast.GtE() if left.is_exponent:
            return _apply("ext_le", left, right).text
        case ast.LtE() | ast.GtE():
            return f"{left.text} <= {right.text}"
        case _ if left.is_exponent:
            return f"~ {_apply('ext_le', right, left).text}"
        case _:
            return f"{left.text} < {right.text}"
