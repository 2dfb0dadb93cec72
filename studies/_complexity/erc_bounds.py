"""Every bound on the ERC of some data: the formulas of the catalogue, and the class's own."""

import math
from dataclasses import dataclass

import bounds
import rademacher
from rademacher.classes import GroupNorm
from rademacher.internal import HypothesisClass

from .claims import status_of
from .kernel_data import KernelData


@dataclass(frozen=True)
class BoundsAt:
    """The bounds at one point: upper ones and their status there by id, and the lower one."""

    values: dict[str, float]
    statuses: dict[str, str]
    lower: float


class ErcBounds:
    """The bounds for one data set. Its spectra are computed once."""

    def __init__(self, data: KernelData) -> None:
        self._data = data
        applies = isinstance(data.of, GroupNorm) and data.normalised
        self._formulas = bounds.erc_bounds(M=len(data.kernels)) if applies else ()
        # The formulas assume k(x, x) <= 1, and rounding may have put it a little above.
        self._rounding_factor = math.sqrt(max(data.largest_diagonal, 1))

    def at(self, of: HypothesisClass, R: float) -> BoundsAt:
        """A formula appears where it applies, with the smallest task size for N."""
        sizes = self._data.sizes
        point = {"T": len(sizes), "N": min(sizes), "M": len(self._data.kernels), "R": R}
        if isinstance(of, GroupNorm):
            point |= {"s": of.s, "r": of.r}
        values = {}
        statuses = {}
        for formula in self._formulas:
            if formula.applies(**point):
                values[formula.id] = formula.evaluate(**point) * self._rounding_factor
                statuses[formula.id] = str(formula.status_at(**point))
        for claim, value in of.bounds(self._data.embedding, R).items():
            values[claim] = value
            statuses[claim] = status_of(claim)
        return BoundsAt(values, statuses, rademacher.lower_bound(self._data.embedding, of=of, R=R))

    def notes(self) -> tuple[str, ...]:
        """What a reader must know of how the bounds were found."""
        return (*self._formula_notes(), *self._data.notes())

    def _formula_notes(self) -> tuple[str, ...]:
        data = self._data
        if not data.of.certified:
            return (
                f"Each supremum of {data.of} may have a solver's error, so the upper end is not "
                "certified, and there is no confidence limit and no proved upper bound.",
            )
        if not isinstance(data.of, GroupNorm):
            return ()
        if not data.normalised:
            return (
                f"k(x, x) reaches {data.largest_diagonal:.6g}, so the formulas that assume "
                "k(x, x) <= 1, all of Li's among them, are left out.",
            )
        if len(set(data.sizes)) > 1:
            return (f"Task sizes differ: formulas in N get the smallest, N = {min(data.sizes)}.",)
        return ()
