"""Certificates from bare predictions, and the claims beside the mean risk."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin

import studies
from studies import certify, certify_predictions

RNG = np.random.default_rng(0)
Y = 1 * (RNG.random(600) < 0.3)
SCORES = Y + 0.6 * RNG.normal(size=600)
GUESS, TASKS = 1 * (SCORES > 0.5), np.repeat(["a", "b", "c"], [100, 200, 300])


def by_task(metric, *columns):
    return np.mean([metric(*(own[t == TASKS] for own in columns)) for t in "abc"])


def limit(wrong, delta):
    return stats.beta.isf(delta, wrong.sum() + 1, (~wrong).sum())


def test_one_task_gets_the_binomial_limit_at_all_of_delta():
    y, guess = np.array(["x", "y", "z"] * 50), np.array(["x", "y", "z"] * 48 + ["x"] * 6)
    assert certify_predictions(y, guess).best().bound == pytest.approx(limit(y != guess, 0.05))


@pytest.mark.parametrize(
    ("risk", "given", "metric"),
    [
        ("error", GUESS, metrics.zero_one_loss),
        ("balanced-error", GUESS, lambda y, f: 1 - metrics.balanced_accuracy_score(y, f)),
        ("auc", SCORES, lambda y, f: 1 - metrics.roc_auc_score(y, f)),
        ("mse", SCORES, lambda y, f: metrics.mean_squared_error(y, f.clip(0, 1.5))),
        ("mae", SCORES, lambda y, f: metrics.mean_absolute_error(y, f.clip(0, 1.5))),
    ],
)
def test_each_risk_is_that_of_scikit_learn(risk, given, metric, tmp_path):
    y_range, rival = (0, 1.5) if risk[0] == "m" else None, given[::-1]
    options = {"risk": risk, "y_range": y_range, "per_task": True, "against": rival}
    result = certify_predictions(Y, given, tasks=TASKS, **options)
    measured = by_task(metric, Y, given)
    assert result.holdout_error == pytest.approx(measured)
    assert measured < result.best().bound < measured + 0.12
    assert result.gain.measured == pytest.approx(by_task(metric, Y, rival) - measured)
    assert 0 < result.gain.lower < result.gain.measured
    assert result.worst_task == max(one.bound for one in result.per_task)
    assert sum(result.delta_shares.values()) == pytest.approx(0.05)
    (tmp_path / "r.json").write_text(result.to_json())
    assert studies.load_result(tmp_path / "r.json") == result
    assert json.loads(result.to_json())["per_task"][0]["task"] == "a"
    assert "None" not in str(result)


def test_tasks_and_classes_divide_their_shares():
    result = certify_predictions(Y, GUESS, tasks=TASKS, per_task=True)
    share, wrong = result.delta_shares["per-task"] / 3, Y != GUESS
    expected = [limit(wrong[t == TASKS], share) for t in "abc"]
    assert [one.bound for one in result.per_task] == pytest.approx(expected)
    result = certify_predictions(Y, GUESS, risk="balanced-error")
    expected = {str(c): limit(wrong[c == Y], 0.005 / 2) for c in (0, 1)}
    assert {one.label: one.bound for one in result.per_class} == pytest.approx(expected)


def test_a_task_with_more_classes_does_not_weigh_more():
    y = np.r_[np.tile([0, 1], 300), np.tile([2, 3, 4, 5], 300)]
    guess = np.where(y < 2, 1 - y, y)
    result = certify_predictions(y, guess, tasks=y < 2, risk="balanced-error")
    assert result.holdout_error == pytest.approx(0.5)
    assert 0.5 < result.best().bound < 0.55


def test_errors_at_the_end_of_the_larger_task_count():
    tasks, wrong = np.repeat([0, 1], [100, 108]), np.arange(208) >= 200
    y = np.arange(208) % 2
    last = certify_predictions(y, y ^ wrong, tasks=tasks).best().bound
    assert last == certify_predictions(y, y ^ np.roll(wrong, -100), tasks=tasks).best().bound
    assert last > limit(wrong, 0.05)


@pytest.mark.parametrize("positives", [100, 300, 500])
def test_the_auc_of_rows_sorted_by_score_is_not_flattered(positives):
    """Blocks in this order would meet rows of their own rank, and never lose."""
    y = 1 * (np.arange(600) < positives)
    scores = np.r_[np.linspace(0, 1, positives) + 0.05, np.linspace(0, 1, 600 - positives)]
    result = certify_predictions(y, scores, risk="auc")
    assert 0.44 < result.holdout_error < result.best().bound < 0.6


@pytest.mark.parametrize("y", [Y, 1 - Y])
def test_the_auc_has_the_right_side_up_whichever_class_is_rare(y):
    right, reverse, tied = (certify_predictions(y, f, risk="auc") for f in (y, -y, 0 * y))
    assert right.best().bound < 0.06
    assert reverse.best().bound == 1
    assert tied.holdout_error == 0.5 < tied.best().bound < 0.55


def test_guessing_gains_no_auc_over_a_constant():
    noise = np.random.default_rng(1).random(600)
    assert certify_predictions(Y, noise, risk="auc", against=0 * Y).gain.lower < 0


def test_a_gain_comes_from_pairs_where_two_bounds_would_overlap():
    y, rows = np.arange(2000) % 2, np.arange(2000)
    result = certify_predictions(y, y ^ (rows < 600), against=y ^ (rows < 630))
    assert 0 < result.gain.lower < 0.015 < result.best().bound - 0.3


def test_a_group_counts_once():
    copies = np.repeat(np.arange(60), np.where(Y == GUESS, 20, 1)[:60])
    once = certify_predictions(Y[:60], GUESS[:60], groups=np.arange(60))
    often = certify_predictions(Y[copies], GUESS[copies], groups=copies)
    assert often.holdout_error == pytest.approx(np.mean(Y[:60] != GUESS[:60]))
    assert often.best().bound == once.best().bound > often.holdout_error


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y_pred": np.where(np.arange(600) == 4, np.nan, GUESS)}, "y_pred, row 5: nan"),
        ({"against": np.full(600, np.nan)}, "against, row 1: nan"),
        ({"against": "constant"}, "a rival's predictions"),
        ({"y_pred": GUESS[1:]}, "599 rows, but y_true has 600"),
        ({"y_true": [], "y_pred": []}, "one value for each row"),
        ({"y_pred": SCORES}, "must be labels"),
        ({"y_pred": GUESS.astype(str)}, "labels are numbers, but the predictions are words"),
        ({"y_true": 0 * Y, "risk": "balanced-error"}, "has only the class 0"),
        ({"y_true": np.arange(600) % 3, "risk": "auc"}, "needs two classes"),
        ({"risk": "mse"}, "declare it with y_range"),
        ({"risk": "mae", "y_range": (1, 0)}, "inverted"),
        ({"risk": "mae", "y_range": (0, np.nan)}, "finite"),
        ({"risk": "error", "y_range": (0, 1)}, "for the risks mse and mae"),
        ({"risk": "f1"}, "risk must be one of"),
    ],
)
def test_bad_input_gets_a_message(change, message):
    with pytest.raises(studies.InputError, match=message):
        certify_predictions(**{"y_true": Y, "y_pred": GUESS, "tasks": TASKS} | change)


def test_labels_beyond_the_range_are_clipped_and_the_verdict_counts_them():
    result = certify_predictions([1, 2, 90], [1, 2, 1], risk="mae", y_range=(1, 4))
    assert "clipped to [1, 4] (which changes 1 label here)" in " ".join(str(result).split())
    assert result.holdout_error == pytest.approx(1)


CLASSES = studies.synthetic_tasks(sizes=[60] * 4)


class Spy(ClassifierMixin, BaseEstimator):
    """Takes task ids, and logs the first feature of the rows of each fit."""

    fits = []  # noqa: RUF012

    def fit(self, X, y, tasks=None):
        self.fits.append(set(X[:, 0]))
        self.classes_ = np.unique(y)
        return self

    def predict(self, X, tasks=None):
        return np.where(X[:, 1] > 0, 1, -1)


def test_predictions_as_a_keyword():
    guesses = Spy().predict(CLASSES.X)
    direct = studies.certify_predictions(CLASSES.y, guesses, tasks=CLASSES.task_ids)
    assert certify(CLASSES, predictions=guesses).best() == direct.best()


def test_a_task_that_lacks_a_class_is_kept_and_wrong_on_it():
    y = Y * (TASKS != "b")
    result = certify_predictions(y, y, tasks=TASKS, risk="balanced-error")
    lost = 1 / (2 * len(result.tasks))
    assert "b" in result.tasks and result.holdout_error == 0
    assert lost < result.best().bound < lost + 0.1
    assert "the only classes are '0', '1'" in result.population


def heads(seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.integers(2, size=(400, 3)).astype(float)
    return labels, np.where(rng.random((400, 3)) < 0.1, 1 - labels, labels)


def test_a_full_matrix_is_bounded_by_the_mean_loss_of_each_row():
    labels, guesses = heads()
    result = certify_predictions(labels, guesses)
    row_means = (labels != guesses).mean(axis=1)
    by_rows = certify_predictions(0 * row_means, row_means, risk="mae", y_range=(0, 1))
    assert result.holdout_error == pytest.approx(row_means.mean())
    assert result.best().bound == pytest.approx(by_rows.best().bound)
    assert "no other tasks" in result.population and "no label is ever missing" in result.population


def test_a_matrix_with_gaps_keeps_its_names_and_matches_columns_by_them():
    labels, guesses = heads()
    labels[::3, 1] = guesses[::3, 1] = np.nan
    frame = pd.DataFrame(labels, columns=["liver", "skin", "eye"])
    reordered = pd.DataFrame(guesses, columns=frame.columns)[["eye", "liver", "skin"]]
    result = certify_predictions(frame, reordered, per_task=True)
    errors = (frame != reordered[frame.columns]).where(frame.notna()).mean()
    assert {task.task: task.measured for task in result.per_task} == pytest.approx(dict(errors))
    assert [task.rows for task in result.per_task] == [400, 400, 266]
    assert result.holdout_error < result.best().bound < 0.2
    assert "ever missing" not in result.population


def test_a_missing_prediction_in_a_matrix_is_refused():
    labels, guesses = heads()
    guesses[4, 2] = np.nan
    with pytest.raises(studies.InputError, match="row 5, which has a label for task 2"):
        certify_predictions(labels, guesses)
