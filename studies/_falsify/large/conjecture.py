"""A claimed bound on the ERC and its domain, evaluated on a whole grid of sizes at once."""

import ast
import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

import bounds
from bounds.internal import DATA_SYMBOLS, keywords, needed, parse, substitute, tree, values_or_nan
from rademacher.internal import Array, HypothesisClass

from ..._complexity.sweep import exponent_of
from ..._core.errors import InputError
from .. import precise
from ..claims import StatedClaim, UserFunction
from ..computed import Computed
from ..features.conjecture import FeatureConjecture
from ..grams.conjecture import GramConjecture
from ..grams.domain import landmarks
from .families import ON_FEATURES, ON_GRAMS, Family, Grid

# Each symbol's values, the plainest first.
SIZES = (1, 2, 3, 4, 8, 16, 32, 64, 256, 2**10, 2**14, 2**20, 2**30, 2**40)
_EXPONENTS = (1, math.inf, 2, 1.5, 4, 4 / 3, 1.1, 1.02)
_RADII = (1, 1024, 1 / 1024)
_SIZE_NAMES = ("T", "N", "M", "d")
_LARGEST_FOR_PYTHON = 2**10  # a function may loop over a size, or make an array that long
_MOST_POINTS = 8_000_000


class NotCoveredError(Exception):
    """The search at large sizes cannot test this claim. The message says why."""


@dataclass(frozen=True)
class LargeConjecture:
    """The statement ERC <= claim, with the data and the grid on which it is tested.

    Attributes
    ----------
    claim, where : Formula or Condition, Bound, or UserFunction
        `where` may be None.
    fixed : dict
        The symbols that have only one value.
    of : HypothesisClass or None
        A member of the class that is searched over features; None for Li's class on Grams.
    """

    claim: Any
    where: Any
    fixed: dict[str, float]
    of: HypothesisClass | None

    @property
    def symbols(self) -> tuple[str, ...]:
        if self.of is None:
            return "T", "N", "M", "R", "s", "r"
        return ("T", "N", "d", "R", "p") if self.of.exponent else ("T", "N", "d", "R")

    @property
    def sizes(self) -> tuple[str, ...]:
        """The sizes that the search varies."""
        return tuple(name for name in self.symbols if name in _SIZE_NAMES - self.fixed.keys())

    def families(self) -> list[Family]:
        """Those that fix every quantity of the data that the statement reads."""
        read = set()
        for part in (self.claim, self.where):
            if isinstance(part, UserFunction):
                read |= part.keywords & {"grams", "features", "of"}
            elif isinstance(part, bounds.Bound):
                read |= needed(part) & set(DATA_SYMBOLS) - {"d"}
        point = dict.fromkeys(self.symbols, 1.0)
        offered = ON_GRAMS if self.of is None else ON_FEATURES[type(self.of)]
        usable = [family for family in offered if read <= family.quantities(point).keys()]
        if not usable:
            unknown = read - offered[0].quantities(point).keys()
            raise NotCoveredError(f"the claim reads {' and '.join(sorted(unknown))}")
        return usable

    def axes(self) -> dict[str, Array]:
        """The values of each symbol: the usual ones, and those that the conditions suggest."""
        axes = {name: np.array(self._axis(name), dtype=float) for name in self.symbols}
        if math.prod(map(len, axes.values())) > _MOST_POINTS:
            raise NotCoveredError("the condition holds too many different numbers")
        return axes

    def claimed(self, family: Family, grid: Grid) -> Array:
        """The claim's values on this family; NaN outside the domain."""
        grid = {**grid, **family.quantities(grid)}
        values = self._evaluate(self.claim, grid)
        if self.where is None:
            return values
        return np.where(self._evaluate(self.where, grid) > 0, values, np.nan)

    def is_reliable(self, family: Family, point: Grid, claimed: float) -> bool:
        """Whether the claim's value here owes nothing to overflow or to cancellation."""
        if isinstance(self.claim, UserFunction):
            return not self.claim.overflows(with_whole_sizes(point))
        symbols = _with_aliases({**point, **family.quantities(point)})
        return precise.is_at_most(self.claim, symbols, claimed)

    def surely_admits(self, family: Family, point: Grid) -> bool:
        """Whether the condition holds here without the help of overflow or of rounding."""
        if isinstance(self.where, UserFunction):
            return not self.where.overflows(with_whole_sizes(point))
        return precise.holds(self.where, _with_aliases({**point, **family.quantities(point)}))

    def symbols_of_condition(self) -> set[str]:
        """Those on which the condition can depend."""
        if not isinstance(self.where, bounds.Bound):
            return set(self.where.symbols)
        named = {"p" if name in ("q", "s") else name for name in needed(self.where)}
        return named if named <= set(self.symbols) else set(self.symbols)

    def _evaluate(self, part: Any, grid: Grid) -> Array:
        if isinstance(part, bounds.Bound):
            offered = _with_aliases(grid)
            names = offered.keys() & keywords(part)
            return values_or_nan(part, {name: offered[name] for name in names})
        names = part.symbols & set(self.symbols)
        if isinstance(part, UserFunction):
            return _call_on_grid(part, {name: grid[name] for name in names})
        return np.asarray(part(**{name: grid[name] for name in names}))

    def _axis(self, name: str) -> list[float]:
        if name in self.fixed:
            return [self.fixed[name]]
        marks = self._landmarks(name)
        if name in _SIZE_NAMES:
            has_python = any(isinstance(part, UserFunction) for part in (self.claim, self.where))
            largest = _LARGEST_FOR_PYTHON if has_python else SIZES[-1]
            beside = [round(mark) + step for mark in marks for step in (-1, 0, 1)]
            return sorted({size for size in (*SIZES, *beside) if 1 <= size <= largest})
        usual = _RADII if name == "R" else _EXPONENTS
        near = [mark * factor for mark in marks for factor in (1, 0.999, 1.001)]
        near += [(low + high) / 2 for low, high in itertools.pairwise(marks)]
        valid = [value for value in near if (0 < value < math.inf if name == "R" else value >= 1)]
        return list(dict.fromkeys([*usual, *valid]))

    def _landmarks(self, name: str) -> list[float]:
        """The numbers with which the conditions compare a symbol, in rising order."""
        roots = []
        for part in (self.claim, self.where):
            if isinstance(part, bounds.Condition):
                roots.append(parse(part.text, condition=True))
            elif isinstance(part, bounds.Bound):
                roots += [_condition_of(case) for case in part.cases if case.condition]
        spellings = ("p", "q", "s") if name == "p" else (name,)
        marks: set[float] = set()
        for node in itertools.chain.from_iterable(map(ast.walk, roots)):
            if isinstance(node, ast.Compare):
                marks |= {value for symbol, value in landmarks(node) if symbol in spellings}
        return sorted(marks)


def large_conjecture(stated: StatedClaim) -> LargeConjecture:
    """The claim as the enumerating search reads it. It raises `NotCoveredError` if need be."""
    if isinstance(stated.claim, Computed):
        raise NotCoveredError("the claim is computed from the data")
    if stated.kind == "grams":
        on_grams = GramConjecture(stated)
        return LargeConjecture(on_grams.as_stated, on_grams.where, on_grams.fixed, None)

    on_features = FeatureConjecture(stated)
    members = on_features.members(2)
    if not members or type(members[0]) not in ON_FEATURES:
        raise NotCoveredError("no lower bound is known there for this class")
    of = members[0]
    fixed = {} if on_features.names_radius else {"R": 1.0}
    exponent = exponent_of(of)
    if exponent is None:
        on_features.refuse_exponent(of)
    elif not on_features.exponent_is_free:
        fixed["p"] = exponent
    return LargeConjecture(on_features.claim, on_features.where, fixed, of)


def with_whole_sizes(point: Grid) -> dict[str, Any]:
    return {name: int(x) if name in _SIZE_NAMES else float(x) for name, x in point.items()}


def _condition_of(case: bounds.Case) -> ast.expr:
    """The condition, with the value of each of the user's parameters in place of its name."""
    definitions = {name: tree(text) for name, text in case.definitions}
    numbers = {name: node for name, node in definitions.items() if isinstance(node, ast.Constant)}
    return substitute(tree(case.condition, condition=True), numbers)


def _with_aliases(grid: Grid) -> dict[str, Any]:
    """On features there is one kernel, and a bound may call the exponent p, q or s."""
    aliases = dict.fromkeys(("q", "s"), grid["p"]) if "p" in grid else {}
    return {"M": 1.0, **aliases, **grid}


def _call_on_grid(function: UserFunction, grid: Grid) -> Array:
    def value_at(*values: float) -> float:
        try:
            return function(**with_whole_sizes(dict(zip(grid, values, strict=True))))
        except (InputError, LookupError, RecursionError):
            # It may be written for small sizes only. The enumerating search reports a fault there.
            return math.nan

    with np.errstate(all="ignore"):
        return np.asarray(np.frompyfunc(value_at, len(grid), 1)(*grid.values()), dtype=float)
