"""Many fits on the same Gram matrices, and their margins on other rows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtl_models.internal import KernelProblem

from .protocol import SINGLE_KERNEL, TOLERANCE, Hyperparameters

_Array = NDArray[np.float64]


class FittedSvms(NamedTuple):
    """Task t decides by the sign of sum_m weights[t, m] beta[t]' K_m + intercept[t]."""

    weights: _Array
    beta: Sequence[_Array]
    intercept: _Array
    converged: bool


class MethodFitter:
    """Fits of any method on fixed training rows."""

    def __init__(self, grams: Sequence[_Array], labels: Sequence[_Array]) -> None:
        self._grams, self._labels = grams, labels
        self._problem = KernelProblem(grams, labels)

    def path(self, method: str, own: Hyperparameters, C: Sequence[float]) -> list[FittedSvms]:
        """A model for each C. The first starts cold, and each other from the one before."""
        problem = self._problem
        parameters: dict[str, Any] = dict(own)
        embed = np.eye(len(self._grams[0]))
        if method == SINGLE_KERNEL:
            m = int(parameters.pop("kernel"))
            problem = KernelProblem([grams[m : m + 1] for grams in self._grams], self._labels)
            method, embed = "group-norm", embed[m : m + 1]
            parameters["r"] = 2.0  # one kernel has the weight 1 under every norm
        problem.reset()
        fits = (problem.solve(method, C=value, tol=TOLERANCE, **parameters) for value in C)
        return [
            FittedSvms(fit.weights @ embed, fit.beta, fit.intercept, fit.converged) for fit in fits
        ]


def decisions(models: Sequence[FittedSvms], task: int, cross: _Array) -> _Array:
    """Each model's decision values in one task, of shape (models, rows).

    `cross` has the kernel values between training rows and rows, as (kernels, training rows, rows).
    """
    # One product for each model: in a product of many, its rounding could depend on the others.
    return np.array(
        [
            model.weights[task] @ (model.beta[task] @ cross) + model.intercept[task]
            for model in models
        ]
    )


def correct(values: _Array, labels: _Array) -> NDArray[np.bool_]:
    """Where decision values give the labels."""
    return (values > 0) == (labels > 0)
