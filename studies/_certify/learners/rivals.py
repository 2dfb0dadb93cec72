"""The predictors over which a gain is certified."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.utils import Tags, get_tags

from ..rows.scored import Array
from .per_task import PerTask


def constant(risk: str) -> Any:
    """The best constant on a task's training rows: its mean, its median or its commonest class."""
    if risk in ("mse", "mae"):
        return DummyRegressor(strategy="mean" if risk == "mse" else "median")
    return DummyClassifier(strategy="most_frequent")


class Alone(BaseEstimator):
    """A model that takes task ids, as a learner of one task. `Trainer` fits one to each."""

    def __init__(self, model: Any, *, balanced: bool = False, ranks: bool = False) -> None:
        self.model, self.balanced, self.ranks = model, balanced, ranks

    def __sklearn_tags__(self) -> Tags:
        return get_tags(self.model)

    def fit(self, X: Array, y: NDArray[Any]) -> Self:
        self.fitted_ = PerTask(clone(self.model), balanced=self.balanced, ranks=self.ranks)
        self.fitted_.fit(X, y, tasks=np.zeros(len(y), int))
        return self

    def predict(self, X: Array) -> Array:
        return self.fitted_.predict(X, tasks=np.zeros(X.shape[0], int))

    def decision_function(self, X: Array) -> Array:
        return self.fitted_.decision_function(X, tasks=np.zeros(X.shape[0], int))
