"""Where test points may lie, and those at which every refit is scored."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mtl_models.internal import Matrix, column_range, is_sparse, rows_by_task

from ..._linear.constants import Array
from .learner import Index

_DIFFERENCE = 1e-3  # of a feature's range; large enough for a model that computes in float32


def ratio_or_zero(top: Array, bottom: Array) -> Array:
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
        shrink = np.minimum(ratio_or_zero(room, np.linalg.norm(moved, axis=-1, keepdims=True)), 1)
        moved = fixed + shrink * moved
        inside = np.all((self.low <= moved) & (moved <= self.high), axis=-1, keepdims=True)
        return np.where(inside, moved, points)


@dataclass(frozen=True)
class ScoredPoints:
    """The features and tasks of some test points. Without a `region` no others are tried."""

    X: Matrix
    task: Index
    region: Region | None

    @classmethod
    def around(cls, X: Matrix, task: Index, region: Region | None) -> Self:
        """The rows, and the two ends of the region on the line through 0 and each of them.

        Two fits often differ most at the edge, where the sample has few rows.
        """
        if region is None or is_sparse(X):
            return cls(X, task, region)
        free = X * region.free
        outward = region.radius * ratio_or_zero(free, np.linalg.norm(free, axis=1, keepdims=True))
        edges = [region.brought_inside(X, sign * outward - free) for sign in (1, -1)]
        return cls(np.vstack([X, *edges]), np.tile(task, 3), region)

    @cached_property
    def members(self) -> list[Index]:
        """The points of each task."""
        return rows_by_task(self.task, int(self.task.max()) + 1)
