"""Learning a task that was kept out of the shared part."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mtl_models.internal import stack_rows

from ..._core.errors import InputError
from ..._data import Tasks
from ..predictor import CertifiedModel
from ..rows.labels import signs, with_positive_last
from ..rows.scored import Array, Index, Rows
from ..rows.task_rows import TaskRows
from .base import FitSettings
from .choice import learner_for


@dataclass(frozen=True)
class NewTaskLearner:
    """Trains `model` again, on the known tasks and on one new task.

    Every new task meets the same rows and comes last, so the risks of several are independent and
    identically distributed. Adding them all at once would let each inform the others.
    """

    data: TaskRows
    model: Any
    settings: FitSettings
    train: Rows
    reference: Index

    def __call__(self, X: ArrayLike, y: ArrayLike) -> CertifiedModel:
        """The predictor of a task with these rows and labels."""
        data = self.data
        new = Tasks(X, y, columns=data.tasks.columns)
        if new.label_type is bool and data.tasks.label_type is bool:
            spelt = np.unique(data.tasks.y)  # as the known tasks write false and true
            new = replace(new, y=np.where(new.y, spelt[-1], spelt[0]))
        width = new.features.shape[1]
        known_width = data.tasks.features.shape[1]
        if width != known_width:
            raise InputError(f"the new task has {width} features, the others {known_width}")
        if data.y_range is not None:
            if new.y.dtype.kind == "U":
                raise InputError("a regression needs numbers as labels")
            return self.learn(new.features, np.clip(new.y, *data.y_range), None)
        if data.classes is not None:
            if not np.isin(new.y, data.classes).all():
                raise InputError(f"the new task has a label other than {data.classes.tolist()}")
            codes = np.searchsorted(data.classes, new.y).astype(float)
            return self.learn(new.features, codes, None)
        pair = np.unique(new.y)
        if len(pair) != 2:
            pair = np.unique(data.tasks.y[np.concatenate(self.train)])
        if len(pair) != 2 or not np.isin(new.y, pair).all():
            raise InputError(f"the new task needs two classes, and has {len(np.unique(new.y))}")
        pair = with_positive_last(pair, data.positive, "new")
        return self.learn(new.features, signs(new, [pair]), pair)

    def learn(self, X: Array, y: Array, pair: NDArray[Any] | None) -> CertifiedModel:
        """The predictor of a task with these rows and coded labels."""
        old = self.data
        known_rows = np.concatenate(self.train)
        new_id = len(self.train)
        # One table: the known tasks, then the new one, then the reference rows.
        sizes = [*map(len, self.train), len(y), len(self.reference)]
        ids = np.repeat([*range(new_id + 1), 0], sizes)
        features = stack_rows(
            [old.tasks.features[known_rows], X, old.tasks.features[self.reference]]
        )
        labels = np.concatenate([old.y[known_rows], y, old.y[self.reference]])
        pairs = None if pair is None else [pair] * (new_id + 1)
        tasks = Tasks(
            features,
            labels,
            ids,
            groups=self._groups(known_rows, len(ids)),
            columns=old.tasks.columns,
            label_type=old.tasks.label_type,
        )
        data = replace(old, tasks=tasks, y=labels, pairs=pairs)
        *train, reference = np.split(np.arange(len(ids)), np.cumsum(sizes)[:-1])

        predictor = learner_for(self.model, self.settings).fit(data, train, reference)
        return replace(
            predictor,
            train_rows=known_rows,
            _tasks=np.array([new_id]),
            _pairs=None if pair is None else [tasks._as_given(pair)],
        )

    def _groups(self, known_rows: Index, rows: int) -> Index | None:
        """For a search inside the model: the known rows' groups, then one for each other row."""
        groups = self.data.tasks.groups
        if groups is None:
            return None
        _, numbers = np.unique(groups[known_rows], return_inverse=True)
        return np.concatenate([numbers, np.arange(len(known_rows), rows)])
