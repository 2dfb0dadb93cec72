"""Branch and bound: cut a cell's box until enclosures settle a claim on every part."""

import heapq
import itertools
from typing import Any

from . import intervals, terms
from .calculus import derivative
from .cells import Cell, Side
from .intervals import Box, Interval, enclose
from .terms import Term, Unsupported


def doubtful_point(claim: Side, cell: Cell, budget: int) -> dict[str, float] | None:
    """None if the claim is proved with so many boxes; else the point at which it looks worst."""
    names = sorted(claim.term.variables.union(*(guard.term.variables for guard in cell.guards)))
    limits = [side.term for side in cell.sides | cell.guards if side.term.variables <= set(names)]
    serial = itertools.count()
    waiting: list[tuple[float, int, int, Box]] = []

    def examine(box: Box, depth: int) -> None:
        if any(enclose(limit, box)[1] < 0 for limit in limits):
            return  # the box lies outside the cell
        low = _lower_bound(claim.term, box)
        if not (low > 0 or (low >= 0 and not claim.strict)):
            heapq.heappush(waiting, (float(low), depth, next(serial), box))

    examine(cell.box(names), 0)
    while waiting:
        _, depth, _, box = heapq.heappop(waiting)
        centre = _centre(box)
        inside = all(enclose(limit, centre)[1] >= 0 for limit in limits)
        fails = inside and enclose(claim.term, centre)[1] < 0
        budget -= 1
        if fails or budget < 0 or not names:
            return {name: float(x) for name, (x, _) in centre.items()}
        name = names[depth % len(names)]
        low, high = box[name]
        middle = centre[name][0]
        examine({**box, name: (low, middle)}, depth + 1)
        examine({**box, name: (middle, high)}, depth + 1)
    return None


def _middle(interval: Interval) -> Any:
    """An exact point of an interval that starts at 0 or above. It finds any scale quickly."""
    low, high = interval
    if not high.is_finite():
        middle = low * low + 2
    elif low.is_zero():
        middle = (high / 2).min(high * high)
    elif high > 4 * low:
        middle = (low * high).sqrt()
    else:
        middle = (low + high) / 2
    return min(max(middle.mid(), low), high)


def _centre(box: Box) -> Box:
    return {name: (_middle(interval),) * 2 for name, interval in box.items()}


def _lower_bound(term: Term, box: Box) -> Any:
    """A lower bound by one enclosure, or by the mean value theorem if that is better."""
    plain = enclose(term, box)[0]
    # The theorem needs a term that is smooth on the whole box, which can be larger than the cell.
    needed = [*terms.positive_arguments(term), *map(terms.variable, term.variables)]
    if plain > 0 or not all(enclose(argument, box)[0] > 0 for argument in needed):
        return plain
    try:
        slopes = {name: enclose(derivative(term, name), box) for name in term.variables}
    except Unsupported:
        return plain
    # Any point of the box will do. Where the term is monotone, the best is at the lower end.
    start = {}
    for name, slope in slopes.items():
        low, high = box[name]
        if slope[0] >= 0:
            start[name] = (low, low)
        elif slope[1] <= 0 and high.is_finite():
            start[name] = (high, high)
        else:
            start[name] = (_middle(box[name]),) * 2
    bound = enclose(term, start)
    for name, slope in slopes.items():
        step = intervals.add(box[name], intervals.negate(start[name]))
        bound = intervals.add(bound, intervals.multiply(slope, step))
    return max(plain, bound[0])
