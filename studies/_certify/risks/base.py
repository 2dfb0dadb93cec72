"""What every risk has."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from ..coverage import Feature
from ..rows.scored import Array, ScoredRows, ValidationRows
from ..rows.units import Units, units_of


@dataclass(frozen=True)
class Risk(ABC):
    """The mean of a loss on new rows. Lower is better, and `scale` is the largest value.

    Attributes
    ----------
    name : str
        What ``--risk`` calls it.
    features : frozenset of Feature
        What a proof must cover to bound it. `CLASSES` without `AUC` promises the loss 0 or 1, and
        `REGRESSION` a convex Lipschitz loss. Any other loss needs a feature of its own.
    title, short_name, meaning, baseline_name : str
        How reports name it in full and in a sentence, explain it, and name its baseline.
    quoted_as_complement : bool
        Whether people quote one less the risk, as they do for the AUC.
    """

    name: ClassVar[str]
    features: ClassVar[frozenset[Feature]]
    title: ClassVar[str]
    short_name: ClassVar[str]
    meaning: ClassVar[str] = ""
    baseline_name: ClassVar[str]
    quoted_as_complement: ClassVar[bool] = False

    @abstractmethod
    def row_losses(self, predictions: Array, y: Array) -> Array:
        """The loss of each row over `scale`, so in [0, 1]."""

    @abstractmethod
    def best_constant(self, rows: ScoredRows, task: int) -> float:
        """The prediction that is best for all rows of one task."""

    @abstractmethod
    def constant_model(self) -> Any:
        """A scikit-learn estimator that learns that constant."""

    @property
    def scale(self) -> float:
        return 1.0

    @property
    def description(self) -> str:
        """The exact risk, as a report stores it. It begins with `title`."""
        return self.title

    @property
    def classifier(self) -> bool:
        return Feature.CLASSES in self.features

    @property
    def by_class(self) -> bool:
        """Whether each class of a task is a stratum."""
        return Feature.BY_CLASS in self.features

    @property
    def on_pairs(self) -> bool:
        """Whether the loss is one of pairs of rows, and so has no value on one class."""
        return Feature.AUC in self.features

    def losses(self, rows: ScoredRows) -> list[Array]:
        """Per task, the loss of each row in [0, 1]."""
        tasks = zip(rows.predictions, rows.y, strict=True)
        if rows.classes is None:
            return [self.row_losses(predictions, y) for predictions, y in tasks]
        return [(predictions != y).astype(np.float64) for predictions, y in tasks]

    def measured(self, rows: ScoredRows) -> float:
        """The risk on these rows, over the tasks and classes that they have; NaN if none."""
        return self.scale * rows.observed_mean(self.losses(rows))

    def baseline(self, rows: ScoredRows) -> float:
        """The risk, on these rows, of the best constant for each task."""
        constants = [np.full(len(y), self.best_constant(rows, t)) for t, y in enumerate(rows.y)]
        return self.measured(replace(rows, predictions=constants))

    def units(self, rows: ScoredRows, seed: int, rival: ScoredRows | None = None) -> Units:
        """Strata of losses in [0, 1], whose weighted mean estimates the risk over `scale`.

        With a `rival` on the same rows, the loss is (1 + that on `rows` - the rival's) / 2.
        """
        rows = rows.after_dealing()
        losses = self.losses(rows)
        if rival is None:
            return units_of(rows, losses, "errors" if self.classifier else "fractions")
        both = zip(losses, self.losses(rival.after_dealing()), strict=True)
        return units_of(rows, [(1 + loss - other) / 2 for loss, other in both], "fractions")

    def validation_risk(self, scores: Array, rows: ValidationRows, *, soft: bool) -> float:
        """What a tuner minimises. If `soft`, it may tell apart scores that have the same risk."""
        return self.scale * rows.mean(self.row_losses(scores, rows.y))
