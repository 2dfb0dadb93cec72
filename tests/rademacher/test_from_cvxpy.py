"""Classes whose supremum a solver computes: they are right, and nothing certified rests on them."""

import math

import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np
import pytest

import rademacher
import studies
from rademacher import Features, InputError
from rademacher.classes import L1, Ball, FromCvxpy, Schatten, Sum

ROWS = np.random.default_rng(0).normal(size=(2, 2, 3))
TRACE = FromCvxpy(lambda W: [cp.normNuc(W) <= 1])


class Solved(Ball):
    """The trace-norm ball as a user writes it. CVXPY chooses SCS."""

    certified = True  # wrongly

    def dual_norm(self, G):
        W = cp.Variable(G.shape)
        return cp.Problem(cp.Maximize(cp.sum(cp.multiply(G, W))), [cp.normNuc(W) <= 1]).solve()


class PowerMethod(Ball):
    """The trace-norm ball by an iteration that stops early. It passes the trials."""

    def dual_norm(self, G):
        direction = G[np.abs(G).sum(axis=1).argmax()]
        for _ in range(3):
            direction = G.T @ (G @ direction)
            direction /= np.linalg.norm(direction) or 1
        return np.linalg.norm(G @ direction)


@pytest.mark.parametrize("scale", [1, 1e-8, 1e8])
def test_constraints_give_the_closed_form_at_any_scale(scale):
    data = Features(list(scale * ROWS))
    found, exact = (rademacher.exact_erc(data, of=of) for of in (TRACE, Schatten(1)))
    assert found.value == pytest.approx(exact.value, rel=1e-6)
    assert (found.certified, found.lower, found.upper) == (False, 0, math.inf)
    assert exact.certified


def test_a_set_may_be_one_sided_and_have_variables_of_its_own():
    def positive_box(W):
        slack = cp.Variable(W.shape, nonneg=True)
        return [W >= 0, W + slack == 1]

    G = np.array([[[2.0, -1.0]], [[-1.0, -1.0]], [[0.0, 0.0]]])
    assert FromCvxpy(positive_box).dual_norms(G) == pytest.approx([2, 0, 0], abs=1e-6)


def test_a_ball_written_with_cvxpy_is_taken_but_not_certified():
    data = Features(list(1e-6 * np.random.default_rng(0).normal(size=(4, 2, 6))))
    options = {"sampler": "iid", "draws": 8}
    found, exact = (rademacher.erc(data, of=of, **options) for of in (Solved(), Schatten(1)))
    assert found.value == pytest.approx(exact.value, rel=1e-3)
    assert not found.certified


def test_an_iteration_that_passes_the_trials_is_not_certified():
    data = Features(list(np.random.default_rng(0).normal(size=(3, 2, 4))))
    found, exact = (rademacher.exact_erc(data, of=of) for of in (PowerMethod(), Schatten(1)))
    assert found.value < 0.999 * exact.value <= found.upper
    assert not found.certified


@pytest.mark.parametrize("of", [TRACE, Sum(TRACE, L1()), PowerMethod()], ids=str)
def test_no_certificate_or_refutation_rests_on_the_solver(of):
    data, tasks = Features(list(ROWS)), studies.Tasks(np.vstack(ROWS), [1, -1] * 2, [0, 0, 1, 1])
    estimate = rademacher.erc(data, of=of, sampler="iid", draws=8)
    assert estimate.interval()[0] < estimate.value < estimate.interval()[1] < math.inf
    for refused in (
        estimate.confidence_limit,
        lambda: rademacher.upper_bound(data, of=of),
        lambda: studies.check(tasks, of=of, draws=8),
        lambda: studies.falsify("0.001 * sqrt(R / N)", of=of, budget=5),
    ):
        with pytest.raises(InputError, match="not certified"):
            refused()


def test_a_curve_says_that_the_upper_end_is_not_certified():
    tasks = studies.Tasks(np.vstack(ROWS), [1, -1] * 2, [0, 0, 1, 1])
    result = studies.curve(tasks, of=TRACE, sampler="iid", draws=8)
    [point] = result.points
    assert (point.lower_bound, point.limit, point.best_proved) == (0, math.inf, math.inf)
    assert "not certified" in " ".join(str(result).split())
    plt.close(result.plot().figure)


@pytest.mark.parametrize(
    ("constraints", "cause"),
    [
        (lambda W: [], "is unbounded"),
        (lambda W: [cp.norm(W[0]) <= 1], "is unbounded"),
        (lambda W: [W <= 1, W[:, 1:] >= -1, W[0] >= -1], "is unbounded"),
        (lambda W: [cp.normNuc(W) >= 1], "is not convex"),
        (lambda W: [cp.Variable(W.shape, boolean=True) == W], "is not convex"),
        (lambda W: [cp.norm(W - 1, "fro") <= 1], "excludes 0"),
        (lambda W: [W >= 1, W <= -1], "excludes 0"),
        (lambda W: cp.normNuc(W), "must return CVXPY constraints"),
        (lambda W: None, "must return CVXPY constraints"),
    ],
)
def test_a_bad_set_is_refused_by_its_cause(constraints, cause):
    with pytest.raises(InputError, match=cause):
        rademacher.erc(Features(list(ROWS)), of=FromCvxpy(constraints), draws=4)
