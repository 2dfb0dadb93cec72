"""From an estimator and some rows to a predictor. Every protocol trains through this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

import mtl_models
from mtl_models.internal import (
    BasisRidge,
    KernelEstimator,
    LinearMultiTask,
    UnitRowClassifier,
    aim_for,
    is_sparse,
    parse_kernels,
    penalty_of,
    replaced_member,
)
from mtl_models.kernels import resolve

from ..._core.errors import InputError
from ..._data import Tasks
from ..._data.selection import UnitScale
from ..._linear.constants import sample_kappa
from ..predictor import CertifiedModel, FeatureMap
from ..rows.labels import UNKNOWN_CODE, UNKNOWN_SIGN
from ..rows.sampling import class_numbers
from ..rows.scored import Array, Index, ScoredRows
from .per_task import PerTask, takes_tasks

Rows = Sequence[Index]  # positions in the tasks, one array for each of some tasks, in their order

# Columns are taken for pixels if there are this many, and most span this much of the widest range.
_FEWEST_PIXELS, _FULL_RANGE = 32, 0.9


def is_ours(model: Any) -> bool:
    """Whether the proofs know the model. One with code of its own may do anything."""
    if isinstance(model, LinearMultiTask):
        parts = [model, penalty_of(model), mtl_models.losses.get(model.loss)]
        return all(replaced_member(part) is None for part in parts)
    return isinstance(model, KernelEstimator) and replaced_member(model) is None


def has_median(model: Any) -> bool:
    kernels = parse_kernels(model.kernels) if isinstance(model, KernelEstimator) else ()
    return any(kernel.data_dependent for kernel in kernels)


def _differ_in_units(X: Array) -> bool:
    """Whether the columns need a common scale. Pixels have one, and sparse rows stay as they are.

    Scaling pixels would inflate those at the edge of the picture, which are seldom inked.
    """
    if is_sparse(X) or len(X) < 2:
        return False
    spans = np.ptp(X / 2, axis=0)  # halved, so that no range overflows
    spans = spans[spans > 0]
    return bool(len(spans) < _FEWEST_PIXELS or np.median(spans) < _FULL_RANGE * spans.max())


def by_task(values: Array, rows: Rows) -> list[Array]:
    """Cut the values of all `rows` into those of each task."""
    return np.split(values, np.cumsum([len(own) for own in rows])[:-1])


@dataclass(frozen=True)
class Trainer:
    """The rows, and what is fixed about every model that is trained on some of them.

    Attributes
    ----------
    y : ndarray
        The labels as they are certified: -1 and +1 for each task's `pairs`; positions in `classes`
        if some task has more than two; or clipped to `y_range`.
    task_classes : sequence of ndarray
        With `classes`, those of each task.
    by_class : bool
        Whether each class of a task is a stratum.
    scale, kappa
        Whether to scale the features, where "auto" leaves that to their units; and the declared
        bound on a row's norm.
    balanced, ranks : bool
        Whether the classes are to weigh equally in training, and whether scores are ranked.
    """

    tasks: Tasks
    y: Array
    pairs: list[np.ndarray] | None = None
    classes: NDArray[Any] | None = None
    task_classes: Sequence[NDArray[Any]] = ()
    positive: Any = None
    y_range: tuple[float, float] | None = None
    by_class: bool = False
    scale: bool | Literal["auto"] = False
    kappa: float | None = None
    seed: int = 0
    balanced: bool = False
    ranks: bool = False

    @property
    def classifier(self) -> bool:
        return self.y_range is None

    @property
    def strata(self) -> Array | None:
        """The labels within which to split."""
        return class_numbers(self.tasks) if self.by_class else None

    @property
    def y_bound(self) -> float:
        return max(map(abs, self.y_range or (1.0,)))

    def features(self, model: Any, aside: Index) -> FeatureMap:
        """The scaling, and for a linear model the clipping, as the rows `aside` give them."""
        reference = self.tasks.features[aside]
        scale = _differ_in_units(reference) if self.scale == "auto" else self.scale
        unit = UnitScale.fit(reference) if scale else None
        if not isinstance(model, LinearMultiTask):
            return FeatureMap(unit)
        kappa, intercept = self.kappa, bool(model.fit_intercept)
        if kappa is None:
            rows = FeatureMap(unit)(reference)[0]
            kappa = sample_kappa(rows, fit_intercept=intercept) or 1.0
        return FeatureMap(unit, kappa, intercept)

    def recoded(self, model: Any) -> Any:
        """`model`, with its dicts of class weights keyed by the labels that it is trained on."""
        changed = {
            name: self._coded_weights(value)
            for name, value in model.get_params().items()
            if name.rpartition("__")[2] == "class_weight" and isinstance(value, Mapping)
        }
        return clone(model).set_params(**changed) if changed else model

    def _coded_weights(self, given: Mapping[Any, float]) -> dict[int, float]:
        sets = [
            own.tolist()
            for own in ([self.classes] if self.classes is not None else self.pairs or [])
        ]
        if unknown := [label for label in given if not any(label in own for own in sets)]:
            raise InputError(f"class_weight names {unknown[0]!r}, and no row has that label")
        weights, *others = {tuple(given.get(label, 1.0) for label in own) for own in sets}
        if others:
            raise InputError(
                "a dict as class_weight must weigh the first and the second class of every task "
                'alike, and these tasks have different labels: use class_weight="balanced"'
            )
        return dict(zip((-1, 1) if self.pairs else range(len(weights)), weights, strict=True))

    def _estimator(self, model: Any, features: FeatureMap, aside: Index) -> Any:
        """An unfitted copy that takes task ids, with its seeds and widths fixed."""
        model = clone(model)
        for name, value in model.get_params().items():
            if name.rpartition("__")[2] == "random_state" and value is None:
                model.set_params(**{name: self.seed % 2**32})
            elif name.rpartition("__")[2] == "task_column":
                model.set_params(**{name: None})
        if isinstance(model, KernelEstimator):
            model.set_params(
                kernels=resolve(model.kernels, features(self.tasks.features[aside])[0])
            )
        if isinstance(model, LinearMultiTask | KernelEstimator):
            unmodified = is_ours(model)
            if self.classes is not None:
                model = mtl_models.OneAgainstRest(model)
            if unmodified:
                return model
        elif takes_tasks(model) and type(model).__module__.startswith(("studies.", "mtl_models.")):
            return model
        return PerTask(model, balanced=self.balanced, ranks=self.ranks)

    def fit(
        self, model: Any, rows: Rows, *, aside: Index, aim: float | None = None
    ) -> CertifiedModel:
        """Train a copy of `model` on `rows`, in their order. No other row is read, but `aside`.

        Those alone give the scaling, the median widths and kappa. A task of one class gets that
        class, unless the model is linear; a task without rows is left out. `aim` is a tolerance
        for a kernel SVM to try for.
        """
        features, tasks = self.features(model, aside), self.tasks
        estimator = self._estimator(model, features, aside)
        if aim is not None:
            aim_for(estimator, aim)
        if self.classifier:
            unknown = UNKNOWN_SIGN if self.classes is None else UNKNOWN_CODE
            rows = [own[self.y[own] != unknown] for own in rows]
        rows = [own for own in rows if len(own)]
        names = tasks.task_ids[[own[0] for own in rows]]
        constants, learning = {}, []
        linear = isinstance(estimator, LinearMultiTask | BasisRidge | UnitRowClassifier)
        needs_both = self.classifier and not linear
        for name, own in zip(names.tolist(), rows, strict=True):
            if needs_both and (self.y[own] == self.y[own[0]]).all():
                constants[name] = float(self.y[own[0]])
            else:
                learning.append(own)
        if learning:
            index = np.concatenate(learning)
            estimator.fit(
                features(tasks.features[index])[0], self.y[index], tasks=tasks.task_ids[index]
            )
        return CertifiedModel(
            estimator,
            np.concatenate(rows),
            np.empty(0, np.intp),
            features,
            self.pairs and [self.pairs[t] for t in self.positions(rows)],
            self.y_bound,
            self.y_range,
            self.classes,
            constants,
            names,
        )

    def positions(self, rows: Rows) -> list[int]:
        """Which task each entry of `rows` belongs to."""
        ids = self.tasks.task_ids[[own[0] for own in rows]]
        return np.searchsorted(self.tasks.names, ids).tolist()

    def labels(self, rows: Rows) -> list[list[Any]] | None:
        """The classes of these tasks; None in regression."""
        if self.classes is not None:
            return [self.task_classes[t].tolist() for t in self.positions(rows)]
        return [self.pairs[t].tolist() for t in self.positions(rows)] if self.pairs else None

    def outputs(self, predictor: CertifiedModel, rows: Rows) -> list[Array]:
        """Each row's signed score, its unclipped prediction, or the position of its class."""
        index = np.concatenate(rows)
        if not len(index):
            return by_task(np.empty(0), rows)
        return by_task(
            predictor._outputs(self.tasks.features[index], self.tasks.task_ids[index])[0], rows
        )

    def margins(self, predictor: CertifiedModel, index: Index) -> Array:
        """Above 0 where a classifier is right."""
        [outputs], y = self.outputs(predictor, [index]), self.y[index]
        return y * outputs if self.classes is None else np.where(outputs == y, 1.0, -1.0)

    def scored(self, rows: Rows, outputs: list[Array]) -> ScoredRows:
        """The labels of `rows` with these `outputs`, as the certificates read them."""
        y, groups = [self.y[own] for own in rows], self.tasks.groups
        ids = None if groups is None else [groups[own] for own in rows]
        if self.classes is None:
            return ScoredRows(y, outputs, self.by_class, ids)
        codes = [self.classes.searchsorted(self.task_classes[t]) for t in self.positions(rows)]
        y = [_among(known, values, UNKNOWN_CODE) for known, values in zip(codes, y, strict=True)]
        outputs = [
            _among(known, values, -1.0) for known, values in zip(codes, outputs, strict=True)
        ]
        return ScoredRows(y, outputs, self.by_class, ids, list(map(len, codes)))

    def sample(self, predictor: CertifiedModel, rows: Rows) -> ScoredRows:
        return self.scored(rows, self.outputs(predictor, rows))


def _among(codes: NDArray[Any], values: Array, otherwise: float) -> Array:
    """Each value's position among a task's classes."""
    return np.where(np.isin(values, codes), np.searchsorted(codes, values), otherwise)
