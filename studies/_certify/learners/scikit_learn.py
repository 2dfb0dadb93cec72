"""What can be checked of an estimator that we did not write."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.frozen import FrozenEstimator
from sklearn.utils.validation import has_fit_parameter

from ..._core.errors import InputError
from ..predictor import CertifiedModel
from ..records import Assumption
from .per_task import last_step, takes_tasks
from .trainer import Rows, Trainer

_TASKS, _BATCH, _ALONE = 3, 64, 4  # what the check of batches tries
_BATCH_ROUNDING = 1e-3  # of the largest score; a batch's size changes float32 sums


def outside_provisos(model: Any) -> list[str]:
    """What the verdict itself must say: a frozen step was trained where we cannot see."""
    parts = (model, *model.get_params().values())
    if any(isinstance(part, FrozenEstimator) for part in parts):
        return ["the frozen estimator saw none of these rows"]
    return []


def outside_assumptions(
    model: Any, predictor: CertifiedModel, trainer: Trainer, train: Rows
) -> Iterator[Assumption]:
    """Refuse a model whose score for a row depends on the rows beside it, and describe the rest."""
    for rows in train[:_TASKS]:
        [together] = trainer.outputs(predictor, [rows[:_BATCH]])
        for row, score in zip(rows[:_ALONE], together, strict=False):
            [[alone]] = trainer.outputs(predictor, [np.array([row])])
            if abs(alone - score) > _BATCH_ROUNDING * np.abs(together).max():
                raise InputError(
                    f"the model scores one row as {alone:.4g} by itself and as {score:.4g} among "
                    "others. A certificate needs a score that depends on its own row only: fit "
                    "every scaling in fit, and draw nothing at random in predict"
                )
    copies = "One model learned all tasks" if takes_tasks(model) else "Each task has its own copy"
    yield Assumption(
        "declared",
        f"{copies}. It reads only the rows that it is given, draws only from its random_state, "
        "and scores each row by itself; the last was tried on a few training rows.",
    )
    last = last_step(model)
    weighable = any(name.endswith("class_weight") for name in last.get_params())
    if trainer.balanced and not (weighable or has_fit_parameter(last, "sample_weight")):
        text = f"{type(last).__name__} takes no weights, so it was trained for the plain error."
        yield Assumption("checked", text)
