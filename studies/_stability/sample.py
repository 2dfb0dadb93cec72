"""The user's tasks, brought into the declared domain."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone, is_classifier

from mtl_models import LinearMultiTaskClassifier, losses
from mtl_models.internal import (
    LARGEST,
    LinearMultiTask,
    check_sizes,
    check_unmodified,
    index_tasks,
    largest_magnitude,
    penalty_of,
    replaced_member,
    rows_by_task,
    training_labels,
)
from rademacher.checks import check_positive

from .._core.errors import InputError
from .._data import Tasks
from .._data.load import filled_if_small
from .._linear.constants import Array, clip_rows, feature_radius, sample_kappa
from .._linear.points import ExampleDomain


@dataclass(frozen=True)
class ClippedSample:
    """Rows within the ball, with classes as -1 and +1, and what it took to get them there.

    `rows` holds their positions among all rows of the tasks.
    """

    X: Array
    y: Array
    task_ids: NDArray[Any]
    rows: NDArray[np.intp]
    kappa: float
    ball: ExampleDomain
    clipped_rows: int
    clipped_labels: int
    kappa_declared: bool

    def members(self) -> list[NDArray[np.intp]]:
        """For each task, the positions of its rows in this sample."""
        names, index = index_tasks(self.task_ids, len(self.y))
        return rows_by_task(index, len(names))

    def domain(self) -> dict[str, Any]:
        """The fields of a result that describe the ball and the clipping."""
        names = "kappa", "kappa_declared", "clipped_rows", "clipped_labels"
        return {name: getattr(self, name) for name in names} | {"y_bound": self.ball.y_bound}


def has_theorems(model: Any) -> bool:
    """Whether `model` is one of our linear models as we wrote it, with rows of equal weight."""
    if not isinstance(model, LinearMultiTask) or getattr(model, "class_weight", None) is not None:
        return False
    parts = model, penalty_of(model), losses.get(model.loss)
    return all(replaced_member(part) is None for part in parts)


def default_model(model: LinearMultiTask | None) -> LinearMultiTask:
    """An unfitted copy of `model` that takes its task ids apart from the features."""
    if model is None:
        model = LinearMultiTaskClassifier()
    if not isinstance(model, LinearMultiTask):
        raise InputError(
            "sweeps and assertions are for LinearMultiTaskClassifier and LinearMultiTaskRegressor, "
            f"not {type(model).__name__}; stability without a sweep measures any learner"
        )
    check_unmodified(model)  # before the copy, which would drop a patch
    return clone(model).set_params(task_column=None, penalty=clone(penalty_of(model)))


def prepare(
    tasks: Tasks, model: LinearMultiTask, kappa: float | None, y_bound: float | None
) -> ClippedSample:
    """Clip the rows to `kappa`, by default the longest of them, and real labels to `y_bound`."""
    check_sizes(tasks.names, tasks.sizes)
    tasks = filled_if_small(tasks)
    if is_classifier(model) and not tasks.is_classification:
        raise InputError(
            f"the labels do not suit a classifier with the {losses.get(model.loss).name} loss: a "
            "task has more than two. For classes, make one-against-one tasks with pairs= "
            "(--pairs); for real labels, use LinearMultiTaskRegressor (--loss square) and y_bound= "
            "(--y-bound)"
        )
    if is_classifier(model):
        if y_bound not in (None, 1):
            raise InputError("y_bound (--y-bound) is for regression; classes count as -1 and +1")
        y_bound = 1.0
    y = training_labels(model, tasks.features, tasks.y, tasks.task_ids)
    if y_bound is None:
        raise InputError(
            "regression needs a bound on |y| that is fixed in advance: pass y_bound= "
            f"(--y-bound). The largest |y| in this sample is {np.abs(y).max():g}"
        )
    y_bound = check_positive("y_bound", y_bound)
    if largest_magnitude(tasks.features) > LARGEST:
        raise InputError(f"the features hold a value beyond {LARGEST:g}; scale them (--scale)")
    intercept = bool(model.fit_intercept)
    declared = kappa is not None
    if kappa is None:
        kappa = sample_kappa(tasks.features, fit_intercept=intercept)
    X, clipped = clip_rows(tasks.features, kappa, fit_intercept=intercept)
    if max(kappa, y_bound) > LARGEST:
        raise InputError(
            f"kappa and y_bound must be at most {LARGEST:g}; declare smaller ones, on scaled data"
        )
    ball = ExampleDomain(feature_radius(kappa, fit_intercept=intercept), intercept, y_bound)
    outside = int(np.sum(np.abs(y) > y_bound))
    y = np.clip(y, -y_bound, y_bound)
    rows = np.arange(len(y))
    return ClippedSample(X, y, tasks.task_ids, rows, float(kappa), ball, clipped, outside, declared)
