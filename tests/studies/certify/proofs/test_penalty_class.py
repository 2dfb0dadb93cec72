"""The Rademacher certificate of a linear model in the class of its own penalty."""

import numpy as np
import pytest
from scipy.special import ndtr

import rademacher
import studies
from mtl_models import LinearMultiTaskClassifier, penalties
from rademacher import Features, classes
from studies._certify.proofs.budget import Budget
from studies._certify.proofs.evidence import ErcDraws, Evidence, Fitted
from studies._certify.proofs.families import rademacher as family
from studies._certify.proofs.penalty_class import OwnClass, own_class
from studies._certify.risks.error import ErrorRate
from studies._certify.rows.scored import ScoredRows

TASKS, ROWS, WIDTH, SHIFT = 40, 120, 30, 3.0


def planted():
    """Tasks that share one feature, on which the classes lie 2 SHIFT deviations apart."""
    rng = np.random.default_rng(0)
    y = rng.choice([-1.0, 1.0], (TASKS, ROWS))
    X = rng.normal(size=(TASKS, ROWS, WIDTH))
    X[..., 0] += SHIFT * y
    return X, y


def certified(of, draws):
    (X, y), W = planted(), np.outer(np.linspace(0.5, 2, TASKS), np.eye(WIDTH)[0])
    train = ScoredRows(list(y), list(np.einsum("tik,tk->ti", X, W)))
    fitted = Fitted(train, W[:, :1], None, Features(X), penalty_class=of and OwnClass(of, W))
    evidence = Evidence(risk=ErrorRate(), draws=ErcDraws(draws), fitted=fitted)
    return family.certify(evidence, Budget(0.1).split("halves", 2))[0]


@pytest.mark.parametrize("draws", [0, 500])
def test_the_own_class_wins_on_a_shared_feature_and_is_paid_for(draws):
    of = classes.FeatureGroups(1)
    plain, own = certified(None, draws), certified(of, draws)
    assert ndtr(-SHIFT) < own.bound < min(plain.bound - 0.1, 0.5)
    assert "own class, FeatureGroups(q=1), is the best of 9" in own.details[0]
    assert own.delta_splits[1].share == pytest.approx(0.05 / 9)
    assert plain.delta_splits[1].share == pytest.approx(0.05 / 8)
    assert own.inputs["erc"] > rademacher.erc(Features(planted()[0]), of=of, draws=500).value
    # The tasks are alike, so equal weights at that radius have about the reported ramp loss.
    X, y = planted()
    margins = own.inputs["x"] / np.sqrt(TASKS) * y * X[..., 0]
    assert own.inputs["R_emp"] == pytest.approx(np.clip(1 - margins, 0, 1).mean(), abs=0.01)


def test_the_radius_is_measured_after_the_slopes():
    own = OwnClass(classes.Ellipsoid.graph([[0, 50], [50, 0]]), np.ones((2, 1)))
    assert own.radius(np.array([1.0, 0.0])) == pytest.approx(np.sqrt(51))
    assert own.radius(np.ones(2)) == pytest.approx(np.sqrt(2))


@pytest.mark.parametrize(
    "penalty", [penalties.TraceNorm(), penalties.DirtyModel(), penalties.MeanRegularised()]
)
@pytest.mark.parametrize("intercept", [True, False])
def test_a_linear_model_brings_its_class(penalty, intercept):
    X, y = (part[:3] for part in planted())
    X, y, ids = X[..., :4].reshape(-1, 4), y.ravel(), np.repeat(np.arange(3), ROWS)
    model = LinearMultiTaskClassifier(penalty=penalty, fit_intercept=intercept)
    result = studies.certify(studies.Tasks(X, y, ids), model, methods=["rademacher"], draws=200)
    assert "best of 9" in result.certificates[0].details[0]
    weights = own_class(model.fit(X, y, tasks=ids)).weights
    W = weights.reshape(-1, 3, 4 + intercept).sum(axis=0)
    rows = np.column_stack([X, np.ones(len(X))])[:, : 4 + intercept]
    np.testing.assert_allclose((rows * W[ids]).sum(axis=1), model.decision_function(X, tasks=ids))
