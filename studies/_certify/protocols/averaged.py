"""The predictor that progressive validation certifies."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..rows.scored import Array, Index


@dataclass(frozen=True)
class Averaged:
    """A weighted mean of the clipped predictions of several models.

    Attributes
    ----------
    models : tuple of CertifiedModel
        One for each round.
    weights : ndarray of shape (tasks, rounds)
    tasks : ndarray
        The task ids, in the order of `weights`.
    train_rows : ndarray
        The positions of the rows that some model was trained on.
    """

    models: tuple[Any, ...]
    weights: Array
    tasks: NDArray[Any]
    train_rows: Index

    @property
    def holdout_rows(self) -> Index:
        """Empty: no row is held out from the start."""
        return np.empty(0, np.intp)

    def predict(self, X: ArrayLike, *, tasks: ArrayLike | None = None) -> Array:
        """The prediction for rows in their original units."""
        each = np.column_stack([model.predict(X, tasks=tasks) for model in self.models])
        ids, order = np.asarray(self.tasks), np.argsort(self.tasks)
        asked = np.broadcast_to(ids[0] if tasks is None else np.asarray(tasks), len(each))
        mean = (self.weights[order[np.searchsorted(ids[order], asked)]] * each).sum(axis=1)
        return np.clip(
            mean, each.min(axis=1), each.max(axis=1)
        )  # rounding must not leave the range

    def decision_function(self, X: ArrayLike, *, tasks: ArrayLike | None = None) -> Array:
        """The same as `predict`, since the clipping comes before the mean."""
        return self.predict(X, tasks=tasks)
