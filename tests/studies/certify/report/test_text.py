"""A report says where a bound or a model is no better than its rival."""

import numpy as np
import pytest

import studies


def test_a_rival_that_did_better_is_said_to_have():
    y = np.arange(500) % 2
    ours, theirs = np.where(np.arange(500) < 200, 1 - y, y), np.where(np.arange(500) < 10, 1 - y, y)
    text = " ".join(str(studies.certify_predictions(y, ours, against=theirs)).split())
    assert "is shown to be worse than" in text and "measured -0.38" in text and "Nor is" not in text


def test_a_task_s_bound_above_its_baseline_is_marked():
    y, task = np.arange(406) % 2, np.repeat(["large", "tiny"], [400, 6])
    result = studies.certify_predictions(y, y, tasks=task, per_task=True)
    assert [(one.baseline, one.informative) for one in result.per_task] == [
        (pytest.approx(0.5), True),
        (pytest.approx(0.5), False),
    ]
    assert "For 1 of 2 tasks the bound is uninformative" in " ".join(str(result).split())
