"""No verdict rests on float64's rounding, overflow or underflow."""

import math

import pytest

import bounds
import studies
from studies._falsify import precise

# The ERC is at most 2 sqrt(R / (T N)) at s = 1, so this is true wherever N >= T^2.
TRUE_FOR_LARGE_N = "2*sqrt(R/T)/T"
CANCELS = "log(1 + exp(-40*T))*exp(40*T)"  # nearly 1, and 0 in float64


@pytest.mark.parametrize("condition", ["exp(N) >= exp(T^2)", "not exp(-N) > exp(-T^2)"])
def test_a_condition_that_holds_only_in_float64_refutes_nothing(condition):
    where = f"s == 1 and {condition}"
    defined = bounds.define(TRUE_FOR_LARGE_N, where=where)
    for result in (
        studies.falsify(TRUE_FOR_LARGE_N, where=where, budget=5),
        studies.falsify(defined, budget=5),
        studies.falsify(TRUE_FOR_LARGE_N, of="l1", where=f"d == 1 and {condition}", budget=5),
    ):
        assert result.counterexample is None
        assert 0.99 < result.worst_ratio <= 1
        assert "were left out" in " ".join(result.limits)


def test_a_false_claim_is_still_refuted_where_such_a_condition_is_true():
    where = "s == 1 and T >= 4 and exp(-N) <= exp(-T^2)"
    found = studies.falsify(f"0.5*{TRUE_FOR_LARGE_N}", where=where, budget=5).counterexample
    assert found.N >= found.T**2


def test_whole_numbers_beyond_float64_are_compared_exactly():
    result = studies.falsify(
        "2*sqrt(R/N)*min(1, N*T - T^2)", where="s == 2 and N*T >= T^2 + 1", budget=5
    )
    assert result.counterexample is None


@pytest.mark.parametrize("of", [None, "l1"])
def test_cancellation_refutes_nothing_on_small_instances(of):
    claim = f"sqrt(R/N)*(0.1 + 2*max({CANCELS}, 2 - T))"
    result = studies.falsify(claim, of=of, where="T <= 8", budget=40)
    assert result.counterexample is None
    assert result.worst_ratio == pytest.approx(2 / 2.1, rel=1e-5)


def test_cancellation_in_a_risk_bound_is_named_and_the_advice_works():
    claim = "R_emp + 2*sqrt(R/N)/gamma + 2*log(1 + delta)/delta*sqrt(log(1/delta)/(2*T*N))"
    with pytest.raises(studies.InputError, match=r"rounding spoils .* delta=1e-30"):
        studies.falsify(claim)
    assert studies.falsify(claim, where="delta >= 1e-6").counterexample is None


@pytest.mark.parametrize(
    ("formula", "point", "value"),
    [
        ("log(1 + exp(-2*T))*exp(2*T)", {"T": 256}, None),  # 120 digits give 0 too
        ("ceil(1 + exp(-T))", {"T": 1024}, None),
        ("ceil(log2(T)) + floor(sqrt(T))", {"T": 2**40}, 40 + 2**20),
        ("s/(s + 1)*T^(1/s_star)", {"T": 4, "s": math.inf}, 4),
        ("1 + sqrt(log(T^(1/s)))", {"T": 1, "s": 1.5}, 1),
    ],
)
def test_an_upper_end_is_confirmed_only_if_it_is_one(formula, point, value):
    formula = bounds.Formula(formula)
    assert precise.is_at_most(formula, point, formula(**point)) == (value is not None)
    if value is not None:
        assert not precise.is_at_most(formula, point, value * (1 - 1e-11))


def test_an_exponent_that_is_no_float_meets_its_condition():
    assert precise.holds(bounds.Condition("s == 4/3 and s_star >= 4 and s < inf"), {"s": 4 / 3})
    assert not precise.holds(bounds.Condition("not (1 < s <= inf or T > 1)"), {"s": 2, "T": 1})
