"""The finite steps of docs/proofs/theorem10.md, in exact or interval arithmetic."""

import itertools

import pytest
import sympy as sp
from mpmath import iv

x, ROOT3 = sp.Symbol("x", positive=True), sp.sqrt(3)
CUTS = (0, sp.Rational(1, 2), ROOT3 / 2, 3 * ROOT3 / 4, sp.oo)
TAILS = (sp.Integer(1), 1 / (4 * x**2), sp.Rational(1, 3), 243 / (256 * x**4))
PIECES = list(itertools.pairwise(CUTS))
AROUND_ROOT3 = sp.Rational("1.7320508"), sp.Rational("1.7320509")
QUARTIC = sp.Rational("1.2968"), sp.Rational("0.1386"), sp.Rational("0.01542")


def hinge_means(count):
    """E(max of `count` copies of Y - x)+ on each piece, exactly."""
    found, beyond = [], 0
    for tail, (start, end) in zip(TAILS[::-1], PIECES[::-1], strict=True):
        terms = [
            t.as_coeff_exponent(x) for t in sp.Add.make_args(sp.expand(1 - (1 - tail) ** count))
        ]
        primitive = sum(c * x ** (n + 1) / (n + 1) for c, n in terms)
        found.insert(0, sp.expand(beyond + primitive.subs(x, end) - primitive))
        beyond = found[0].subs(x, start)
    return found


def rational_ends(value):
    """Two expressions free of sqrt(3) that enclose one that is linear in it."""
    value = sp.expand(value)
    slope = value.coeff(ROOT3)
    return [sp.expand(value - slope * ROOT3 + slope * end) for end in AROUND_ROOT3]


def below_the_printed_bound(value, T):
    return all((iv.mpf(v.p) / v.q).b < iv.sqrt(2 * iv.log(T)).a for v in rational_ends(value))


def test_the_rationals_enclose_the_root():
    assert AROUND_ROOT3[0] ** 2 < 3 < AROUND_ROOT3[1] ** 2


@pytest.mark.parametrize(("T", "enough"), [(6, False), (7, True)])
def test_the_exponential_tail_is_enough_from_seven_tasks(T, enough):
    c = iv.sqrt(2) / iv.e
    excess = sum((1 - (1 - c) ** j) / j for j in range(1, T + 1)) - iv.log(T)
    assert excess.b < 0 if enough else excess.a > 0


def test_the_law_has_the_hinge_means_that_two_moments_allow():
    def by_moment(n, moment):
        return moment * (n - 1) ** (n - 1) / (n**n * x ** (n - 1))

    first, second, third, fourth = hinge_means(1)
    assert (first, second, fourth) == (1 - x, by_moment(2, 1), by_moment(4, 3))
    assert third == sp.expand((ROOT3 - x) / 3)
    for cut, left, right in zip(CUTS[1:], TAILS, TAILS[1:], strict=False):
        assert left.subs(x, cut) == right.subs(x, cut)


@pytest.mark.parametrize(("T", "enough"), [(3, False), (4, True), (5, True), (6, True)])
def test_that_law_is_enough_for_four_to_six_tasks(T, enough):
    assert below_the_printed_bound(hinge_means(T)[0].subs(x, 0), T) == enough


def test_three_tasks():
    quartic = sum(c * x ** (2 * k) for k, c in enumerate(QUARTIC))
    for hinge, (start, end) in zip(hinge_means(2), PIECES, strict=True):
        start, end = min(rational_ends(start)), None if end == sp.oo else max(rational_ends(end))
        for gap in rational_ends(quartic - x - hinge):
            numerator = sp.Poly(sp.fraction(sp.together(gap))[0], x, domain="QQ")
            assert numerator.count_roots(start, end) == 0 and gap.subs(x, start) > 0
    assert below_the_printed_bound(QUARTIC[0] + QUARTIC[1] + 3 * QUARTIC[2], 3)
