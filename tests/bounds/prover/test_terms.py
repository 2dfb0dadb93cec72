"""The trusted core against mpmath: the algebra, derivatives, enclosures and Stirling's bounds."""

import random

import mpmath as mp
import pytest

from bounds._language.grammar import tree
from bounds._prover import calculus, intervals, rules, terms
from bounds._prover.cells import Cell, Side
from bounds._prover.reading import Reader

X = terms.variable("x")
Y = terms.variable("y")
CELL = Cell().where(Side(X, strict=True), Side(Y, strict=True))
FORMULAS = [
    "(x + 2*y)^3/(x*y + 1)^(5/2) - sqrt(8*x)",
    "log(6*x^2*exp(y)/(1 + x))^2 * 2^(-x/y)",
    "(x/(1 + y))^(x - 3) + (1/x + 1/y)^-2 - pi^e",
    "Gamma(x + y)^(1/x) - Gamma(7/2)*log2(1 + sqrt(x + y))",
    "1/(-x - y)^3 + (1 + x)^15",
]


def exact(formula, x, y):
    names = {"log": mp.log, "exp": mp.exp, "sqrt": mp.sqrt, "Gamma": mp.gamma, "pi": mp.pi}
    names |= {"e": mp.e, "log2": lambda z: mp.log(z, 2), "x": mp.mpf(x), "y": mp.mpf(y)}
    return eval(formula.replace("^", "**"), names)


def holds(term, box, value):
    low, high = intervals.enclose(term, box)
    slack = 1e-12 * abs(value)
    return float(low) - slack <= value <= float(high) + slack


@pytest.mark.parametrize("formula", FORMULAS)
def test_values_and_derivatives_lie_in_their_enclosures(formula):
    rng = random.Random(0)
    term = Reader({"x": X, "y": Y}, CELL).value(tree(formula))
    for _ in range(10):
        x, y = (rng.randrange(1, 40) / 8 for _ in "xy")
        value = exact(formula, x, y)
        slope = mp.diff(lambda z, y=y: exact(formula, z, y), x)
        point = {"x": (intervals.arb(x),) * 2, "y": (intervals.arb(y),) * 2}
        wide = {"x": (intervals.arb(0), point["x"][0]), "y": (point["y"][0], intervals.INF)}
        for box in (point, wide):
            assert holds(term, box, value)
            assert holds(calculus.derivative(term, "x"), box, slope)
        assert float(intervals.enclose(term, point)[0]) == pytest.approx(float(value), rel=1e-6)


@pytest.mark.parametrize(
    ("formula", "limit"),
    [
        ("x*log(x)^3 + y", Y),
        ("(1 + y)/(1 + 1/x)", terms.ZERO),
        ("y*log(x)", calculus.Infinite.MINUS),
        ("exp(-1/x) + exp(x)", terms.ONE),
    ],
)
def test_limits(formula, limit):
    term = Reader({"x": X, "y": Y}, CELL).value(tree(formula))
    assert calculus.limit_at_zero(term, "x", lambda t: rules.holds(Side(t, True), CELL, 0)) == limit


@pytest.mark.parametrize("formula", ["log(1 + x)/x", "1/x + log(x)", "(y - 1)/x", "x^x/x - 1/x"])
def test_a_limit_that_continuity_does_not_give_is_refused(formula):
    term = Reader({"x": X, "y": Y}, CELL).value(tree(formula))
    with pytest.raises(terms.Unsupported):
        calculus.limit_at_zero(term, "x", lambda t: rules.holds(Side(t, True), CELL, 0))


@pytest.mark.parametrize(
    ("kind", "function"), [("log_gamma", mp.loggamma), ("digamma", mp.digamma)]
)
@pytest.mark.parametrize("k", [2**-20, 0.125, 0.5, 1, 3, 64])
def test_stirlings_bounds(kind, function, k):
    box = {"x": (intervals.arb(k),) * 2}
    lower, upper = (float(intervals.enclose(end, box)[0]) for end in rules._stirling(kind, X))
    assert lower < function(k + 0.5) < upper
