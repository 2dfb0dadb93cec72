"""The splits of delta, and the terms of a certificate."""

import math

import pytest

from studies._certify.proofs.budget import Budget, certificate


@pytest.mark.filterwarnings("ignore:.*taken as separate observations")
def test_the_parts_of_a_split_sum_to_the_whole():
    budget, weights = Budget(0.05).split("models", 3), {"a": 1, "b": 2.5}
    named = sum(budget.split("names", weights, name).share for name in weights)
    endless = sum(budget.split("points", math.inf, j).share for j in range(999))
    assert [named, 7 * budget.split("values", 7).share] == pytest.approx([0.05 / 3] * 2)
    assert endless == pytest.approx(0.05 / 3 * 0.999)
    assert budget.split("roundings", 10**400).share == 0


@pytest.mark.filterwarnings("ignore:.*taken as separate observations")
@pytest.mark.parametrize("weights", [0, 0.5, -2, {"0": 2, "b": -1}, {"0": math.nan}])
def test_weights_that_would_overspend_are_refused(weights):
    with pytest.raises(RuntimeError, match="cannot be split"):
        Budget(0.05).split("values", weights)


def test_terms_of_any_name_sum_to_the_bound():
    given = "holdout", "mtlbounds.holdout", {"k": 3, "m": 50, "G": 1, "delta": 0.05}
    rest = {
        "rest": "confidence",
        "budget": Budget(0.05).split("families", {"holdout": 1}, "holdout"),
        "details": (),
    }
    one = certificate(*given, terms={"rounding": 0.01, "empirical": 0.06}, **rest)
    assert list(one.terms) == ["empirical", "rounding", "confidence"]
    assert sum(one.terms.values()) == pytest.approx(one.bound, rel=1e-12)
    with pytest.raises(RuntimeError, match="do not split"):
        certificate(*given, terms={"empirical": 0.9}, **rest)


def test_delta_and_count_alone_give_the_share_after_any_split():
    budget = Budget(0.06).split("points", math.inf, 1).split("models", 5)
    assert budget.delta / budget.count == pytest.approx(0.06 / 6 / 5)
