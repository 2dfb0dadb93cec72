import math
from fractions import Fraction

import pytest

import bounds
import rademacher
from bounds.internal import is_proved_below
from studies._audit import exact, exact_fits
from studies._audit.cases import stored_examples

STORED = stored_examples()


@pytest.mark.parametrize("name", ["thm10", "cor1_branch1_T3", "eq2_49", "multi_s1.5_r2"])
def test_the_ball_lies_just_below_the_erc_by_enumeration(name):
    case = STORED[name]
    s, r = (exact._exponent(case[key]) for key in "sr")
    ball = exact.erc_from_below(case["grams"], s, r, case["R"])
    erc = rademacher.exact_erc(case["grams"], s=float(s), r=float(r), R=case["R"])
    assert erc.value - 1e-4 < float(ball) <= erc.upper
    assert ball.rad() < 1e-12


def test_a_formula_is_below_only_what_exceeds_it():
    claim = bounds.get("li2014.theorem10")
    point = {"T": 2, "N": 2, "R": 1, "s": 1}
    value = Fraction(math.sqrt(math.log(2)))
    assert is_proved_below(claim, value + Fraction(1, 10**11), point)
    assert not is_proved_below(claim, value - Fraction(1, 10**11), point)


def test_neither_a_true_bound_nor_an_invalid_gram_matrix_is_broken():
    assert not exact._bound(bounds.get("mtlbounds.li_theorem10"), STORED["thm10"])
    too_long = STORED["thm10"] | {"grams": [[[[1, 0], [0, 1]]], [[[1, 0], [0, 4]]]]}
    assert not exact._bound(bounds.get("li2014.theorem10"), too_long)


@pytest.mark.parametrize("name", ["thm7_axes", "thm7_intercept", "remark10_unique_n200"])
def test_the_rational_change_is_the_stored_one(name):
    case = STORED[name]
    for key, divisor in (("keep_n0", case["n0"]), ("refit", case["n0"] - 1)):
        change = exact_fits.least_change(case, divisor)
        assert str(change) == case["expected"][key]["measured_exact"]


def test_a_fit_with_a_margin_above_one_proves_nothing():
    weak = STORED["thm7_intercept"] | {"params": {"alpha": 0.07, "beta": 0.01}}
    assert exact_fits.least_change(weak, weak["n0"]) is None
