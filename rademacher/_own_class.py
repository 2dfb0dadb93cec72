"""The ERC of a user's own class of functions."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ._estimate import Estimate, UnitSummary, join
from ._supremum import ROUNDING
from .checks import InputError, check_count


def erc_of(
    sup: Callable[[list[NDArray[np.float64]]], float],
    sizes: Sequence[int],
    *,
    draws: int = 10_000,
    seed: int = 0,
    ceiling: float = math.inf,
) -> Estimate:
    """Estimate the ERC of any class from independent draws, given its supremum for given signs.

    Parameters
    ----------
    sup : callable
        Gets a list with one vector c_t per task: the signs, already multiplied by their weight
        2 / (T N_t). Returns the supremum over the class of sum_t sum_i c_ti f_t(x_ti).
    sizes : list of int
        The number of rows of each task.
    draws, seed : int
    ceiling : float, optional
        A number that `sup` never exceeds, which `Estimate.confidence_limit` needs. It is 2b for
        functions bounded by b.

    Examples
    --------
    All functions into [-1, 1] follow any signs:

    >>> everything = lambda signs: sum(abs(task).sum() for task in signs)
    >>> round(erc_of(everything, [3, 5], draws=10).value, 12)
    2.0
    """
    counts = [check_count("a task's size", size) for size in sizes]
    if not counts:
        raise InputError("sizes must list at least one task")
    draws = check_count("draws", draws, least=2)
    generator = np.random.default_rng(check_count("seed", seed, least=0))
    weights = np.repeat([2 / (len(counts) * size) for size in counts], counts)
    borders = np.cumsum(counts)[:-1]
    values = np.empty(draws)
    for d in range(draws):
        signs = np.where(generator.random(len(weights)) < 0.5, weights, -weights)
        values[d] = value = float(sup(np.split(signs, borders)))
        if not math.isfinite(value):
            raise InputError(f"sup returned {value} on draw {d}: the class must be bounded")
        if not value <= ceiling + ROUNDING * abs(ceiling):
            raise InputError(f"sup returned {value} on draw {d}, above the ceiling {ceiling}")
    return join([UnitSummary.of(values, values)], draws=draws, unit_ceiling=float(ceiling))
