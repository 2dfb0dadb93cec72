"""Upper confidence limits on a weighted mean of independent losses in [0, 1].

Each is a formula of the catalogue, proved in docs/proofs/holdout.md. This module finds the inputs
that make it least, and rounds them against it.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import brentq
from scipy.special import logsumexp

from ..records import Certificate
from ..rows.scored import Array
from ..rows.units import Units
from .budget import Budget, certificate, evaluate

# A binomial limit pays the factor w for unequal weights, and Chernoff's about 0.8 standard errors
# more than the binomial. At an error of 0.1 they tie where w - 1 = 2.5 / sqrt(units).
_TIE, _MOST_EXCESS = 2.5, 0.1
_EXPONENTS = 2.0 ** (np.arange(-120, 51) / 10)  # lambda times the largest weight
_LOG_MULTIPLIERS, _BISECTIONS = (-60.0, 15.0), 50
_STAKES = {
    "mtlbounds.betting": (np.arange(1, 200) / 200, np.full(199, 1 / 199)),
    "mtlbounds.betting_bold": (
        np.append(0.99, 0.5 ** np.arange(1, 8)),
        np.append(1 / 2, np.full(7, 1 / 14)),
    ),
}
_SUM_ROUNDING = 1e-13  # relative to the sum of the terms' sizes, for a pairwise sum of logarithms
_ROOT_STEP = 1e-13  # the first step from a computed root towards 1
_BLOCK = 2**16  # logarithms at a time: half a megabyte


@dataclass(frozen=True)
class Limit:
    """A proved formula at the inputs that hold `budget`, beside the measured `mean`."""

    formula: str
    inputs: dict[str, float]
    mean: float
    budget: Budget
    detail: str

    @cached_property
    def value(self) -> float:
        return float(evaluate(self.formula, **self.inputs))

    def certificate(self, method: str, *, scale: float, uses_holdout: bool) -> Certificate:
        return certificate(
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


def limit(units: Units, budget: Budget) -> Limit:
    """The limit that suits the kind of loss and the sizes.

    It is chosen without a look at any loss, so the choice costs no share of delta.
    """
    if units.kind != "errors":
        return betting(units, budget, bold=units.kind == "residuals")
    count = units.sizes.sum()
    excess = units.weights.max() * count - 1
    nearly_equal = excess <= min(_MOST_EXCESS, _TIE / math.sqrt(count))
    return (binomial if nearly_equal else chernoff)(units, budget)


def _level(budget: Budget) -> dict[str, float]:
    return {"G": budget.count, "delta": budget.delta * budget.weight}


def _log_odds(budget: Budget) -> float:
    return math.log(budget.count) - math.log(budget.delta * budget.weight)


def binomial(units: Units, budget: Budget) -> Limit:
    """The exact binomial tail of the errors of all strata."""
    k, m = sum(float(own.sum()) for own in units.losses), float(units.sizes.sum())
    formula, inputs = "mtlbounds.holdout", {"k": k, "m": m, **_level(budget)}
    detail = f"{k:,.0f} errors on {units}."
    if np.ptp(units.weights):
        formula = "mtlbounds.holdout_weighted"
        inputs["w"] = float(units.weights.max()) * m * (1 + _SUM_ROUNDING)
        detail += f" The factor {inputs['w']:.4g} pays for the unequal strata."
    return Limit(formula, inputs, units.mean, budget, detail)


def chernoff(units: Units, budget: Budget) -> Limit:
    """The largest mean of error rates that Chernoff's bound cannot reject, by Lagrange duality."""
    v, which = np.unique(units.weights, return_inverse=True)
    counts, lam = np.bincount(which, units.sizes), _EXPONENTS / v[-1]
    kept, lost = np.exp(-np.outer(lam, v)), -np.expm1(-np.outer(lam, v))
    slack = lam * units.mean + _log_odds(budget)

    def maximise(nu: Array) -> tuple[Array, Array]:
        r = np.clip(1 / lost - nu[:, None] / v, 0, 1)
        logs = np.where(r * lost < 0.5, np.log1p(-r * lost), np.log(1 - r + r * kept))
        return r @ (counts * v), logs @ counts

    low, high = (np.full(len(lam), end) for end in _LOG_MULTIPLIERS)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        feasible = slack + maximise(np.exp(middle))[1] >= 0
        low, high = np.where(feasible, low, middle), np.where(feasible, middle, high)
    nu = np.exp(high)
    mean, logs = maximise(nu)
    S = mean + nu * logs + _SUM_ROUNDING * (1 + nu * (slack - logs))
    best = (S + nu * slack).argmin()
    inputs = {"R_emp": units.mean, "lam": lam[best], "nu": nu[best], "S": S[best]}
    detail = (
        f"All {units} count, from {units.sizes.min():,.0f} to {units.sizes.max():,.0f} to a "
        "stratum. The choice of lambda and nu is free."
    )
    return Limit("mtlbounds.holdout_chernoff", inputs | _level(budget), units.mean, budget, detail)


def betting(units: Units, budget: Budget, *, bold: bool) -> Limit:
    """The least mean at which a mixture of bets against it has won 1 / delta."""
    formula = "mtlbounds.betting_bold" if bold else "mtlbounds.betting"
    stakes, mixture = _STAKES[formula]
    distinct = [np.unique(own, return_counts=True) for own in units.losses]
    losses, counts = (np.concatenate(part) for part in zip(*distinct, strict=True))
    relative = np.repeat(units.weights / units.weights.max(), [len(own) for own, _ in distinct])
    blocks = np.array_split(stakes, min(len(stakes), 1 + len(stakes) * len(losses) // _BLOCK))

    def log_capital(u: float) -> float:
        gains = relative * (u - losses) / (1 - u if bold else 1)
        logs = (np.log1p(np.outer(block, gains)) * counts for block in blocks)
        sums = [own.sum(axis=1) - _SUM_ROUNDING * (1 + np.abs(own).sum(axis=1)) for own in logs]
        return float(logsumexp(np.concatenate(sums), b=mixture))

    # The formula compares with a logarithm of its own, which may round the other way.
    needed, u, step = _log_odds(budget) * (1 + _SUM_ROUNDING), 1 - _ROOT_STEP, _ROOT_STEP
    top = u
    if units.mean < top and log_capital(top) > needed:
        u = brentq(lambda u: log_capital(u) - needed, units.mean, top, xtol=step)
        while log_capital(u) < needed:
            u, step = min(u + step, top), 2 * step
    detail = f"Bets on all {units}; the limit adapts to the variance of their losses."
    inputs = {"u": u, "log_E": log_capital(u), **_level(budget)}
    return Limit(formula, inputs, units.mean, budget, detail)
