"""An embedding given by the Gram matrices of each task."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._grams import Grams
from .._pieces import Each, in_turn
from .._supremum.closed import Array
from .base import Embedding, Needs


class GramEmbedding(Embedding):
    """Grams as `as_grams` returns them. They say nothing of products across tasks."""

    offers = ("forms",)

    def __init__(self, grams: Grams) -> None:
        self._grams = grams

    @property
    def grams(self) -> Grams:
        return self._grams

    def diagonals(self) -> list[Array]:
        return [np.einsum("mii->mi", stack) for stack in self.grams]

    def signed(self, needs: Needs, task: int, signs: Array) -> Array:
        forms = np.einsum("mdi,di->dm", signs @ self.grams[task], signs)
        return np.maximum(forms, 0) / signs.shape[1] ** 2

    def images(self, task: int, signs: Array, each: Each = in_turn) -> Array:
        return (signs @ self.grams[task]).swapaxes(0, 1)

    def reweighted(self, factors: Sequence[Array]) -> "GramEmbedding":
        return GramEmbedding([K * np.outer(f, f) for K, f in zip(self.grams, factors, strict=True)])

    def gram(self, task: int, rows: NDArray[np.intp], theta: Array, constant: bool) -> Array:
        """The matrix sum_m theta_m K_m + constant on some rows."""
        stack = self.grams[task]
        if not np.array_equal(rows, np.arange(stack.shape[1])):
            stack = stack.take(rows, axis=1).take(rows, axis=2)
        gram = np.tensordot(theta, stack, 1)
        gram += constant
        return gram

    def spectrum(
        self, task: int, rows: NDArray[np.intp], theta: Array, constant: bool = False
    ) -> tuple[Array, Array]:
        values, vectors = np.linalg.eigh(self.gram(task, rows, theta, constant))
        return np.maximum(values, 0), vectors
