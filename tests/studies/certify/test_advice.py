"""Each piece of advice that `certify` gives, followed."""

import dataclasses

import numpy as np
import pandas as pd
import pytest

import studies
from mtl_models import LinearMultiTaskClassifier, LinearMultiTaskRegressor, MultiTaskSVC, TraceNorm
from studies import InputError, Tasks, load_tasks as load

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

QUICK = {"methods": ["holdout"], "jobs": 1}
X = np.random.default_rng(0).normal(size=(120, 2))
IDS = np.arange(120) % 2
CLASSES, REAL = Tasks(X, X[:, 0] > 0, IDS), Tasks(X, X[:, 0].clip(-0.9, 0.9), IDS)
TABLE = pd.DataFrame({"task": IDS, "u": X[:, 0], "v": X[:, 1], "y": np.arange(120) % 3})
WORDS = TABLE.replace({"y": dict(enumerate("abc"))})
SVM, REGRESSOR = MultiTaskSVC("gaussian:2"), LinearMultiTaskRegressor()


@pytest.mark.parametrize(
    ("call", "advice", "remedies"),
    [
        (
            {"tasks": load(TABLE.drop(columns="task"))},
            "--pairs, or ask for a regression with --y-bound, or .* --risk error",
            [{"tasks": load(TABLE, pairs="0/1")}, {"y_bound": 2}, {"risk": "error"}],
        ),
        (
            {"tasks": load(WORDS), "model": REGRESSOR},
            "use a classifier",
            [{"model": SVM}],
        ),
        (
            {"tasks": load(WORDS, pairs="a/b", scale=True)},
            "pass scale=True",
            [{"tasks": load(WORDS, pairs="a/b"), "scale": True}],
        ),
        (
            {"tasks": REAL, "set_aside": 0, "y_range": (-1, 1)},
            "--set-aside, or give --kappa$",
            [{"set_aside": 0.2}, {"kappa": 3}],
        ),
        (
            {"tasks": load(TABLE)},
            "--y-range LO,HI. If the labels are classes, use --risk error",
            [{"y_range": (0, 2)}, {"risk": "error"}],
        ),
        (
            {"tasks": CLASSES, "set_aside": 0, "scale": True},
            "--set-aside, or give no --scale and a width such as gaussian:1",
            [{"set_aside": 0.2}, {"scale": False, "model": MultiTaskSVC("gaussian:1")}],
        ),
        ({"tasks": CLASSES, "holdout": 0.97}, "hold out or set aside fewer", [{"holdout": 0.5}]),
        (
            {"tasks": Tasks(X, 1e60 * REAL.y), "y_bound": 1e60},
            "scale the labels",
            [{"tasks": REAL, "y_bound": 1}],
        ),
        (
            {
                "tasks": Tasks(1e-80 * X, CLASSES.y),
                "model": LinearMultiTaskClassifier(fit_intercept=False),
            },
            "scale the data",
            [{"scale": True}],
        ),
    ],
)
def test_refusals(call, advice, remedies):
    with pytest.raises(InputError, match=advice):
        studies.certify(**call, **QUICK)
    for remedy in remedies:
        result = studies.certify(**call | remedy, **QUICK)
        assert result.best().bound > result.holdout_error


def test_rows_in_two_tasks():
    pairs = load(WORDS.drop(columns="task"), pairs="all")
    with pytest.raises(InputError, match="120 rows repeat the features of an item in another task"):
        studies.certify(Tasks(pairs.X, pairs.y, pairs.task_ids), SVM, **QUICK)
    for tasks in (pairs, Tasks(pairs.X, pairs.y, pairs.task_ids, rows=pairs.rows)):
        result = studies.certify(tasks, SVM, **QUICK)
        assert sum(result.sizes) + sum(result.holdout_sizes) == 120


def test_classes_of_equal_size():
    tasks = dataclasses.replace(CLASSES, y=np.arange(120) // 60)
    assert "pass --fixed-class-counts" in " ".join(
        str(studies.certify(tasks, SVM, **QUICK)).split()
    )
    assert studies.certify(tasks, SVM, fixed_class_counts=True, **QUICK).risk == "balanced error"


@pytest.mark.parametrize("remedy", [{"tol": 1e-8}, {"penalty": TraceNorm(0, 30)}])
def test_a_fit_too_far_from_the_optimum_for_deletion(remedy):
    model = LinearMultiTaskClassifier(TraceNorm(0.01, 0.01), tol=0.5)
    options = {"methods": ["deletion"], "kappa": 3}
    skipped = studies.certify(CLASSES, model, **options).skipped
    assert (
        "lower tol, or regularise more" in {one.method: one.reason for one in skipped}["deletion"]
    )
    assert (
        studies.certify(CLASSES, model.set_params(**remedy), **options).best().method == "deletion"
    )


def test_a_tolerance_that_certify_tightens_gives_no_warning():
    tasks = Tasks(X + np.sign(X[:, :1]) * [0.01, 0], CLASSES.y, IDS)
    result = studies.certify(tasks, MultiTaskSVC("gaussian:8", C=1e6, tol=0.1), draws=0)
    assert result.model.estimator.duality_gap_ < 1e-3 * result.model.estimator.objective_
