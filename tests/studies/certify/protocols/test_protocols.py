"""The contract of a protocol. What each one covers is tried in `test_coverage.py`."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge

import studies
from studies._certify import protocols
from studies._certify.coverage import Feature
from studies._certify.predictor import CertifiedModel


@pytest.mark.parametrize("name", protocols.NAMES)
def test_the_rows_that_are_only_scored_do_not_move_the_predictor(name):
    """The rows move too little to change a pick, and any leak would show in the last digits."""
    protocol = protocols.named(name)
    assert protocol.name == name
    if Feature.CLASSES in protocol.covers:
        tasks, options = studies.synthetic_tasks(sizes=[60] * 2), {"model": LogisticRegression()}
    else:
        tasks = studies.synthetic_tasks(sizes=[60] * 2, kind="regression")
        options = {"model": Ridge(), "y_range": (-9, 9)}

    def certified(moved):
        X = tasks.X.copy()
        X[moved] *= 1 + 1e-7
        changed = studies.Tasks(X, tasks.y, tasks.task_ids)
        model = studies.certify(changed, protocol=name, scale=True, **options).model
        return model, model.decision_function(tasks.X, tasks=tasks.task_ids).tolist()

    model, scores = certified([])
    assert type(model) is CertifiedModel
    scored = model.holdout_rows
    if not len(scored):
        scored = np.setdiff1d(np.arange(len(tasks.y)), model.train_rows)
    assert len(scored)
    assert certified(scored)[1] == scores
    assert certified(model.train_rows[::2])[1] != scores
