"""Upper confidence limits on a weighted mean of losses in [0, 1].

Each is a formula of the catalogue, proved in docs/proofs/holdout.md. This module chooses the
formula, and finds its inputs.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from ..records import Certificate, Tally
from ..rows.units import Units
from .bet import bet, bold_bet
from .budget import Budget, certificate, evaluate
from .tally import tally_of

_MOST_UNEQUAL = Fraction(15, 100)  # of the weight; beyond it one bet on all units is tighter


@dataclass(frozen=True)
class Limit:
    """A proved formula at the inputs that hold `budget`, beside the measured `mean`.

    The inputs follow from the `units`, if those are given. The formula speaks of the share
    `covered` of the risk, and the rest has the loss 1.
    """

    formula: str
    inputs: dict[str, float]
    mean: float
    budget: Budget
    detail: str = ""
    units: Units | None = None
    covered: Fraction = Fraction(1)

    @cached_property
    def value(self) -> float:
        value = Fraction(float(evaluate(self.formula, **self.inputs)))
        return float(self.covered * value + (1 - self.covered))

    @property
    def tally(self) -> Tally | None:
        return None if self.units is None else tally_of(self.units)

    def certificate(self, method: str, *, scale: float, uses_holdout: bool) -> Certificate:
        proved = certificate(
            method,
            self.formula,
            self.inputs,
            terms={"empirical": self.mean},
            rest="confidence",
            scale=scale,
            uses_holdout=uses_holdout,
            budget=self.budget,
            details=(self.detail,),
        )
        return replace(proved, tally=self.tally)


def limit(units: Units, budget: Budget) -> Limit:
    """The limit that suits the kind of loss and the sizes.

    It is chosen without a look at any loss, so the choice costs no share of delta.
    """
    independent_errors = units.kind == "errors" and units.exponent == 1
    if independent_errors and all(stratum.size for stratum in units.strata):
        least_weight = min(stratum.share / stratum.size for stratum in units.strata)
        excess = 1 - least_weight * sum(stratum.size for stratum in units.strata)
        if excess <= _MOST_UNEQUAL:
            return _binomial(units, least_weight, excess, budget)
    won = bet(units, _log_odds(budget))
    detail = f"One bet on all {units}."
    if units.exponent > 1:
        detail += f" It pays for up to {units.exponent:,} strata that can share them."
    if empty := sum(not stratum.size for stratum in units.strata):
        detail += f" Strata without any count as wrong: {empty:,} of {len(units.strata):,}."
    inputs = {"u": won.u, "log_E": won.log_capital, **_level(budget)}
    return Limit("mtlbounds.holdout_bet", inputs, units.mean, budget, detail, units)


def small_difference_limit(units: Units, budget: Budget) -> Limit:
    """A limit for paired losses that seldom differ much, as those of two regressions do."""
    filled = [stratum for stratum in units.strata if stratum.size]
    if units.exponent > 1 or not filled:
        return limit(units, budget)
    share = sum((stratum.share for stratum in filled), Fraction(0))
    strata = [replace(stratum, share=stratum.share / share) for stratum in filled]
    won = bold_bet(replace(units, strata=strata), _log_odds(budget))
    inputs = {"u": won.u, "log_E": won.log_capital, **_level(budget)}
    return Limit("mtlbounds.betting_bold", inputs, units.mean, budget, units=units, covered=share)


def _level(budget: Budget) -> dict[str, float]:
    return {"G": budget.count, "delta": budget.delta}


def _log_odds(budget: Budget) -> float:
    return math.log(budget.count) - math.log(budget.delta)


def _binomial(units: Units, least_weight: Fraction, excess: Fraction, budget: Budget) -> Limit:
    """The exact binomial tail for the weight that all units have, and a bet on the `excess`."""
    errors = sum(stratum.total for stratum in units.strata)
    count = sum(stratum.size for stratum in units.strata)
    inputs = {"k": errors, "m": float(count), **_level(budget)}
    detail = f"{errors:,.0f} errors on {units}."
    if not excess:
        return Limit("mtlbounds.holdout", inputs, units.mean, budget, detail, units)
    heavier = [
        replace(stratum, share=(stratum.share - least_weight * stratum.size) / excess)
        for stratum in units.strata
        if stratum.share > least_weight * stratum.size
    ]
    won = bet(replace(units, strata=heavier), _log_odds(budget) - math.log(excess))
    inputs |= {"eps": float(excess), "u": won.u, "log_E": won.log_capital}
    detail += f" The strata differ in size, and a bet covers the {float(excess):.2%} of the weight"
    detail += " that the smaller ones have in addition."
    return Limit("mtlbounds.holdout_mixed", inputs, units.mean, budget, detail, units)
