"""The points (T, N, M, R, s, r) to search at, the most promising first."""

import ast
import itertools
import math
from collections.abc import Iterator

import numpy as np

import bounds
from bounds.internal import names, parse, tree
from rademacher import lp

from ..._core.errors import InputError
from ..driver import EmptyDomainError
from ..enumeration import EXPONENTS, RADII
from .conjecture import SYMBOLS, GramConjecture
from .instance import MOST, MOST_WORK, Array, GramInstance, columns, identity

# Each symbol's values, the plainest first.
AXES: dict[str, tuple[float, ...]] = {
    "T": (1, 2, 3, 4, 5, 6, 8, 10, 12, 24, 64, 256),
    "N": (1, 2, 3, 4, 5, 6, 8, 12, 16),
    "M": (1, 2, 3, 4, 6, 8, 32),
    "R": RADII,
    "s": EXPONENTS,
    "r": (1, 2, math.inf, 1.5, 4, 3, 12, 1.25, 1.1, 4 / 3, 64),
}
EMPTY_DOMAIN = (
    "found no point where the condition holds and the claim has a value. The search covers "
    f"s and r in [1, inf], T <= {MOST['T']}, N <= {MOST['N']}, M <= {MOST['M']}, "
    f"T*M*2^N <= {MOST_WORK}"
)
_MOST_POINTS = 20_000_000
_LANDMARK_LOG_WEIGHT = -0.5
_LEAST_ROOM = 1e-9  # a claim this close to the proved bound is that bound, but for rounding


def _comparisons(conjecture: GramConjecture) -> Iterator[ast.Compare]:
    """Those of the condition, and of the bound's cases that hold an equation."""
    roots = []
    if isinstance(conjecture.where, bounds.Condition):
        roots.append(parse(conjecture.where.text, condition=True))
    if isinstance(conjecture.claim, bounds.Bound):
        for case in conjecture.claim.cases:
            if "==" in case.condition:
                roots.append(tree(case.condition, condition=True))
    for root in roots:
        yield from (node for node in ast.walk(root) if isinstance(node, ast.Compare))


def landmarks(comparison: ast.Compare) -> Iterator[tuple[str, float]]:
    """Each symbol with the numbers that it is compared with.

    No grid meets an equation such as s_star == 2*log(T) by chance, so it gives some solutions.
    """
    known = {"T", "M"} if any(isinstance(op, ast.Eq) for op in comparison.ops) else set()
    for side in (comparison.left, *comparison.comparators):
        if names(side) <= known:
            formula = bounds.Formula(ast.unparse(side))
            values = np.unique(formula(T=[[2], [3], [4], [8]], M=[1, 2, 3]))
            for name in sorted(names(comparison) - names(side) - {"inf"}):
                for value in values[np.isfinite(values)].tolist():
                    if not name.endswith("_star"):
                        yield name, value
                    elif value >= 1:
                        yield name.removesuffix("_star"), lp.dual_exponent(value)


def _near(name: str, marks: list[float]) -> list[float]:
    """Values at, beside and between the landmarks of one symbol, as far as they are in range."""
    if name in MOST:
        counts = [round(mark) + step for mark in marks for step in (0, -1, 1)]
        return [count for count in counts if 1 <= count <= MOST[name]]
    beside = [mark * factor for mark in marks for factor in (1, 0.999, 1.001)]
    between = [(low + high) / 2 for low, high in itertools.pairwise(sorted(marks))]
    if name == "R":
        return [radius for radius in beside + between if 0 < radius < math.inf]
    return [exponent for exponent in beside + between if exponent >= 1]


def _axis(name: str, conjecture: GramConjecture) -> dict[float, float]:
    """The values of a symbol, each with the logarithm of its weight."""
    if name in conjecture.fixed:
        return {conjecture.fixed[name]: 0.0}
    decay = {"R": 2.0, "s": 0.7, "r": 0.7}.get(name, 1.0)
    # A count of 1 seldom breaks a claim, so the weights of counts peak at their second value, 2.
    peak = 1 if name in MOST else 0
    axis = {value: -decay * math.log1p(abs(rank - peak)) for rank, value in enumerate(AXES[name])}
    marks = []
    for comparison in _comparisons(conjecture):
        marks += [value for symbol, value in landmarks(comparison) if symbol == name]
    return dict.fromkeys(_near(name, marks), _LANDMARK_LOG_WEIGHT) | axis


def _sample(
    conjecture: GramConjecture, count: int, rng: np.random.Generator
) -> tuple[list[Array], Array]:
    """Distinct admitted points of the grid by their weights, as columns, with their sort keys."""
    axes = [_axis(name, conjecture) for name in SYMBOLS]
    shape = tuple(map(len, axes))
    if math.prod(shape) > _MOST_POINTS:
        raise InputError("the condition holds too many different numbers. Search it in parts")
    values = [np.array(list(axis), dtype=object) for axis in axes]
    grid = dict(zip(SYMBOLS, np.meshgrid(*values, indexing="ij", sparse=True), strict=True))
    inside = np.nonzero(np.broadcast_to(conjecture.admits(grid), shape))
    # The largest sums of a log weight and Gumbel noise are a weighted draw without replacement.
    keys = rng.gumbel(size=len(inside[0]))
    for axis, index in zip(axes, inside, strict=True):
        keys += np.array(list(axis.values()))[index]
    best = np.argsort(-keys)[:count]
    drawn = [column[index[best]] for column, index in zip(values, inside, strict=True)]
    return drawn, keys[best]


def starting_points(
    conjecture: GramConjecture, count: int, rng: np.random.Generator
) -> list[GramInstance]:
    """Up to `count` points of the domain, each with identity Grams.

    Points where the claim lies below the proved trace bound come sooner. That only sets the
    order: none is left out for it, so the trace bound itself can be put to the test.
    """
    values, keys = _sample(conjecture, count, rng)
    starts = [
        GramInstance(identity(T, N, M), float(s), float(r), float(R))
        for T, N, M, R, s, r in zip(*values, strict=True)
    ]
    claimed = conjecture.screen(starts)
    if starts and not np.isfinite(claimed).any():
        conjecture.refuse_overflow(starts[0])
    if np.isnan(claimed).all():
        fixed = "".join(f", {name} = 1" for name in ("T", "M") if name in conjecture.fixed)
        raise EmptyDomainError(EMPTY_DOMAIN + fixed)
    points = columns(starts)
    # The trace bound is proportional to sqrt(R). With that factor outside, it cannot overflow.
    proved = bounds.get("mtlbounds.trace").evaluate(**{**points, "R": 1}) * np.sqrt(points["R"])
    room = np.log(proved / np.clip(claimed, proved / 2, proved * 2))
    work = [start.grams[..., 0, 0].size * (2 ** start.point["N"] + 256) for start in starts]
    # A point comes sooner the further the claim lies below the bound, and later if it is costly.
    keys += 2 * (room > _LEAST_ROOM) + 5 * room - np.log1p(np.divide(work, 2**13))
    return [starts[i] for i in np.argsort(-keys) if not np.isnan(claimed[i])]
