"""A predictor's outputs on some of the rows."""

from collections.abc import Sequence

import numpy as np

from ..predictor import CertifiedModel
from ..rows.scored import Array, Index, Rows, ScoredRows
from ..rows.task_rows import TaskRows, by_task


def outputs(predictor: CertifiedModel, data: TaskRows, rows: Rows) -> list[Array]:
    """Per task, each row's signed score, its unclipped prediction, or the position of its class."""
    index = np.concatenate(rows)
    if not len(index):
        return by_task(np.empty(0), rows)
    values, _ = predictor._outputs(data.tasks.features[index], data.tasks.task_ids[index])
    return by_task(values, rows)


def score(
    predictor: CertifiedModel, data: TaskRows, rows: Rows, tasks: Sequence[int] | None = None
) -> ScoredRows:
    """The labels of `rows` beside the outputs; `tasks` is as in `TaskRows.scored`."""
    return data.scored(rows, outputs(predictor, data, rows), tasks)


def margins(predictor: CertifiedModel, data: TaskRows, index: Index) -> Array:
    """Above 0 where a classifier is right."""
    [values] = outputs(predictor, data, [index])
    if data.classes is None:
        return data.y[index] * values
    return np.where(values == data.y[index], 1.0, -1.0)
