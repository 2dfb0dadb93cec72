"""Shared rows are split once, and only training rows choose the tasks that are certified."""

import dataclasses

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import balanced_accuracy_score

import studies
from mtl_models import MultiTaskSVC
from studies import Tasks, certify
from studies._certify.rows.certified import certified_tasks


def assays(gaps=0.0, rows=300, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["u", "v", "w"])
    for name, column in zip("abc", "uvw", strict=True):
        labels = (frame[column] + rng.normal(size=rows) / 4 > 0) * 1.0
        frame[name] = labels.where(rng.random(rows) >= gaps)
    return studies.load_tasks(frame, label="a,b,c", skip_unlabelled=True)


@pytest.mark.parametrize("gaps", [0, 0.3])
@pytest.mark.parametrize("risk", ["error", "balanced-error", "auc"])
def test_every_task_trains_on_all_its_rows_that_no_task_scores(gaps, risk):
    tasks = assays(gaps)
    result = certify(tasks, LogisticRegression(), risk=risk, against="constant")
    train, held = result.model.train_rows, result.model.holdout_rows
    assert len(train) + len(held) == len(tasks.y)
    assert not set(tasks.rows[train]) & set(tasks.rows[held])
    assert len(set(tasks.rows[held])) == round(0.3 * len(set(tasks.rows)))
    assert result.holdout_error < result.best().bound < 0.35
    assert 0 < result.gain.lower < result.gain.measured < result.gain.upper


def test_the_report_says_how_to_ask_for_the_bounds_from_training_rows():
    model = MultiTaskSVC("gaussian:4")
    result = certify(assays(), model, draws=0)
    assert [certificate.method for certificate in result.certificates] == ["holdout"]
    assert any("--methods holdout,rademacher" in note.text for note in result.assumptions)
    dealt = certify(assays(), model, draws=0, methods="holdout,rademacher")
    assert [certificate.method for certificate in dealt.certificates] == ["rademacher", "holdout"]
    assert sum(dealt.sizes) + sum(dealt.holdout_sizes) == 300


def test_the_balanced_error_of_pairs_is_bounded_on_the_classes_of_the_source():
    tasks = studies.load_tasks(pairs="1/8,3/8,1/3,3/9")
    result = certify(tasks, LogisticRegression(max_iter=500), risk="balanced-error")
    held = tasks.take(result.model.holdout_rows)
    guesses = result.model.predict(held.X, tasks=held.task_ids)
    accuracies = [
        balanced_accuracy_score(held.y[held.task_ids == name], guesses[held.task_ids == name])
        for name in tasks.names
    ]
    best = result.best()
    assert best.terms["empirical"] == pytest.approx(1 - np.mean(accuracies))
    assert f"all {len(set(held.rows))} held-out rows" in best.details[0]
    assert best.bound < 0.08


def test_pairs_that_were_balanced_one_by_one_are_dealt():
    tasks = studies.load_tasks(pairs="1/8,3/8,1/3", balance=True)
    result = certify(tasks, LogisticRegression(max_iter=500))
    used = tasks.rows[np.append(result.model.train_rows, result.model.holdout_rows)]
    assert len(set(used)) == len(used)


def with_tiny_task(size, kind="classification"):
    tasks = studies.synthetic_tasks(sizes=[80, 80, 80], kind=kind)
    return dataclasses.replace(tasks, task_ids=np.where(np.arange(240) < size, 9, tasks.task_ids))


@pytest.mark.parametrize("size", [1, 2, 9])
@pytest.mark.parametrize("risk", ["error", "auc"])
def test_a_tiny_task_only_trains_and_the_verdict_names_it(size, risk):
    tasks = with_tiny_task(size)
    result = certify(tasks, MultiTaskSVC("gaussian:8"), risk=risk, draws=0)
    assert result.uncertified_tasks == ("9",) and len(result.tasks) == 3
    assert "only the 3 of 4 tasks with at least 10 training rows" in result.population
    assert [certificate.method for certificate in result.certificates] == ["holdout"]
    assert result.delta_shares["holdout"] == pytest.approx(0.04 if risk == "error" else 0.05)
    assert len(result.model.predict(tasks.X[:1], tasks=[9])) == 1
    counted = len(result.model.train_rows) + sum(result.holdout_sizes)
    assert counted + sum(part.rows for part in result.left_out) == 240


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (MultiTaskSVC("gaussian:8"), {"holdout": 0, "draws": 0}),
        (LogisticRegression(), {"protocol": "pick-to-learn"}),
        (Ridge(), {"protocol": "progressive", "y_range": (-1, 1)}),
    ],
)
def test_a_task_of_one_row_stops_no_other_way_of_certifying(model, options):
    result = certify(with_tiny_task(1), model, **options)
    assert result.uncertified_tasks == ("9",) and len(result.tasks) == 3
    assert result.certificates


class AlwaysPositive(ClassifierMixin, BaseEstimator):
    def fit(self, X, y, tasks=None):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X, tasks=None):
        return np.full(len(X), self.classes_[-1])


def test_tasks_that_were_kept_for_having_both_classes():
    """3 % are ill, and all are called ill. Where scored rows choose the sites, far more are."""
    rng = np.random.default_rng(0)
    site = np.repeat(np.arange(250), 8)
    ours, shortcut = [], []
    for seed in range(40):
        ill = rng.random(2000) < 0.03
        frame = pd.DataFrame({"x": rng.normal(size=2000), "task": site, "y": ill * 1})
        tasks = studies.load_tasks(frame, pairs="0/1")
        ours.append(certify(tasks, AlwaysPositive(), seed=seed, independent_rows=True).best().bound)
        scored = tasks.take(np.arange(len(tasks.y)) % 8 < 2)
        shortcut.append(studies.certify_predictions(scored.y, 1 + 0 * scored.y).best().bound)
    assert np.sum(np.array(ours) < 0.97) <= binom.isf(0.01, 40, 0.05)
    assert np.sum(np.array(shortcut) < 0.97) > 30


def test_scored_labels_do_not_choose_the_tasks_or_change_the_model():
    tasks = assays(0.3)
    first = certify(tasks, LogisticRegression(), risk="auc")
    y = tasks.y.copy()
    y[first.model.holdout_rows] = (
        np.random.default_rng(0).random(len(first.model.holdout_rows)) < 0.1
    )
    second = certify(dataclasses.replace(tasks, y=y), LogisticRegression(), risk="auc")
    scores = [one.model.decision_function(tasks.X, tasks=tasks.task_ids) for one in (first, second)]
    assert first.tasks == second.tasks
    np.testing.assert_array_equal(*scores)


def test_a_class_that_a_new_task_did_not_learn_counts_in_its_balanced_error():
    # The features are noise, so every model has the balanced error 2/3.
    even, skewed = np.repeat([0, 1, 2], 4), np.repeat([0, 1, 2], [10, 1, 1])
    y = np.concatenate([skewed if task % 4 else even for task in range(40)])
    X = np.random.default_rng(0).normal(size=(len(y), 2))
    tasks = Tasks(X, y, np.repeat(np.arange(40), 12))
    options = {"risk": "balanced-error", "draws": 0, "independent_rows": True}
    new_task = certify(tasks, MultiTaskSVC("linear"), new_tasks=0.5, **options).new_task
    assert new_task.measured == pytest.approx(2 / 3, abs=0.05)
    assert 2 / 3 < new_task.bound < 0.9


def test_tasks_that_only_scored_rows_show_do_not_choose_among_the_others():
    tasks = Tasks(np.zeros((17, 1)), np.arange(17) % 2, np.repeat([0, 1, 2, 3], [12, 3, 1, 1]))
    unscored = [np.arange(12), np.arange(12, 15), np.arange(0), np.arange(0)]
    for among in ([0, 1], [0, 1, 2, 3]):
        assert certified_tasks(tasks, unscored, among, by_class=False).positions == [0]


def test_a_third_class_in_the_training_rows_does_not_enlarge_the_share_of_the_hold_out():
    X = np.random.default_rng(0).normal(size=(60, 2))
    for classes in (2, 3):
        tasks = Tasks(X, np.arange(60) % classes)
        result = certify(tasks, MultiTaskSVC("linear"), draws=0, independent_rows=True)
        assert result.delta_shares["holdout"] == pytest.approx(0.04)
