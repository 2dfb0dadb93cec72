"""The user's tasks, with the labels as they are certified."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._data import Tasks
from .labels import UNKNOWN_CODE, UNKNOWN_SIGN
from .scored import Array, Index, Rows, ScoredRows


def by_task(values: Array, rows: Rows) -> list[Array]:
    """Cut the values of all `rows` into those of each task."""
    return np.split(values, np.cumsum([len(index) for index in rows])[:-1])


@dataclass(frozen=True)
class TaskRows:
    """All rows of a call. `Rows` are positions in them.

    Attributes
    ----------
    y : ndarray
        -1 and +1 for each task's `pairs`; positions in `classes` if some task has more than two;
        or the labels clipped to `y_range`.
    task_classes : sequence of ndarray
        With `classes`, those of each task.
    positive : label or None
        The class that the user has named as +1.
    by_class : bool
        Whether each class of a task is a stratum.
    """

    tasks: Tasks
    y: Array
    pairs: list[NDArray[Any]] | None = None
    classes: NDArray[Any] | None = None
    task_classes: Sequence[NDArray[Any]] = ()
    positive: Any = None
    y_range: tuple[float, float] | None = None
    by_class: bool = False

    @property
    def classifier(self) -> bool:
        return self.y_range is None

    @property
    def largest_label(self) -> float:
        """A bound on |y|."""
        return max(map(abs, self.y_range or (1.0,)))

    def with_known_labels(self, index: Index) -> Index:
        """`index` without the rows whose label is none of the classes."""
        if not self.classifier:
            return index
        unknown = UNKNOWN_SIGN if self.classes is None else UNKNOWN_CODE
        return index[self.y[index] != unknown]

    def positions(self, rows: Rows) -> list[int]:
        """Which task each entry of `rows` belongs to."""
        ids = self.tasks.task_ids[[index[0] for index in rows]]
        return np.searchsorted(self.tasks.names, ids).tolist()

    def of_each_task(self, index: Index, rows: Rows) -> list[Index]:
        """Those of `index` that lie in each task of `rows`."""
        return [index[self.tasks.task_ids[index] == name] for name in self.names(rows)]

    def names(self, rows: Rows) -> list[Any]:
        """The ids of these tasks."""
        return self.tasks.task_ids[[index[0] for index in rows]].tolist()

    def labels(self, rows: Rows) -> list[list[Any]] | None:
        """The classes of these tasks; None in regression."""
        if not self.classifier:
            return None
        classes = self.pairs or self.task_classes
        return [classes[t].tolist() for t in self.positions(rows)]

    def scored(
        self, rows: Rows, outputs: list[Array], tasks: Sequence[int] | None = None
    ) -> ScoredRows:
        """The labels of `rows` with these `outputs`, as the certificates read them.

        If some entry of `rows` may be empty, `tasks` must say which task each belongs to.
        """
        y = [self.y[index] for index in rows]
        groups = None
        if self.tasks.groups is not None:
            groups = [self.tasks.groups[index] for index in rows]
        if self.classes is None:
            return ScoredRows(y, outputs, self.by_class, groups)
        tasks = self.positions(rows) if tasks is None else tasks
        codes = [self.classes.searchsorted(self.task_classes[t]) for t in tasks]
        y = [_among(known, values, UNKNOWN_CODE) for known, values in zip(codes, y, strict=True)]
        outputs = [
            _among(known, values, -1.0) for known, values in zip(codes, outputs, strict=True)
        ]
        return ScoredRows(y, outputs, self.by_class, groups, list(map(len, codes)))


def _among(codes: NDArray[Any], values: Array, otherwise: float) -> Array:
    """Each value's position among a task's classes."""
    return np.where(np.isin(values, codes), np.searchsorted(codes, values), otherwise)
