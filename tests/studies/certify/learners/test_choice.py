"""The default model and the units of the columns."""

import numpy as np

import studies
from studies import Tasks

HOLDOUT_ONLY = {"draws": 0, "methods": ["holdout"]}


def test_the_default_model_does_not_depend_on_the_units_of_a_column():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 3))
    plain, stretched = (
        studies.certify(Tasks(X * units, X[:, 0] > 0), tune="none", **HOLDOUT_ONLY)
        for units in ([1, 1, 1], [1 / 64, 1024, 1024])
    )
    assert stretched.holdout_error == plain.holdout_error < 0.15


def test_pixels_are_not_scaled():
    result = studies.certify(studies.load_tasks(pairs="3/8"), tune="none", **HOLDOUT_ONLY)
    assert result.model._features.scale is None
