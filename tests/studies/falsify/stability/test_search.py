import math

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings

import bounds
import studies
from mtl_models import LinearMultiTaskClassifier, penalties
from studies import testing
from studies._falsify.stability import instance

NINE_TENTHS = "0.9 * sigma^2 * kappa^2 * Q / n0"
PENALTIES = {
    "squared-trace": lambda W, alpha, beta: (
        alpha / 2 * cp.square(cp.normNuc(W)) + beta / 2 * cp.sum_squares(W)
    ),
    "trace": lambda W, alpha, beta: alpha * cp.normNuc(W) + beta / 2 * cp.sum_squares(W),
    "mean": lambda W, a, b: (
        a * cp.sum_squares((np.eye(W.shape[0]) - 1 / W.shape[0]) @ W) + b * cp.sum_squares(W)
    ),
    "covariance": lambda W, omega: cp.sum_squares(np.linalg.inv(np.linalg.cholesky(omega)) @ W),
}
LOSSES = {"hinge": lambda p, y: cp.pos(1 - cp.multiply(y, p)), "square": lambda p, y: (p - y) ** 2}


def refitted(found):
    """The change of a counterexample's loss by CVXPY, from its JSON alone, and its longest row."""
    X, y, points = (np.array(found[key], dtype=float) for key in ("X", "y", "test_points"))
    if found["fit_intercept"]:
        X, points = (np.concatenate([a, np.ones_like(a[..., :1])], axis=-1) for a in (X, points))
    (m, n0, d), loss, totals = X.shape, LOSSES[found["loss"]], []
    for removed in ([-1] * m, found["removed"]):
        W, kept = cp.Variable((m, d)), np.arange(n0) != np.array(removed)[:, None]
        fit = sum(kept[i] / n0 @ loss(X[i] @ W[i], y[i]) for i in range(m))
        penalty = PENALTIES[found["model"]](W, **found["penalty"])
        cp.Problem(cp.Minimize(fit + penalty)).solve(solver="CLARABEL")
        predictions = cp.sum(cp.multiply(W, points), axis=1)
        totals.append(loss(predictions, np.array(found["test_labels"])).value.sum())
    return abs(totals[0] - totals[1]), max(np.linalg.norm(a, axis=-1).max() for a in (X, points))


@pytest.mark.parametrize(
    "arguments",
    [
        ("zhang2015.theorem7",),
        ("zhang2015.theorem7", "--intercept", "--where", "alpha > 3 * beta and m == 2"),
        (NINE_TENTHS, "--stability", "trace", "--where", "m == 3 and alpha >= beta"),
        (NINE_TENTHS, "--stability", "mean", "--where", "m == 2 and n0 == 7"),
        ("kappa^2*B^2*m*lambda1/n0", "--stability", "covariance", "--loss", "square"),
    ],
)
def test_another_solver_confirms_the_counterexample(run_and_save, arguments):
    status, document, stored = run_and_save("falsify", *arguments)
    found = document["counterexample"]
    change, longest = refitted(found)
    assert status == 1 and isinstance(stored.counterexample, studies.StabilityExample)
    assert change == pytest.approx(found["measured"], rel=2e-3) and change > found["claimed"]
    assert longest <= found["symbols"]["kappa"] * (1 + 1e-12)
    assert np.shape(found["y"]) == (found["symbols"]["m"], found["symbols"]["n0"])
    assert np.abs(found["y"]).max() <= found["symbols"]["B"]


def test_theorem_7_falls_on_a_small_sample():
    for seed in (0, 3):
        found = studies.falsify("zhang2015.theorem7", seed=seed).counterexample
        (m, n0, _), weights = np.shape(found.X), found.penalty
        printed = 2 * found.symbols["kappa"] ** 2 * m / ((weights["alpha"] + weights["beta"]) * n0)
        assert found.claimed == pytest.approx(printed)
        assert m == 2 and n0 <= 16 and weights["alpha"] > weights["beta"]


@pytest.mark.parametrize("claim", ["theorem_a", "zhang_theorem7"])
def test_an_attained_coefficient_stands(claim):
    result = studies.falsify(f"mtlbounds.{claim}", budget=150)
    assert result.counterexample is None and result.tried == 150
    assert result.closest.measured == pytest.approx(result.closest.claimed, rel=1e-3)
    assert "no proof" in str(result)


def test_the_error_of_a_poor_fit_refutes_nothing(monkeypatch):
    exact, rng = instance.fit_counted, np.random.default_rng(0)

    def poor(model, X, y, *shares):
        """Weights that are off by as much as their gap allows."""
        for fit in exact(model, X, y, *shares):
            noise = rng.normal(size=fit.parts.shape)
            gap = (np.linalg.norm(noise) * math.sqrt(model.penalty.beta / 2) + fit.gap**0.5) ** 2
            yield type(fit)(fit.parts + noise, fit.duals, fit.objective, gap, fit.floor)

    monkeypatch.setattr(instance, "fit_counted", poor)
    result = studies.falsify("mtlbounds.zhang_theorem5", where="beta >= 1 and n0 >= 64", budget=30)
    assert result.counterexample is None and result.closest.measured > result.closest.claimed


def test_every_form_of_a_claim_gives_one_search():
    defined = bounds.define(
        "K^2*m/(2*beta*n)", quantity="stability", model="trace", symbols={"K": "kappa", "n": "n0"}
    )
    text, function, bound = (
        studies.falsify(claim, stability=model).counterexample
        for claim, model in (
            ("kappa^2*m/(2*beta*n0)", "trace"),
            (lambda kappa, m, beta, n0: kappa**2 * m / (2 * beta * n0), "trace"),
            (defined, None),
        )
    )
    assert text == function == bound and text.measured > text.claimed


def test_a_penalty_object_keeps_its_weights_and_its_size():
    omega = [[2.0, 1.0, 0.0], [1.0, 2.0, 0.0], [0.0, 0.0, 1.0]]
    found = studies.falsify(NINE_TENTHS, stability=penalties.TaskCovariance(omega)).counterexample
    assert found.penalty == {"omega": omega} and len(found.X) == 3


def test_a_claim_that_is_not_positive_is_refuted_and_drawn(run_and_save):
    assert run_and_save("falsify", "0", "--stability", "l21")[0] == 1


@pytest.mark.parametrize(
    ("claim", "options", "cause"),
    [
        ("kappa/n0", {}, "--stability trace"),
        ("1", {"loss": "hinge"}, "--stability trace"),
        ("gamma", {"stability": "trace"}, "unknown symbol gamma"),
        ("1", {"stability": "lasso"}, "unknown model"),
        ("1", {"stability": "trace", "loss": "cubic"}, "unknown loss"),
        ("1", {"stability": "trace", "of": "l1"}, "--class"),
        ("1", {"stability": penalties.TraceNorm(beta=0)}, "strongly convex"),
        ("1", {"stability": penalties.TraceNorm(beta=-1)}, "beta"),
        ("1/exp(1000*n0)", {"stability": "trace"}, "overflows"),
        ("zhang2015.theorem7", {"stability": "trace"}, "about the model squared-trace"),
        ("zhang2015.theorem8", {"stability": "trace"}, "not a formula that bounds a stability"),
        (bounds.define("1/beta", quantity="stability"), {}, "names weights but no model"),
        ("mtlbounds.square_loss", {"loss": "hinge"}, "about the square loss"),
        ("mtlbounds.square_loss_clipped", {}, "depends on D"),
        (3.0, {"stability": "trace"}, "must be a formula"),
    ],
)
def test_bad_input_names_its_cause(claim, options, cause):
    with pytest.raises(studies.InputError, match=cause):
        studies.falsify(claim, **options)


@settings(max_examples=8)
@given(testing.tasks(T=(1, 2), N=(2, 3)), testing.penalties())
def test_theorem_a_holds_on_drawn_samples(tasks, penalty):
    Q = penalties.q_bracket(penalty.curvature(len(tasks.sizes)))[1]
    model = LinearMultiTaskClassifier(penalty)
    testing.assert_stability_at_most(4 * Q / min(tasks.sizes), tasks, model, kappa=2)


def test_the_assertions_fail_just_below_the_truth():
    tasks = studies.Tasks([[1], [1]], [1, -1], [0, 0])
    model = LinearMultiTaskClassifier(penalties.TraceNorm(alpha=0, beta=1), fit_intercept=False)
    for bound in (0.4999, math.nan):
        with pytest.raises(AssertionError, match=r"changes by 0\.5"):
            testing.assert_stability_at_most(bound, tasks, model)
    with pytest.raises(AssertionError, match="remove one"):
        testing.assert_no_counterexample(NINE_TENTHS, stability="mean")


@pytest.mark.parametrize(
    ("m", "alpha", "beta", "kappa"), [(2, 1.01, 1, 1), (3, 0.03, 0.02, 2), (7, 4.2, 4, 1)]
)
def test_the_proof_that_theorem_7_fails_whenever_alpha_exceeds_beta(m, alpha, beta, kappa):
    k = math.ceil((beta + m * alpha) / (beta * math.sqrt(m - 1)))
    n0 = math.ceil(max(k + 1, kappa**2 * k / (beta + m * alpha), kappa**2 / beta))
    U = kappa * (1 - np.eye(m)) / math.sqrt(m - 1)
    X = np.zeros((m, n0, m))
    X[:, 0], X[:, 1 : k + 1] = U, kappa * np.eye(m)[:, None]
    case = {"X": X, "y": np.ones((m, n0)), "test_points": U, "test_labels": np.ones(m)}
    case |= {"model": "squared-trace", "penalty": {"alpha": alpha, "beta": beta}, "loss": "hinge"}
    change, _ = refitted(case | {"removed": [0] * m, "fit_intercept": False})
    assert change == pytest.approx(m * kappa**2 / (beta * n0), rel=1e-3)
    assert change > 2 * m * kappa**2 / ((alpha + beta) * n0)


def test_the_proof_that_theorem_7_fails_without_a_frobenius_term():
    m, k, n0, alpha = 3, 4, 10, 2
    X, y = np.zeros((m, n0, 2)), np.ones((m, n0))
    X[0, :k, 0] = X[1, : k + 1, 1] = 1
    y[1, 0] = -1
    case = {"X": X, "y": y, "test_points": np.eye(3, 2), "test_labels": [1, -1, 1]}
    case |= {"model": "squared-trace", "penalty": {"alpha": alpha, "beta": 0}, "loss": "hinge"}
    change, _ = refitted(case | {"removed": [0] * m, "fit_intercept": False})
    assert change == pytest.approx(2 * k / (alpha * n0), rel=1e-3)


@pytest.mark.parametrize(
    ("claim", "grows_with"),
    [
        ("kappa^2*sigma^2/(beta*n0)", ("m",)),
        ("100*kappa^2*sigma^2*m/(beta*n0^1.5)", ("n0",)),
        ("0.9*kappa^2*sigma^2*m/(beta*n0)", ()),
        ("2*kappa^2*sigma^2*m/(beta*n0)", ()),
    ],
)
def test_it_names_the_size_that_a_coefficient_gets_wrong(claim, grows_with):
    result = studies.falsify(claim, stability="trace", budget=120)
    assert result.grows_with == grows_with
    assert max(ratio for _, ratio in result.ratio_by_size["m"]) == result.worst_ratio


def test_the_worst_ratio_of_twice_an_attained_coefficient_is_a_half():
    result = studies.falsify("2*kappa^2*sigma^2*m/(beta*n0)", stability="trace", budget=120)
    assert 0.48 < result.worst_ratio <= 0.5
