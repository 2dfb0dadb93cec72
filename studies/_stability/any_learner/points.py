"""The test points at which two fits' losses differ most, from their scores alone."""

from dataclasses import dataclass

import numpy as np

from mtl_models.internal import as_dense

from ..._linear.constants import Array
from .learner import Fit
from .moves import Experiment, Move
from .region import Region, ratio_or_zero

_CLIMBS = 12
_STEPS = np.geomspace(0.002, 8, 16)  # of the radius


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

    def worst(self) -> Change:
        """The largest change at the test points, climbed from there within their region."""
        experiment = self.experiment
        at_points = experiment.losses(self.full) - experiment.losses(self.refit)
        found = [self._in_direction(sign, at_points) for sign in (1, -1)]
        return max(found, key=lambda change: change.value)

    def _in_direction(self, sign: int, at_points: Array) -> Change:
        experiment = self.experiment
        tests, region = experiment.tests, experiment.tests.region
        points_by_label, gains_by_label = [], []
        for label, gains in zip(experiment.ends, sign * at_points.T, strict=True):
            best_rows = [rows[gains[rows].argmax()] for rows in tests.members]
            points = as_dense(tests.X[best_rows])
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
            gradients = ratio_or_zero(gains[:, 1:] - gains[:, :1], offsets)
            directions = ratio_or_zero(gradients, np.linalg.norm(gradients, axis=1, keepdims=True))
            line = region.brought_inside(points[:, None], steps * directions[:, None])
            gains = sign * self.changes(line, labels)
            best_steps = gains.argmax(axis=1)
            points = line[np.arange(tasks), best_steps]
            if not best_steps.any():
                break
        return points, gains.max(axis=1)
