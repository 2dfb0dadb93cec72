"""The hold-out certificate against a true risk that is known exactly."""

import numpy as np

import mtl_models
import studies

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
