"""How the ERC and its bounds change with a size: fitted slopes, and the formulas' rates."""

import math
import statistics
from collections.abc import Mapping, Sequence

import numpy as np

import bounds
from bounds.internal import keywords, rate_of

from .result import CurvePoint, Trend

_LONGEST_RATE = 50  # characters: a longer one has not been simplified, and tells nothing


def slope(x: Sequence[float], y: Sequence[float]) -> float | None:
    """Of the least-squares line of log y on log x, where y is positive and finite."""
    pairs = [(a, b) for a, b in zip(x, y, strict=True) if 0 < b < math.inf]
    if len(pairs) < 2:
        return None
    log_x, log_y = np.log(pairs).T
    return float(statistics.linear_regression(log_x, log_y).slope)


def trends(
    points: Sequence[CurvePoint],
    over: str,
    formulas: Mapping[str, bounds.Bound],
    fixed: Mapping[str, float],
) -> dict[str, Trend]:
    """That of the estimate, as "erc", and of each bound. `fixed` holds the class's exponents."""
    x = [getattr(point, over) for point in points]
    found = {"erc": Trend(slope=slope(x, [point.erc for point in points]))}
    for claim in dict.fromkeys(claim for point in points for claim in point.bounds):
        rate, fitted = None, slope(x, [point.bounds.get(claim, math.nan) for point in points])
        if fitted is not None and (bound := formulas.get(claim)):
            rate = rate_of(bound, over, {a: fixed[a] for a in keywords(bound) if a in fixed})
        text, latex = rate if rate and len(rate[0]) <= _LONGEST_RATE else (None, None)
        found[claim] = Trend(slope=fitted, rate=text, rate_latex=latex)
    return found
