"""Weights of low rank in a Frobenius ball."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .._embeddings import Embedding
from .._pairings import Pairings, mean_root
from .._supremum.closed import Array
from ..checks import check_count
from ._base import Draws, MeanBound, Spec
from ._matrix import MatrixClass, mean_bound
from ._schatten import Schatten

_TRACE, _FROBENIUS = Schatten(1), Schatten(2)


@dataclass(frozen=True)
class LowRank(MatrixClass):
    """The weights of rank at most k with a Frobenius norm of at most sqrt(R). It takes a kernel.

    Examples
    --------
    >>> import rademacher
    >>> data = rademacher.Features([[[3, 0, 0]], [[0, 2, 0]], [[0, 0, 1]]])
    >>> round(rademacher.exact_erc(data, of=LowRank(2)).value * 3 / 2, 10) == round(13**0.5, 10)
    True
    """

    k: int

    needs = "cross"
    floor_claim = "mtlbounds.low_rank_lower"

    def __post_init__(self) -> None:
        object.__setattr__(self, "k", check_count("the rank k", self.k))

    @classmethod
    def examples(cls, tasks: int) -> list["LowRank"]:
        return [cls(1), cls(2)]

    @classmethod
    def specs(cls) -> list[Spec]:
        def make(tasks: int, k: float = 1) -> "LowRank":
            return cls(int(k) if k % 1 == 0 else k)  # type: ignore[arg-type]  # which refuses it

        return [Spec("low-rank:K", "rank at most K in a Frobenius ball", make)]

    def gauge(self, weights: ArrayLike) -> float:
        """The norm of the class's convex hull, which has the same ERC.

        Up to rank k it is the Frobenius norm. It is the k-support norm of the singular values:
        the largest stay, and the others are spread evenly over the places that are left.
        """
        values = np.linalg.svd(np.asarray(weights, float), compute_uv=False)
        places = min(self.k, len(values))
        kept = 0
        while values[kept] > values[kept:].sum() / (places - kept):
            kept += 1
        return math.hypot(*values[:kept], values[kept:].sum() / math.sqrt(places - kept))

    def dual_norms(self, draws: Draws) -> Array:
        largest = _FROBENIUS.magnitudes(draws)[:, -self.k :]  # they come in ascending order
        return np.sqrt(np.square(largest).sum(axis=1))

    def mean_ceiling(self, means: Array, data: Embedding) -> float:
        return _FROBENIUS.mean_ceiling(means, data)

    def lipschitz(self, data: Embedding) -> float:
        return _FROBENIUS.lipschitz(data)

    def mean_bounds(self, data: Embedding) -> Iterator[MeanBound]:
        value = min(_FROBENIUS.best_bound(data), math.sqrt(self.k) * _TRACE.best_bound(data))
        yield mean_bound("moments", "low_rank", value)

    def floor(self, data: Embedding) -> float:
        pairs = data.pairings
        share = min(1, self.k / min(pairs.entries.shape))
        floors = [_TRACE.floor(data), math.sqrt(share) * _FROBENIUS.floor(data)]
        if pairs.principal is not None:
            leading = Pairings([rows[:, -self.k :] for rows in pairs.principal.rows])
            root = mean_root(leading.tasks.sum(), np.trace(leading.product_variances))
            floors.append(pairs.scale * float(root))
        return max(floors)
