"""The search over features, for the classes other than Li's."""

import dataclasses
import itertools
import math
from collections.abc import Iterator

import numpy as np

from ..claims import StatedClaim
from ..driver import EmptyDomainError
from ..enumeration import EXPONENTS, RADII, ErcSearch, nudged
from .conjecture import FeatureConjecture
from .instance import (
    MOST_SIGNS,
    MOST_WIDTH,
    FeatureInstance,
    extreme_rows,
    moved_rows,
    random_rows,
    simpler_rows,
)

_RADII = RADII[:3]
_WIDTHS = (1, 2, 3, 4, 8, 16, MOST_WIDTH)
_PLAIN_EXPONENTS = EXPONENTS[:6]


def _delay(T: int, N: int, d: int, R: float) -> float:
    """The larger it is, the later a start tends to come. Four narrow rows at R = 1 come first."""
    return 0.4 * abs(T * N - 4) + math.log(d) / 2 + 2 * (R != 1)


class FeatureSearch(ErcSearch[FeatureInstance]):
    """It starts from a grid of sizes, classes and radii; small sizes tend to come first."""

    empty_domain = (
        "found no point where the condition holds and the claim has a value. "
        f"The search covers T*N <= {MOST_SIGNS} and d <= {MOST_WIDTH}"
    )
    sizes = ("T", "N", "d")

    def __init__(self, stated: StatedClaim, budget: int, seed: int) -> None:
        super().__init__(stated, budget, seed)
        self.conjecture = FeatureConjecture(stated)
        self.starts = self._starting_points()

    def _starting_points(self) -> list[FeatureInstance]:
        """Up to `budget` points of the domain, each with rows of zeros."""
        grid = []
        radii = _RADII if self.conjecture.names_radius else (1,)
        for T in range(1, MOST_SIGNS + 1):
            sizes = range(1, MOST_SIGNS // T + 1)
            members = self.conjecture.members(T)
            for N, d, of, R in itertools.product(sizes, _WIDTHS, members, radii):
                grid.append(((T, N, d), of, float(R)))
        if not grid and self.conjecture.refusal:
            raise self.conjecture.refusal

        # Sorting with Gumbel noise draws without replacement, with the weights exp(-delay).
        delays = [_delay(*shape, R) for shape, _, R in grid]
        order = np.argsort(delays - self.rng.gumbel(size=len(grid)))
        ordered = (grid[index] for index in order)
        candidates = (FeatureInstance(np.zeros(shape), of, R) for shape, of, R in ordered)
        admitted = filter(self.conjecture.admits, candidates)
        starts = list(itertools.islice(admitted, self.budget))
        if not starts:
            raise EmptyDomainError(self.empty_domain)
        return starts

    def _claimed(self, instance: FeatureInstance) -> float:
        return self.conjecture.claimed(instance)

    def _is_reliable(self, instance: FeatureInstance, claimed: float) -> bool:
        return self.conjecture.is_reliable(instance, claimed)

    def _structured(self) -> Iterator[FeatureInstance]:
        for start in self.starts:
            for rows in extreme_rows(*start.features.shape):
                yield dataclasses.replace(start, features=rows)

    def _random(self) -> Iterator[FeatureInstance]:
        for start in itertools.cycle(self.starts):
            T, N, d = start.features.shape
            yield dataclasses.replace(start, features=random_rows(T, N, d, self.rng))

    def _neighbour(self, instance: FeatureInstance) -> FeatureInstance:
        if self._may_change_exponent(instance) and self.rng.random() < 0.2:
            exponent = nudged(instance.exponent, self.rng)
            return dataclasses.replace(instance, of=instance.of.at(exponent))
        rows = moved_rows(instance.features, self.rng)
        T, N, d = rows.shape
        is_small = T * N <= MOST_SIGNS and d <= MOST_WIDTH
        if is_small and self.conjecture.fits(instance.of, T):
            return dataclasses.replace(instance, features=rows)
        return instance

    def _simpler(self, instance: FeatureInstance) -> Iterator[FeatureInstance]:
        if instance.R != 1:
            yield dataclasses.replace(instance, R=1.0)
        if self._may_change_exponent(instance):
            for exponent in map(float, _PLAIN_EXPONENTS):
                if exponent == instance.exponent:
                    break
                yield dataclasses.replace(instance, of=instance.of.at(exponent))
        for rows in simpler_rows(instance.features):
            if self.conjecture.fits(instance.of, len(rows)):
                yield dataclasses.replace(instance, features=rows)

    def _may_change_exponent(self, instance: FeatureInstance) -> bool:
        return self.conjecture.exponent_is_free and bool(instance.of.exponent)
