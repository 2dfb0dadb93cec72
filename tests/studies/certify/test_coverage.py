"""What no proof covers is refused."""

import dataclasses
import re

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import mtl_models as mm
import studies
from mtl_models import IndependentMKL, LinearMultiTaskClassifier
from studies import InputError, certify
from studies._certify import protocols, tuners
from studies._certify.coverage import Feature

CLASSES = studies.synthetic_tasks(sizes=[60] * 4)
NUMBERS = studies.synthetic_tasks(sizes=[40] * 3, kind="regression")
GROUPED = dataclasses.replace(CLASSES, groups=np.arange(240) // 3)


CENTRING = make_pipeline(FunctionTransformer(lambda X: X - X.mean(axis=0)), LogisticRegression())
SPANNING = dataclasses.replace(CLASSES, groups=np.arange(240) % 30)


@pytest.mark.parametrize(
    ("tasks", "model", "options", "cause"),
    [
        (CLASSES, CENTRING, {}, "its own row only"),
        (SPANNING, None, {"new_tasks": 0.5}, "share their rows or groups"),
        (GROUPED, None, {"fixed_class_counts": True}, "groups that were chosen by class"),
        (GROUPED, None, {"protocol": "pick-to-learn"}, "rows in groups"),
        (
            CLASSES,
            None,
            {"protocol": "progressive"},
            "progressive does not cover a classifier: use --protocol holdout",
        ),
        (CLASSES, None, {"protocol": "pick-to-learn", "risk": "auc"}, "the AUC"),
        (CLASSES, None, {"risk": "error", "fixed_class_counts": True}, "chosen by class"),
        (CLASSES, LogisticRegression(), {"against": "independent"}, "its own independent"),
        (CLASSES, IndependentMKL(), {"new_tasks": 0.5}, "shared part"),
        (CLASSES, LinearMultiTaskClassifier(), {"risk": "mse"}, "its risks are"),
        (CLASSES, None, {"per_task": True, "holdout": 0}, "--per-task.: use --holdout 0.3"),
        (CLASSES, None, {"predictions": CLASSES.y, "tune": "accuracy"}, "nothing is trained"),
        (NUMBERS, None, {"y_range": (2, 1)}, "inverted"),
        (
            NUMBERS,
            None,
            {"protocol": "pick-to-learn", "y_bound": 9},
            "does not cover a regression: use --protocol holdout",
        ),
    ],
)
def test_what_no_proof_covers_is_refused(tasks, model, options, cause):
    with pytest.raises(InputError, match=cause):
        certify(tasks, model, **options)


def test_groups_that_span_tasks_are_dealt_so_that_none_is_used_by_two():
    result = certify(SPANNING, Ridge(), protocol="progressive", y_range=(-1, 1))
    used = result.model.train_rows
    pairs = set(zip(SPANNING.groups[used], SPANNING.task_ids[used], strict=True))
    assert len(pairs) == len(set(SPANNING.groups[used])) > 20
    assert sum(part.rows for part in result.left_out) == 180


# A step that does not cover these is not refused for them, but gets rows that do not have them.
OF_ROWS = (Feature.SHARED_ROWS, Feature.OMITTED_TASKS, Feature.LEARNED_MEDIANS)
OF_CALLS = [one for one in Feature if one not in OF_ROWS]
NEED_CLASSES = {
    Feature.CLASSES,
    Feature.AUC,
    Feature.BY_CLASS,
    Feature.MANY_CLASSES,
    Feature.CLASS_WEIGHTS,
}
# The classifier and the regression of each kind.
MODELS = {
    Feature.KERNEL_MODEL: (mm.MultiTaskSVC("gaussian:4"), mm.MultiKernelRidge("gaussian:4")),
    Feature.LINEAR_MODEL: (LinearMultiTaskClassifier(), mm.LinearMultiTaskRegressor()),
    Feature.OTHER_MODEL: (LogisticRegression(), Ridge()),
}
OPTIONS = {
    Feature.AUC: {"risk": "auc"},
    Feature.BY_CLASS: {"risk": "balanced-error"},
    Feature.PER_TASK: {"per_task": True},
    Feature.GAIN: {"against": "constant"},
    Feature.NEW_TASK: {"new_tasks": 0.5},
    Feature.NOTHING_SET_ASIDE: {"set_aside": 0},
    Feature.CHOSEN_SHARES: {"holdout": 0.4},
    Feature.CHOSEN_FAMILIES: {"methods": ["holdout"]},
}


def call_with(feature, covers):
    """A call that has `feature` and otherwise stays within `covers`; and what must be covered."""
    regression = feature is Feature.REGRESSION or (
        Feature.REGRESSION in covers and feature not in NEED_CLASSES
    )
    kind = feature if feature in MODELS else next(kind for kind in MODELS if kind in covers)
    call = {"model": clone(MODELS[kind][regression]), "draws": 0, **OPTIONS.get(feature, {})}
    X = np.random.default_rng(0).normal(size=(48, 2))
    y = np.arange(48) % (3 if feature is Feature.MANY_CLASSES else 2)
    groups = np.arange(48) // 2 if feature is Feature.GROUPS else None
    X[:, 0] += 5 * y
    call["tasks"] = studies.Tasks(X, y, np.arange(48) // 24, groups=groups)
    if regression:
        call["y_range"] = (0, 1)
    if feature is Feature.CLASS_WEIGHTS:
        call["model"].set_params(class_weight="balanced")
    if feature is Feature.NOTHING_SET_ASIDE and kind is Feature.LINEAR_MODEL:
        call["kappa"] = 9
    return call, {feature, Feature.REGRESSION if regression else Feature.CLASSES}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("feature", OF_CALLS, ids=lambda feature: feature.name)
@pytest.mark.parametrize(
    ("option", "step"),
    [
        *(pytest.param("protocol", step, id=step.name) for step in protocols.every()),
        *(pytest.param("tune", step, id=step.name) for step in tuners.every()),
    ],
)
def test_a_step_gives_a_report_for_what_it_covers_or_advice_that_works(option, step, feature):
    call, needed = call_with(feature, step.covers)
    names = [step.name]
    if not needed <= step.covers:
        with pytest.raises(InputError, match=f"--{option} {step.name} does not cover") as refusal:
            certify(**call, **{option: step.name})
        names = re.search(f"use --{option} ([^,]+)", str(refusal.value))[1].split(" or ")
    for name in names:
        result = certify(**call, **{option: name})
        assert result.options[option] == name
        assert result.certificates
        assert bool(result.per_task) == (feature is Feature.PER_TASK)
        assert (result.gain is not None) == (feature is Feature.GAIN)
        assert (result.new_task is not None) == (feature is Feature.NEW_TASK)
