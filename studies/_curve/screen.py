"""The first screen of a curve: how loose its bounds are."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from .._complexity.claims import is_printed, is_related_work
from .._core.screen import Screen, cell, shortened
from .result import CurvePoint, CurveResult, slope_text

_OVERLAYS_SHOWN = 2
_OUT_OF_NODES = "the node budget ended"


def first_screen(result: CurveResult) -> Screen:
    """The estimate in its proved band, beside Li's least printed bound and the first overlays."""
    points = result.points
    columns: dict[str, list[Any]] = {
        name: [getattr(point, name) for point in points] for name in result._varied()
    }
    columns["estimated ERC"] = [point.erc for point in points]
    columns["stderr"] = [float(f"{point.stderr:.0e}") for point in points]
    if result._bracketed():
        columns["bracket"] = [float(f"{point.bracket:.1e}") for point in points]
    columns["proved lower"] = [point.lower_bound for point in points]
    columns["proved upper"] = [point.best_proved for point in points]
    printed = [least_printed(point) for point in points]
    if any(printed):
        columns["printed by Li"] = list(map(with_status, points, printed))
        if not result.overlays:
            columns["as"] = printed
    for name in _overlays(result)[:_OVERLAYS_SHOWN]:
        columns[name] = [with_status(point, name) for point in points]
    return Screen(
        answer=looseness(result),
        header=list(columns),
        rows=list(zip(*columns.values(), strict=True)),
        notes=list(_notes(result)),
        is_series=True,
    )


def least_printed(point: CurvePoint) -> str | None:
    """The id of the least bound that Li prints for this point."""
    claims = [claim for claim in point.bounds if is_printed(claim) and not is_related_work(claim)]
    return min(claims, key=point.bounds.__getitem__, default=None)


def with_status(point: CurvePoint, claim: str | None) -> float | str | None:
    """The bound's value, and its status unless it is proved at this point."""
    if claim is None or claim not in point.bounds:
        return None
    if point.statuses[claim] == "proved":
        return point.bounds[claim]
    return f"{cell(point.bounds[claim])} {point.statuses[claim]}"


def looseness(result: CurveResult) -> str:
    """The bounds as multiples of the estimate, from the tightest point to the loosest."""
    points = result.points
    erc = "the estimated ERC"
    if result.of is not None:
        erc += f" of {shortened(result.of)}"
    if best := _factors(points, [point.best_proved for point in points]):
        text = f"The best proved bound is {best} times {erc}"
    else:
        text = f"No proved upper bound can be set against {erc}"
    printed = [point.bounds.get(least_printed(point) or "", math.inf) for point in points]
    if factors := _factors(points, printed):
        text += f"; Li's least printed bound is {factors} times it"
    for name in _overlays(result)[:_OVERLAYS_SHOWN]:
        if factors := _factors(points, [point.bounds.get(name, math.inf) for point in points]):
            text += f"; {shortened(name)} is {factors} times it"
    if result.trends:
        text += f". Over {result.over}, the ERC has the fitted log-log slope "
        text += slope_text(result.trends["erc"])
    return text + "."


def _factors(points: Sequence[CurvePoint], values: Sequence[float]) -> str:
    pairs = zip(points, values, strict=True)
    ratios = [value / point.erc for point, value in pairs if point.erc > 0 and value < math.inf]
    if not ratios:
        return ""
    return " to ".join(dict.fromkeys(f"{ratio:,.2f}" for ratio in (min(ratios), max(ratios))))


def _overlays(result: CurveResult) -> list[str]:
    return [claim for claim in result._claims() if claim in result.overlays]


def _notes(result: CurveResult) -> Iterator[str]:
    notes = result._notes()
    for note in notes:
        if _OUT_OF_NODES not in note:
            for name in result.overlays:
                note = note.replace(name, shortened(name))
            yield note
    if unfinished := sum(_OUT_OF_NODES in note for note in notes):
        yield (
            f"At {unfinished} of the points {_OUT_OF_NODES}, so the estimate may be too low. "
            "Raise --max-nodes."
        )
    if len(_overlays(result)) > _OVERLAYS_SHOWN:
        yield f"The table has the first {_OVERLAYS_SHOWN} of {len(_overlays(result))} overlays."
