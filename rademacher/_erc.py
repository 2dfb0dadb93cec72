"""The Monte Carlo estimator: ERC = (2 sqrt(R) / T) E[supremum]."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ._embeddings import Data
from ._estimate import Estimate, UnitSummary, join
from ._pieces import Each, in_turn
from ._samplers import Sampler, make_sampler
from ._supremum import MAX_NODES, ROUNDING, Solver
from ._threads import thread_count, thread_map
from .checks import InputError, check_count, check_positive
from .classes._base import HypothesisClass, embed, erc_factor
from .classes._group_norm import GroupNorm, chosen_class

_MOST_VALUES = 2**27
_WORTH_THREADS = 2_000_000  # vector operations: about 3 ms


@dataclass(frozen=True)
class Simulation:
    """One set of draws for several classes, in batches that may run anywhere, in any order."""

    sampler: Sampler
    classes: tuple[HypothesisClass, ...]
    solver: Solver
    R: float

    def run(self, batch: int) -> NDArray[np.float64]:
        """The mean lower and upper end of each unit in a batch: (classes, 2, units)."""
        draws = self.sampler.draw(batch)
        if self.classes[0].needs == "forms" and not draws.max() < math.inf:
            _, t, m = np.argwhere(~np.isfinite(draws))[0]
            raise InputError(f"task {t}, kernel {m}: the Gram matrix or its sum is not finite")
        ends = np.array([of.supremum(draws, self.solver) for of in self.classes])
        by_unit = ends.reshape(len(ends), 2, self.sampler.unit, -1)
        return np.einsum("peku->peu", by_unit) / self.sampler.unit

    def is_worth_threads(self) -> bool:
        """Whether the work outweighs starting threads. CVXPY holds the GIL, so it never does."""
        if self.solver.name == "cvxpy" or not all(of.thread_safe for of in self.classes):
            return False
        data, units = self.sampler.data, self.sampler.draws / self.sampler.unit
        tasks, kernels = data.traces.shape
        entries = kernels * int(data.sizes @ data.sizes) * units / 16
        closed = all(of.effort(tasks, kernels) == "closed" for of in self.classes)
        return entries > _WORTH_THREADS or not closed

    @property
    def factor(self) -> float:
        return erc_factor(self.sampler.data, self.R)

    def bracket(self, of: HypothesisClass) -> float:
        """The most that the ERC differs from that of the forms drawn: 0 unless they stand in."""
        data = self.sampler.data
        if not data.form_gaps.any():
            return 0.0
        return self.factor * (1 + ROUNDING) * of.mean_ceiling(data.form_gaps, data)

    def condense(self, ends: NDArray[np.float64]) -> list[UnitSummary]:
        """What the estimates need of the outcome of `run`: one value per unit and class."""
        upward = self.factor * (1 + ROUNDING)
        return [UnitSummary.of(self.factor * lower, upward * upper) for lower, upper in ends]

    def summarise(self, batch: int) -> list[UnitSummary]:
        return self.condense(self.run(batch))

    def estimates(self, batches: Iterable[Sequence[UnitSummary]]) -> list[Estimate]:
        """Join the summaries of all batches."""
        sampler, upward = self.sampler, self.factor * (1 + ROUNDING)
        errors = sampler.form_errors()
        return [
            join(
                parts,
                draws=sampler.draws,
                unit_ceiling=upward * sampler.ceiling(of),
                certified=of.certified,
                _mean_ceiling=upward * of.mean_ceiling(sampler.data.traces, sampler.data),
                # The supremum is subadditive in the forms, so their errors add at most their own.
                _rounding=upward * of.mean_ceiling(errors, sampler.data),
                _bracket=self.bracket(of),
                _bracket_failure=sampler.data.gap_failure,
            )
            for of, parts in zip(self.classes, zip(*batches, strict=True), strict=True)
        ]

    def on_threads(self, jobs: int | None) -> list[Estimate]:
        """Run all batches in this process."""
        threads = thread_count(jobs) if self.is_worth_threads() else 1
        return self.estimates(thread_map(self.summarise, range(self.sampler.batches), jobs=threads))


def plan(
    grams: Data,
    classes: Iterable[HypothesisClass],
    solver: Solver,
    *,
    R: float,
    draws: int,
    seed: int,
    sampler: str,
    validate: bool = False,
    each: Each = in_turn,
) -> Simulation:
    """Check the arguments of a simulation of classes that all need the same.

    Tiles are passed over at once, through `each`.
    """
    classes, R = tuple(classes), check_positive("R", R)
    if not classes:
        raise InputError("s must hold at least one value")
    draws, seed = check_count("draws", draws, least=2), check_count("seed", seed, least=0)
    (needs,) = {of.needs for of in classes}
    data = embed(grams, classes, validate)
    source = make_sampler(sampler, data, draws, seed, needs, each)
    if len(classes) * source.draws // source.unit > _MOST_VALUES:
        other = ", or the Walsh sampler, which keeps one per block" * (source.unit == 1)
        raise InputError(
            f"{draws:,} draws at {len(classes)} values of s would keep over {_MOST_VALUES:,} "
            f"values: use fewer draws{other}"
        )
    return Simulation(source, classes, solver, R)


def erc_curve(
    grams: Data,
    *,
    s: Iterable[float],
    r: float = 2,
    R: float = 1,
    draws: int = 10_000,
    seed: int = 0,
    sampler: str = "walsh",
    validate: bool = True,
    solver: str = "native",
    tol: float | None = None,
    max_nodes: int = MAX_NODES,
    jobs: int | None = None,
) -> list[Estimate]:
    """`erc` at each value of `s`, all from one set of draws. The options are those of `erc`.

    Examples
    --------
    >>> curve = erc_curve([np.eye(4)] * 4, s=[1, 2, math.inf])
    >>> [round(point.value, 6) for point in curve]
    [0.25, 0.5, 1.0]
    """
    if not isinstance(s, Iterable):
        raise InputError(f"s must be a list of values, not {s}. For one value use erc")
    classes, how = [GroupNorm(value, r) for value in s], Solver(solver, tol, max_nodes)
    return plan(
        grams, classes, how, R=R, draws=draws, seed=seed, sampler=sampler, validate=validate
    ).on_threads(jobs)


def erc(
    grams: Data,
    *,
    s: float = 2,
    r: float = 2,
    R: float = 1,
    draws: int = 10_000,
    seed: int = 0,
    sampler: str = "walsh",
    validate: bool = True,
    solver: str = "native",
    tol: float | None = None,
    max_nodes: int = MAX_NODES,
    jobs: int | None = None,
    of: HypothesisClass | None = None,
) -> Estimate:
    """Estimate the ERC of a class, by default Li's. A row of task t weighs 2 / (T N_t).

    Parameters
    ----------
    grams : list with one entry per task, of shape (N_t, N_t) or (M, N_t, N_t)
    s, r : float in [1, inf]
        Short for ``of=classes.GroupNorm(s, r)``.
    R : float
        The squared radius.
    draws : int
        The number of sign vectors. The Walsh sampler rounds it up to whole blocks.
    seed : int
        The result depends on it, and not on the number of threads.
    sampler : {"walsh", "iid"}
        Walsh blocks reach a given standard error far sooner. Independent draws give the closer
        confidence limit.
    validate : bool
        Whether to check that each Gram is finite, symmetric and positive semidefinite.
    solver, tol, max_nodes, jobs
        As in `supremum`.
    of : one of `rademacher.classes`, optional

    Examples
    --------
    >>> estimate = erc([np.eye(2), np.ones((2, 2))], s=1)
    >>> round(estimate.value, 4), estimate.confidence_limit(0.05) > estimate.value
    (0.8536, True)
    """
    classes, how = [chosen_class(of, s, r)], Solver(solver, tol, max_nodes)
    return plan(
        grams, classes, how, R=R, draws=draws, seed=seed, sampler=sampler, validate=validate
    ).on_threads(jobs)[0]
