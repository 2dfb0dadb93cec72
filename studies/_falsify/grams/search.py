"""The search over Gram matrices, for Li's classes."""

import itertools
from collections.abc import Iterator

from ..erc_search import Attempt, Search
from .conjecture import SYMBOLS, Conjecture
from .domain import starting_points
from .instance import Instance, extremes, random_grams
from .moves import neighbour, simpler

_MOST_STARTS = 20_000


class GramSearch(Search[Instance]):
    """It starts from the most promising points of the domain."""

    conjecture: Conjecture

    def _starts(self) -> list[Instance]:
        return starting_points(self.conjecture, min(max(self.budget, 1000), _MOST_STARTS), self.rng)

    def _structured(self) -> Iterator[Attempt[Instance] | None]:
        for start in self.starts:
            T, M, N, _ = start.grams.shape
            yield from (self._try(start.on(grams)) for grams in extremes(T, N, M))

    def _random(self) -> Iterator[Attempt[Instance] | None]:
        for start in itertools.cycle(self.starts):
            T, M, N, _ = start.grams.shape
            yield self._try(start.on(random_grams(T, N, M, self.rng)))

    def _neighbour(self, instance: Instance) -> Instance:
        free = [name for name in SYMBOLS if name not in self.conjecture.fixed]
        return neighbour(instance, self.rng, free=free, shrink_diagonal=self.conjecture.reads_grams)

    def _simpler(self, instance: Instance) -> Iterator[Instance]:
        return simpler(instance)
