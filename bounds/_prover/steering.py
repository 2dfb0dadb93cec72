"""Floating-point guesses at a term's sign. They choose what to try, and prove nothing."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from scipy import special

from . import intervals, terms
from .calculus import derivative
from .cells import Cell
from .clock import tick
from .terms import Term, remembered

Points = Mapping[str, Any]

COUNT = 96
_NOISE = 1e-9  # a sum that is this share of its summands may be rounding
_SIMPLE = sorted({Fraction(a, b) for a in range(1, 11) for b in (1, 2, 3, 4, 10)})
_FUNCTIONS = {
    "base": np.asarray,
    "log": np.log,
    "log_gamma": special.gammaln,
    "digamma": special.digamma,
}


def _as_float(value: terms.Rational) -> float:
    return float(intervals.of_rational(value)[0])


def _summands(term: Term, points: Points) -> Any:
    rows = np.zeros((len(term.parts), COUNT))
    for row, (monomial, coefficient) in zip(rows, term.parts.items(), strict=True):
        tick()
        row += _as_float(coefficient)
        for atom, exponent in monomial:
            if atom.kind == "exp":
                row *= np.exp(values(atom.argument, points) * _as_float(exponent))
                continue
            if atom.kind in _FUNCTIONS:
                base = _FUNCTIONS[atom.kind](values(atom.argument, points))
            else:
                base = points[atom.name] if atom.name else np.float64(np.pi)
            row *= base ** _as_float(exponent)
    return rows


@np.errstate(all="ignore")
def values(term: Term, points: Points) -> Any:
    """The term at each point."""
    return _summands(term, points).sum(axis=0)


@remembered
@np.errstate(all="ignore")
def samples(cell: Cell) -> Points:
    """Points of the cell, near its sides and far out too. Those that miss a guard are NaN."""
    names = cell.variables
    shadows = [Cell(cell.sides)]
    for name in names:
        shadows.append(shadows[-1].shadow(name) or Cell())
    random = np.random.default_rng(0)
    points: dict[str, Any] = {}
    for name, shadow in reversed(list(zip(names, shadows, strict=False))):
        low = np.zeros(COUNT)
        high = np.full(COUNT, np.inf)
        for end in shadow.ends(name, -1):
            low = np.maximum(low, values(end.term, points))
        for end in shadow.ends(name, 1):
            high = np.minimum(high, values(end.term, points))
        share = special.expit(random.normal(scale=3, size=COUNT))
        beyond = low + np.maximum(low, 1) * 10 ** random.uniform(-2.5, 2.5, COUNT)
        points[name] = np.where(high < np.inf, low + share * (high - low), beyond)
    inside = np.ones(COUNT, dtype=bool)
    for guard in cell.guards:
        inside &= values(guard.term, points) >= 0
    return {name: np.where(inside, x, np.nan) for name, x in points.items()}


@remembered
@np.errstate(all="ignore")
def signs(term: Term, cell: Cell) -> Any:
    """The sign at each of the cell's samples, or 0 where it is not clear."""
    summands = _summands(term, samples(cell))
    share = summands.sum(axis=0) / np.abs(summands).sum(axis=0)
    return np.where(np.abs(share) > _NOISE, np.sign(share), 0)


def seems_nonnegative(term: Term, cell: Cell) -> bool:
    return bool((signs(term, cell) >= 0).all())


@np.errstate(all="ignore")
def places_to_cut(term: Term, name: str, cell: Cell) -> list[Fraction]:
    """For a term in one variable: simple numbers at which it is 0, and where it turns monotone."""
    summands = _summands(term, {name: np.resize(np.array(_SIMPLE, dtype=float), COUNT)})
    vanishes = abs(summands.sum(axis=0)) <= 1e-14 * abs(summands).sum(axis=0)
    places = [x for x, is_zero in zip(_SIMPLE, vanishes, strict=False) if is_zero]
    x = samples(cell)[name]
    slopes = signs(derivative(term, name), cell)
    order = [i for i in np.argsort(x) if slopes[i]]
    turns = np.flatnonzero(np.diff(slopes[order]))
    if turns.size:
        places.append(Fraction(f"{x[order[turns[-1] + 1]] * 1.1:.2g}"))
        places.append(Fraction(f"{x[order[turns[0]]]:.3g}"))
    return places
