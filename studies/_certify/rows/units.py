"""From scored rows to independent units, whose mean loss is the risk."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..._core.errors import InputError
from .scored import Array, ScoredRows


@dataclass(frozen=True)
class Units:
    """Independent losses by stratum, and each stratum's share of the risk; by default equal.

    `kind` is known before any loss is: "errors" are 0 or 1, "shares" may be anywhere in [0, 1],
    and "residuals" are as a rule far below 1.
    """

    losses: Sequence[Array]
    kind: Literal["errors", "shares", "residuals"]
    shares: Sequence[float] | None = None
    noun: str = "rows"

    @cached_property
    def sizes(self) -> Array:
        return np.array([len(stratum) for stratum in self.losses], dtype=np.float64)

    @cached_property
    def weights(self) -> Array:
        """The weight of one unit of each stratum."""
        return np.divide(1 / len(self.losses) if self.shares is None else self.shares, self.sizes)

    @cached_property
    def mean(self) -> float:
        return min(1.0, float(self.weights @ [stratum.sum() for stratum in self.losses]))

    def __str__(self) -> str:
        return f"{self.sizes.sum():,.0f} held-out {self.noun}"


def check_rows(sample: ScoredRows, names: Sequence[object] | None = None) -> None:
    """Refuse rows that no proof covers."""
    called = [f"task {t} (counted from 0)" for t in range(len(sample.y))]
    called = called if names is None else [f"task {name!r}" for name in names]
    for task, predictions in zip(called, sample.predictions, strict=True):
        if not np.isfinite(predictions).all():
            raise InputError(f"a prediction for {task} is NaN or infinite")
    if sample.groups is not None:
        owners: dict[object, str] = {}
        for task, groups in zip(called, sample.groups, strict=True):
            for group in np.unique(groups).tolist():
                if owners.setdefault(group, task) != task:
                    raise InputError(
                        f"group {group!r} spans tasks: it has rows in {owners[group]} and in "
                        f"{task}, which makes them dependent. If these are different groups, name "
                        "them differently; if not, certify all rows as one task"
                    )
    for t, rows in sample.strata:
        if not len(rows):
            lacking = "one of its classes, so that class is empty" if sample.by_class else "it"
            raise InputError(f"{called[t]} has no scored row for {lacking}")


def group_means(losses: Array, groups: NDArray[Any]) -> Array:
    """The mean loss of each group, in the order of their names."""
    group = np.unique(groups, return_inverse=True)[1]
    return np.bincount(group, losses) / np.bincount(group)


def units_of(sample: ScoredRows, losses: list[Array], *, classifier: bool) -> Units:
    """The units of rows with these `losses`: the groups if there are any, or else the rows."""
    if sample.groups is not None:
        means = list(map(group_means, losses, sample.groups))
        return Units(means, "shares" if classifier else "residuals", noun="groups")
    per_task = np.bincount([t for t, _ in sample.strata])
    return Units(
        [losses[t][rows] for t, rows in sample.strata],
        "errors" if classifier else "residuals",
        [1 / (len(per_task) * per_task[t]) for t, _ in sample.strata],
    )
