"""Random splits into training, validation and test rows that respect shared rows.

One-against-one tasks hold copies of the same source rows. The tasks are trained together, so a
row that one task trains on must not be a test row of another: roles are given to source rows.
Where the rows come in groups, a whole group stands for one source row.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.errors import InputError
from .._data import Tasks
from .._data.columns import Columns

TEST = -1
"""The role of a test row. A training row's role is the number of the fold that validates on it."""

ALWAYS_TRAIN = -2
"""The role of a training row that no fold can spare, as a task would be left with one class."""

_MOST_CLASSES = 30
_Indices = NDArray[np.intp]


@dataclass(frozen=True)
class BinaryTasks:
    """Two-class tasks, and the source rows that they are made of.

    Attributes
    ----------
    names, features, labels : tuple
        Of each task. The labels are -1 and 1.
    members : tuple of arrays
        The source row of each row of each task, numbered from 0 without gaps.
    strata : array
        For each source row, a number that it shares with the rows of the same tasks and labels.
    components : array
        For each source row, a number that it shares with all tasks that common rows link it to.
    columns : Columns or None
        What the features are, if they may hold words or gaps.
    """

    names: tuple[str, ...]
    features: tuple[NDArray[np.float64], ...]
    labels: tuple[NDArray[np.float64], ...]
    members: tuple[_Indices, ...]
    strata: _Indices
    components: _Indices
    columns: Columns | None = None

    @classmethod
    def of(cls, tasks: Tasks) -> "BinaryTasks":
        """The sample behind `tasks`, each of which must hold two classes."""
        source = tasks._units
        names = tuple(map(str, tasks.names))
        strata = np.zeros(source.max() + 1, dtype=np.intp)
        components = np.arange(len(strata))
        features, labels, members = [], [], []
        for name, inside in zip(names, tasks._members.values(), strict=True):
            classes, positive = np.unique(tasks.y[inside], return_inverse=True)
            if len(classes) != 2:
                raise InputError(
                    f"the kernel methods need two classes in each task, "
                    f"and task {name!r} has {len(classes)}{_advice(classes)}"
                )
            features.append(tasks.X[inside])
            members.append(source[inside])
            labels.append(2.0 * positive - 1)
            strata *= 3
            strata[members[-1]] += 1 + positive
            strata = np.unique(strata, return_inverse=True)[1]
            linked = components[members[-1]]
            components[np.isin(components, linked)] = linked.min()
        columns = tasks.columns if tasks._needs_encoding else None
        return cls(
            names, tuple(features), tuple(labels), tuple(members), strata, components, columns
        )


def _advice(classes: NDArray[Any]) -> str:
    if len(classes) < 2:
        return ""
    if classes.dtype.kind == "f" and (len(classes) > _MOST_CLASSES or (classes % 1).any()):
        return "; the labels look real-valued, and these methods only classify"
    return "; pairs (--pairs all) makes two-class tasks"


def draw_roles(
    sample: BinaryTasks, *, train: float, folds: int, stratify: bool, seed: int, run: int
) -> _Indices:
    """The role of each source row in one run.

    Each stratum, or without `stratify` each component, gives the share `train` of its rows to
    training, to within one row. These go to the folds in turn, stratum by stratum. Every class of
    every task keeps a training row in every fold.
    """
    rng = np.random.default_rng([seed, run])
    count = len(sample.strata)
    order = np.lexsort((rng.permutation(count), sample.strata if stratify else sample.components))
    quota = np.floor(train * np.arange(count + 1) + rng.random())
    training = order[np.diff(quota) > 0]
    training = training[np.argsort(sample.strata[training], kind="stable")]
    roles = np.full(count, TEST, dtype=np.intp)
    roles[training] = np.arange(len(training)) % min(folds, count)

    for rows, labels in zip(sample.members, sample.labels, strict=True):
        for of_class in (rows[labels < 0], rows[labels > 0]):
            trained = of_class[roles[of_class] != TEST]
            if ALWAYS_TRAIN not in roles[trained] and len(set(roles[trained])) < 2:
                roles[rng.choice(trained if len(trained) else of_class)] = ALWAYS_TRAIN

    for name, rows in zip(sample.names, sample.members, strict=True):
        if TEST not in roles[rows]:
            raise InputError(
                f"training on {train:g} of the {len(rows)} rows of task {name!r} leaves it no test "
                "row; use a smaller training fraction or more rows"
            )
    if roles.max() < 0:
        raise InputError(
            f"training on {train:g} of the rows leaves none to validate on; "
            "use a larger training fraction or more rows"
        )
    return roles
