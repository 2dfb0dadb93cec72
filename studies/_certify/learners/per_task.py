"""Any scikit-learn estimator as a learner of several tasks.

No tag tells whether an estimator takes a data frame, words, gaps or some kind of label. So each
copy is offered the `row_forms` and the `label_forms` in turn, and keeps the first that it takes.
That depends on its training rows alone.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import is_classifier
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import has_fit_parameter

from mtl_models.internal import index_tasks, rows_by_task

from ..._core.errors import InputError
from ..._data.columns import Columns
from ..rows.scored import Array
from .balancing import needs_row_weights
from .fitted_copy import FittedCopy, Sample
from .inner_search import scored_nothing
from .label_forms import LabelForm, LabelsByTask, label_forms
from .row_forms import (
    Encoded,
    Frame,
    Matrix,
    knows_columns,
    ready_for_gaps,
    row_forms,
    with_digits_disguised,
)
from .wrappers import frozen_parts, last_step, takes_tasks

_LEAST_SCORE = 1e-12  # a score of 0 counts as an error, and a tie of votes need not be one
_TRIED_ROWS = 32  # training rows that a copy must be able to predict


class PerTask:
    """One fitted copy of `model` for each task, or one for all if it takes task ids.

    It takes raw rows, and our codes as labels.

    Parameters
    ----------
    columns : Columns, optional
        Those of the rows.
    labels : dict, optional
        For each task, the user's label for each code. A classifier needs them.
    two_classes : bool
        Whether the codes are -1 and +1.
    balanced : bool
        Whether a task's classes are to count equally.
    ranks : bool
        Whether the scores are to be ranked, and so must keep the order that the model gives them.
        Otherwise their signs follow its ``predict``.
    apart : bool
        Whether each task gets its own copy even if the model takes task ids.

    Attributes
    ----------
    tasks_ : ndarray
    copies_ : list of FittedCopy
        In the order of `tasks_`.
    """

    def __init__(
        self,
        model: Any,
        *,
        columns: Columns | None = None,
        labels: LabelsByTask | None = None,
        two_classes: bool = True,
        balanced: bool = False,
        ranks: bool = False,
        apart: bool = False,
    ) -> None:
        self.model = model
        self.columns = columns
        self.labels = labels or {}
        self.two_classes = two_classes
        self.balanced = balanced
        self.ranks = ranks
        self.apart = apart
        self.copies_: list[FittedCopy] = []

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of version 0.2 holds the bare estimators, which take arrays and our codes."""
        if "estimators_" in state:
            rows = Matrix(type(state["model"]).__name__, state.pop("_sparse", False))
            had_tasks = has_fit_parameter(last_step(state["model"]), "tasks")
            state["copies_"] = [
                FittedCopy(estimator, rows, LabelForm(), had_tasks)
                for estimator in state.pop("estimators_")
            ]
        vars(self).update(state)

    @property
    def estimators_(self) -> list[Any]:
        """The fitted estimators, in the order of `tasks_`."""
        return [copy.estimator for copy in self.copies_]

    @property
    def encodes(self) -> bool:
        """Whether some copy would not take the words or gaps, and gets them as numbers."""
        return any(isinstance(copy.rows, Encoded) for copy in self.copies_)

    @property
    def _jointly(self) -> bool:
        return takes_tasks(self.model) and not self.apart

    def fit(
        self, X: Array, y: Array, *, tasks: NDArray[Any], groups: NDArray[Any] | None = None
    ) -> Self:
        """Train the copies. The `groups` are for a cross-validation inside the model."""
        self.tasks_, index = index_tasks(tasks, len(y))
        task_rows = rows_by_task(index, len(self.tasks_))
        weights = None
        if self.balanced and needs_row_weights(self.model):
            weights = np.empty(len(y))
            for rows in task_rows:
                weights[rows] = compute_sample_weight("balanced", y[rows])
        self.copies_ = []
        for rows in [np.arange(len(y))] if self._jointly else task_rows:
            sample = Sample(
                X[rows],
                y[rows],
                tasks[rows],
                groups=None if groups is None else groups[rows],
                weights=None if weights is None else weights[rows],
            )
            self.copies_.append(self._first_that_fits(sample))
        return self

    def _first_that_fits(self, sample: Sample) -> FittedCopy:
        forms = product(row_forms(self.model, sample.X, self.columns), self._label_forms(sample))
        errors: dict[type, Exception] = {}  # the first of each form of the rows
        untuned = []
        for rows, labels in forms:
            X = rows(sample.X)
            unfitted = FittedCopy(self.model, rows, labels, takes_tasks(self.model), self.ranks)
            try:
                copy = self._fit_copy(unfitted, X, sample)
            except MemoryError:
                raise
            except Exception as error:  # each library refuses its input with errors of its own
                errors.setdefault(type(rows), error)
                continue
            if not scored_nothing(copy.estimator):
                return copy
            untuned.append(copy)  # its scorer may name a label that it did not get
        if untuned:
            return untuned[0]
        where = "the tasks" if self._jointly else f"task {sample.tasks[:1].tolist()[0]!r}"
        causes = dict.fromkeys(str(error).strip() or repr(error) for error in errors.values())
        raise InputError(
            f"{type(last_step(self.model)).__name__} cannot be fitted on {len(sample.y):,} rows of "
            f"{where}: " + "\nWith the rows as an array of numbers: ".join(causes)
        ) from next(iter(errors.values()))

    def _label_forms(self, sample: Sample) -> list[LabelForm | None]:
        if not is_classifier(self.model):
            return [None]
        own = {task: self.labels[task] for task in np.unique(sample.tasks).tolist()}
        return list(label_forms(self.model, sample.y, own, two_classes=self.two_classes))

    def _fit_copy(self, unfitted: FittedCopy, X: Any, sample: Sample) -> FittedCopy:
        """The fitted copy, or an error if the estimator does not take these forms."""
        if isinstance(unfitted.rows, Frame) and not knows_columns(self.model):
            # A model that knows no categories would take the codes of places for quantities.
            disguised = with_digits_disguised(X)
            if disguised is not None:
                unfitted.fitted(disguised, sample)
        copy = unfitted.fitted(X, sample)
        self._try_on_training_rows(copy, sample)
        if self.columns is None or not self.columns.need_encoding:
            return copy

        def can_score(row: Array) -> bool:
            try:
                return bool(np.isfinite(copy.predict(row, sample.tasks[:1])).all())
            except (ValueError, TypeError):
                return False

        return replace(copy, rows=ready_for_gaps(copy.rows, sample.X, self.columns, can_score))

    def _try_on_training_rows(self, copy: FittedCopy, sample: Sample) -> None:
        """Raise if `copy` cannot predict, or if it has a label of its own for the first class."""
        tried = np.unique(np.linspace(0, len(sample.y) - 1, _TRIED_ROWS).astype(int))
        codes = copy.predict(sample.X[tried], sample.tasks[tried])
        if copy.labels is None or frozen_parts(self.model):
            return
        if not np.isin(codes, sample.y).all() and sample.y.min() not in codes:
            raise ValueError("it predicts labels other than those that it was trained on")

    def predict(self, X: Array, *, tasks: NDArray[Any]) -> Array:
        """Each row's code, or its prediction in a regression."""
        return self._answers(FittedCopy.predict, X, tasks)

    def decision_function(self, X: Array, *, tasks: NDArray[Any]) -> Array:
        """For two classes, scores that are positive for the code +1."""
        scores = self._answers(FittedCopy.scores, X, tasks)
        if self.ranks:
            return scores
        signs = np.sign(self.predict(X, tasks=tasks))
        return signs * np.maximum(signs * scores, _LEAST_SCORE)

    def _answers(self, ask: Callable[..., Array], X: Array, tasks: NDArray[Any]) -> Array:
        """What each row's copy says of it."""
        copy_of_row = np.zeros(len(tasks), dtype=np.intp)
        if len(self.copies_) > 1:
            copy_of_row = np.searchsorted(self.tasks_, tasks)
        answers = np.empty(len(tasks))
        copy_rows = rows_by_task(copy_of_row, len(self.copies_))
        for copy, rows in zip(self.copies_, copy_rows, strict=True):
            if not len(rows):
                continue
            try:
                answers[rows] = ask(copy, X[rows], tasks[rows])
            except InputError:
                raise
            except ValueError as error:
                raise InputError(f"the model cannot score these rows: {error}") from error
        return answers
