"""A linear model from the words of a command line."""

import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mtl_models import LinearMultiTaskClassifier, LinearMultiTaskRegressor, losses, penalties
from mtl_models.internal import LinearMultiTask

from .._core.errors import InputError
from .._data import Tasks

_MOST_CLASSES = 30
PENALTIES: dict[str, type[penalties.Penalty]] = {
    "covariance": penalties.TaskCovariance,
    "mean": penalties.MeanRegularised,
    "graph": penalties.GraphLaplacian,
    "learned": penalties.LearnedCovariance,
    "trace": penalties.TraceNorm,
    "squared-trace": penalties.SquaredTraceNorm,
    "low-rank-sparse": penalties.LowRankSparse,
    "l21": penalties.L21,
    "dirty": penalties.DirtyModel,
    "low-rank-group-sparse": penalties.LowRankGroupSparse,
    "robust": penalties.RobustFeatures,
}


def _spelling(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")


def has_two_classes(tasks: Tasks) -> bool:
    """True for two-class tasks and False for real labels. Refuses what looks like many classes."""
    if tasks.is_classification:
        return True
    labels = np.unique(tasks.y)
    are_words = labels.dtype.kind == "U"
    few_in_one_task = len(tasks.names) == 1 and len(labels) <= _MOST_CLASSES
    if are_words or (few_in_one_task and np.all(labels % 1 == 0)):
        raise InputError(
            f"the label has {len(labels)} classes: make two-class tasks with --pairs, or ask for "
            "a regression with --y-bound"
        )
    return False


def penalty_type(name: str) -> type[penalties.Penalty] | None:
    """The penalty of this name, in any case and with or without its hyphens."""
    return {_spelling(key): kind for key, kind in PENALTIES.items()}.get(_spelling(name))


def _penalty(name: str, matrices: dict[str, ArrayLike]) -> penalties.Penalty:
    kind = penalty_type(name)
    if kind is None:
        raise InputError(f"unknown model {name!r}; choose from {', '.join(PENALTIES)}")
    for matrix in matrices:
        if matrix not in inspect.signature(kind).parameters:
            raise InputError(f"--{matrix} does not apply to the model {name}")
    if kind is penalties.GraphLaplacian and not matrices:
        raise InputError("the model graph needs its edge weights: --adjacency FILE")
    return kind(**matrices)


def build_model(
    name: str,
    settings: Mapping[str, float],
    loss: str | None = None,
    *,
    classes: bool,
    fit_intercept: bool = True,
    omega: ArrayLike | None = None,
    adjacency: ArrayLike | None = None,
) -> LinearMultiTask:
    """The estimator for ``--model name --set settings --loss loss``.

    `settings` go to the penalty or the loss, whichever has the parameter. `classes` says whether
    the labels are classes; the default loss is then the hinge, and otherwise the square.

    Examples
    --------
    >>> build_model("trace", {"alpha": 2.0, "threshold": 3.0}, "huber", classes=False)
    LinearMultiTaskRegressor(loss=Huber(threshold=3.0),
                             penalty=TraceNorm(alpha=2.0))
    """
    given = {"omega": omega, "adjacency": adjacency}
    matrices = {key: matrix for key, matrix in given.items() if matrix is not None}
    penalty = _penalty(name, matrices)
    chosen_loss = losses.get(loss or ("hinge" if classes else "square"))
    owners: dict[str, Any] = {
        key: owner
        for owner in (penalty, chosen_loss)
        for key in owner.get_params()
        if key not in matrices
    }
    for key, value in settings.items():
        if key not in owners:
            raise InputError(
                f"the model {name} with the {chosen_loss.name} loss has no setting {key!r}; "
                f"it has {', '.join(owners) or 'none'}"
            )
        owners[key].set_params(**{key: value})
    kind = (
        LinearMultiTaskClassifier
        if classes or chosen_loss.needs_classes
        else LinearMultiTaskRegressor
    )
    return kind(penalty, loss=chosen_loss, fit_intercept=fit_intercept)
