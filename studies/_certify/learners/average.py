"""The estimator inside the predictor that progressive validation certifies."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..predictor import CertifiedModel, FeatureMap, task_positions
from ..rows.scored import Array


@dataclass(frozen=True)
class Average:
    """A weighted mean of the clipped predictions of several models.

    Attributes
    ----------
    models : tuple of CertifiedModel
        One for each round, each with its own scaling.
    weights : ndarray of shape (tasks, rounds)
    tasks_ : ndarray
        The task ids, in the order of `weights`.
    """

    models: tuple[CertifiedModel, ...]
    weights: Array
    tasks_: NDArray[Any]

    def predict(self, X: Array, *, tasks: NDArray[Any]) -> Array:
        outputs = np.column_stack([model._outputs(X, tasks)[0] for model in self.models])
        predictions = np.clip(outputs, *self.models[-1]._y_range or (None, None))
        weights = self.weights[task_positions(self.tasks_, tasks, len(predictions))]
        # Rounding must not take the mean outside the range.
        return np.clip(
            (weights * predictions).sum(axis=1), predictions.min(axis=1), predictions.max(axis=1)
        )

    def predictor(self) -> CertifiedModel:
        """The average as a certified predictor."""
        last = self.models[-1]
        return CertifiedModel(
            estimator=self,
            train_rows=last.train_rows,
            holdout_rows=np.empty(0, np.intp),
            _features=FeatureMap(),
            _pairs=None,
            _y_range=last._y_range,
            _classes=None,
            _constants={},
            _tasks=self.tasks_,
            _columns=last._columns,
        )


def members_of(predictor: CertifiedModel) -> tuple[tuple[CertifiedModel, ...], Array]:
    """The models that `predictor` averages, and their weights for each task. Most are just one."""
    if isinstance(predictor.estimator, Average):
        return predictor.estimator.models, predictor.estimator.weights
    return (predictor,), np.ones((len(predictor._tasks), 1))
