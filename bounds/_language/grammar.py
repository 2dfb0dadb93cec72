"""Text to a syntax tree, by a fixed grammar. The tree is read, never compiled or run."""

import ast
import copy
import functools
import re
from collections.abc import Mapping

from .errors import InputError

MAX_LENGTH = 1000
MAX_DEPTH = 60

# The number of arguments of each function; None stands for two or more.
ELEMENTARY: Mapping[str, int | None] = {
    **dict.fromkeys(("sqrt", "log", "ln", "log2", "exp", "abs", "ceil", "floor"), 1),
    "min": None,
    "max": None,
}
_SPECIAL = {"dual": 1, "Gamma": 1, "kl_inv": 2, "beta_inv": 3}

# The functions that a tree can hold. `parse` writes each call of ln as one of log.
FUNCTIONS = tuple(name for name in (*ELEMENTARY, *_SPECIAL) if name != "ln")

_TOKEN = re.compile(
    r"(?P<number>(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?)|[A-Za-z]\w*|\*\*|[<>=!]=|[-+*/^(),<>=]|(?P<bad>\S)",
    re.ASCII,
)
_ARITHMETIC = ast.Add | ast.Sub | ast.Mult | ast.Div | ast.Pow
_COMPARISON = ast.Lt | ast.LtE | ast.Gt | ast.GtE | ast.Eq | ast.NotEq
_SPELLING = {"^": "**", "=": "=="}


def parse(text: str, *, condition: bool = False, special: bool = False) -> ast.expr:
    """The tree of a formula or a condition; `special` admits the catalogue's own functions."""
    if not isinstance(text, str):
        raise InputError(f"a formula must be text, not {type(text).__name__}")
    if len(text) > MAX_LENGTH:
        raise InputError(f"the text has {len(text)} characters; the limit is {MAX_LENGTH}")
    tokens = []
    for token in _TOKEN.finditer(" ".join(text.split())):
        if token["bad"]:
            raise InputError(f"cannot read {text!r}: the character {token[0]!r} is not allowed")
        tokens.append(_SPELLING.get(token[0], token[0]))
    try:
        root = ast.parse(" ".join(tokens), mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        raise InputError(
            f"cannot read {text!r}: check that it is complete, that its brackets match and nest "
            f"at most {MAX_DEPTH} deep, and that each product is written with *"
        ) from None
    functions = {**ELEMENTARY, **_SPECIAL} if special else ELEMENTARY
    _check(root, condition, functions, MAX_DEPTH)
    for node in ast.walk(root):
        match node:
            case ast.Call(ast.Name("ln") as function):
                function.id = "log"
    return root


def _check(node: ast.expr, truth: bool, functions: Mapping[str, int | None], depth: int) -> None:
    """Admit `node` as a truth value or as a number, or raise."""
    if depth == 0:
        raise InputError(f"the text nests more than {MAX_DEPTH} operations")
    children_are_truths = False
    match node:
        case ast.BoolOp(values=children) if truth:
            children_are_truths = True
        case ast.UnaryOp(ast.Not(), operand) if truth:
            children = [operand]
            children_are_truths = True
        case ast.Compare(left, ops, rest) if truth and all(isinstance(o, _COMPARISON) for o in ops):
            children = [left, *rest]
        case _ if truth:
            raise InputError("a condition is made of comparisons such as s >= 2, with and, or, not")
        case ast.Name():
            children = []
        case ast.Constant(int(value) | float(value)) if not isinstance(value, bool):
            if value > 1e300:
                raise InputError("a number is larger than 1e300")
            children = []
        case ast.UnaryOp(ast.USub() | ast.UAdd(), operand):
            children = [operand]
        case ast.BinOp(left, op, right) if isinstance(op, _ARITHMETIC):
            children = [left, right]
        case ast.Call(ast.Name(name), children, []):
            if name not in functions:
                raise InputError(f"{name} is not a function; there are {', '.join(functions)}")
            count = functions[name]
            if count is None and len(children) < 2:
                raise InputError(f"{name} takes at least 2 argument(s)")
            if count is not None and len(children) != count:
                raise InputError(f"{name} takes {count} argument(s)")
        case _:
            raise InputError(
                f"a formula is made of numbers, symbols, + - * / ^, brackets and "
                f"{', '.join(functions)}; a comparison belongs in a condition"
            )
    for child in children:
        _check(child, children_are_truths, functions, depth - 1)


@functools.lru_cache(maxsize=4096)
def tree(text: str, *, condition: bool = False) -> ast.expr:
    """The tree of a catalogue text. It is shared, so it must not be changed."""
    return parse(text, condition=condition, special=True)


def names(node: ast.AST) -> set[str]:
    """The symbols in a tree."""
    if isinstance(node, ast.Name):
        return {node.id}
    children = node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
    return set().union(*map(names, children))


def substitute(node: ast.expr, replacements: Mapping[str, ast.expr]) -> ast.expr:
    """A copy of the tree with some symbols replaced."""

    class Substitution(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> ast.expr:
            return replacements.get(name.id, name)

    return Substitution().visit(copy.deepcopy(node))
