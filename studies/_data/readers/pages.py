"""Arrays with three axes: a page of examples for each class or task."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mtl_models.internal import stack_rows

from ..._core.errors import InputError
from ..names import Names, items
from ..union import PartialTasks
from .array_files import Variable


def axis_names(given: Names) -> list[str]:
    """The three items of --axes, or none."""
    axes = [axis.casefold() for axis in items("axes", given)]
    if axes and sorted(axes) not in (
        ["classes", "features", "rows"],
        ["features", "rows", "tasks"],
    ):
        raise InputError(
            "--axes takes rows, features and either classes or tasks, in the order of the array's "
            "axes, such as features,rows,classes"
        )
    return axes


def pages(X: Variable, axes: list[str]) -> list[NDArray[Any]]:
    """A matrix of rows and features for each class or task. Cells count as the first axis."""
    page = axes.index("classes" if "classes" in axes else "tasks")
    if isinstance(X, list):
        if page != 0 or not X or any(cell.ndim != 2 for cell in X):
            raise InputError("--axes: cells count as the first axis, and each must hold a matrix")
    elif X.ndim != 3 or not X.size:
        raise InputError(f"--axes needs an array with three axes, but the shape is {X.shape}")
    matrices = X if isinstance(X, list) else np.moveaxis(X, page, 0)
    if axes.index("rows") < axes.index("features"):
        return list(matrices)
    return [matrix.T for matrix in matrices]


def class_pages(X: Variable, axes: list[str], task: Any) -> PartialTasks:
    """One task whose labels number the pages from 1. The class counts are fixed, not drawn."""
    matrices = pages(X, axes)
    if len({matrix.shape[1] for matrix in matrices}) > 1:
        raise InputError(f"with --axes {','.join(axes)} the classes differ in their features")
    y = np.repeat(np.arange(1, len(matrices) + 1), [matrix.shape[0] for matrix in matrices])
    return PartialTasks.of(stack_rows(matrices), y, np.full(len(y), task)).replace(
        fixed_class_counts=True
    )
