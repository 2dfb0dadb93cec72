"""A claimed bound and its domain, whichever way the user gave them."""

import dataclasses
import inspect
import math
from collections.abc import Callable, Mapping
from numbers import Complex, Real
from typing import Any

import numpy as np

import bounds
from bounds.internal import DATA_SYMBOLS, OVERFLOW, in_our_symbols, names, needed, overflows, parse
from rademacher import lp
from rademacher.classes import GroupNorm
from rademacher.internal import GramEmbedding

from ..._complexity.claims import looks_like_id
from ..._complexity.quantities import data_quantities
from ..._core.errors import InputError
from ..computed import Computed, computed
from .instance import MOST_WORK, Array, Instance, columns

SYMBOLS = ("T", "N", "M", "R", "s", "r")
_DUALS = ("s_star", "r_star")
_ACROSS_TASKS = {"d", "lambda_max", "frobenius_C"}  # the Grams of single tasks do not fix these
_FIXED = {"erc_sr": {}, "erc_s": {"M": 1}, "erc": {"T": 1}}


class Function:
    """A user's function, which gets the keywords that its signature names."""

    def __init__(
        self, function: Callable[..., Any], symbols: tuple[str, ...], extras: tuple[str, ...]
    ) -> None:
        self.function = function
        self.text = getattr(function, "__name__", type(function).__name__)
        offered = (*symbols, *extras)
        self.takes_all = False
        self.keywords: set[str] = set()
        for name, parameter in inspect.signature(function).parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                self.keywords.update(symbols)
                self.takes_all = True
            elif name in offered and parameter.kind is not parameter.POSITIONAL_ONLY:
                self.keywords.add(name)
            elif parameter.default is parameter.empty:
                raise InputError(
                    f"{self.text} needs the argument {name}; it can have the keywords "
                    f"{', '.join(offered)}"
                )
        self.symbols = {name.removesuffix("_star") for name in self.keywords}

    def __call__(self, **values: Any) -> float:
        """The value, or NaN where the arithmetic fails or leaves the real numbers."""
        try:
            with np.errstate(all="ignore"):
                value = self._call(values)
        except (ArithmeticError, ValueError):
            return math.nan
        value = value[()] if isinstance(value, np.ndarray) else value
        if isinstance(value, Real | np.bool_):
            try:
                return float(value)
            except OverflowError:
                raise InputError(
                    f"{self.text} overflows: it returned a number beyond 1.8e308"
                ) from None
        if isinstance(value, Complex):
            return math.nan
        raise InputError(f"{self.text} must return a number, and returned {value!r}")

    def _call(self, values: dict[str, Any]) -> Any:
        values = values | {f"{a}_star": lp.dual_exponent(values[a]) for a in "srp" if a in values}
        return self.function(**{name: values[name] for name in self.keywords if name in values})

    def overflows(self, values: dict[str, Any]) -> bool:
        try:
            with np.errstate(all="ignore", over="raise"):
                self._call(values)
        except (ArithmeticError, ValueError) as error:
            return isinstance(error, OverflowError | FloatingPointError)
        return False


def look_up(claim: Any) -> Any:
    """An id as its `Bound`, or as the bound that a class computes; anything else as it is."""
    if isinstance(claim, str) and looks_like_id(claim):
        claim = bounds.get(claim.strip())
    if isinstance(claim, bounds.Claim):
        if isinstance(claim, bounds.Bound) and claim.quantity.startswith("erc"):
            return in_our_symbols(claim)
        if found := computed(claim.id):
            return found
        raise InputError(f"{claim.id} is not a formula that bounds the ERC")
    if not (isinstance(claim, str | Computed) or callable(claim)):
        raise InputError(f"the claim must be a formula, a Bound or a function, not {claim!r}")
    return claim


def is_about_group_norms(claim: Any) -> bool:
    """Whether a claim from `look_up` is searched on the Grams of Li's class, by default."""
    if isinstance(claim, Computed):
        return isinstance(claim.classes(2)[0], GroupNorm)
    if not isinstance(claim, bounds.Bound):
        return True
    return claim.quantity in _FIXED and not needs_features(claim)


def needs_features(claim: Any) -> bool:
    """Whether a claim on Li's class with one kernel reads more than the Grams of the tasks."""
    single = isinstance(claim, bounds.Bound) and claim.quantity == "erc_s"
    return single and bool(needed(claim) & _ACROSS_TASKS)


def with_data_symbols(claim: Any) -> Any:
    """A text on Li's class that names quantities of the data, as a `Bound`; else the claim."""
    if not isinstance(claim, str):
        return claim
    used = names(parse(claim.strip(), condition=False))
    if not used & set(DATA_SYMBOLS):
        return claim
    bound = bounds.define(claim, quantity="erc_sr" if used & {"M", "r", "r_star"} else "erc_s")
    return dataclasses.replace(in_our_symbols(bound), id=claim.strip())


def _on_grams(bound: bounds.Bound) -> Function:
    """A formula in the data's quantities, as a function of the Grams."""
    if crossed := needed(bound) & _ACROSS_TASKS:
        raise InputError(
            f"{bound.id} depends on {', '.join(sorted(crossed))}, which Gram matrices do not "
            "fix: state it without M and r, as a theorem about erc_s (bounds.define, or --define)"
        )

    def several(grams: list[Array], T: int, N: int, M: int, R: float, s: float, r: float) -> float:
        point = {"T": T, "N": N, "M": M, "R": R, "s": s, "r": r}
        extra = data_quantities(GramEmbedding(grams), bound, point)
        return math.nan if extra is None else bound.evaluate(**point, **extra)

    def single(grams: list[Array], T: int, N: int, R: float, s: float) -> float:
        return several(grams, T, N, 1, R, s, 2)

    value = single if bound.quantity == "erc_s" else several
    value.__name__ = bound.id
    return Function(value, SYMBOLS, ("grams",))


def _read_claim(claim: Any) -> Any:
    if isinstance(claim, str):
        return bounds.Formula(claim.strip())
    if isinstance(claim, Computed):

        def value(grams: list[Array], M: int, s: float, r: float, R: float) -> float:
            return claim.value(GroupNorm(s, r), GramEmbedding(grams), R)

        value.__name__ = claim.id
        return Function(value, SYMBOLS, ("grams",))
    if isinstance(claim, bounds.Bound):
        if claim.quantity in ("erc_s", "erc_sr") and needed(claim) & set(DATA_SYMBOLS):
            return _on_grams(claim)
        if others := [v.name for v in claim.variables if v.name not in SYMBOLS]:
            raise InputError(
                f"{claim.id} depends on {', '.join(others)}, not only on {', '.join(SYMBOLS)}. "
                "Pass a function that computes it from the keyword grams"
            )
        return claim.normalised("2/n")
    if isinstance(claim, bounds.Formula):
        return claim
    return Function(claim, SYMBOLS, (*_DUALS, "grams"))


def _read_condition(where: Any) -> Any:
    if where is None or isinstance(where, bounds.Condition):
        return where
    return Function(where, SYMBOLS, _DUALS) if callable(where) else bounds.Condition(where)


class Conjecture:
    """The statement ERC <= claim, wherever the condition holds and the claim has a value.

    Attributes
    ----------
    fixed : dict
        The symbols that the statement leaves no choice of. One that speaks of neither M nor r is
        about a single kernel.
    """

    def __init__(self, claim: Any, where: Any, of: GroupNorm | None = None) -> None:
        claim = with_data_symbols(look_up(claim))
        self.claim, self.where = _read_claim(claim), _read_condition(where)
        self.condition = self.where.text if self.where else None
        self._computed = isinstance(claim, Computed)
        self.lower = self._computed and claim.lower
        self.fixed: dict[str, float]
        if isinstance(self.claim, bounds.Bound):
            self.text, self.fixed = self.claim.id, {**_FIXED[self.claim.quantity]}
            named = {variable.name for variable in self.claim.variables}
        else:
            self.text, self.fixed, named = self.claim.text, {}, set(self.claim.symbols)
        named |= self.where.symbols if self.where else set()
        if not named & {"M", "r"} and not isinstance(self.claim, bounds.Bound):
            self.fixed["M"] = 1
        if self.fixed.get("M") == 1 and "r" not in named:
            self.fixed["r"] = 2.0
        if of is not None:
            self.fixed |= {"s": of.s, "r": of.r}
        self.reads_grams = "grams" in named
        self._values: dict[tuple[float, ...], float] = {}

    def admits(self, point: Mapping[str, Any]) -> Any:
        """Whether a point, or each of a grid, is in the domain and small enough to enumerate."""
        inside = point["T"] * point["M"] <= MOST_WORK / 2 ** point["N"]
        for name, value in self.fixed.items():
            inside = inside & (point[name] == value)
        if isinstance(self.where, Function):
            keys = sorted(self.where.symbols)
            holds = np.frompyfunc(
                lambda *row: self.where(**dict(zip(keys, row, strict=True))) > 0, len(keys), 1
            )
            with np.errstate(all="ignore"):
                inside = inside & np.asarray(holds(*(point[name] for name in keys)), dtype=bool)
        elif self.where:
            inside = inside & self.where(**point)
        if isinstance(self.claim, bounds.Bound):
            inside = inside & self.claim.applies(**point)
        return inside

    def refuse_overflow(self, instance: Instance) -> None:
        """Raise if the claim or its condition overflows here, so that no verdict rests on that."""
        point = instance.point
        for part in (self.claim, self.where):
            if part is None or isinstance(part, bounds.Bound):  # a Bound checks itself
                continue
            extras = {"grams": list(instance.grams.copy())} if "grams" in part.symbols else {}
            test = Function.overflows if isinstance(part, Function) else overflows
            if test(part, {**point, **extras}):
                at = ", ".join(f"{name}={value:g}" for name, value in point.items())
                raise InputError(
                    f"{part.text} overflows at {at}: {OVERFLOW}. Write it with smaller powers"
                )

    def screen(self, instances: list[Instance]) -> Array:
        """`claimed` for many admitted instances; formulas take them all at once.

        It only orders the search, so the trace bound stands in for one that is slow to compute.
        """
        if self._computed and instances:
            return bounds.get("mtlbounds.trace").evaluate(**columns(instances))
        if isinstance(self.claim, Function) or not instances:
            return np.array([self.claimed(instance) for instance in instances])
        evaluate = self.claim.evaluate if isinstance(self.claim, bounds.Bound) else self.claim
        return evaluate(**columns(instances))

    def claimed(self, instance: Instance) -> float:
        """What the claim says of an instance; NaN outside the domain."""
        point = instance.point
        key = tuple(point.values())
        if key not in self._values or self.reads_grams:
            if not self.admits(point):
                self._values[key] = math.nan
            elif isinstance(self.claim, bounds.Bound):
                self._values[key] = self.claim.evaluate(**point)
            elif self.reads_grams:
                self._values[key] = self.claim(**point, grams=list(instance.grams.copy()))
            else:
                self._values[key] = self.claim(**point)
        return self._values[key]
