"""The contract of a hypothesis class, for every member of `rademacher.classes`."""

import itertools

import cvxpy as cp
import numpy as np
import pytest

import bounds
import rademacher
from rademacher import Features, InputError, classes
from rademacher.internal import Solver

SIZES, WIDTH = (2, 3, 4), 2
MEMBERS = [of for name in classes.__all__ for of in getattr(classes, name).examples(len(SIZES))]
every_class = pytest.mark.parametrize("of", MEMBERS, ids=str)


class SolvedTraceBall(classes.FromCvxpy):
    """It is not certified, so only the contract of the supremum applies to it."""

    gauge = staticmethod(classes.Schatten(1).gauge)


SOLVED = SolvedTraceBall(lambda W: [cp.normNuc(W) <= 1])


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    return Features([rng.normal(0.5, 1, (size, WIDTH)) for size in SIZES])


def every_draw(data, needs):
    tasks = [
        data.signed(needs, t, np.array(list(itertools.product([-1.0, 1.0], repeat=size))))
        for t, size in enumerate(SIZES)
    ]
    return np.array(list(itertools.product(*tasks)))


@pytest.mark.parametrize("of", [*MEMBERS, SOLVED], ids=str)
def test_the_supremum_is_the_dual_of_the_gauge(of, data):
    """The largest <W, G> / gauge(W) comes from a search that sees the gauge alone."""
    means, draws = every_draw(data, "features")[77], every_draw(data, of.needs)[77:78]
    (lower,), (upper,) = of.supremum(draws, Solver())
    if hasattr(getattr(of, "ball", of), "parts"):  # the gauge measures a pair [L, S]
        means = np.array([means, means])
    rng, columns = np.random.default_rng(0), means[..., :1, :].shape
    corners = [np.sign(means) * mask.reshape(columns) for mask in np.eye(np.prod(columns))]
    best = max([means, *corners], key=lambda start: np.vdot(start, means) / of.gauge(start))
    best = best / of.gauge(best)
    found = np.vdot(best, means)
    for step in np.geomspace(1, 1e-3, 3000):
        weights = best + step * rng.normal(size=means.shape) * (rng.random(means.shape) < 0.5)
        weights /= of.gauge(weights)
        if found > 0.99 * upper:
            break
        if np.vdot(weights, means) > found:
            best, found = weights, np.vdot(weights, means)
    assert 0.97 * upper < found <= upper * (1 + (1e-12 if of.certified else 1e-6))
    assert lower <= upper == pytest.approx(lower, rel=1e-4)


@every_class
def test_the_enumeration_and_the_estimate_are_the_mean_supremum(of, data):
    mean = 2 * 3 / len(SIZES) * of.supremum(every_draw(data, of.needs), Solver())[0].mean()
    assert rademacher.exact_erc(data, of=of, R=9).value == pytest.approx(mean, rel=1e-8)
    estimate = rademacher.erc(data, of=of, R=9, sampler="iid", draws=3000)
    assert abs(estimate.value - mean) < 4 * estimate.stderr
    assert mean < estimate.confidence_limit(1e-4) < 1.1 * mean


@every_class
def test_the_ceilings_hold(of, data):
    lower = of.supremum(every_draw(data, of.needs), Solver())[0]
    ceilings = [of.ceiling(forms, data) for forms in every_draw(data, "forms")]
    assert (lower <= np.multiply(ceilings, 1 + 1e-12)).all()
    assert lower.mean() <= of.mean_ceiling(data.traces, data)


@every_class
def test_the_bounds_are_proved_claims_that_enclose_the_erc(of, data):
    exact, found = rademacher.exact_erc(data, of=of, R=9).value, of.bounds(data, R=9)
    assert {str(bounds.get(claim).status) for claim in [*found, of.floor_claim]} == {"proved"}
    assert rademacher.upper_bound(data, of=of, R=9) == pytest.approx(min(found.values()))
    assert exact / 2 < rademacher.lower_bound(data, of=of, R=9) <= exact
    assert exact <= min(found.values()) < 2 * exact


@pytest.mark.parametrize("name", ["erc", "exact_erc", "upper_bound", "lower_bound"])
def test_s_and_r_are_short_for_the_group_norm(random_grams, name):
    function, grams = getattr(rademacher, name), random_grams([3, 4], 2)
    assert function(grams, of=classes.GroupNorm(3, 1.5)) == function(grams, s=3, r=1.5)
    with pytest.raises(InputError, match="give them or of"):
        function(grams, s=3, of=classes.GroupNorm())
    with pytest.raises(InputError, match="of must be a class"):
        function(grams, of=classes.GroupNorm)
