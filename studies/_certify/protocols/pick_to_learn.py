"""Pick-to-Learn: train on half of the rows, and add the worst of the others until none is wrong.

The bound counts the rows that were picked. It holds only if the model is a function of the base,
the sequence of picks and a seed: no other row may reach the scaling, the tuning or the training.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.progress import progress
from ..._data import Tasks
from ..._data.names import counted
from ..coverage import ANY_MODEL, Feature
from ..learners.base import Learner
from ..learners.scores import margins, score
from ..plan import Plan
from ..proofs.evidence import Evidence
from ..proofs.outcome import Outcome
from ..proofs.picks import Picks
from ..records import Assumption
from ..rows.sampling import class_numbers, class_strata
from ..rows.scored import Array, Index, Rows
from ..rows.task_rows import by_task
from .training import Training, large_enough, rows_to_use, too_small

name = "pick-to-learn"
covers = ANY_MODEL | {
    Feature.CLASSES,
    Feature.BY_CLASS,
    Feature.MANY_CLASSES,
    Feature.PER_TASK,
    Feature.NOTHING_SET_ASIDE,
}

MOST_ROUNDS = 100
_PREDICTOR = (
    "The certified predictor is the last model of Pick-to-Learn, trained on half of the rows and "
    "on those it picked from the others. No other row reached its scaling, tuning or training. A "
    "refit on all rows is not covered."
)


def run(tasks: Tasks, learner: Learner, plan: Plan) -> Outcome:
    """Tune on the base, and then pick from the pool."""
    rng = np.random.default_rng(plan.call.seed)
    used = rows_to_use(tasks, plan, rng)
    certified = large_enough(tasks, used, plan)
    rows = [used.rows[t] for t in certified.positions]
    strata = None
    if plan.risk.by_class:
        _check_class_counts(tasks, rows)
        strata = class_numbers(tasks)
    base, pool = split(rows, rng, strata)
    training = Training.start(tasks, used, certified, learner, plan, unscored=base)
    data = training.data

    reference = np.concatenate(base)
    tuned = training.tune(base, reference)
    picked = learn(
        lambda rows: tuned.learner.fit(data, rows, reference),
        lambda model, index: margins(model, data, index),
        base,
        pool,
        strata,
    )

    model = picked.model
    evidence = Evidence(
        risk=plan.risk, train=score(model, data, picked.train), protocol=picked.picks
    )
    all_rows = [np.append(first, second) for first, second in zip(base, pool, strict=True)]
    count = counted(len(model.train_rows), "row")
    return training.outcome(
        model,
        evidence,
        picked.train,
        predictor_text=f"the last model of Pick-to-Learn, trained on {count}",
        notes=[
            *training.about_model(model, picked.train),
            *tuned.notes,
            Assumption("enforced", _PREDICTOR),
        ],
        scored=pool,
        left_out=too_small(used.rows, certified.positions),
        baseline_rows=score(model, data, all_rows),  # the picked rows are no fair sample
    )


def _check_class_counts(tasks: Tasks, used: Rows) -> None:
    if len({len(np.unique(tasks.y[rows])) for rows in used}) > 1:
        raise InputError(
            "the bound of pick-to-learn gives all classes the same weight, which is the "
            "balanced error only if the tasks have equally many: use --protocol holdout"
        )


def split(
    rows: Rows, rng: np.random.Generator, strata: Array | None = None
) -> tuple[list[Index], list[Index]]:
    """The base and the pool of each task, in random order; with `strata`, each class is halved.

    There is one shuffle. Another, to get both classes into the base, would void the bound.
    """
    base = []
    pool = []
    for index in rows:
        parts = class_strata(rng.permutation(index), strata)
        halves = [np.array_split(part, 2) for part in parts]
        base.append(np.concatenate([first for first, _ in halves]))
        pool.append(np.concatenate([second for _, second in halves]))
    return base, pool


@dataclass(frozen=True)
class Picked:
    """The last model; per task, the base and then the picks in their order; and their counts."""

    model: Any
    train: list[Index]
    picks: Picks


def learn(
    fit: Callable[[list[Index]], Any],
    margins_of: Callable[[Any, Index], Array],
    base: Rows,
    pool: Rows,
    strata: Array | None = None,
    *,
    most_rounds: int = MOST_ROUNDS,
) -> Picked:
    """Run Pick-to-Learn. A row is right only if its margin is above 0, so a NaN is wrong.

    `most_rounds` must be fixed in advance. The rows that are wrong after them count as picked.
    """
    pools = [class_strata(rows, strata) for rows in pool]
    owners = [task for task, parts in enumerate(pools) for _ in parts]
    unpicked = [rows for parts in pools for rows in parts]
    train = list(base)
    with progress("Rounds of picking", most_rounds + 1) as advance:
        for rounds in range(most_rounds + 1):
            model = fit(list(train))
            index = np.concatenate(unpicked)
            values = np.nan_to_num(margins_of(model, index)) if len(index) else np.empty(0)
            stratum_margins = by_task(values, unpicked)
            wrong = [int((part <= 0).sum()) for part in stratum_margins]
            if not any(wrong) or rounds == most_rounds:
                break
            for stratum in np.flatnonzero(wrong):
                worst = stratum_margins[stratum].argmin()
                task = owners[stratum]
                train[task] = np.append(train[task], unpicked[stratum][worst])
                unpicked[stratum] = np.delete(unpicked[stratum], worst)
            advance()

    # All rows of a pool count, but those that were never picked and that the last model gets right.
    right = iter(len(rows) - errors for rows, errors in zip(unpicked, wrong, strict=True))
    sizes = [[len(rows) for rows in parts] for parts in pools]
    counts = [[size - next(right) for size in task_sizes] for task_sizes in sizes]
    return Picked(model, train, Picks(sizes, counts, rounds, sum(wrong)))
