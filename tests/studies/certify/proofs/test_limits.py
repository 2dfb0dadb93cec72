"""The hold-out limits against second evaluations, and their exact probabilities of failure."""

import itertools
import math

import numpy as np
import pytest
from mpmath import mp
from scipy import optimize, stats

from studies._certify.proofs import limits
from studies._certify.proofs.budget import Budget
from studies._certify.rows.units import Units


def share(delta, count=1):
    return Budget(delta).split("families", {"one": 1}, "one").split("models", count)


def errors(sizes, counts):
    return Units([1.0 * (np.arange(n) < k) for n, k in zip(sizes, counts, strict=True)], "errors")


EXAMPLE = errors((100, 200, 400), (2, 5, 12))
LIMITS = {
    "binomial": limits.binomial,
    "chernoff": limits.chernoff,
    "betting": lambda units, budget: limits.betting(units, budget, bold=False),
    "bold": lambda units, budget: limits.betting(units, budget, bold=True),
}


@pytest.mark.parametrize(("name", "value"), [("chernoff", 0.052067), ("betting", 0.049815)])
def test_known_values(name, value):
    assert LIMITS[name](EXAMPLE, share(0.05)).value == pytest.approx(value, abs=6e-7)


@pytest.mark.parametrize("name", LIMITS)
def test_a_choice_among_models_divides_delta(name):
    paid, divided = (LIMITS[name](EXAMPLE, one).value for one in (share(0.1, 10), share(0.01)))
    assert paid == pytest.approx(divided, rel=1e-9)


def test_chernoff_is_the_largest_mean_that_is_not_rejected():
    found, n = limits.chernoff(EXAMPLE, share(0.05)), EXAMPLE.sizes
    lam, nu = found.inputs["lam"], found.inputs["nu"]
    c = 1 - np.exp(-lam / (3 * n))
    kept = {
        "type": "ineq",
        "fun": lambda r: lam * EXAMPLE.mean + n @ np.log(1 - c * r) + math.log(20),
    }
    primal = optimize.minimize(
        lambda r: -r.mean(), [0.02] * 3, bounds=[(0, 1)] * 3, constraints=kept, tol=1e-12
    )
    assert found.value == pytest.approx(-primal.fun, rel=1e-7)
    r = np.linspace(0, 1, 100_001)[:, None]
    S = (r / 3 + nu * n * np.log(1 - c * r)).max(axis=0).sum()
    assert S <= found.inputs["S"] < S + 1e-8


@pytest.mark.parametrize("bold", [False, True])
def test_the_capital_at_the_limit_is_one_over_delta(bold):
    rng = np.random.default_rng(0)
    losses = [rng.random(n) ** 3 for n in (7, 20)]
    found = limits.betting(Units(losses, "shares"), share(0.1), bold=bold)
    with mp.workdps(30):
        u, stakes = mp.mpf(found.inputs["u"]), {mp.mpf(j) / 200: 1 / 199 for j in range(1, 200)}
        if bold:
            stakes = {0.99 / (1 - u): 1 / 2} | {0.5**j / (1 - u): 1 / 14 for j in range(1, 8)}
        capital = sum(
            weight * mp.fprod(1 + b * 7 / len(own) * (u - x) for own in losses for x in own)
            for b, weight in stakes.items()
        )
    assert 10 <= mp.exp(found.inputs["log_E"]) <= capital < 10 + 1e-8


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
@pytest.mark.parametrize("sizes", [(12,), (2, 15)])
@pytest.mark.parametrize("name", LIMITS)
def test_the_exact_probability_of_failure_is_at_most_delta(name, sizes, delta):
    failure = worst_failure(sizes, lambda units: LIMITS[name](units, share(delta)).value)
    assert failure <= delta
    # At a large delta the binomial limit is its floor (k + 1) / m, and so is not sharp.
    if len(sizes) == 1 and (name, delta) != ("binomial", 0.9):
        assert failure > delta * (0.99 if name in ("binomial", "chernoff") else 0.005)


def test_pooling_the_rows_of_unequal_tasks_would_fail():
    def pooled(units):
        return limits.binomial(Units([np.concatenate(units.losses)], "errors"), share(0.05)).value

    assert worst_failure((2, 15), pooled) > 0.9


@pytest.mark.parametrize(
    ("sizes", "formula"),
    [
        ((50, 50, 50), "holdout"),
        ((108, 109, 106), "holdout_weighted"),
        ((20, 1000), "holdout_chernoff"),
        ((30_000, 33_000), "holdout_chernoff"),
    ],
)
def test_the_sizes_alone_choose_the_limit(sizes, formula):
    for counts in ([0] * len(sizes), [n // 2 for n in sizes], sizes):
        found = limits.limit(errors(sizes, counts), share(0.05))
        assert found.formula == f"mtlbounds.{formula}"
        assert found.mean <= found.value <= 1


def test_one_small_task_does_not_waste_the_large_ones():
    units = errors([20] + [1000] * 9, [1] + [50] * 9)
    assert limits.limit(units, share(0.05)).value == pytest.approx(0.077, abs=5e-4)


@pytest.mark.parametrize("kind", ["shares", "residuals"])
def test_betting_adapts_to_the_variance(kind):
    steady, varied = (
        limits.limit(Units([np.tile(losses, 500)], kind), share(0.05)).value - 0.5
        for losses in ([0.5, 0.5], [0.0, 1.0])
    )
    assert 0 < 4 * steady < varied
    assert limits.limit(Units([np.ones(9)], kind), share(0.05)).value == 1
