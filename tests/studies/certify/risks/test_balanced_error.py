"""The balanced error where a task lacks a class."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from studies import Tasks, certify


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


def test_a_task_that_lacks_one_of_many_classes_has_no_balanced_error():
    y = np.append(np.tile([0, 1, 2], 20), np.tile([0, 1], 20))
    tasks = Tasks(y[:, None] + normal(100, 1) / 99, y, np.repeat([0, 1], [60, 40]))
    result = certify(tasks, DecisionTreeClassifier(), risk="balanced-error")
    assert (result.tasks, result.uncertified_tasks) == (("0",), ("1",))
    assert certify(tasks, DecisionTreeClassifier(), risk="error").holdout_error == 0


def test_a_class_with_no_scored_row_in_some_task_counts_as_wrong_there():
    y = np.append(np.arange(200) % 2, np.zeros(200))
    tasks = Tasks(y[:, None] + normal(400, 1) / 99, y, np.repeat([0, 1], 200))
    found = certify(tasks, DecisionTreeClassifier(), per_task=True).per_class
    assert found[0].bound < 0.2 and 0.5 < found[1].bound < 0.7
