"""A cross-validation inside the model gets the seed, the groups and the task ids."""

import pickle

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score, make_scorer, roc_auc_score
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, ShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mtl_models import MultiTaskSVC, SharedRidge, SharedRidgeClassifier
from mtl_models.model_selection import TaskStratifiedKFold
from studies import Tasks, certify

RNG = np.random.default_rng(0)
X, SITE, PATIENT = RNG.normal(size=(240, 2)), np.repeat(["a", "b"], 120), np.arange(240) // 3
# The tasks disagree, so a model that is not told them cannot learn.
Y = np.where(SITE == "a", 1, -1) * X[:, 0] + RNG.normal(size=240) / 2 > 0
GRID = {"C": [0.01, 1]}


def test_a_search_by_groups_scores_as_it_does_by_hand():
    search = GridSearchCV(LogisticRegression(), GRID, cv=GroupKFold(3), scoring="neg_log_loss")
    model = certify(Tasks(X, Y, SITE, groups=PATIENT), search).model
    rows = model.train_rows[SITE[model.train_rows] == "b"]
    expected = search.fit(X[rows], Y[rows], groups=PATIENT[rows]).cv_results_["mean_test_score"]
    found = model.estimator.estimators_[1].cv_results_["mean_test_score"]
    np.testing.assert_allclose(found, expected)


def test_groups_reach_a_calibration_in_a_pipeline():
    calibrated = CalibratedClassifierCV(LogisticRegression(), cv=GroupKFold(3))
    model = make_pipeline(StandardScaler(), calibrated)
    assert certify(Tasks(X, Y, SITE, groups=PATIENT), model).holdout_error < 0.3


def test_a_search_by_groups_learns_a_new_task():
    search = GridSearchCV(SharedRidgeClassifier(), {}, cv=GroupKFold(3))
    y = X[:, 0] > 0
    model = certify(Tasks(X, y, np.arange(240) // 30, groups=PATIENT), search, new_tasks=0.25).model
    assert np.mean(model.for_new_task(X[:20], y[:20]).predict(X) == y) > 0.8


@pytest.mark.parametrize("splitter", [KFold(2, shuffle=True), ShuffleSplit(2)])
def test_the_seed_reaches_the_splitter(splitter):
    search = GridSearchCV(LogisticRegression(), GRID, cv=splitter, scoring="neg_log_loss")
    first, second = (certify(Tasks(X, Y, SITE), search, seed=3).model for _ in range(2))
    assert first.estimator.estimators_[0].best_score_ == second.estimator.estimators_[0].best_score_
    assert splitter.random_state is None


@pytest.mark.parametrize("scoring", [None, "roc_auc"])
def test_a_search_around_a_multi_task_model_scores_one_model_for_all_tasks(scoring):
    folds = TaskStratifiedKFold(3)
    search = GridSearchCV(SharedRidgeClassifier(), {}, cv=folds, scoring=scoring)
    model = certify(Tasks(X, Y, SITE), search).model
    [fitted] = model.estimator.estimators_
    features, y, sites = X[model.train_rows], Y[model.train_rows], SITE[model.train_rows]
    scores = []
    for train, test in folds.split(features, y, tasks=sites):
        ridge = SharedRidgeClassifier().fit(features[train], y[train], tasks=sites[train])
        values = ridge.decision_function(features[test], tasks=sites[test])
        scores.append(
            roc_auc_score(y[test], values) if scoring else accuracy_score(y[test], values > 0)
        )
    assert fitted.best_score_ == pytest.approx(np.mean(scores))
    assert np.mean(pickle.loads(pickle.dumps(model)).predict(X, tasks=SITE) == Y) > 0.75


@pytest.mark.parametrize("risk", ["error", "balanced-error"])
@pytest.mark.parametrize(
    "model",
    [
        GridSearchCV(make_pipeline(StandardScaler(), SharedRidgeClassifier()), {}),
        make_pipeline(StandardScaler(), GridSearchCV(SharedRidgeClassifier(), {})),
    ],
)
@pytest.mark.filterwarnings("error")
def test_pipelines_and_searches_nest_either_way(model, risk):
    result = certify(Tasks(X, Y, SITE), model, risk=risk, against="independent")
    assert len(result.model.estimator.estimators_) == 1
    assert result.holdout_error < 0.3


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("cv", [2, KFold(2)])
def test_no_fold_trains_without_a_task(cv):
    search = GridSearchCV(MultiTaskSVC("linear"), {"C": [1e-6, 1]}, cv=cv, scoring="roc_auc")
    [fitted] = certify(Tasks(X, Y, SITE), search).model.estimator.estimators_
    assert fitted.best_score_ > 0.8

    search = GridSearchCV(SharedRidge(), {}, cv=cv)
    model = certify(Tasks(X, X[:, 0], SITE), search, y_range=(-4, 4)).model
    assert model.estimator.estimators_[0].best_score_ > 0.9


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_scorer_may_name_a_label():
    scoring = make_scorer(f1_score, pos_label="yes")
    search = GridSearchCV(LogisticRegression(), {"C": [1e-9, 1]}, cv=2, scoring=scoring)
    model = certify(Tasks(X, np.where(X[:, 0] > 0.5, "yes", "no")), search).model
    assert model.estimator.estimators_[0].best_params_ == {"C": 1}
