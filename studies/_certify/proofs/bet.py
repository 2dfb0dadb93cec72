"""Bets against a mean loss: the least mean at which they have won enough to reject it.

docs/proofs/holdout.md has the proofs. The stakes decide only how tight a limit is.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np
from scipy.optimize import brentq
from scipy.special import logsumexp

from ..rows.scored import Array, Index
from ..rows.units import Stratum, Units

_MOST_STAKED = 0.9  # of the capital, on one unit
# How far above the stake for the largest variance a smaller variance can make it pay to go.
_REACH = {"errors": 1.0, "pairs": math.sqrt(2), "fractions": math.inf}
_OUTLYING_UNITS = 3  # so many heavy units may exceed the cap, rather than hold back all others
_BOLD_STAKES = np.append(0.99, 0.5 ** np.arange(1, 8))
_BOLD_MIXTURE = np.append(1 / 2, np.full(7, 1 / 14))
_SUM_ROUNDING = 1e-13  # relative to the sum of the terms' sizes, for a pairwise sum of logarithms
_ROOT_STEP = 1e-13  # the first step from a computed root towards 1


@dataclass(frozen=True)
class Won:
    """A mean `u`, and the logarithm of the capital of the bets against it."""

    u: float
    log_capital: float


def bet(units: Units, log_odds: float) -> Won:
    """The bet of ``mtlbounds.holdout_bet``, until its capital is ``exp(log_odds)``."""
    sizes = np.array([stratum.size for stratum in units.strata], dtype=np.float64)
    if not sizes.any():
        return Won(1.0, 0.0)
    shares = np.array([float(stratum.share) for stratum in units.strata])
    losses, masses, stratum = _distinct_losses(units)
    scales, cap = _stakes(units, shares, sizes, log_odds)
    d = units.exponent

    def log_capital(u: float) -> float:
        returns = (u - losses) / (1 - u)
        capitals = []
        for stake in np.minimum(scales * math.sqrt((1 - u) / u), cap):
            wanted = stake * d * shares
            per_unit = np.minimum(wanted / np.maximum(sizes, 1), _MOST_STAKED)
            logs = masses * np.log1p(per_unit[stratum] * returns)
            lost = (wanted - sizes * per_unit).sum()  # what a small stratum cannot carry
            rounding = _SUM_ROUNDING * (1 + np.abs(logs).sum() + wanted.sum())
            capitals.append((logs.sum() - lost - rounding) / d)
        return float(logsumexp(capitals)) - math.log(len(capitals))

    return _least_rejected(log_capital, units.mean, log_odds)


def bold_bet(units: Units, log_odds: float) -> Won:
    """The bet of ``mtlbounds.betting_bold``, on independent strata that all have units."""
    losses, masses, stratum = _distinct_losses(units)
    weights = np.array([float(part.share) / part.size for part in units.strata])
    relative = (weights / weights.max())[stratum]

    def log_capital(u: float) -> float:
        returns = relative * (u - losses) / (1 - u)
        capitals = []
        for stake in _BOLD_STAKES:
            logs = masses * np.log1p(stake * returns)
            capitals.append(logs.sum() - _SUM_ROUNDING * (1 + np.abs(logs).sum()))
        return float(logsumexp(capitals, b=_BOLD_MIXTURE))

    return _least_rejected(log_capital, units.mean, log_odds)


def _stakes(units: Units, shares: Array, sizes: Array, log_odds: float) -> tuple[Array, float]:
    """The scales c_j of the stakes, and their cap.

    Where strata can depend on each other, their sizes can tell of the losses, and are not read.
    """
    if units.exponent == 1:
        filled = sizes > 0
        weights = shares[filled] / sizes[filled]
        heaviest = np.repeat(weights, np.minimum(sizes[filled], _OUTLYING_UNITS + 1).astype(int))
        usual_weight = np.sort(heaviest)[-(_OUTLYING_UNITS + 1) :][0]
        variance = sizes[filled] @ np.minimum(weights, usual_weight) ** 2
        cap = _MOST_STAKED / usual_weight
        first = largest = math.sqrt(2 * log_odds / variance)
    else:
        cap = _MOST_STAKED * units.drawn / (units.exponent * shares.max())
        first = math.sqrt(2 * log_odds / (units.exponent * shares @ shares))
        largest = first * math.sqrt(units.drawn)
    last = min(_REACH[units.kind] * largest, cap) * (1 - 1e-9)
    steps = max(math.ceil(2 * math.log2(last / first)), 0)
    return first * 2 ** (np.arange(steps + 1) / 2), float(cap)


def _distinct_losses(units: Units) -> tuple[Array, Array, Index]:
    """The distinct losses of each stratum, how many units each counts as, and its stratum."""
    losses = []
    masses = []
    for stratum in units.strata:
        values, weights = loss_masses(stratum)
        distinct, which = np.unique(values, return_inverse=True)
        losses.append(distinct)
        masses.append(np.bincount(which, weights, minlength=len(distinct)))
    strata = np.repeat(np.arange(len(losses)), list(map(len, losses)))
    return np.concatenate(losses), np.concatenate(masses), strata


def loss_masses(stratum: Stratum) -> tuple[Array, Array]:
    """Losses and their masses. A loss with a variance becomes the worst law that has it.

    That law has one point at 1, and one below the mean.
    """
    if stratum.masses is not None:
        return stratum.losses, stratum.masses
    if stratum.variances is None:
        return stratum.losses, np.ones(stratum.size)
    gap = np.where(stratum.variances > 0, 1 - stratum.losses, 1.0)
    lower = stratum.losses - stratum.variances / gap
    at_one = stratum.variances / (gap**2 + stratum.variances)
    return np.append(np.maximum(lower, 0), np.ones(stratum.size)), np.append(1 - at_one, at_one)


def _least_rejected(log_capital: Callable[[float], float], mean: float, log_odds: float) -> Won:
    """`log_capital` never falls, and is at most 0 at the measured `mean`."""
    # The formula compares with a logarithm of its own, which may round the other way.
    needed = log_odds * (1 + _SUM_ROUNDING)
    top = 1 - _ROOT_STEP
    if mean >= top or log_capital(top) <= needed:
        return Won(1.0, 0.0)
    start = max(mean, _ROOT_STEP)
    u = cast(float, brentq(lambda u: log_capital(u) - needed, start, top, xtol=_ROOT_STEP))
    step = _ROOT_STEP
    while (capital := log_capital(u)) < needed:
        u = min(u + step, top)
        step *= 2
    return Won(u, capital)
