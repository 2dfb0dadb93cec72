"""The test points at which two fits' losses differ most, from their scores alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mtl_models.internal import Matrix, as_dense, column_range, is_sparse

from ..._linear.constants import Array
from .learner import Fit
from .moves import Experiment, Move

_CLIMBS = 12
_DIFFERENCE = 1e-3  # of a feature's range; large enough for a model that computes in float32
_STEPS = np.geomspace(0.002, 8, 16)  # of the radius


def _ratio(top: Array, bottom: Array) -> Array:
    """The quotient, or 0 where the divisor is."""
    return top / np.where(bottom == 0, np.inf, bottom)


@dataclass(frozen=True)
class Region:
    """Test points of norm at most `radius`, whose `free` features lie between `low` and `high`."""

    name: str
    radius: float
    low: Array
    high: Array
    free: NDArray[np.bool_]

    @classmethod
    def ball(cls, radius: float, width: int) -> Self:
        """The domain of the theorems."""
        high = np.full(width, radius)
        return cls("ball", radius, -high, high, np.ones(width, dtype=bool))

    @classmethod
    def ranges(cls, radius: float, X: Matrix) -> Self:
        """The part of the ball that makes sense to a learner that scales or encodes columns.

        Each feature stays in its range. One of whole numbers may be a category, and is not moved.
        """
        low, high = column_range(X)
        if is_sparse(X):
            free = np.isin(np.arange(X.shape[1]), X.indices[X.data % 1 != 0])
        else:
            free = np.any(X % 1 != 0, axis=0)
        return cls("ranges", radius, low, high, free)

    def small_steps(self, points: Array) -> Array:
        """For each feature of each point, a step towards the middle of its range."""
        inward = np.where(points > (self.low + self.high) / 2, -1, 1)
        return _DIFFERENCE * (self.high - self.low) * inward * self.free

    def brought_inside(self, points: Array, steps: Array) -> Array:
        """The points after the steps, clipped and shrunk; where that fails they stay."""
        fixed = points * ~self.free
        moved = np.clip(points + steps, self.low, self.high) * self.free
        room = np.sqrt(np.maximum(self.radius**2 - np.sum(fixed**2, axis=-1, keepdims=True), 0))
        shrink = np.minimum(_ratio(room, np.linalg.norm(moved, axis=-1, keepdims=True)), 1)
        moved = fixed + shrink * moved
        inside = np.all((self.low <= moved) & (moved <= self.high), axis=-1, keepdims=True)
        return np.where(inside, moved, points)


@dataclass(frozen=True)
class Change:
    """A move, one test example for each task, and the full fit's loss less the refit's at each."""

    move: Move
    points: Array
    labels: Array
    changes: Array

    @property
    def value(self) -> float:
        """The size of the summed change."""
        return abs(float(self.changes.sum()))


@dataclass(frozen=True)
class FitPair:
    """The full fit, and the refit after a move."""

    experiment: Experiment
    move: Move
    full: Fit
    refit: Fit

    def changes(self, points: Array, labels: Array) -> Array:
        """The change of the loss at (tasks, count, features) points, with one label a task."""
        tasks, count, width = points.shape
        X = points.reshape(-1, width)
        task = np.repeat(np.arange(tasks), count)
        before = self.experiment.loss(self.full.scores(X, task), labels[task])
        after = self.experiment.loss(self.refit.scores(X, task), labels[task])
        return (before - after).reshape(tasks, count)

    def worst(self, region: Region | None) -> Change:
        """The largest change at the tasks' own rows, climbed from there within any `region`."""
        experiment = self.experiment
        at_rows = experiment.losses(self.full) - experiment.losses(self.refit)
        found = [self._in_direction(sign, at_rows, region) for sign in (1, -1)]
        return max(found, key=lambda change: change.value)

    def _in_direction(self, sign: int, at_rows: Array, region: Region | None) -> Change:
        experiment = self.experiment
        points_by_label, gains_by_label = [], []
        for label, gains in zip(experiment.ends, sign * at_rows.T, strict=True):
            best_rows = [rows[gains[rows].argmax()] for rows in experiment.members]
            points = as_dense(experiment.X[best_rows])
            best_gains = gains[best_rows]
            if region is not None:
                points, best_gains = self._climb(points, np.full(len(points), label), sign, region)
            points_by_label.append(points)
            gains_by_label.append(best_gains)
        ends = np.argmax(gains_by_label, axis=0)
        points = np.array(points_by_label)[ends, np.arange(len(ends))]
        changes = sign * np.max(gains_by_label, axis=0)
        return Change(self.move, points, experiment.ends[ends], changes)

    def _climb(
        self, points: Array, labels: Array, sign: int, region: Region
    ) -> tuple[Array, Array]:
        """Projected gradient ascent with difference quotients, for all tasks at once."""
        tasks, width = points.shape
        steps = region.radius * np.append(0, _STEPS)[:, None]
        stay_or_one_feature = np.vstack([np.zeros(width), np.eye(width)])
        for _ in range(_CLIMBS):
            offsets = region.small_steps(points)
            nearby = points[:, None] + offsets[:, None] * stay_or_one_feature
            gains = sign * self.changes(nearby, labels)
            gradients = _ratio(gains[:, 1:] - gains[:, :1], offsets)
            directions = _ratio(gradients, np.linalg.norm(gradients, axis=1, keepdims=True))
            line = region.brought_inside(points[:, None], steps * directions[:, None])
            gains = sign * self.changes(line, labels)
            best_steps = gains.argmax(axis=1)
            points = line[np.arange(tasks), best_steps]
            if not best_steps.any():
                break
        return points, gains.max(axis=1)
