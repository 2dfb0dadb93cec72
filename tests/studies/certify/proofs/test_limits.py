"""The hold-out limits against second evaluations, and their exact probabilities of failure."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from mpmath import mp
from scipy import stats

from studies._certify.proofs import limits
from studies._certify.proofs.budget import Budget
from studies._certify.rows.units import Stratum, Units


def share(delta, count=1):
    return Budget(delta).split("families", {"one": 1}, "one").split("models", count)


def errors(sizes, counts):
    part = Fraction(1, len(sizes))
    strata = [Stratum(part, 1.0 * (np.arange(n) < k)) for n, k in zip(sizes, counts, strict=True)]
    return Units(strata, "errors")


LIMITS = {
    "usual": lambda units, budget: limits.limit(units, budget).value,
    "small difference": lambda units, budget: limits.small_difference_limit(units, budget).value,
}


@pytest.mark.parametrize("sizes", [(100, 200, 400), (100, 100, 95), (100, 100, 100)])
@pytest.mark.parametrize("name", LIMITS)
def test_a_choice_among_models_divides_delta(name, sizes):
    units = errors(sizes, (2, 5, 12))
    paid, divided = (LIMITS[name](units, one) for one in (share(0.1, 10), share(0.01)))
    assert paid == pytest.approx(divided, rel=1e-9)


def test_the_bold_capital_at_the_limit_is_one_over_delta():
    rng = np.random.default_rng(0)
    losses = [rng.random(n) ** 3 for n in (7, 20)]
    units = Units([Stratum(Fraction(1, 2), part) for part in losses], "fractions")
    with mp.workdps(30):
        u = mp.mpf(limits.small_difference_limit(units, share(0.1)).value)
        stakes = {0.99 / (1 - u): 1 / 2} | {0.5**j / (1 - u): 1 / 14 for j in range(1, 8)}
        capital = sum(
            weight * mp.fprod(1 + b * 7 / len(part) * (u - x) for part in losses for x in part)
            for b, weight in stakes.items()
        )
    assert 10 <= capital < 10 + 1e-6


def worst_failure(sizes, bound_of):
    """The largest exact probability of a false limit, over many error rates of the tasks."""
    counts = np.array(list(itertools.product(*(range(n + 1) for n in sizes))))
    bounds = np.array([bound_of(errors(sizes, k)) for k in counts])
    rng = np.random.default_rng(0)
    equal = np.tile(np.minimum(bounds + 1e-9, 1)[:, None], len(sizes))
    rates = np.vstack([equal, rng.beta(0.4, 0.4, (1500, len(sizes)))])
    chances = stats.binom.pmf(counts, sizes, rates[:, None]).prod(axis=2)
    return (chances * (bounds < rates.mean(axis=1)[:, None])).sum(axis=1).max()


@pytest.mark.parametrize("delta", [0.05, 0.9])
@pytest.mark.parametrize("sizes", [(12,), (2, 15), (7, 8)])
@pytest.mark.parametrize("name", LIMITS)
def test_the_exact_probability_of_failure_is_at_most_delta(name, sizes, delta):
    failure = worst_failure(sizes, lambda units: LIMITS[name](units, share(delta)))
    assert failure <= delta
    # At a large delta the binomial limit is its floor (k + 1) / m, and so is not sharp.
    if len(sizes) == 1 and (name, delta) != ("usual", 0.9):
        assert failure > delta * (0.99 if name == "usual" else 0.005)


def pooled(units):
    losses = np.concatenate([stratum.losses for stratum in units.strata])
    return limits.limit(Units([Stratum(Fraction(1), losses)], "errors"), share(0.05)).value


def test_pooling_the_rows_of_unequal_tasks_would_fail():
    assert worst_failure((2, 15), pooled) > 0.9


def test_pooling_would_fail_even_if_the_tasks_are_nearly_equal():
    """Only the smallest task errs."""
    counts = np.arange(300, 471)
    samples = [errors((500, 500, 500, 470), (0, 0, 0, k)) for k in counts]
    ours = np.array([LIMITS["usual"](units, share(0.05)) for units in samples])
    shortcut = np.array([pooled(units) for units in samples])
    rates = np.linspace(0.75, 0.99, 200)[:, None]
    chances = stats.binom.pmf(counts, 470, rates)
    assert (chances * (ours < rates / 4)).sum(axis=1).max() <= 0.05
    assert (chances * (shortcut < rates / 4)).sum(axis=1).max() > 0.05
    assert ours.max() < 0.27


@pytest.mark.parametrize(
    ("sizes", "formula"),
    [
        ((50, 50, 50), "holdout"),
        ((108, 109, 106), "holdout_mixed"),
        ((20, 1000), "holdout_bet"),
        ((30_000, 33_000), "holdout_mixed"),
    ],
)
def test_the_sizes_alone_choose_the_limit(sizes, formula):
    for counts in ([0] * len(sizes), [n // 2 for n in sizes], sizes):
        found = limits.limit(errors(sizes, counts), share(0.05))
        assert found.formula == f"mtlbounds.{formula}"
        assert found.mean <= found.value <= 1


def test_one_small_task_does_not_waste_the_large_ones():
    units = errors([20] + [1000] * 9, [1] + [50] * 9)
    assert limits.limit(units, share(0.05)).value == pytest.approx(0.08, abs=0.01)


def test_the_bet_adapts_to_the_variance():
    steady, varied, lost = (
        LIMITS["usual"](
            Units([Stratum(Fraction(1), np.tile(losses, 500))], "fractions"), share(0.05)
        )
        for losses in ([0.5, 0.5], [0.0, 1.0], [1.0, 1.0])
    )
    assert 0 < 4 * (steady - 0.5) < varied - 0.5
    assert lost == 1
