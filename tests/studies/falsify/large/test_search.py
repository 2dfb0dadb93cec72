"""`falsify` at large sizes: what it refutes, what it leaves standing, and what it reports."""

import math
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest

import bounds
import rademacher
import studies

NO_LOGARITHM = "4*sqrt(R/N)/T"
PROVED = [
    claim.id
    for claim in bounds.catalog()
    if isinstance(claim, bounds.Bound) and claim.quantity.startswith("erc")
    if claim.status == "proved" and claim.id != "li2014.equation2_46"  # it needs a function
]


@pytest.mark.parametrize(
    ("claim", "options", "ratio", "grows_with"),
    [
        (NO_LOGARITHM, {"where": "s == 1"}, 3.61, ("T",)),
        ("2.06*sqrt(R/N)*T^(-1/s)*sqrt(log(2*T))", {"where": "T >= 2"}, 1.31, ()),
        ("8*sqrt(R/N)", {"where": "r == 1"}, 1.80, ("M",)),
        ("0.95*2*sqrt(2*R*log(T)/N)/T", {"where": "s == 1 and T >= 1000"}, 1.02, ()),
        ("6*sqrt(R/N)*log(e*T)^(1/4)/T", {"where": "s == 1"}, 1.04, ("T",)),
        ("3*sqrt(R/N)*T^(-1/s)*M^(1/(3*r_star))", {"where": "s >= 2 and r >= 2"}, 67.7, ("M",)),
        ("5*sqrt(R/N)/T", {"of": "l1"}, 2.89, ("T",)),
    ],
)
def test_refutes_claims_that_fail_at_large_sizes(claim, options, ratio, grows_with):
    result = studies.falsify(claim, **options)
    assert result.counterexample.erc_lower > result.counterexample.claimed
    assert result.worst_ratio == pytest.approx(ratio, rel=0.004)
    assert result.grows_with == grows_with


def test_a_rate_that_fails_beyond_the_grid_is_flagged():
    result = studies.falsify("20*sqrt(R)*N^(-0.55)*T^(-1/s)", where="s >= 2", budget=20)
    assert (result.counterexample, result.grows_with) == (None, ("N",))
    assert 0.3999 < result.worst_ratio < 0.4  # the ERC is 2/sqrt(N), and 2^(40/20) / 10 = 0.4
    assert "seems to grow without bound with N" in str(result)


@pytest.mark.parametrize("claim", PROVED)
def test_no_proved_bound_is_refuted(claim):
    result = studies.falsify(claim, budget=5)
    assert (result.counterexample, result.grows_with) == (None, ())
    assert 0.05 < result.worst_ratio <= 1
    assert (result.large is None) == claim.startswith(("cortes", "kakade"))


def test_a_large_counterexample_replays_and_skips_the_enumeration():
    result = studies.falsify(NO_LOGARITHM, where="s == 1")
    found = result.counterexample
    assert (result.tried, found.family, np.min(found.grams)) == (0, "all-ones Grams", 1)
    # The largest |S| over the tasks, from the binomial law.
    sums = np.abs(2 * np.arange(found.N + 1) - found.N)
    weights = np.array([math.comb(found.N, k) for k in range(found.N + 1)]) / 2**found.N
    mean_maximum = sum(1 - weights[sums <= x].sum() ** found.T for x in range(found.N))
    assert found.erc_lower == pytest.approx(2 * mean_maximum / (found.T * found.N), rel=2e-6)
    assert rademacher.erc(list(np.array(found.grams)), s=1, draws=20_000).value > found.claimed


def test_a_small_counterexample_is_enumerated_and_the_ratio_still_covers_large_sizes():
    result = studies.falsify("2*sqrt(R/N) * T^(-1/s)")
    assert result.counterexample.family is None
    assert result.worst_ratio > 7
    assert result.grows_with == ("T",)


def test_the_worst_ratio_is_the_constant_that_mends_the_claim():
    claim = "sqrt(R/N)*T^(-1/s)*sqrt(log(2*T))"
    ratio = studies.falsify(claim, where="T >= 2", budget=20).worst_ratio
    assert studies.falsify(f"{ratio * 0.9999} * {claim}", where="T >= 2", budget=20).counterexample
    mended = studies.falsify(f"{ratio * 1.0001} * {claim}", where="T >= 2", budget=20)
    assert mended.counterexample is None


def test_the_worst_ratio_of_an_attained_bound_is_a_certified_end():
    result = studies.falsify("2*sqrt(R/N)", where="T == 1", budget=30)
    assert 0.999999 < result.worst_ratio < 1


@pytest.mark.parametrize("of", [None, "l1"])
def test_the_radius_is_one_unless_it_is_named(of):
    result = studies.falsify("2/sqrt(N)", of=of, budget=100)
    assert result.counterexample is None
    assert (result.ranges["R"], result.large.values["R"]) == ((1, 1), (1,))
    assert studies.falsify("2/sqrt(N)", of=of, where="R > 0").counterexample.R > 1


@pytest.mark.parametrize(
    "claim",
    [
        "4*sqrt(R/N) * T*N*log(1 + 1/(T*N))",
        "5*sqrt(R) * T * (sqrt(N*T^2 + 1) - sqrt(N*T^2)) * sqrt(log2(2*T))",
    ],
)
def test_cancellation_refutes_no_true_claim(claim):
    result = studies.falsify(claim, budget=20)
    assert (result.counterexample, result.grows_with) == (None, ())
    assert "left out, as overflow or rounding" in result.limits[-1]


def test_a_function_gets_whole_sizes_that_it_can_loop_over():
    def harmonic(T, N):
        return 2 / math.sqrt(N) * sum(1 / k for k in range(1, T + 1)) + 0 * 2**N

    result = studies.falsify(harmonic, budget=20)
    assert (result.counterexample, max(result.large.values["T"])) == (None, 1024)
    assert studies.falsify(lambda T, N: 4 / N**0.5 / T, where="s == 1").counterexample.family


def test_a_domain_beyond_enumeration_is_searched():
    result = studies.falsify("2*sqrt(R/N)", where="5000 < T < 5002 and N > 100")
    assert (result.counterexample, result.tried, result.large.values["T"]) == (None, 0, (5001,))
    assert "small enough to enumerate" in str(result)


def test_random_signs_are_reported_without_data():
    found = studies.falsify("5*sqrt(R/N)", where="r == 1 and T == 1").counterexample
    assert (found.grams, "signs" in found.family) == (None, True)


def test_a_search_that_finds_nothing_says_what_it_covered():
    result = studies.falsify("2*sqrt(R/N)", where="T >= 64 and N >= 4", budget=60)
    first_screen = " ".join(str(result).split())
    assert "64 to 2^40" in first_screen and "of the tasks had Grams other" in first_screen
    text = " ".join(result.to_text(verbose=True).split())
    other_tasks = re.search(r"at most (\d+) of the tasks had Grams other than the identity", text)
    assert 0 < int(other_tasks[1]) <= 15 < result.ranges["T"][0]
    assert "T: 64, 65, 256, 1024, 2^14, 2^20, 2^30, 2^40" in text
    assert "on identity Grams; all-ones Grams:" in text
    assert result.large.points == math.prod(map(len, result.large.values.values()))


@pytest.mark.parametrize(
    ("claim", "options", "reason"),
    [
        (lambda grams: 2, {}, "the claim reads grams"),
        ("mtlbounds.slice", {}, "the claim is computed from the data"),
        ("2", {"of": rademacher.classes.Ellipsoid(np.eye(2))}, "no lower bound is known there"),
    ],
)
def test_it_says_why_large_sizes_were_not_searched(claim, options, reason):
    result = studies.falsify(claim, budget=5, **options)
    assert result.large is None
    assert f"Large sizes were not searched, as {reason}" in result.limits[-1]


def test_the_result_is_stored_and_drawn(tmp_path):
    result = studies.falsify("0.95*2*sqrt(2*R*log(T)/N)/T", where="s < 2 and T >= 1000")
    (tmp_path / "falsify.json").write_text(result.to_json())
    assert studies.load_result(tmp_path / "falsify.json") == result
    ax = result.plot()
    sizes, ratios = ax.lines[0].get_data()
    assert (max(sizes), max(ratios)) == (2**40, result.worst_ratio)
    plt.close(ax.figure)


@pytest.mark.parametrize(
    ("quantity", "where"), [("erc_s", "T == k and s == 1"), ("erc_l1", "T == k")]
)
def test_parameters_are_held_at_their_defaults(quantity, where):
    mine = bounds.define(
        "C*sqrt(R/N)/T",
        quantity=quantity,
        where=where,
        parameters={"C": 4, "k": 5000},
    )
    result = studies.falsify(mine)
    assert (result.counterexample.T, result.limits) == (5000, ())
    assert result.counterexample.claimed == pytest.approx(4 / 5000 / result.counterexample.N**0.5)
