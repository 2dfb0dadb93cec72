"""Progressive validation: each round of rows is first scored, and then learned from.

The bound is on the losses of the rounds' models, averaged. For a loss that is convex in the
prediction it covers the average of their clipped predictions, and no one of them.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.progress import progress
from ..._data import Tasks
from ..coverage import ANY_MODEL, Feature
from ..learners.average import Average
from ..learners.base import Learner
from ..learners.scores import outputs, score
from ..plan import Plan
from ..predictor import CertifiedModel
from ..proofs.evidence import Evidence, Rival
from ..proofs.outcome import Outcome
from ..proofs.rounds import RoundLosses
from ..records import Assumption
from ..rows.scored import Array, Index, Rows, group_means
from ..rows.task_rows import by_task
from .training import Training, large_enough, rows_to_use, too_small

name = "progressive"
covers = ANY_MODEL | {
    Feature.REGRESSION,
    Feature.GROUPS,
    Feature.PER_TASK,
    Feature.GAIN,
    Feature.NOTHING_SET_ASIDE,
}

ROUNDS = 8
WARM_UP = 5  # one row or group in five trains the first model, and is never scored
_GAIN = (
    "The gain compares the two ways of learning, as a mean over the rounds' models. It does not "
    "compare the two averaged predictors."
)

Losses = Callable[[Any, Index], Array]


def run(tasks: Tasks, learner: Learner, plan: Plan) -> Outcome:
    """Validate the learner, and any rival, on one schedule of rounds."""
    rng = np.random.default_rng(plan.call.seed)
    used = rows_to_use(tasks, plan, rng)
    certified = large_enough(tasks, used, plan)
    rows = [used.rows[t] for t in certified.positions]
    group_numbers = None if tasks.groups is None else tasks._units
    schedule = split(rows, rng, group_numbers)
    training = Training.start(tasks, used, certified, learner, plan, unscored=rows)
    data = training.data

    def fit(train: Rows) -> CertifiedModel:
        # The next round is new to all of this, so the same rows may scale, tune and train.
        reference = np.concatenate(train)
        return training.tune(train, reference).learner.fit(data, train, reference)

    def fit_rival(train: Rows) -> CertifiedModel:
        return training.fit_rival(train, np.concatenate(train))

    def losses(model: CertifiedModel, index: Index) -> Array:
        [predictions] = outputs(model, data, [index])
        return plan.risk.row_losses(predictions, data.y[index])

    def round_outputs(models: Sequence[CertifiedModel]) -> list[Array]:
        """Per task, each scored row's output by the model of its round."""
        rounds = zip(models, schedule.rounds, strict=True)
        return _joined([outputs(model, data, scored) for model, scored in rounds])

    validated = validate(fit, losses, schedule)
    models = validated.models
    proof = replace(validated.losses, scale=plan.risk.scale)
    notes = [*training.about_model(models[-1], validated.train), _about_average(len(models))]
    rival = None
    if plan.call.against is not None:
        rivals = validate(fit_rival, losses, schedule)
        proof = replace(proof, rival=rivals.losses)
        rival = Rival(plan.call.against, round_outputs(rivals.models))
        notes += [*training.about_rival(), Assumption("enforced", _GAIN)]

    predictor = Average(models, validated.weights, np.array(data.names(rows))).predictor()
    evidence = Evidence(
        risk=plan.risk,
        train=score(predictor, data, validated.train),
        held=data.scored(_joined(schedule.rounds), round_outputs(models)),
        rival=rival,
        protocol=proof,
    )
    return training.outcome(
        predictor,
        evidence,
        validated.train,
        predictor_text=f"the average of the {len(models)} models of progressive validation",
        notes=notes,
        scored=_joined(schedule.rounds),
        left_out=too_small(used.rows, certified.positions),
        estimator=models[-1].estimator,
    )


def _joined(rounds: Iterable[Sequence[Any]]) -> list[Any]:
    """Each task's values of all rounds."""
    return [np.concatenate(task) for task in zip(*rounds, strict=True)]


def _about_average(count: int) -> Assumption:
    return Assumption(
        "enforced",
        f"The certified predictor is the average of the clipped predictions of {count} models, "
        "each scaled, tuned and trained on the rows before its round, in random order. Neither "
        "the last model nor a refit is covered.",
    )


@dataclass(frozen=True)
class Schedule:
    """The rows of each task in the warm-up and in each round, and each row's group, if any."""

    warm_up: list[Index]
    rounds: list[list[Index]]
    groups: Index | None = None

    def units(self, losses: Losses, model: Any, rows: Rows) -> list[Array]:
        """Per task, the loss of each row, or the mean loss of each group."""
        values = np.asarray(losses(model, np.concatenate(rows)), dtype=np.float64)
        if not ((values >= 0) & (values <= 1)).all():
            raise InputError("a prediction is NaN, or its loss is outside the range of the labels")
        if self.groups is None:
            return by_task(values, rows)
        return [
            group_means(task_losses, self.groups[index])
            for task_losses, index in zip(by_task(values, rows), rows, strict=True)
        ]


def split(rows: Rows, rng: np.random.Generator, groups: Index | None = None) -> Schedule:
    """Shuffle each task's rows, or groups, and cut them into a warm-up and rounds.

    The order of a file is no shuffle, and no label is looked at.
    """
    parts = []
    for index in rows:
        unit_ids = index if groups is None else groups[index]
        units, unit_of_row = np.unique(unit_ids, return_inverse=True)
        warm_up_size = math.ceil(len(units) / WARM_UP)
        ends = warm_up_size + (len(units) - warm_up_size) * np.arange(ROUNDS + 1) // ROUNDS
        # The rows of a group get the same place in the shuffle, and so fall into the same round.
        places = rng.permutation(len(units))[unit_of_row]
        order = places.argsort(kind="stable")
        parts.append(np.split(index[order], np.searchsorted(places[order], ends[:-1])))
    warm_up, *rounds = map(list, zip(*parts, strict=True))
    return Schedule(warm_up, [rows for rows in rounds if any(map(len, rows))], groups)


@dataclass(frozen=True)
class Validated:
    """The rounds' models, and their losses.

    Attributes
    ----------
    weights : ndarray of shape (tasks, rounds)
        The share of a task's scored units that each model scored.
    train : list of ndarray
        Per task, the rows that the last model was trained on.
    """

    models: tuple[Any, ...]
    weights: Array
    train: list[Index]
    losses: RoundLosses


def validate(fit: Callable[[list[Index]], Any], losses: Losses, schedule: Schedule) -> Validated:
    """Train on the rows before each round, and score the round."""
    train = schedule.warm_up
    models: list[Any] = []
    round_losses = []
    with progress("Rounds of validation", len(schedule.rounds)) as advance:
        for number, rows in enumerate(schedule.rounds):
            if number:
                train = _joined([train, schedule.rounds[number - 1]])
            models.append(fit(list(train)))
            round_losses.append(schedule.units(losses, models[-1], rows))
            advance()
    counts = np.array([[len(task) for task in by_round] for by_round in round_losses]).T
    # These are training losses. They only set the terms of the bet, and are not scored.
    pilot = schedule.units(losses, models[0], schedule.warm_up)
    return Validated(
        tuple(models),
        counts / counts.sum(axis=1, keepdims=True),
        train,
        RoundLosses(pilot, _joined(round_losses), rounds=len(models)),
    )
