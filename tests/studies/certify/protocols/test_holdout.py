"""Any estimator, groups, rivals and new tasks: which rows reach what."""

import dataclasses
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import studies
from mtl_models import MultiTaskSVC
from studies import InputError, Tasks, certify

CLASSES = studies.synthetic_tasks(sizes=[60] * 4)
NUMBERS = studies.synthetic_tasks(sizes=[40] * 3, kind="regression")
GROUPED = dataclasses.replace(CLASSES, groups=np.arange(240) // 3)


class Spy(ClassifierMixin, BaseEstimator):
    """Takes task ids, and logs the first feature of the rows of each fit."""

    fits = []  # noqa: RUF012

    def fit(self, X, y, tasks=None):
        self.fits.append(set(X[:, 0]))
        self.classes_ = np.unique(y)
        return self

    def predict(self, X, tasks=None):
        return np.where(X[:, 1] > 0, 1, -1)


def outputs(model, tasks):
    return model.decision_function(tasks.X, tasks=tasks.task_ids)


@pytest.mark.parametrize(
    ("tasks", "model", "options"),
    [
        (CLASSES, None, {"scale": True}),
        (GROUPED, MultiTaskSVC(), {}),
        (CLASSES, make_pipeline(StandardScaler(), RandomForestClassifier(3)), {}),
        (NUMBERS, None, {"y_range": (-3, 3)}),
    ],
)
def test_held_out_rows_do_not_move_the_predictor(tasks, model, options):
    first = certify(tasks, model, draws=0, **options)
    X, y, held = tasks.X.copy(), tasks.y.copy(), first.model.holdout_rows
    X[held], y[held] = 2 * X[held] + 1, -y[held]
    second = certify(dataclasses.replace(tasks, X=X, y=y), model, draws=0, **options)
    assert np.array_equal(outputs(first.model, tasks), outputs(second.model, tasks))
    assert first.holdout_error != second.holdout_error


def test_a_forest_gets_the_binomial_limit_of_its_own_errors():
    result = certify(CLASSES, RandomForestClassifier(4))
    held = CLASSES.take(result.model.holdout_rows)
    copies = zip(result.model.estimator.estimators_, held.split(), strict=True)
    wrong = sum((forest.predict(X) != y).sum() for forest, (X, y) in copies)
    assert result.best().bound == pytest.approx(beta.ppf(0.95, wrong + 1, 72 - wrong), abs=1e-6)


@pytest.mark.parametrize("model", [LogisticRegression(), MultiTaskSVC()])
def test_many_classes_are_split_within_strata_and_weighted(model):
    y = np.array(["ash", "elm", "oak"])[np.digitize(CLASSES.X[:, 0], [-0.15, 0.15])]
    tasks = dataclasses.replace(CLASSES, y=y)
    result = certify(tasks, model, risk="balanced-error")
    held = tasks.take(result.model.holdout_rows)
    recalls = [
        balanced_accuracy_score(y, result.model.predict(X, tasks=[name] * len(y)))
        for name, (X, y) in zip(held.names, held.split(), strict=True)
    ]
    assert result.holdout_error == pytest.approx(1 - np.mean(recalls))
    assert result.best().bound < result.baseline
    assert "class_weight='balanced'" in result.options["model"]


@pytest.mark.parametrize("model", [LogisticRegression(), MultiTaskSVC()])
def test_a_task_of_one_class_gets_a_constant_and_no_new_split(model):
    usual = certify(CLASSES, model, draws=0)
    y = CLASSES.y.copy()
    y[usual.model.train_rows[usual.model.train_rows < 60]] = -1
    result = certify(dataclasses.replace(CLASSES, y=y), model, draws=0)
    assert np.array_equal(result.model.train_rows, usual.model.train_rows)
    assert set(result.model.predict(CLASSES.X[:60], tasks=CLASSES.task_ids[:60])) == {-1}
    assert result.delta_shares == usual.delta_shares


def test_no_kept_out_task_meets_another_and_no_fit_meets_a_scored_row():
    tasks = studies.synthetic_tasks(sizes=[20] * 8)
    Spy.fits.clear()
    result = certify(tasks, Spy(), new_tasks=0.5, against="independent")
    out = {name for name in tasks.names if str(name) not in result.tasks}
    rows = [np.isin(tasks.X[:, 0], list(fit)) for fit in Spy.fits]
    met = [sorted(set(tasks.task_ids[own]) & out) for own in rows]
    assert [names for names in met if names] == [[name] for name in sorted(out)]
    seen = np.any(rows, axis=0)
    assert not seen[result.model.holdout_rows].any()
    scored = ~seen & np.isin(tasks.task_ids, list(out))
    assert (result.new_task.tasks, scored.sum()) == (4, 24)
    wrong = (Spy().predict(tasks.X) != tasks.y)[scored]
    assert result.new_task.measured == pytest.approx(wrong.mean())
    new = result.model.for_new_task(tasks.X[:20], np.where(tasks.y[:20] > 0, "b", "a"))
    assert np.array_equal(new.predict(tasks.X) == "b", tasks.X[:, 1] > 0)


def test_the_gain_over_a_constant_is_that_over_the_training_mean():
    result = certify(NUMBERS, Ridge(), y_range=(-4, 4), against="constant")
    train, held = map(NUMBERS.take, (result.model.train_rows, result.model.holdout_rows))
    parts = zip(train.split(), held.split(), strict=True)
    constant = np.mean([np.mean((y - known.mean()) ** 2) for (_, known), (_, y) in parts])
    assert result.gain.measured == pytest.approx(constant - result.holdout_error)


def test_groups_stay_whole_and_copies_within_them_add_nothing():
    copies = np.repeat(np.arange(240), 4)
    tasks = Tasks(CLASSES.X[copies], CLASSES.y[copies], CLASSES.task_ids[copies], groups=copies)
    result = certify(tasks, Spy())
    assert not set(copies[result.model.train_rows]) & set(copies[result.model.holdout_rows])
    once = certify(dataclasses.replace(CLASSES, groups=np.arange(240)), Spy())
    assert result.best().bound == pytest.approx(once.best().bound)


def table(tasks):
    frame = pd.DataFrame(tasks.X).add_prefix("x")
    return frame.assign(task=tasks.task_ids, who=tasks.groups, label=tasks.y)


def test_cuts_dealing_and_compare_keep_groups_whole(tmp_path):
    from studies._experiments.splits import BinaryTasks

    cut = studies.load_tasks(table(GROUPED), group="who", rows=12, pick="random")
    assert np.unique(cut.groups, return_counts=True)[1].tolist() == [3] * 48
    two = table(GROUPED).drop(columns="task").assign(other=-GROUPED.y)
    dealt = studies.load_tasks(two, group="who", label="label,other", deal=True)
    assert len(dealt.y) == 3 * len(set(zip(dealt.groups, dealt.task_ids, strict=True))) == 240
    assert np.array_equal(np.concatenate(BinaryTasks.of(GROUPED).members), GROUPED.groups)
    with pytest.raises(InputError, match="would split the group"):
        studies.load_tasks(table(GROUPED), group="who", per_class=3)
    np.savez(tmp_path / "a.npz", X=GROUPED.X, y=GROUPED.y, task=GROUPED.task_ids, g=GROUPED.groups)
    assert studies.load_tasks(tmp_path / "a.npz", group="g").hash == GROUPED.hash


def test_tasks_pickled_without_groups_have_none():
    old = pickle.loads(pickle.dumps(CLASSES))
    del vars(old)["groups"]
    assert pickle.loads(pickle.dumps(old)).take([0, 1]).groups is None
