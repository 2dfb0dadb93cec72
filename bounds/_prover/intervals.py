"""Enclosures of terms. The ends of an interval are exact numbers of Arb, and may be infinite."""

import functools
from collections.abc import Mapping
from typing import Any

from flint import arb, ctx, fmpq

from .clock import tick
from .terms import Atom, Rational, Term, remembered

Interval = tuple[Any, Any]
Box = Mapping[str, Interval]

_BITS = 192
INF = arb("inf")
_ZERO = arb(0)
_EVERYTHING = (-INF, INF)
_GAMMA_RISES_FROM = 1.5  # its minimum lies at 1.4616...


def precision() -> Any:
    """A context in which Arb works with many bits. Any precision gives valid enclosures."""
    return ctx.workprec(_BITS)


def _below(ball: Any) -> Any:
    return ball.lower() if ball.is_finite() else -INF


def _above(ball: Any) -> Any:
    return ball.upper() if ball.is_finite() else INF


def _around(ball: Any) -> Interval:
    return _below(ball), _above(ball)


@remembered
def of_rational(value: Rational) -> Interval:
    return _around(arb(fmpq(value.numerator, value.denominator)))


def add(first: Interval, second: Interval) -> Interval:
    return _below(first[0] + second[0]), _above(first[1] + second[1])


def negate(interval: Interval) -> Interval:
    return _below(-interval[1]), _above(-interval[0])


def multiply(first: Interval, second: Interval) -> Interval:
    """The product. An interval holds real numbers only, so an end 0 * inf counts as 0."""
    ends = []
    for left in first:
        for right in second:
            if left.is_zero() or right.is_zero():
                ends.append(_ZERO)
            elif left.is_finite() and right.is_finite():
                ends += _around(left * right)
            else:
                ends.append(INF if (left > 0) == (right > 0) else -INF)
    return min(ends), max(ends)


def _exp(interval: Interval) -> Interval:
    low, high = interval
    return max(_below(low.exp()), _ZERO), _above(high.exp())


def _log(interval: Interval) -> Interval:
    """The logarithms of the positive members."""
    return _below(interval[0].log()), _above(interval[1].log())


def _positive_power(interval: Interval, exponent: Rational) -> Interval:
    """The powers of the positive members."""
    low, high = max(interval[0], _ZERO), interval[1]
    if not high > 0:
        return _ZERO, INF
    if exponent == 1:
        return low, high
    ball = arb(fmpq(exponent.numerator, exponent.denominator))
    least, greatest = (low, high) if exponent > 0 else (high, low)
    # Arb has no finite answer at 0 and at inf, where the power tends to 0 or to inf.
    return max(_below(least**ball), _ZERO), _above(greatest**ball) if greatest > 0 else INF


def _whole_power(interval: Interval, exponent: int) -> Interval:
    result = interval
    for _ in range(exponent - 1):
        tick()
        result = multiply(result, interval)
    return result if exponent % 2 else (max(result[0], _ZERO), result[1])


def _of_power(atom: Atom, exponent: Rational, box: Box) -> Interval:
    if atom.kind == "variable":
        return _positive_power(box[atom.name], exponent)
    if atom.kind == "pi":
        return _positive_power(_around(arb.pi()), exponent)
    low, high = argument = enclose(atom.argument, box)
    if atom.kind == "base":
        return _positive_power(argument, exponent)
    if atom.kind == "exp":
        return _exp(multiply(argument, of_rational(exponent)))
    if atom.kind == "log":
        value = _log(argument)
    elif not low > 0:
        value = _EVERYTHING
    elif atom.kind == "digamma":  # it rises on the positive numbers
        value = _below(low.digamma()), _above(high.digamma())
    elif low > _GAMMA_RISES_FROM:
        value = _below(low.lgamma()), _above(high.lgamma())
    else:
        value = _around(low.union(high).lgamma())
    return _whole_power(value, int(exponent))


def enclose(term: Term, box: Box) -> Interval:
    """An interval that holds the term's value at each point of the box where it is defined."""
    return _enclose(term, box) if term.variables else of_constant(term)


@remembered
def of_constant(term: Term) -> Interval:
    return _enclose(term, {})


def _enclose(term: Term, box: Box) -> Interval:
    result = (_ZERO, _ZERO)
    for monomial, coefficient in term.parts.items():
        tick()
        factors = (_of_power(atom, exponent, box) for atom, exponent in monomial)
        result = add(result, functools.reduce(multiply, factors, of_rational(coefficient)))
    return result
