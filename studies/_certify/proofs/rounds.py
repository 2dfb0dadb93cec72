"""The bound of progressive validation: one bet on the losses of all rounds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..records import Certificate
from ..rows.scored import Array
from .budget import Budget, certificate
from .limits import Limit

FORMULA = "mtlbounds.progressive"
_LARGEST_STAKE = 0.99  # of what a single unit with the largest loss could take


def _inputs(pilot: Sequence[Array], scored: Sequence[Array], budget: Budget) -> dict[str, float]:
    """The inputs of `FORMULA` for the `scored` losses, which are at most 1.

    The proof bets a `stake` that each loss falls below a `centre`. Both must be fixed before any
    scored loss is seen, so they come from the `pilot`. A poor choice only loosens the bound.
    """
    weights = np.concatenate([np.full(len(task), 1 / (len(scored) * len(task))) for task in scored])
    pilot_losses = np.concatenate(pilot)
    centre = min(pilot_losses.mean(), _LARGEST_STAKE)
    spread = pilot_losses.var() * (weights @ weights)
    stake = _LARGEST_STAKE / (weights.max() * (1 - centre))
    log_inverse_share = math.log(budget.count) - math.log(budget.delta)
    if spread * stake**2 > 2 * log_inverse_share:
        stake = math.sqrt(2 * log_inverse_share / spread)
    returns = stake * weights * (centre - np.concatenate(scored))
    return {
        "R_emp": _mean(scored),
        "S": max(math.fsum(returns - np.log1p(returns)), 0.0),
        "stake": stake,
        "G": budget.count,
        "delta": budget.delta,
    }


def _limit(pilot: Sequence[Array], scored: Sequence[Array], budget: Budget) -> Limit:
    return Limit(FORMULA, _inputs(pilot, scored, budget), _mean(scored), budget)


def _mean(by_task: Sequence[Array]) -> float:
    return float(np.mean([losses.mean() for losses in by_task]))


def _paired(ours: Sequence[Array], theirs: Sequence[Array]) -> list[Array]:
    """The differences of two losses, moved into [0, 1]. Their mean is (1 - gain) / 2."""
    return [
        (1 + our_loss - their_loss) / 2 for our_loss, their_loss in zip(ours, theirs, strict=True)
    ]


@dataclass(frozen=True)
class RoundLosses:
    """The losses in [0, 1] of the rounds' models. It is a `ProtocolProof`.

    Attributes
    ----------
    pilot, scored : list of ndarray
        Per task, the first model's losses on the warm-up, and each later unit's loss in its round.
    scale : float
        The largest loss, in the units of the risk.
    rival : RoundLosses, optional
        The losses of a rival on the same rounds.
    """

    pilot: list[Array]
    scored: list[Array]
    rounds: int
    scale: float = 1.0
    rival: "RoundLosses | None" = None

    name = "progressive"

    @property
    def measured(self) -> float:
        """The mean over the tasks of the losses on rows that were not yet learned from."""
        return _mean(self.scored)

    def certificate(self, budget: Budget) -> Certificate:
        """The bound on the risk of the averaged predictor."""
        detail = (
            f"{sum(map(len, self.scored)):,} units were scored in {self.rounds} rounds. The "
            f"centre and the stake of the bet come from the {sum(map(len, self.pilot)):,} others."
        )
        return certificate(
            self.name,
            FORMULA,
            _inputs(self.pilot, self.scored, budget),
            terms={"empirical": self.measured},
            rest="confidence",
            scale=self.scale,
            budget=budget,
            details=(detail,),
        )

    def task_bound(self, task: int, budget: Budget) -> Limit:
        return _limit([self.pilot[task]], [self.scored[task]], budget)

    def paired_limits(self, first: Budget, second: Budget) -> tuple[Limit, Limit]:
        assert self.rival is not None
        return self._paired_limit(self.rival, first), self.rival._paired_limit(self, second)

    def _paired_limit(self, other: "RoundLosses", budget: Budget) -> Limit:
        pilot = _paired(self.pilot, other.pilot)
        scored = _paired(self.scored, other.scored)
        return _limit(pilot, scored, budget)
