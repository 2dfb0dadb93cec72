"""What is asked: formulas as syntax trees without abbreviations, and their domain."""

import ast
import dataclasses
from collections.abc import Iterable, Iterator, Mapping

from .._claims.variables import Variable
from .._language.grammar import names, substitute
from .._language.numeric import CONSTANTS

Point = Mapping[str, float]


def symbols(nodes: Iterable[ast.expr | None]) -> set[str]:
    """The variables in some trees."""
    return set().union(*(names(node) for node in nodes if node is not None)) - set(CONSTANTS)


def compare(left: ast.expr, relation: ast.cmpop, right: ast.expr) -> ast.expr:
    return ast.Compare(left, [relation], [right])


def conjuncts(condition: ast.expr) -> Iterator[ast.expr]:
    """The parts of a condition that must all hold."""
    match condition:
        case ast.BoolOp(ast.And(), parts):
            for part in parts:
                yield from conjuncts(part)
        case ast.Compare(left, relations, rest):
            yield from map(compare, [left, *rest], relations, rest)
        case _:
            yield condition


@dataclasses.dataclass(frozen=True)
class Piecewise:
    """A formula. The first case whose condition holds, or is None, gives its value."""

    cases: tuple[tuple[ast.expr | None, ast.expr], ...]

    @property
    def nodes(self) -> list[ast.expr]:
        return [node for case in self.cases for node in case if node is not None]

    def replaced(self, table: Mapping[str, ast.expr]) -> "Piecewise":
        return Piecewise(
            tuple(
                (condition and substitute(condition, table), substitute(value, table))
                for condition, value in self.cases
            )
        )


@dataclasses.dataclass(frozen=True)
class Question:
    """Is left <= right wherever both have a case and all conditions hold?

    Attributes
    ----------
    variables : dict
        The range of each variable.
    strict : bool
        Whether it asks for left < right.
    required : tuple of trees
        Conditions that must be proved too, instead of being assumed.
    """

    left: Piecewise
    right: Piecewise
    conditions: tuple[ast.expr, ...]
    variables: Mapping[str, Variable]
    strict: bool = False
    required: tuple[ast.expr, ...] = ()

    @property
    def nodes(self) -> list[ast.expr]:
        return [*self.left.nodes, *self.right.nodes, *self.conditions, *self.required]


def later(name: str) -> str:
    """The name of a variable at the second of two points."""
    return f"{name}'"
