"""A user's own symbols: formulas in ours that can be inverted, and parameters beside ours."""

import ast
import dataclasses
import keyword
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from .._claims.variables import Variable
from .._export.typeset import symbol
from .._language import numeric
from .._language.errors import InputError
from .._language.grammar import FUNCTIONS, names, parse
from .text import check, with_limits

_NAME = re.compile(r"[A-Za-z]+(\d+|_[A-Za-z0-9]*)?")
_MIRRORED_ENDS = {"[]": "[]", "()": "()", "[)": "(]", "(]": "[)"}


def with_stars(scope: Iterable[Variable]) -> list[str]:
    """The names of some keywords, and of the conjugates of the exponents among them."""
    listed = [variable.name for variable in scope]
    return [*listed, *(f"{name}_star" for name in listed if name in ("s", "r", "p", "q"))]


def keywords_in(node: ast.expr) -> set[str]:
    """The keywords that a tree needs."""
    return {name.removesuffix("_star") for name in names(node) - set(numeric.CONSTANTS)}


def read_symbols(texts: Mapping[str, str], scope: Sequence[Variable]) -> dict[str, ast.expr]:
    """The tree of each definition. One that only repeats a keyword of ours is left out."""
    ours = {variable.name: variable for variable in scope}
    trees = {}
    for name, text in texts.items():
        if name == text.strip() and name in ours:
            continue
        _check_name("symbol", name, ours)
        try:
            trees[name] = parse(text)
            check(trees[name], with_stars(scope))
        except InputError as error:
            raise InputError(f"in the definition of {name}: {error}") from None
    return trees


def read_parameters(
    parameters: Mapping[Any, Any], scope: Sequence[Variable], symbols: Iterable[str]
) -> tuple[Variable, ...]:
    """A keyword for each of the user's parameters. `symbols` are the user's other names."""
    ours = {variable.name: variable for variable in scope}
    variables = []
    for key, default in parameters.items():
        name = str(key)
        _check_name("parameter", name, ours)
        if name in symbols:
            raise InputError(f"the parameter {name} clashes with your symbol {name}; rename one")
        if name in ("target", "R_emp"):
            raise InputError(f"the parameter {name} clashes with a keyword of solve_for; rename it")
        is_number = isinstance(default, Real) and not isinstance(default, bool)
        if not is_number or not abs(default) <= 1e300:
            raise InputError(
                f"the parameter {name} needs a finite number as its default, not {default!r}"
            )
        value = float(default)
        meaning = f"your parameter, {value:.12g} by default"
        # Solving C^2 <= 4 or 1/k <= 4 over all numbers would give a negative constant or rank.
        if value >= 0:
            variables.append(Variable(name, symbol(name), meaning, default=value))
        else:
            variables.append(
                Variable(name, symbol(name), meaning, -math.inf, ends="()", default=value)
            )
    return tuple(variables)


def _check_name(kind: str, name: str, ours: Mapping[str, Variable]) -> None:
    if name in ours:
        raise InputError(
            f"the {kind} {name} clashes with our {name} ({ours[name].meaning}); give yours "
            f"another name, such as {name.partition('_')[0]}_"
        )
    if name in FUNCTIONS or name in numeric.CONSTANTS or name.endswith("_star"):
        raise InputError(
            f"the {kind} {name} clashes with a function, a constant or a conjugate of the "
            "grammar; rename it"
        )
    if keyword.iskeyword(name):
        raise InputError(f"the {kind} {name} is a word of Python; write {name}_ instead")
    if not _NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name a {kind}; write it as K, n0, rho or B_x")


def refuse_shared_letters(variables: Sequence[Variable]) -> None:
    """Refuse a parameter that would be typeset like another keyword of the same statement."""
    for parameter in variables:
        for other in variables:
            is_alike = other.latex == parameter.latex and other.name != parameter.name
            if parameter.default is not None and is_alike:
                raise InputError(
                    f"the parameter {parameter.name} clashes with {other.name}: both are typeset "
                    f"as {other.latex}; rename it"
                )


def user_variables(
    trees: Mapping[str, ast.expr], scope: Sequence[Variable], direct: set[str]
) -> list[Variable]:
    """A keyword for each of the user's definitions.

    `direct` names our keywords that the theorem also uses directly. Each definition must be
    strictly monotone in a keyword of ours that nothing else claims. Otherwise the user's keywords
    could take values that no class and no sample has.
    """
    ours = {variable.name: variable for variable in scope}
    choices = {name: [name] for name in sorted(direct)}
    for name, node in trees.items():
        choices[name] = [a for a in sorted(keywords_in(node)) if _monotone(node, ours, a)]
        if not choices[name]:
            raise InputError(
                f"the definition {name} = {ast.unparse(node)} cannot be inverted: it must rise or "
                "fall strictly with one of our symbols. Write it into the formula instead"
            )
    taken: dict[str, str] = {}

    def place(name: str, seen: set[str]) -> bool:
        """Give `name` a keyword, moving earlier names to others if needed: bipartite matching."""
        for choice in choices[name]:
            if choice not in seen:
                seen.add(choice)
                if choice not in taken or place(taken[choice], seen):
                    taken[choice] = name
                    return True
        return False

    for name in choices:
        seen: set[str] = set()
        if not place(name, seen):
            rivals = ", ".join(sorted(taken[choice] for choice in seen))
            raise InputError(
                f"{name} = {ast.unparse(trees[name])} clashes with {rivals}: they all stand for "
                f"{', '.join(sorted(seen))}, so the definitions cannot be inverted. Keep one"
            )
    return [_variable(name, node, ours) for name, node in trees.items()]


@np.errstate(all="ignore")
def _values(node: ast.expr, point: Mapping[str, Any]) -> Any:
    return with_limits(numeric.function(node))(numeric.with_conjugates(point))


def _monotone(node: ast.expr, ours: Mapping[str, Variable], name: str) -> bool:
    """Whether it is strictly monotone on a grid, with the other keywords at one value."""
    variable = ours[name]
    offsets = np.arange(30.0) if variable.whole else np.geomspace(0.01, 30, 200)
    grid = variable.low + offsets
    point = {a: np.float64(v.low + 2) for a, v in ours.items()} | {name: grid}
    with np.errstate(all="ignore"):
        steps = np.diff(_values(node, point))
    return bool((steps > 0).all() or (steps < 0).all())


def _variable(name: str, node: ast.expr, ours: Mapping[str, Variable]) -> Variable:
    text = ast.unparse(node)
    parts = [ours[a] for a in sorted(keywords_in(node))]
    if text in ours:
        meaning = f"{text}, {ours[text].meaning}"
        return dataclasses.replace(ours[text], name=name, latex=symbol(name), meaning=meaning)
    if len(parts) > 1:
        grids = np.meshgrid(*(v.low + np.geomspace(1e-3, 1e3, 4) for v in parts[:8]), sparse=True)
        point: dict[str, Any] = {v.name: v.low + 1 for v in parts}
        for variable, grid in zip(parts, grids, strict=False):
            point[variable.name] = grid
        low = 0 if (_values(node, point) >= 0).all() else -math.inf
        return Variable(name, symbol(name), text, low, ends="[]")
    (part,) = parts
    low, inside, high = _values(node, {part.name: np.array([part.low, part.low + 1, part.high])})
    ends = part.ends
    if low > inside or high < inside:
        # The definition falls, so the two ends of the range change places.
        low, high = high, low
        ends = _MIRRORED_ENDS[ends]
    # An end at which the definition has no value (NaN) is taken to be infinite.
    low = np.fmax(low, -np.inf)
    high = np.fmin(high, np.inf)
    if low == 1 and ends == "[)":
        # `solve_for` would take the range [1, inf) for a sample size, and round its answer.
        ends = "[]"
    return Variable(name, symbol(name), text, float(low), float(high), ends)
