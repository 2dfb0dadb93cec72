"""The steps of `dependence` that would fill in the zeros of sparse rows."""

import numpy as np

from mtl_models.internal import Matrix

from .scored import Array


def shuffled_columns(X: Matrix, rng: np.random.Generator) -> Matrix:
    """Each column in a random order of its own."""
    columns = X.tocsc(copy=True)
    for k in np.flatnonzero(np.diff(columns.indptr)):
        first, end = columns.indptr[k : k + 2]
        columns.indices[first:end] = rng.choice(X.shape[0], end - first, replace=False)
    columns.has_sorted_indices = False
    return columns.tocsr()


def differences(X: Matrix, row: int) -> Array:
    """For each row, the number of columns in which it differs from this `row`."""
    inside = X[:, X[[row]].indices].toarray()
    outside = np.diff(X.indptr) - np.count_nonzero(inside, axis=1)
    return np.asarray(outside + np.sum(inside != inside[row], axis=1))


def occupied_columns(X: Matrix) -> Array:
    """The columns that hold a non-zero, as an array; a column of zeros if there is none."""
    return np.asarray(X[:, np.unique(X.indices) if X.nnz else [0]].toarray())


def narrowed(rows: Array, width: int) -> Array:
    """Rows of `width` entries with the same inner products, for a width >= min(rows.shape)."""
    factor = np.asarray(np.linalg.qr(rows.T, mode="r")).T
    return np.pad(factor, ((0, 0), (0, width - factor.shape[1])))
