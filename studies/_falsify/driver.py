"""What every search offers, and the driver that runs one and builds its result."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, Generic, TypeVar

from threadpoolctl import threadpool_limits

from .._core.errors import InputError
from .._core.progress import progress
from .claims import StatedClaim
from .examples import Example, StabilityExample
from .result import FalsifyResult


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
    def example(self) -> Example | StabilityExample:
        """Its record for the result."""

    @property
    def ratio(self) -> float:
        """The side that should be smaller, over the other."""
        smaller, larger = self.sides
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
    tried : dict
        How many trials each stage has made so far.
    """

    empty_domain: ClassVar[str]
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


def drive(search: Search[Any]) -> FalsifyResult:
    """Run a search until it refutes the claim or ends, and report what it covered."""
    closest_in_bin: dict[int, Trial] = {}
    ranges: dict[str, tuple[float, float]] = {}
    counterexample = None
    # The instances are so small that more threads would only wait for each other.
    with threadpool_limits(1), progress("Searching", search.budget) as advance:
        for trial in search.trials():
            advance()
            _keep_if_closest(closest_in_bin, trial)
            _widen(ranges, search.symbols_at(trial))
            if trial.refutes:
                counterexample = search.shrink(trial)
                _keep_if_closest(closest_in_bin, counterexample)
                break
    if not closest_in_bin:
        raise InputError(search.empty_domain)

    closest = max(closest_in_bin.values(), key=lambda trial: trial.closeness)
    profile = sorted((trial.position, trial.ratio) for trial in closest_in_bin.values())
    return FalsifyResult(
        options={
            "claim": search.stated.claim_text,
            "where": search.stated.where_text,
            "budget": search.budget,
            **search.options(),
        },
        seed=search.seed,
        tried=sum(search.tried.values()),
        stages=search.tried,
        ranges=ranges,
        counterexample=counterexample.example() if counterexample else None,
        closest=None if counterexample else closest.example(),
        profile=tuple(profile),
    )


def _keep_if_closest(closest_in_bin: dict[int, Trial], trial: Trial) -> None:
    rival = closest_in_bin.get(trial.profile_bin)
    if rival is None or trial.closeness > rival.closeness:
        closest_in_bin[trial.profile_bin] = trial


def _widen(ranges: dict[str, tuple[float, float]], values: dict[str, float]) -> None:
    for name, value in values.items():
        low, high = ranges.get(name, (value, value))
        ranges[name] = (float(min(low, value)), float(max(high, value)))
