"""A claimed bound on the ERC of Li's class, and its domain, evaluated on Gram matrices."""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

import bounds
from bounds.internal import DATA_SYMBOLS, in_our_symbols, names, needed, overflows, parse
from rademacher.classes import GroupNorm
from rademacher.internal import GramEmbedding

from ..._complexity.kernel_data import given_class
from ..._complexity.quantities import data_quantities
from ..._core.errors import InputError
from .. import precise
from ..claims import ACROSS_TASKS, StatedClaim, UserFunction, Vocabulary, overflow_error
from ..computed import Computed
from ..enumeration import names_radius
from .instance import MOST_WORK, Array, GramInstance, columns

SYMBOLS = ("T", "N", "M", "R", "s", "r")
_FIXED_BY_QUANTITY: dict[str, dict[str, float]] = {"erc_sr": {}, "erc_s": {"M": 1}, "erc": {"T": 1}}


def _formula(text: str) -> bounds.Formula | bounds.Bound:
    """A `Formula`, unless the text names quantities of the data, which only a `Bound` can."""
    used = names(parse(text, condition=False))
    if not used & set(DATA_SYMBOLS):
        return bounds.Formula(text)
    quantity = "erc_sr" if used & {"M", "r", "r_star"} else "erc_s"
    bound = in_our_symbols(bounds.define(text, quantity=quantity))
    return dataclasses.replace(bound, id=text)


_VOCABULARY = Vocabulary(
    SYMBOLS, _formula, bounds.Condition, conjugates=("s_star", "r_star"), data=("grams",)
)


def _bound_on_grams(bound: bounds.Bound) -> UserFunction:
    """A formula in the data's quantities, as a function of the Grams."""
    undetermined = needed(bound) & ACROSS_TASKS
    if undetermined:
        raise InputError(
            f"{bound.id} depends on {', '.join(sorted(undetermined))}, which Gram matrices do not "
            "fix: state it without M and r, as a theorem about erc_s (bounds.define, or --define)"
        )

    def several_kernels(
        grams: list[Array], T: int, N: int, M: int, R: float, s: float, r: float
    ) -> float:
        point = {"T": T, "N": N, "M": M, "R": R, "s": s, "r": r}
        quantities = data_quantities(GramEmbedding(grams), bound, point)
        if quantities is None:
            return math.nan
        return bound.evaluate(**point, **quantities)

    def one_kernel(grams: list[Array], T: int, N: int, R: float, s: float) -> float:
        return several_kernels(grams, T, N, M=1, R=R, s=s, r=2)

    function = one_kernel if bound.quantity == "erc_s" else several_kernels
    function.__name__ = bound.id
    return UserFunction(function, SYMBOLS, ("grams",))


def _computed_on_grams(bound: Computed) -> UserFunction:
    """A bound that Li's class computes, as a function of the Grams."""

    # It names M so that several kernels are searched too.
    def function(grams: list[Array], M: int, s: float, r: float, R: float) -> float:
        return bound.value(GroupNorm(s, r), GramEmbedding(grams), R)

    function.__name__ = bound.id
    return UserFunction(function, SYMBOLS, ("grams",))


def _for_grams(claim: Any) -> Any:
    """The claim as something that needs no more than `SYMBOLS` and the Grams."""
    if isinstance(claim, Computed):
        return _computed_on_grams(claim)
    if not isinstance(claim, bounds.Bound):
        return claim
    if claim.quantity in ("erc_s", "erc_sr") and needed(claim) & set(DATA_SYMBOLS):
        return _bound_on_grams(claim)
    unknown = [variable.name for variable in claim.variables if variable.name not in SYMBOLS]
    if unknown:
        raise InputError(
            f"{claim.id} depends on {', '.join(unknown)}, not only on {', '.join(SYMBOLS)}. "
            "Pass a function that computes it from the keyword grams"
        )
    return claim


class GramConjecture:
    """The statement ERC <= claim, wherever the condition holds and the claim has a value.

    Attributes
    ----------
    fixed : dict
        The symbols that have only one value. A statement that names neither M nor r is about a
        single kernel, and one that does not name R is about R = 1.
    as_stated : Formula, Bound, UserFunction or Computed
        The claim before the quantities of the data that it reads are tied to Grams.
    """

    def __init__(self, stated: StatedClaim) -> None:
        self.as_stated = stated.claim_in(_VOCABULARY)
        if isinstance(self.as_stated, bounds.Bound):
            self.as_stated = self.as_stated.normalised("2/n")
        self.claim = _for_grams(self.as_stated)
        self.where = stated.where_in(_VOCABULARY)
        self._is_slow = isinstance(stated.claim, Computed)
        self._value_at: dict[tuple[float, ...], float] = {}

        named = set(self.where.symbols) if self.where else set()
        self.fixed: dict[str, float] = {}
        if isinstance(self.claim, bounds.Bound):
            named |= {variable.name for variable in self.claim.variables}
            self.fixed |= _FIXED_BY_QUANTITY[self.claim.quantity]
        else:
            named |= self.claim.symbols
            if not named & {"M", "r"}:
                self.fixed["M"] = 1
        if self.fixed.get("M") == 1 and "r" not in named:
            self.fixed["r"] = 2.0  # with one kernel, r has no effect
        if not names_radius(self.as_stated, self.where):
            self.fixed["R"] = 1
        if stated.of is not None:
            of = given_class(stated.of, 2)
            assert isinstance(of, GroupNorm)
            self.fixed |= {"s": of.s, "r": of.r}
        self.reads_grams = "grams" in named

    def admits(self, point: Mapping[str, Any]) -> Any:
        """Whether a point, or each of a grid, is in the domain and small enough to enumerate."""
        inside = point["T"] * point["M"] <= MOST_WORK / 2 ** point["N"]
        for name, value in self.fixed.items():
            inside = inside & (point[name] == value)
        if isinstance(self.where, UserFunction):
            inside = inside & self._function_holds(point)
        elif self.where:
            inside = inside & self.where(**point)
        if isinstance(self.claim, bounds.Bound):
            inside = inside & self.claim.applies(**point)
        return inside

    def _function_holds(self, grid: Mapping[str, Any]) -> Any:
        """Where a condition in Python holds on a grid. It takes one point at a time."""
        symbols = sorted(self.where.symbols)

        def holds_at(*values: float) -> bool:
            return self.where(**dict(zip(symbols, values, strict=True))) > 0

        holds_on = np.frompyfunc(holds_at, len(symbols), 1)
        with np.errstate(all="ignore"):
            return np.asarray(holds_on(*(grid[name] for name in symbols)), dtype=bool)

    def refuse_overflow(self, instance: GramInstance) -> None:
        """Raise if the claim or its condition overflows here, so that no verdict rests on that."""
        for part in (self.claim, self.where):
            if isinstance(part, UserFunction):
                overflowed = part.overflows(
                    {**instance.point, "grams": list(instance.grams.copy())}
                )
            elif isinstance(part, bounds.Formula | bounds.Condition):
                overflowed = overflows(part, instance.point)
            else:
                continue  # a Bound checks itself
            if overflowed:
                raise overflow_error(part.text, instance.point)

    def is_reliable(self, instance: GramInstance, claimed: float) -> bool:
        """Whether the condition surely holds here, and the claim is surely no larger."""
        point = dict(instance.point)
        if self.reads_grams and isinstance(self.as_stated, bounds.Bound):
            data = GramEmbedding(list(instance.grams))
            point |= data_quantities(data, self.as_stated, point) or {}
        is_inside = precise.holds(self.where, point)
        return is_inside and precise.is_at_most(self.as_stated, point, claimed)

    def screen(self, instances: list[GramInstance]) -> Array:
        """`claimed` for many admitted instances; formulas take them all at once.

        It only orders the search, so the trace bound stands in for one that is slow to compute.
        """
        if isinstance(self.claim, UserFunction) and not self._is_slow:
            return np.array([self.claimed(instance) for instance in instances])
        if not instances:
            return np.array([])
        if self._is_slow:
            return bounds.get("mtlbounds.trace").evaluate(**columns(instances))
        if isinstance(self.claim, bounds.Bound):
            return self.claim.evaluate(**columns(instances))
        return self.claim(**columns(instances))

    def claimed(self, instance: GramInstance) -> float:
        """What the claim says of an instance; NaN outside the domain."""
        if self.reads_grams:
            return self._evaluate(instance)
        key = tuple(instance.point.values())
        if key not in self._value_at:
            self._value_at[key] = self._evaluate(instance)
        return self._value_at[key]

    def _evaluate(self, instance: GramInstance) -> float:
        point = instance.point
        if not self.admits(point):
            return math.nan
        if isinstance(self.claim, bounds.Bound):
            return self.claim.evaluate(**point)
        if self.reads_grams:
            return self.claim(**point, grams=list(instance.grams.copy()))
        return self.claim(**point)
