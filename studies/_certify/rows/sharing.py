"""Which layout the scored rows of tasks that share units have."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..._data import Tasks
from ..._data.cuts import unshare
from .scored import Array, Rows, ScoredRows, SharedUnits

_DEALING_STREAM = 2  # keeps the dealing apart from the split, which has the same seed
NO_WIDER_SHARING = "no new row or group of a task lies in more tasks than one of its own does here"


@dataclass(frozen=True)
class Layout:
    """How units are shared, and what the verdict must name as a condition of that."""

    shared: SharedUnits | None = None
    provisos: Sequence[str] = ()

    def of(self, rows: ScoredRows, drawn: int | None = None) -> ScoredRows:
        return replace(rows, shared=self.shared, drawn=drawn)


def pairs_share_whole_classes(tasks: Tasks) -> bool:
    """Whether the tasks are pairs of classes, and those with one class hold the same rows of it."""
    if not tasks.paired:
        return False
    classes = {
        np.sort(tasks.rows[index[tasks.y[index] == label]]).tobytes()
        for index in tasks._members.values()
        for label in np.unique(tasks.y[index])
    }
    return sum(map(len, classes)) == np.unique(tasks.rows).nbytes


def layout(
    tasks: Tasks,
    scored: Rows,
    training: Rows | None,
    codes: Array,
    *,
    by_class: bool,
    on_pairs: bool,
    seed: int,
) -> Layout:
    """The layout of the `scored` rows of the certified tasks, whose labels have these `codes`.

    It is read from their `training` rows. Whatever has to be read from scored rows, as for bare
    predictions, which have no others, becomes a proviso.
    """
    if not tasks._shares_units or len(scored) == 1:
        return Layout()
    shared = SharedUnits([tasks._units[index] for index in scored])
    if tasks.paired and training is not None:
        if by_class and not on_pairs:
            keys = [
                tuple(int(tasks.rows[index[codes[index] == sign]].min()) for sign in (-1, 1))
                for index in training
            ]
            return Layout(replace(shared, same_units=keys))
        provisos = [] if tasks.groups is None else [NO_WIDER_SHARING]  # the pairs fix it for rows
        return Layout(_dealt(tasks, scored, shared, seed), provisos)

    provisos = ["there are no other tasks"] if training is None else []
    if not by_class and _lie_in_all(tasks, scored if training is None else training):
        if training is None:
            provisos.append("no label is ever missing")
        return Layout(replace(shared, same_units=[(0,)] * len(scored)), provisos)
    if 2 * tasks._tasks_of_unit.max() <= len(scored):
        return Layout(_dealt(tasks, scored, shared, seed), [*provisos, NO_WIDER_SHARING])
    return Layout(shared, provisos)


def _lie_in_all(tasks: Tasks, rows: Rows) -> bool:
    """Whether every unit among `rows` lies in each of their tasks."""
    first, *others = (np.unique(tasks._units[index]) for index in rows)
    return all(np.array_equal(first, other) for other in others)


def _dealt(tasks: Tasks, scored: Rows, shared: SharedUnits, seed: int) -> SharedUnits:
    is_kept = np.zeros(len(tasks.y), dtype=bool)
    is_kept[np.concatenate(unshare(tasks, np.random.default_rng([seed, _DEALING_STREAM])))] = True
    return replace(shared, dealt=[is_kept[index] for index in scored])
