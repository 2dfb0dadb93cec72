"""The kinds of real function that a model file holds, one to a class."""

import numpy as np
from scipy.spatial.distance import cdist

from mtl_models.internal import (
    as_dense,
    parse_kernels,
    row_blocks,
    rows_by_task,
    task_scores,
    unit_rows,
)
from mtl_models.kernels import gram_matrices

from ..rows.scored import Array, Index
from .arrays import Folder


class LinearFunction:
    """coef[t] . x + intercept[t]."""

    def __init__(self, folder: Folder, tasks: int, features: int) -> None:
        self.coef = folder.take("coef", tasks, features)
        self.intercept = folder.take("intercept", tasks)

    def __call__(self, X: Array, task: Index) -> Array:
        return task_scores(X, self.coef, task) + self.intercept[task]


class ScaledFunction:
    """`LinearFunction` in (x - centre) / scale."""

    def __init__(self, folder: Folder, tasks: int, features: int) -> None:
        self.centre = folder.take("centre", features)
        self.scale = folder.take("scale", features)
        self.linear = LinearFunction(folder, tasks, features)

    def __call__(self, X: Array, task: Index) -> Array:
        return self.linear((as_dense(X) - self.centre) / self.scale, task)


class UnitRowFunction:
    """coef[t] . z / |z|, for z = x - centres[t]."""

    def __init__(self, folder: Folder, tasks: int, features: int) -> None:
        self.coef = folder.take("coef", tasks, features)
        self.centres = folder.take("centres", tasks, features)

    def __call__(self, X: Array, task: Index) -> Array:
        return np.einsum("ij,ij->i", unit_rows(as_dense(X) - self.centres[task]), self.coef[task])


class LandmarkFunction:
    """`LinearFunction` in sum_i exp(-|(x - centre) / scale - landmarks[i]|^2) projection[i]."""

    def __init__(self, folder: Folder, tasks: int, features: int) -> None:
        self.centre = folder.take("centre", features)
        self.scale = folder.take("scale", features)
        self.landmarks = folder.take("landmarks", None, features)
        self.projection = folder.take("projection", len(self.landmarks), None)
        self.linear = LinearFunction(folder, tasks, self.projection.shape[1])

    def __call__(self, X: Array, task: Index) -> Array:
        squares = cdist((as_dense(X) - self.centre) / self.scale, self.landmarks, "sqeuclidean")
        return self.linear(np.exp(-squares) @ self.projection, task)


class KernelExpansion:
    """sum_m kernel_weights[t, m] sum_i coef[i] k_m(vectors[i], x) + intercept[t]."""

    def __init__(self, folder: Folder, tasks: int, features: int) -> None:
        self.kernels = parse_kernels(folder.take("kernels", None, kind="U").tolist())
        self.weights = folder.take("kernel_weights", tasks, len(self.kernels))
        self.intercept = folder.take("intercept", tasks)
        counts = folder.take("counts", tasks, kind="i")
        folder.require((counts >= 0).all(), "counts", "holds a negative number")
        ends = np.cumsum(counts)
        vectors = folder.take_rows("vectors", ends[-1], features)
        self.vectors = [vectors[end - count : end] for count, end in zip(counts, ends, strict=True)]
        self.coef = np.split(folder.take("coef", ends[-1]), ends[:-1])

    def __call__(self, X: Array, task: Index) -> Array:
        scores = self.intercept[task]
        for t, rows in enumerate(rows_by_task(task, len(self.coef))):
            entries = len(self.coef[t]) * len(self.kernels)
            for block in row_blocks(rows, entries) if entries else ():
                values = gram_matrices(self.kernels, self.vectors[t], X[block])
                scores[block] += self.weights[t] @ (self.coef[t] @ values)
        return scores


KINDS: dict[
    str,
    type[LinearFunction | ScaledFunction | UnitRowFunction | LandmarkFunction | KernelExpansion],
] = {
    "linear": LinearFunction,
    "scaled": ScaledFunction,
    "unit": UnitRowFunction,
    "landmarks": LandmarkFunction,
    "kernel": KernelExpansion,
}
