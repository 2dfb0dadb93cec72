"""Starts, an ascent on the ratio of change to claim, and the shrinking of what it finds."""

import dataclasses
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from mtl_models import penalties

from ..._core.errors import InputError
from ..._core.result import plain
from ..claims import StatedClaim
from ..driver import Search, Trial, exceeds, rises
from ..examples import StabilityExample, nested_tuples
from ..result import RatioBySize
from .conjecture import StabilityConjecture
from .instance import MOST_ROWS, MOST_TASKS, Change, StabilityInstance, tasks_of
from .moves import Moves, is_in_range
from .shrink import simpler

_ROUNDING = 1e-9  # relative: it covers the claim's own rounding, and that of the rows' lengths
_PLATEAU = 0.999  # a step may lower the ratio by this factor, so that the ascent crosses flat parts
_FEWEST_STARTS = 100
_STARTS_SHARE = 0.25
_STEPS_PER_CLIMB = 25
_MOST_MISSES = 20_000  # proposals in a row outside the domain
# A counterexample is raised towards this ratio, so that a coarser solver confirms it too.
_CLEAR_RATIO = 1.1
_MOST_RAISING_STEPS = 150
_MOST_SHRINKS = 1500
# The sizes at which the worst instance is tried again. The ratio grows if the last stands out.
_LADDERS = {"m": (1, 2, 4, 8, MOST_TASKS), "n0": (4, 16, 64, 256, 1024, MOST_ROWS)}


@dataclasses.dataclass(frozen=True)
class StabilityTrial(Trial):
    """An instance with its claim and its change."""

    instance: StabilityInstance
    claimed: float
    change: Change

    @property
    def least_change(self) -> float:
        """What the change of the exact fits is at least."""
        return max(0.0, self.change.value - self.change.error)

    @property
    def refutes(self) -> bool:
        return exceeds(self.least_change, self.claimed, _ROUNDING)

    @property
    def sides(self) -> tuple[float, float]:
        return self.least_change, self.claimed

    @property
    def position(self) -> float:
        return float(self.instance.n0)

    @property
    def profile_bin(self) -> int:
        return round(2 * math.log2(self.instance.n0))

    @property
    def closeness(self) -> tuple[float, int]:
        return round(self.ratio, 4), -self.instance.m * self.instance.n0

    @property
    def region(self) -> tuple[str, bool, float]:
        """A coarse part of the domain. The ascent starts from the closest trial of each.

        Many claims are tight with one task, or with a first weight near 0. From the closest trial
        of all, the ascent would never leave those cases.
        """
        first, second, *_ = (*self.instance.weights.values(), 1.0, 1.0)
        balance = first / second if second else 1
        decade = np.floor(np.log10(np.clip(balance, 0.01, 10)))
        return self.instance.model.name, self.instance.m > 1, float(decade)

    def example(self) -> StabilityExample:
        instance = self.instance
        model = instance.model
        X, y, copies = instance.distinct()
        tasks = range(instance.m)
        settings = instance.penalty.get_params()
        settings.pop("expression", None)  # a user's function has no JSON form
        return StabilityExample(
            X=tuple(nested_tuples(np.repeat(X[task], copies[task], axis=0)) for task in tasks),
            y=tuple(nested_tuples(np.repeat(y[task], copies[task])) for task in tasks),
            removed=(0,) * instance.m,
            test_points=nested_tuples(self.change.points),
            test_labels=nested_tuples(self.change.labels),
            model=model.name,
            penalty={name: plain(np.asarray(value)) for name, value in settings.items()},
            loss=model.loss.name,
            loss_settings=model.loss.get_params(),
            fit_intercept=model.fit_intercept,
            symbols={name: float(value) for name, value in (instance.point or {}).items()},
            measured=self.change.value,
            error=self.change.error,
            claimed=self.claimed,
        )


class StabilitySearch(Search[StabilityTrial]):
    """Fresh starts and climbs take turns, once there are starts to climb from."""

    empty_domain = (
        "no point that was tried lies in the domain and gives the claim a value. The search has "
        f"m <= {MOST_TASKS}, 2 <= n0 <= {MOST_ROWS} and weights from 1e-6 to 1e6 or 0, and needs a "
        "strongly convex penalty, as only that bounds the solver's error"
    )
    sizes = tuple(_LADDERS)

    def __init__(self, stated: StatedClaim, budget: int, seed: int) -> None:
        super().__init__(stated, budget, seed)
        self.conjecture = StabilityConjecture(stated)
        self.moves = Moves(self.conjecture, seed)
        self.tried = {"structured": 0, "random": 0, "ascent": 0}
        self._closest_in_region: dict[tuple[str, bool, float], StabilityTrial] = {}
        self._misses = 0
        self._enlarged_ratios: dict[tuple[str, int], float] = {}

    def trials(self) -> Iterator[StabilityTrial]:
        while self._goes_on():
            starts = self.tried["structured"] + self.tried["random"]
            if starts >= max(_FEWEST_STARTS, _STARTS_SHARE * sum(self.tried.values())):
                yield from self._climb()
                continue
            stage = self.moves.pick(("structured", "random"))
            trial = self._try_and_count(self.moves.start(structured=stage == "structured"), stage)
            if trial:
                yield trial

    def shrink(self, counterexample: StabilityTrial) -> StabilityTrial:
        """A simple counterexample, which keeps half of the excess up to `_CLEAR_RATIO`."""
        counterexample = self._raised(counterexample)
        least_ratio = 1 + (min(counterexample.ratio, _CLEAR_RATIO) - 1) / 2
        attempts = 0
        while True:
            for instance in simpler(counterexample.instance):
                attempts += 1
                if attempts > _MOST_SHRINKS:
                    return counterexample
                trial = self._try(instance)
                if trial and trial.refutes and trial.ratio >= least_ratio:
                    counterexample = trial
                    break
            else:
                return counterexample

    def enlarged(self, worst: StabilityTrial) -> Iterator[StabilityTrial]:
        """With its tasks repeated or dropped, and with more or fewer copies of its rows."""
        instance = worst.instance
        variants = {("n0", n0): instance.resized(n0) for n0 in _LADDERS["n0"]}
        if tasks_of(instance.model.given) is None:
            for m in _LADDERS["m"]:
                variants["m", m] = instance.of_tasks(np.arange(m) % instance.m)
        for size, variant in variants.items():
            trial = self._try(variant)
            if trial:
                self._enlarged_ratios[size] = trial.ratio
                yield trial

    def grows_with(self, ratio_by_size: RatioBySize) -> tuple[str, ...]:
        """Judged on one instance, as the other trials differ in too much besides their size."""
        growing = []
        for name, ladder in _LADDERS.items():
            *earlier, last = (self._enlarged_ratios.get((name, size)) for size in ladder)
            if last and earlier[-1] and rises(max(filter(None, earlier)), last):
                growing.append(name)
        return tuple(growing)

    def symbols_at(self, trial: StabilityTrial) -> dict[str, float]:
        reported = {"m", "n0", "kappa", *self.conjecture.named, *trial.instance.weights}
        point = trial.instance.point or {}
        return {name: value for name, value in point.items() if name in reported}

    def options(self) -> dict[str, Any]:
        models = self.conjecture.models
        return {
            "stability": ", ".join(model.name for model in models),
            "loss": self.conjecture.loss.name,
            "fit_intercept": self.stated.fit_intercept,
            "declared_curvature": isinstance(models[0].given, penalties.CustomPenalty),
        }

    def _goes_on(self) -> bool:
        return sum(self.tried.values()) < self.budget and self._misses < _MOST_MISSES

    def _climb(self) -> Iterator[StabilityTrial]:
        """Steps from the closer of two regions' best trials, which are drawn at random."""
        candidates = list(self._closest_in_region.values())
        rivals = [self.moves.pick(candidates), self.moves.pick(candidates)]
        current = max(rivals, key=lambda trial: trial.ratio)
        for _ in range(_STEPS_PER_CLIMB):
            if not self._goes_on():
                return
            trial = self._try_and_count(self.moves.step(current.instance), "ascent")
            if trial:
                yield trial
                if trial.ratio >= _PLATEAU * current.ratio:
                    current = trial

    def _raised(self, counterexample: StabilityTrial) -> StabilityTrial:
        for _ in range(_MOST_RAISING_STEPS):
            if counterexample.ratio >= _CLEAR_RATIO:
                break
            trial = self._try(self.moves.step(counterexample.instance))
            if trial and trial.ratio > counterexample.ratio:
                counterexample = trial
        return counterexample

    def _try(self, instance: StabilityInstance) -> StabilityTrial | None:
        """None for an instance outside the domain."""
        if not is_in_range(instance):
            return None
        claimed = self.conjecture.claimed(instance)
        if math.isnan(claimed) or instance.point is None:
            return None
        try:
            trial = StabilityTrial(instance, claimed, instance.change())
        except InputError:  # the fit overflows
            return None
        if trial.refutes:
            self.conjecture.refuse_overflow(instance.point)
        return trial

    def _try_and_count(self, instance: StabilityInstance, stage: str) -> StabilityTrial | None:
        trial = self._try(instance)
        if trial is None:
            self._misses += 1
            return None
        self._misses = 0
        self.tried[stage] += 1
        rival = self._closest_in_region.get(trial.region)
        if rival is None or trial.ratio >= rival.ratio:
            self._closest_in_region[trial.region] = trial
        return trial
