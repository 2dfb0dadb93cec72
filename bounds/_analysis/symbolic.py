"""A tree as a sympy expression. Symbols carry no assumptions, so that s can be infinite."""

import ast
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from .._claims.case import Case
from .._language import special
from .._language.errors import InputError
from .._language.grammar import tree
from .._language.numeric import ARITHMETIC


class dual(sympy.Function):
    """The conjugate exponent a / (a - 1), which is infinite at 1 and 1 at infinity."""

    nargs = 1
    _imp_ = staticmethod(special.dual)

    @classmethod
    def eval(cls, a: sympy.Expr) -> sympy.Expr | None:
        if not a.is_number:
            return None
        if a.is_infinite:
            return sympy.S.One
        return sympy.oo if (a - 1).is_zero else a / (a - 1)

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        return -1 / (self.args[0] - 1) ** 2

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        text = printer.parenthesize(self.args[0], 1000) + "^{*}"
        return f"{{{text}}}^{{{exp}}}" if exp else text


class _RoundedUp(sympy.Function):
    """A function that has a numerical value only: an upper bound in float64."""

    _imp_: Callable[..., Any]

    def _eval_evalf(self, prec: int) -> sympy.Expr | None:
        if not all(argument.is_number for argument in self.args):
            return None
        return sympy.Float(float(self._imp_(*map(float, self.args))), precision=max(prec, 53))


class kl_inv(_RoundedUp):
    """The largest p with kl(q || p) <= c."""

    nargs = 2
    _imp_ = staticmethod(special.kl_inv)


class beta_inv(_RoundedUp):
    """Of (tail, a, b): the point that Beta(a, b) exceeds with probability tail."""

    nargs = 3
    _imp_ = staticmethod(special.beta_inv)


FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    "sqrt": sympy.sqrt,
    "log": sympy.log,
    "log2": lambda x: sympy.log(x, 2),
    "exp": sympy.exp,
    "abs": sympy.Abs,
    "ceil": sympy.ceiling,
    "floor": sympy.floor,
    "min": sympy.Min,
    "max": sympy.Max,
    "Gamma": sympy.gamma,
    "dual": dual,
    "kl_inv": kl_inv,
    "beta_inv": beta_inv,
    "And": sympy.And,
    "Or": sympy.Or,
    "Lt": sympy.Lt,
    "LtE": sympy.Le,
    "Gt": sympy.Gt,
    "GtE": sympy.Ge,
    "Eq": sympy.Eq,
    "NotEq": sympy.Ne,
    "Not": sympy.Not,
}
_CONSTANTS = {"inf": sympy.oo, "pi": sympy.pi, "e": sympy.E}
_GRAMMAR_NAMES = {"Min": "min", "Max": "max", "Abs": "abs", "ceiling": "ceil"}


def convert(
    node: ast.expr, known: Mapping[str, Any], functions: Mapping[str, Callable[..., Any]]
) -> Any:
    """The sympy object of a tree, with `known` in place of some symbols."""

    def each(*nodes: ast.expr) -> list[Any]:
        return [convert(child, known, functions) for child in nodes]

    match node:
        case ast.Constant(value):
            return sympy.Rational(repr(value))
        case ast.Name("s_star" | "r_star" | "p_star" | "q_star" as name):
            return functions["dual"](*each(ast.Name(name[0])))
        case ast.Name(name):
            return known.get(name, _CONSTANTS.get(name, sympy.Symbol(name)))
        case ast.UnaryOp(ast.USub(), operand):
            return -each(operand)[0]
        case ast.UnaryOp(ast.UAdd(), operand):
            return each(operand)[0]
        case ast.UnaryOp(ast.Not(), operand):
            return functions["Not"](*each(operand))
        case ast.BinOp(left, op, right):
            return ARITHMETIC[type(op)](*each(left, right))
        case ast.Call(ast.Name(name), arguments):
            return functions[name](*each(*arguments))
        case ast.BoolOp(join, operands):
            return functions[type(join).__name__](*each(*operands))
        case ast.Compare(left, ops, rest):
            sides = each(left, *rest)
            links = (functions[type(op).__name__](*sides[i : i + 2]) for i, op in enumerate(ops))
            return functions["And"](*links)
    raise TypeError(ast.dump(node))


def expand(
    case: Case, text: str, known: Mapping[str, Any], functions: Mapping[str, Callable[..., Any]]
) -> Any:
    """The formula or the condition of a case, with its abbreviations written out."""
    known = dict(known)
    for name, definition in case.definitions:
        known[name] = convert(tree(definition), known, functions)
    return convert(tree(text, condition=text != case.formula), known, functions)


def expression(cases: Sequence[Case]) -> sympy.Expr:
    """The formula of a lone case, or a Piecewise of several."""
    formulas = [expand(case, case.formula, {}, FUNCTIONS) for case in cases]
    if len(cases) == 1:
        return formulas[0]
    conditions = [expand(case, case.condition, {}, FUNCTIONS) for case in cases]
    return sympy.Piecewise(*zip(formulas, conditions, strict=True))


class _Printer(StrPrinter):
    """Writes text for `parse`. A function that the grammar lacks is left for `parse` to refuse."""

    def _call(self, name: str, expr: sympy.Basic) -> str:
        return f"{name}({self.stringify(expr.args, ', ')})"

    def _joined(self, word: str, expr: sympy.Basic) -> str:
        return f" {word} ".join(f"({self._print(part)})" for part in expr.args)

    def _print(self, expr: Any, **kwargs: Any) -> str:
        kind = type(expr).__name__
        if kind in _GRAMMAR_NAMES:
            return self._call(_GRAMMAR_NAMES[kind], expr)
        if kind in ("And", "Or"):
            return self._joined(kind.lower(), expr)
        if kind == "Not":
            return f"not {self._joined('', expr)}"
        if isinstance(expr, sympy.Rel):
            return self._joined(expr.rel_op, expr)
        if isinstance(expr, sympy.Float):
            return repr(float(expr))
        if isinstance(expr, dual) and expr.args[0].is_Symbol:
            return f"{expr.args[0]}_star"
        if isinstance(expr, sympy.Symbol) and expr.name in _CONSTANTS:
            raise InputError(f"the symbol {expr.name} clashes with the constant; rename it")
        if isinstance(expr, sympy.AtomicExpr) and not (expr.is_Symbol or expr.is_Rational):
            named = {constant: name for name, constant in _CONSTANTS.items()}
            if expr not in named:
                raise InputError(f"the constant {expr} is not one of {', '.join(_CONSTANTS)}")
            return named[expr]
        return super()._print(expr, **kwargs)


def as_text(expr: sympy.Basic) -> str:
    """A sympy expression or condition, as text for the grammar."""
    return _Printer().doprint(expr)
