"""Labels beside predictions, and the weight of each row in a mean."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.errors import InputError

Array = NDArray[np.float64]
Index = NDArray[np.intp]
Rows = Sequence[Index]  # positions in the tasks: one array for each of some tasks, in their order

LARGEST = 1e70  # products of four such numbers stay within float64


def group_means(values: Array, groups: NDArray[Any]) -> Array:
    """The mean value of each group, in the order of their names."""
    group = np.unique(groups, return_inverse=True)[1]
    return np.bincount(group, values) / np.bincount(group)


def ramp(margins: Array) -> Array:
    """The 1-Lipschitz loss in [0, 1] that dominates the error."""
    return np.clip(1 - margins, 0, 1)


@dataclass(frozen=True)
class SharedUnits:
    """How the scored tasks share units, which are source rows or groups. Each list is by task.

    With neither `same_units` nor `dealt`, nothing is known of how they overlap.

    Attributes
    ----------
    units : list of ndarray
        The unit of each row.
    same_units : list of tuple, optional
        A key for each stratum of the task. Strata with one key are meant to hold the same units,
        and strata with different keys never hold the same row.
    dealt : list of ndarray of bool, optional
        The rows that are left once each unit has gone to one task at most.
    """

    units: list[Index]
    same_units: list[tuple[int, ...]] | None = None
    dealt: list[NDArray[np.bool_]] | None = None

    def take(self, chosen: Sequence[tuple[int, Index]]) -> "SharedUnits":
        """For each pair of a task and some of its rows, those rows."""
        return SharedUnits(
            [self.units[t][index] for t, index in chosen],
            self.same_units and [self.same_units[t] for t, _ in chosen],
            self.dealt and [self.dealt[t][index] for t, index in chosen],
        )


@dataclass(frozen=True)
class ScoredRows:
    """Labels and predictions, by task.

    Two classes are -1 and +1, and their predictions are scores. With `classes`, the number of
    classes of each task, labels and predictions are codes from 0. `groups` names each row's group.

    A stratum is a set of identically distributed rows: a task, or one class of a task if
    `by_class`. A mean gives the same weight to each task, to each stratum of a task, and to each
    row or group of a stratum.

    `shared` is None if no unit lies in two of the tasks. `drawn` is the number of units that the
    split has set apart for scoring, whichever tasks and classes they then turned out to have.
    """

    y: list[Array]
    predictions: list[Array]
    by_class: bool = False
    groups: list[NDArray[Any]] | None = None
    classes: Sequence[int] | None = None
    shared: SharedUnits | None = None
    drawn: int | None = None

    def codes(self, t: int) -> Sequence[int]:
        """The classes of a classifier's task."""
        return (-1, 1) if self.classes is None else range(self.classes[t])

    @cached_property
    def margins(self) -> list[Array]:
        return [y * f for y, f in zip(self.y, self.predictions, strict=True)]

    @cached_property
    def strata(self) -> list[tuple[int, Index]]:
        """Each stratum's task, and its rows in that task."""
        if not self.by_class:
            return [(t, np.arange(len(y))) for t, y in enumerate(self.y)]
        return [(t, np.flatnonzero(y == c)) for t, y in enumerate(self.y) for c in self.codes(t)]

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """The rows of each stratum."""
        return np.array([len(rows) for _, rows in self.strata])

    @cached_property
    def weights(self) -> list[Array]:
        """Each row's weight in a mean. Every stratum must have rows."""
        if not self.sizes.all():
            t = self.strata[self.sizes.argmin()][0]
            lacking = "rows of a class" if self.by_class else "rows"
            raise InputError(f"task {t} (counted from 0) lacks {lacking}")
        weights = [np.zeros(len(y)) for y in self.y]
        for t, rows in self.strata:
            strata = len(self.y) * (len(self.codes(t)) if self.by_class else 1)
            if self.groups is None:
                weights[t][rows] = 1 / (strata * len(rows))
            else:
                _, group, sizes = np.unique(
                    self.groups[t][rows], return_inverse=True, return_counts=True
                )
                weights[t][rows] = 1 / (strata * len(sizes) * sizes[group])
        return weights

    @property
    def m(self) -> int:
        """The sample size that the binomial and relative-entropy bounds may count."""
        return len(self.sizes) * int(self.sizes.min())

    def mean(self, values: list[Array]) -> float:
        """The mean of values in [0, 1]."""
        return min(1.0, float(sum(w @ v for w, v in zip(self.weights, values, strict=True))))

    def unit_means(self, t: int, rows: Index, values: Array) -> Array:
        """Of task `t` and its `values`, those of `rows`; or with groups each group's mean."""
        if self.groups is None:
            return values[rows]
        return group_means(values[rows], self.groups[t][rows])

    def observed_mean(self, values: list[Array]) -> float:
        """The mean over the tasks and strata that have rows; NaN if none has."""
        by_task = defaultdict(list)
        for t, rows in self.strata:
            if len(rows):
                by_task[t].append(float(self.unit_means(t, rows, values[t]).mean()))
        return fmean(map(fmean, by_task.values())) if by_task else math.nan

    def take(self, rows: Sequence[Index], tasks: Sequence[int] | None = None) -> "ScoredRows":
        """These `rows` of each task, or of each of `tasks`."""
        chosen = list(zip(range(len(self.y)) if tasks is None else tasks, rows, strict=True))
        return ScoredRows(
            [self.y[t][index] for t, index in chosen],
            [self.predictions[t][index] for t, index in chosen],
            self.by_class,
            None if self.groups is None else [self.groups[t][index] for t, index in chosen],
            None if self.classes is None else [self.classes[t] for t, _ in chosen],
            self.shared.take(chosen) if self.shared and len(chosen) > 1 else None,
            self.drawn,
        )

    def of_class(self, places: Sequence[tuple[int, int]]) -> "ScoredRows":
        """The rows of one class, as a stratum for each (task, the class's place in its `codes`)."""
        rows = [np.flatnonzero(self.y[t] == self.codes(t)[place]) for t, place in places]
        sample = replace(self.take(rows, [t for t, _ in places]), by_class=False)
        if sample.shared is None:
            return sample
        # Tasks that hold the same units need not hold the same ones of a class. Pairs do.
        keys: list[tuple[int, ...]] | None = None
        if self.by_class and self.shared and self.shared.same_units:
            keys = [(self.shared.same_units[t][place],) for t, place in places]
        return replace(sample, shared=replace(sample.shared, same_units=keys))

    def after_dealing(self) -> "ScoredRows":
        """If the units are dealt among the tasks, the rows that each keeps. They share nothing."""
        if self.shared is None or self.shared.dealt is None:
            return self
        return replace(self.take([np.flatnonzero(kept) for kept in self.shared.dealt]), shared=None)

    def task(self, t: int) -> "ScoredRows":
        return self.take([np.arange(len(self.y[t]))], [t])


@dataclass(frozen=True)
class ValidationRows:
    """Training rows that a tuner scores, of all tasks together: each one's label, task and stratum.

    Unlike `ScoredRows` they may lack a stratum, and they prove nothing.
    """

    y: Array
    task: Index
    stratum: Index
    many_classes: bool

    def take(self, where: Any) -> "ValidationRows":
        return ValidationRows(
            self.y[where], self.task[where], self.stratum[where], self.many_classes
        )

    def mean(self, losses: NDArray[Any]) -> float:
        """The mean over the strata that have rows."""
        counts = np.bincount(self.stratum)
        return float((losses / counts[self.stratum]).sum() / np.count_nonzero(counts))
