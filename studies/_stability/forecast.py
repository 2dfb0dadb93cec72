"""First-order forecasts of which removals move the weights most.

Removing a row changes the gradient, and the weights move by the inverse Hessian S times that.
The size of a move D is sum_i slope_i max |D_i . x| over the ball.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mtl_models.internal import Refitter, is_sparse, task_products

from .._linear.constants import Array
from .._linear.points import ExampleDomain
from .sparse_gradients import SparseGradients

Removal = tuple[int, ...]

_LARGEST_BLOCKS = 5_000_000


@dataclass(frozen=True)
class RefitForecast:
    """A linear model of the refits.

    `gradients` holds each row's change of the gradient, `respond` applies S, `respond_own` only its
    diagonal blocks, and `own` is each row's move of its own task.
    """

    ball: ExampleDomain
    starts: NDArray[np.int64]
    slopes: Array
    gradients: Array | SparseGradients
    respond: Callable[[Array], Array]
    respond_own: Callable[[Array], Array]
    own: Array | SparseGradients

    def gains(self, removed: Removal, move: Array) -> Array:
        """For each row, the gain in size if it is removed in place of its task's current one."""
        sizes, rows = np.diff(self.starts), self.starts[:-1] + removed
        rest = move - self.own[rows]
        if isinstance(self.own, SparseGradients):
            reaches = self.own.reaches(self.ball, rest)
        else:
            reaches = self.ball.reach(np.repeat(rest, sizes, axis=0) + self.own)
        scores = np.repeat(self.slopes, sizes) * reaches
        gradient = self.slopes[:, None] * self.ball.farthest(move)
        others = self.respond(gradient) - self.respond_own(gradient)
        if isinstance(self.gradients, SparseGradients):
            scores += self.gradients.products(others)
        else:
            scores += task_products(self.gradients, self.starts, others)
        return scores - np.repeat(scores[rows], sizes)

    def strongest_rows(self, count: int) -> list[list[int]]:
        """Each task's rows that move its own weights most, the strongest first."""
        if isinstance(self.own, SparseGradients):
            no_move = np.zeros_like(self.own[self.starts[:-1]])
            reaches = self.own.reaches(self.ball, no_move)
        else:
            reaches = self.ball.reach(self.own)
        by_task = np.split(reaches, self.starts[1:-1])
        return [np.argsort(-part, kind="stable")[:count].tolist() for part in by_task]

    def best_rows(self, gains: Array) -> Removal:
        """Each task's row with the largest gain."""
        return tuple(int(part.argmax()) for part in np.split(gains, self.starts[1:-1]))

    def promising(self, rng: np.random.Generator, climbs: int) -> list[Removal]:
        """The removals met on climbs from random ones, largest forecast first."""
        sizes, found = np.diff(self.starts), {}
        for _ in range(climbs):
            removed = tuple(rng.integers(sizes).tolist())
            for step in range(8):
                move = self.respond(self.gradients[self.starts[:-1] + removed])
                found[removed] = float(self.slopes @ self.ball.reach(move))
                better = self.best_rows(self.gains(removed, move))
                if better == removed:
                    break
                if step % 2:  # moving all tasks at once can swing between two removals
                    better = tuple(np.where(rng.random(len(sizes)) < 0.5, better, removed).tolist())
                removed = better
        return sorted(found, key=found.__getitem__, reverse=True)


def forecasts(refitter: Refitter, ball: ExampleDomain, K: Array | None) -> Iterator[RefitForecast]:
    """The forecast from the penalty's curvature alone, then for an array the local Hessian's."""
    W, sizes, starts = refitter.full.W, refitter.sizes, refitter.examples[2]
    m, d = W.shape
    mixing = np.eye(m) if K is None else K
    reaches = ball.reach(W)
    slopes = np.array([refitter.loss.sigma(reach=p, y_bound=ball.y_bound) for p in reaches])
    diagonal = np.diag(mixing)[:, None]
    responses = (lambda F: mixing @ F), (lambda F: diagonal * F)
    if is_sparse(refitter.examples[0]):
        sparse = SparseGradients.of(refitter)
        yield RefitForecast(ball, starts, slopes, sparse, *responses, sparse.times(diagonal[:, 0]))
        return
    gradients = refitter.removal_gradients()
    shared = ball, starts, slopes, gradients
    own = np.repeat(diagonal, sizes, axis=0) * gradients
    yield RefitForecast(*shared, *responses, own)
    if m * d * d > _LARGEST_BLOCKS:
        return
    S, blocks = refitter.inverse_hessian(mixing)

    def respond_own(F: Array) -> Array:
        return (blocks @ F[:, :, None])[:, :, 0]

    def respond(F: Array) -> Array:
        return respond_own(F) if S is None else (S @ F.ravel()).reshape(m, d)

    by_task = zip(np.split(gradients, starts[1:-1]), blocks, strict=True)
    yield RefitForecast(
        *shared, respond, respond_own, np.vstack([F @ block for F, block in by_task])
    )
