"""Test the properties of the ERC on the user's own data."""

import math
from collections.abc import Iterable, Sequence
from typing import cast

from rademacher.classes import GroupNorm
from rademacher.internal import HypothesisClass, Simulation, plan

from .._complexity.erc_bounds import ErcBounds
from .._complexity.kernel_data import (
    GivenClass,
    GivenGrams,
    Kernels,
    kernel_data,
    warn_if_degenerate,
)
from .._complexity.storage import Storage, name_of
from .._complexity.sweep import Values, exponent_of, sweep
from .._core.parallel import Workers
from .._core.progress import progress
from .._data import Tasks
from .drawn import LEVEL, SOLVER, DrawnEnds
from .properties import classes_around, of_group_norms
from .result import CheckPoint, CheckResult
from .rising import RisingInS, rising_in_s

_EXPONENTS = (1, 1.2, 1.5, 2, 3, 6, math.inf)
_DRAWS_SHOWN = 20


def _point(drawn: DrawnEnds, i: int) -> CheckPoint:
    of, lower, at = drawn.classes[i], drawn.ends[i][0], drawn.bounds[i]
    proved = (value for claim, value in at.values.items() if at.statuses[claim] == "proved")
    return CheckPoint(
        s=of.s if isinstance(of, GroupNorm) else None,
        p=None if isinstance(of, GroupNorm) else exponent_of(of),
        erc=float(lower.mean()),
        limits=drawn.limits[i],
        lower_bound=at.lower,
        best_proved=min(proved, default=math.inf),
        first_draws=tuple(lower[:_DRAWS_SHOWN].tolist()),
        bracket=drawn.simulation.bracket(of),
    )


def _classes(
    of: HypothesisClass | None, s: Values | None, r: float
) -> tuple[list[float] | None, Sequence[HypothesisClass]]:
    """The values of s, if the class is Li's, and all classes to draw."""
    asked = sweep(of, s=s, r=r, default=_EXPONENTS).classes
    if group_norms := [member for member in asked if isinstance(member, GroupNorm)]:
        values = sorted({member.s for member in group_norms})
        return values, classes_around(values, group_norms[0].r)
    if (own := exponent_of(asked[0])) is None:
        return None, asked
    return None, [asked[0].at(p) for p in sorted({own, *_EXPONENTS})]


@progress("Checking")
def check(
    tasks: Tasks | None = None,
    *,
    grams: GivenGrams | None = None,
    kernels: Kernels | None = None,
    of: GivenClass | None = None,
    s: float | Iterable[float] | None = None,
    r: float = 2,
    R: float = 1,
    draws: int = 10_000,
    seed: int = 0,
    embedding: str = "auto",
    jobs: int | None = None,
    scheduler: str | None = None,
) -> CheckResult:
    """Test monotonicity, the equivalences, the scaling and the proved bounds of the ERC on data.

    All points share one set of independent draws, and their certified ends are compared draw by
    draw. The arguments are those of `studies.curve`. By default s takes seven values; inf, a value
    near it, and some other values of r are always added. Another class `of` is tested at its
    own exponent and at seven others.

    Examples
    --------
    >>> import studies
    >>> result = studies.check(studies.synthetic_tasks(), draws=200)
    >>> result.holds, result.properties[0].name
    (True, 'monotone_in_s')
    """
    with Workers(jobs, scheduler, threads=True) as workers:
        storage = Storage(embedding, seed, "iid", draws, workers.each)
        # The second copy is scaled, to test sqrt(R).
        data = kernel_data(tasks, grams, kernels, of=of, copies=2, storage=storage)
        values, classes = _classes(None if of is None else data.of, s, r)
        simulation = plan(
            data.embedding,
            classes,
            SOLVER,
            R=R,
            draws=draws,
            seed=seed,
            sampler="iid",
            each=workers.each,
        )
        data.of.require_certified("a verdict")
        warn_if_degenerate(data)
        batches = workers.map(
            Simulation.run, simulation, range(simulation.sampler.batches), "Draws"
        )
        known = ErcBounds(data)
        drawn = DrawnEnds(simulation, batches, known, seed, workers.each)
        shown: Iterable[int] = range(len(classes))
        rising: tuple[RisingInS, ...] = ()
        if values is None:
            properties = tuple(drawn.of_any_class(data.of))
        else:
            r = float(r if of is None else cast(GroupNorm, data.of).r)
            properties = tuple(of_group_norms(drawn, r))
            shown = [classes.index(GroupNorm(value, r)) for value in sorted({*values, math.inf})]
            claims = dict.fromkeys(claim for i in shown for claim in drawn.bounds[i].values)
            rising = tuple(rising_in_s(claims, T=len(data.sizes), M=len(data.kernels), r=r))
    exceeded = (
        f"This data exceeds {item.name.removeprefix('below_')} at {item.tightest}, "
        "where it is not proved."
        for item in drawn.upper_bounds(proved=False)
        if not item.holds
    )
    return CheckResult(
        options={
            "s": values,
            "r": r if values else None,
            "of": None if values else str(data.of),
            "R": simulation.R,
            "kernels": list(data.kernels),
            "draws": simulation.sampler.draws,
            "embedding": embedding,
        },
        seed=seed,
        data_hash=data.hash,
        sizes=data.sizes,
        properties=properties,
        level=LEVEL,
        points=tuple(_point(drawn, i) for i in shown),
        notes=(*known.notes(), *exceeded),
        embedding=name_of(data.embedding),
        bracket_failure=data.embedding.gap_failure,
        rising_in_s=rising,
    )
