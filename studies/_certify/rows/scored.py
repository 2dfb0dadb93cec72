"""Labels beside predictions, and the weight of each row in a mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.errors import InputError

Array = NDArray[np.float64]
Index = NDArray[np.intp]
Rows = Sequence[Index]  # positions in the tasks: one array for each of some tasks, in their order

LARGEST = 1e70  # products of four such numbers stay within float64


def ramp(margins: Array) -> Array:
    """The 1-Lipschitz loss in [0, 1] that dominates the error."""
    return np.clip(1 - margins, 0, 1)


@dataclass(frozen=True)
class ScoredRows:
    """Labels and predictions, by task.

    Two classes are -1 and +1, and their predictions are scores. With `classes`, the number of
    classes of each task, labels and predictions are codes from 0. `groups` names each row's group.

    A stratum is a set of identically distributed rows: a task, or one class of a task if
    `by_class`. A mean gives the same weight to each task, to each stratum of a task, and to each
    row or group of a stratum.
    """

    y: list[Array]
    predictions: list[Array]
    by_class: bool = False
    groups: list[NDArray[Any]] | None = None
    classes: Sequence[int] | None = None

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
        """Each row's weight in a mean."""
        if not self.sizes.all():
            t = self.strata[self.sizes.argmin()][0]
            lacking = "rows of a class" if self.by_class else "rows"
            raise InputError(f"task {t} (counted from 0) lacks {lacking}")
        weights = [np.empty(len(y)) for y in self.y]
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

    def take(self, rows: Sequence[Index], tasks: Sequence[int] | None = None) -> "ScoredRows":
        """These `rows` of each task, or of each of `tasks`."""
        chosen = list(zip(range(len(self.y)) if tasks is None else tasks, rows, strict=True))
        return ScoredRows(
            [self.y[t][index] for t, index in chosen],
            [self.predictions[t][index] for t, index in chosen],
            self.by_class,
            None if self.groups is None else [self.groups[t][index] for t, index in chosen],
            None if self.classes is None else [self.classes[t] for t, _ in chosen],
        )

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
