"""What the classes of sums W = L + S have in common."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .._embeddings import Embedding
from ..checks import InputError, check_positive
from ._base import HypothesisClass
from ._matrix import MatrixClass
from ._task_norms import as_part


@dataclass(frozen=True)
class TwoParts(MatrixClass):
    """L is measured by the norm of `first`, and S by that of `second`."""

    first: HypothesisClass
    second: HypothesisClass
    alpha: float = 1
    beta: float = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "alpha", check_positive("alpha", self.alpha))
        object.__setattr__(self, "beta", check_positive("beta", self.beta))
        any_basis = all(part.needs == "cross" for part, _ in self.parts)
        object.__setattr__(self, "needs", "cross" if any_basis else "features")

    @cached_property
    def parts(self) -> list[tuple[MatrixClass, float]]:
        """Each ball, with its number."""
        first, second = as_part("first", self.first), as_part("second", self.second)
        return [(first, self.alpha), (second, self.beta)]

    def check(self, data: Embedding) -> None:
        super().check(data)
        for part, _ in self.parts:
            part.check(data)
        object.__setattr__(self, "certified", all(part.certified for part, _ in self.parts))

    def part_gauges(self, weights: ArrayLike) -> tuple[float, float]:
        """The norms of L and S, from the pair of them."""
        pair = np.asarray(weights, float)
        if pair.ndim != 3 or len(pair) != 2:
            raise InputError(f"{self} measures the pair [L, S] of two parts, not their sum")
        return self.first.gauge(pair[0]), self.second.gauge(pair[1])
