"""The share of wrong answers."""

from typing import Any

import numpy as np
from scipy.special import expit

from ..coverage import Feature
from ..rows.scored import Array, ScoredRows, ValidationRows
from .base import Risk

_SOFTNESS = 0.1  # of the mean |score|


class ErrorRate(Risk):
    """The loss is 1 unless the score has the sign of the label, so a score of 0 is an error."""

    name = title = short_name = "error"
    features = frozenset({Feature.CLASSES})
    meaning = "The error is the share of wrong answers."
    baseline_name = "the majority class"

    def row_losses(self, predictions: Array, y: Array) -> Array:
        return np.where(y * predictions > 0, 0.0, 1.0)

    def best_constant(self, rows: ScoredRows, task: int) -> float:
        y = rows.y[task]
        weights = rows.weights[task]
        return max(rows.codes(task), key=lambda code: weights @ (y == code))

    def constant_model(self) -> Any:
        from sklearn.dummy import DummyClassifier  # slow, and a stored result needs none

        return DummyClassifier(strategy="most_frequent")

    def validation_risk(self, scores: Array, rows: ValidationRows, *, soft: bool) -> float:
        """If `soft`, a row near the boundary is part of an error."""
        if rows.many_classes:
            return rows.mean(scores != rows.y)
        if soft and scores.any():
            return rows.mean(expit(-rows.y * scores / (_SOFTNESS * np.abs(scores).mean())))
        return rows.mean(self.row_losses(scores, rows.y))


RISK = ErrorRate
