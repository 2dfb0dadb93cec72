"""Changes to an instance: random ones for the ascent, and simplifying ones for shrinking."""

import dataclasses
import itertools
import math
from collections.abc import Iterator

import numpy as np

from ..enumeration import nudged
from .domain import AXES
from .instance import Array, GramInstance, extremes, random_gram

_GRAM_AXES = {"T": (0,), "M": (1,), "N": (2, 3)}
_MOST_GROWN = {"T": 64, "N": 10, "M": 16}
_GRID = 2.0**40
_CLEARLY_POSITIVE = 1e-9  # an eigenvalue far above the rounding error of eigvalsh


def _take(grams: Array, name: str, index: Array) -> Array:
    for axis in _GRAM_AXES[name]:
        grams = grams.take(index.astype(int), axis=axis)
    return grams


def _blended(grams: Array, rng: np.random.Generator, *, shrink_diagonal: bool) -> Array:
    """One kernel of one task, or of all, moved part of the way to another Gram."""
    T, M, N, _ = grams.shape
    target = np.eye(N) if rng.random() < 0.2 else random_gram(N, rng)
    if shrink_diagonal and rng.random() < 0.3:
        kept = rng.integers(2, size=N)
        target *= np.outer(kept, kept)
    share = 0.5 ** rng.integers(5)
    tasks = rng.integers(T) if rng.random() < 0.7 else slice(None)
    kernel = rng.integers(M)
    blended = grams.copy()
    blended[tasks, kernel] = (1 - share) * grams[tasks, kernel] + share * target
    # With more binary digits, rounding could make the blend indefinite. The target is exact.
    if (blended * _GRID % 1).any():
        blended[tasks, kernel] = target
    return blended


def neighbour(
    instance: GramInstance, rng: np.random.Generator, *, free: list[str], shrink_diagonal: bool
) -> GramInstance:
    """The instance with its Grams or one of the `free` symbols changed a little."""
    if rng.random() < 0.45:
        return instance.on(_blended(instance.grams, rng, shrink_diagonal=shrink_diagonal))
    name = free[rng.integers(len(free))]
    value = instance.point[name]
    if name == "R":
        scaled = value * 4.0 ** rng.choice([-3, -1, 1, 3]).item()
        return dataclasses.replace(instance, R=scaled if 0 < scaled < math.inf else value)
    if name in ("s", "r"):
        moved = dataclasses.replace(instance, **{name: nudged(value, rng)})  # type: ignore[arg-type]
        return moved.on(moved.grams)
    size = int(value)
    change = rng.choice([-1, 1, 1, size])
    largest = max(_MOST_GROWN[name], size)
    new_size = min(max(size + change, 1), largest)
    kept = np.resize(rng.permutation(size), new_size)
    return instance.on(_take(instance.grams, name, kept))


def _complexity(grams: Array) -> tuple[int, ...]:
    """The order of simplicity: by size, then by how many entries are hard to read."""
    T, M, N, _ = grams.shape
    fractions = int((grams % 1 != 0).sum())
    unlike_identity = int((grams != np.eye(N)).sum())
    return T * N * M, T * N, T, fractions, unlike_identity


def _is_surely_a_gram(matrix: Array) -> bool:
    """Rounding can make a Gram indefinite, so it must be clearly definite, or exactly v v'."""
    if np.linalg.eigvalsh(matrix)[0] > _CLEARLY_POSITIVE:
        return True
    return bool((matrix == np.outer(matrix[0], matrix[0])).all())


def _smaller_grams(instance: GramInstance) -> Iterator[Array]:
    """Extremes of no larger size, then one task, point or kernel less, then one Gram rounded."""
    grams = instance.grams
    sizes = {name: int(instance.point[name]) for name in ("T", "N", "M")}
    options = []
    for name, size in sizes.items():
        smaller = [int(value) for value in AXES[name] if value < size]
        options.append([*smaller, size])
    for T, N, M in sorted(itertools.product(*options), key=math.prod):
        yield from extremes(T, N, M)
    for name, size in sizes.items():
        if size > 1:
            for dropped in range(size):
                yield _take(grams, name, np.delete(np.arange(size), dropped))
    for index in np.ndindex(grams.shape[:2]):
        rounded = [np.round(grams[index] * steps) / steps for steps in (1, 4, 16)]
        for plain in filter(_is_surely_a_gram, [np.eye(sizes["N"]), *rounded]):
            changed = grams.copy()
            changed[index] = plain
            yield changed


def simpler(instance: GramInstance) -> Iterator[GramInstance]:
    """Instances that come earlier in one fixed order, so that shrinking ends."""
    for name in ("R", "s", "r"):
        value = instance.point[name]
        rounded = [float(f"{value:.{digits}g}") for digits in (1, 2, 3, 4)]
        for plainer in map(float, [*AXES[name], *rounded]):
            if plainer == value:
                break
            yield dataclasses.replace(instance, **{name: plainer})  # type: ignore[arg-type]
    complexity = _complexity(instance.grams)
    for candidate in map(instance.on, _smaller_grams(instance)):
        if _complexity(candidate.grams) < complexity:
            yield candidate
