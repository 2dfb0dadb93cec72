"""What a protocol hands to a tuner, a learner and a rival."""

import dataclasses

import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LogisticRegression

import studies
from mtl_models import MultiTaskSVC
from studies import InputError, Tasks, certify
from studies._certify.learners.base import Learner
from studies._certify.protocols import training

CLASSES = studies.synthetic_tasks(sizes=[40] * 3)
NUMBERS = studies.synthetic_tasks(sizes=[15] * 3, kind="regression")
PICK, ROUNDS = {"protocol": "pick-to-learn"}, {"protocol": "progressive"}


def joined(rows):
    return set(np.concatenate(rows).tolist())


@pytest.fixture
def reads(monkeypatch):
    """For each fit, its rows, and all that it or the tuning before it has read."""
    found, tuned, fit, request = [], set(), Learner.fit, training.Request

    def logged_request(**fields):
        tuned.update(joined([*fields["rows"], fields["reference"]]))
        return request(**fields)

    def logged_fit(self, data, rows, reference, **options):
        found.append((joined(rows), joined([*rows, reference]) | tuned))
        tuned.clear()
        return fit(self, data, rows, reference, **options)

    monkeypatch.setattr(training, "Request", logged_request)
    monkeypatch.setattr(Learner, "fit", logged_fit)
    return found


@pytest.mark.parametrize(
    ("tasks", "options"),
    [(CLASSES, PICK), (NUMBERS, ROUNDS | {"y_range": (-3, 3), "against": "independent"})],
)
def test_a_protocol_scales_and_tunes_on_rows_that_train(tasks, options, reads):
    certify(tasks, scale=True, **options)
    assert len(reads) > 1
    assert all(rows == read for rows, read in reads)


@pytest.mark.parametrize("against", ["independent", "constant"])
def test_no_held_out_row_and_no_kept_out_task_reaches_the_model_or_its_rival(against, reads):
    result = certify(CLASSES, scale=True, against=against, new_tasks=0.3, methods=["holdout"])
    known = np.flatnonzero(np.isin(CLASSES.task_ids.astype(str), result.tasks))
    (rows, read), rival, _ = reads
    assert rival == (rows, read)
    assert read == set(known) - set(result.model.holdout_rows)


def test_the_warm_up_gives_no_range():
    with pytest.raises(InputError, match="--y-range"):
        certify(NUMBERS, DummyRegressor(), **ROUNDS)


def test_the_rounds_keep_groups_whole_and_all_their_models_predict():
    tasks = dataclasses.replace(NUMBERS, groups=np.arange(45) // 3)
    model = certify(tasks, DummyRegressor(), y_range=(-9, 9), **ROUNDS).model
    means = []
    for member in model.estimator.models:
        assert set(np.bincount(tasks.groups[member.train_rows])) <= {0, 3}
        means.append(tasks.y[member.train_rows[member.train_rows < 15]].mean())
    assert np.ptp(means) > 0
    assert model.predict(tasks.X[:1], tasks=tasks.task_ids[:1]) == pytest.approx(np.mean(means))


def test_picking_for_the_balanced_error_weighs_the_rare_class():
    """A model that finds no positive has a balanced error of 1/2."""
    y = np.arange(400) % 20 == 0
    tasks = Tasks(np.random.default_rng(0).normal(size=(400, 1)), y)
    blind = LogisticRegression(C=1e-9, class_weight={False: 1, True: 1})
    assert certify(tasks, blind, risk="balanced-error", **PICK).best().bound >= 0.5


def test_tasks_that_share_rows_tell_nothing_of_a_new_task():
    shared = dataclasses.replace(
        CLASSES, X=np.tile(CLASSES.X[:40], (3, 1)), rows=np.arange(120) % 40
    )
    with pytest.raises(InputError, match="share their rows"):
        certify(shared, MultiTaskSVC(), new_tasks=0.3)
