"""Certificates against the true risk, on finite domains where that is known exactly."""

import numpy as np
import pytest

import mtl_models
import studies
from mtl_models.internal import block_norms

POINTS = np.linspace(-1, 1, 400)[:, None]
SIZES = (50, 50)


def chance_of_positive(task):
    return np.where(POINTS[:, 0] > 0.3 * task, 0.95, 0.05)


def draw(seed):
    rng, rows, y = np.random.default_rng(seed), [], []
    for task, size in enumerate(SIZES):
        positive = chance_of_positive(task)
        rows.append(rng.integers(400, size=size))
        y.append(np.where(rng.random(size) < positive[rows[-1]], 1, -1))
    X = POINTS[np.concatenate(rows)]
    ids = np.repeat([0, 1], SIZES)
    return studies.Tasks(X, np.concatenate(y), ids, independent_rows=True)


def true_risk(result):
    risks = []
    for task in range(len(SIZES)):
        f, p = result.model.decision_function(POINTS, tasks=[task] * 400), chance_of_positive(task)
        risks.append(np.mean(p * (f <= 0) + (1 - p) * (f >= 0)))
    return np.mean(risks)


def test_the_holdout_certificate_which_has_little_slack():
    model, failures = mtl_models.AverageMTL("gaussian:0.3"), 0
    for seed in range(150):
        result = studies.certify(draw(seed), model, delta=0.4, methods="holdout", jobs=1)
        failures += result.certificates[0].bound < true_risk(result)
    assert 0.1 < failures / 150 <= 0.4


def test_random_labels_never_beat_chance():
    digits = studies.load_tasks()
    labels = np.random.default_rng(0).choice([-1, 1], len(digits.y))
    tasks = studies.Tasks(digits.X, labels, digits.task_ids, independent_rows=True)
    result = studies.certify(tasks, mtl_models.MultiTaskSVC("gaussian:1", C=100), draws=200)
    assert result.train_error == 0
    assert len(result.certificates) == 5
    assert all(one.bound > 0.5 and not one.informative for one in result.certificates)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_cancellation_under_a_huge_c_does_not_hide_the_norm():
    rng = np.random.default_rng(0)
    tasks = studies.Tasks(rng.normal(size=(300, 130)), rng.choice([-1, 1], 300))
    model = mtl_models.MultiTaskSVC("linear", C=1e10, max_iter=5)
    result = studies.certify(tasks, model, holdout=0, draws=0)
    assert result.best().bound > 0.5


def test_norms_are_upper_ends_even_where_the_sum_cancels():
    rng = np.random.default_rng(0)
    half = rng.integers(-9, 9, (40, 3)).astype(float)
    X = np.vstack([half, half])
    for _ in range(20):
        small, large = rng.integers(-9, 9, 80), rng.integers(10**9, 10**10, 40)
        c = small + np.concatenate([large, -large]).astype(float)
        assert block_norms([(X @ X.T)[None]], [c[None]]) >= np.linalg.norm(small @ X)
