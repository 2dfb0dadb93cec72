"""`falsify` and `studies.testing` for any class, and for bounds that are computed from data."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from matplotlib.figure import Figure

import bounds
import rademacher
import studies
from rademacher import classes
from studies import testing

FROBENIUS = "2*sqrt(R/(N*T))"  # true of every class within the Frobenius ball


class Box(classes.Ball):
    certified = True

    def dual_norm(self, G):
        return abs(G).sum()


def test_a_counterexample_replays_by_plain_enumeration(tmp_path):
    result = studies.falsify("2*sqrt(R/N)/T", of="schatten:1", budget=200)
    found = result.counterexample
    X = np.array(found.features)
    signs = np.reshape(
        list(itertools.product([-1, 1], repeat=found.T * found.N)), (-1, *X.shape[:2])
    )
    means = np.einsum("ktn,tnd->ktd", signs, X) * 2 / (found.T * found.N)
    assert found.claimed < found.erc == pytest.approx(np.linalg.norm(means, 2, axis=(1, 2)).mean())
    assert (found.T, found.N, found.p, np.linalg.norm(X, axis=2).max()) == (2, 1, 1, 1)
    assert "on these rows" in str(result)
    assert "$T$" in result.plot(Figure().gca()).get_legend().get_texts()[0].get_text()
    (tmp_path / "falsify.json").write_text(result.to_json())
    assert studies.load_result(tmp_path / "falsify.json").counterexample == found


def test_a_text_without_an_exponent_leaves_it_free():
    assert studies.falsify(FROBENIUS, of="schatten", budget=300).counterexample.p > 2
    result = studies.falsify(FROBENIUS, of="schatten", where="p <= 2", budget=100)
    assert result.counterexample is None
    assert result.ranges["p"] == (1, 2)
    assert result.closest.erc == pytest.approx(result.closest.claimed)


def test_a_defined_bound_names_its_class():
    mine = bounds.define(
        "2*B/sqrt(n*K)", quantity="erc_l2q", symbols={"K": "T", "n": "N", "B": "sqrt(R)"}
    )
    assert "FeatureGroups" in studies.falsify(mine, budget=300).counterexample.of


def test_a_class_of_the_user_and_a_function():
    assert studies.falsify(lambda N, R: 2 * math.sqrt(R / N), of=Box()).counterexample
    testing.assert_no_counterexample("2*sqrt(R*d/N)", of=Box(), where="T*N <= 4", budget=40)


def test_a_class_for_one_number_of_tasks_keeps_it():
    result = studies.falsify(FROBENIUS, of=classes.Ellipsoid(np.eye(3)), budget=40)
    assert result.counterexample is None
    assert result.ranges["T"] == (3, 3)


def test_li_s_class_fixes_its_exponents():
    result = studies.falsify("li2014.theorem10", of=classes.GroupNorm(s=3), budget=40)
    assert result.counterexample is None
    assert result.ranges["s"] == (3, 3)


def test_a_computed_bound_is_attacked_from_its_own_side(monkeypatch):
    for claim in ("mtlbounds.slice", "mtlbounds.slice_lower"):
        assert studies.falsify(claim, budget=20).counterexample is None
    for name, factor in (("upper_bound", 0.99), ("lower_bound", 1.01)):
        true = getattr(rademacher, name)
        monkeypatch.setattr(rademacher, name, lambda *a, f=true, c=factor, **k: c * f(*a, **k))
    above = studies.falsify("mtlbounds.slice_lower", budget=20)
    assert above.counterexample.erc_upper < above.counterexample.claimed
    assert "ERC >= " in str(above)
    below = studies.falsify("mtlbounds.slice", budget=20).counterexample
    assert below.erc_lower > below.claimed


@pytest.mark.parametrize(
    ("claim", "options", "cause"),
    [
        ("li2014.theorem10", {"of": "l1"}, "about Li's class"),
        ("1", {"of": "l1", "where": lambda T: T > 5000}, "no point"),
        ("K", {"of": "l1"}, "K"),
        (lambda p: p, {"of": "l1"}, "no exponent"),
        ("1", {"of": "lasso"}, "unknown class"),
    ],
)
def test_bad_input_names_its_cause(claim, options, cause):
    with pytest.raises(studies.InputError, match=cause):
        studies.falsify(claim, **options)


@settings(derandomize=True, deadline=None, database=None, max_examples=15)
@given(testing.features())
def test_the_assertions_take_a_class(data):
    erc = rademacher.exact_erc(data, of=classes.L1()).value
    testing.assert_erc_at_most(min(erc, 2 / math.sqrt(min(data.sizes))), data, of="l1")
    with pytest.raises(AssertionError, match="L1"):
        testing.assert_erc_at_most(erc - 1e-3, data, of=classes.L1())
