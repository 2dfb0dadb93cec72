"""Small problems given by their features, for the classes that Grams do not determine."""

import dataclasses
import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

import rademacher
from rademacher.internal import Array, HypothesisClass

from ..._complexity.sweep import exponent_of
from ..examples import nested_tuples

MOST_SIGNS = 12  # T N: all their vectors are enumerated
MOST_WIDTH = 32
_GRID = 1024


@dataclasses.dataclass(frozen=True, eq=False)
class FeatureInstance:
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

    def example_fields(self) -> dict[str, Any]:
        return {
            "s": None,
            "r": None,
            "of": str(self.of),
            "p": self.point.get("p"),
            "features": nested_tuples(self.features),
        }


def _short(features: Array) -> Array:
    """Rows no longer than 1 as stored, with entries of few binary digits."""
    lengths = np.maximum(np.linalg.norm(features, axis=-1, keepdims=True), 1)
    return np.trunc(_GRID * features / lengths) / _GRID + 0.0


def extreme_rows(T: int, N: int, d: int) -> Iterator[Array]:
    """Rows along the axes, and then along sign vectors.

    All rows share one direction; or each task has its own, or each position in a task, or each row.
    """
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
    task_scales = rng.random((T, 1, 1)) if rng.random() < 0.2 else 1
    return _short(_short(features) * task_scales)


def moved_rows(features: Array, rng: np.random.Generator) -> Array:
    """One row or all of them moved a little, or one size changed by one."""
    if rng.random() < 0.3:
        axis = int(rng.integers(3))
        size = features.shape[axis]
        order = rng.permutation(size)
        new_size = max(size + rng.choice([-1, 1]), 1)
        kept = np.resize(order, new_size)
        return _short(features.take(kept, axis=axis))
    step = rng.normal(size=features.shape) * 0.5 ** rng.integers(5)
    T, N, _ = features.shape
    is_chosen = np.arange(T * N).reshape(T, N, 1) == rng.integers(T * N)
    moves_all = rng.random() < 0.3
    return _short(features + step * (is_chosen | moves_all))


def _complexity(features: Array) -> tuple[int, ...]:
    """The order of simplicity: by size, then by how many entries are hard to read."""
    fractions = int((features % 1 != 0).sum())
    finer_than_quarters = int((features % 0.25 != 0).sum())
    return features.size, fractions, finer_than_quarters


def _smaller_rows(features: Array) -> Iterator[Array]:
    """Extremes of no larger size, then one task, row or feature less, then rounded entries."""
    shapes = itertools.product(*(range(1, size + 1) for size in features.shape))
    for shape in sorted(shapes, key=math.prod):
        yield from extreme_rows(*shape)
    for axis, size in enumerate(features.shape):
        if size > 1:
            for dropped in range(size):
                yield np.delete(features, dropped, axis)
    for steps in (1, 4):
        yield _short(np.round(features * steps) / steps)


def simpler_rows(features: Array) -> Iterator[Array]:
    """Features that come earlier in one fixed order, so that shrinking ends."""
    complexity = _complexity(features)
    return (rows for rows in _smaller_rows(features) if _complexity(rows) < complexity)
