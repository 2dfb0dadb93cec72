"""Small problems given by their features, for the classes that Grams do not determine."""

import dataclasses
import functools
import itertools
import math
from collections.abc import Iterator

import numpy as np

import rademacher
from rademacher.internal import Array, HypothesisClass

from ..._complexity.sweep import exponent_of

MOST_SIGNS = 12  # T N: all their vectors are enumerated
MOST_WIDTH = 32
_GRID = 1024


@dataclasses.dataclass(frozen=True, eq=False)
class RowInstance:
    """Features of shape (T, N, d) with no row longer than 1, and a class."""

    features: Array
    of: HypothesisClass
    R: float

    @functools.cached_property
    def data(self) -> rademacher.Features:
        return rademacher.Features(list(self.features))

    @property
    def grams(self) -> Array:
        return (self.features @ self.features.swapaxes(1, 2))[:, None]

    @property
    def exponent(self) -> float:
        """That of the class, or 1 if it has none."""
        return exponent_of(self.of) or 1.0

    @property
    def point(self) -> dict[str, float]:
        """The values of the symbols of a claim."""
        T, N, d = self.features.shape
        exponent = {"p": self.exponent} if self.of.exponent else {}
        return {"T": T, "N": N, "d": d, "R": self.R, **exponent}

    @property
    def key(self) -> tuple[object, ...]:
        return (*self.point.values(), repr(self.of), hash(self.features.tobytes()))

    def erc(self) -> rademacher.ExactERC:
        return rademacher.exact_erc(self.data, of=self.of, R=self.R)


def _short(features: Array) -> Array:
    """Rows no longer than 1 as stored, in entries that are short in binary."""
    lengths = np.maximum(np.linalg.norm(features, axis=-1, keepdims=True), 1)
    return np.trunc(_GRID * features / lengths) / _GRID + 0.0


def extreme_rows(T: int, N: int, d: int) -> Iterator[Array]:
    """Axes, then sign vectors: one for all rows, one a task, one a position, and one a row."""
    task, position = np.indices((T, N))
    hadamard = (-1.0) ** np.bitwise_count(np.arange(d)[:, None] & np.arange(d))
    for directions in (np.eye(d), hadamard):
        for index in (0 * task, task, position, task * N + position):
            yield _short(directions[index % d])


def random_rows(T: int, N: int, d: int, rng: np.random.Generator) -> Array:
    """Rows in general position, of low rank, sparse or of signs; tasks may differ in scale."""
    rank = d if rng.random() < 0.6 else rng.integers(1, d + 1)
    features = rng.normal(size=(T, N, rank)) @ rng.normal(size=(rank, d))
    features = np.sign(features) if rng.random() < 0.3 else 8 * features
    if rng.random() < 0.3:
        features *= rng.random(features.shape) < 0.4
    return _short(_short(features) * (rng.random((T, 1, 1)) if rng.random() < 0.2 else 1))


def moved_rows(features: Array, rng: np.random.Generator) -> Array:
    """One row or all of them moved a little, or one size changed by one."""
    if rng.random() < 0.3:
        axis = int(rng.integers(3))
        size = features.shape[axis]
        kept = np.resize(rng.permutation(size), max(size + rng.choice([-1, 1]), 1))
        return _short(features.take(kept, axis=axis))
    step = rng.normal(size=features.shape) * 0.5 ** rng.integers(5)
    rows = features[..., :1]
    chosen = np.arange(rows.size).reshape(rows.shape) == rng.integers(rows.size)
    return _short(features + step * (chosen | (rng.random() < 0.3)))


def simpler_rows(features: Array) -> Iterator[Array]:
    """Features that come earlier in one fixed order, so that shrinking ends."""

    def complexity(values: Array) -> tuple[int, ...]:
        return values.size, int((values % 1 != 0).sum()), int((values % 0.25 != 0).sum())

    shapes = sorted(itertools.product(*(range(1, n + 1) for n in features.shape)), key=math.prod)
    candidates = itertools.chain(
        (rows for shape in shapes for rows in extreme_rows(*shape)),
        (
            np.delete(features, i, axis)
            for axis, size in enumerate(features.shape)
            for i in range(size if size > 1 else 0)
        ),
        (_short(np.round(features * k) / k) for k in (1, 4)),
    )
    return (rows for rows in candidates if complexity(rows) < complexity(features))
