"""What the searches over Grams and over features share: both enumerate the ERC of small instances.

They try extreme data, then random data, and then climb from the closest trials so far.
"""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

import bounds
import rademacher
from bounds.internal import needed
from rademacher.internal import Array

from .claims import StatedClaim
from .computed import Computed
from .driver import Search, Trial, exceeds
from .examples import Example, nested_tuples

# The values to try, the plainest first.
RADII = (1, 4, 1 / 4, 1024, 1 / 1024)
EXPONENTS = (1, math.inf, 2, 1.5, 4, 3, 1.25, 8, 1.1, 32, 1.75, 1.02, 4 / 3, 2.5, 256)

_ROUNDING = 1e-12  # the claim's own relative error: a bound that is attained must not be refuted
_LEAST_GAIN = 1e-9  # the enumeration's tolerance could explain a smaller rise of the ratio
_PROFILE_BINS = 16
# The share of the budget that has been spent when each stage ends.
_SPENT_AFTER = {"structured": 0.45, "random": 0.6, "ascent": 1.0}
_MOST_SHRINKS = 3000
_STEPS_PER_CLIMB = 40
_MOST_MISSES = 500  # a stage ends after so many proposals in a row that give no new trial


class ErcInstance(Protocol):
    """Data and a class, small enough to enumerate every sign vector."""

    @property
    def grams(self) -> Array:
        """Of shape (T, M, N, N)."""

    @property
    def point(self) -> dict[str, float]:
        """The values of the symbols of a claim."""

    @property
    def exponent(self) -> float:
        """That of the class."""

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for instances that are the same."""

    def erc(self) -> rademacher.ExactERC:
        """The ERC, with its certified ends."""

    def example_fields(self) -> dict[str, Any]:
        """The fields of an `Example` that depend on the kind of class."""


InstanceT = TypeVar("InstanceT", bound=ErcInstance)


def nudged(exponent: float, rng: np.random.Generator) -> float:
    """An exponent moved a little. The step is in its inverse, so that it can reach infinity."""
    step = rng.normal() * 0.3 * 0.3 ** rng.integers(4)
    inverse = min(max(1 / exponent + step, 0), 1)
    if inverse == 0:
        return math.inf
    return float(f"{1 / inverse:.5g}")


def names_radius(claim: Any, where: Any) -> bool:
    """Whether a statement depends on R. If not, it can only be meant for R = 1."""

    def names_it(part: Any) -> bool:
        if isinstance(part, bounds.Bound):
            return "R" in needed(part)
        return isinstance(part, Computed) or "R" in part.symbols

    return any(names_it(part) for part in (claim, where) if part is not None)


def erc_options(stated: StatedClaim) -> dict[str, Any]:
    """What the result records of a claim on the ERC."""
    return {"of": None if stated.of is None else str(stated.of), "lower": stated.is_lower_bound}


@dataclass(frozen=True)
class ErcTrial(Trial, Generic[InstanceT]):
    """An instance with its ERC, and the upper or lower bound that is claimed for it."""

    instance: InstanceT
    erc: rademacher.ExactERC
    claimed: float
    is_lower_bound: bool

    @property
    def refutes(self) -> bool:
        if self.is_lower_bound:
            return self.erc.upper < self.claimed * (1 - _ROUNDING)
        return exceeds(self.erc.lower, self.claimed, _ROUNDING)

    @property
    def sides(self) -> tuple[float, float]:
        if self.is_lower_bound:
            return self.claimed, self.erc.value
        return self.erc.value, self.claimed

    @property
    def proved_ratio(self) -> float:
        if self.is_lower_bound:
            return self._ratio_of(self.claimed, self.erc.upper)
        return self._ratio_of(self.erc.lower, self.claimed)

    @property
    def position(self) -> float:
        return self.instance.exponent

    @property
    def profile_bin(self) -> int:
        return round(_PROFILE_BINS / self.instance.exponent)

    @property
    def closeness(self) -> tuple[float, int]:
        return round(self.ratio, 9), -self.instance.grams.size

    @property
    def region(self) -> tuple[int, bool, bool, int]:
        """A coarse part of the domain. The ascent starts from the closest trial of each.

        From the closest trial of all, it would never leave a place where the claim is tight.
        """
        T, M, N, _ = self.instance.grams.shape
        return T, M > 1, N > 1, round(4 / self.instance.exponent)

    def example(self) -> Example:
        T, M, N, _ = self.instance.grams.shape
        return Example(
            T=T,
            N=N,
            M=M,
            R=self.instance.point["R"],
            grams=nested_tuples(self.instance.grams),
            erc=self.erc.value,
            erc_lower=self.erc.lower,
            erc_upper=self.erc.upper,
            claimed=self.claimed,
            **self.instance.example_fields(),
        )


class ErcSearch(Search[ErcTrial[InstanceT]]):
    """A search that makes no trial twice. A subclass proposes the instances."""

    def __init__(self, stated: StatedClaim, budget: int, seed: int) -> None:
        super().__init__(stated, budget, seed)
        self.rng = np.random.default_rng(seed)
        self.tried = dict.fromkeys(_SPENT_AFTER, 0)
        self._seen: set[tuple[object, ...]] = set()
        self._worst_ratio = 0.0
        self._closest_in_region: dict[tuple[object, ...], ErcTrial[InstanceT]] = {}

    @abstractmethod
    def _claimed(self, instance: InstanceT) -> float:
        """What the claim says of an instance; NaN outside the domain."""

    def _check_counterexample(self, instance: InstanceT) -> None:
        """Raise if the claim's value on this instance cannot be trusted."""

    @abstractmethod
    def _is_reliable(self, instance: InstanceT, claimed: float) -> bool:
        """Whether the claim's value and the condition owe nothing to float64's rounding."""

    @abstractmethod
    def _structured(self) -> Iterator[InstanceT]:
        """Instances with extreme data."""

    @abstractmethod
    def _random(self) -> Iterator[InstanceT]:
        """Instances with random data, without end."""

    @abstractmethod
    def _neighbour(self, instance: InstanceT) -> InstanceT:
        """The instance with one small random change."""

    @abstractmethod
    def _simpler(self, instance: InstanceT) -> Iterator[InstanceT]:
        """Instances that come earlier in one fixed order, so that shrinking ends."""

    def trials(self) -> Iterator[ErcTrial[InstanceT]]:
        yield from self._run_stage("structured", map(self._try, self._structured()))
        yield from self._run_stage("random", map(self._try, self._random()))
        yield from self._run_stage("ascent", self._ascent())

    def shrink(self, counterexample: ErcTrial[InstanceT]) -> ErcTrial[InstanceT]:
        self._seen.clear()
        while True:
            for candidate in self._simpler(counterexample.instance):
                if len(self._seen) > _MOST_SHRINKS:
                    return counterexample
                trial = self._try(candidate)
                if trial and trial.refutes:
                    counterexample = trial
                    break
            else:
                return counterexample

    def symbols_at(self, trial: ErcTrial[InstanceT]) -> dict[str, float]:
        return trial.instance.point

    def options(self) -> dict[str, Any]:
        return erc_options(self.stated)

    def _run_stage(
        self, stage: str, attempts: Iterator[ErcTrial[InstanceT] | None]
    ) -> Iterator[ErcTrial[InstanceT]]:
        """The trials of one stage, until its budget is spent or nothing new turns up."""
        allowed = math.ceil(_SPENT_AFTER[stage] * self.budget) - sum(self.tried.values())
        if allowed <= 0:
            return
        misses = 0
        for trial in attempts:
            if trial is None:
                misses += 1
            else:
                misses = 0
                self.tried[stage] += 1
                yield trial
            if self.tried[stage] == allowed or misses == _MOST_MISSES:
                return

    def _try(self, instance: InstanceT) -> ErcTrial[InstanceT] | None:
        """None for an instance that was tried before, lies outside the domain or is unreliable."""
        if instance.key in self._seen:
            return None
        claimed = self._claimed(instance)
        if math.isnan(claimed):
            return None
        self._seen.add(instance.key)
        trial = ErcTrial(instance, instance.erc(), claimed, self.stated.is_lower_bound)
        if trial.refutes:
            self._check_counterexample(instance)
        if trial.refutes or trial.proved_ratio > self._worst_ratio:
            if not self._is_reliable(instance, claimed):
                return None
            self._worst_ratio = max(self._worst_ratio, trial.proved_ratio)
        rival = self._closest_in_region.get(trial.region)
        if rival is None or trial.ratio > rival.ratio:
            self._closest_in_region[trial.region] = trial
        return trial

    def _ascent(self) -> Iterator[ErcTrial[InstanceT] | None]:
        while self._closest_in_region:
            ranked = sorted(self._closest_in_region.values(), key=lambda trial: -trial.ratio)
            # The square favours the regions where the claim came closest to failing.
            current = ranked[int(len(ranked) * self.rng.random() ** 2)]
            for _ in range(_STEPS_PER_CLIMB):
                trial = self._try(self._neighbour(current.instance))
                yield trial
                if trial and trial.ratio > current.ratio * (1 + _LEAST_GAIN):
                    current = trial
