"""What every search offers, and the driver that runs one and builds its result."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, Generic, TypeVar

from threadpoolctl import threadpool_limits

from .._core.errors import InputError
from .._core.progress import progress
from .claims import StatedClaim
from .examples import AnyExample
from .result import FalsifyResult, LargeCoverage, RatioBySize

# Over the spans that the searches compare, a missing sqrt(log(log(T))) raises the ratio by 14%,
# and most correct rates by less than 4%.
_GROWTH = 1.1


class EmptyDomainError(InputError):
    """No instance of a search lies in the claim's domain."""


def rises(earlier_ratio: float, later_ratio: float) -> bool:
    """Whether a ratio grew so much with a size that it seems unbounded."""
    return later_ratio > _GROWTH * earlier_ratio


def exceeds(value: float, claimed: float, rounding: float) -> bool:
    """Whether a value lies above a claim of either sign by more than this share of the claim."""
    return value > claimed * (1 + math.copysign(rounding, claimed))


class Trial(ABC):
    """One instance of the domain, with the claim and the truth evaluated on it."""

    @property
    @abstractmethod
    def refutes(self) -> bool:
        """Whether the claim certainly fails here, whatever the rounding and the solver's error."""

    @property
    @abstractmethod
    def sides(self) -> tuple[float, float]:
        """The side that the claim says is smaller, and the other."""

    @property
    @abstractmethod
    def position(self) -> float:
        """Its place on the axis of the result's profile."""

    @property
    @abstractmethod
    def profile_bin(self) -> int:
        """Trials in one bin give one point of the profile."""

    @property
    @abstractmethod
    def closeness(self) -> tuple[float, int]:
        """The rounded ratio, then minus the size: of trials that tie, the smallest reads best."""

    @abstractmethod
    def example(self) -> AnyExample:
        """Its record for the result."""

    @property
    def ratio(self) -> float:
        """The side that should be smaller, over the other."""
        return self._ratio_of(*self.sides)

    @property
    def proved_ratio(self) -> float:
        """What the true ratio is at least. Override it if `sides` are not certified ends."""
        return self.ratio

    def _ratio_of(self, smaller: float, larger: float) -> float:
        if larger > 0:
            return smaller / larger
        return math.inf if self.refutes else 0.0


TrialT = TypeVar("TrialT", bound=Trial)


class Search(ABC, Generic[TrialT]):
    """One seeded search of a claim's domain, which makes at most `budget` trials.

    Attributes
    ----------
    empty_domain : str
        The message for a search that makes no trial. It says what the search covers.
    sizes : tuple of str
        The symbols of `symbols_at` against which the result shows the ratio.
    tried : dict
        How many trials each stage has made so far.
    """

    empty_domain: ClassVar[str]
    sizes: tuple[str, ...] = ()
    tried: dict[str, int]

    def __init__(self, stated: StatedClaim, budget: int, seed: int) -> None:
        self.stated = stated
        self.budget = budget
        self.seed = seed

    @abstractmethod
    def trials(self) -> Iterator[TrialT]:
        """The trials, made one at a time."""

    @abstractmethod
    def shrink(self, counterexample: TrialT) -> TrialT:
        """A counterexample that is as simple as the search can make it."""

    @abstractmethod
    def symbols_at(self, trial: TrialT) -> dict[str, float]:
        """The values of the symbols whose ranges the result reports."""

    @abstractmethod
    def options(self) -> dict[str, Any]:
        """What the result records of the class or the model that was searched."""

    def enlarged(self, worst: TrialT) -> Iterator[TrialT]:
        """The worst trial at other sizes, to show how the ratio grows. They cost no budget."""
        return iter(())

    def grid(self) -> LargeCoverage | None:
        """The grid that the search screened before it chose its trials, if it did."""
        return None

    def limits(self) -> tuple[str, ...]:
        """Sentences on what the search left out, where the ranges of the symbols hide it."""
        return ()

    def grows_with(self, ratio_by_size: RatioBySize) -> tuple[str, ...]:
        """The sizes with which the ratio seems unbounded. Small instances cannot tell."""
        return ()


def drive(search: Search[Any]) -> FalsifyResult:
    """Run a search until it refutes the claim or ends, and report what it covered."""
    closest_in_bin: dict[int, Trial] = {}
    ranges: dict[str, tuple[float, float]] = {}
    worst = _WorstRatios(search)
    counterexample = None
    # The instances are so small that more threads would only wait for each other.
    with threadpool_limits(1), progress("Searching", search.budget) as advance:
        for trial in search.trials():
            advance()
            _keep_if_closest(closest_in_bin, trial)
            _widen(ranges, search.symbols_at(trial))
            worst.add(trial)
            if trial.refutes:
                counterexample = search.shrink(trial)
                _keep_if_closest(closest_in_bin, counterexample)
                worst.add(counterexample)
                break
        if worst.trial is None:
            raise EmptyDomainError(search.empty_domain)
        for trial in search.enlarged(worst.trial):
            worst.add(trial)
            if trial.refutes and counterexample is None:
                counterexample = search.shrink(trial)
                worst.add(counterexample)

    closest = max(closest_in_bin.values(), key=lambda trial: trial.closeness)
    profile = sorted((trial.position, trial.ratio) for trial in closest_in_bin.values())
    return FalsifyResult(
        options=common_options(search.stated, search.budget) | search.options(),
        seed=search.seed,
        tried=sum(search.tried.values()),
        stages=search.tried,
        ranges=ranges,
        counterexample=counterexample.example() if counterexample else None,
        closest=None if counterexample else closest.example(),
        profile=tuple(profile),
        worst_ratio=float(worst.trial.proved_ratio),
        worst_at={name: float(value) for name, value in search.symbols_at(worst.trial).items()},
        grows_with=search.grows_with(worst.by_size()),
        ratio_by_size=worst.by_size(),
        large=search.grid(),
        limits=search.limits(),
    )


def common_options(stated: StatedClaim, budget: int) -> dict[str, Any]:
    """What the result of every search records."""
    return {"claim": stated.claim_text, "where": stated.where_text, "budget": budget}


class _WorstRatios:
    """The largest proved ratio so far: of all trials, and of those with each value of a size."""

    def __init__(self, search: Search[Any]) -> None:
        self.trial: Trial | None = None
        self._search = search
        self._at: dict[str, dict[float, float]] = {name: {} for name in search.sizes}

    def add(self, trial: Trial) -> None:
        if self.trial is None or trial.proved_ratio > self.trial.proved_ratio:
            self.trial = trial
        symbols = self._search.symbols_at(trial)
        for name, ratios in self._at.items():
            size = float(symbols[name])
            ratios[size] = max(ratios.get(size, 0.0), float(trial.proved_ratio))

    def by_size(self) -> RatioBySize:
        return {name: tuple(sorted(ratios.items())) for name, ratios in self._at.items()}


def _keep_if_closest(closest_in_bin: dict[int, Trial], trial: Trial) -> None:
    rival = closest_in_bin.get(trial.profile_bin)
    if rival is None or trial.closeness > rival.closeness:
        closest_in_bin[trial.profile_bin] = trial


def _widen(ranges: dict[str, tuple[float, float]], values: dict[str, float]) -> None:
    for name, value in values.items():
        low, high = ranges.get(name, (value, value))
        ranges[name] = (float(min(low, value)), float(max(high, value)))
