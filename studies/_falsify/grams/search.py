"""The search over Gram matrices, for Li's classes."""

import itertools
from collections.abc import Iterator

from ..claims import StatedClaim
from ..enumeration import ErcSearch, ErcTrial
from .conjecture import SYMBOLS, GramConjecture
from .domain import EMPTY_DOMAIN, starting_points
from .instance import GramInstance, extremes, random_grams
from .moves import neighbour, simpler

_FEWEST_STARTS = 1000
_MOST_STARTS = 20_000


class GramSearch(ErcSearch[GramInstance]):
    """It starts from the most promising points of the domain."""

    empty_domain = EMPTY_DOMAIN

    def __init__(self, stated: StatedClaim, budget: int, seed: int) -> None:
        super().__init__(stated, budget, seed)
        self.conjecture = GramConjecture(stated)
        count = min(max(budget, _FEWEST_STARTS), _MOST_STARTS)
        self.starts = starting_points(self.conjecture, count, self.rng)
        self.sizes = tuple(name for name in ("T", "N", "M") if name not in self.conjecture.fixed)
        self._most_other_tasks = 0

    def trials(self) -> Iterator[ErcTrial[GramInstance]]:
        for trial in super().trials():
            self._most_other_tasks = max(self._most_other_tasks, trial.instance.other_tasks)
            yield trial

    def limits(self) -> tuple[str, ...]:
        """`GramInstance.on` gives identity Grams to the tasks that it cannot afford."""
        return (
            f"In those instances at most {self._most_other_tasks} of the tasks had Grams other "
            "than the identity, which is the easiest case.",
        )

    def _claimed(self, instance: GramInstance) -> float:
        return self.conjecture.claimed(instance)

    def _check_counterexample(self, instance: GramInstance) -> None:
        self.conjecture.refuse_overflow(instance)

    def _is_reliable(self, instance: GramInstance, claimed: float) -> bool:
        return self.conjecture.is_reliable(instance, claimed)

    def _structured(self) -> Iterator[GramInstance]:
        for start in self.starts:
            T, M, N, _ = start.grams.shape
            for grams in extremes(T, N, M):
                yield start.on(grams)

    def _random(self) -> Iterator[GramInstance]:
        for start in itertools.cycle(self.starts):
            T, M, N, _ = start.grams.shape
            yield start.on(random_grams(T, N, M, self.rng))

    def _neighbour(self, instance: GramInstance) -> GramInstance:
        free = [name for name in SYMBOLS if name not in self.conjecture.fixed]
        return neighbour(instance, self.rng, free=free, shrink_diagonal=self.conjecture.reads_grams)

    def _simpler(self, instance: GramInstance) -> Iterator[GramInstance]:
        return simpler(instance)
