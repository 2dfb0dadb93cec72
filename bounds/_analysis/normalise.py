"""A bound for the ERC that is defined without Li's factor 2."""

import ast
import dataclasses
from typing import Any

from .._claims.case import Case
from .._claims.hypotheses import ERC, HALF_ERC
from .._claims.inequality import Inequality
from .._language.grammar import substitute, tree

_COMPLEXITIES = ("erc", "rc")


def without_factor_two(bound: Inequality) -> dict[str, Any]:
    """The fields that change with the normalisation 1/n; none if the bound has no ERC in it."""
    bounds_erc = bound.quantity.startswith("erc")
    if not (bounds_erc or any(variable.name in _COMPLEXITIES for variable in bound.variables)):
        return {}

    def rescaled(case: Case) -> Case:
        node = tree(case.formula)
        if bounds_erc:
            node = _halved(node)
        elif bound.quantity != "contracted_erc":
            node = substitute(node, {name: tree(f"2*{name}") for name in _COMPLEXITIES})
        return dataclasses.replace(case, formula=ast.unparse(node))

    return {
        "id": f"{bound.id} (1/n)",
        "normalisation": "1/n",
        "cases": tuple(map(rescaled, bound.cases)),
        "assumptions": tuple(HALF_ERC if a == ERC else a for a in bound.assumptions),
    }


def _halved(node: ast.expr) -> ast.expr:
    """Half of a formula, by dropping its leading factor 2 if it has one."""
    match node:
        case ast.Constant(2):
            return ast.Constant(1)
        case ast.BinOp(ast.Constant(2), ast.Mult(), right):
            return right
        case ast.BinOp(left, ast.Mult() | ast.Div() as op, right):
            return ast.BinOp(_halved(left), op, right)
    return ast.BinOp(node, ast.Div(), ast.Constant(2))
