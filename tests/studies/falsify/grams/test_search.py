import itertools
import math
import subprocess
import sys

import numpy as np
import pytest

import bounds
import rademacher
import studies
from studies._falsify.claims import read_claim
from studies._falsify.grams.search import GramSearch

JENSEN = "2*sqrt(R/N) * T^(-1/s)"  # true, and attained, for s >= 2 only
PROVED = [
    bound.id
    for bound in (*bounds.erc_bounds(M=1)[:-1], *bounds.erc_bounds(M=2))
    if bound.status == "proved"
]


def erc_by_brute_force(example):
    """Every sign vector, and a grid of theta for one or two kernels: a lower estimate."""
    grams = np.array(example.grams)
    T, M, N, _ = grams.shape
    share = np.linspace(0, 1, 41)
    thetas = np.ones((1, 1)) if M == 1 else np.array([share, 1 - share]) ** (1 / example.r)
    signs = np.array(list(itertools.product([-1, 1], repeat=T * N))).reshape(-1, T, N)
    forms = np.einsum("dti,tmij,dtj->dtm", signs, grams, signs).clip(0)
    forms, counts = np.unique(forms, axis=0, return_counts=True)
    dual = math.inf if example.s == 1 else 1 / (1 - 1 / example.s)
    best = np.linalg.norm(np.sqrt(forms @ thetas), dual, axis=1).max(axis=1)
    return 2 * math.sqrt(example.R) / (T * N) * np.average(best, weights=counts)


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("li2014.theorem10", None),
        ("li2014.corollary1", "r_star <= log(T)"),
        ("li2014.corollary1", "r_star >= log(M*T) and M >= 2"),
        ("li2014.equation2_48", None),
    ],
)
def test_refutes_the_false_statements(claim, where):
    found = studies.falsify(claim, where=where).counterexample
    point = {name: getattr(found, name) for name in "TNMRsr"}
    assert found.claimed == bounds.get(claim).evaluate(**point)
    assert where is None or bounds.Condition(where)(**point)
    assert found.claimed < erc_by_brute_force(found) <= found.erc * (1 + 1e-9)


def test_does_not_load_the_stored_cases():
    code = (
        "import sys, studies; assert studies.falsify('li2014.theorem10').counterexample; "
        "assert 'studies._audit' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    "claim", [*PROVED, "mtlbounds.li_equation2_48", "mtlbounds.li_equation2_49"]
)
def test_finds_nothing_against_proved_bounds(claim):
    result = studies.falsify(claim, budget=150)
    assert result.counterexample is None
    assert result.tried == 150
    assert all(result.stages.values())


def test_an_attained_bound_stands_and_a_slightly_lower_one_falls():
    standing = studies.falsify(JENSEN, where="s >= 2", budget=200)
    assert standing.counterexample is None
    assert standing.closest.erc == pytest.approx(standing.closest.claimed)
    assert studies.falsify(f"0.999999 * {JENSEN}", where="s >= 2").counterexample


def test_shrinks_to_the_smallest_instance():
    for seed in range(3):
        found = studies.falsify(JENSEN, seed=seed).counterexample
        assert (found.T, found.N, found.M, found.s, found.R) == (2, 2, 1, 1, 1)


def test_the_ascent_reaches_a_window_between_the_grid_values():
    claim = "2*sqrt(R/N) * (0.999 + (1/s - 0.44)^2)"
    result = studies.falsify(claim, where="T == 1 and s != 2 and N <= 2 and R == 1", budget=1000)
    assert abs(1 / result.counterexample.s - 0.44) < 0.032
    assert result.stages["ascent"]


def test_every_instance_is_valid_and_inside_the_domain():
    stated = read_claim(lambda grams, r: 100, where="1.2 < s < 3 and T != 2")
    for trial in GramSearch(stated, 300, 0).trials():
        grams = trial.instance.grams
        assert np.linalg.eigvalsh(grams).min() > -1e-14
        assert (grams == grams.swapaxes(2, 3)).all()
        assert np.einsum("tmii->tmi", grams).max() <= 1
        assert 1.2 < trial.instance.s < 3 and len(grams) != 2


def test_a_seed_fixes_the_result():
    first, again, other = (studies.falsify("3*sqrt(R)", budget=60, seed=k) for k in (1, 1, 2))
    assert first == again
    assert first.profile != other.profile


def test_numbers_in_the_condition_join_the_search():
    where = "T == 7 and N == 3 and 1.0004 < s < 1.0005 and R == 3 and r_star == 5 and M == 2"
    found = studies.falsify("0.01", where=where).counterexample
    assert (found.T, found.N, found.M, found.R, found.r) == (7, 3, 2, 3, 1.25)
    assert 1.0004 < found.s < 1.0005


def test_an_equation_between_symbols_is_searched():
    found = studies.falsify("0.01", where="s_star == 2*log(T)").counterexample
    assert 1 - 1 / found.s == pytest.approx(0.5 / math.log(found.T))
    assert studies.falsify("li2014.corollary1_branch2_rho", budget=20).tried == 20


def test_large_sizes_are_reached_where_the_claim_is_lowest():
    assert studies.falsify("7*sqrt(R)/N").counterexample.N == 13
    assert studies.falsify("20*sqrt(R/N)/T").counterexample.T == 11


def test_a_formula_is_about_one_kernel_unless_it_says_otherwise():
    assert studies.falsify("2*sqrt(R/N)", budget=100).ranges["M"] == (1, 1)
    assert studies.falsify("2*sqrt(R/N)", where="M >= 1").counterexample.M == 2


@pytest.mark.parametrize(
    "claim",
    [
        f"{JENSEN} + 0*sqrt(s - 2)",
        lambda T, N, R, s: 2 * math.sqrt(R / N) * T ** (-1 / s) + math.sqrt(min(s - 2, 0)),
        lambda T, N, R, s: 2 * math.sqrt(R / N) * T ** (-1 / s) + min(s - 2, 0) ** 0.5,
    ],
)
def test_points_without_a_value_are_outside_the_domain(claim):
    result = studies.falsify(claim, budget=100)
    assert result.counterexample is None
    assert result.ranges["s"][0] == 2


def test_functions_get_the_keywords_they_name():
    def too_low(grams, s, r, R):
        return rademacher.lower_bound(grams, s=s, r=r, R=R)

    assert studies.falsify(too_low, budget=100).counterexample
    result = studies.falsify(lambda **at: 0, where=lambda s_star, T: s_star == 2 and T > 2)
    assert (result.counterexample.T, result.counterexample.s) == (3, 2)


def test_the_other_normalisation_is_converted():
    halved = bounds.get("mtlbounds.li_theorem10").normalised("1/n")
    assert studies.falsify(halved, budget=50).counterexample is None


def test_a_small_domain_ends_before_the_budget():
    result = studies.falsify("2", where="T == 1 and N == 1 and s == 2 and R == 1")
    assert (result.tried, result.counterexample) == (1, None)


@pytest.mark.parametrize(
    ("claim", "options", "cause"),
    [
        ("2*K", {}, "unknown symbol K"),
        ("open('x')", {}, "not allowed"),
        ("1", {"where": "s < 1"}, "no point"),
        ("1", {"where": "N > 2^41"}, "N <= 16"),
        ("sqrt(-T)", {}, "no point"),
        ("1", {"budget": 0}, "budget"),
        ("li2014.theorem100", {}, "no statement"),
        ("zhang2015.theorem8", {}, "not a formula that bounds the ERC"),
        ("li2014.equation2_46", {}, "depends on trace"),
        (lambda n: 1, {}, "needs the argument n"),
        (lambda T: None, {}, "must return a number"),
        (3.0, {}, "must be a formula"),
    ],
)
def test_bad_input_names_its_cause(claim, options, cause):
    with pytest.raises(studies.InputError, match=cause):
        studies.falsify(claim, **options)


def test_the_command_reports_a_counterexample(run_and_save):
    status, document, _ = run_and_save("falsify", "li2014.theorem10")
    found = document["counterexample"]
    assert status == 1
    assert np.shape(found["grams"]) == (2, 1, 2, 2)
    assert found["erc"] == pytest.approx((2 + math.sqrt(2)) / 4)
    assert found["claimed"] == pytest.approx(math.sqrt(math.log(2)))


def test_the_command_says_that_finding_nothing_is_no_proof(run):
    outcome = run("falsify", JENSEN, "--where", "s >= 2", "--budget", 30)
    assert outcome.exit_code == 0
    assert "30 small instances" in outcome.stdout and "no proof" in outcome.stdout
    assert run("falsify", "2 sqrt(R)").exit_code == 2
