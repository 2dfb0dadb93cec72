"""One copy of an outside estimator: fitted by its own ``fit``, and asked by its own ``predict``."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import clone

from ..._core.errors import InputError
from ..rows.scored import Array
from .inner_search import set_folds, set_task_scorers, spread_tasks
from .label_forms import LabelForm
from .row_forms import RowForm
from .wrappers import ask_with_tasks, for_innermost, gives_scores, searches

_LEAST_PROBABILITY = np.finfo(np.float64).smallest_subnormal


@dataclass(frozen=True)
class Sample:
    """The raw training rows of one copy. `y` holds our codes, or the labels of a regression."""

    X: Array
    y: Array
    tasks: NDArray[Any]
    groups: NDArray[Any] | None
    weights: Array | None


@dataclass(frozen=True)
class FittedCopy:
    """A fitted `estimator`, and the forms in which it takes rows and labels.

    Attributes
    ----------
    labels : LabelForm or None
        None in a regression.
    logarithmic : bool
        Whether a probability p is scored as ln(2p), which keeps tiny ones apart for a ranking,
        or as p - 1/2.
    """

    estimator: Any
    rows: RowForm
    labels: LabelForm | None
    takes_tasks: bool
    logarithmic: bool = False

    def fitted(self, X: Any, sample: Sample) -> Self:
        """A new copy, trained on `sample`, whose rows are `X` in their form."""
        model = clone(self.estimator)
        y = sample.y
        if self.labels is not None:
            y = self.labels.labels(sample.y, sample.tasks)
            self.labels.set_class_weights(model)
        if self.takes_tasks:
            spread_tasks(model)
        set_folds(model, X, y, sample.tasks, sample.groups)
        keywords = {}
        if sample.weights is not None:
            keywords["sample_weight"] = sample.weights
        if self.takes_tasks:
            keywords["tasks"] = sample.tasks
            if searches(model):
                set_task_scorers(model, sample.tasks)
                y = pd.Series(y)
        with config_context(enable_metadata_routing=False):
            model.fit(X, y, **for_innermost(model, keywords))
        return replace(self, estimator=model)

    def predict(self, X: Array, tasks: NDArray[Any]) -> Array:
        """Each raw row's code, or its prediction in a regression."""
        answers = _one_for_each_row(self.ask("predict", X, tasks), "predict", len(tasks))
        if self.labels is None:
            return answers.astype(np.float64)
        return self.labels.codes(answers, tasks)

    def scores(self, X: Array, tasks: NDArray[Any]) -> Array:
        """For two classes, scores that are high for the code +1, and 0 where it is undecided."""
        if self.labels is None or not gives_scores(self.estimator):
            return self.predict(X, tasks)
        method = "predict_proba"
        if hasattr(self.estimator, "decision_function"):
            method = "decision_function"
        classes = np.asarray(getattr(self.estimator, "classes_", [])).tolist()
        answers = self.ask(method, X, tasks).astype(np.float64)
        scores = self.labels.toward_positive(answers, classes, tasks)
        scores = _one_for_each_row(scores, method, len(tasks))
        if method == "decision_function":
            return scores
        if self.logarithmic:
            return np.log(2 * np.maximum(scores, _LEAST_PROBABILITY))
        return scores - 0.5

    def ask(self, method: str, X: Array, tasks: NDArray[Any]) -> NDArray[Any]:
        """The estimator's own answers about raw rows."""
        batches = self.rows.batches(X)
        answers = []
        for batch in batches:
            rows = self.rows(X[batch])
            if self.takes_tasks:
                answer = ask_with_tasks(self.estimator, method, rows, tasks[batch])
            else:
                answer = getattr(self.estimator, method)(rows)
            answers.append(np.atleast_1d(answer))
        if len(batches) == 1:
            return answers[0]
        return np.concatenate(answers)[np.argsort(np.concatenate(batches))]


def _one_for_each_row(answers: NDArray[Any], method: str, rows: int) -> NDArray[Any]:
    if answers.size != rows:
        raise InputError(f"the model's {method} does not give one number for each row")
    return answers.ravel()
