"""The law of the number B of fresh points: binomial, with n trials and the probability p."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainc, betaincc

Run = tuple[int, int]  # the whole numbers from the first to the second


def at_most(count: ArrayLike, n: ArrayLike, p: ArrayLike) -> Any:
    """P(B <= count), with a small relative error however small it is."""
    count = np.asarray(count, dtype=float)
    inside = betaincc(count + 1, n - count, p)
    return np.where(count < 0, 0.0, np.where(count >= n, 1.0, inside))


def between(run: Run, n: int, p: float) -> float:
    """The probability of a run, as a difference of the two tails that are small."""
    first, last = run
    if first <= n * p:
        return float(at_most(last, n, p) - at_most(first - 1, n, p))
    beyond = betainc(last + 1, n - last, p) if last < n else 0.0
    return float(betainc(first, n - first + 1, p) - beyond)


def quantile(level: ArrayLike, n: ArrayLike, p: ArrayLike) -> NDArray[np.float64]:
    """The least count with P(B <= count) > level, by bisection."""
    level, n, p = np.broadcast_arrays(level, n, p)
    low = np.full(n.shape, -1.0)
    high = n.astype(float)
    while (high - low > 1).any():
        middle = (low + high) // 2
        is_enough = at_most(middle, n, p) > level
        high = np.where(is_enough, middle, high)
        low = np.where(is_enough, low, middle)
    return high


def possible_counts(n: int, p: float) -> Run:
    """The counts outside which, by Bernstein's inequality, the mass is below any float64."""
    if p == 1:
        return n, n
    reach = 40 * math.sqrt(n * p * (1 - p)) + 800
    return max(0, math.floor(n * p - reach)), min(n, math.ceil(n * p + reach))


def runs(first: int, chosen: NDArray[np.bool_]) -> tuple[Run, ...]:
    """The runs of chosen counts, where ``chosen[0]`` stands for the count `first`."""
    changes = first + np.flatnonzero(np.diff(chosen, prepend=False, append=False))
    return tuple((int(start), int(stop) - 1) for start, stop in changes.reshape(-1, 2))
