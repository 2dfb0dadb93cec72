"""One problem, with the exact probability that the claim fails on it."""

import functools
import math
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..driver import Trial
from ..examples import RiskExample
from . import binomial
from .conjecture import RiskConjecture
from .families import Problem

# The share by which the risk must exceed the claim, and the probability delta. It covers rounding.
ROUNDING = 1e-6

_BLOCK = 2**18  # how many counts are evaluated at once


def critical_count(problem: Problem) -> Any:
    """The least count such that samples with no more fresh points are clearly likelier than delta.

    A claim that rises with R_emp fails too often if it fails at this count.
    """
    level = problem["delta"] * (1 + 2 * ROUNDING)
    return binomial.quantile(level, problem["T"] * problem["N"], problem["p"])


@np.errstate(all="ignore")
def gap_ratio(conjecture: RiskConjecture, problem: Problem, fresh: Any) -> Any:
    """The risk less R_emp, over the claim less R_emp; NaN outside the domain.

    It exceeds 1 exactly where the claim fails.
    """
    claimed = conjecture.claimed(problem, fresh)
    risk = conjecture.family.risk(problem) / (1 + ROUNDING)
    empirical = conjecture.family.empirical(problem, fresh)
    without_room = np.where(risk > claimed, np.inf, 0.0)
    ratio = np.where(claimed > empirical, (risk - empirical) / (claimed - empirical), without_room)
    return np.where(np.isnan(claimed) | np.isnan(risk), np.nan, np.maximum(ratio, 0))


class RiskTrial(Trial):
    """A problem in the claim's domain. Its numbers are computed when they are asked for."""

    def __init__(self, conjecture: RiskConjecture, problem: Problem) -> None:
        self.conjecture = conjecture
        self.problem = problem
        self.points = int(problem["T"] * problem["N"])

    @functools.cached_property
    def symbols(self) -> dict[str, float]:
        """The claim's keywords other than R_emp."""
        symbols = self.conjecture.family.symbols(self.problem)
        return {name: float(value) for name, value in symbols.items()}

    @functools.cached_property
    def fresh(self) -> int:
        return int(critical_count(self.problem))

    @functools.cached_property
    def fails_for(self) -> tuple[binomial.Run, ...]:
        """The numbers of fresh points at which the claim is below the risk."""
        first, last = binomial.possible_counts(self.points, self.problem["p"])
        return binomial.runs(first, self._ratios(first, last) > 1)

    @property
    def probability(self) -> float:
        """The probability that the claim is below the risk."""
        return math.fsum(
            binomial.between(run, self.points, self.problem["p"]) for run in self.fails_for
        )

    @functools.cached_property
    def _least_ratio(self) -> float:
        """The least ratio on a range of counts whose probability clearly exceeds delta."""
        negligible = self.problem["delta"] * ROUNDING
        first = int(binomial.quantile(negligible, self.points, self.problem["p"]))
        ratios = self._ratios(first, self.fresh)
        return 0.0 if np.isnan(ratios).any() else float(ratios.min())

    @functools.cached_property
    def refutes(self) -> bool:
        if self._seems_to_refute and not self._is_reliable:
            place = ", ".join(f"{name}={value:g}" for name, value in self.symbols.items())
            raise InputError(
                f"rounding spoils {self.conjecture.claim.id} or its condition at {place}. Write it "
                "without cancellation, or leave out such values with where (--where)"
            )
        return self._seems_to_refute

    @functools.cached_property
    def _is_reliable(self) -> bool:
        """Whether float64's error at the critical count is within the margin of the ratio."""
        claimed = float(self.conjecture.claimed(self.problem, self.fresh))
        excess = claimed - float(self.conjecture.family.empirical(self.problem, self.fresh))
        limit = claimed + max(excess, 0) * ROUNDING / 2
        return self.conjecture.is_at_most(self.problem, self.fresh, limit)

    @functools.cached_property
    def _seems_to_refute(self) -> bool:
        if self._least_ratio > 1:
            return True
        if not self._ratios(self.fresh, self.fresh)[0] > 1:
            return False
        return self.probability > self.problem["delta"] * (1 + ROUNDING)

    @property
    def proved_ratio(self) -> float:
        if self.refutes:
            return max(self._least_ratio, 1 + ROUNDING**2)
        return self._least_ratio if self._is_reliable else 0.0

    @property
    def sides(self) -> tuple[float, float]:
        return self.proved_ratio, 1.0

    @property
    def position(self) -> float:
        return float(self.problem["N"])

    @property
    def profile_bin(self) -> int:
        return int(self.problem["N"])

    @property
    def closeness(self) -> tuple[float, int]:
        return round(self.proved_ratio, 6), -self.points

    def example(self) -> RiskExample:
        family = self.conjecture.family
        margin = family.margin(self.problem)
        return RiskExample(
            symbols=self.symbols,
            p=self.problem["p"],
            h=self.problem["h"],
            margin=None if margin is None else float(margin),
            risk=float(family.risk(self.problem)),
            fresh=self.fresh,
            R_emp=float(family.empirical(self.problem, self.fresh)),
            claimed=float(self.conjecture.claimed(self.problem, self.fresh)),
            fails_for=self.fails_for,
            probability=self.probability,
            delta=self.problem["delta"],
        )

    def _ratios(self, first: int, last: int) -> Any:
        """The ratio at each of these counts."""
        blocks = []
        for start in range(first, last + 1, _BLOCK):
            counts = np.arange(start, min(start + _BLOCK, last + 1), dtype=float)
            ratios = gap_ratio(self.conjecture, self.problem, counts)
            if (ratios > 1).any():
                self.conjecture.refuse_overflow(self.problem, counts[ratios > 1])
            blocks.append(np.broadcast_to(ratios, counts.shape))
        return np.concatenate(blocks)
