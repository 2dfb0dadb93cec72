"""Any other estimator. The proofs see only its predictions on rows that it never saw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.frozen import FrozenEstimator
from sklearn.utils.validation import has_fit_parameter

from mtl_models import IndependentMKL, OneAgainstRest
from mtl_models.internal import KernelEstimator, LinearMultiTask

from ..._core.errors import InputError
from ..plan import ModelTraits
from ..predictor import CertifiedModel
from ..records import Assumption
from ..rows.scored import Array, Rows
from ..rows.task_rows import TaskRows
from .base import Learner, parameters_called
from .per_task import PerTask, gives_scores, last_step, takes_tasks
from .scores import outputs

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
        if not traits.takes_tasks or isinstance(last, IndependentMKL):
            return replace(traits, why_no_new_task=traits.learns_tasks_apart)
        return traits

    def estimator(self, data: TaskRows, reference: Array, *, exact: bool) -> PerTask:
        model = self.seeded_copy()
        if data.classes is not None and isinstance(model, LinearMultiTask | KernelEstimator):
            model = OneAgainstRest(model)  # a subclass of ours, which takes two classes only
        settings = self.settings
        return PerTask(model, balanced=settings.balanced, ranks=settings.ranks, apart=self.apart)

    @property
    def provisos(self) -> Sequence[str]:
        """A frozen step was trained where we cannot see."""
        parts = (self.model, *self.model.get_params().values())
        if any(isinstance(part, FrozenEstimator) for part in parts):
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
        last = last_step(self.model)
        weighs = parameters_called(last, "class_weight") or has_fit_parameter(last, "sample_weight")
        if self.settings.balanced and not weighs:
            text = f"{type(last).__name__} takes no weights, so it was trained for the plain error."
            yield Assumption("checked", text)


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
