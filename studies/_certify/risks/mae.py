"""The mean absolute error."""

from typing import Any

import numpy as np

from ..rows.scored import Array, ScoredRows
from .regression import RegressionRisk


class AbsoluteError(RegressionRisk):
    name = "mae"
    title = "mean absolute error"
    short_name = "clipped mean absolute error"

    @property
    def scale(self) -> float:
        return self.width

    @property
    def lipschitz(self) -> float:
        return 1 / self.width

    def row_losses(self, predictions: Array, y: Array) -> Array:
        return self.residuals(predictions, y)

    def best_constant(self, rows: ScoredRows, task: int) -> float:
        return float(
            np.quantile(rows.y[task], 0.5, weights=rows.weights[task], method="inverted_cdf")
        )

    def constant_model(self) -> Any:
        from sklearn.dummy import DummyRegressor  # slow, and a stored result needs none

        return DummyRegressor(strategy="median")


RISK = AbsoluteError
