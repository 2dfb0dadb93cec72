"""Inputs on which a report could claim more than is true."""

import dataclasses
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import studies
from mtl_models import (
    LinearMultiTaskClassifier,
    LinearMultiTaskRegressor,
    MeanRegularised,
    MultiKernelRidge,
    MultiTaskSVC,
)
from studies import InputError, Tasks, certify, certify_predictions
from studies._certify.command import command
from studies._certify.protocols.holdout import Route
from studies._certify.report import summary

GAIN = {"against": "independent", "methods": ["holdout"]}


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


@pytest.fixture
def rivals(monkeypatch):
    found, fit = [], Route._rival
    monkeypatch.setattr(Route, "_rival", lambda *args: found.append(fit(*args)) or found[-1])
    return found


def test_picking_refuses_tasks_with_unequally_many_classes():
    """Coin labels in one task and easy ones in the other: a balanced error of 1/4."""
    y = np.append(np.tile([0, 1], 100), 2 + normal(2400).argsort() % 12)
    X = (y * (y > 1) + np.random.default_rng(1).random(2600) / 9)[:, None]
    tasks, model = Tasks(X, y, np.repeat([0, 1], [200, 2400])), DecisionTreeClassifier()
    with pytest.raises(InputError, match="equally many: use --protocol holdout"):
        certify(tasks, model, risk="balanced-error", protocol="pick-to-learn")
    assert 0.25 < certify(tasks, model, risk="balanced-error").best().bound < 0.45


def test_picked_rows_do_not_raise_the_baseline_above_the_majoritys_own_bound():
    tasks = Tasks(normal(2000, 1), np.arange(2000) % 20 == 0)
    result = certify(tasks, DummyClassifier(), protocol="pick-to-learn")
    assert result.baseline == pytest.approx(0.05)
    assert not result.best().informative


def test_a_task_that_lacks_one_of_many_classes_has_no_balanced_error():
    y = np.append(np.tile([0, 1, 2], 20), np.tile([0, 1], 20))
    tasks = Tasks(y[:, None] + normal(100, 1) / 99, y, np.repeat([0, 1], [60, 40]))
    with pytest.raises(InputError, match="task 1 has no row of the class '2'"):
        certify(tasks, DecisionTreeClassifier(), risk="balanced-error")
    assert certify(tasks, DecisionTreeClassifier(), risk="error").holdout_error == 0


def test_a_class_with_no_scored_row_in_some_task_counts_as_wrong_there():
    y = np.append(np.arange(200) % 2, np.zeros(200))
    tasks = Tasks(y[:, None] + normal(400, 1) / 99, y, np.repeat([0, 1], 200))
    found = certify(tasks, DecisionTreeClassifier(), per_task=True).per_class
    assert found[0].bound < 0.2 and 0.5 < found[1].bound < 0.7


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


@pytest.mark.parametrize("codes", [(-1, 1), (1, 2)])
def test_a_rival_that_writes_its_labels_otherwise_is_refused(codes):
    y = np.arange(100) % 2
    with pytest.raises(InputError, match="as the labels are written"):
        certify_predictions(y, y, against=np.array(codes)[y])
    with pytest.warns(UserWarning, match="label '7'.*the rival predicts"):
        certify_predictions(y, y, against=np.append(y[:-1], 7))
    assert not summary.doubts(certify_predictions(y, y, against=y))


def assumed(result):
    return " ".join(summary.facts(result)["Assumed, not checked"])


def test_predictions_on_classes_of_equal_size_say_so():
    y = np.arange(99) % 3
    assert "by design" in assumed(certify_predictions(y, y))
    assert "by design" not in assumed(certify_predictions(y, y, risk="balanced-error"))
    assert "by design" not in assumed(certify_predictions(y[1:], y[1:]))


def test_unlabelled_rows_are_counted_and_narrow_the_population(tmp_path):
    x = normal(60)
    table = pd.DataFrame({"guess": 1 * (x > 0), "label": np.where(x > -1, x > 0, np.nan)})
    table.to_csv(tmp_path / "a.csv", index=False)
    words = [str(tmp_path / "a.csv"), "--predictions", "guess", "--skip-unlabelled", "--json"]
    found = json.loads(CliRunner().invoke(command, words).stdout)
    assert [part["rows"] for part in found["left_out"]] == [np.sum(x <= -1)]
    assert any("rows that get one" in one["text"] for one in found["assumptions"])
    tasks = studies.load_tasks(table.assign(guess=x), skip_unlabelled=True)
    assert "rows that get one" in assumed(certify(tasks, LogisticRegression()))


def test_a_tuned_report_does_not_assume_that_its_settings_were_fixed():
    tasks = studies.synthetic_tasks(sizes=[30] * 2)
    assert "settings" not in assumed(certify(tasks, methods=["holdout"]))
    assert "settings" in assumed(certify(tasks, methods=["holdout"], tune="none"))


def test_every_sentence_on_a_regression_names_the_clipping():
    y = normal(200)
    result = certify_predictions(y, y, risk="mse", y_range=(-9, 9), per_task=True, against=0 * y)
    facts = summary.facts(
        dataclasses.replace(result, gain=dataclasses.replace(result.gain, lower=1))
    )
    for text in (summary.headline(result), *facts["Worst task"], *facts["Gain"]):
        assert "clipped mean squared error" in text.lower()
    assert f"Proved bounds on the {result.risk}" in result.to_html()
