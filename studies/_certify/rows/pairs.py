"""The losses of all pairs of a positive and a negative unit of one task.

A pair of rows has the loss 0, 1/2 or 1 as the positive scores above, at or below the negative. A
pair of groups has the mean loss of their pairs of rows.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .scored import Array, Index

_BLOCK_PAIRS = 2**21  # at a time: 16 MB
_VARIANCE_ROUNDING = 1e-14  # covers the cancellation in a mean square less a squared mean


@dataclass(frozen=True)
class TaskScores:
    """One task's labels, scores and groups. A label other than -1 and +1 is in no pair."""

    y: Array
    scores: Array
    groups: NDArray[Any] | None = None

    @property
    def units(self) -> Index:
        """The number, from 0, of each row's group, or of the row itself."""
        if self.groups is None:
            return np.arange(len(self.y))
        return np.unique(self.groups, return_inverse=True)[1]


@dataclass(frozen=True)
class PairMoments:
    """For each unit of the rarer class, the mean and variance of its losses with all `partners`."""

    means: Array
    variances: Array
    partners: int


@dataclass(frozen=True)
class _ClassRows:
    """The `rows` of one class in the order of their `units`, each of which begins at its start."""

    rows: Index
    units: Index
    starts: Index
    sizes: Index

    @classmethod
    def of(cls, task: TaskScores, sign: int) -> "_ClassRows":
        unit = task.units
        rows = np.flatnonzero(task.y == sign)
        rows = rows[np.argsort(unit[rows], kind="stable")]
        return cls(rows, *np.unique(unit[rows], return_index=True, return_counts=True))


def misranked(task: TaskScores) -> float:
    """The mean loss over all pairs of different units; NaN if there is no such pair."""
    positive, negative = _ClassRows.of(task, 1), _ClassRows.of(task, -1)
    pairs = len(positive.units) * len(negative.units)
    pairs -= len(np.intersect1d(positive.units, negative.units))
    if not pairs:
        return math.nan
    positive_weights, negative_weights = (
        np.repeat(1 / side.sizes, side.sizes) for side in (positive, negative)
    )
    ranks = np.unique(task.scores, return_inverse=True)[1]

    def summed_loss(blocks: Index) -> float:
        """Over the pairs of rows that lie in one block."""
        keys = blocks * len(ranks) + ranks
        order = np.argsort(keys[negative.rows])
        sorted_keys = keys[negative.rows][order]
        weight_below = np.append(0, np.cumsum(negative_weights[order]))
        below, up_to, in_block = (
            weight_below[sorted_keys.searchsorted(ends[positive.rows])]
            for ends in (keys, keys + 1, (blocks + 1) * len(ranks))
        )
        return float(positive_weights @ (in_block - (below + up_to) / 2))

    total = summed_loss(np.zeros(len(ranks), np.intp))
    if task.groups is not None:
        total -= summed_loss(task.units)
    return min(max(total / pairs, 0.0), 1.0)


def pair_moments(
    task: TaskScores, rival: TaskScores | None, sides: NDArray[np.bool_] | None
) -> list[PairMoments]:
    """The moments of the pair losses, or with a `rival` of (1 + the loss - the rival's) / 2.

    Each column of `sides`, which has a row for each unit, makes one sample: the positives of the
    units that it marks, and the negatives of the others. Without it there is one sample of all.
    """
    if rival is None and sides is None:
        return [_moments_by_sorting(task)]
    positive, negative = _ClassRows.of(task, 1), _ClassRows.of(task, -1)
    if sides is None:
        positives, negatives = np.ones((len(positive.units), 1)), np.ones((len(negative.units), 1))
    else:
        positives = sides[positive.units].astype(np.float64)
        negatives = (~sides[negative.units]).astype(np.float64)

    # The sums of the losses, and of their squares, for each unit in each sample.
    of_positives = np.zeros((2, *positives.shape))
    of_negatives = np.zeros((2, *negatives.shape))
    for block, losses in _loss_blocks(task, rival, positive, negative):
        for power, values in enumerate((losses, losses**2)):
            of_positives[power, block] = values @ negatives
            of_negatives[power] += values.T @ positives[block]

    samples = []
    for k in range(positives.shape[1]):
        rare, common = (
            of_positives[:, positives[:, k] > 0, k],
            of_negatives[:, negatives[:, k] > 0, k],
        )
        if common.shape[1] < rare.shape[1]:
            rare, common = common, rare
        samples.append(_moments(rare[0], rare[1], partners=common.shape[1]))
    return samples


def _loss_blocks(
    task: TaskScores, rival: TaskScores | None, positive: _ClassRows, negative: _ClassRows
) -> Iterator[tuple[slice, Array]]:
    """The matrix of losses, by positive and by negative unit, in blocks of positive units."""
    if not len(positive.rows) or not len(negative.rows):
        return
    step = max(1, _BLOCK_PAIRS // (len(negative.rows) * int(positive.sizes.max())))
    for first in range(0, len(positive.units), step):
        block = slice(first, first + step)
        starts, sizes = positive.starts[block], positive.sizes[block]
        rows = positive.rows[starts[0] : starts[-1] + sizes[-1]]
        losses = _row_losses(task.scores[rows], task.scores[negative.rows])
        if rival is not None:
            losses = (1 + losses - _row_losses(rival.scores[rows], rival.scores[negative.rows])) / 2
        if task.groups is not None:
            losses = np.add.reduceat(losses, negative.starts, axis=1) / negative.sizes
            losses = np.add.reduceat(losses, starts - starts[0]) / sizes[:, None]
        yield block, losses


def _row_losses(positive: Array, negative: Array) -> Array:
    return (positive[:, None] < negative) + (positive[:, None] == negative) / 2


def _moments_by_sorting(task: TaskScores) -> PairMoments:
    rare, common = task.scores[task.y == 1], task.scores[task.y == -1]
    if len(common) < len(rare):
        rare, common = -common, -rare  # so that a pair is still wrong where the common is higher
    common = np.sort(common)
    up_to = common.searchsorted(rare, "right")
    wrong = len(common) - up_to
    ties = up_to - common.searchsorted(rare)
    return _moments(wrong + ties / 2, wrong + ties / 4, partners=len(common))


def _moments(sums: Array, squares: Array, *, partners: int) -> PairMoments:
    means = np.minimum(sums / max(partners, 1), 1)
    variances = squares / max(partners, 1) - means**2 + _VARIANCE_ROUNDING
    return PairMoments(means, np.clip(variances, 0, means * (1 - means)), partners)
