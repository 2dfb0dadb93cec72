"""From the user's tasks to rows that a certificate may use.

Under the hold-out protocol, whatever is fitted before the training (a scaling, kappa, a median
width) is fitted on rows that are set aside for it and then dropped.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mtl_models.internal import LinearMultiTask

from ..._core.errors import InputError
from ..._data import Tasks
from ..._data.cuts import DEALT, unshare
from ..._data.names import counted
from ..._data.tasks import LeftOut
from ..._data.union import UNLABELLED
from ..learners.trainer import Rows, Trainer, has_median
from ..plan import Question
from ..records import Assumption
from ..rows.labels import read_classes
from ..rows.sampling import check_every_class, sampling_assumptions, split_off
from ..rows.scored import Array, Index, Measure
from . import pick_to_learn, progressive

_INSTEAD = {
    "the scaling": "no --scale",
    "the median width": "a width such as gaussian:1",
    "kappa": "--kappa",
}


@dataclass(frozen=True, kw_only=True)
class Prepared:
    """The positions that play each part, for each task that is not kept out.

    Attributes
    ----------
    train, held, aside
        The rows that train first, those that are scored, and those that fit the preprocessing.
        For Pick-to-Learn they are the base, the pool and the base again.
    first
        The half of the training rows that a learned prior is trained on.
    rounds
        The plan of progressive validation.
    new
        For each task that is kept out, the rows that it learns from and those that it is scored on.
    """

    trainer: Trainer
    measure: Measure = field(default_factory=Measure)
    train: list[Index]
    held: list[Index] | None = None
    aside: Index
    first: Sequence[Index] = ()
    rounds: progressive.Plan | None = None
    new: Sequence[tuple[Index, Index]] = ()
    assumptions: tuple[Assumption, ...] = ()
    left_out: tuple[LeftOut, ...] = ()


def prepare(tasks: Tasks, models: Sequence[Any], asked: Question) -> Prepared:
    """Split the rows, for `models` that are all of one kind. Then read the classes."""
    trainer = Trainer(
        tasks,
        tasks.y,
        by_class=asked.by_class,
        scale=asked.scale,
        kappa=asked.kappa,
        seed=asked.seed,
        balanced=asked.balanced,
        ranks=asked.risk == "auc",
        positive=asked.positive,
    )
    rng = np.random.default_rng(asked.seed)
    used = unshare(tasks, rng)
    _check_groups(tasks, used)
    if asked.by_class:
        _check_classes(tasks, used, asked.protocol)
    notes = sampling_assumptions(
        tasks,
        used,
        asked.by_class,
        takes_groups=asked.takes_groups,
        independent_rows=asked.independent_rows,
    )
    if asked.protocol == "holdout":
        data = _held_out(trainer, used, models, asked, rng)
    elif asked.protocol == "pick-to-learn":
        base, pool = pick_to_learn.split(used, rng, trainer.strata)
        data = Prepared(trainer=trainer, train=base, held=pool, aside=np.concatenate(base))
    else:
        plan = progressive.split(used, rng, None if tasks.groups is None else tasks._units)
        aside = np.concatenate(plan.warm_up)
        data = Prepared(trainer=trainer, train=plan.warm_up, aside=aside, rounds=plan)
    left_out = list(tasks.left_out)
    if tasks.shares_rows:
        left_out.append(LeftOut(len(tasks.y) - sum(map(len, used)), DEALT))
    if any(part.reason == DEALT for part in left_out):
        notes.append(Assumption("enforced", "No source row is used by two tasks."))
        if tasks.groups is not None or any(part.reason == UNLABELLED for part in left_out):
            text = (
                "No new row or group would be shared by more tasks than some in the data are. "
                "That number sets the share of rows that each task keeps."
            )
            notes.append(Assumption("declared", text))
    if asked.y_range is None:
        trainer = _with_classes(trainer, used, data)
    else:
        trainer = replace(trainer, y=np.clip(tasks.y, *asked.y_range), y_range=asked.y_range)
        notes.append(_about_clipping(tasks.y[np.concatenate(used)], asked.y_range))
    return replace(
        data,
        trainer=trainer,
        measure=Measure.named(asked.risk, asked.y_range),
        assumptions=(*notes, *data.assumptions),
        left_out=(*left_out, *data.left_out),
    )


def _with_classes(trainer: Trainer, used: Rows, data: Prepared) -> Trainer:
    """The trainer with the labels encoded, by rows that are not scored."""
    scored = np.concatenate([np.empty(0, np.intp), *(data.held or ()), *(b for _, b in data.new)])
    is_scored = np.isin(np.arange(len(trainer.y)), scored)
    classes = read_classes(
        trainer.tasks,
        [rows[~is_scored[rows]] for rows in used],
        kept_out=[trainer.positions([rows])[0] for rows, _ in data.new],
        positive=trainer.positive,
    )
    if classes.many is None:
        return replace(trainer, y=classes.codes, pairs=classes.by_task)
    return replace(trainer, y=classes.codes, classes=classes.many, task_classes=classes.by_task)


def _held_out(
    trainer: Trainer, used: Rows, models: Sequence[Any], asked: Question, rng: np.random.Generator
) -> Prepared:
    tasks, own_kind = trainer.tasks, not asked.any_kind
    needs = {
        "the scaling": asked.scale and asked.scale != "auto",
        "the median width": own_kind and any(map(has_median, models)),
        "kappa": own_kind and isinstance(models[0], LinearMultiTask) and asked.kappa is None,
        "the widths and scales of the tuning": asked.tune != "none" and asked.set_aside,
    }
    fitted_aside = ", ".join(name for name, needed in needs.items() if needed)
    if fitted_aside and not asked.set_aside:
        instead = " and ".join(_INSTEAD[name] for name, needed in needs.items() if needed)
        raise InputError(
            f"{fitted_aside} cannot come from the training rows: set rows aside with "
            f"--set-aside, or give {instead}"
        )

    strata = trainer.strata

    def split(rows: Rows, share: float) -> tuple[list[Index], list[Index]]:
        return split_off(rows, share, rng, strata, tasks.groups)

    out = _kept_out(len(used), asked.new_tasks, rng)
    held, rest = split(used, asked.holdout)
    new = [(rest[t], held[t]) for t in out]
    known = [t for t in range(len(used)) if t not in out]
    reserve, train = split([rest[t] for t in known], asked.set_aside if fitted_aside else 0)
    for t, rows in [*zip(known, train, strict=True), *((t, rest[t]) for t in out)]:
        _check_size(trainer, t, rows)
    aside, notes, left_out = np.concatenate(reserve), [], []
    if fitted_aside:
        left_out.append(LeftOut(len(aside), f"they were set aside for {fitted_aside}"))
        text = f"The rows set aside for {fitted_aside} were used for nothing else."
        notes.append(Assumption("enforced", text))
    if out:
        reason = f"their {counted(len(out), 'task')} stood in for new ones"
        left_out.append(LeftOut(sum(len(used[t]) for t in out), reason))
    if asked.holdout:
        notes.append(Assumption("enforced", "No held-out row reached the training."))
    return Prepared(
        trainer=trainer,
        train=train,
        held=[held[t] for t in known] if asked.holdout else None,
        aside=aside,
        first=[np.sort(rows) for rows in split(train, 0.5)[0]],
        new=new,
        assumptions=tuple(notes),
        left_out=tuple(left_out),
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


def _about_clipping(labels: Array, y_range: tuple[float, float]) -> Assumption:
    lo, hi = y_range
    bound = max(abs(lo), abs(hi))
    if not 1e-50 < bound < 1e50:
        raise InputError(f"the bound on |y| is {bound:.3g}; scale the labels")
    clipped = ((labels < lo) | (labels > hi)).sum()
    within = f"|y| <= {hi:.10g}" if lo == -hi else f"[{lo:.10g}, {hi:.10g}]"
    text = (
        f"Labels and predictions are clipped to {within}, and the risk is that against clipped "
        f"labels. Labels clipped: {clipped:,}."
    )
    return Assumption("enforced", text)


def _check_groups(tasks: Tasks, used: Rows) -> None:
    owners: dict[Any, Any] = {}
    for name, own in zip(tasks.names, used, strict=True):
        for group in () if tasks.groups is None else np.unique(tasks.groups[own]).tolist():
            if owners.setdefault(group, name) != name:
                raise InputError(
                    f"group {group!r} spans tasks: it has rows in {owners[group]!r} and in "
                    f"{name!r}, which makes them dependent. If these are different groups, name "
                    "them differently; if not, certify all rows as one task"
                )


def _check_classes(tasks: Tasks, used: Rows, protocol: str) -> None:
    """A risk that weighs the classes needs every class of a task."""
    labels = [np.unique(tasks.y[rows]) for rows in used]
    check_every_class(tasks.names, labels)
    if protocol == "pick-to-learn" and len(set(map(len, labels))) > 1:
        raise InputError(
            "the bound of pick-to-learn gives all classes the same weight, which is the "
            "balanced error only if the tasks have equally many: use --protocol holdout"
        )


def _check_size(trainer: Trainer, t: int, rows: Index) -> None:
    tasks, fewest = trainer.tasks, len(rows)
    name = tasks.names[t]
    if trainer.by_class:
        classes = np.unique(trainer.y[tasks._members[name]])
        fewest = min((trainer.y[rows] == code).sum() for code in classes)
    if fewest < 2:
        groups = (
            ""
            if tasks.groups is None
            else f" in {counted(tasks._count(tasks._members[name]), 'group')}"
        )
        raise InputError(
            f"task {name!r} keeps {fewest} of its {tasks.sizes[t]} rows{groups}"
            f"{trainer.by_class * ' in a class'} for training, and needs 2: hold out or set aside "
            "fewer, or leave the task out"
        )
