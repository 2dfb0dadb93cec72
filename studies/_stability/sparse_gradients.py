"""What the forecasts need of the removal gradients, where the rows are sparse."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mtl_models.internal import Matrix, Refitter, scale_rows, squared_lengths, task_scores

from .._linear.constants import Array
from .._linear.points import ExampleDomain


@dataclass(frozen=True)
class SparseGradients:
    """What each removal adds to the gradient: its row of `own`, plus the `shift` of its task.

    The shift would fill in the zeros, so the sum is formed for single rows only.
    """

    own: Matrix
    shift: Array
    task: NDArray[np.intp]

    @classmethod
    def of(cls, refitter: Refitter) -> Self:
        """The same values as `Refitter.removal_gradients`."""
        X, sizes = refitter.examples[0], refitter.sizes
        task, refitted = np.repeat(np.arange(len(sizes)), sizes), refitter.convention == "refit"
        own = scale_rows(X, refitter.full.duals / (sizes - refitted)[task])
        shift = np.zeros((len(sizes), X.shape[1]))
        if refitted:
            owners = np.repeat(task, np.diff(own.indptr))
            np.subtract.at(shift, (owners, own.indices), own.data / sizes[owners])
        return cls(own, shift, task)

    def __getitem__(self, rows: NDArray[np.intp]) -> Array:
        return np.asarray(self.own[rows].toarray() + self.shift[self.task[rows]])

    def times(self, factors: Array) -> "SparseGradients":
        """With each task's rows multiplied by its factor."""
        own = scale_rows(self.own, factors[self.task])
        return SparseGradients(own, self.shift * factors[:, None], self.task)

    def products(self, W: Array) -> Array:
        """Each row's inner product with its task's row of `W`."""
        return task_scores(self.own, W, self.task) + np.sum(self.shift * W, axis=1)[self.task]

    def reaches(self, ball: ExampleDomain, rest: Array) -> Array:
        """`ExampleDomain.reach` of each row plus its task's row of `rest`."""
        v, b = ball.split(self.shift + rest)
        own, constant = self.own, 0.0
        if ball.intercept:
            own, constant = own[:, :-1], own[:, -1:].toarray()[:, 0]
        squares = np.sum(v * v, axis=1)[self.task] + squared_lengths(own)
        squares += 2 * task_scores(own, v, self.task)
        return np.abs(b[self.task] + constant) + ball.radius * np.sqrt(np.maximum(squares, 0))
