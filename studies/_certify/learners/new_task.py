"""Learning a task that was kept out of the shared part."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mtl_models.internal import stack_rows

from ..._core.errors import InputError
from ..._data import Tasks
from ..._data.names import counted
from ..predictor import CertifiedModel
from ..protocols.preparation import Prepared
from ..records import Assumption
from ..rows.labels import signs, with_positive_last
from ..rows.scored import Array, Index, ScoredRows
from .trainer import Trainer


@dataclass(frozen=True)
class Adapter:
    """Trains `model` again, on the known tasks and on one new task.

    Every new task meets the same rows and comes last, so the risks of several are independent and
    identically distributed. Adding them all at once would let each inform the others.
    """

    trainer: Trainer
    model: Any
    train: list[Index]
    aside: Index

    def __call__(self, X: ArrayLike, y: ArrayLike) -> CertifiedModel:
        new, trainer = Tasks(X, y), self.trainer
        width, known = new.features.shape[1], trainer.tasks.features.shape[1]
        if width != known:
            raise InputError(f"the new task has {width} features, the others {known}")
        if trainer.y_range is not None:
            if new.y.dtype.kind == "U":
                raise InputError("a regression needs numbers as labels")
            return self.learn(new.features, np.clip(new.y, *trainer.y_range), None)
        if trainer.classes is not None:
            if not np.isin(new.y, trainer.classes).all():
                raise InputError(f"the new task has a label other than {trainer.classes.tolist()}")
            return self.learn(
                new.features, np.searchsorted(trainer.classes, new.y).astype(float), None
            )
        pair = np.unique(new.y)
        pair = pair if len(pair) == 2 else np.unique(trainer.tasks.y[np.concatenate(self.train)])
        if len(pair) != 2 or not np.isin(new.y, pair).all():
            raise InputError(f"the new task needs two classes, and has {len(np.unique(new.y))}")
        pair = with_positive_last(pair, trainer.positive, "new")
        return self.learn(new.features, signs(new, [pair]), pair)

    def learn(self, X: Array, y: Array, pair: np.ndarray | None) -> CertifiedModel:
        """The predictor of a task with these rows and encoded labels."""
        old, sizes = self.trainer, [*map(len, self.train), len(y), len(self.aside)]
        known, last = np.concatenate(self.train), len(self.train)
        ids = np.repeat([*range(last + 1), 0], sizes)
        labels = np.concatenate([old.y[known], y, old.y[self.aside]])
        tasks = Tasks(
            stack_rows([old.tasks.features[known], X, old.tasks.features[self.aside]]), labels, ids
        )
        *rows, aside = np.split(np.arange(len(ids)), np.cumsum(sizes)[:-1])
        pairs = None if pair is None else [pair] * (last + 1)
        found = replace(old, tasks=tasks, y=labels, pairs=pairs).fit(self.model, rows, aside=aside)
        return replace(found, train_rows=known, _tasks=np.array([last]), _pairs=pairs and pairs[:1])


def score_new_tasks(adapter: Adapter, data: Prepared) -> tuple[ScoredRows, tuple[Assumption, ...]]:
    """The scored rows of each task that was kept out, and what their bound rests on."""
    trainer, outputs = data.trainer, []
    for own, scored in data.new:
        pair = trainer.pairs[trainer.positions([own])[0]] if trainer.pairs else None
        predictor = adapter.learn(trainer.tasks.features[own], trainer.y[own], pair)
        outputs.append(predictor._outputs(trainer.tasks.features[scored], None)[0])
    sizes = [len(own) for own, _ in data.new]
    drawn = (
        "The tasks, with their sizes, are drawn independently from one population, and so is a new "
        "task. The bound on a new task is on the mean over that population, not on each."
    )
    apart = (
        f"Each of {counted(len(sizes), 'kept-out task')} was learned from {min(sizes):,} to "
        f"{max(sizes):,} of its rows, by training again with that task alone added, as "
        "model.for_new_task does. None informed another, or the model of the known tasks."
    )
    sample = trainer.scored([scored for _, scored in data.new], outputs)
    return sample, (Assumption("declared", drawn), Assumption("enforced", apart))
