"""Small problems whose ERC can be enumerated, and the Gram matrices they are made of.

Entries have few binary digits, so no rounding occurs and each matrix is positive semidefinite.
"""

import dataclasses
import functools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

import rademacher
from rademacher.classes import GroupNorm

Array = NDArray[np.float64]

MOST = {"T": 256, "N": 16, "M": 32}
MOST_WORK = 2**19  # the limit on T M 2^N, as the signs are enumerated even for identity matrices
_MOST_FORMS = 2**15  # sign patterns times tasks times kernels: a few milliseconds to solve


@dataclasses.dataclass(frozen=True, eq=False)
class GramInstance:
    """Gram matrices of shape (T, M, N, N) with no diagonal entry above 1, and a class."""

    grams: Array
    s: float
    r: float
    R: float

    @property
    def point(self) -> dict[str, float]:
        """The values of the symbols of a claim."""
        T, M, N, _ = self.grams.shape
        return {"T": T, "N": N, "M": M, "R": self.R, "s": self.s, "r": self.r}

    @property
    def key(self) -> tuple[object, ...]:
        return (*self.point.values(), hash(self.grams.tobytes()))

    @property
    def exponent(self) -> float:
        return self.s

    @property
    def of(self) -> GroupNorm:
        return GroupNorm(self.s, self.r)

    @property
    def other_tasks(self) -> int:
        """How many tasks have a Gram that is not the identity."""
        differs = self.grams != np.eye(self.grams.shape[-1])
        return int(differs.any(axis=(1, 2, 3)).sum())

    def erc(self) -> rademacher.ExactERC:
        return rademacher.exact_erc(list(self.grams), of=self.of, R=self.R, validate=False)

    def example_fields(self) -> dict[str, Any]:
        return {"s": self.s, "r": self.r}

    def on(self, grams: Array) -> "GramInstance":
        """The same class on other Grams, simplified as far as a quick enumeration needs."""
        T, M = grams.shape[:2]
        effort = 4 * T if self.of.effort(T, M) == "branched" else 1
        most_patterns = _MOST_FORMS // (T * M * effort)
        return dataclasses.replace(self, grams=_affordable(grams, most_patterns))


def columns(instances: list[GramInstance]) -> dict[str, list[float]]:
    """The values of each symbol, over some instances."""
    points = [instance.point for instance in instances]
    return {name: [point[name] for point in points] for name in points[0]}


@functools.cache
def _signs(n: int) -> Array:
    """The sign vectors of length n that end in +1. Their negatives give the same forms."""
    bits = (np.arange(2 ** (n - 1))[:, None] >> np.arange(n)) & 1
    return 1.0 - 2.0 * bits


@functools.lru_cache(maxsize=1024)
def _patterns(stack: bytes, n: int) -> int:
    """How many distinct values the forms of one task take."""
    grams = np.frombuffer(stack).reshape(-1, n, n)
    signs = _signs(n)
    forms = ((signs @ grams) * signs).sum(axis=-1)
    return len(set(zip(*forms.tolist(), strict=True)))


def _affordable(grams: Array, room: int) -> Array:
    """A copy in which tasks get identity matrices if their patterns would exceed `room`."""
    simplified = np.array(grams, dtype=np.float64)
    N = grams.shape[-1]
    for stack in simplified:
        patterns = _patterns(stack.tobytes(), N)
        if patterns > max(room, 1):
            stack[:] = np.eye(N)
        else:
            room //= patterns
    return simplified


def identity(T: int, N: int, M: int) -> Array:
    return np.broadcast_to(np.eye(N), (T, M, N, N))


def _sign_kernels(N: int, M: int, *, skip: int = 0) -> Array:
    """Rank-one kernels v v' whose v are rows of a Hadamard matrix, then other sign vectors."""
    rows = np.arange(2 ** math.ceil(math.log2(N)))[:, None]
    hadamard = (-1.0) ** np.bitwise_count(rows & np.arange(N))
    vectors = dict.fromkeys(tuple(v * v[0]) for v in [*hadamard, *_signs(N)[: 2 * M]])
    chosen = np.resize(np.roll(list(vectors), -skip, axis=0), (M, N))
    return chosen[:, :, None] * chosen[:, None, :]


def extremes(T: int, N: int, M: int) -> Iterator[Array]:
    """Orthogonal points, equal points, kernels that disagree most, and mixtures of these."""
    orthogonal = identity(T, N, M)
    opposed = _sign_kernels(N, M)
    yield orthogonal
    tasks = [opposed]
    if M > 1:
        tasks += [np.ones((M, N, N)), np.concatenate([opposed[:-1], [np.eye(N)]])]
    if N > 2:
        halves = np.arange(N) % 2
        tasks.append(opposed * (halves[:, None] == halves))
    for stack in tasks:
        yield np.broadcast_to(stack, orthogonal.shape)
    if T > 1:
        yield np.concatenate([orthogonal[:1], np.broadcast_to(opposed, (T - 1, M, N, N))])
    if T > 1 and M > 1:
        yield np.array([_sign_kernels(N, M, skip=t) for t in range(T)])


def random_gram(N: int, rng: np.random.Generator) -> Array:
    """The Gram of unit vectors: in general position, or each plus or minus an axis."""
    rank = int(rng.integers(1, N + 1))
    if rng.random() < 0.5:
        features = np.eye(rank)[rng.integers(rank, size=N)] * rng.choice([-1, 1], size=(N, 1))
    else:
        features = rng.standard_normal((N, rank))
        features = np.trunc(1024 * features / np.linalg.norm(features, axis=1)[:, None]) / 1024
    gram = features @ features.T
    np.fill_diagonal(gram, 1)
    return gram


def random_grams(T: int, N: int, M: int, rng: np.random.Generator) -> Array:
    """Random Grams, of which a few different stacks are spread over the tasks."""
    distinct = rng.integers(min(T, 3)) + 1
    stacks = [[random_gram(N, rng) for _ in range(M)] for _ in range(distinct)]
    return np.resize(stacks, (T, M, N, N))
