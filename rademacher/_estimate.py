"""A Monte Carlo estimate, its standard error and its confidence limit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ._supremum import CONCAVE_TOL, ROUNDING
from .checks import InputError, check_probability

_STAKES = 0.5 ** np.arange(8)


def betting_limit(values: NDArray[np.float64], ceiling: float, delta: float) -> float:
    """An upper confidence limit for the common mean of independent values that are <= `ceiling`.

    For a stake c in (0, 1], the wealth prod(1 + c (m - value) / (ceiling - m)) is non-negative and
    has mean 1 at the true mean m. So has its average over the stakes, which by Markov's inequality
    reaches 1 / delta with probability at most delta. The wealth grows with m and falls with each
    value, so upper ends may stand in for the values.
    """
    values = np.minimum(values, ceiling)
    low, high = float(values.mean()), ceiling
    for _ in range(40):
        middle = (low + high) / 2
        if not low < middle < high:
            break
        gains = np.maximum((middle - values) / (ceiling - middle), -1)
        with np.errstate(divide="ignore"):
            wealth = np.logaddexp.reduce([np.log1p(stake * gains).sum() for stake in _STAKES])
        if wealth >= math.log(len(_STAKES) / delta):
            high = middle
        else:
            low = middle
    return high


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """A Monte Carlo estimate of an ERC.

    Attributes
    ----------
    value : float
        The mean over the draws of the supremum that was attained.
    upper : float
        The mean of the certified upper ends. The mean of the true suprema is in [value, upper].
    stderr : float
        The standard error of `value`, from the independent units.
    draws : int
        Sign vectors used.
    units : int
        Independent units among them: the draws themselves, or Walsh blocks.
    certified : bool
        False where a supremum may be a solver's answer. `upper` is then not certified, and there is
        no confidence limit.
    """

    value: float
    upper: float
    stderr: float
    draws: int
    units: int
    certified: bool = True
    _upper_ends: tuple[NDArray[np.float64], ...] = field(repr=False, compare=False)
    _unit_ceiling: float = field(repr=False)
    _mean_ceiling: float = field(default=math.inf, repr=False)
    _rounding: float = field(default=0.0, repr=False)
    _bracket: float = field(default=0.0, repr=False)
    _bracket_failure: float = field(default=0.0, repr=False)

    def confidence_limit(self, delta: float = 0.05) -> float:
        """A number that the ERC exceeds with probability at most `delta`, at any sample size.

        It counts the independent units only, so ``sampler="iid"`` gives a far closer limit.
        """
        delta = check_probability("delta", delta)
        if not self.certified:
            raise InputError(
                "the supremum is not certified, so a confidence limit cannot rest on it: use "
                "interval(), which is approximate. A class whose dual_norm is a closed form, "
                "without a solver, may set certified = True"
            )
        if self._unit_ceiling == math.inf:
            raise InputError("a confidence limit needs a bound on the supremum: pass `ceiling`")
        if delta <= self._bracket_failure:
            return self._mean_ceiling
        values = np.concatenate(self._upper_ends)
        limit = betting_limit(values, self._unit_ceiling, delta - self._bracket_failure)
        return min(limit + self._rounding + self._bracket, self._mean_ceiling)

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """Student's two-sided interval. It is approximate, unlike `confidence_limit`."""
        from scipy.special import stdtrit

        tail = (1 + check_probability("level", level)) / 2
        reach = float(stdtrit(self.units - 1, tail)) * self.stderr + self._bracket
        return self.value - reach, self.upper + reach


@dataclass(frozen=True)
class UnitSummary:
    """Some independent units: the mean and the spread of their values, and their upper ends."""

    mean: float
    spread: float
    upper_ends: NDArray[np.float64]

    @classmethod
    def of(cls, values: NDArray[np.float64], upper_ends: NDArray[np.float64]) -> "UnitSummary":
        mean = float(values.mean())
        return cls(mean, _length(values - mean), upper_ends)


def _length(values: NDArray[np.float64]) -> float:
    scale = float(np.abs(values).max()) or 1.0
    return scale * float(np.linalg.norm(values / scale))


def join(
    parts: Sequence[UnitSummary],
    *,
    draws: int,
    unit_ceiling: float,
    certified: bool = True,
    **certain: float,
) -> Estimate:
    """The estimate from all units. `certain` may give the other private fields of `Estimate`."""
    counts = np.array([len(part.upper_ends) for part in parts])
    means, spreads = np.array([(part.mean, part.spread) for part in parts]).T
    units = int(counts.sum())
    value = float(counts @ means) / units
    upper = sum(float(part.upper_ends.sum()) for part in parts) / units
    spread = _length(np.append(spreads, np.sqrt(counts) * (means - value)))
    # Where the blocks cover a tiny input whole, the solver's tolerance is all the error left.
    solver = min(upper - value - 2 * ROUNDING * abs(value), CONCAVE_TOL * abs(value))
    return Estimate(
        value=value,
        upper=max(upper, value),
        stderr=max(spread / math.sqrt(units * (units - 1)), solver),
        draws=draws,
        units=units,
        certified=certified,
        _upper_ends=tuple(part.upper_ends for part in parts),
        _unit_ceiling=unit_ceiling,
        **certain,
    )
