"""Any other estimator. The proofs see only its predictions on rows that it never saw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.frozen import FrozenEstimator

from mtl_models import IndependentMKL, OneAgainstRest
from mtl_models.internal import KernelEstimator, LinearMultiTask

from ..._core.errors import InputError
from ..._data.columns import Columns
from ..plan import ModelTraits
from ..predictor import CertifiedModel
from ..records import Assumption
from ..rows.scored import Array, Index, Rows
from ..rows.task_rows import TaskRows
from .average import members_of
from .balancing import is_balanced
from .base import Learner
from .inner_search import set_seeds
from .label_forms import LabelsByTask
from .per_task import PerTask
from .row_forms import knows_columns
from .scores import outputs
from .wrappers import frozen_parts, gives_scores, innermost, last_step, takes_tasks

# The size of the check that a row's prediction does not depend on the rest of its batch.
_TASKS = 3
_BATCH = 64  # rows that are predicted together
_ALONE = 4  # rows that are predicted one by one
_BATCH_ROUNDING = 1e-3  # of the largest score; a batch's size changes float32 sums


@dataclass(frozen=True)
class ScikitLearnLearner(Learner):
    """One copy for each task, or one for all if ``fit`` takes ``tasks=`` and not `apart`."""

    apart: bool = False

    @staticmethod
    def accepts(model: Any) -> bool:
        return True

    def independent(self) -> Learner:
        return replace(self, apart=True)

    @property
    def traits(self) -> ModelTraits:
        last = last_step(self.model)
        traits = replace(
            super().traits,
            name=type(last).__name__,
            gives_scores=gives_scores(self.model),
            opened=False,
            takes_tasks=takes_tasks(self.model),
        )
        if not traits.takes_tasks or isinstance(innermost(self.model), IndependentMKL):
            return replace(traits, why_no_new_task=traits.learns_tasks_apart)
        return traits

    @property
    def _columns_to_encode(self) -> Columns | None:
        """The estimator gets words and gaps as they are, unless they have to be scaled."""
        return super()._columns_to_encode if self.settings.scale else None

    @property
    def _is_frozen(self) -> bool:
        return isinstance(innermost(self.model), FrozenEstimator)

    def needs_two_classes(self, data: TaskRows) -> bool:
        return super().needs_two_classes(data) and not self._is_frozen

    def fit_keywords(self, data: TaskRows, index: Index) -> dict[str, Any]:
        groups = data.tasks.groups
        return {} if groups is None else {"groups": groups[index]}

    def estimator(self, data: TaskRows, reference: Array, *, exact: bool) -> PerTask:
        model = self.seeded_copy()
        set_seeds(model, self.settings.seed % 2**32)
        if data.classes is not None and isinstance(model, LinearMultiTask | KernelEstimator):
            model = OneAgainstRest(model)  # a subclass of ours, which takes two classes only
        return PerTask(
            model,
            columns=self._mapped_columns(reference),
            labels=_own_labels(data),
            two_classes=data.classes is None,
            balanced=self.settings.balanced,
            ranks=self.settings.ranks,
            apart=self.apart,
        )

    def _mapped_columns(self, reference: Array) -> Columns | None:
        """The columns of the rows that the estimator gets. An encoding may leave them in place."""
        encoded = self._columns_to_encode
        if encoded is None:
            return self.settings.columns
        if not encoded.categorical and reference.shape[1] == len(encoded.names):
            return Columns(encoded.names)
        if knows_columns(self.model):
            raise InputError(
                "scaling turns words and gaps into new columns, and this model knows the columns "
                "of the table: leave out scale, and scale inside the model"
            )
        return None

    @property
    def provisos(self) -> Sequence[str]:
        """A frozen step was trained where we cannot see."""
        if frozen_parts(self.model):
            return ["the frozen estimator saw none of these rows"]
        return []

    def assumptions(
        self, predictor: CertifiedModel, data: TaskRows, train: Rows
    ) -> Iterator[Assumption]:
        _refuse_batch_effects(predictor, data, train)
        copies = "Each task has its own copy"
        if takes_tasks(self.model):
            copies = "One model learned all tasks"
        yield Assumption(
            "declared",
            f"{copies}. It reads only the rows that it is given, draws only from its "
            "random_state, and scores each row by itself; the last was tried on a few training "
            "rows.",
        )
        name = type(innermost(self.model)).__name__
        members, _ = members_of(predictor)
        if any(member.estimator.encodes for member in members):
            yield Assumption(
                "enforced",
                f"{name} did not take the words or gaps, so it got them as numbers: an indicator "
                "for each word, and medians for gaps, all from its training rows.",
            )
        if self.settings.balanced and not (is_balanced(self.model) or self._is_frozen):
            text = f"{name} takes no weights, so it was trained for the plain error."
            yield Assumption("checked", text)


def _own_labels(data: TaskRows) -> LabelsByTask:
    """For each task, the user's label for each code; nothing in a regression."""
    tasks = data.tasks
    if data.classes is not None:
        classes: dict[float, Any] = dict(enumerate(tasks._as_given(data.classes).tolist()))
        return dict.fromkeys(tasks.names, classes)
    pairs = (tasks._as_given(pair).tolist() for pair in data.pairs or [])
    return {name: {-1: pair[0], 1: pair[1]} for name, pair in zip(tasks.names, pairs, strict=False)}


def _refuse_batch_effects(predictor: CertifiedModel, data: TaskRows, train: Rows) -> None:
    """Refuse a model whose score for a row depends on the rows beside it."""
    for rows in train[:_TASKS]:
        [together] = outputs(predictor, data, [rows[:_BATCH]])
        for row, score in zip(rows[:_ALONE], together, strict=False):
            [[alone]] = outputs(predictor, data, [np.array([row])])
            if abs(alone - score) > _BATCH_ROUNDING * np.abs(together).max():
                raise InputError(
                    f"the model scores one row as {alone:.4g} by itself and as {score:.4g} among "
                    "others. A certificate needs a score that depends on its own row only: fit "
                    "every scaling in fit, and draw nothing at random in predict"
                )


LEARNER = ScikitLearnLearner
