"""The special functions of the catalogue, on arrays. The two inverses round upward."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_KL_MARGIN = 1e-13  # covers the relative rounding error of each term of the relative entropy
_TAIL_MARGIN = 1e-10  # covers the relative error of SciPy's incomplete beta function


def dual(exponent: ArrayLike) -> Floats:
    """The conjugate exponent a / (a - 1), which is inf at 1 and 1 at inf."""
    a = np.asarray(exponent, dtype=float)
    with np.errstate(all="ignore"):
        return np.where(np.isinf(a), 1.0, a / (a - 1))


def gamma(x: ArrayLike) -> Floats:
    """Euler's Gamma function."""
    from scipy import special

    # Gamma overflows a little above 171. SciPy is silent about that, so there we go through
    # NumPy's exponential, whose overflow the callers can catch.
    return np.where(np.greater(x, 171), np.exp(special.gammaln(x)), special.gamma(x))[()]


def kl_inv(mean: ArrayLike, budget: ArrayLike) -> Floats:
    """The largest p with kl(mean || p) <= budget, from above."""
    from scipy.special import xlog1py

    q, c = np.broadcast_arrays(np.asarray(mean, dtype=float), np.asarray(budget, dtype=float))
    low = q
    high = np.ones_like(q)
    with np.errstate(all="ignore"):
        for _ in range(60):
            p = (low + high) / 2
            # Both terms are formed from p - q, so each is accurate relative to its own size.
            loss = xlog1py(1 - q, (p - q) / (1 - p))
            # For a tiny q the quotient overflows, and 745 exceeds ln(p/q) for every float q > 0.
            gain = np.where(q > 1e-300, xlog1py(q, (p - q) / q), q * 745)
            beyond = loss * (1 - _KL_MARGIN) - gain * (1 + _KL_MARGIN) > c
            low = np.where(beyond, low, p)
            high = np.where(beyond, p, high)
    return np.where(np.isnan(q + c), np.nan, high)


def beta_inv(tail: ArrayLike, a: ArrayLike, b: ArrayLike) -> Floats:
    """The point that Beta(a, b) exceeds with probability `tail`, from above; 1 if b is 0."""
    from scipy.special import betaincc

    level, first, second = np.broadcast_arrays(*(np.asarray(x, dtype=float) for x in (tail, a, b)))
    low = np.zeros_like(level)
    high = np.ones_like(level)
    for _ in range(60):
        p = (low + high) / 2
        beyond = (second > 0) & (betaincc(first, second, p) < level * (1 - _TAIL_MARGIN))
        low = np.where(beyond, low, p)
        high = np.where(beyond, p, high)
    return np.where(np.isnan(level + first + second), np.nan, high)
