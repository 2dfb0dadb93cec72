"""The advice to scale the features, for use before a linear model is trained."""

import warnings

import numpy as np

from mtl_models.internal import Matrix, column_range, is_sparse, row_lengths

from .._data.limits import FILLED_VALUES
from .._data.selection import UnitScale

# Beyond this norm of a row fits slow down, and the bounds are about 1,000 times those at norm 1.
_LONG_ROW = 30


def warn_if_unscaled(X: Matrix, *, call: str = "load_tasks") -> None:
    """Warn if a row is long, and scaling each feature to [0, 1] would at least halve the longest.

    Rows that are long only because there are many features give no warning. `call` is the
    function whose ``scale`` option the warning advises.
    """
    if is_sparse(X):
        longest = np.hypot.reduceat(np.append(np.abs(X.data), 0), X.indptr[:-1]).max()
    else:
        longest = np.hypot.reduce(X, axis=1, initial=0).max()
    if longest <= _LONG_ROW:
        return
    scale = UnitScale.fit(X)
    if is_sparse(X) and X.shape[0] * np.count_nonzero(scale.low) > FILLED_VALUES:
        return  # the advice would fill in the zeros
    if longest >= 2 * row_lengths(scale(X)).max():
        low, high = column_range(X)
        largest_feature = np.maximum(high, -low).argmax() + 1
        warnings.warn(
            f"the longest row has norm {longest:.3g}, and feature "
            f"{largest_feature} holds the largest value. Long rows make linear "
            "fits slow and inexact, and the stability bounds grow with their square: scale the "
            f"features with --scale, or {call}(..., scale=True)",
            stacklevel=4,
        )
