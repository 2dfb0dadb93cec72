"""A move takes one row of each task, and removes it or replaces its label."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mtl_models.internal import Matrix, rows_by_task
from mtl_models.losses import Loss

from ..._linear.constants import Array
from .learner import Fit, Index, Learner
from .region import ScoredPoints

Move = tuple[int, ...]
"""The moved row's position within each task."""


@dataclass(frozen=True)
class Experiment:
    """A learner, its sample, and the loss whose change is measured.

    Attributes
    ----------
    y : ndarray
        The labels as the loss takes them, with classes as -1 and +1.
    labels : ndarray
        The labels as the learner takes them.
    other_y, other_labels : ndarray
        What a replacement makes of each: the other class, or the farther of the `ends`.
    ends : ndarray of shape (2,)
        The two labels of test points.
    task : ndarray
        Each row's task, as a position in the sorted ids.
    tests : ScoredPoints
        Where every fit is scored.
    """

    learner: Learner
    loss: Loss
    replaces: bool
    X: Matrix
    y: Array
    labels: NDArray[Any]
    other_y: Array
    other_labels: NDArray[Any]
    ends: Array
    task: Index
    tests: ScoredPoints

    @cached_property
    def members(self) -> list[Index]:
        """The rows of each task."""
        return rows_by_task(self.task, len(self.learner.names))

    def fit(self, move: Move | None, seed: int) -> Fit:
        """The fit after a move, or without one the full fit. The rows keep their order."""
        labels = self.labels.copy()
        kept = np.arange(len(labels))
        if move is not None:
            moved = [rows[position] for rows, position in zip(self.members, move, strict=True)]
            if self.replaces:
                labels[moved] = self.other_labels[moved]
            else:
                kept = np.delete(kept, moved)
        return self.learner.fit(self.X[kept], labels[kept], self.task[kept], seed)

    def losses(self, fit: Fit) -> Array:
        """The loss at each test point with either test label: shape (points, 2)."""
        return self.loss(fit.scores(self.tests.X, self.tests.task)[:, None], self.ends)

    def extremes(self, changes: Array) -> Array:
        """Each task's largest rise and largest fall among (points, 2) changes: shape (2, tasks)."""
        by_task = (changes[points] for points in self.tests.members)
        return np.array([[own.max(), -own.min()] for own in by_task]).T


@dataclass(frozen=True)
class Baseline:
    """The full fit's `losses`, and the `seed` that it shares with every refit of the search."""

    experiment: Experiment
    seed: int
    losses: Array

    def extremes(self, move: Move) -> Array:
        """Refit, and return each task's largest rise and fall of the loss."""
        experiment = self.experiment
        moved = experiment.losses(experiment.fit(move, self.seed))
        return experiment.extremes(moved - self.losses)
