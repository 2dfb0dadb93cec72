"""Which row plays which part. Every split is random, and looks at no feature."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.errors import InputError
from ..._data import Tasks
from ..._data.tasks import LeftOut
from ..._data.union import UNLABELLED
from ..records import Assumption
from .dependence import refuse_dependence, signs_of_dependence
from .scored import Array, Index

_GROUPS = (
    "Groups are not covered by this kind of certificate: use certify with the default "
    "--protocol, --holdout and --tune, on rows that were not chosen by class"
)


def members(tasks: Tasks) -> list[Index]:
    """The positions of each task's rows."""
    return list(tasks._members.values())


def class_numbers(tasks: Tasks) -> Array:
    """A number for each row's label, to split within classes. Such a split sees only counts."""
    return np.unique(tasks.y, return_inverse=True)[1].astype(np.float64)


def class_strata(rows: Index, labels: Array | None) -> list[Index]:
    """The `rows` of each class; without `labels` or rows, they are one stratum."""
    if labels is None or not len(rows):
        return [rows]
    return [rows[labels[rows] == label] for label in np.unique(labels[rows])]


def split_off(
    rows: Sequence[Index],
    fraction: float,
    rng: np.random.Generator,
    labels: Array | None,
    groups: NDArray[Any] | None = None,
    *,
    leave_each_class: bool = False,
) -> tuple[list[Index], list[Index]]:
    """A random `fraction` of each task's rows, in random order; and the others.

    With `labels` each class is split by itself. With `groups` whole groups are drawn. One at least
    is drawn, but never the last of a task, nor with `leave_each_class` the last of a class.
    """

    def drawn(stratum: Index, leave_one: bool) -> Index:
        units = stratum if groups is None else np.unique(groups[stratum])
        count = max(1, round(fraction * len(units))) if fraction else 0
        if leave_one:
            count = min(count, max(len(units) - 1, 0))
        chosen = rng.permutation(units)[:count]
        return chosen if groups is None else stratum[np.isin(groups[stratum], chosen)]

    parts = []
    rests = []
    for index in rows:
        strata = class_strata(index, labels)
        leave_one = leave_each_class or len(strata) == 1
        parts.append(np.concatenate([drawn(stratum, leave_one) for stratum in strata]))
        rests.append(np.setdiff1d(index, parts[-1]))
    return parts, rests


def split_once(
    tasks: Tasks,
    rows: Sequence[Index],
    fraction: float,
    rng: np.random.Generator,
    labels: Array | None,
) -> tuple[list[Index], list[Index]]:
    """As `split_off`, but a source row or group is drawn for all tasks at once."""
    [drawn], _ = split_off([np.concatenate(rows)], fraction, rng, labels, tasks._units)
    is_drawn = np.zeros(len(tasks.y), dtype=bool)
    is_drawn[drawn] = True
    return [index[is_drawn[index]] for index in rows], [index[~is_drawn[index]] for index in rows]


class DoubtWarning(UserWarning):
    """The data speak against an assumption. The report says so too."""


def doubt(text: str) -> Assumption:
    """Warn that the data speak against an assumption, and keep that for the report."""
    warnings.warn(text, DoubtWarning, stacklevel=5)
    return Assumption("declared", text + ".", doubted=True)


def check_choice(left_out: Sequence[LeftOut], labels_may_choose: bool) -> Iterator[Assumption]:
    """Refuse a choice of rows that breaks the proofs, and doubt one that is no sample.

    `labels_may_choose` says that the proof covers tasks that were left out for lacking a class.
    """
    for part in left_out:
        if part.before_dealing:
            raise InputError(
                f"{part.reason} while the tasks shared rows, which makes them dependent and voids "
                "the certificates: load them with deal=True"
            )
        if part.by_label and not labels_may_choose:
            raise InputError(
                "--pairs kept only the tasks in which both classes occur, so a rare class is more "
                "common in them than it will be in new rows, and these options cannot bound "
                "their error: use --risk balanced-error, or leave out --pairs"
            )
    if any(part.reason == UNLABELLED for part in left_out):
        yield Assumption(
            "declared",
            "Rows without a label were left out. Unless labels are missing by pure chance, the "
            "bounds speak only of rows that get one.",
        )
    if reasons := [part.reason for part in left_out if part.by_position]:
        yield doubt(
            f"{' and '.join(reasons)}, which need be no sample of the file. The certificates "
            "speak of rows like those only: choose at random, with --pick random or "
            'load_tasks(..., pick="random")'
        )


def sampling_assumptions(
    tasks: Tasks,
    used: Sequence[Index],
    by_class: bool,
    *,
    takes_groups: bool,
    independent_rows: bool,
    training_rows_choose: bool = False,
) -> list[Assumption]:
    """What must be true of how the rows were drawn. Refuses where the data suggest otherwise.

    `takes_groups` says whether the same call would work once the groups are named, and
    `training_rows_choose` that they alone will choose the pairs of classes that are certified.
    """
    if not independent_rows:
        advice = "" if takes_groups else _GROUPS
        refuse_dependence(signs_of_dependence(tasks, used), group_advice=advice)
    assumptions = [independence(tasks, by_class, on_your_word=independent_rows)]
    assumptions += check_choice(tasks.left_out, by_class or training_rows_choose)
    if tasks.groups is not None:
        assumptions.append(Assumption("enforced", "No group is split, and each counts once."))
    return (
        assumptions
        if by_class
        else [*assumptions, *equal_classes(tasks, "pass --fixed-class-counts")]
    )


def independence(tasks: Tasks, by_class: bool, *, on_your_word: bool) -> Assumption:
    """The assumption on which every bound rests."""
    within = "task and class" if by_class else "task"
    units = "rows" if tasks.groups is None else "groups"
    text = f"The {units} are independent, and identically distributed within each {within}."
    if on_your_word:
        text += " That was declared with --independent-rows, so no sign against it was sought."
    return Assumption("declared", text)


def equal_classes(tasks: Tasks, advice: str) -> Iterator[Assumption]:
    """Rows that were chosen by class do not bound the plain error."""
    counts = [np.unique(tasks.y[index], return_counts=True)[1] for index in members(tasks)]
    if all(len(count) > 1 and 1 < count.min() == count.max() for count in counts):
        text = f"The classes are exactly equal in size by chance. If they are by design, {advice}."
        yield Assumption("declared", text)
