"""The split of the hold-out protocol: which rows train, which are scored, and for which tasks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..._core.errors import InputError
from ..._data import Tasks
from ..._data.names import counted
from ..._data.tasks import LeftOut
from ..plan import Plan
from ..rows.certified import FEWEST_UNITS, CertifiedTasks, certified_tasks, with_both_classes
from ..rows.sampling import class_numbers, split_off, split_once
from ..rows.scored import Index, Rows
from .training import too_small


@dataclass(frozen=True)
class HoldoutSplit:
    """The part that each row plays. The lists of rows have an entry for every task.

    Attributes
    ----------
    held, unscored : list of ndarray
        The rows that are held out, and all others.
    aside, train : list of ndarray
        Of the unscored rows, those that are set aside for the preprocessing, and the others.
    trained : list of int
        The tasks that the model learns. The `certified` ones are among them.
    kept_out : list of int
        The tasks that stand in for new ones.
    """

    held: list[Index]
    unscored: list[Index]
    aside: list[Index]
    train: list[Index]
    trained: list[int]
    certified: CertifiedTasks
    kept_out: list[int]

    @property
    def training_rows(self) -> list[Index]:
        return [self.train[t] for t in self.trained]

    @property
    def rows_aside(self) -> Index:
        return np.concatenate([self.aside[t] for t in self.trained])

    def left_out(self, plan: Plan) -> Iterator[LeftOut]:
        """The rows that neither train the model nor are scored."""
        if plan.fitted_aside:
            reason = f"they were set aside for {', '.join(plan.fitted_aside)}"
            yield LeftOut(len(self.rows_aside), reason)
        rows = [np.append(*parts) for parts in zip(self.held, self.unscored, strict=True)]
        if self.kept_out:
            reason = f"their {counted(len(self.kept_out), 'task')} stood in for new ones"
            yield LeftOut(sum(len(rows[t]) for t in self.kept_out), reason)
        yield from too_small(rows, [*self.trained, *self.kept_out])
        only_trained = set(self.trained) - set(self.certified.positions)
        if count := sum(len(self.held[t]) for t in only_trained):
            yield LeftOut(count, "they were held out of a task that is not certified")


def split_rows(tasks: Tasks, used: Rows, plan: Plan, rng: np.random.Generator) -> HoldoutSplit:
    """One random split of the `used` rows. It sees no feature, and of the labels only counts."""
    call = plan.call
    # A group, or a row with several labels, can lie in two classes.
    one_class_each = tasks.groups is None and (tasks.paired or not plan.shares_units)
    classes = class_numbers(tasks) if plan.risk.by_class and one_class_each else None
    kept_out = _kept_out(len(used), call.new_tasks or 0, rng)
    known = [t for t in range(len(used)) if t not in kept_out]

    if plan.shares_units:
        held, unscored = split_once(tasks, used, call.holdout, rng, classes)
    else:
        held, unscored = split_off(used, call.holdout, rng, classes, tasks.groups)
    share_aside = call.set_aside if plan.fitted_aside else 0
    aside, train = split_off(
        unscored, share_aside, rng, classes, tasks.groups, leave_each_class=True
    )

    if plan.independent_tasks:
        # The bounds from training rows speak of every task that trains, so no other may.
        certified = certified_tasks(
            tasks, train, known, by_class=plan.risk.by_class, usual=FEWEST_UNITS
        )
        trained = certified.positions
    else:
        if tasks.paired:
            # Such a task may be in the data only because a scored row has its other class.
            known = with_both_classes(tasks, unscored, known)
        certified = certified_tasks(tasks, unscored, known, by_class=plan.risk.by_class)
        trained = [t for t in known if len(train[t])]
    stand_ins = {tasks.names[t] for t in kept_out}
    others = [name for name in certified.others if name not in stand_ins]

    split = HoldoutSplit(
        held, unscored, aside, train, trained, replace(certified, others=others), kept_out
    )
    if plan.fitted_aside and not len(split.rows_aside):
        raise InputError(
            f"no row can be set aside for {', '.join(plan.fitted_aside)}, as every class has one "
            "training row: more rows are needed"
        )
    return split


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
