"""The mean squared error."""

from typing import Any

import numpy as np

from ..rows.scored import Array, ScoredRows
from .regression import RegressionRisk


class SquaredError(RegressionRisk):
    name = "mse"
    title = "mean squared error"
    short_name = "clipped mean squared error"

    @property
    def scale(self) -> float:
        return self.width**2

    @property
    def lipschitz(self) -> float:
        return 2 / self.width

    def row_losses(self, predictions: Array, y: Array) -> Array:
        return self.residuals(predictions, y) ** 2

    def best_constant(self, rows: ScoredRows, task: int) -> float:
        return float(np.average(self.clip(rows.y[task]), weights=rows.weights[task]))

    def constant_model(self) -> Any:
        from sklearn.dummy import DummyRegressor  # slow, and a stored result needs none

        return DummyRegressor(strategy="mean")


RISK = SquaredError
