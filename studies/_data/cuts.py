"""Keeping some of the rows, with a record of those that are left out."""

import dataclasses
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._core.errors import InputError
from .tasks import LeftOut, Tasks

PICKS = ("first", "random")
DEALT = "the tasks share rows, and each source row went to one task at most, at random"

Index = NDArray[np.intp]


def distinct_rows(tasks: Tasks) -> list[Index]:
    """The positions of each task's rows, with each source row once in a task."""
    members = list(tasks._members.values())
    if not tasks.shares_rows:
        return members
    firsts = (np.unique(tasks.rows[index], return_index=True)[1] for index in members)
    return [index[np.sort(first)] for index, first in zip(members, firsts, strict=True)]


def unshare(tasks: Tasks, rng: np.random.Generator) -> list[Index]:
    """Each task's rows, thinned so that no source row is used twice and no group lies in two.

    A task keeps each of its rows with one probability, 1 / (the most tasks that use one of its
    rows). Dealing every shared row to some task instead would thin one class more than the other,
    and so change the distribution that the certificate speaks of. Groups are dealt whole.
    """
    distinct = distinct_rows(tasks)
    if not (tasks.shares_rows or tasks._shares_units):
        return distinct
    unit = tasks._units
    users = tasks._tasks_of_unit
    lots, offered, kept = rng.random(len(users)), np.zeros(len(users)), []
    for index in distinct:
        own = unit[index]
        start = offered[own]
        offered[own] += 1 / users[own].max()
        kept.append(index[(start <= lots[own]) & (lots[own] < offered[own])])
    return kept


def _keep(tasks: Tasks, parts: Sequence[Index], reason: str, **how: bool) -> Tasks:
    kept = np.sort(np.concatenate(parts))
    if len(kept) == len(tasks.y):
        return tasks
    record = LeftOut(len(tasks.y) - len(kept), reason, **how)
    return dataclasses.replace(tasks.take(kept), left_out=(*tasks.left_out, record))


@dataclasses.dataclass(frozen=True)
class Picker:
    """How rows are chosen: the first or random ones, and whether shared rows are dealt first."""

    pick: str
    deal: bool
    rng: np.random.Generator

    def __post_init__(self) -> None:
        if self.pick not in PICKS:
            raise InputError(f"--pick is first or random, not {self.pick!r}")

    def dealt(self, tasks: Tasks) -> Tasks:
        """`tasks`, with each source row in one of them at most if that was asked for."""
        if not self.deal:
            return tasks
        parts = unshare(tasks, self.rng)
        for name, part in zip(tasks.names, parts, strict=True):
            if not len(part):
                raise InputError(f"task {name!r} gets none of the rows that it shares with others")
        return _keep(tasks, parts, DEALT)

    def cut(
        self, tasks: Tasks, parts: Sequence[tuple[Index, int]], option: str, *, ties: bool
    ) -> Tasks:
        """So many rows, or groups, of each part. `ties` says that the tasks become dependent."""
        first = self.pick == "first"
        kept = [self._chosen(tasks, rows, count) for rows, count in parts]
        units = "rows" if tasks.groups is None else "groups"
        if tasks.groups is not None:
            inside = np.concatenate(kept)
            if len(cut := np.intersect1d(tasks.groups[inside], np.delete(tasks.groups, inside))):
                raise InputError(
                    f"{option} would split the group {cut.tolist()[0]!r}, which lies in several "
                    "tasks or classes: leave the option out, and choose whole groups beforehand"
                )
        reason = f"{option} kept {f'the first {units}' if first else f'{units} at random'}"
        return _keep(tasks, kept, reason, by_position=first, before_dealing=ties)

    def _chosen(self, tasks: Tasks, rows: Index, count: int) -> Index:
        if tasks.groups is None:
            return (rows if self.pick == "first" else self.rng.permutation(rows))[:count]
        own = tasks._units[rows]
        units = own[np.sort(np.unique(own, return_index=True)[1])]
        order = units if self.pick == "first" else self.rng.permutation(units)
        return rows[np.isin(own, order[:count])]
