"""The classes along which a study runs."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rademacher.classes import GroupNorm
from rademacher.internal import HypothesisClass

from .._core.errors import InputError

Values = float | Iterable[float]


@dataclass(frozen=True)
class Sweep:
    """Classes that differ in one exponent: `over` is "s" for Li's, "p" for another, or None."""

    over: str | None
    classes: tuple[HypothesisClass, ...]


def exponent_of(of: HypothesisClass) -> float | None:
    """The value of the class's exponent, if it has one."""
    return getattr(of, of.exponent) if of.exponent else None


def listed(values: Values, name: str) -> list[float]:
    """One value or several, as a list that is not empty."""
    several = list(values) if isinstance(values, Iterable) else [values]
    if not several:
        raise InputError(f"{name} must hold at least one value")
    return several


def shorthand(
    of: HypothesisClass | None, s: Values | None, r: float
) -> tuple[Values | None, float]:
    """The s and r that a call means: those of `of`, if it is Li's class."""
    if of is not None and (s is not None or r != 2):
        raise InputError("s and r describe Li's class: give them or a class, not both")
    if isinstance(of, GroupNorm):
        return of.s, of.r
    return s, r


def sweep(
    of: HypothesisClass | None,
    *,
    s: Values | None,
    r: float,
    over: str | None = None,
    values: Values | None = None,
    default: Sequence[float] = (1, 2, math.inf),
) -> Sweep:
    """Li's class over s; another class alone, or with `over` along its exponent."""
    if over not in (None, "s", "p"):
        raise InputError(f"over must be s, p, N, T or M, not {over!r}")
    if s is not None and values is not None:
        raise InputError("give s or values, not both")
    s, r = shorthand(of, s, r)
    if of is None or isinstance(of, GroupNorm):
        if over == "p":
            raise InputError("the exponent of Li's class is s: for p, name a class as schatten:1")
        if values is not None or (over and of is not None):
            s = values
        exponents = listed(default if s is None else s, "s")
        return Sweep("s", tuple(GroupNorm(exponent, r) for exponent in exponents))
    if over is None and values is None:
        return Sweep(None, (of,))
    if not of.exponent:
        raise InputError(f"the class {of} has no exponent to vary")
    if over == "s":
        raise InputError(f"s is the exponent of Li's class: that of {of} is p")
    exponents = listed(default if values is None else values, "values")
    return Sweep("p", tuple(of.at(exponent) for exponent in exponents))
