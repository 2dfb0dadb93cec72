"""The prover's answers: on the catalogue, on its traps, and on bad input."""

import math
import subprocess
import sys
import time

import numpy as np
import pytest
from scipy import optimize

import bounds
from bounds import prove_at_most, prove_monotone, where_less

LONG = {"seconds": 120}  # what is proved must not depend on the machine's load
SHORT = {"seconds": 0.3}


@pytest.mark.parametrize(
    ("a", "b", "where"),
    [
        ("mtlbounds.li_theorem10", "li2014.theorem10", "T != 2 or s >= 1.3595"),
        ("li2014.theorem10", "mtlbounds.li_theorem10", "T >= 2"),
        ("mtlbounds.li_corollary1", "li2014.theorem13", None),
        ("mtlbounds.trace", "li2014.theorem13", "M == 1"),
        ("mtlbounds.zhang_theorem5", "zhang2015.theorem5", None),
        ("log(T)", "sqrt(T)", None),
        ("(1 + 1/T)^T", "e", None),
        ("T^2", "2^T", "T != 3"),
        ("T", "T^2 - 2*T + 2", None),  # false between 1 and 2
        ("ceil(log2(N))", "log2(2*N)", None),
        ("T^((s - 1)/s)", "T", None),
        ("0.1 + 0.2", "0.3", None),
        ("eta_max", "eta_sum", None),
        ("N*T", "N_all", None),
        ("frobenius_C", "sqrt(d)*lambda_max", None),
        ("trace_C", "sqrt(d)*frobenius_C", None),
        # Ranges in which a point is hard to find.
        ("s_star", "2*T", "s_star == 2*log(T)"),
        ("R", "8", "R + N == 7.3"),
        ("R", "4", "3.14159 < R < pi"),
        ("T", "10^6", "12345 < 2*T < 12347"),
    ],
)
def test_true_inequalities_are_proved(a, b, where):
    verdict = prove_at_most(a, b, where=where, **LONG)
    assert (verdict.status, verdict.witness) == ("proved", None)
    assert "computer-algebra proof" in verdict.reason


@pytest.mark.parametrize(
    ("a", "name", "direction", "where"),
    [
        ("mtlbounds.li_theorem10", "s", "rising", None),
        ("mtlbounds.li_theorem10", "T", "falling", "s >= 2"),
        ("mtlbounds.li_corollary1", "s", "rising", None),
        ("mtlbounds.trace", "s", "rising", None),
        ("li2014.theorem10", "s", "rising", "T >= 2"),
        ("kakade2012.theorem21_l2q", "T", "falling", None),
        ("log(T)/T", "T", "falling", "T >= 3"),
        ("(R - 2)^2", "R", "rising", "2 <= R <= 3 or R >= 5"),
    ],
)
def test_true_trends_are_proved(a, name, direction, where):
    assert prove_monotone(a, name, direction=direction, where=where, **LONG).status == "proved"


def value(formula, point):
    if formula[0].isalpha() and "." in formula:
        bound = bounds.get(formula)
        return bound.evaluate(**{v.name: point[v.name] for v in bound._scope if v.name in point})
    return bounds.Formula(formula)(**point)


@pytest.mark.parametrize(
    ("a", "b", "where"),
    [
        ("li2014.theorem13", "mtlbounds.li_corollary1", "s > 1"),
        ("mtlbounds.li_corollary1_tau", "mtlbounds.li_corollary1", None),
        ("mtlbounds.li_theorem10", "li2014.theorem10", None),
        ("log(log(T + 2))", "6", None),
        ("exp(-1e12*(R - pi)^2)", "1/2", None),
        ("floor(1 - 1/s)", "0", None),  # only at s = inf
        ("1/(T - 1)", "1", None),
        ("R", "N", "R <= N + 1/1000"),
    ],
)
def test_a_witness_lies_in_the_domain_and_fails_in_float64_too(a, b, where):
    verdict = prove_at_most(a, b, where=where, **LONG)
    assert verdict.status == "refuted"
    assert value(a, verdict.witness) > value(b, verdict.witness)
    assert where is None or bounds.Condition(where)(**verdict.witness)


@pytest.mark.parametrize(
    ("a", "name", "where"),
    [
        ("li2014.theorem10", "s", None),
        ("li2014.theorem13", "s", "s > 1"),
        ("-1/(R - 2)", "R", None),  # it rises on both sides of its pole
        ("1/(1 - s)", "s", None),  # inf at s = 1
        ("N - floor(N)", "N", None),
        ("abs(R - 2)^(1/2)*(R - 1)", "R", "R <= 1.5 or R >= 2"),  # it falls in the gap only
        ("T - 2*min(T, 2)", "T", None),
    ],
)
def test_a_witness_of_a_fall_is_a_pair(a, name, where):
    verdict = prove_monotone(a, name, where=where, **LONG)
    low, high = verdict.witness[name]
    assert low < high
    assert value(a, {**verdict.witness, name: low}) > value(a, {**verdict.witness, name: high})


def test_a_witness_keeps_to_the_ties():
    witness = prove_at_most("eta_sum", "2*eta_max").witness
    assert witness["eta_sum"] > 2 * witness["eta_max"]
    witness = prove_monotone("kakade2012.theorem21_l2q", "T").witness
    assert witness["N_all"] == tuple(T * witness["N"] for T in witness["T"])


@pytest.mark.parametrize(
    ("a", "b", "where", "reason"),
    [
        ("T", "0", "2 < T < 3", "no point"),
        ("R", "0", "R^2 + N^2 < R*N", "no point"),
        ("1", "0", "R + 1 <= R", "no point"),  # float64 has such points
        ("1", "0", "exp(-R) == 0", "no point"),
        ("T", "3", "2*T == 5", "no point"),
        ("R", "1", "R == -log(2)", "no point"),
        ("sqrt(T - 3)", "T", None, "negative number near T = 1"),
        ("(s + 1)/s", "2", None, "inf / inf near s = inf"),
        ("0", "1/(-2*log(T))", "T == 1", "sign is not clear"),
        ("mtlbounds.holdout_kl", "1", None, "kl_inv"),
    ],
)
def test_what_has_no_point_or_no_value_is_undecided(a, b, where, reason):
    verdict = prove_at_most(a, b, where=where, **LONG)
    assert verdict.status == "undecided"
    assert reason in verdict.reason
    assert not verdict


@pytest.mark.parametrize("where", ["T == 3 and T == 4", "T != T", "T + 1 <= T", "T == 2"])
def test_a_trend_needs_two_points(where):
    verdict = prove_monotone("T", "T", where=where, **LONG)
    assert verdict.status == "undecided"
    assert "no point" in verdict.reason


@pytest.mark.parametrize(
    "a",
    [
        "(T + N + M + R + 1/s + 1/r + 1)^12*(T + N + M + R + 2)^12",
        "((((((((2*T)^12)^12)^12)^12)^12)^12)^12)^12",
        "T^T^T^T^T^T",
        "+".join(f"abs(R - {k}*N + T*M/{k})" for k in range(1, 30)),
    ],
)
def test_the_time_limit_holds(a):
    prove_at_most("T", "T")  # the imports
    start = time.process_time()
    assert prove_at_most(f"-({a})", "log(T)", **SHORT).status != "refuted"
    assert time.process_time() - start < 2


def test_a_users_symbols_and_parameters():
    mine = bounds.define("C*B/sqrt(n)", symbols={"n": "N", "B": "sqrt(R)"}, parameters={"C": 2})
    verdict = prove_at_most("mtlbounds.li_theorem10", mine, **LONG)
    assert verdict
    assert "C = 2" in verdict.reason
    assert prove_at_most("mtlbounds.li_theorem10", mine, where="C >= 2 and n >= 5", **LONG)
    assert 1 <= prove_at_most("mtlbounds.li_theorem10", mine, where="C >= 1").witness["C"] < 2
    assert prove_monotone(mine, "n", direction="falling")
    assert prove_monotone(mine, "C")
    assert where_less(mine, "3*sqrt(R/N)", over="C") == [(0, 3)]
    larger = bounds.define("C*sqrt(R/N)", parameters={"C": 3})
    assert prove_at_most(larger, mine).status == "refuted"


def test_a_parameter_below_one_has_a_conjugate_with_a_pole():
    mine = bounds.define("abs(q - 1.2) + 2*min(q, 1)", parameters={"q": 2})
    assert not prove_monotone(mine, "q", where="q_star <= 5", **SHORT)


def test_a_parameter_of_zero_is_no_exponent():
    mine = bounds.define("(q - 1)/q", parameters={"q": 2})
    assert mine.evaluate(q=0) == -math.inf
    assert prove_at_most("0", mine, where="q == 0").status == "refuted"
    assert prove_monotone(mine, "q", **LONG)


def test_a_held_parameter_does_not_narrow_a_keyword_of_the_same_name():
    schatten = bounds.define("floor(1 - 1/p)", quantity="erc_schatten")
    mine = bounds.define("p - 2", parameters={"p": 2})
    assert prove_at_most(schatten, mine, **LONG).witness == {"p": math.inf}


def test_the_conjugate_of_a_users_symbol_is_tied_to_it():
    mine = bounds.define("q", symbols={"q": "s_star"})
    assert prove_at_most(mine, "2", where="q_star >= 2", **LONG)


def test_where_less_renames_a_users_letter_once():
    first = bounds.define("n", symbols={"n": "N"})
    second = bounds.define("N", quantity="stability", symbols={"N": "n0"})
    assert where_less(first, second, over="N", at={"n": 5}, **LONG) == [(5, math.inf)]


def test_two_bounds_are_compared_in_one_normalisation():
    halved = bounds.get("li2014.theorem13").normalised("1/n")
    assert prove_at_most("mtlbounds.li_corollary1", halved, **LONG)
    half = bounds.define("1.5*sqrt(R/N)", normalisation="1/n")
    assert prove_at_most(half, "1.5*sqrt(R/N)")
    assert prove_at_most(half, bounds.define("2*sqrt(R/N)")).status == "refuted"


def test_where_less_finds_the_crossing_of_a_root_finder():
    a = bounds.get("mtlbounds.trace")
    b = bounds.get("li2014.theorem10")
    point = {"T": 8, "N": 1, "R": 1, "M": 1, "r": 2}
    crossing = optimize.brentq(lambda s: a(s=s, **point) - b(s=s, **point), 1, 1.2)
    ((low, high),) = where_less(a, b, over="s", at={"T": 8, "M": 1}, **LONG)
    assert crossing <= low <= crossing * (1 + 2e-6)
    assert high == math.inf


def test_where_less_leaves_out_equality_and_where_a_bound_says_nothing():
    assert where_less("T^3", "2^T", over="T") == [(1, 1), (10, math.inf)]
    assert where_less("min(R, 2)", "R", over="R") == [(2, math.inf)]
    at = {"T": 8, "M": 9, "s": 2, "N": 1, "R": 1}
    ends = np.ravel(where_less("li2014.corollary1", "1000", over="r", at=at, **LONG))
    conjugates = [x / (x - 1) for x in (math.log(72), math.log(8))]
    assert ends == pytest.approx([1, *conjugates, math.inf], rel=1e-5)


def test_where_less_warns_if_the_answer_depends_on_more():
    with pytest.warns(bounds.UnprovedWarning, match="give values for T in at"):
        assert where_less("s", "T", over="s") == []
    assert where_less("s", "T", over="s", at={"T": 4}) == [(1, 4)]


def test_a_table_marks_dominance():
    ids = ["mtlbounds.li_corollary1", "li2014.theorem13", "li2014.theorem10"]
    rows = bounds.table(ids, dominance=True, format="markdown").splitlines()[2:5]
    cells = [row.split(" | ")[-1] for row in rows]
    assert "Theorem 13" in cells[0]
    assert cells[1:] == ["none proved |"] * 2
    assert "At most" in bounds.table(ids, dominance=True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: prove_at_most("x", "T"), "unknown symbol x"),
        (lambda: prove_at_most("li2014.theorem100", "T"), "the nearest are"),
        (lambda: prove_at_most("li2014.lemma3", "T"), "has no formula"),
        (lambda: prove_at_most("T", "T", where="T"), "a condition is made of"),
        (lambda: prove_at_most("T", "T", seconds=0), "positive number"),
        (lambda: prove_at_most("1", "0.99999999999999999999"), "would round"),
        (lambda: prove_at_most("R + 1e-400", "R"), "would round"),
        (lambda: prove_monotone("T", "K"), "unknown symbol K"),
        (lambda: prove_monotone("T", "s_star"), "no keyword"),
        (lambda: prove_monotone("zhang2015.theorem3", "T"), "unknown symbol T"),
        (lambda: prove_monotone("mtlbounds.li_theorem10", "tau"), "short for min"),
        (lambda: prove_at_most("mtlbounds.li_theorem10", "tau"), "short for min"),
        (lambda: prove_monotone("T", "e"), "no keyword"),
        (lambda: prove_monotone("T", "T", direction="up"), "rising or falling"),
        (lambda: where_less("s", "T", over="s", at={"T": 2.5}), "whole number"),
        (lambda: where_less("s", "T", over="s", at={"s": 2}), "leave it out"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(bounds.InputError, match=message):
        call()


def test_flint_is_imported_only_to_prove():
    program = """
import sys, bounds, studies
bounds.get("mtlbounds.trace")(T=2, N=2, M=2, R=1, s=2, r=2)
bounds.table(["li2014.theorem13"])
studies.prove, studies.CheckResult
assert "flint" not in sys.modules
bounds.prove_at_most("T", "T^2")
assert "flint" in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
