"""Progressive validation: each round of rows is first scored, and then learned from.

The bound is on the losses of the rounds' models, averaged. For a loss that is convex in the
prediction it covers the average of their clipped predictions, and no one of them.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.progress import progress
from ..proofs.budget import Budget, certificate, evaluate
from ..records import Assumption, Certificate
from ..rows.scored import Array, Index

NAME = "progressive"
FORMULA = "mtlbounds.progressive"
ROUNDS = 8
WARM_UP = 5  # one unit in five
GAIN_NOTE = (
    "The gain compares the two ways of learning, as a mean over the rounds' models. It does not "
    "compare the two averaged predictors."
)
_LARGEST_STAKE = 0.99  # of what a single unit with the largest loss could take

Fit = Callable[[list[Index]], Any]
Losses = Callable[[Any, Index], Array]


@dataclass(frozen=True)
class Plan:
    """The rows of each task in the warm-up and in each round, and each row's group, if any."""

    warm_up: list[Index]
    rounds: list[list[Index]]
    groups: Index | None = None

    def units(self, losses: Losses, model: Any, rows: Sequence[Index]) -> list[Array]:
        """Per task, the loss of each row, or the mean loss of each group."""
        values = np.asarray(losses(model, np.concatenate(rows)), dtype=np.float64)
        if not ((values >= 0) & (values <= 1)).all():
            raise InputError("a prediction is NaN, or its loss is outside the range of the labels")
        by_task = np.split(values, np.cumsum([len(own) for own in rows])[:-1])
        if self.groups is None:
            return by_task
        codes = [np.unique(self.groups[own], return_inverse=True)[1] for own in rows]
        return [np.bincount(c, v) / np.bincount(c) for c, v in zip(codes, by_task, strict=True)]


def split(rows: Sequence[Index], rng: np.random.Generator, groups: Index | None = None) -> Plan:
    """Shuffle each task's rows, or groups, and cut them into a warm-up and rounds.

    The order of a file is no shuffle, and no label is looked at.
    """
    parts = []
    for task, own in enumerate(rows):
        units, unit = np.unique(own if groups is None else groups[own], return_inverse=True)
        if len(units) < 2:
            raise InputError(
                f"progressive validation needs 2 {'rows' if groups is None else 'groups'} in each "
                f"task, and task {task} (counted from 0) has fewer: leave the task out"
            )
        first = math.ceil(len(units) / WARM_UP)
        ends = first + (len(units) - first) * np.arange(ROUNDS + 1) // ROUNDS
        places = rng.permutation(len(units))[unit]
        order = places.argsort(kind="stable")
        parts.append(np.split(own[order], np.searchsorted(places[order], ends[:-1])))
    warm_up, *rounds = map(list, zip(*parts, strict=True))
    return Plan(warm_up, [rows for rows in rounds if any(map(len, rows))], groups)


def _inputs(pilot: Sequence[Array], scored: Sequence[Array], budget: Budget) -> dict[str, float]:
    """One bet on all `scored` values, which are at most 1. Its terms come from the `pilot`."""
    weights = np.concatenate([np.full(len(own), 1 / (len(scored) * len(own))) for own in scored])
    known = np.concatenate(pilot)
    centre, spread = min(known.mean(), _LARGEST_STAKE), known.var() * (weights @ weights)
    stake = _LARGEST_STAKE / (weights.max() * (1 - centre))
    cost = math.log(budget.count) - math.log(budget.delta)
    if spread * stake**2 > 2 * cost:
        stake = math.sqrt(2 * cost / spread)
    returns = stake * weights * (centre - np.concatenate(scored))
    found = {"R_emp": _mean(scored), "S": max(math.fsum(returns - np.log1p(returns)), 0.0)}
    return found | {"stake": stake, "G": budget.count, "delta": budget.delta}


def _mean(by_task: Sequence[Array]) -> float:
    return float(np.mean([own.mean() for own in by_task]))


@dataclass(frozen=True)
class Validated:
    """The rounds' models, and their losses in [0, 1].

    Attributes
    ----------
    weights : ndarray of shape (tasks, rounds)
        The share of a task's scored units that each model scored.
    train : list of ndarray
        Per task, the rows that the last model was trained on.
    pilot, scored : list of ndarray
        Per task, the first model's losses on the warm-up, and each later unit's loss in its round.
    """

    models: tuple[Any, ...]
    weights: Array
    train: list[Index]
    pilot: list[Array]
    scored: list[Array]

    @property
    def measured(self) -> float:
        """The mean over the tasks of the losses on rows that were not yet learned from."""
        return _mean(self.scored)

    @property
    def assumptions(self) -> tuple[Assumption, ...]:
        text = (
            f"The certified predictor is the average of the clipped predictions of "
            f"{len(self.models)} models, each scaled, tuned and trained on the rows before its "
            "round, in random order. Neither the last model nor a refit is covered."
        )
        return (Assumption("enforced", text),)

    def certificate(self, budget: Budget, scale: float = 1.0) -> Certificate:
        """The bound on the risk of the averaged predictor, whose largest loss is `scale`."""
        inputs = _inputs(self.pilot, self.scored, budget)
        detail = (
            f"{sum(map(len, self.scored)):,} units were scored in {len(self.models)} rounds. The "
            f"centre and the stake of the bet come from the {sum(map(len, self.pilot)):,} others."
        )
        return certificate(
            NAME,
            FORMULA,
            inputs,
            terms={"empirical": self.measured},
            rest="confidence",
            scale=scale,
            budget=budget,
            details=(detail,),
        )

    def gain(self, rival: "Validated", budget: Budget, scale: float = 1.0) -> tuple[float, float]:
        """The rival's loss less this one's, on one plan: as measured, and its lower limit."""
        pilot, scored = (
            [(1 + mine - theirs) / 2 for mine, theirs in zip(*pair, strict=True)]
            for pair in ((self.pilot, rival.pilot), (self.scored, rival.scored))
        )
        most = evaluate(FORMULA, **_inputs(pilot, scored, budget))
        return scale * (rival.measured - self.measured), scale * (1 - 2 * most)


def validate(fit: Fit, losses: Losses, plan: Plan) -> Validated:
    """Train on the rows before each round, and score the round."""
    train, models, rounds = plan.warm_up, [], []
    with progress("Rounds of validation", len(plan.rounds)) as advance:
        for k, rows in enumerate(plan.rounds):
            if k:
                train = [np.append(*pair) for pair in zip(train, plan.rounds[k - 1], strict=True)]
            models.append(fit(list(train)))
            rounds.append(plan.units(losses, models[-1], rows))
            advance()
    counts = np.array([[len(own) for own in found] for found in rounds]).T
    return Validated(
        tuple(models),
        counts / counts.sum(axis=1, keepdims=True),
        train,
        plan.units(losses, models[0], plan.warm_up),
        [np.concatenate(own) for own in zip(*rounds, strict=True)],
    )
