"""The shared ridge, as a model that the user names."""

import numpy as np
import pytest

import studies
from mtl_models import Basis, SharedRidge, SharedRidgeClassifier

CLASSES = studies.synthetic_tasks(sizes=[100] * 2)
NUMBERS = studies.synthetic_tasks(sizes=[100] * 2, kind="regression")
each_ridge = pytest.mark.parametrize(
    ("tasks", "kind", "options"),
    [(CLASSES, SharedRidgeClassifier, {}), (NUMBERS, SharedRidge, {"y_range": (-4, 4)})],
)


@each_ridge
def test_a_ridge_is_certified_and_saved(tasks, kind, options, tmp_path):
    result = studies.certify(tasks, kind(), draws=0, **options)
    assert {"rademacher", "holdout"} <= {one.method for one in result.certificates}
    assert result.holdout_error < result.best().bound
    result.save_model(tmp_path / "model.npz")
    saved = studies.load_model(tmp_path / "model.npz")
    np.testing.assert_array_equal(
        saved.predict(tasks.X, tasks=tasks.task_ids),
        result.model.predict(tasks.X, tasks=tasks.task_ids),
    )


@each_ridge
def test_a_basis_that_may_have_seen_the_rows_leaves_only_the_hold_out(tasks, kind, options):
    result = studies.certify(tasks, kind(Basis.linear(tasks.X)), draws=0, **options)
    assert [one.method for one in result.certificates] == ["holdout"]
