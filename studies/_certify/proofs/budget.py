"""Shares of delta, and the certificate that a proved formula gives for one."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import bounds

from ..records import Certificate, DeltaSplit, in_order

_TERM_ROUNDING = 1e-9  # the terms are evaluated apart from the formula that they split


@dataclass(frozen=True)
class Budget:
    """The share ``delta / count``, and the `splits` that led to it.

    The factors stay apart because the catalogue's formulas take them apart: equal parts multiply
    `count`, and all others divide `delta`.
    """

    delta: float
    count: int = 1
    splits: tuple[DeltaSplit, ...] = ()

    @property
    def share(self) -> float:
        return float(Fraction(self.delta) / self.count)  # count may exceed any float

    def split(
        self, label: str, weights: Mapping[str, float] | float, part: str | int = 0
    ) -> "Budget":
        """One part of a union bound, whose `weights` must not depend on the rows.

        They are a number of equal parts; or a weight for each name, of which `part` is one; or
        ``math.inf`` for an endless list, whose `part` j = 0, 1, ... gets 1 / ((j + 1)(j + 2)).

        Examples
        --------
        >>> Budget(0.06).split("families", {"a": 2, "b": 1}, "a").split("models", 4).share
        0.01
        """
        if isinstance(weights, Mapping) and all(0 < w < math.inf for w in weights.values()):
            part_weight = weights[str(part)]
            total = sum(weights.values())
            narrowed = replace(self, delta=self.delta * part_weight / total)
            others = ", ".join(name for name in weights if name != part)
            taken = f"{part}, {100 * part_weight / total:.3g}%"
            if others:
                taken += f" (the rest: {others})"
        elif weights == math.inf and isinstance(part, int) and part >= 0:
            narrowed = replace(self, delta=self.delta / ((part + 1) * (part + 2)))
            taken = f"number {part} of an endless list, 1/{(part + 1) * (part + 2):,}"
        elif isinstance(weights, int) and weights >= 1:
            narrowed = replace(self, count=self.count * weights)
            taken = f"one of {weights:,}"
        else:
            raise RuntimeError(f"delta cannot be split among the {label} by {weights!r}")
        if weights == 1:
            return self
        return replace(narrowed, splits=(*self.splits, DeltaSplit(label, taken, narrowed.share)))


def evaluate(formula: str, **inputs: Any) -> Any:
    """A proved formula of the catalogue, which rounds upward."""
    claim = bounds.get(formula)
    if not isinstance(claim, bounds.Bound) or claim.status != "proved":
        raise RuntimeError(f"{formula} is not a proved bound")
    return claim.evaluate(**inputs)


def certificate(
    method: str,
    formula: str,
    inputs: dict[str, Any],
    *,
    terms: dict[str, float],
    rest: str,
    scale: float = 1.0,
    solver: float = 0.0,
    uses_holdout: bool = False,
    budget: Budget,
    details: tuple[str, ...],
) -> Certificate:
    """Evaluate `formula`, whose `inputs` hold `budget`.

    The bound is ``scale * value + solver``, where `solver` allows for an inexact fit. The `terms`
    only break the value down for the report, and what they leave of it gets the name `rest`.
    """
    value = evaluate(formula, **inputs)
    parts = {name: scale * float(term) for name, term in terms.items()}
    if rest in terms or "solver" in terms or sum(terms.values()) > value * (1 + _TERM_ROUNDING):
        raise RuntimeError(f"the terms {terms} and {rest!r} do not split {formula} = {value}")
    parts[rest] = max(scale * (value - sum(terms.values())), 0.0)
    if solver > 0:
        parts["solver"] = solver
    return Certificate(
        method=method,
        bound=scale * value + solver,
        terms={name: float(parts[name]) for name in in_order(parts)},
        uses_holdout=uses_holdout,
        formula=formula,
        inputs={name: float(number) for name, number in inputs.items()},
        scale=scale,
        delta=budget.splits[0].share,
        delta_splits=budget.splits,
        details=details,
    )
