"""The loss that is certified, and the rows on which it is scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..._core.errors import InputError

Array = NDArray[np.float64]
Index = NDArray[np.intp]

LARGEST = 1e70  # products of four such numbers stay within float64

_Kind = Literal["error", "auc", "absolute", "square"]
_KINDS: dict[str, _Kind] = {
    "error": "error",
    "balanced-error": "error",
    "auc": "auc",
    "mse": "square",
    "mae": "absolute",
}
BY_CLASS = ("balanced-error", "auc")  # the risks whose strata are the classes of each task


@dataclass(frozen=True)
class Measure:
    """The certified loss, over `scale` so that it lies in [0, 1].

    A score of 0 is an error. In regression, labels and predictions are clipped to `y_range`.
    The AUC is a loss on pairs; on single rows its measure gives the error.
    """

    kind: _Kind = "error"
    y_range: tuple[float, float] = (-1.0, 1.0)

    @classmethod
    def named(cls, risk: str, y_range: Any = None) -> "Measure":
        """The measure of a risk as users name it."""
        if not isinstance(risk, str) or risk not in _KINDS:
            raise InputError(f"risk must be one of {', '.join(_KINDS)}; not {risk!r}")
        measure = cls(_KINDS[risk])
        if measure.classifier:
            if y_range is not None:
                raise InputError(f"y_range (--y-range) is for the risks mse and mae, not {risk}")
            return measure
        if y_range is None:
            raise InputError(
                f"the {risk} can be bounded only within a range of labels that is known in "
                "advance: declare it with y_range=(lo, hi), or --y-range LO,HI"
            )
        return cls(measure.kind, check_range(y_range))

    @property
    def classifier(self) -> bool:
        return self.kind in ("error", "auc")

    @property
    def _width(self) -> float:
        return self.y_range[1] - self.y_range[0]

    @property
    def scale(self) -> float:
        return {"absolute": self._width, "square": self._width**2}.get(self.kind, 1.0)

    @property
    def lipschitz(self) -> float:
        """The Lipschitz constant of a scaled regression loss in the prediction."""
        return (2.0 if self.kind == "square" else 1.0) / self._width

    def clip(self, values: Array) -> Array:
        return np.clip(values, *self.y_range)

    def __call__(self, predictions: Array, y: Array) -> Array:
        if self.classifier:
            return np.where(y * predictions > 0, 0.0, 1.0)
        residuals = np.abs(self.clip(predictions) - self.clip(y))
        return (residuals / self._width) ** (2 if self.kind == "square" else 1)


def check_range(y_range: Any) -> tuple[float, float]:
    """The least and the largest label that a user declares."""
    try:
        lo, hi = np.asarray(y_range, dtype=np.float64).tolist()
        width = hi - lo
    except (TypeError, ValueError):
        raise InputError(f"y_range (--y-range) must be two numbers, not {y_range!r}") from None
    if width <= 0:
        raise InputError(
            f"the range of labels y_range (--y-range) is inverted or empty: its lower end {lo:g} "
            f"must be below its upper end {hi:g}"
        )
    if not 1 / LARGEST < width < LARGEST:
        raise InputError(
            f"y_range (--y-range) must be finite, with a width from 1e-70 to 1e70; "
            f"not {lo:g},{hi:g}"
        )
    return lo, hi


def ramp(margins: Array) -> Array:
    """The 1-Lipschitz loss in [0, 1] that dominates the error."""
    return np.clip(1 - margins, 0, 1)


@dataclass(frozen=True)
class ScoredRows:
    """Labels and predictions, by task.

    Two classes are -1 and +1, and their predictions are scores. With `classes`, the number of
    classes of each task, labels and predictions are codes from 0. `groups` names each row's group.

    A stratum is a set of identically distributed rows: a task, or one class of a task if
    `by_class`. A mean gives the same weight to each task, to each stratum of a task, and to each
    row or group of a stratum.
    """

    y: list[Array]
    predictions: list[Array]
    by_class: bool = False
    groups: list[NDArray[Any]] | None = None
    classes: Sequence[int] | None = None

    def codes(self, t: int) -> Sequence[int]:
        """The classes of a classifier's task."""
        return (-1, 1) if self.classes is None else range(self.classes[t])

    @cached_property
    def margins(self) -> list[Array]:
        return [y * f for y, f in zip(self.y, self.predictions, strict=True)]

    @cached_property
    def strata(self) -> list[tuple[int, Index]]:
        """Each stratum's task, and its rows in that task."""
        if not self.by_class:
            return [(t, np.arange(len(y))) for t, y in enumerate(self.y)]
        return [(t, np.flatnonzero(y == c)) for t, y in enumerate(self.y) for c in self.codes(t)]

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """The rows of each stratum."""
        return np.array([len(rows) for _, rows in self.strata])

    @cached_property
    def weights(self) -> list[Array]:
        """Each row's weight in a mean."""
        if not self.sizes.all():
            t = self.strata[self.sizes.argmin()][0]
            raise InputError(f"task {t} (counted from 0) lacks rows{self.by_class * ' of a class'}")
        weights = [np.empty(len(y)) for y in self.y]
        for t, rows in self.strata:
            strata = len(self.y) * (len(self.codes(t)) if self.by_class else 1)
            if self.groups is None:
                weights[t][rows] = 1 / (strata * len(rows))
            else:
                _, own, sizes = np.unique(
                    self.groups[t][rows], return_inverse=True, return_counts=True
                )
                weights[t][rows] = 1 / (strata * len(sizes) * sizes[own])
        return weights

    @property
    def m(self) -> int:
        """The sample size that the binomial and relative-entropy bounds may count."""
        return len(self.sizes) * int(self.sizes.min())

    def losses(self, measure: Measure) -> list[Array]:
        pairs = zip(self.predictions, self.y, strict=True)
        if self.classes is None:
            return [measure(f, y) for f, y in pairs]
        return [(f != y).astype(np.float64) for f, y in pairs]

    def mean(self, values: list[Array]) -> float:
        """The mean of values in [0, 1]."""
        return min(1.0, float(sum(w @ v for w, v in zip(self.weights, values, strict=True))))

    def take(self, rows: Sequence[Index], tasks: Sequence[int] | None = None) -> "ScoredRows":
        """These `rows` of each task, or of each of `tasks`."""
        chosen = list(zip(range(len(self.y)) if tasks is None else tasks, rows, strict=True))
        return ScoredRows(
            [self.y[t][own] for t, own in chosen],
            [self.predictions[t][own] for t, own in chosen],
            self.by_class,
            None if self.groups is None else [self.groups[t][own] for t, own in chosen],
            None if self.classes is None else [self.classes[t] for t, _ in chosen],
        )

    def task(self, t: int) -> "ScoredRows":
        return self.take([np.arange(len(self.y[t]))], [t])
