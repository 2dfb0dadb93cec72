"""The upper end at a sample and the square loss's coefficient, against enumerated refits."""

import dataclasses
import itertools
import math
import os

import cvxpy as cp
import numpy as np
import pytest

import bounds
import studies
from mtl_models import LinearMultiTaskClassifier, LinearMultiTaskRegressor, losses, penalties
from mtl_models._linear.envelope import envelope
from mtl_models._linear.solvers.problem import bracket
from mtl_models.internal import Refitter, enclosures
from studies._audit import square_loss
from studies._audit.cases import stored_examples
from studies._linear.constants import model_constants
from studies._linear.points import ExampleDomain
from studies._stability import upper_end as module
from studies._stability.sample import prepare
from studies._stability.search import refit
from studies._stability.upper_end import upper_end

ROUNDS = int(os.environ.get("MTLBOUNDS_ROUNDS", "1"))
LOSSES = ["hinge", "logistic", "square", "absolute", "epsilon_insensitive", "huber"]
TWO_PARTS = ["LowRankSparse", "DirtyModel", "LowRankGroupSparse", "RobustFeatures"]
PENALTIES = [
    "TraceNorm",
    "SquaredTraceNorm",
    "L21",
    "MeanRegularised",
    "TaskCovariance",
    *TWO_PARTS,
]


def penalty_named(name, m, rng):
    a, b, ridge = 10 ** rng.uniform([-2, -2, -1], [0, 0, 1])
    if name == "TaskCovariance":
        root = rng.normal(size=(m, m))
        return penalties.TaskCovariance(a * root @ root.T + np.diag(rng.uniform(1, 2, m)) / ridge)
    return getattr(penalties, name)(*((a, b, ridge) if name in TWO_PARTS else (a, ridge)))


def fitted(penalty, loss, rng, *, m, convention="keep"):
    sizes, classes = rng.integers(2, 4, m), losses.get(loss).needs_classes
    X = rng.normal(size=(sizes.sum(), rng.integers(1, 4))) * 10 ** rng.uniform(-0.5, 0.5)
    y = np.concatenate([[-1, 1, rng.choice([-1, 1])][:n] for n in sizes])
    tasks = studies.Tasks(
        X, y if classes else rng.uniform(-2, 2, len(y)), np.repeat(range(m), sizes)
    )
    kind = LinearMultiTaskClassifier if classes else LinearMultiTaskRegressor
    model = kind(penalty, loss=loss, fit_intercept=bool(rng.integers(2)))
    sample = prepare(tasks, model, None, None if classes else 2)
    refitter = Refitter.fit(model, sample.X, sample.y, sample.task_ids, convention)
    domain = {"kappa": sample.kappa, "y_bound": sample.ball.y_bound}
    return refitter, sample.ball, model_constants(model, sizes.tolist(), **domain)


def largest_share(refitter, ball, constants):
    """The largest change over the upper end, once every refit is found in its enclosure."""
    upper, largest = upper_end(refitter, ball, constants).value, 0.0
    tasks = list(enclosures(refitter, constants.K))
    moduli = np.array([task.modulus for task in tasks])
    tables = [[list(zip(*task.first(), strict=True)) for task in tasks]]
    if not tasks[0].closed_form:
        tables.append([[task.refined(j) for j in range(len(task.y))] for task in tasks])
    for removed in itertools.product(*map(range, refitter.sizes)):
        trial = refit((refitter, ball), removed)
        error = math.sqrt(2 * trial.gap * np.linalg.eigvalsh(constants.K)[-1] * moduli.max())
        for table in tables:
            centres, slacks = zip(*map(list.__getitem__, table, removed), strict=True)
            distance = math.sqrt(moduli @ np.sum((trial.W - centres) ** 2, axis=1))
            assert distance <= math.sqrt(sum(slacks)) + error
        largest = max(largest, trial.value - constants.solver_error((trial.W, trial.gap)))
    assert largest <= upper
    return largest / upper


@pytest.mark.parametrize("loss", LOSSES)
def test_no_removal_exceeds_the_upper_end(loss):
    rng, shares = np.random.default_rng(LOSSES.index(loss)), []
    for name in PENALTIES * ROUNDS:
        m, convention = rng.integers(1, 4 if ROUNDS > 1 else 3), rng.choice(["keep", "refit"])
        problem = fitted(penalty_named(name, m, rng), loss, rng, m=m, convention=convention)
        shares.append(largest_share(*problem))
    print(loss, len(shares), max(shares), np.median(shares))
    assert max(shares) > 0.9


@pytest.mark.parametrize("loss", ["hinge", "logistic", "square"])
def test_it_holds_from_a_fit_that_is_far_from_optimal(loss):
    rng = np.random.default_rng(7)
    refitter, ball, constants = fitted(penalties.TraceNorm(0.05, 1), loss, rng, m=2)
    parts, duals = 0.8 * refitter.full.parts + 0.02, 0.7 * refitter.full.duals
    rough = bracket(refitter._problem, refitter._learner.parts, parts, duals)
    assert largest_share(dataclasses.replace(refitter, full=rough), ball, constants) > 0.3


def test_it_holds_for_a_custom_penalty_and_without_refinement(monkeypatch):
    elastic = penalties.CustomPenalty(lambda W: 0.05 * cp.sum(cp.abs(W)) + cp.sum_squares(W), K=0.5)
    assert largest_share(*fitted(elastic, "square", np.random.default_rng(1), m=1)) > 0.3
    monkeypatch.setattr(module, "_MOST_WORK", 0)
    monkeypatch.setattr(module, "_FEWEST_ROWS", 0)
    assert largest_share(*fitted(penalties.L21(), "hinge", np.random.default_rng(1), m=2)) > 0.3


@pytest.mark.parametrize("name", PENALTIES)
@pytest.mark.parametrize("shape", [(2, 4), (4, 2)])
def test_the_penalty_lies_within_its_envelope(name, shape):
    rng = np.random.default_rng(3)
    penalty = penalty_named(name, shape[0], rng)
    parts = penalty._parts(shape[0])
    around = envelope(parts, penalty.curvature(shape[0]), None, rng.normal(size=shape))
    for scale in (0.01, 1):
        z = [scale * rng.normal(size=len(each.curvatures)) for each in around.excesses]
        D = np.array([each.changes(own) for each, own in zip(around.excesses, z, strict=True)])
        excess = sum(e.curvatures @ own**2 for e, own in zip(around.excesses, z, strict=True)) / 2

        def value(W):
            if len(parts) == 1:
                return penalty(W)
            L = cp.Variable(shape)
            split = cp.Minimize(parts[0].expression(L) + parts[1].expression(W - L))
            return cp.Problem(split).solve(solver=cp.CLARABEL)

        base = penalty(*(part.shrink(around.F, 0) for part in parts)) + np.vdot(around.F, D)
        above = value(around.P + D) - base - around.moduli @ np.sum(D**2, axis=1) / 2
        assert -1e-6 <= above <= excess + 1e-6


def test_slacks_that_are_exactly_zero_keep_their_guard():
    rng = np.random.default_rng(11)
    for _ in range(5):
        refitter, ball, constants = fitted(penalties.TraceNorm(0, 1), "square", rng, m=2)
        assert min(t.first()[1].min() for t in enclosures(refitter, constants.K)) > 1e-13
        assert largest_share(refitter, ball, constants) > 0.99


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("ridge", [1e-9, 1e-13])
def test_a_row_whose_leverage_is_almost_one(ridge):
    """The fit (1, 0) has no residual, yet a removal turns it to (1/2, 1/2): a change of 3."""
    model = LinearMultiTaskRegressor(penalties.TraceNorm(0, 2 * ridge))
    refitter = Refitter.fit(model, np.array([[1.0], [-1]]), np.array([1.0, -1]), [0, 0], "keep")
    constants = model_constants(model, [2], kappa=math.sqrt(2))
    assert upper_end(refitter, ExampleDomain(1, True, 1), constants).value >= 3 - 1e-8


@pytest.fixture(scope="module")
def regression():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(90, 3))
    return studies.Tasks(X, np.tanh(X[:, 0] + rng.normal(size=90)), np.repeat(range(3), 30))


def test_the_report_orders_and_explains_both_ends(regression, tmp_path):
    model = LinearMultiTaskRegressor(penalties.TraceNorm(0.01, 1))
    longest = np.hypot(1, np.linalg.norm(regression.X, axis=1).max())
    result = studies.stability(
        regression, model, kappa=longest, y_bound=1, refits=5, single_task=True
    )
    assert 0.6 * result.upper_at_sample < result.measured <= result.upper_at_sample < result.proved
    frame = result.to_frame()
    assert frame["value"][:3].tolist() == [result.measured, result.upper_at_sample, result.proved]
    assert any("cannot enter a risk bound" in note for note in result._notes())
    assert "this sample only" in result.plot().get_yticklabels()[1].get_text()
    assert all(row.tau > result.upper_at_sample for row in result.single_task.rows)


def test_independent_tasks_need_few_refits(regression):
    model = LinearMultiTaskRegressor(penalties.TaskCovariance(np.diag([0.5, 1, 4])))
    result = studies.stability(regression, model, y_bound=1)
    assert result.refits <= 4
    assert 0.99 * result.upper_at_sample < result.measured <= result.upper_at_sample


def test_there_is_none_without_strong_convexity(regression):
    model = LinearMultiTaskRegressor(penalties.TraceNorm(0.1, 0))
    assert studies.stability(regression, model, y_bound=1, refits=2).upper_at_sample is None


def test_the_square_loss_bound_serves_keep_and_the_square_loss_only():
    def constants(loss):
        return model_constants(LinearMultiTaskRegressor(loss=loss), [22, 40], kappa=9, y_bound=7)

    square, bound = constants("square"), bounds.get("mtlbounds.square_loss")
    assert square.uniform("keep") == (bound.id, bound(m=2, n0=22, kappa=9, B=7, lambda_K=1))
    assert square.uniform("refit") == (square.theorem, 2 * square.tau())
    assert constants("huber").uniform("keep") == (square.theorem, constants("huber").tau())


@pytest.mark.parametrize("beta", [0.01, 1, 30, 1000])
def test_the_worst_sample_comes_near_the_square_loss_bound(beta):
    X, y, ids = square_loss.worst_sample([21], kappa=12, B=3, xi=min(11, math.sqrt(beta / 2)))
    model = LinearMultiTaskRegressor(penalties.TraceNorm(0, beta))
    result = studies.stability(studies.Tasks(X, y, ids), model, y_bound=3)
    assert 0.5 * result.proved < result.measured <= result.proved


def test_the_audit_rejects_a_sample_that_attains_less():
    case, claim = stored_examples()["square_loss_sharp"], bounds.get("mtlbounds.square_loss")
    (row,) = square_loss.replay(claim, case | {"xi": 0.2, "m": 3}, "sharpness")
    assert not row.reproduced
