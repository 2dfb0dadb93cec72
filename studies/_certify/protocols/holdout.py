"""The hold-out: train on part of each task's rows, and score the others.

Whatever is fitted before the training (a scaling, kappa, a median width) is fitted on rows that
are set aside for it and then dropped. So the bounds from the training rows apply too.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..._core.errors import InputError
from ..._data import Tasks
from ..._data.names import counted
from ..._data.tasks import LeftOut
from ..coverage import ANY_MODEL, Feature
from ..learners.base import Learner, TrainingRows
from ..learners.new_task import NewTaskLearner
from ..learners.scores import score
from ..plan import Plan
from ..proofs.evidence import ErcDraws, Evidence, Rival
from ..proofs.family import parts_needed
from ..proofs.outcome import Outcome
from ..records import Assumption
from ..rows.sampling import class_numbers, split_off
from ..rows.scored import Index, Rows, ScoredRows
from .training import Training, independent_rows

name = "holdout"
covers = ANY_MODEL | {
    Feature.CLASSES,
    Feature.REGRESSION,
    Feature.BY_CLASS,
    Feature.AUC,
    Feature.GROUPS,
    Feature.MANY_CLASSES,
    Feature.PER_TASK,
    Feature.GAIN,
    Feature.NEW_TASK,
    Feature.NOTHING_SET_ASIDE,
    Feature.CHOSEN_SHARES,
    Feature.CHOSEN_FAMILIES,
}


@dataclass(frozen=True)
class HoldoutSplit:
    """The part that each row plays.

    Attributes
    ----------
    train, held : list of ndarray
        For each task that is not kept out, the rows that train and those that are scored.
    aside : ndarray
        The rows that fit the preprocessing.
    first_half : list of ndarray
        The half of `train` on which a prior may be learned.
    kept_out : list of int
        The tasks that stand in for new ones.
    new_train, new_held : list of ndarray
        For each of those, the rows that it learns from and those that it is scored on.
    """

    train: list[Index]
    held: list[Index]
    aside: Index
    first_half: list[Index]
    kept_out: list[int]
    new_train: list[Index]
    new_held: list[Index]


def run(tasks: Tasks, learner: Learner, plan: Plan) -> Outcome:
    """Split, tune, train and score."""
    call = plan.call
    rng = np.random.default_rng(call.seed)
    used = independent_rows(tasks, plan, rng)
    split = split_rows(tasks, used, plan, rng)
    scored = [*split.held, *split.new_held]
    training = Training.start(tasks, used, learner, plan, scored=scored, kept_out=split.kept_out)
    data = training.data

    tuned = training.tune(split.train, split.aside)
    learner = tuned.learner
    predictor = learner.fit(data, split.train, split.aside, exact=True)
    predictor = replace(predictor, holdout_rows=np.concatenate(split.held))

    evidence = Evidence(
        risk=plan.risk,
        draws=ErcDraws(call.draws, call.seed, call.jobs),
        train=score(predictor, data, split.train),
        class_weighted=learner.class_weighted,
    )
    if call.holdout:
        evidence = replace(evidence, held=score(predictor, data, split.held))
    # The learner adds what the bounds from the training rows need, such as the model's norms.
    needed = parts_needed(plan.families, evidence.features)
    rows = TrainingRows(data, split.train, split.aside, split.first_half, needed)
    evidence = learner.evidence(predictor, rows, evidence)

    notes = [*_about_split(plan), *training.about_model(predictor, split.train), *tuned.notes]
    if call.against is not None:
        evidence = replace(evidence, rival=_rival(training, split))
    if split.kept_out:
        adapter = NewTaskLearner(data, learner.model, learner.settings, split.train, split.aside)
        predictor = replace(predictor, _adapter=adapter)
        evidence = replace(evidence, new_tasks=_score_new_tasks(adapter, split))
        notes += _about_new_tasks(split)

    training_rows = counted(len(predictor.train_rows), "training row")
    return training.outcome(
        predictor,
        evidence,
        split.train,
        predictor_text=f"the model trained on the {training_rows}",
        notes=[*notes, *training.about_rival()],
        candidates=tuned.candidates,
        left_out=list(_left_out(split, plan)),
    )


def split_rows(tasks: Tasks, used: Rows, plan: Plan, rng: np.random.Generator) -> HoldoutSplit:
    """One random split of the `used` rows. It sees no feature, and of the labels only counts."""
    call = plan.call
    strata = class_numbers(tasks) if plan.risk.by_class else None
    kept_out = _kept_out(len(used), call.new_tasks or 0, rng)
    known = [t for t in range(len(used)) if t not in kept_out]

    held, rest = split_off(used, call.holdout, rng, strata, tasks.groups)
    # `held` is scored. The `rest` of each known task is split again, into `aside` and `train`.
    share_aside = call.set_aside if plan.fitted_aside else 0
    aside, train = split_off([rest[t] for t in known], share_aside, rng, strata, tasks.groups)
    for t, rows in zip(known, train, strict=True):
        _check_size(tasks, t, rows, by_class=plan.risk.by_class)
    for t in kept_out:
        _check_size(tasks, t, rest[t], by_class=plan.risk.by_class)
    first_half, _ = split_off(train, 0.5, rng, strata, tasks.groups)
    return HoldoutSplit(
        train=train,
        held=[held[t] for t in known],
        aside=np.concatenate(aside),
        first_half=[np.sort(rows) for rows in first_half],
        kept_out=kept_out,
        new_train=[rest[t] for t in kept_out],
        new_held=[held[t] for t in kept_out],
    )


def _kept_out(tasks: int, share: float, rng: np.random.Generator) -> list[int]:
    if not share:
        return []
    count = max(1, round(share * tasks))
    if count >= tasks:
        raise InputError(
            f"keeping {count} of {counted(tasks, 'task')} out leaves none to learn the shared "
            "part from: a bound for a new task needs many tasks, and a smaller --new-tasks"
        )
    return sorted(rng.permutation(tasks)[:count].tolist())


def _check_size(tasks: Tasks, t: int, train: Index, *, by_class: bool) -> None:
    task = tasks.names[t]
    members = tasks._members[task]
    fewest = len(train)
    rows = "rows"
    if tasks.groups is not None:
        rows += f" in {counted(tasks._count(members), 'group')}"
    if by_class:
        fewest = min((tasks.y[train] == label).sum() for label in np.unique(tasks.y[members]))
        rows += " in a class"
    if fewest < 2:
        raise InputError(
            f"task {task!r} keeps {fewest} of its {len(members)} {rows} for training, and needs 2: "
            "hold out or set aside fewer, or leave the task out"
        )


def _rival(training: Training, split: HoldoutSplit) -> Rival:
    """The rival's predictions on the held-out rows."""
    rival = training.fit_rival(split.train, split.aside)
    predictions = score(rival, training.data, split.held).predictions
    if training.data.pairs and not training.plan.risk.on_pairs:
        # The proofs count a score of 0 as an error, but the rival then answers -1 and may be right.
        # It is scored by that answer, or the gain would be overstated.
        predictions = [np.where(scores == 0, -1.0, scores) for scores in predictions]
    return Rival(training.plan.call.against, predictions)


def _score_new_tasks(adapter: NewTaskLearner, split: HoldoutSplit) -> ScoredRows:
    """Learn each task that was kept out by itself, and score it."""
    data = adapter.data
    X = data.tasks.features
    outputs = []
    for t, train, held in zip(split.kept_out, split.new_train, split.new_held, strict=True):
        predictor = adapter.learn(X[train], data.y[train], data.pairs[t] if data.pairs else None)
        outputs.append(predictor._outputs(X[held], None)[0])
    return data.scored(split.new_held, outputs)


def _left_out(split: HoldoutSplit, plan: Plan) -> Iterator[LeftOut]:
    if plan.fitted_aside:
        yield LeftOut(len(split.aside), f"they were set aside for {', '.join(plan.fitted_aside)}")
    if split.kept_out:
        rows = sum(map(len, [*split.new_train, *split.new_held]))
        yield LeftOut(rows, f"their {counted(len(split.kept_out), 'task')} stood in for new ones")


def _about_split(plan: Plan) -> Iterator[Assumption]:
    if plan.fitted_aside:
        text = f"The rows set aside for {', '.join(plan.fitted_aside)} were used for nothing else."
        yield Assumption("enforced", text)
    if plan.call.holdout:
        yield Assumption("enforced", "No held-out row reached the training.")


def _about_new_tasks(split: HoldoutSplit) -> list[Assumption]:
    sizes = [len(rows) for rows in split.new_train]
    drawn = (
        "The tasks, with their sizes, are drawn independently from one population, and so is a new "
        "task. The bound on a new task is on the mean over that population, not on each."
    )
    apart = (
        f"Each of {counted(len(sizes), 'kept-out task')} was learned from {min(sizes):,} to "
        f"{max(sizes):,} of its rows, by training again with that task alone added, as "
        "model.for_new_task does. None informed another, or the model of the known tasks."
    )
    return [Assumption("declared", drawn), Assumption("enforced", apart)]
