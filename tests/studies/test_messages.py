"""The advice of `falsify`, `audit` and `testing` works, and no verdict rests on an overflow."""

import importlib.metadata
import math
import sys

import numpy as np
import pytest

import studies
from rademacher import InputError
from studies import testing


def stands(claim, **options):
    result = studies.falsify(claim, budget=30, **options)
    return result.tried > 0 and result.counterexample is None


@pytest.mark.parametrize(
    "claim",
    [
        "2*sqrt(R) * exp(1000*T) / exp(1000*T)",
        "2*sqrt(R) / exp(710*T) * 1e300 * 1e300",
        lambda R, T: 2 * R**0.5 * math.exp(1000 * T) / math.exp(1000 * T),
        lambda R, T: 2 * R**0.5 / np.exp(710.0 * T) * 1e300 * 1e300,
    ],
)
def test_an_overflow_gives_no_verdict(claim):
    with pytest.raises(InputError, match=r"overflows at T=.*smaller powers"):
        studies.falsify(claim, budget=30)
    assert stands("2*sqrt(R) * exp(1000*T - 1000*T)")


def test_a_huge_whole_number_is_named():
    with pytest.raises(InputError, match="overflows"):
        studies.falsify(lambda T: 10**400 * T)


def test_an_overflow_that_decides_nothing_is_no_error():
    assert stands("2*sqrt(R) * (1 + 1/exp(1000*T))")
    assert studies.falsify("2*sqrt(R)", where="R > 1e8*1e300", budget=200).tried > 100


def test_a_function_of_the_grams_stands_in_for_the_trace():
    with pytest.raises(InputError, match="Pass a function that computes it from the keyword grams"):
        studies.falsify("li2014.equation2_46")

    def claim(N, R, grams):
        return 2 * math.sqrt(R) / N * math.sqrt(2 * np.trace(grams[0][0]))

    assert stands(claim, where="T == 1")


def test_the_listed_keywords_are_given():
    with pytest.raises(InputError, match=r"keywords T, N, M, R, s, r, s_star, r_star, grams$"):
        studies.falsify(lambda n: 1)
    assert stands(lambda T, N, M, R, s, r, s_star, r_star, grams: 2 * math.sqrt(R * M))


def test_a_long_condition_can_be_searched_in_parts():
    parts = [" or ".join(f"{a} == {k / 7 + 1:.2f}" for k in range(1, 16)) for a in "Rsr"]
    with pytest.raises(InputError, match="Search it in parts"):
        studies.falsify("2*sqrt(R*M)", where=" or ".join(parts))
    assert stands("2*sqrt(R*M)", where=parts[0])


def test_the_stated_limits_are_covered():
    with pytest.raises(InputError, match=r"covers .* T <= 256, N <= 16, M <= 32"):
        studies.falsify("2*sqrt(R*M)", where="T > 2^41")
    for where in ("T == 256", "N == 16 and M == 1", "M == 32"):
        assert studies.falsify("2*sqrt(R*M)", where=where, budget=1).tried == 1


def test_an_audit_takes_one_claim():
    with pytest.raises(InputError, match="at least one claim"):
        studies.audit([])
    assert studies.audit(["li2014.theorem10"]).reproduced


def test_a_function_is_monotone_over_its_arguments():
    with pytest.raises(InputError, match="pass `over`"):
        testing.assert_monotone(math.sqrt)
    testing.assert_monotone(math.sqrt, over=[1, 2])


def test_the_named_extra_brings_hypothesis(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "hypothesis", None)
        with pytest.raises(ImportError, match=r"mtlbounds\[testing\]"):
            testing.exponents()
    needs = importlib.metadata.requires("mtlbounds")
    assert any(need.startswith("hypothesis") and "testing" in need for need in needs)
    testing.exponents().validate()
