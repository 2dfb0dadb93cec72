"""What a job will take at its peak, counted in float64 values before they are allocated."""

import bisect
import math
import os
from collections.abc import Iterable
from dataclasses import dataclass

from rademacher.checks import InputError

_VARIABLE = "MTLBOUNDS_MEMORY_GIB"
_VALUES_PER_GIB = 2**27
_FEWER_ROWS = "keep fewer rows of each task (--rows {} fits)"
SMALLER_MODEL = (
    f"{_FEWER_ROWS}, or from Python approximate the kernel before a linear model, as in "
    "make_pipeline(Nystroem(n_components=200), LinearMultiTaskClassifier(TraceNorm(0.001, 0.001))) "
    "with scikit-learn's Nystroem (LinearMultiTaskRegressor for real labels)"
)
"""The advice for a kernel model that is too large."""

GRAM_SCRATCH = 3.5
"""Matrices beside a task's Grams while they are computed: distances, exponents and masks."""


def limit() -> float:
    """The most values that a job may hold."""
    text = os.environ.get(_VARIABLE) or "8"
    try:
        gib = float(text)
    except ValueError:
        gib = math.nan
    if not gib > 0:
        raise InputError(f"{_VARIABLE} must be a positive number, not {text!r}")
    return gib * _VALUES_PER_GIB


def require(values: float, what: str, advice: str) -> None:
    """Refuse `what` if it needs more values than the limit allows."""
    if values > limit():
        raise _refusal(values, what, advice)


def _refusal(values: float, what: str, advice: str) -> InputError:
    gib = values / _VALUES_PER_GIB
    return InputError(
        f"{what} would take {gib:.3g} GiB, over the limit of {limit() / _VALUES_PER_GIB:g} GiB; "
        f"{advice}, or set {_VARIABLE}={math.ceil(gib)} if the machine has that much"
    )


@dataclass(frozen=True)
class Footprint:
    """The N_t x N_t matrices of a job: those kept for every task, and those of the task in hand.

    Examples
    --------
    >>> Footprint(kept=2, scratch=1).values([10, 20])
    1400
    """

    kept: float
    scratch: float

    @classmethod
    def of_svms(cls, n_kernels: int) -> "Footprint":
        """Packed Grams, their weighted sum and its factor; a free block and its new factor."""
        return cls(n_kernels / 2 + 2, 2)

    def values(self, sizes: Iterable[int]) -> float:
        """The peak for tasks of these sizes."""
        squares = [int(size) ** 2 for size in sizes]
        return self.kept * sum(squares) + self.scratch * max(squares, default=0)

    def check(self, sizes: Iterable[int], *, advice: str = _FEWER_ROWS) -> None:
        """Refuse tasks of these sizes if they do not fit, with the rows that would in `advice`."""
        rows, most = [int(size) for size in sizes], limit()
        if self.values(rows) <= most:
            return
        fitting = bisect.bisect(
            range(1, max(rows)), most, key=lambda n: self.values(min(n, size) for size in rows)
        )
        raise _refusal(
            self.values(rows),
            f"the Gram matrices (tasks: {len(rows):,}, rows in the largest: {max(rows):,}) and "
            "the work on them",
            advice.format(fitting),
        )
