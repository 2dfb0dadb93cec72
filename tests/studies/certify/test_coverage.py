"""What no proof covers is refused."""

import dataclasses

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import studies
from mtl_models import IndependentMKL, LinearMultiTaskClassifier
from studies import InputError, certify

CLASSES = studies.synthetic_tasks(sizes=[60] * 4)
NUMBERS = studies.synthetic_tasks(sizes=[40] * 3, kind="regression")
GROUPED = dataclasses.replace(CLASSES, groups=np.arange(240) // 3)


CENTRING = make_pipeline(FunctionTransformer(lambda X: X - X.mean(axis=0)), LogisticRegression())
SPANNING = dataclasses.replace(CLASSES, groups=np.arange(240) % 30)


@pytest.mark.parametrize(
    ("tasks", "model", "options", "cause"),
    [
        (CLASSES, CENTRING, {}, "its own row only"),
        (SPANNING, None, {}, "spans tasks"),
        (GROUPED, None, {"risk": "auc"}, "groups together"),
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
