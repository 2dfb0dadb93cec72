"""Structured extremes, then random data, then local ascent; and shrinking of what is found."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

import rademacher

from .features.instance import RowInstance
from .grams.instance import Instance

Problem = TypeVar("Problem", Instance, RowInstance)

_ROUNDING = 1e-12  # of the claim's own value, so that an attained bound stands
_LEAST_GAIN = 1e-9  # of the ratio: the enumeration's tolerance could explain a smaller one
_SHARES = {"structured": 0.45, "random": 0.6, "ascent": 1.0}
_SHRINK_BUDGET = 3000
_CLIMB = 40
_MOST_MISSES = 500


@dataclass(frozen=True)
class Attempt(Generic[Problem]):
    """An instance of the domain, with both sides of the claim, which may be a `lower` bound."""

    instance: Problem
    erc: rademacher.ExactERC
    claimed: float
    lower: bool

    @property
    def refutes(self) -> bool:
        if self.lower:
            return self.erc.upper < self.claimed * (1 - _ROUNDING)
        return self.erc.lower > self.claimed * (1 + math.copysign(_ROUNDING, self.claimed))

    @property
    def ratio(self) -> float:
        """The side that should be smaller over the other."""
        sides = self.erc.value, self.claimed
        smaller, larger = sides[::-1] if self.lower else sides
        if larger > 0:
            return smaller / larger
        return math.inf if self.refutes else 0.0


class Search(ABC, Generic[Problem]):
    """One seeded search, which remembers what it has tried."""

    def __init__(self, conjecture: Any, budget: int, seed: int) -> None:
        self.conjecture, self.budget = conjecture, budget
        self.rng = np.random.default_rng(seed)
        self.starts: list[Problem] = self._starts()
        self.tried = dict.fromkeys(_SHARES, 0)
        self._seen: set[tuple[object, ...]] = set()
        self._best: dict[tuple[object, ...], Attempt[Problem]] = {}

    def trials(self) -> Iterator[Attempt[Problem]]:
        """Distinct trials, until the budget is spent or nothing new turns up."""
        stages = {"structured": self._structured, "random": self._random, "ascent": self._ascent}
        for stage, trials in stages.items():
            room = math.ceil(_SHARES[stage] * self.budget) - sum(self.tried.values())
            misses = 0
            for trial in trials() if room > 0 else ():
                misses = misses + 1 if trial is None else 0
                if trial is not None:
                    self.tried[stage] += 1
                    yield trial
                if self.tried[stage] == room or misses == _MOST_MISSES:
                    break

    def shrink(self, found: Attempt[Problem]) -> Attempt[Problem]:
        """The simplest counterexample that steps of `simpler` lead to."""
        self._seen.clear()
        while True:
            for candidate in self._simpler(found.instance):
                if len(self._seen) > _SHRINK_BUDGET:
                    return found
                if (trial := self._try(candidate)) and trial.refutes:
                    found = trial
                    break
            else:
                return found

    def _try(self, instance: Problem) -> Attempt[Problem] | None:
        """None for an instance that was tried before or lies outside the domain."""
        if instance.key in self._seen or math.isnan(claimed := self.conjecture.claimed(instance)):
            return None
        self._seen.add(instance.key)
        trial = Attempt(instance, instance.erc(), claimed, self.conjecture.lower)
        if trial.refutes:
            self.conjecture.refuse_overflow(instance)
        # One champion per region, or the ascent would never leave a place where the claim is tight.
        T, M, N, _ = instance.grams.shape
        region = (T, M > 1, N > 1, round(4 / instance.exponent))
        if region not in self._best or trial.ratio > self._best[region].ratio:
            self._best[region] = trial
        return trial

    @abstractmethod
    def _starts(self) -> list[Problem]: ...

    @abstractmethod
    def _structured(self) -> Iterator[Attempt[Problem] | None]: ...

    @abstractmethod
    def _random(self) -> Iterator[Attempt[Problem] | None]: ...

    @abstractmethod
    def _neighbour(self, instance: Problem) -> Problem: ...

    @abstractmethod
    def _simpler(self, instance: Problem) -> Iterator[Problem]:
        """Instances that come earlier in one fixed order, so that shrinking ends."""

    def _ascent(self) -> Iterator[Attempt[Problem] | None]:
        while self._best:
            champions = sorted(self._best.values(), key=lambda trial: -trial.ratio)
            current = champions[int(len(champions) * self.rng.random() ** 2)]
            for _ in range(_CLIMB):
                yield (trial := self._try(self._neighbour(current.instance)))
                if trial and trial.ratio > current.ratio * (1 + _LEAST_GAIN):
                    current = trial
