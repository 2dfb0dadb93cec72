"""The contract of a risk."""

import numpy as np
import pytest
from sklearn import metrics

import studies
from studies._certify import risks
from studies._certify.coverage import Feature
from studies._certify.risks.regression import RegressionRisk
from studies._certify.rows.scored import ScoredRows

each_risk = pytest.mark.parametrize("name", risks.NAMES)

RANGE = (-1.0, 2.0)
RNG = np.random.default_rng(0)
SIGNS = [np.where(RNG.random(size) < 0.3, 1.0, -1.0) for size in (60, 140)]
SCORES = [y + RNG.normal(size=len(y)) for y in SIGNS]
METRICS = {
    "error": lambda y, f: metrics.zero_one_loss(y, np.sign(f)),
    "balanced-error": lambda y, f: 1 - metrics.balanced_accuracy_score(y, np.sign(f)),
    "auc": lambda y, f: 1 - metrics.roc_auc_score(y, f),
    "mse": lambda y, f: metrics.mean_squared_error(y, f.clip(*RANGE)),
    "mae": lambda y, f: metrics.mean_absolute_error(y, f.clip(*RANGE)),
}


def made(name):
    kind = risks.named(name)
    return kind(RANGE) if issubclass(kind, RegressionRisk) else kind()


@pytest.mark.parametrize("name", METRICS)
def test_the_measured_risk_is_that_of_scikit_learn(name):
    risk = made(name)
    expected = np.mean(list(map(METRICS[name], SIGNS, SCORES)))
    assert risk.measured(ScoredRows(SIGNS, SCORES, risk.by_class)) == pytest.approx(expected)


@each_risk
def test_the_losses_lie_in_the_unit_interval_however_wild_the_scores(name):
    risk = made(name)
    wild = [scores * RNG.choice([0, 1, 1e60], len(scores)) for scores in SCORES]
    rows = ScoredRows(SIGNS, wild, risk.by_class)
    for losses in (risk.losses(rows), [part.losses for part in risk.units(rows, 0).strata]):
        values = np.concatenate(losses)
        assert 0 <= values.min() < values.max() <= 1


@each_risk
def test_the_units_estimate_the_measured_risk(name):
    risk = made(name)
    rows = ScoredRows(SIGNS, SCORES, risk.by_class)
    mean = np.mean([risk.units(rows, seed).mean for seed in range(100)])
    assert risk.scale * mean == pytest.approx(risk.measured(rows), rel=0.05)


@each_risk
@pytest.mark.parametrize("label", [-1.0, 1.0])
def test_the_features_keep_their_promises(name, label):
    risk = made(name)
    assert len(risk.features & {Feature.CLASSES, Feature.REGRESSION}) == 1
    predictions, step = np.linspace(*RANGE, 301, retstep=True)
    losses = risk.row_losses(predictions, np.full(301, label))
    if Feature.REGRESSION in risk.features:
        assert np.diff(losses, 2).min() > -1e-12
        assert 0 < np.abs(np.diff(losses)).max() / step <= risk.lipschitz + 1e-12
    elif Feature.AUC not in risk.features:
        assert set(losses) == {0, 1}


@each_risk
def test_a_report_names_the_risk_so_that_it_is_found_again(name):
    risk = made(name)
    tasks = studies.synthetic_tasks(sizes=[40] * 2)
    y_range = None if risk.classifier else RANGE
    result = studies.certify(tasks, risk=name, y_range=y_range, tune="none", methods=["holdout"])
    assert risk.name == name
    assert risks.of_report(result.risk) is type(risk)
    assert result.risk == risk.description
