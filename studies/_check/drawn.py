"""The properties that every class has, tested on one set of independent draws."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from rademacher.classes import GroupNorm
from rademacher.internal import (
    Array,
    Each,
    HypothesisClass,
    Simulation,
    Solver,
    betting_limit,
    plan,
)

from .._complexity.erc_bounds import ErcBounds
from .convexity import SignedMeans
from .verdict import Inequality, Property, verdict

LEVEL = 1e-6
"""The most that the chance of any false failure can be, over all comparisons of a mean."""

SOLVER = Solver(max_nodes=200)
"""Brackets are valid at any width, so the search over theta may stop early."""

_SCALED_DRAWS = 256
_ROUNDING = 1e-7  # a singular value found as the root of an eigenvalue keeps half its digits


def place(of: HypothesisClass) -> str:
    """How a verdict names a class."""
    return f"s = {of.s:g}, r = {of.r:g}" if isinstance(of, GroupNorm) else str(of)


class DrawnEnds:
    """The certified ends of every draw for every class, and what follows from them.

    Attributes
    ----------
    ends : list
        For each of `classes`, the lower and the upper end of each draw's term of the ERC.
    limits : list
        For each, confidence limits for the ERC, which all hold but with chance `LEVEL`.
    """

    def __init__(
        self,
        simulation: Simulation,
        batches: Sequence[Array],
        known: ErcBounds,
        seed: int,
        each: Each,
    ) -> None:
        self.simulation, self.classes, self.seed = simulation, simulation.classes, seed
        self.data, self.each = simulation.sampler.data, each
        self.ends = list(simulation.factor * np.concatenate(batches, axis=2))
        self.bounds = [known.at(of, simulation.R) for of in self.classes]
        delta, errors = LEVEL / (2 * len(self.classes)), simulation.sampler.form_errors()
        self.limits: list[tuple[float, float]] = []
        estimates = simulation.estimates(map(simulation.condense, batches))
        for of, (lower, _), estimate in zip(self.classes, self.ends, estimates, strict=True):
            rounding = simulation.factor * of.mean_ceiling(errors, self.data)
            low = -betting_limit(-lower, 0.0, delta) - rounding - simulation.bracket(of)
            self.limits.append((max(low, 0.0), estimate.confidence_limit(delta)))

    def of_any_class(self, of: HypothesisClass) -> Iterator[Property]:
        """The properties of `of`, where `classes` holds it at rising exponents."""
        if of.exponent:
            yield verdict(
                "monotone_in_p",
                "no draw's supremum falls as the exponent of the ball grows",
                self.rising(range(len(self.classes))),
                rounding=_ROUNDING,
            )
        yield self.scaling(range(len(self.classes)), rounding=_ROUNDING)
        if of.needs != "forms":
            signed = SignedMeans(self.data, of, SOLVER, self.seed)
            tests = {
                "subadditive": ("sup(G + H) <= sup(G) + sup(H)", signed.sublinear()),
                "below_ceiling": (
                    "no draw exceeds the ceiling on which the confidence limit rests",
                    signed.under_ceiling(),
                ),
                "members": ("no member of the class exceeds the supremum", signed.members()),
            }
            for name, (statement, inequalities) in tests.items():
                if inequalities:
                    yield verdict(name, statement, inequalities, rounding=_ROUNDING)
        yield from self.among_bounds()

    def among_bounds(self) -> Iterator[Property]:
        sides = zip(self.classes, self.bounds, self.limits, strict=True)
        yield verdict(
            "above_lower_bound",
            "ERC >= the proved lower bound",
            ((place(of), at.lower, high) for of, at, (_, high) in sides),
        )
        yield from self.upper_bounds(proved=True)

    def upper_bounds(self, *, proved: bool) -> Iterator[Property]:
        """Each bound over the points where it is proved, or over those where it is not."""
        by_claim: dict[str, list[Inequality]] = {}
        for of, at, (low, _) in zip(self.classes, self.bounds, self.limits, strict=True):
            for claim, value in at.values.items():
                if (at.statuses[claim] == "proved") == proved:
                    by_claim.setdefault(claim, []).append((place(of), low, value))
        for claim, inequalities in by_claim.items():
            yield verdict(f"below_{claim}", "ERC <= this bound, where it is proved", inequalities)

    def rising(self, chain: Iterable[int]) -> Iterator[Inequality]:
        """Every pair along some of the classes: wide brackets in between could hide a fall."""
        for i, j in itertools.combinations(chain, 2):
            where = f"{place(self.classes[i])} against {place(self.classes[j])}"
            yield where, self.ends[i][0], self.ends[j][1]

    def scaling(self, chosen: Sequence[int], **tolerance: float) -> Property:
        """A quarter of R halves the ERC, and so does a feature map of half the length."""
        R, draws = self.simulation.R, min(self.simulation.sampler.draws, _SCALED_DRAWS)
        halved = self.data.reweighted([np.full(n, 0.5) for n in self.data.sizes])
        routes = {"R": (self.data, R), "R / 4": (self.data, R / 4), "K / 4": (halved, R)}
        classes = [self.classes[i] for i in chosen]
        found = {
            route: plan(
                data,
                classes,
                SOLVER,
                R=radius,
                draws=draws,
                seed=self.seed,
                sampler="iid",
                each=self.each,
            ).on_threads(1)
            for route, (data, radius) in routes.items()
        }
        whole = found.pop("R")
        inequalities: list[Inequality] = []
        for route, halves in found.items():
            for of, full, half in zip(classes, whole, halves, strict=True):
                where = f"{place(of)}, {route}"
                inequalities.append((where, 2 * half.value, full.upper))
                inequalities.append((where, full.value, 2 * half.upper))
        statement = "the ERC is proportional to sqrt(R)"
        return verdict("scaling_in_R", statement, inequalities, **tolerance)
