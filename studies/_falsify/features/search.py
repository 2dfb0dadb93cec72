"""The search over features, for the classes other than Li's."""

import dataclasses
import itertools
import math
from collections.abc import Iterator

import numpy as np

from rademacher.internal import Array

from ..._core.errors import InputError
from ..erc_search import Attempt, Search
from ..grams.domain import AXES
from ..grams.moves import nudged
from .conjecture import ClassConjecture
from .instance import (
    MOST_SIGNS,
    MOST_WIDTH,
    RowInstance,
    extreme_rows,
    moved_rows,
    random_rows,
    simpler_rows,
)

NOWHERE = (
    "found no point where the condition holds and the claim has a value. "
    f"The search covers T*N <= {MOST_SIGNS} and d <= {MOST_WIDTH}"
)
_RADII = AXES["R"][:3]
_WIDTHS = (1, 2, 3, 4, 8, 16, MOST_WIDTH)


class RowSearch(Search[RowInstance]):
    """It starts from a grid of sizes, classes and radii; small sizes tend to come first."""

    conjecture: ClassConjecture

    def _starts(self) -> list[RowInstance]:
        members = {T: list(self.conjecture.members(T)) for T in range(1, MOST_SIGNS + 1)}
        grid = [
            ((T, N, d), of, float(R))
            for T, own in members.items()
            for N, d, of, R in itertools.product(
                range(1, MOST_SIGNS // T + 1), _WIDTHS, own, _RADII
            )
        ]
        if not grid and self.conjecture.refusal:
            raise self.conjecture.refusal
        keys = [0.4 * abs(T * N - 4) + math.log(d) / 2 + 2 * (R != 1) for (T, N, d), _, R in grid]
        ordered = (grid[i] for i in np.argsort(keys - self.rng.gumbel(size=len(grid))))
        blank = (RowInstance(np.zeros(shape), of, R) for shape, of, R in ordered)
        starts = list(itertools.islice(filter(self.conjecture.admits, blank), self.budget))
        if not starts:
            raise InputError(NOWHERE)
        return starts

    def _structured(self) -> Iterator[Attempt[RowInstance] | None]:
        for start in self.starts:
            for rows in extreme_rows(*start.features.shape):
                yield self._try(dataclasses.replace(start, features=rows))

    def _random(self) -> Iterator[Attempt[RowInstance] | None]:
        for start in itertools.cycle(self.starts):
            T, N, d = start.features.shape
            yield self._try(dataclasses.replace(start, features=random_rows(T, N, d, self.rng)))

    def _neighbour(self, instance: RowInstance) -> RowInstance:
        if self.conjecture.free and instance.of.exponent and self.rng.random() < 0.2:
            moved = instance.of.at(nudged(instance.exponent, self.rng))
            return dataclasses.replace(instance, of=moved)
        rows = moved_rows(instance.features, self.rng)
        T, N, d = rows.shape
        small = T * N <= MOST_SIGNS and d <= MOST_WIDTH
        return next(self._on(instance, rows), instance) if small else instance

    def _simpler(self, instance: RowInstance) -> Iterator[RowInstance]:
        if instance.R != 1:
            yield dataclasses.replace(instance, R=1.0)
        if self.conjecture.free and instance.of.exponent:
            for p in itertools.takewhile(instance.exponent.__ne__, map(float, AXES["s"][:6])):
                yield dataclasses.replace(instance, of=instance.of.at(p))
        for rows in simpler_rows(instance.features):
            yield from self._on(instance, rows)

    def _on(self, instance: RowInstance, rows: Array) -> Iterator[RowInstance]:
        """The same class on other rows, unless it is made for another number of tasks."""
        if self.conjecture.fits(instance.of, len(rows)):
            yield dataclasses.replace(instance, features=rows)
