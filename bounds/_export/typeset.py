"""A tree as LaTeX, with its factors and fractions as they were written."""

import ast
import re
from collections.abc import Mapping

GREEK = (
    *("alpha", "beta", "gamma", "delta", "epsilon", "varepsilon", "zeta", "eta", "theta"),
    *("vartheta", "iota", "kappa", "lambda", "mu", "nu", "xi", "pi", "rho", "varrho", "sigma"),
    *("tau", "upsilon", "phi", "varphi", "chi", "psi", "omega", "Gamma", "Delta", "Theta"),
    *("Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega", "ell"),
)
_NAMED = {"inf": r"\infty", "e": r"\mathrm{e}", **{f"{a}_star": f"{a}^{{*}}" for a in "srpq"}}
_RELATIONS = {
    ast.Lt: "<",
    ast.LtE: r"\le",
    ast.Gt: ">",
    ast.GtE: r"\ge",
    ast.Eq: "=",
    ast.NotEq: r"\ne",
}
_OPERATORS = {
    "exp": r"\exp",
    "Gamma": r"\Gamma",
    "kl_inv": r"\operatorname{kl}^{-1}",
    "beta_inv": r"\operatorname{B}^{-1}",
}
# How tightly an operation binds, from the loosest to the tightest. It decides on brackets.
_SUM, _PRODUCT, _LOG, _POWER, _ATOM = range(5)


def symbol(name: str) -> str:
    """The LaTeX of a name that has none of its own: ``rho_1`` becomes a Greek letter and index."""
    if name in _NAMED:
        return _NAMED[name]
    stem, _, index = re.sub(r"^([A-Za-z]+)(\d+)$", r"\1_\2", name).partition("_")
    if not index:
        return _word(stem)
    return f"{_word(stem)}_{{{_word(index)}}}"


def _word(text: str) -> str:
    if text in GREEK:
        return "\\" + text
    return rf"\mathrm{{{text}}}" if len(text) > 2 and text.isalpha() else text


def typeset(node: ast.expr, letters: Mapping[str, str], *, flat: bool = False) -> str:
    """LaTeX for math mode. `flat` writes fractions with a slash, as in an exponent."""

    def part(child: ast.expr, least: int = _SUM, flat: bool = flat) -> str:
        text = typeset(child, letters, flat=flat)
        if _binding(child) >= least:
            return text
        return f"({text})" if flat else rf"\left({text}\right)"

    match node:
        case ast.Constant(value):
            digits, _, exponent = repr(value).partition("e")
            return rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits
        case ast.Name(name):
            return letters.get(name) or symbol(name)
        case ast.BinOp(left, ast.Add(), right):
            return f"{part(left)} + {part(right)}"
        case ast.BinOp(left, ast.Sub(), right):
            return f"{part(left)} - {part(right, _PRODUCT)}"
        case ast.BinOp(left, ast.Mult(), right):
            first = part(left, _PRODUCT)
            second = part(right, _PRODUCT)
            slash = flat and isinstance(left, ast.BinOp) and isinstance(left.op, ast.Div)
            dot = second[0].isdigit() or slash or _ends_in_log(left)
            return rf"{first} \cdot {second}" if dot else f"{first} {second}"
        case ast.BinOp(left, ast.Div(), right) if flat:
            top = part(left, _PRODUCT)
            if _ends_in_log(left) and not top.endswith(")"):
                top = f"({top})"
            return f"{top}/{part(right, _LOG)}"
        case ast.BinOp(left, ast.Div(), right):
            return rf"\frac{{{part(left)}}}{{{part(right)}}}"
        case ast.BinOp(left, ast.Pow(), right):
            return f"{_base(part(left, _ATOM))}^{{{part(right, flat=True)}}}"
        case ast.UnaryOp(ast.Not(), operand):
            return rf"\text{{not }} {part(operand, _ATOM)}"
        case ast.UnaryOp(op, operand):
            sign = "-" if isinstance(op, ast.USub) else "+"
            return sign + part(operand, _PRODUCT)
        case ast.Compare(left, ops, rest):
            links = (f"{_RELATIONS[type(o)]} {part(x)}" for o, x in zip(ops, rest, strict=True))
            return " ".join([part(left), *links])
        case ast.BoolOp(op, operands):
            word = "and" if isinstance(op, ast.And) else "or"
            return rf" \text{{ {word} }} ".join(part(operand, _PRODUCT) for operand in operands)
        case ast.Call(ast.Name("sqrt"), [argument]):
            return rf"\sqrt{{{part(argument)}}}"
        case ast.Call(ast.Name("dual"), [argument]):
            return f"{_base(part(argument, _ATOM))}^{{*}}"
        case ast.Call(ast.Name("ceil" | "floor" as name), [argument]):
            return rf"\left\l{name} {part(argument)} \right\r{name}"
        case ast.Call(ast.Name("abs"), [argument]):
            return rf"\left\lvert {part(argument)} \right\rvert"
        case ast.Call(ast.Name("log" | "log2" as name), [argument]):
            command = r"\ln" if name == "log" else r"\log_2"
            return f"{command} {part(argument, _ATOM, flat=True)}"
        case ast.Call(ast.Name(name), arguments):
            inside = ", ".join(map(part, arguments))
            if name in _OPERATORS:
                return rf"{_OPERATORS[name]}\left({inside}\right)"
            return rf"\{name}\{{{inside}\}}" if flat else rf"\{name}\left\{{{inside}\right\}}"
    raise TypeError(ast.dump(node))


def _base(text: str) -> str:
    return f"{{{text}}}" if "^" in text and not text.endswith(")") else text


def _ends_in_log(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        return _ends_in_log(node.right)
    return _binding(node) == _LOG


def _binding(node: ast.expr) -> int:
    match node:
        case ast.BinOp(_, ast.Add() | ast.Sub()) | ast.UnaryOp() | ast.BoolOp():
            return _SUM
        case ast.BinOp(_, ast.Pow()) | ast.Call(ast.Name("dual" | "sqrt" | "min" | "max")):
            return _POWER
        case ast.BinOp() | ast.Compare():
            return _PRODUCT
        case ast.Call(ast.Name("log" | "log2")):
            return _LOG
        case ast.Constant(value) if "e" in repr(value):
            return _PRODUCT
    return _ATOM
