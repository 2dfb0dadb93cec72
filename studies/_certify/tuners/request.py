"""What a tuner is given, and what it returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from numpy.typing import NDArray

from ..coverage import Step
from ..learners.base import Learner
from ..predictor import FeatureMap
from ..records import Assumption
from ..risks.base import Risk
from ..rows.scored import Array, Index, Rows
from ..rows.task_rows import TaskRows


@dataclass(frozen=True, kw_only=True)
class Request:
    """A learner to tune, and the rows that may be read for it.

    Attributes
    ----------
    rows : list of ndarray
        Per task, the rows that will train. No label is read but theirs and those of `reference`.
    reference : ndarray
        The rows whose features give widths, centres and scales. The bounds from training rows
        need them to be rows set aside.
    any_kind : bool
        Whether a model of another kind may take the place of the learner's.
    shares_units : bool
        Whether a row trains several tasks, and so must lie in one fold for all.
    """

    learner: Learner
    data: TaskRows
    rows: Rows
    reference: Index
    risk: Risk
    any_kind: bool = False
    shares_units: bool = False

    @cached_property
    def features(self) -> FeatureMap:
        """The map of a row. Where the kind of model is open, only the scaling is known."""
        reference = self.data.tasks.features[self.reference]
        if self.any_kind:
            return self.learner.scaling(reference)
        return self.learner.feature_map(reference)

    @cached_property
    def X(self) -> Array:
        """All rows, mapped."""
        return self.features(self.data.tasks.features)[0]

    @cached_property
    def aside(self) -> list[Index]:
        """Each task's reference rows."""
        return self.data.of_each_task(self.reference, self.rows)

    @property
    def y(self) -> Array:
        return self.data.y

    @property
    def task_ids(self) -> NDArray[Any]:
        return self.data.tasks.task_ids

    @property
    def seed(self) -> int:
        return self.learner.settings.seed

    @property
    def many_classes(self) -> bool:
        """Whether the labels are positions of classes, in place of -1 and +1."""
        return self.data.classes is not None


@dataclass(frozen=True)
class Tuned:
    """The chosen learner.

    `candidates` is what the choice costs a bound from the training rows. It must depend on no
    training row.
    """

    learner: Learner
    candidates: int
    notes: tuple[Assumption, ...] = ()


class Tuner(Step, Protocol):
    """A module of `tuners`."""

    def tune(self, request: Request) -> Tuned: ...
