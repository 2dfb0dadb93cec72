"""Symbols with their meanings and ranges, and those that the papers share.

A scope is the set of keywords that a family of statements accepts. The papers use some letters
differently (M counts kernels for Li and bounds the loss for Zhang), so each has its own.
"""

import dataclasses
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from .._language.errors import InputError


@dataclasses.dataclass(frozen=True)
class Variable:
    """A keyword of a formula.

    Attributes
    ----------
    name, latex, meaning : str
    low, high : float
        The ends of its range.
    ends : str
        Two brackets that say which ends belong to the range, as ``"[)"``.
    whole : bool
        Whether it takes whole numbers only.
    default : float or None
        Its value unless one is given. Only a user's own parameter has one.
    """

    name: str
    latex: str
    meaning: str
    low: float = 0
    high: float = math.inf
    ends: str = "[)"
    whole: bool = False
    default: float | None = None

    @property
    def range(self) -> str:
        """The range in words."""
        interval = f"{self.ends[0]}{self.low:g}, {self.high:g}{self.ends[1]}"
        kind = "whole number" if self.whole else "number"
        return f"a {kind} in {interval}"

    def _admits(self, x: Any) -> Any:
        above = x >= self.low if self.ends[0] == "[" else x > self.low
        below = x <= self.high if self.ends[1] == "]" else x < self.high
        if self.whole:
            return above & below & (x == np.floor(x))
        return above & below

    def _read(self, value: Any) -> Any:
        try:
            if value is None or np.asarray(value).dtype.kind not in "iufO":
                raise TypeError
            # Adding 0 turns -0.0, whose reciprocal is -inf, into 0.0.
            x = np.asarray(value, dtype=float) + 0.0
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{self.name} must be {self.range}, not {value!r}") from None
        good = self._admits(x)
        if not good.all():
            bad = np.extract(~good, x)[0]
            raise InputError(f"{self.name} ({self.meaning}) must be {self.range}, not {bad:g}")
        return x


def defaults(scope: Iterable[Variable]) -> dict[str, float]:
    """The user's own parameters among some keywords, with their default values."""
    return {variable.name: variable.default for variable in scope if variable.default is not None}


def read(
    values: Mapping[str, Any], scope: Iterable[Variable], *, required: Iterable[str], owner: str
) -> tuple[dict[str, Any], tuple[int, ...]]:
    """The checked values as float64, with NaN for the rest of the scope, and their joint shape."""
    known = {variable.name: variable for variable in scope}
    if unknown := [name for name in values if name not in known]:
        raise InputError(f"{owner} has no symbol {', '.join(unknown)}; it takes {', '.join(known)}")
    values = {**defaults(known.values()), **values}
    if missing := [name for name in required if name not in values]:
        listed = ", ".join(f"{name} ({known[name].meaning})" for name in missing)
        raise InputError(f"{owner} needs a value for {listed}")
    point = {name: known[name]._read(value) for name, value in values.items()}
    try:
        shape = np.broadcast_shapes(*{x.shape for x in point.values()})
    except ValueError:
        shapes = ", ".join(f"{name} {x.shape}" for name, x in point.items() if x.shape)
        raise InputError(f"the shapes do not broadcast: {shapes}") from None
    return {**dict.fromkeys(known, np.float64(np.nan)), **point}, shape


DELTA = Variable("delta", r"\delta", "probability of failure", 0, 1, "()")
EMPIRICAL = Variable("R_emp", r"R_{\mathrm{emp}}", "empirical loss")
TASKS = Variable("T", "T", "number of tasks", 1, whole=True)

CLASS_SCOPE = (
    TASKS,
    Variable("N", "N", "points per task", 1),
    Variable("M", "M", "number of kernels", 1, whole=True),
    Variable("R", "R", "squared radius of the class", ends="()"),
    Variable("s", "s", "exponent of the norm over tasks", 1, ends="[]"),
    Variable("r", "r", "exponent of the norm over kernels", 1, ends="[]"),
)
