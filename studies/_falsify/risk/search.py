"""Screen a grid of problems at their critical counts, and try the likeliest exactly."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..claims import StatedClaim
from ..driver import Search, rises
from ..result import LargeCoverage, RatioBySize
from .conjecture import COMPLEXITIES, RiskConjecture
from .families import Problem
from .trial import RiskTrial, critical_count, gap_ratio

_AXES: dict[str, tuple[float, ...]] = {
    "T": (1, 2, 4, 16, 64, 512, 4096),
    "N": tuple(2**k for k in range(25)),
    "p": (1, 0.9, 0.5, 0.1, 0.01),
    "h": (0, *(2.0**k for k in range(-12, 1))),
    "delta": (0.5, 0.05, 1e-3, 1e-6, 1e-30, 1e-200),
}
_SUSPECTS_PER_SETTING = 8
# The ratio is taken to grow with a size if it rises from this value to the largest.
_GROWTH_FROM = (64, 2**12)


class RiskSearch(Search[RiskTrial]):
    """The search draws nothing at random, and only its exact trials count against the budget."""

    empty_domain = (
        "the claim has no value where the search looks: it covers up to 4,096 tasks of up to 2^24 "
        "points each. Check the condition"
    )

    def __init__(self, stated: StatedClaim, budget: int, seed: int) -> None:
        super().__init__(stated, budget, seed)
        self.conjecture = RiskConjecture(stated)
        self.family = self.conjecture.family
        self.sizes = self.family.sizes
        self.tried = {"exact": 0}
        self._axes = self._axes_with_conditions()
        self._points = 0
        self._covered: dict[str, set[float]] = {}
        self._suspects: list[Problem] = []
        # For each value of each size, the largest ratio on the grid and its problem.
        self._worst: dict[tuple[str, float], tuple[float, Problem]] = {}

    def trials(self) -> Iterator[RiskTrial]:
        self._screen()
        if not self._worst:
            return
        suspects = sorted(self._suspects, key=lambda each: (each["T"] * each["N"], -each["delta"]))
        _, worst = max(self._worst.values(), key=lambda pair: pair[0])
        for problem in [*suspects, worst][: self.budget]:
            self.tried["exact"] += 1
            yield RiskTrial(self.conjecture, problem)

    def enlarged(self, worst: RiskTrial) -> Iterator[RiskTrial]:
        for _, problem in self._worst.values():
            yield RiskTrial(self.conjecture, problem)

    def shrink(self, counterexample: RiskTrial) -> RiskTrial:
        return counterexample  # the smallest problems were tried first

    def symbols_at(self, trial: RiskTrial) -> dict[str, float]:
        shown = {*self.sizes, "delta", *self.family.named}
        symbols = {name: value for name, value in trial.symbols.items() if name in shown}
        return symbols | {"p": trial.problem["p"], "h": trial.problem["h"]}

    def options(self) -> dict[str, Any]:
        return {"quantity": self.conjecture.claim.quantity}

    def grid(self) -> LargeCoverage:
        claims_name = dict(zip(("T", "N"), self.sizes, strict=True))
        values = {
            claims_name.get(name, name): tuple(sorted(x)) for name, x in self._covered.items()
        }
        return LargeCoverage(
            points=self._points, values=values, families=(self.family.description,)
        )

    def limits(self) -> tuple[str, ...]:
        sentences = list(self.family.limits())
        for name in sorted(self.family.named & set(COMPLEXITIES)):
            sentences.append(f"The upper bound mtlbounds.trace stood for {name}.")
        return tuple(sentences)

    def grows_with(self, ratio_by_size: RatioBySize) -> tuple[str, ...]:
        growing = []
        for name, start in zip(self.sizes, _GROWTH_FROM, strict=True):
            earlier = [ratio for size, ratio in ratio_by_size[name] if size <= start]
            largest = max(ratio for _, ratio in ratio_by_size[name])
            if earlier and rises(max(earlier), largest):
                growing.append(name)
        return tuple(growing)

    def _axes_with_conditions(self) -> dict[str, list[float]]:
        claims_name = dict(zip(("T", "N"), self.sizes, strict=True)) | {"delta": "delta"}
        axes = {}
        for name, usual in _AXES.items():
            named = self.conjecture.of_conditions.get(claims_name.get(name, ""), ())
            axes[name] = sorted({float(x) for x in (*usual, *named) if x <= max(*usual, 1)})
        if self.family.has_one_task:
            axes["T"] = [1.0]
        return axes

    def _screen(self) -> None:
        grid = dict(zip(self._axes, np.ix_(*map(np.array, self._axes.values())), strict=True))
        fresh = _critical_counts(grid)
        shape = tuple(len(axis) for axis in self._axes.values())
        for setting in self.family.settings(self.conjecture.of_conditions):
            self.conjecture.refuse_falling(grid | setting, fresh)
            ratios = np.broadcast_to(gap_ratio(self.conjecture, grid | setting, fresh), shape)
            if not np.isnan(ratios).all():
                self._note_coverage(setting, ~np.isnan(ratios))
                self._note_worst(setting, np.where(np.isnan(ratios), -1, ratios))
                self._note_suspects(setting, ratios > 1, grid["T"] * grid["N"])

    def _note_coverage(self, setting: Problem, in_domain: Any) -> None:
        self._points += int(in_domain.sum())
        for place, (name, axis) in enumerate(self._axes.items()):
            is_used = np.moveaxis(in_domain, place, 0).reshape(len(axis), -1).any(axis=1)
            self._covered.setdefault(name, set()).update(np.array(axis)[is_used].tolist())
        for name, value in setting.items():
            self._covered.setdefault(name, set()).add(value)

    def _note_worst(self, setting: Problem, ratios: Any) -> None:
        by_sizes = ratios.reshape(*ratios.shape[:2], -1)
        largest = by_sizes.max(axis=2)
        pairs = [("T", (t, int(largest[t].argmax()))) for t in range(largest.shape[0])]
        pairs += [("N", (int(largest[:, n].argmax()), n)) for n in range(largest.shape[1])]
        for name, sizes in pairs:
            others = np.unravel_index(by_sizes[sizes].argmax(), ratios.shape[2:])
            problem = self._problem(setting, (*sizes, *others))
            so_far, _ = self._worst.get((name, problem[name]), (-1, None))
            if largest[sizes] > so_far:
                self._worst[name, problem[name]] = (largest[sizes], problem)

    def _note_suspects(self, setting: Problem, fails: Any, points: Any) -> None:
        """Keep the smallest problems that fail at their critical count, the largest delta first."""
        places = np.argwhere(fails)
        sizes = np.broadcast_to(points, fails.shape)[fails]
        order = np.lexsort((-places[:, -1], sizes))
        for place in places[order[:_SUSPECTS_PER_SETTING]]:
            self._suspects.append(self._problem(setting, tuple(place)))

    def _problem(self, setting: Problem, place: tuple[Any, ...]) -> Problem:
        pairs = zip(self._axes.items(), place, strict=True)
        return {**{name: axis[index] for (name, axis), index in pairs}, **setting}


def _critical_counts(grid: Problem) -> Any:
    """`critical_count` on the grid, once for each number of points."""
    points, places = np.unique((grid["T"] * grid["N"])[..., 0, 0, 0], return_inverse=True)
    by_points = {"T": 1, "N": points[:, None, None, None], "p": grid["p"][0, 0]}
    return critical_count(by_points | {"delta": grid["delta"][0, 0]})[places]
