"""A lower bound on the mean l_p norm of a vector of independent sums of signs."""

import functools
import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rademacher.internal import Array

MOST_SIGNS = 2**40  # up to here the binomial probabilities are far more exact than we need
_MOST_FOR_LOG_GAMMA = 2**14  # beyond, a difference of log-gammas loses too many digits
_CELLS = 128
_REACH = 6  # in units of sqrt(n), or 12 standard deviations: not one of 2^80 copies lies beyond
# Outside these exponents the integral loses digits, and one of the two simple bounds is close.
_INTEGRAL_EXPONENTS = (1.001, 1e4)


def mean_norm_floor(signs: ArrayLike, copies: ArrayLike, p: ArrayLike) -> Array:
    """A lower bound on E ||X||_p, where X holds independent `copies` of a sum of `signs` signs.

    The arguments broadcast.

    Examples
    --------
    >>> mean_norm_floor(2, 2, [1, 2, math.inf]).round(3)
    array([2.   , 1.707, 1.5  ])
    """
    # Powers that overflow and logarithms of 0 have the right limits in the formulas below.
    with np.errstate(over="ignore", divide="ignore"):
        return np.vectorize(_floor, otypes=[float])(signs, copies, p)


@functools.lru_cache(maxsize=2**16)
def _floor(signs: float, copies: float, p: float) -> float:
    tails, masses, means = _cells(int(signs))
    norm_of_means = copies ** (1 / p) * (masses @ means)
    mean_maximum = np.diff(means, prepend=0) @ _at_least_once(tails, copies)
    simple = max(norm_of_means, mean_maximum)
    low, high = _INTEGRAL_EXPONENTS
    if copies == 1 or not low < p < high:
        return float(simple)
    return float(max(simple, _integral(masses, means, copies, p)))


@functools.lru_cache(maxsize=1024)
def _cells(signs: int) -> tuple[Array, Array, Array]:
    """Cells of the positive values of |S|: the mass from each on, its own mass, and its mean."""
    first = signs // 2 + 1
    last = min(first + math.ceil(_REACH * math.sqrt(signs)), signs)
    heads = np.unique(np.linspace(first, last, _CELLS).round())
    tails = 2 * special.betainc(heads, signs - heads + 1, 0.5)
    tail_moments = 2 * heads * np.exp(_log_probability(heads, signs))
    masses = -np.diff(tails, append=0)
    return tails, masses, -np.diff(tail_moments, append=0) / masses


def _log_probability(heads: Array, signs: int) -> Array:
    """log P(B = heads) for fair coins. Importing scipy.stats for it would slow the command."""
    others = signs - heads
    if signs <= _MOST_FOR_LOG_GAMMA:
        log_ways = math.lgamma(signs + 1) - special.gammaln(heads + 1) - special.gammaln(others + 1)
        return log_ways - signs * math.log(2)
    # Stirling's series, with its huge terms cancelled by hand. The next term is below 1e-14.
    excess = (heads - others) / signs
    divergence = np.log1p(-(excess**2)) / 2 + excess * np.arctanh(excess)
    correction = (1 / signs - 1 / heads - 1 / others) / 12
    return np.log(signs / (2 * np.pi * heads * others)) / 2 - signs * divergence + correction


def _at_least_once(probability: Array, copies: float) -> Array:
    """1 - (1 - probability)^copies, without cancellation."""
    return -np.expm1(copies * np.log1p(-np.minimum(probability, 1)))


def _integral(masses: Array, means: Array, copies: float, p: float) -> float:
    """The mean norm is the integral of g over Gamma(1 - 1/p), and g lies above its chords."""
    largest = means[-1]  # it is factored out, so that no power overflows
    typical_norm = largest * (copies * (masses @ (means / largest) ** p)) ** (1 / p)
    below = np.arange(1, 129) / 128
    above = np.exp(np.arange(1, 65) / (8 * p))
    nodes = typical_norm * np.concatenate([below, above])
    powers = np.exp(p * (np.log(means) - np.log(nodes)[:, None]))
    g = _at_least_once(-np.expm1(-powers) @ masses, copies)

    start = nodes[:-1]
    width = np.diff(nodes)
    log_ratio = np.log(start / nodes[1:])
    under_power = -start * np.expm1((p - 1) * log_ratio) / (p - 1)
    under_chord = (under_power - width * np.exp(p * log_ratio)) / -np.expm1(p * log_ratio)
    pieces = g[1:] * width + (g[:-1] - g[1:]) * under_chord
    ends = nodes[0] * g[0] + nodes[-1] * g[-1] / (p - 1)
    return float((pieces.sum() + ends) / math.gamma(1 - 1 / p))
