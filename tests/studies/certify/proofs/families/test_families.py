"""Each certificate against a separate computation on a small case."""

import itertools
import math

import cvxpy as cp
import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.svm import SVC

import mtl_models
import rademacher
import studies
from mtl_models.internal import svm_distance
from mtl_models.kernels import gram_matrices
from studies._certify.learners.base import Learner
from studies._certify.proofs.budget import Budget
from studies._certify.proofs.evidence import ErcDraws, Evidence
from studies._certify.proofs.families import deletion, pac_bayes, rademacher as margin
from studies._certify.risks.error import ErrorRate
from studies._certify.rows.scored import ScoredRows

KERNEL = "gaussian:2"


def by_method(result):
    return {one.method: one for one in result.certificates}


def kl_inverse(q, budget):
    return optimize.brentq(lambda p: stats.entropy([q, 1 - q], [p, 1 - p]) - budget, q, 1 - 1e-15)


def parts(tasks, result, rows=None):
    """X, labels as +-1 and predictions of each task, on the training rows by default."""
    own = tasks.take(result.model.train_rows if rows is None else rows)
    return [
        (X, y, result.model.decision_function(X, tasks=[name] * len(y)))
        for name, (X, y) in zip(own.names, own.split(), strict=True)
    ]


@pytest.fixture(scope="module")
def svm_case():
    tasks = studies.synthetic_tasks(sizes=[90, 120, 160], n_features=2, noise=0.1)
    return tasks, studies.certify(tasks, mtl_models.MultiTaskSVC(KERNEL, C=20, s=1.5), delta=0.1)


def test_holdout_of_unequal_tasks_beats_the_relative_entropy(svm_case):
    tasks, result = svm_case
    held = parts(tasks, result, result.model.holdout_rows)
    error = np.mean([np.mean(y * f <= 0) for _, y, f in held])
    assert result.holdout_error == pytest.approx(error)
    assert list(result.delta_shares.values()) == pytest.approx([0.005] * 4 + [0.08])
    found = by_method(result)["holdout"]
    assert found.formula == "mtlbounds.holdout_bet" and error < found.bound
    assert found.bound < kl_inverse(error, math.log(1 / 0.08) / (3 * 27))


def test_holdout_by_the_binomial_tail_pays_for_choices():
    tasks = studies.synthetic_tasks(n_tasks=2, sizes=100, noise=1)
    result = studies.certify(tasks, methods=["holdout"], choices=4)
    errors = sum((y * f <= 0).sum() for _, y, f in parts(tasks, result, result.model.holdout_rows))
    assert errors > 0
    assert stats.binom.cdf(errors, 60, result.certificates[0].bound) == pytest.approx(0.05 / 4)


def test_deletion_by_exact_binomials(svm_case):
    tasks, result = svm_case
    counts = [(len(y), int((y * f <= 1.001).sum())) for _, y, f in parts(tasks, result)]
    deletions = [d for d in 2 ** np.arange(9) if d <= min(result.sizes)]
    chances = [
        math.prod(math.comb(n - k, d) / math.comb(n, d) for n, k in counts) for d in deletions
    ]
    expected = min(
        1 - (0.005 / len(deletions) * q) ** (1 / (3 * d))
        for d, q in zip(deletions, chances, strict=True)
    )
    assert by_method(result)["deletion"].bound == pytest.approx(expected)
    assert expected < 0.5


@pytest.mark.parametrize("s", [1.2, 2, 5])
def test_the_distance_to_the_optimum_covers_cvxpys_optimum(s):
    tasks = studies.synthetic_tasks(sizes=[15, 25], n_features=3, noise=0.5)
    X = tasks.X / np.linalg.norm(tasks.X, axis=1, keepdims=True)
    rough = mtl_models.MultiTaskSVC("linear", C=2, s=s, tol=1e-3, max_iter=500)
    rough.fit(X, tasks.y, tasks=tasks.task_ids)
    rows = [tasks.task_ids == name for name in tasks.names]
    # A feasible dual point that is off the optimum, whatever the solver reached.
    duals = [0.999 * rough.dual_coef_[own] for own in rows]
    w = np.array(
        [a * X[own].T @ d for a, own, d in zip(rough.task_scale_, rows, duals, strict=True)]
    )
    predictions = [X[own] @ w[t] + rough.intercept_[t] for t, own in enumerate(rows)]
    grams, y = [(X[own] @ X[own].T)[None] for own in rows], [tasks.y[own] for own in rows]
    fit = {
        "norms": np.linalg.norm(w, axis=1),
        "biases": rough.intercept_,
        "scales": rough.task_scale_,
    }
    distance = svm_distance(grams, y, predictions, duals, **fit, C=np.full(2, 2.0), s=s)
    W, b, lengths = cp.Variable((2, 3)), cp.Variable(2), cp.Variable(2, nonneg=True)
    hinges = sum(
        cp.sum(cp.pos(1 - cp.multiply(tasks.y[own], X[own] @ W[t] + b[t])))
        for t, own in enumerate(rows)
    )
    objective = cp.pnorm(lengths, s) ** 2 / 2 + 2 * hinges
    cp.Problem(cp.Minimize(objective), [cp.norm(W, axis=1) <= lengths]).solve(cp.CLARABEL)
    true = (np.linalg.norm(W.value - w, axis=1) + np.abs(b.value - rough.intercept_)).max()
    assert 1e-4 < true < distance < 1.5


@pytest.mark.parametrize("by_class", [False, True])
def test_margin_terms_on_a_case_that_can_be_enumerated(by_class):
    """Margins of 1 on unit features: the slopes are the grid's, and the ERC is a finite sum."""
    y = [np.array([1.0, 1, -1]), np.array([1.0, -1, -1, -1])]
    options = {"labels": y, "fixed_class_counts": by_class, "methods": ["rademacher"], "choices": 3}
    result = studies.certify_margins(
        [np.ones(3), np.ones(4)], [1, 1], [0, 0], [np.outer(v, v) for v in y], **options
    )
    weights = [
        np.array([1 / (4 * (v == label).sum()) if by_class else 1 / (2 * len(v)) for label in v])
        for v in y
    ]
    sums = [[abs(w @ s) for s in itertools.product([-1, 1], repeat=len(w))] for w in weights]
    for point in result.along_s:
        order = rademacher.lp.dual_exponent(point.s)
        exact = 2 * np.mean([np.linalg.norm(pair, order) for pair in itertools.product(*sums)])
        assert exact < point.erc < 1.05 * exact
    (one,) = result.certificates
    n_eff = 1 / sum(w @ w for w in weights)
    j = round(math.log(one.inputs["x"] / 0.1, 1.05))
    union = (j + 1) * (j + 2) * 2 * len(margin.S_GRID) * 3
    assert one.terms["confidence"] == pytest.approx(math.sqrt(2 * math.log(union / 0.045) / n_eff))


def test_margin_terms_of_a_trained_regression():
    """Regression has one fixed slope, so every term can be recomputed."""
    tasks = studies.synthetic_tasks(sizes=[40, 60], n_features=3, kind="regression")
    model = mtl_models.MultiKernelRidge([KERNEL, "linear"], alpha=0.1)
    result = studies.certify(tasks, model, y_bound=1.5, draws=0, methods=["rademacher"])
    (one,), ridge, train = result.certificates, result.model.estimator, parts(tasks, result)
    losses = [np.mean((f.clip(-1.5, 1.5) - y.clip(-1.5, 1.5)) ** 2) for _, y, f in train]
    assert one.terms["empirical"] == pytest.approx(np.mean(losses))
    grams = [gram_matrices(ridge.kernels_, X) for X, _, _ in train]
    duals = np.split(ridge.dual_coef_, [len(grams[0][0])])
    norms = [math.sqrt(ridge.theta_[0] @ (K @ d @ d)) for K, d in zip(grams, duals, strict=True)]
    s = min(result.along_s, key=lambda point: point.bound).s
    # The ridge's own theta is optimal for its norms up to its tolerance.
    assert 0.99 < one.inputs["x"] / (np.linalg.norm(norms, s) / 1.5) < 1.06
    assert one.inputs["erc"] == pytest.approx(rademacher.upper_bound(grams, s=s, r=2))
    assert one.terms["complexity"] == pytest.approx(9 * one.inputs["x"] * one.inputs["erc"])


def test_margin_slopes_scale_loss_norm_and_bias_together(monkeypatch, svm_case):
    tasks, _ = svm_case
    slopes = np.array([0.5, 1.0, 2.0])
    monkeypatch.setattr(margin._Slopes, "best", lambda *_: slopes)
    model = mtl_models.MultiTaskSVC(KERNEL, C=20, s=1.5)
    result = studies.certify(tasks, model, methods=["rademacher"], draws=0)
    (one,), svm = result.certificates, result.model.estimator
    ramps = [
        np.clip(1 - u * y * f, 0, 1).mean()
        for u, (_, y, f) in zip(slopes, parts(tasks, result), strict=True)
    ]
    s = min(result.along_s, key=lambda point: point.bound).s
    assert one.terms["empirical"] == pytest.approx(np.mean(ramps))
    assert 1 <= one.inputs["x"] / np.linalg.norm(slopes * svm.task_norms_, s) <= 1.05
    assert 0 <= one.inputs["beta"] - np.linalg.norm(slopes * svm.intercept_) <= 0.1


@pytest.mark.parametrize("method", ["pac-bayes", "pac-bayes-prior"])
@pytest.mark.parametrize("kind", ["linear", "kernel"])
def test_pac_bayes_against_explicit_gaussians(monkeypatch, kind, method):
    """With one mu, lambda and eta on offer, the posterior is built here in feature space."""
    for name, value in {"_MUS": 3.0, "_LAMBDAS": 0.5, "ETAS": 2.0}.items():
        monkeypatch.setattr(pac_bayes, name, np.array([value]))
    tasks = studies.synthetic_tasks(sizes=[40, 50], n_features=3)
    if kind == "linear":
        model, options = (
            mtl_models.LinearMultiTaskClassifier(mtl_models.L21(0.01, 0.1)),
            {"kappa": 2},
        )
    else:
        model, options = mtl_models.MultiTaskSVC(["linear", "linear"], C=3, s=3), {}
    fits, fit = [], Learner.fit

    def logged_fit(*arguments, **keywords):
        predictor = fit(*arguments, **keywords)
        fits.append((predictor.estimator, predictor._features(tasks.X[predictor.train_rows])[0]))
        return predictor

    monkeypatch.setattr(Learner, "fit", logged_fit)
    result = studies.certify(tasks, model, methods=[method], holdout=0, **options)
    theta = 0.8  # ceil(10 / sqrt(2)) / 10 for two equal kernels

    def features(X):
        blocks = [X] if kind == "linear" else [math.sqrt(theta) * X] * 2
        return np.column_stack([*blocks, np.ones(len(X))])

    def weights(fitted, t):
        values = fitted.decision_function(tasks.X, tasks=[tasks.names[t]] * len(tasks.X))
        return np.linalg.lstsq(features(tasks.X), values, rcond=None)[0]

    gibbs, divergence, sizes = 0, 0, []
    for t, (X, y) in enumerate(tasks.split()):
        u, centre = weights(fits[0][0], t), 0
        if method == "pac-bayes-prior":
            unseen = ~np.isin(X[:, 0], fits[1][1][:, 0])
            X, y, centre = X[unseen], y[unseen], 2 * weights(fits[1][0], t)
        psi = features(X)
        diagonal = (psi**2).sum(axis=1).mean()
        mean = 3 * math.sqrt(diagonal) / np.abs(psi @ u).mean() * u
        covariance = np.linalg.inv(np.eye(len(u)) + 0.5 / diagonal * psi.T @ psi)
        spread = np.sqrt(np.einsum("ij,jk,ik->i", psi, covariance, psi))
        gibbs += stats.norm.cdf(-y * (psi @ mean) / spread).mean() / 2
        shift = np.sum((mean - centre) ** 2)
        divergence += (np.trace(covariance) + shift - len(u) - np.linalg.slogdet(covariance)[1]) / 2
        sizes.append(len(y))
    (one,), m = result.certificates, 2 * min(sizes)
    assert m == (80 if method == "pac-bayes" else 40)
    assert (one.inputs["R_emp"], one.inputs["KL"]) == pytest.approx((gibbs, divergence))
    priors = 1 if kind == "linear" else 100
    budget = (divergence + math.log(2 * priors * math.sqrt(m) / 0.05)) / m
    assert one.bound == pytest.approx(2 * kl_inverse(gibbs, budget))


def test_stability_terms_by_hand():
    tasks = studies.synthetic_tasks(n_tasks=3, sizes=400, n_features=2)
    model = mtl_models.LinearMultiTaskClassifier(mtl_models.TraceNorm(0.01, 2))
    result = studies.certify(tasks, model, kappa=1.5, holdout=0, methods=["stability"], choices=2)
    level, n, slopes = math.log(2 * 2 * 21 / 0.05), 400, 2.0 ** np.arange(-3, 7.1, 0.5)
    ramps = np.array(
        [[np.clip(1 - u * y * f, 0, 1).mean() for _, y, f in parts(tasks, result)] for u in slopes]
    )
    tau, spread = slopes * 1.5**2 * (3 / 2) / n, math.sqrt(level / (2 * n))
    dyadic = 1 + (level + math.log(2) + 0.831) / 0.9 * math.ceil(math.log2(n))
    slack = {
        "stability-2": 2 * tau + (4 * n * tau + 3) * spread,
        "stability-b": 2 * tau + (4 * n * tau + math.sqrt(3)) * spread,
        "stability-c": 4 * tau * dyadic + 3 * math.sqrt((level + math.log(2)) / (2 * n)),
        "stability-moment": 2 * tau + np.sqrt((4 * tau**2 + 3 / (4 * n)) * math.expm1(level)),
    }
    found = by_method(result)
    del found["stability-pac-bayes"]
    for method, one in found.items():
        expected = (ramps.sum(axis=1) + slack.pop(method)).min() / 3
        assert one.bound - one.terms["solver"] == pytest.approx(expected)
        assert 0 < one.terms["solver"] < 0.01
    assert not slack


def test_the_printed_value_by_hand(svm_case):
    tasks, result = svm_case
    N, R = min(result.sizes), result.model.estimator.radius_
    ramp = np.mean([np.clip(1 - y * f, 0, 1).mean() for _, y, f in parts(tasks, result)])
    erc = 2 / (3 * math.sqrt(N)) * math.sqrt(min(3, 2 * math.log(3)) * R * 3 ** (2 / 3))
    assert result.printed.value == pytest.approx(ramp + erc + math.sqrt(9 * math.log(20) / (6 * N)))
    assert list(result.to_frame()["kind"])[-1] == "not a certificate"


def test_scikit_learns_svcs_get_the_certificates_of_our_own():
    tasks = studies.synthetic_tasks(sizes=[80, 100], n_features=2)
    options = {"methods": ["rademacher", "pac-bayes", "deletion"], "draws": 0}
    ours = studies.certify(tasks, mtl_models.MultiTaskSVC(KERNEL, C=5), holdout=0, **options)
    svcs = [SVC(C=5, gamma=0.5, tol=1e-9).fit(X, y) for X, y in tasks.split()]
    theirs = studies.certify_svc(svcs, tasks, **options)
    assert [one.bound for one in theirs.certificates] == pytest.approx(
        [one.bound for one in ours.certificates], rel=0.02
    )


def test_a_fit_far_from_the_optimum_gets_no_deletion_certificate():
    train = ScoredRows([np.ones(4)], [np.ones(4)])
    evidence = Evidence(risk=ErrorRate(), draws=ErcDraws(), train=train, distance=1.0)
    (skipped,) = deletion.certify(evidence, Budget(0.05))
    assert "within 1" in skipped.reason
