"""The second-moment and PAC-Bayes stability certificates."""

import itertools
import math

import numpy as np
import pytest
from scipy import optimize, special, stats

import bounds
import mtl_models as mm
import studies
from studies._certify.learners import linear as training
from studies._certify.proofs.families.stability_pac_bayes import gibbs_errors
from studies._certify.rows.scored import ScoredRows

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


ONLY = {"methods": ["stability"]}
POINTS = np.array([[9.0, 4], [8, 6], [1, 5], [2, 3]])
POSITIVE = np.array([[0.99, 0.98, 0.02, 0.01], [0.02, 0.02, 0.97, 0.99]])


def draw(sizes=(500, 700)):
    rng, ids = np.random.default_rng(0), np.repeat([0, 1], sizes)
    at = rng.integers(4, size=len(ids))
    y = np.where(rng.random(len(ids)) < POSITIVE[ids, at], "yes", "no")
    return studies.Tasks(POINTS[at], y, np.array(["a", "b"])[ids])


def by_method(result):
    return {one.method.removeprefix("stability-"): one for one in result.certificates}


def margins_and_rows(tasks, result):
    for name in tasks.names:
        own = result.model.train_rows[tasks.task_ids[result.model.train_rows] == name]
        scores = result.model.decision_function(tasks.X[own], tasks=tasks.task_ids[own])
        yield np.where(tasks.y[own] == "yes", scores, -scores), tasks.X[own]


def pac_bayes(gibbs, V, width, m, delta, G=1, gap=0):
    reach = math.sqrt(V) * (1 + math.sqrt(2 * math.log(2 / delta))) + math.sqrt(2 * gap)
    level = (reach**2 / (2 * width**2) + math.log(4 * G * math.sqrt(m) / delta)) / m
    return 2 * optimize.brentq(
        lambda p: special.rel_entr([gibbs, 1 - gibbs], [p, 1 - p]).sum() - level, gibbs, 1 - 1e-15
    )


def test_pac_bayes_by_hand_with_coupled_unequal_tasks_clipped_rows_and_an_inexact_fit(monkeypatch):
    monkeypatch.setattr(training, "safe_gap", lambda model: 1e-4)
    tasks, omega = draw(), np.array([[0.4, -0.1], [-0.1, 0.2]])
    tasks = studies.Tasks((tasks.X - 5) / 2, tasks.y, tasks.task_ids)
    model = mm.LinearMultiTaskClassifier(mm.TaskCovariance(omega))
    result = studies.certify(tasks, model, kappa=2.1, holdout=0, choices=3, **ONLY)
    one, K = by_method(result)["pac-bayes"], np.diag(omega) / 2
    V, found = 2.1**2 * (K / [500, 700]).sum(), []
    for width in math.sqrt(V / 1000) * 2 ** np.arange(2, 9.1, 0.5):
        gibbs = [
            stats.norm.sf(m / (width * np.sqrt(k * np.minimum((X**2).sum(1) + 1, 2.1**2)))).mean()
            for (m, X), k in zip(margins_and_rows(tasks, result), K, strict=True)
        ]
        found.append(pac_bayes(np.mean(gibbs), V, width, 1000, 0.05 / 6, G=15, gap=1e-4))
    assert one.bound == pytest.approx(min(found)) and one.bound < 0.4
    moment = by_method(result)["moment"]
    Q, slope = np.abs(omega).sum() / 2, moment.inputs["sigma_eval"]
    assert moment.terms["solver"] == pytest.approx(slope * 2.1 * math.sqrt(2 * Q * 1e-4), rel=1e-3)


def test_the_gibbs_error_is_that_of_sampled_weights_and_a_zero_row_counts_half():
    rng, K = np.random.default_rng(0), np.array([[2.0, 1], [1, 0.7]])
    X, W = rng.normal(size=(2, 5, 3)), rng.normal(size=(2, 3))
    rows = ScoredRows([np.ones(5)] * 2, list(np.einsum("tnd,td->tn", X, W)))
    sampled = W + 0.8 * np.linalg.cholesky(K) @ rng.normal(size=(40_000, 2, 3))
    expected = (np.einsum("tnd,std->stn", X, sampled) <= 0).mean()
    found = gibbs_errors(rows, list(np.linalg.norm(X, axis=2)), K, np.array([0.8]))
    assert found == pytest.approx([expected], abs=0.004)
    tiny = ScoredRows([np.ones(3)], [np.array([0, -1e-200, 1e-200])])
    assert gibbs_errors(tiny, [np.zeros(3)], np.eye(1), np.ones(1)) == pytest.approx([2 / 3])


def test_the_steps_of_both_proofs_when_all_samples_are_enumerated():
    """With x = 1, fair labels and a strong penalty, the hinge fit is K times the mean labels."""
    sizes, K = np.array([3, 5]), np.array([[0.4, 0.1], [0.1, 0.2]])
    model = mm.LinearMultiTaskClassifier(mm.TaskCovariance(2 * K), fit_intercept=False)
    chances, fits, deviations = [], [], []
    for counts in itertools.product(range(4), range(6)):
        y = np.concatenate(
            [np.sign(c - 0.5 - np.arange(n)) for c, n in zip(counts, sizes, strict=True)]
        )
        w = model.fit(np.ones((8, 1)), y, tasks=np.repeat([0, 1], sizes)).coef_[:, 0]
        chances.append(stats.binom.pmf(counts, sizes, 0.5).prod())
        fits.append(w)
        deviations.append(w @ (2 * np.array(counts) / sizes - 1))  # of the hinge loss, whose R is 2
    sums, chances = bounds.task_sums(np.diag(K), sizes), np.array(chances)
    spread = np.einsum("s,si,ij,sj", chances, fits, np.linalg.inv(K), fits)
    assert spread == pytest.approx(sums["S2"], rel=1e-3)  # V is attained
    assert chances @ deviations == pytest.approx(sums["S2"], rel=1e-3)  # and half of 2 b S2
    given = {"R_emp": 0, "sigma": 1, "sigma_eval": 1, "kappa": 1, "M": 1}
    for delta in (0.02, 0.1, 0.5):
        slack = bounds.get("mtlbounds.stability_moment")(
            **given, S0=sums["S0"], S2=sums["S2"], delta=delta
        )
        quantile = np.quantile(deviations, 1 - delta, weights=chances, method="inverted_cdf")
        assert 0 < quantile <= slack


def test_a_regression_takes_sigma_from_every_optimum_and_keeps_the_whole_share():
    tasks = draw()
    tasks = studies.Tasks(tasks.X / 20, np.where(tasks.y == "yes", 0.1, 0.0), tasks.task_ids)
    model = mm.LinearMultiTaskRegressor(mm.TraceNorm(0, 4), fit_intercept=False)
    found = by_method(studies.certify(tasks, model, kappa=1, y_bound=2, holdout=0, **ONLY))
    inputs = found["moment"].inputs
    assert "pac-bayes" not in found and (inputs["delta"], inputs["kappa"]) == (0.05, 1)
    assert inputs["sigma"] >= 2 * (2 + 2 / 3)  # all rows at x = 1, y = 2 give w = 2/3


@pytest.mark.parametrize(
    "options", [{"fixed_class_counts": True}, {"risk": "balanced-error"}, {"risk": "auc"}]
)
def test_rows_that_are_not_alike_get_no_stability_certificate(options):
    tasks = draw((60, 60))
    with pytest.raises(ValueError, match="none of the certificates"):
        studies.certify(tasks, mm.LinearMultiTaskClassifier(), **ONLY, **options)
    with pytest.raises(ValueError, match=r"stability does not cover .*: use --tune accuracy"):
        studies.certify(tasks, tune="stability", **options)
