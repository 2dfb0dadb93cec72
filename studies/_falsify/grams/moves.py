"""Changes to an instance: random ones for the ascent, and simplifying ones for shrinking."""

import dataclasses
import itertools
import math
from collections.abc import Iterator

import numpy as np

from .domain import AXES
from .instance import Array, Instance, extremes, random_gram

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
    share, out = 0.5 ** rng.integers(5), grams.copy()
    where = (rng.integers(T) if rng.random() < 0.7 else slice(None), rng.integers(M))
    out[where] = (1 - share) * out[where] + share * target
    # A blend that needs more bits might be rounded out of the cone; the target itself is exact.
    if (out * _GRID % 1).any():
        out[where] = target
    return out


def nudged(exponent: float, rng: np.random.Generator) -> float:
    """An exponent moved a little, evenly in its inverse."""
    inverse = min(max(1 / exponent + rng.normal() * 0.3 * 0.3 ** rng.integers(4), 0), 1)
    return float(f"{1 / inverse:.5g}") if inverse else math.inf


def neighbour(
    instance: Instance, rng: np.random.Generator, *, free: list[str], shrink_diagonal: bool
) -> Instance:
    """The instance with its Grams or one of the `free` symbols changed a little."""
    if rng.random() < 0.45:
        return instance.on(_blended(instance.grams, rng, shrink_diagonal=shrink_diagonal))
    name = free[rng.integers(len(free))]
    value = instance.point[name]
    if name == "R":
        scaled = value * 4.0 ** rng.choice([-3, -1, 1, 3]).item()
        return dataclasses.replace(instance, R=scaled if 0 < scaled < math.inf else value)
    if name in "sr":
        moved = dataclasses.replace(instance, **{name: nudged(value, rng)})  # type: ignore[arg-type]
        return moved.on(moved.grams)
    size = int(value)
    resized = min(max(size + rng.choice([-1, 1, 1, size]), 1), max(_MOST_GROWN[name], size))
    return instance.on(_take(instance.grams, name, np.resize(rng.permutation(size), resized)))


def _complexity(grams: Array) -> tuple[int, ...]:
    T, M, N, _ = grams.shape
    return T * N * M, T * N, T, int((grams % 1 != 0).sum()), int((grams != np.eye(N)).sum())


def _smaller_grams(instance: Instance) -> Iterator[Array]:
    grams, sizes = instance.grams, [int(instance.point[name]) for name in "TNM"]
    options = [
        sorted({size, *(int(a) for a in AXES[name] if a < size)})
        for name, size in zip("TNM", sizes, strict=True)
    ]
    for T, N, M in sorted(itertools.product(*options), key=math.prod):
        yield from extremes(T, N, M)
    for name, size in zip("TNM", sizes, strict=True):
        for dropped in range(size if size > 1 else 0):
            yield _take(grams, name, np.delete(np.arange(size), dropped))
    for index in np.ndindex(grams.shape[:2]):
        for plain in (np.eye(sizes[1]), *(np.round(grams[index] * k) / k for k in (1, 4, 16))):
            # Rounding can leave the cone, so only a clear margin or rank one of signs will do.
            if (
                np.linalg.eigvalsh(plain)[0] > _CLEARLY_POSITIVE
                or (plain == np.outer(plain[0], plain[0])).all()
            ):
                changed = grams.copy()
                changed[index] = plain
                yield changed


def simpler(instance: Instance) -> Iterator[Instance]:
    """Instances that come earlier in one fixed order, so that shrinking ends."""
    for name in "Rsr":
        value = instance.point[name]
        plainer = [*AXES[name], *(float(f"{value:.{digits}g}") for digits in (1, 2, 3, 4))]
        for other in itertools.takewhile(value.__ne__, map(float, plainer)):
            yield dataclasses.replace(instance, **{name: other})  # type: ignore[arg-type]
    complexity = _complexity(instance.grams)
    for candidate in map(instance.on, _smaller_grams(instance)):
        if _complexity(candidate.grams) < complexity:
            yield candidate
