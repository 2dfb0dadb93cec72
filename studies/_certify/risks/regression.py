"""What the risks of a regression share: a declared range, to which everything is clipped."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..coverage import Feature
from ..rows.scored import LARGEST, Array
from .base import Risk


@dataclass(frozen=True)
class RegressionRisk(Risk):
    """A loss of the residual, with labels and predictions clipped to `y_range`."""

    y_range: tuple[float, float]

    features = frozenset({Feature.REGRESSION})
    baseline_name = "the best constant"

    @property
    @abstractmethod
    def lipschitz(self) -> float:
        """The Lipschitz constant of `row_losses` in the prediction."""

    @property
    def description(self) -> str:
        low, high = self.y_range
        return f"{self.title} with labels and predictions clipped to [{low:.10g}, {high:.10g}]"

    @property
    def width(self) -> float:
        return self.y_range[1] - self.y_range[0]

    def clip(self, values: Array) -> Array:
        return np.clip(values, *self.y_range)

    def residuals(self, predictions: Array, y: Array) -> Array:
        """The distance between prediction and label, as a share of the range."""
        return np.abs(self.clip(predictions) - self.clip(y)) / self.width


def check_range(y_range: Any) -> tuple[float, float]:
    """The least and the largest label that a user declares."""
    try:
        low, high = np.asarray(y_range, dtype=np.float64).tolist()
        width = high - low
    except (TypeError, ValueError):
        raise InputError(f"y_range (--y-range) must be two numbers, not {y_range!r}") from None
    if width <= 0:
        raise InputError(
            f"the range of labels y_range (--y-range) is inverted or empty: its lower end {low:g} "
            f"must be below its upper end {high:g}"
        )
    if not 1 / LARGEST < width < LARGEST:
        raise InputError(
            f"y_range (--y-range) must be finite, with a width from 1e-70 to 1e70; "
            f"not {low:g},{high:g}"
        )
    return low, high
