"""The classes and their codes, as the training rows give them.

A scored row has no say in them. If its label is none of them, it counts as an error.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.errors import InputError
from ..._data import Tasks
from ..._data.names import listed
from .scored import Array, Index

UNKNOWN_SIGN = 0.0  # no score has this sign, so the row is always wrong
UNKNOWN_CODE = -2.0  # -1 stands for a prediction that is none of a task's classes


@dataclass(frozen=True)
class Classes:
    """The codes of all rows, and what they stand for.

    Attributes
    ----------
    codes : ndarray
        -1 and +1 for a task's pair, or else positions in `many`.
    by_task : list of ndarray
        The labels of each task. Of a pair, the negative one comes first.
    many : ndarray or None
        All labels, if some task has more than two.
    """

    codes: Array
    by_task: list[NDArray[Any]]
    many: NDArray[Any] | None = None


def label_text(label: Any) -> str:
    """A label as users type it. Distinct labels stay distinct."""
    return str(label).removesuffix(".0") if isinstance(label, float) else str(label)


def read_classes(
    tasks: Tasks, training: Sequence[Index], *, kept_out: Sequence[int] = (), positive: Any = None
) -> Classes:
    """Read the classes from each task's `training` rows.

    The tasks that are `kept_out` to stand for new ones add no class to the others. If there are
    more than two, such a task has them all, or else a class that it did not learn would not count.
    """
    seen = [np.unique(tasks.y[rows]) for rows in training]
    known = [labels for t, labels in enumerate(seen) if t not in kept_out]
    everywhere = np.unique(np.concatenate(known))
    if max(map(len, known)) > 2:
        if positive is not None:
            raise InputError("positive (--positive) names one of two classes, and there are more")
        _refuse_quantities(everywhere, sum(map(len, training)))
        is_known = np.isin(tasks.y, everywhere)
        codes = np.where(is_known, np.searchsorted(everywhere, tasks.y), UNKNOWN_CODE)
        by_task = [everywhere if t in kept_out else labels for t, labels in enumerate(seen)]
        return Classes(codes, by_task, everywhere)
    pairs = [
        with_positive_last(_pair(name, labels, everywhere), positive if len(labels) else None, name)
        for name, labels in zip(tasks.names, seen, strict=True)
    ]
    return Classes(signs(tasks, pairs), pairs)


def _refuse_quantities(labels: NDArray[Any], rows: int) -> None:
    if labels.dtype.kind == "f" and ((labels % 1).any() or 2 * len(labels) > rows):
        raise InputError(
            f"the label has {len(labels):,} values in the training rows, which look like "
            "quantities and not like classes: choose a regression model and give its range with "
            "--y-range, or write the classes as words"
        )


def _pair(name: Any, labels: NDArray[Any], everywhere: NDArray[Any]) -> NDArray[Any]:
    """A task's two labels. A lone one stands for both, unless all tasks share two labels."""
    if len(labels) > 2:
        raise InputError(f"task {name!r} has {len(labels)} classes, and the others have two")
    if len(labels) == 2:
        return labels
    if not len(labels):  # such a task is neither trained nor certified
        return everywhere[[0, -1]]
    if len(everywhere) == 1:
        raise InputError(f"the training rows have only one class, {label_text(labels[0].item())!r}")
    if len(everywhere) == 2 and labels[0] in everywhere:
        return everywhere
    return np.repeat(labels, 2)


def with_positive_last(pair: NDArray[Any], positive: Any, task: Any) -> NDArray[Any]:
    """The two labels of `task`, so ordered that a high score stands for the label `positive`."""
    if positive is None:
        return pair
    first, second = (_is_label(positive, label) for label in pair.tolist())
    if not (first or second):
        raise InputError(
            f"positive (--positive) is {positive!r}, but the classes of task {task!r} are "
            f"{listed(map(label_text, pair.tolist()))}"
        )
    return pair[::-1] if first else pair


def _is_label(given: Any, label: Any) -> bool:
    """On a command line even a number is text."""
    return bool(given == label) or str(given) in (str(label), label_text(label))


def signs(tasks: Tasks, pairs: Sequence[NDArray[Any]]) -> Array:
    """The labels as -1 and +1 by each task's pair, and any other label as `UNKNOWN_SIGN`."""
    codes = np.full(len(tasks.y), UNKNOWN_SIGN)
    for rows, (negative, positive) in zip(tasks._members.values(), pairs, strict=True):
        codes[rows[tasks.y[rows] == negative]] = -1
        codes[rows[tasks.y[rows] == positive]] = 1
    return codes
