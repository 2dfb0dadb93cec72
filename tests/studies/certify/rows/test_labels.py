"""Which rows have a say in the classes, and which class is positive."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import mtl_models
import studies
from studies import InputError, Tasks


def test_words_as_labels_need_the_positive_class():
    rng = np.random.default_rng(0)
    y = rng.choice(["fraud", "ok"], size=200)
    score = (y == "fraud") + 0.5 * rng.normal(size=200)
    with pytest.raises(InputError, match="--positive"):
        studies.certify_predictions(y, score, risk="auc")
    with pytest.raises(InputError, match="classes of task"):
        studies.certify_predictions(y, score, risk="auc", positive="Fraud")
    result = studies.certify_predictions(y, score, risk="auc", positive="fraud")
    assert 1 - result.holdout_error == pytest.approx(roc_auc_score(y == "fraud", score))
    trained = studies.certify(Tasks(score[:, None], y), risk="auc", positive="fraud", tune="none")
    assert roc_auc_score(y == "fraud", trained.model.decision_function(score[:, None])) > 0.8


@pytest.mark.parametrize("protocol", ["holdout", "pick-to-learn"])
@pytest.mark.parametrize("classes", [["b", "d"], ["b", "d", "f"]])
def test_a_label_that_only_scored_rows_have_changes_no_model_and_is_an_error(protocol, classes):
    rng = np.random.default_rng(0)
    codes = rng.integers(len(classes), size=120)
    X, y = 5.0 * codes[:, None] + rng.normal(size=(120, 2)) / 5, np.array(classes)[codes]
    options = {"protocol": protocol, "draws": 0}
    before = studies.certify(Tasks(X, y), mtl_models.MultiTaskSVC("gaussian:8", C=10), **options)
    scored = np.setdiff1d(np.arange(120), before.model.train_rows)
    y[scored[:3]] = "a"
    after = studies.certify(Tasks(X, y), mtl_models.MultiTaskSVC("gaussian:8", C=10), **options)
    assert after.delta_shares == before.delta_shares
    assert after.model_hash == before.model_hash
    assert after.best().bound > before.best().bound
    if protocol == "holdout":
        assert after.holdout_error == pytest.approx(before.holdout_error + 3 / len(scored))
