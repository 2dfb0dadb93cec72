"""The bound of Pick-to-Learn, from the number of rows that were picked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from scipy.special import logsumexp

from ..records import Certificate
from ..rows.scored import Array
from ..rows.units import Stratum, Units
from .budget import Budget, certificate
from .limits import Limit

FORMULA = "mtlbounds.pick_to_learn"
_NEWTON_STEPS = 50
_LOG_ZERO = -750.0  # its exponential is 0 in float64, and unlike -inf it can be stored


def log_chances(sizes: Sequence[int], counts: Sequence[int]) -> Array:
    """For d = 1, ..., min(sizes): the log chance that d rows of each pool are all uncounted."""
    taken = np.arange(min(sizes))
    with np.errstate(divide="ignore"):
        steps = [
            np.log1p(-np.minimum(k / (n - taken), 1)) for n, k in zip(sizes, counts, strict=True)
        ]
    return np.cumsum(np.sum(steps, axis=0))


def _inputs(sizes: Sequence[int], counts: Sequence[int], budget: Budget) -> dict[str, float]:
    """The formula's inputs at the distribution of d that makes it least. Any other is valid too.

    Putting the formula's value back into that distribution is Newton's method on a convex function.
    """
    fixed = {"T": len(sizes), "G": budget.count, "delta": budget.delta}
    log_q = log_chances(sizes, counts)
    most_deletions = len(log_q)
    log_q = log_q[np.isfinite(log_q)]
    if not len(log_q):
        return {**fixed, "d": 1.0, "log_q": _LOG_ZERO * len(sizes), "KL": 0.0}
    d = np.arange(1, len(log_q) + 1)
    rate = 0.0
    for _ in range(_NEWTON_STEPS):
        log_p = log_q + rate * d
        log_p -= logsumexp(log_p)
        p = np.exp(log_p)
        inputs = {
            "d": max(p @ d, 1.0),
            "log_q": p @ log_q,
            "KL": max(p @ log_p + math.log(most_deletions), 0),
        }
        cost = inputs["KL"] - inputs["log_q"] - math.log(budget.delta) + math.log(budget.count)
        previous_rate = rate
        rate = cost / inputs["d"]
        if math.isclose(rate, previous_rate):
            break
    return fixed | inputs


def limit(sizes: Sequence[int], counts: Sequence[int], budget: Budget) -> Limit:
    """The limit on the mean error over strata with pools of these sizes."""
    strata = [
        Stratum(Fraction(1, len(sizes)), np.array([0.0, 1.0]), masses=np.array([n - k, k], float))
        for n, k in zip(sizes, counts, strict=True)
    ]
    units = Units(strata, "errors")
    return Limit(FORMULA, _inputs(sizes, counts, budget), units.mean, budget, units=units)


@dataclass(frozen=True)
class Picks:
    """What Pick-to-Learn did with its pool. It is a `ProtocolProof`.

    Attributes
    ----------
    sizes, counts : list of list of int
        Per task and stratum, the rows of the pool, and those that were picked or are still wrong.
    unresolved : int
        The rows that were still wrong when the `rounds` ran out.
    """

    sizes: list[list[int]]
    counts: list[list[int]]
    rounds: int
    unresolved: int

    name = "pick-to-learn"

    def certificate(self, budget: Budget) -> Certificate:
        """The bound on the error, as a mean over the strata."""
        sizes, counts = (np.concatenate(part).tolist() for part in (self.sizes, self.counts))
        found = limit(sizes, counts, budget)
        detail = (
            f"Of {sum(sizes):,} rows outside the base, {sum(counts) - self.unresolved:,} were "
            f"picked in {self.rounds:,} rounds, and {self.unresolved:,} others are wrong."
        )
        proved = certificate(
            self.name,
            FORMULA,
            found.inputs,
            terms={"picked": min(found.mean, found.value)},
            rest="confidence",
            budget=budget,
            details=(detail,),
        )
        return replace(proved, tally=found.tally)

    def task_bound(self, task: int, budget: Budget) -> Limit:
        return limit(self.sizes[task], self.counts[task], budget)

    def paired_limits(self, first: Budget, second: Budget) -> tuple[Limit, Limit]:
        raise NotImplementedError("the proof of Pick-to-Learn covers no gain")
