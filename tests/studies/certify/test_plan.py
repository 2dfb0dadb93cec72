"""The defaults of a call, and each piece of advice in a refusal, followed."""

import dataclasses
import inspect

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

import mtl_models
import studies
from mtl_models import LinearMultiTaskClassifier, LinearMultiTaskRegressor, MultiTaskSVC
from studies import InputError, Tasks, load_tasks as load
from studies._certify.call import Call

QUICK = {"methods": ["holdout"], "jobs": 1}
X = np.random.default_rng(0).normal(size=(120, 2))
IDS = np.arange(120) % 2
CLASSES, REAL = Tasks(X, X[:, 0] > 0, IDS), Tasks(X, X[:, 0].clip(-0.9, 0.9), IDS)
TABLE = pd.DataFrame({"task": IDS, "u": X[:, 0], "v": X[:, 1], "y": np.arange(120) % 3})
WORDS = TABLE.replace({"y": dict(enumerate("abc"))})
SVM, REGRESSOR = MultiTaskSVC("gaussian:2"), LinearMultiTaskRegressor()


@pytest.mark.filterwarnings("error::UserWarning")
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
        ({"tasks": CLASSES, "holdout": 0.999}, "hold out fewer", [{"holdout": 0.5}]),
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


@pytest.mark.filterwarnings("error::UserWarning")
def test_rows_in_two_tasks():
    pairs = load(WORDS.drop(columns="task"), pairs="all")
    with pytest.raises(InputError, match="120 rows repeat the features of an item in another task"):
        studies.certify(Tasks(pairs.X, pairs.y, pairs.task_ids), SVM, **QUICK)
    for tasks in (pairs, Tasks(pairs.X, pairs.y, pairs.task_ids, rows=pairs.rows)):
        result = studies.certify(tasks, SVM, **QUICK)
        assert sum(result.sizes) + sum(result.holdout_sizes) == 240


@pytest.mark.filterwarnings("error::UserWarning")
def test_classes_of_equal_size():
    tasks = dataclasses.replace(CLASSES, y=np.arange(120) // 60)
    assert "pass --fixed-class-counts" in " ".join(
        str(studies.certify(tasks, SVM, **QUICK)).split()
    )
    assert studies.certify(tasks, SVM, fixed_class_counts=True, **QUICK).risk == "balanced error"


HOLDOUT_ONLY = {"draws": 0, "methods": ["holdout"]}


def saved(tmp_path, **columns):
    path = tmp_path / "table.csv"
    pd.DataFrame(columns).to_csv(path, index=False)
    return path


def test_a_regression_needs_its_range_and_the_verdict_counts_what_it_clips():
    rng = np.random.default_rng(0)
    y = np.append(rng.uniform(size=199), 600)
    tasks = Tasks(rng.normal(size=(200, 2)), y)
    for model in (None, mtl_models.LinearMultiTaskRegressor()):
        with pytest.raises(InputError, match="--y-range"):
            studies.certify(tasks, model)
    result = studies.certify(tasks, y_range=(0, 1), **HOLDOUT_ONLY)
    assert "which changes 1 label here" in " ".join(str(result).split())


def test_a_choice_among_predictions_is_paid_for():
    y = np.arange(200) % 2
    chosen = studies.certify_predictions(y, y, choices=20, seed=3)
    assert chosen.best().bound == pytest.approx(1 - (0.05 / 20) ** (1 / 200))
    assert chosen.seed == 3


def test_tasks_that_pairs_kept_for_their_labels_are_chosen_anew_by_training_rows(tmp_path):
    rng = np.random.default_rng(0)
    ill = np.concatenate([np.arange(40) < 12, np.arange(40) < 15, np.zeros(40, bool)])
    label, task = np.where(ill, "ill", "well"), np.repeat(["a", "b", "c"], 40)
    path = saved(tmp_path, x=rng.normal(size=120), task=task, label=label)
    paired = studies.load_tasks(path, pairs="ill/well")
    with pytest.raises(InputError, match="both classes occur"):
        studies.certify(paired, DummyClassifier(), protocol="pick-to-learn")
    result = studies.certify(paired, SVM, **QUICK)
    assert [certificate.method for certificate in result.certificates] == ["holdout"]
    assert len(studies.certify(paired, DummyClassifier(), risk="balanced-error").tasks) == 2
    assert len(studies.certify(studies.load_tasks(path), DummyClassifier()).tasks) == 3


def test_the_defaults_of_a_call_are_those_of_certify():
    parameters = inspect.signature(studies.certify).parameters
    defaults = {name: parameter.default for name, parameter in parameters.items()}
    assert defaults == {"tasks": None, **vars(Call())}
