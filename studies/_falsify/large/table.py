"""The ratio of the proved lower bound to the claim, at every point of a grid."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher.internal import Array

from ..examples import Example, nested_tuples
from .conjecture import LargeConjecture, NotCoveredError, with_whole_sizes
from .families import Family

Index = tuple[int, ...]

_MOST_ENTRIES = 2**16  # a larger sample is described, and not written out


@dataclass(frozen=True)
class Entry:
    """One family at one point, where the claim's value is reliable."""

    family: Family
    point: dict[str, Any]
    erc_floor: float
    claimed: float
    ratio: float


class RatioTable:
    """Its first axis runs over the families, and the others over the symbols' values.

    Attributes
    ----------
    axes : dict
        The values of each symbol that occur in the domain.
    ratios : ndarray
        NaN outside the domain, and where the claim's value was found to be unreliable.
    """

    def __init__(self, conjecture: LargeConjecture) -> None:
        self.conjecture = conjecture
        self.families = conjecture.families()
        all_axes = conjecture.axes()
        claimed = np.array(
            [_on_grid(conjecture.claimed(f, _grid(all_axes)), all_axes) for f in self.families]
        )
        inside = ~np.isnan(claimed)
        if not inside.any():
            raise NotCoveredError("no point of their grid lies in the domain")

        # The lower bounds are the costly part, so they get only the values that occur.
        occurring = [_occurring(inside, axis) for axis in range(1, inside.ndim)]
        self.axes = {
            name: values[kept]
            for (name, values), kept in zip(all_axes.items(), occurring, strict=True)
        }
        self._claimed = claimed[np.ix_(np.arange(len(self.families)), *occurring)]
        grid = _grid(self.axes)
        self._floors = np.array([_on_grid(f.erc_floor(grid), self.axes) for f in self.families])
        with np.errstate(all="ignore"):
            self.ratios = np.where(self._claimed <= 0, math.inf, self._floors / self._claimed)
        self.ratios[self._floors == 0] = math.nan  # the family does not exist there

    def worst(self, **held: int) -> Entry | None:
        """The entry with the largest ratio. A keyword holds a symbol at that place of its axis."""
        places = [
            slice(held[name], held[name] + 1) if name in held else slice(None) for name in self.axes
        ]
        part = self.ratios[:, *places]
        offset = np.array([0, *(held.get(name, 0) for name in self.axes)])
        while not np.isnan(part).all():
            # Of ratios that differ only by rounding, the first is at the plainest point.
            first = np.argmax(part >= np.nanmax(part) * (1 - 1e-12))
            entry = self._entry(tuple(offset + np.unravel_index(first, part.shape)))
            if entry:
                return entry
        return None

    def smallest_counterexample(self) -> Entry | None:
        """The entry with the least product of its sizes among those that refute the claim."""
        refuting = np.argwhere(self.ratios > 1)
        products = np.ones(len(refuting))
        for axis, (name, values) in enumerate(self.axes.items(), start=1):
            if name in self.conjecture.sizes:
                products *= values[refuting[:, axis]]
        for index in refuting[np.argsort(products, kind="stable")]:
            entry = self._entry(tuple(index))
            if entry:
                return entry
        return None

    def example(self, entry: Entry) -> Example:
        """The record of an entry, with its data if they are known and small."""
        point = entry.point
        of = self.conjecture.of
        fields = {"M": 1, "s": None, "r": None, "grams": None, **point}
        if of is not None:
            fields["of"] = str(of.at(point["p"]) if of.exponent else of)
        width = max(point["N"] * fields["M"], point.get("d", 1))
        if entry.family.sample and point["T"] * point["N"] * width <= _MOST_ENTRIES:
            sample = entry.family.sample(point)
            if of is None:
                fields["grams"] = nested_tuples(sample)
            else:
                fields["features"] = nested_tuples(sample)
                fields["grams"] = nested_tuples((sample @ sample.swapaxes(1, 2))[:, None])
        return Example(
            **fields,
            erc=entry.erc_floor,
            erc_lower=entry.erc_floor,
            claimed=entry.claimed,
            family=entry.family.name,
        )

    def _entry(self, index: Index) -> Entry | None:
        """None if the condition or the claim's value is unreliable. It then leaves the table."""
        family = self.families[index[0]]
        places = dict(zip(self.axes, index[1:], strict=True))
        point = {name: float(self.axes[name][place]) for name, place in places.items()}
        if not self.conjecture.surely_admits(family, point):
            named = self.conjecture.symbols_of_condition()
            alike = [place if name in named else slice(None) for name, place in places.items()]
            self.ratios[index[0], *alike] = math.nan
            return None
        claimed = float(self._claimed[index])
        if not self.conjecture.is_reliable(family, point, claimed):
            # The same wrong value recurs along every symbol that the claim does not name.
            self.ratios[self._claimed == claimed] = math.nan
            return None
        floor = float(self._floors[index])
        return Entry(family, with_whole_sizes(point), floor, claimed, float(self.ratios[index]))


def _grid(axes: dict[str, Array]) -> dict[str, Array]:
    return dict(zip(axes, np.meshgrid(*axes.values(), indexing="ij", sparse=True), strict=True))


def _on_grid(values: Array, axes: dict[str, Array]) -> Array:
    return np.broadcast_to(values, tuple(map(len, axes.values())))


def _occurring(inside: NDArray[np.bool_], axis: int) -> NDArray[np.intp]:
    """The places along one axis at which some point is inside."""
    others = tuple(other for other in range(inside.ndim) if other != axis)
    return np.flatnonzero(inside.any(axis=others))
