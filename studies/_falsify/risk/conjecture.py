"""A claimed bound on the error or the risk, and its domain, evaluated on the family's problems."""

import ast
import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

import bounds
from bounds.internal import names, needed, tree, value_or_nan, variables_of

from ..._core.errors import InputError
from .. import precise
from ..claims import StatedClaim, overflow_error
from .families import Problem, family_for

COMPLEXITIES = ("erc", "rc")

# The shares of a complexity's upper bound at which the claim must be no larger than at the bound.
_SHARES = np.linspace(0, 1, 9)[:-1]


class RiskConjecture:
    """The statement that the risk exceeds the claim with a probability of at most delta.

    Attributes
    ----------
    of_conditions : dict
        For each symbol, the numbers that the conditions compare it with, and their neighbours.
    """

    def __init__(self, stated: StatedClaim) -> None:
        assert isinstance(stated.claim, bounds.Bound)
        if callable(stated.where):
            raise InputError("the condition of a bound on the error or the risk must be text")
        self.claim = stated.claim.normalised("2/n")
        self._domain = bounds.define("1", quantity=self.claim.quantity, where=stated.where)
        self.family = family_for(self.claim, needed(self.claim) | needed(self._domain))

        compared: dict[str, set[float]] = {}
        for case in (*self.claim.cases, *self._domain.cases):
            for name, numbers in _comparisons(case):
                compared.setdefault(name, set()).update(numbers)
        if unknown := sorted(compared.keys() & set(COMPLEXITIES)):
            raise InputError(f"a condition cannot name {unknown[0]}, which is only bounded here")
        self.of_conditions = {
            variable.name: _admitted(variable, compared[variable.name])
            for variable in variables_of(self._domain)
            if variable.name in compared
        }

    def claimed(self, problem: Problem, fresh: Any) -> Any:
        """The claim on samples with so many fresh points; NaN outside the domain."""
        point = self._point(problem, fresh)
        claimed = value_or_nan(self.claim, point)
        if self._domain.cases[0].condition:
            claimed = claimed * value_or_nan(self._domain, point)
        return claimed

    def refuse_overflow(self, problem: Problem, fresh: Any) -> None:
        """Raise if the claim or its condition overflows here, so that no verdict rests on that."""
        point = self._point(problem, fresh)
        try:
            for part in (self.claim, self._domain):
                value_or_nan(part, point, over="raise")
        except FloatingPointError:
            raise overflow_error(self.claim.id, self.family.symbols(problem)) from None

    def is_at_most(self, problem: Problem, fresh: int, value: float) -> bool:
        """Whether the condition surely holds here, and the claim is surely no larger."""
        point = self._point(problem, fresh)
        return precise.holds(self._domain, point) and precise.is_at_most(self.claim, point, value)

    def refuse_falling(self, problem: Problem, fresh: Any) -> None:
        """Raise if the claim is seen to fall as a complexity rises to its upper bound."""
        for name in self.family.named & set(COMPLEXITIES):
            point = self._point(problem, fresh)
            at_bound = value_or_nan(self.claim, point)
            for share in _SHARES:
                if (value_or_nan(self.claim, point | {name: share * point[name]}) > at_bound).any():
                    raise InputError(
                        f"{self.claim.id} falls as {name} rises, so an upper bound on {name} "
                        "cannot refute it"
                    )

    def _point(self, problem: Problem, fresh: Any) -> dict[str, Any]:
        return self.family.symbols(problem) | {"R_emp": self.family.empirical(problem, fresh)}


def _comparisons(case: bounds.Case) -> Iterator[tuple[str, list[float]]]:
    """Each symbol of each comparison in a condition, with the numbers in that comparison."""
    if not case.condition:
        return
    abbreviations = dict(case.definitions)
    for comparison in ast.walk(tree(case.condition, condition=True)):
        if isinstance(comparison, ast.Compare):
            sides = [ast.unparse(side) for side in (comparison.left, *comparison.comparators)]
            sides = [abbreviations.get(side, side) for side in sides]
            numbers = [bounds.Formula(side)() for side in sides if names(tree(side)) <= {"e", "pi"}]
            for name in names(comparison):
                if name.endswith("_star"):
                    yield name.removesuffix("_star"), [x / (x - 1) for x in numbers if x > 1]
                else:
                    yield name, numbers


def _admitted(variable: bounds.Variable, numbers: set[float]) -> tuple[float, ...]:
    """Those of the numbers that the symbol can take, with values beside and between them."""
    ordered = sorted(numbers)
    if variable.name in ("T", "N", "m", "n0") or variable.whole:
        values = {math.floor(x) + step for x in ordered for step in (-1.0, 0.0, 1.0)}
        return tuple(sorted(x for x in values if x >= 1))
    values = {*ordered, *((low + high) / 2 for low, high in itertools.pairwise(ordered))}
    if variable.name in ("R", "gamma", "M", "delta"):
        values |= {x * factor for x in ordered for factor in (0.5, 2)}
    includes_low = variable.ends[0] == "["
    return tuple(
        float(x)
        for x in sorted(values)
        if variable.low < x < variable.high or (includes_low and x == variable.low)
    )
