"""The hold-out's bet: its values, a plain second version of it, and its exact coverage."""

import itertools
import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from scipy.stats import binom

from studies._certify.proofs.budget import Budget
from studies._certify.proofs.limits import limit, small_difference_limit
from studies._certify.risks.auc import Misranking
from studies._certify.rows.scored import ScoredRows
from studies._certify.rows.units import Stratum, Units

DELTA = Budget(0.05).split("families", {"only": 1}, "only")


def errors(*counts, exponent=1, drawn=0):
    """Strata of equal shares, each with k errors among n rows."""
    strata = [Stratum(Fraction(1, len(counts)), (np.arange(n) < k) * 1.0) for k, n in counts]
    return Units(strata, "errors", exponent, drawn)


@pytest.mark.parametrize(
    ("units", "formula", "expected"),
    [
        (errors((50, 500), (50, 500), (50, 500), (47, 470)), "holdout_mixed", 0.112602),
        (errors((10, 100), (40, 400)), "holdout_bet", 0.148764),
        (errors((10, 100), (40, 400), exponent=2, drawn=400), "holdout_bet", 0.192347),
        (errors((10, 100), (0, 0)), "holdout_bet", 0.617817),
        (errors((0, 0), (0, 0)), "holdout_bet", 1),
        (errors((5, 5), (9, 9)), "holdout_bet", 1),
    ],
)
def test_limits_on_errors(units, formula, expected):
    found = limit(units, DELTA)
    assert found.formula == f"mtlbounds.{formula}"
    assert found.value == pytest.approx(expected, abs=1e-6)


def test_a_limit_on_the_auc_with_ties():
    y = np.repeat([1.0, -1.0], [20, 60])
    scores = np.append(np.arange(10, 30), np.repeat(np.arange(15), 4)) * 1.0
    units = Misranking().units(ScoredRows([y], [scores], by_class=True), seed=0)
    assert limit(units, DELTA).value == pytest.approx(0.208327, abs=1e-6)


def test_both_ends_of_a_gain():
    losses = np.repeat([0, 1, 0.5], [20, 5, 175])
    half = DELTA.split("ends", 2)
    first, second = (
        limit(Units([Stratum(Fraction(1), paired)], "fractions"), half).value
        for paired in (losses, 1 - losses)
    )
    assert (1 - 2 * first, 2 * second - 1) == pytest.approx((0.001330, 0.158081), abs=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_the_limit_is_where_the_capital_in_high_precision_reaches_twenty(seed):
    rng = np.random.default_rng(seed)
    losses = [rng.beta(1, 6, size) for size in (3, 40, 0, 25)]
    shares = [Fraction(k, 20) for k in (2, 10, 1, 7)]
    d, drawn = 3, 50
    u = limit(Units(list(map(Stratum, shares, losses)), "fractions", d, drawn), DELTA).value

    cap = 0.9 * drawn / (d * 0.5)
    scales = [math.sqrt(2 * math.log(20) / float(sum(d * share**2 for share in shares)))]
    while scales[-1] < cap:
        scales.append(scales[-1] * math.sqrt(2))

    def capital(u):
        total = 0
        for scale in scales:
            product = mpmath.mpf(1)
            for share, values in zip(shares, losses, strict=True):
                wanted = min(scale * mpmath.sqrt((1 - u) / u), cap) * d * float(share)
                stake = min(wanted / len(values), 0.9) if len(values) else 0
                product *= mpmath.exp(len(values) * stake - wanted)
                product *= mpmath.fprod(1 + stake * (u - loss) / (1 - u) for loss in values)
            total += mpmath.root(product, d)
        return total / len(scales)

    with mpmath.workdps(40):
        assert capital(mpmath.mpf(u) - 1e-9) < 20 <= capital(mpmath.mpf(u))


@pytest.mark.parametrize("sizes", [(6, 14), (11, 12), (2, 5, 6)])
def test_exact_coverage_on_unequal_strata(sizes):
    outcomes = list(itertools.product(*(range(n + 1) for n in sizes)))
    limits = np.array([limit(errors(*zip(ks, sizes, strict=True)), DELTA).value for ks in outcomes])
    worst = 0
    for rates in itertools.product(np.linspace(0.02, 0.98, 13), repeat=len(sizes)):
        chances = binom.pmf(outcomes, sizes, rates).prod(axis=1)
        worst = max(worst, chances[limits < np.mean(rates)].sum())
    assert 0.005 < worst <= 0.05


def test_a_small_difference_counts_an_empty_stratum_as_lost():
    losses = np.random.default_rng(0).uniform(0.45, 0.5, 60)
    alone = small_difference_limit(Units([Stratum(Fraction(1), losses)], "fractions"), DELTA).value
    strata = [Stratum(Fraction(3, 4), losses), Stratum(Fraction(1, 4), np.empty(0))]
    assert losses.mean() < alone < 0.52
    assert small_difference_limit(Units(strata, "fractions"), DELTA).value == pytest.approx(
        0.75 * alone + 0.25
    )
