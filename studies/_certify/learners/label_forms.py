"""The labels that an outside classifier may get in place of our codes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.errors import InputError
from ..._data.names import listed
from ..rows.scored import Array
from .base import parameters_called
from .wrappers import frozen_parts, innermost, parts, takes_tasks

# For each task, the label that each of our codes stands for.
LabelsByTask = Mapping[Any, Mapping[float, Any]]

# XGBoost takes the labels 0 to k - 1 only, and to the others -1 means that a row has no label.
_NEED_COUNTED_LABELS = ("xgboost", "sklearn.semi_supervised")
# These turn the labels into 0 to k - 1 before they read a dict of class weights.
_RECOUNT_LABELS = ("sklearn.ensemble", "imblearn.ensemble")


@dataclass(frozen=True)
class LabelForm:
    """Our codes as they are: -1 and +1 for two classes, and 0, 1, ... for more."""

    def labels(self, codes: Array, tasks: NDArray[Any]) -> NDArray[Any]:
        """What the classifier is trained on."""
        return codes.astype(int)

    def codes(self, labels: NDArray[Any], tasks: NDArray[Any]) -> Array:
        """What its answers stand for."""
        return labels.astype(np.float64)

    def set_class_weights(self, model: Any) -> None:
        """Key each dict of class weights, which is keyed by our codes, by these labels."""

    def toward_positive(self, scores: Array, classes: list[Any], tasks: NDArray[Any]) -> Array:
        """From the classifier's scores or probabilities, those that are high for the code +1."""
        return scores[:, 1] if scores.shape[1:] == (2,) else scores


@dataclass(frozen=True)
class Relabelled(LabelForm):
    """Other labels. An answer that is none of its task's gets the code `unknown`, an error."""

    by_task: LabelsByTask
    unknown: float

    def labels(self, codes: Array, tasks: NDArray[Any]) -> NDArray[Any]:
        rows = zip(tasks.tolist(), codes.tolist(), strict=True)
        return np.array([self.by_task[task][code] for task, code in rows])

    def codes(self, labels: NDArray[Any], tasks: NDArray[Any]) -> Array:
        code_of = {
            (task, label): code
            for task in set(tasks.tolist())
            for code, label in self.by_task[task].items()
        }
        rows = zip(tasks.tolist(), labels.tolist(), strict=True)
        return np.array([code_of.get(row, self.unknown) for row in rows], dtype=np.float64)

    def set_class_weights(self, model: Any) -> None:
        labels = next(iter(self.by_task.values()))
        for name, weights in parameters_called(model, "class_weight").items():
            if isinstance(weights, Mapping):
                model.set_params(**{name: {labels[code]: weights[code] for code in labels}})

    def toward_positive(self, scores: Array, classes: list[Any], tasks: NDArray[Any]) -> Array:
        pairs = [self.by_task[task] for task in tasks.tolist()]
        if scores.ndim == 1 or scores.shape[1] == 1:  # high for the label that sorts last
            return scores.ravel() * [1 if pair[1] >= pair[-1] else -1 for pair in pairs]
        if unknown := {pair[1] for pair in pairs} - set(classes):
            raise InputError(f"the model has no score for the class {listed(unknown)}")
        return scores[np.arange(len(pairs)), [classes.index(pair[1]) for pair in pairs]]


def label_forms(
    model: Any, codes: Array, own: LabelsByTask, *, two_classes: bool
) -> Iterator[LabelForm]:
    """The forms to offer a classifier that is trained on `codes`, in tasks with `own` labels."""
    unknown = 0.0 if two_classes else -1.0  # no row has these codes
    frozen = [part for part in frozen_parts(innermost(model)) if hasattr(part, "classes_")]
    if frozen:
        _refuse_other_labels(frozen, own)
        yield Relabelled(own, unknown)
        return
    numbers = {code: number for number, code in enumerate(np.unique(codes).tolist())}
    if not _needs_counted_labels(model):
        yield LabelForm()
    yield Relabelled(dict.fromkeys(own, numbers), unknown)
    if not takes_tasks(model):  # whose tasks may have different labels
        yield Relabelled(own, unknown)


def _refuse_other_labels(frozen: list[Any], own: LabelsByTask) -> None:
    labels = {label for task in own.values() for label in task.values()}
    for part in frozen:
        classes = np.asarray(part.classes_).tolist()
        if len(labels.intersection(classes)) < min(2, len(labels)):
            raise InputError(
                f"the frozen model answers {listed(classes)}, but the labels are "
                f"{listed(sorted(labels))}: write them as the model does"
            )


def _needs_counted_labels(model: Any) -> bool:
    modules = [kind.__module__ for part in parts(model) for kind in type(part).__mro__]
    weights = parameters_called(model, "class_weight").values()
    misreading: tuple[str, ...] = _NEED_COUNTED_LABELS
    if any(isinstance(value, Mapping) for value in weights):
        misreading += _RECOUNT_LABELS
    return any(module.startswith(misreading) for module in modules)
