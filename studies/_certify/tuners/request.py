"""What a tuner is given, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..proofs.evidence import Evidence
from ..records import Assumption
from ..rows.scored import Array, Index


@dataclass(frozen=True, kw_only=True)
class Request:
    """A model to tune, and the rows that may be read for it.

    Attributes
    ----------
    model : estimator of mtl_models
        Unfitted, with its class weights set.
    X, y, task_ids, groups
        Of all rows: mapped features, and labels as they are certified.
    rows : list of ndarray
        Per task, the rows that will train. No label is read but theirs and those of `reference`.
    reference : ndarray
        The rows whose features give widths, centres and scales. The bounds from training rows
        need them to be rows set aside.
    risk : {"error", "balanced-error", "auc", "mse", "mae"}
    any_kind : bool
        Whether a model of another kind may take the place of `model`.
    kappa : float or None
        The norm to which the rows of `X` were clipped.
    """

    model: Any
    X: Array
    y: Array
    task_ids: NDArray[Any]
    rows: list[Index]
    reference: Index
    risk: str
    any_kind: bool = False
    groups: NDArray[Any] | None = None
    y_range: tuple[float, float] | None = None
    seed: int = 0
    kappa: float | None = None

    @cached_property
    def aside(self) -> list[Index]:
        """Each task's reference rows."""
        ids = self.task_ids[self.reference]
        return [self.reference[ids == self.task_ids[own[0]]] for own in self.rows]

    @property
    def classifier(self) -> bool:
        return self.risk not in ("mse", "mae")

    @property
    def balanced(self) -> bool:
        return self.risk in ("balanced-error", "auc")

    @property
    def many_classes(self) -> bool:
        """Whether the labels are positions of classes, in place of -1 and +1."""
        return self.classifier and bool((np.abs(self.y[np.concatenate(self.rows)]) != 1).any())


def _as_it_is(estimator: Any, evidence: Evidence) -> Evidence:
    return evidence


@dataclass(frozen=True)
class Tuned:
    """The chosen model, unfitted.

    Attributes
    ----------
    candidates : int
        What the choice costs a bound from the training rows. It depends on no training row.
    notes : tuple of Assumption
    evidence : callable
        Completes what is known of the model, once it is fitted on the request's rows.
    """

    model: Any
    candidates: int
    notes: tuple[Assumption, ...]
    evidence: Callable[[Any, Evidence], Evidence] = _as_it_is
