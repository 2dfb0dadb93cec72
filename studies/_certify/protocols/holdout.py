"""The hold-out: train on part of each task's rows, and score the others.

Where the training rows may give a bound too, whatever is fitted before the training (a scaling,
kappa, a median width) is fitted on rows that are set aside for it and then dropped.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..._core.errors import InputError
from ..._data import Tasks
from ..._data.names import counted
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
from ..rows.sharing import Layout, layout
from ..rows.task_rows import TaskRows
from .holdout_split import HoldoutSplit, split_rows
from .training import Training, rows_to_use

name = "holdout"
covers = ANY_MODEL | {
    Feature.CLASSES,
    Feature.REGRESSION,
    Feature.BY_CLASS,
    Feature.AUC,
    Feature.GROUPS,
    Feature.MANY_CLASSES,
    Feature.SHARED_ROWS,
    Feature.PER_TASK,
    Feature.GAIN,
    Feature.NEW_TASK,
    Feature.NOTHING_SET_ASIDE,
    Feature.CHOSEN_SHARES,
    Feature.CHOSEN_FAMILIES,
}


def run(tasks: Tasks, learner: Learner, plan: Plan) -> Outcome:
    """Split, tune, train and score."""
    call = plan.call
    rng = np.random.default_rng(call.seed)
    used = rows_to_use(tasks, plan, rng)
    split = split_rows(tasks, used.rows, plan, rng)
    unscored = [split.unscored[t] for t in (*split.trained, *split.kept_out)]
    training = Training.start(
        tasks, used, split.certified, learner, plan, unscored=unscored, kept_out=split.kept_out
    )
    data = training.data

    train = split.training_rows
    learned_medians = _needs_medians_of_training_rows(tasks, train, plan)
    keeps_rows_apart = plan.training_bounds and not learned_medians
    reference = split.rows_aside if keeps_rows_apart else np.concatenate(train)
    tuned = training.tune(train, reference)
    learner = tuned.learner
    predictor = learner.fit(data, train, reference, exact=plan.training_bounds)

    certified = split.certified.positions
    certified_train = [split.train[t] for t in certified]
    held = [split.held[t] for t in certified]
    predictor = replace(predictor, holdout_rows=np.concatenate(held))
    evidence = Evidence(
        risk=plan.risk,
        draws=ErcDraws(call.draws, call.seed, call.jobs),
        train=score(predictor, data, certified_train),
        class_weighted=learner.class_weighted,
        tasks_share_units=plan.shares_units,
        omits_tasks=_omits_tasks(tasks, split, plan),
        learned_medians=learned_medians,
    )
    sharing = _layout(data, held, certified_train, plan)
    if call.holdout:
        drawn = len(np.unique(tasks._units[np.concatenate(split.held)]))
        evidence = replace(
            evidence, held=sharing.of(score(predictor, data, held, certified), drawn)
        )
    if keeps_rows_apart:
        # The learner adds what the bounds from the training rows need, such as the model's norms.
        needed = parts_needed(plan.families, evidence.features)
        rows = TrainingRows(data, train, reference, _first_half(data, train, rng), needed)
        evidence = learner.evidence(predictor, rows, evidence)

    notes = [*_about_split(plan), *training.about_model(predictor, train), *tuned.notes]
    if call.against is not None:
        rival = score(training.fit_rival(train, reference), data, held, certified)
        evidence = replace(evidence, rival=Rival(call.against, rival.predictions))
    if split.kept_out:
        adapter = NewTaskLearner(data, learner.model, learner.settings, train, reference)
        predictor = replace(predictor, _adapter=adapter)
        evidence = replace(evidence, new_tasks=_score_new_tasks(adapter, split))
        notes += _about_new_tasks(split)

    training_rows = counted(len(predictor.train_rows), "training row")
    return training.outcome(
        predictor,
        evidence,
        certified_train,
        predictor_text=f"the model trained on the {training_rows}",
        notes=[*notes, *training.about_rival()],
        scored=[split.held[t] for t in (*certified, *split.kept_out)],
        candidates=tuned.candidates,
        left_out=list(split.left_out(plan)),
        provisos=sharing.provisos,
    )


def _needs_medians_of_training_rows(tasks: Tasks, train: Rows, plan: Plan) -> bool:
    """Whether the training rows have gaps, and no rows are set aside to fill them.

    To set some aside on seeing a gap would let the rows choose their own split.
    """
    if not plan.training_bounds or plan.fitted_aside or tasks.columns is None:
        return False
    if not tasks.columns.gaps(tasks.features[np.concatenate(train)]).any():
        return False
    if plan.independent_tasks:
        raise InputError(
            "the features have gaps, and a bound from the training rows needs the medians that "
            "fill them to come from other rows: set some aside with scale=True (--scale), and a "
            "set_aside (--set-aside) above 0"
        )
    return True


def _omits_tasks(tasks: Tasks, split: HoldoutSplit, plan: Plan) -> bool:
    """Whether a bound from the training rows would speak of other tasks than the hold-out's.

    It would also be false of pairs that were kept for having both classes, unless it weighs them.
    """
    if split.certified.positions != split.trained:
        return True
    if plan.independent_tasks or plan.risk.by_class:
        return False
    return bool(split.certified.others) or any(part.by_label for part in tasks.left_out)


def _layout(data: TaskRows, held: Rows, train: Rows, plan: Plan) -> Layout:
    if not plan.shares_units:
        return Layout()
    risk = plan.risk
    return layout(
        data.tasks,
        held,
        train,
        data.y,
        by_class=risk.by_class,
        on_pairs=risk.on_pairs,
        seed=plan.call.seed,
    )


def _first_half(data: TaskRows, train: Rows, rng: np.random.Generator) -> list[Index]:
    """The half of each task's training rows on which a prior may be learned."""
    classes = class_numbers(data.tasks) if data.by_class else None
    first_half, _ = split_off(train, 0.5, rng, classes)
    return [np.sort(rows) for rows in first_half]


def _score_new_tasks(adapter: NewTaskLearner, split: HoldoutSplit) -> ScoredRows:
    """Learn each task that was kept out by itself, and score it."""
    data = adapter.data
    X = data.tasks.features
    held = []
    predictions = []
    for t in split.kept_out:
        train = data.with_known_labels(split.unscored[t])
        held.append(split.held[t] if len(train) else train)
        predictions.append(np.empty(0))
        if len(held[-1]):
            predictor = adapter.learn(
                X[train], data.y[train], data.pairs[t] if data.pairs else None
            )
            predictions[-1], _ = predictor._outputs(X[held[-1]], None)
    return data.scored(held, predictions, split.kept_out)


def _about_split(plan: Plan) -> Iterator[Assumption]:
    if plan.fitted_aside:
        text = f"The rows set aside for {', '.join(plan.fitted_aside)} were used for nothing else."
        yield Assumption("enforced", text)
    if plan.call.holdout:
        yield Assumption("enforced", "No held-out row reached the training.")


def _about_new_tasks(split: HoldoutSplit) -> list[Assumption]:
    sizes = [len(split.unscored[t]) for t in split.kept_out]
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
