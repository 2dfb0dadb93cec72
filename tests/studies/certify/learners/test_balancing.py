"""The weights of the balanced error reach through wrappers, and count once."""

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    GradientBoostingClassifier,
    StackingClassifier,
    VotingClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from studies import Tasks, certify

Y = np.arange(1500) % 10 == 0
TASKS = Tasks(np.random.default_rng(0).normal(size=(1500, 1)) + 1.5 * Y[:, None], Y)
GRID = np.linspace(-1, 3, 401)[:, None]
BOOSTING = GradientBoostingClassifier(n_estimators=15, max_depth=1)
SCALED = make_pipeline(StandardScaler(), LogisticRegression())


def assert_balanced(model):
    """The best cut is at 0.75. Without weights it is at 2.2, and with them twice at -0.7."""
    result = certify(TASKS, model, risk="balanced-error")
    cut = 3 - 4 * result.model.predict(GRID).mean()
    assert cut == pytest.approx(0.75, abs=0.45)
    assert not any("takes no weights" in one.text for one in result.assumptions)


@pytest.mark.filterwarnings("ignore:Since Pipeline does not appear to accept sample_weight")
@pytest.mark.parametrize(
    "model",
    [
        BOOSTING,
        GridSearchCV(BOOSTING, {"learning_rate": [0.1, 0.3]}, cv=2),
        GridSearchCV(make_pipeline(StandardScaler(), BOOSTING), {}, cv=2),
        make_pipeline(StandardScaler(), GridSearchCV(BOOSTING, {}, cv=2)),
        GridSearchCV(LogisticRegression(), {"class_weight": [None, "balanced"]}, cv=2),
        CalibratedClassifierCV(LinearSVC(), cv=2),
        CalibratedClassifierCV(LinearSVC(class_weight="balanced"), cv=2),
        CalibratedClassifierCV(SCALED, cv=2),
        AdaBoostClassifier(DecisionTreeClassifier(max_depth=1), n_estimators=5),
        BaggingClassifier(LogisticRegression(), n_estimators=3),
        VotingClassifier([("scaled", SCALED), ("bare", LogisticRegression())], voting="soft"),
        StackingClassifier([("scaled", SCALED)], cv=2),
        StackingClassifier([("bare", LogisticRegression())], cv=2),
    ],
)
def test_a_wrapped_model_is_balanced(model):
    assert_balanced(model)


def test_xgboost_is_balanced_once():
    xgboost = pytest.importorskip("xgboost")
    for weight in (None, 9):
        model = xgboost.XGBClassifier(
            n_estimators=9, max_depth=1, scale_pos_weight=weight, n_jobs=1
        )
        assert_balanced(model)


def test_a_sampler_balances_in_place_of_weights():
    pytest.importorskip("imblearn")
    from imblearn.ensemble import BalancedBaggingClassifier
    from imblearn.pipeline import make_pipeline
    from imblearn.under_sampling import RandomUnderSampler

    assert_balanced(make_pipeline(RandomUnderSampler(), BOOSTING))
    assert_balanced(BalancedBaggingClassifier(LogisticRegression(), n_estimators=3))


def test_the_report_says_if_nothing_takes_weights():
    result = certify(TASKS, GridSearchCV(KNeighborsClassifier(), {}, cv=2), risk="balanced-error")
    assert any("KNeighborsClassifier takes no weights" in one.text for one in result.assumptions)
