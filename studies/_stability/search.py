"""The search for the removal that changes the loss most. Every value comes from an exact refit."""

import itertools
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from mtl_models.internal import Refitter, row_keys, with_column

from .._core.errors import InputError
from .._core.parallel import Workers
from .._core.progress import progress
from .._linear.constants import Array
from .._linear.points import ExampleDomain, worst_points
from .forecast import RefitForecast, Removal, forecasts
from .upper_end import UpperEnd

_CHEAP_REMOVALS, _CHEAP_ENTRIES = 2000, 10_000
_MOST_REMOVALS = 100_000
_SWAPS = 30
_STRONGEST = 3  # so many rows of each task are tried whatever the forecasts say of them
_LEAST_GAIN = 1e-9  # a smaller relative gain may be the solver's noise, and is not followed
_CLOSED = 0.995  # of the upper end: no other removal can add much
_PROGRESS = 1.001  # a climb that gains less than this factor has found nothing new


@dataclass(frozen=True)
class Refit:
    """One removal, the refit, and the change at its worst test points."""

    removed: Removal
    value: float
    W: Array
    objective: float
    gap: float


def refit(shared: tuple[Refitter, ExampleDomain], removed: Removal) -> Refit:
    """Measure one removal."""
    refitter, ball = shared
    fit = refitter.without(removed)
    changes = worst_points(refitter.loss, ball, refitter.full.W, fit.W)[2]
    return Refit(removed, abs(float(changes.sum())), fit.W, fit.objective, fit.gap)


def _representatives(refitter: Refitter) -> list[list[int]]:
    """For each row of each task, the first row of that task that equals it."""
    (X, y, starts), firsts = refitter.examples, []
    keys = row_keys(with_column(X, y))
    for first, end in itertools.pairwise(starts):
        seen: dict[bytes, int] = {}
        firsts.append([seen.setdefault(key, j) for j, key in enumerate(keys[first:end])])
    return firsts


class _Refits:
    """The refits so far, within a budget. Equal rows are one choice."""

    def __init__(
        self,
        shared: tuple[Refitter, ExampleDomain],
        workers: Workers,
        firsts: list[list[int]],
        budget: int,
        advance: Callable[[], None],
    ) -> None:
        self.shared, self.workers, self.firsts = shared, workers, firsts
        self.budget, self.advance = budget, advance
        self.done: dict[Removal, Refit] = {}

    def largest(self) -> float:
        return max((trial.value for trial in self.done.values()), default=0.0)

    def canonical(self, removals: Iterable[Removal]) -> list[Removal]:
        named = (tuple(map(list.__getitem__, self.firsts, removed)) for removed in removals)
        return list(dict.fromkeys(named))

    def run(self, removals: Iterable[Removal]) -> list[Refit]:
        """The trials of these removals as far as the budget goes, largest change first."""
        wanted = self.canonical(removals)
        new = [removed for removed in wanted if removed not in self.done]
        new = new[: self.budget - len(self.done)]

        def receive(position: int, trial: Refit) -> None:
            self.done[new[position]] = trial
            self.advance()

        self.workers.each(refit, self.shared, new, receive)
        found = [self.done[removed] for removed in wanted if removed in self.done]
        return sorted(found, key=lambda trial: -trial.value)


def _swapped(removed: Removal, task: int, row: int) -> Removal:
    return (*removed[:task], row, *removed[task + 1 :])


def _swaps(trials: _Refits, models: list[RefitForecast], current: Refit) -> list[Removal]:
    """The best forecast changes of all tasks at once, and of one task."""
    starts, move = models[0].starts, trials.shared[0].full.W - current.W
    joint, singles = [], []
    for model in models:
        gains = model.gains(current.removed, move)
        joint.append(model.best_rows(gains))
        ranked = []
        for task, part in enumerate(np.split(gains, starts[1:-1])):
            firsts = (trials.firsts[task][j] for j in np.argsort(-part, kind="stable"))
            rows = [j for j in dict.fromkeys(firsts) if j != current.removed[task]][:_SWAPS]
            ranked += [(rank, -part[j], task, j) for rank, j in enumerate(rows)]
        singles.append([(task, j) for *_, task, j in sorted(ranked)[:_SWAPS]])
    changes = list(dict.fromkeys(itertools.chain(*zip(*singles, strict=True))))[:_SWAPS]
    return joint + [_swapped(current.removed, task, j) for task, j in changes]


def _climb(trials: _Refits, models: list[RefitForecast], current: Refit) -> None:
    """Swap rows while that helps."""
    while len(trials.done) < trials.budget:
        tried = trials.run(_swaps(trials, models, current))
        better = [trial for trial in tried if trial.value > current.value * (1 + _LEAST_GAIN)]
        if not better:
            return
        before, merged = np.array(current.removed), np.array(current.removed)
        for trial in reversed(better):
            merged = np.where(trial.removed != before, trial.removed, merged)
        current = trials.run([better[0].removed, tuple(merged.tolist())])[0]


def _try_strongest_rows(trials: _Refits, models: list[RefitForecast]) -> None:
    """Swap them into the best removal, and climb on if that helps.

    The forecasts are linear, so they are at their worst for the rows that move the weights most.
    """
    best = max(trials.done.values(), key=lambda trial: trial.value)
    strongest = models[0].strongest_rows(_STRONGEST)
    ranked = sorted(
        (rank, task, j) for task, rows in enumerate(strongest) for rank, j in enumerate(rows)
    )
    swaps = [_swapped(best.removed, task, j) for _, task, j in ranked[:_SWAPS]]
    found = trials.run([best.removed, *swaps])[0]
    if found.value > best.value * (1 + _LEAST_GAIN):
        _climb(trials, models, found)


def _explore(trials: _Refits, K: Array | None, upper: UpperEnd | None, seed: int) -> None:
    """Refit the upper end's rows and the best forecasts; climb from the best, then distant ones.

    With an upper end it stops when that is all but reached, or once it has climbed for a third of
    the budget without progress.
    """
    refitter, ball = trials.shared
    hints, enough = ([], math.inf) if upper is None else ([*upper.promising], _CLOSED * upper.value)
    patience = trials.budget if upper is None else trials.budget // 3
    trials.run(hints[: (trials.budget + 1) // 2])
    if trials.largest() >= enough:
        return
    rng = np.random.default_rng(seed)
    models = list(forecasts(refitter, ball, K))
    climbs = int(np.clip(5e6 / math.prod(refitter.examples[0].shape), 10, 60))
    lists = [trials.canonical(model.promising(rng, climbs)) for model in models]
    ranked = [removed for group in itertools.zip_longest(*lists) for removed in group if removed]
    seeds = trials.run([*trials.done, *ranked[: max(2, trials.budget // 6)]])
    last = min(trials.budget, len(trials.done) + patience + 1)
    while seeds and len(trials.done) < last and trials.largest() < enough:
        start, before = seeds[0], trials.largest()
        _climb(trials, models, start)
        _try_strongest_rows(trials, models)
        if trials.largest() > _PROGRESS * before:
            last = min(trials.budget, len(trials.done) + patience)
        # One swap from a start has been looked at already.
        seeds = [seed for seed in seeds if np.not_equal(seed.removed, start.removed).sum() > 1]


def is_exhaustive(method: str, total: int, *, refits: int, cheap: int = 0) -> bool:
    """Whether to try all `total` removals. ``auto`` does so up to `refits` or `cheap` of them."""
    if method == "exhaustive" and total > max(refits, _MOST_REMOVALS):
        raise InputError(
            f"there are about 10^{math.log10(total):.0f} removals, too many to enumerate; use the "
            "heuristic search, or raise refits to their number"
        )
    return method == "exhaustive" or (method == "auto" and total <= max(refits, cheap))


def search(
    refitter: Refitter,
    ball: ExampleDomain,
    K: Array | None,
    upper: UpperEnd | None,
    *,
    method: str,
    refits: int,
    seed: int,
    workers: Callable[[int], Workers],
) -> tuple[list[Refit], bool]:
    """All trials, largest change first, and whether they cover every removal.

    `workers` gives the place to work for a number of refits.
    """
    firsts = _representatives(refitter)
    choices = [sorted(set(rows)) for rows in firsts]
    total = math.prod(map(len, choices))
    cheap = refitter.native and math.prod(refitter.examples[0].shape) <= _CHEAP_ENTRIES
    exhaustive = is_exhaustive(method, total, refits=refits, cheap=_CHEAP_REMOVALS if cheap else 0)
    budget = total if exhaustive else min(refits, total)
    with workers(budget) as place, progress("Refits", budget) as advance:
        trials = _Refits((refitter, ball), place, firsts, budget, advance)
        if exhaustive:
            trials.run(itertools.product(*choices))
        else:
            _explore(trials, K, upper, seed)
    ordered = sorted(trials.done.values(), key=lambda trial: (-trial.value, trial.removed))
    return ordered, len(ordered) == total
