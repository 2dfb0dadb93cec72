"""Subclasses, class weights and rivals, with which a report could claim more than is true."""

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression

from mtl_models import (
    LinearMultiTaskClassifier,
    LinearMultiTaskRegressor,
    MeanRegularised,
    MultiKernelRidge,
    MultiTaskSVC,
)
from studies import InputError, Tasks, certify
from studies._certify.protocols.training import Training

GAIN = {"against": "independent", "methods": ["holdout"]}


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


@pytest.fixture
def rivals(monkeypatch):
    found, fit = [], Training.fit_rival
    monkeypatch.setattr(Training, "fit_rival", lambda *args: found.append(fit(*args)) or found[-1])
    return found


class Memoriser(MultiTaskSVC):
    def fit(self, X, y, *, tasks=None):
        self.seen_ = dict(zip(X[:, 0], y, strict=True))
        return super().fit(X, y, tasks=tasks)

    def decision_function(self, X, *, tasks=None):
        return np.array([5.0 * self.seen_.get(x, 1) for x in X[:, 0]])


class Renamed(MultiTaskSVC):
    pass


def test_a_subclass_that_changes_the_model_gets_no_bound_from_its_norms():
    X = normal(200, 3)
    coins = Tasks(X[:, :2], X[:, 2] > 0)
    result = certify(coins, Memoriser("gaussian:1", C=0.01), draws=0)
    assert [one.method for one in result.certificates] == ["holdout"]
    assert certify(coins, Renamed("gaussian:1"), holdout=0, methods=["deletion"]).certificates


@pytest.mark.parametrize("kind", [LogisticRegression, MultiTaskSVC])
@pytest.mark.parametrize("labels", [(1, 2), (0, 1), ("ham", "spam"), (1, 2, 3)])
def test_class_weights_go_to_the_labels_that_they_name(kind, labels):
    tasks = Tasks(normal(90, 1), np.resize(labels, 90))
    result = certify(tasks, kind(class_weight={labels[0]: 99}), methods=["holdout"])
    assert np.mean(result.model.predict(tasks.X) == labels[0]) > 0.9


def test_class_weights_that_fit_no_coding_are_refused():
    tasks = Tasks(normal(40, 1), np.append([0, 1] * 10, [1, 2] * 10), np.repeat([0, 1], 20))
    for weights, cause in [({1: 5}, "different labels"), ({7: 5}, "no row has")]:
        with pytest.raises(InputError, match=cause):
            certify(tasks, LogisticRegression(class_weight=weights))
    assert certify(tasks, LogisticRegression(class_weight="balanced")).certificates


class Weighable(ClassifierMixin, BaseEstimator):
    def fit(self, X, y, tasks=None, sample_weight=None):
        self.model_ = LogisticRegression().fit(X, y, sample_weight)
        return self

    def predict(self, X, tasks=None):
        return self.model_.predict(X)


def test_the_rival_gets_the_models_sample_weights():
    y = np.arange(600) % 10 == 0
    tasks = Tasks(normal(600, 1) + y[:, None], y)
    gain = certify(tasks, Weighable(), risk="balanced-error", **GAIN).gain
    assert gain.measured == pytest.approx(0)


def test_a_setting_beyond_the_rivals_usual_ones_is_no_gain():
    X, ids = normal(300, 1), np.arange(300) % 2
    svm = MultiTaskSVC("gaussian:20", C=1e6)
    assert abs(certify(Tasks(X, np.sin(3 * X[:, 0]) > 0, ids), svm, **GAIN).gain.measured) < 0.02
    ridge = LinearMultiTaskRegressor(MeanRegularised(a=0, b=1e-9))
    assert (
        certify(Tasks(X / 1e3, X[:, 0], ids), ridge, y_range=(-4, 4), **GAIN).gain.measured < 0.01
    )


def test_the_rival_of_a_kernel_ridge_shares_no_kernel_weights(rivals):
    X, ids = normal(80, 2), np.arange(80) % 2
    tasks = Tasks(X, np.where(ids, X[:, 0], np.sin(4 * X[:, 0])), ids)
    certify(tasks, MultiKernelRidge(("gaussian:0.5", "linear")), y_range=(-4, 4), **GAIN)
    assert not np.allclose(*rivals[0].estimator.kernel_weights_, atol=0.01)


def test_a_rivals_score_of_zero_is_the_answer_that_it_gives(rivals):
    """Each feature occurs once in each task, so only the other task's rows can tell its label."""
    tasks = Tasks(np.tile(np.eye(40), (2, 1)), np.arange(80) % 2, np.repeat([0, 1], 40))
    model = LinearMultiTaskClassifier(MeanRegularised(1, 0.01), fit_intercept=False)
    result = certify(tasks, model, kappa=1, independent_rows=True, **GAIN)
    held = tasks.take(result.model.holdout_rows)
    theirs = np.mean(rivals[0].predict(held.X, tasks=held.task_ids) != held.y)
    assert result.gain.measured == pytest.approx(theirs - result.holdout_error)
    assert theirs < 1
