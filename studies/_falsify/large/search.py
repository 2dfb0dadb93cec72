"""The search at large sizes, and how its findings join those of the enumerating search."""

import dataclasses
import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..claims import StatedClaim
from ..driver import EmptyDomainError, Search, common_options, drive, rises
from ..enumeration import erc_options
from ..features.instance import MOST_SIGNS, MOST_WIDTH
from ..grams.instance import MOST, MOST_WORK
from ..result import FalsifyResult, LargeCoverage
from .conjecture import NotCoveredError, large_conjecture
from .families import IDENTITY
from .table import Entry, RatioTable

Curve = tuple[tuple[float, float], ...]

_GROWTH_BETWEEN = (2**20, 2**40)
_FEW_FORMS = 16  # up to this T N M, the enumerating search affords any Grams


def search_both(
    stated: StatedClaim, enumerating: Callable[..., Search[Any]], budget: int, seed: int
) -> FalsifyResult:
    """Search the large sizes, which is quick, and then enumerate small instances.

    A refutation ends the search, unless it is so small that enumeration can give its exact ERC.
    """
    try:
        table = RatioTable(large_conjecture(stated))
        counterexample = table.smallest_counterexample()
        options = common_options(stated, budget) | erc_options(stated)
        large = _result(table, counterexample, options, seed)
    except NotCoveredError as reason:
        limit = f"Large sizes were not searched, as {reason}."
        try:
            small = drive(enumerating(stated, budget, seed))
        except EmptyDomainError as error:
            raise EmptyDomainError(f"{error}. {limit}") from None
        return dataclasses.replace(small, limits=(*small.limits, limit))

    if not counterexample and getattr(stated.claim, "status", None) == "proved":
        # A proof outranks the hint, which mistakes a slow approach to a limit for growth.
        large = dataclasses.replace(large, grows_with=())
    if counterexample and not _can_be_enumerated(counterexample):
        return large
    try:
        return _joined(drive(enumerating(stated, budget, seed)), large)
    except EmptyDomainError:
        limit = "No instance of the domain was small enough to enumerate."
        return dataclasses.replace(large, limits=(*large.limits, limit))


def _can_be_enumerated(entry: Entry) -> bool:
    point = entry.point
    if "d" in point:
        return point["T"] * point["N"] <= MOST_SIGNS and point["d"] <= MOST_WIDTH
    if entry.family is not IDENTITY:
        return point["T"] * point["N"] * point["M"] <= _FEW_FORMS
    is_in_range = all(point[name] <= most for name, most in MOST.items())
    return is_in_range and point["T"] * point["M"] * 2 ** point["N"] <= MOST_WORK


def _result(
    table: RatioTable, counterexample: Entry | None, options: dict[str, object], seed: int
) -> FalsifyResult:
    """What the table alone shows."""
    points_in_domain = int((~np.isnan(table.ratios)).any(axis=0).sum())
    worst = table.worst()
    if worst is None:
        raise NotCoveredError("float64 cannot evaluate the claim on their grid")
    ratio_by_size = {name: _curve(table, name) for name in table.conjecture.sizes}
    exponent = next((name for name in ("s", "p") if name in table.axes), None)
    profile = _curve(table, exponent) if exponent else ((1.0, worst.ratio),)

    searched = ~np.isnan(table.ratios)
    points = int(searched.any(axis=0).sum())
    limits: tuple[str, ...] = ()
    if points < points_in_domain:
        limits = (
            f"{points_in_domain - points:,} points of the grid were left out, as overflow or "
            "rounding spoils the claim or its condition there.",
        )
    coverage = LargeCoverage(
        points=points,
        values={name: tuple(sorted(values.tolist())) for name, values in table.axes.items()},
        families=tuple(
            f.name for f, used in zip(table.families, searched, strict=True) if used.any()
        ),
    )
    return FalsifyResult(
        options=options,
        seed=seed,
        tried=0,
        stages={},
        ranges={},
        counterexample=table.example(counterexample) if counterexample else None,
        closest=None if counterexample else table.example(worst),
        profile=profile,
        worst_ratio=worst.ratio,
        worst_at={name: float(value) for name, value in worst.point.items()},
        grows_with=tuple(name for name, curve in ratio_by_size.items() if _grows(curve)),
        ratio_by_size=ratio_by_size,
        large=coverage,
        limits=limits,
    )


def _curve(table: RatioTable, name: str) -> Curve:
    """The values of one symbol, each with the largest ratio over all the others."""
    entries = (table.worst(**{name: place}) for place in range(len(table.axes[name])))
    return tuple(sorted((float(entry.point[name]), entry.ratio) for entry in entries if entry))


def _grows(curve: Curve) -> bool:
    middle, largest = (dict(curve).get(size, math.nan) for size in _GROWTH_BETWEEN)
    return rises(middle, largest)


def _joined(small: FalsifyResult, large: FalsifyResult) -> FalsifyResult:
    """Both results as one. An enumerated example comes first, as it has the exact ERC."""
    counterexample = small.counterexample or large.counterexample
    worse = max(small, large, key=lambda result: result.worst_ratio or 0)
    return dataclasses.replace(
        small,
        counterexample=counterexample,
        closest=None if counterexample else small.closest,
        profile=_upper_envelope([*small.profile, *large.profile]),
        worst_ratio=worse.worst_ratio,
        worst_at=worse.worst_at,
        grows_with=large.grows_with,
        ratio_by_size={
            name: _upper_envelope([*curve, *small.ratio_by_size.get(name, ())])
            for name, curve in large.ratio_by_size.items()
        },
        large=large.large,
        limits=(*small.limits, *large.limits),
    )


def _upper_envelope(points: Iterable[tuple[float, float]]) -> Curve:
    # Sorted, the largest ratio at each place comes last, and that is the one a dict keeps.
    return tuple(dict(sorted(points)).items())
