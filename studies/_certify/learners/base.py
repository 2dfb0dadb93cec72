"""From an estimator and some rows to a predictor. Every protocol trains through a `Learner`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, Self

import numpy as np
from sklearn.base import clone, is_classifier

from mtl_models import OneAgainstRest
from mtl_models.internal import is_sparse

from ..._core.errors import InputError
from ..._data.columns import Columns
from ..._data.encoding import Encoding
from ..._data.selection import UnitScale
from ..coverage import Feature
from ..plan import ModelTraits
from ..predictor import CertifiedModel, FeatureMap
from ..proofs.evidence import Evidence
from ..records import Assumption
from ..rows.scored import Array, Index, Rows
from ..rows.task_rows import TaskRows

# Columns are taken for pixels if there are this many, and most span this much of the widest range.
_FEWEST_PIXELS = 32
_FULL_RANGE = 0.9
_GIVEN_FOR_EACH_TASK = ("omega", "adjacency")


@dataclass(frozen=True)
class FitSettings:
    """What is fixed about every fit of one call.

    Attributes
    ----------
    scale : bool or "auto"
        Whether to scale the features; "auto" leaves that to their units.
    kappa : float or None
        The declared bound on a row's norm.
    balanced, ranks : bool
        Whether the classes are to weigh equally in training, and whether scores are ranked.
    columns : Columns or None
        Those of the tasks.
    """

    scale: bool | Literal["auto"] = False
    kappa: float | None = None
    seed: int = 0
    balanced: bool = False
    ranks: bool = False
    columns: Columns | None = None


@dataclass(frozen=True)
class TrainingRows:
    """The rows that a bound from the training rows may use.

    Attributes
    ----------
    train : list of ndarray
        Per task, the rows that train.
    reference : ndarray
        The rows set aside, which gave the scaling, the widths and kappa.
    first_half : list of ndarray
        Per task, the half of `train` on which a prior may be learned.
    needed : set of str
        The parts of `Evidence` that some family will read. Others need not be computed.
    """

    data: TaskRows
    train: Rows
    reference: Index
    first_half: Rows
    needed: set[str]

    def mapped(self, predictor: CertifiedModel) -> list[Array]:
        """Per task, the training rows as the estimator saw them."""
        return [predictor._features(self.data.tasks.features[rows])[0] for rows in self.train]


@dataclass(frozen=True)
class Learner(ABC):
    """An unfitted `model` of one kind: how to train it, and what the proofs may know of it.

    Attributes
    ----------
    kind : Feature
        Which protocols and tuners cover it.
    learns_from_one_class : bool
        Whether a task with one class is trained on. Otherwise it always gets that class.
    """

    model: Any
    settings: FitSettings = FitSettings()

    kind: ClassVar[Feature] = Feature.OTHER_MODEL
    learns_from_one_class: ClassVar[bool] = False

    @staticmethod
    @abstractmethod
    def accepts(model: Any) -> bool:
        """Whether `model` is of this kind."""

    @abstractmethod
    def independent(self) -> "Learner":
        """The learner of the same kind whose tasks share no labels."""

    @property
    def traits(self) -> ModelTraits:
        """What the plan must know."""
        classifier = is_classifier(self.model)
        features = {self.kind, Feature.CLASSES if classifier else Feature.REGRESSION}
        if self.class_weighted:
            features.add(Feature.CLASS_WEIGHTS)
        why_no_new_task = None
        for name, value in parameters_called(self.model, *_GIVEN_FOR_EACH_TASK).items():
            if np.ndim(value):
                why_no_new_task = (
                    f"the model's {name} is given for these tasks only, and not for a new one"
                )
        # Only words set rows aside. A gap must not, as it may lie in a scored row alone.
        columns = self._columns_to_encode
        has_words = columns is not None and bool(columns.categorical)
        return ModelTraits(
            name=type(self.model).__name__,
            features=frozenset(features),
            usual_risk="error" if classifier else "mse",
            fitted_aside=("the encoding",) if has_words else (),
            why_no_new_task=why_no_new_task,
        )

    @property
    def _columns_to_encode(self) -> Columns | None:
        columns = self.settings.columns
        if columns is None or not columns.need_encoding:
            return None
        return columns

    @property
    def class_weighted(self) -> bool:
        return getattr(self.model, "class_weight", None) is not None

    def with_parameters(self, **parameters: Any) -> Self:
        """The same learner, on a copy of the model with these parameters."""
        return replace(self, model=clone(self.model).set_params(**parameters))

    def recoded(self, data: TaskRows) -> Self:
        """With its dicts of class weights keyed by the codes that it is trained on."""
        changed = {
            name: _coded_weights(value, data)
            for name, value in parameters_called(self.model, "class_weight").items()
            if isinstance(value, Mapping)
        }
        return self.with_parameters(**changed) if changed else self

    # Training.

    def scaling(self, reference: Array) -> FeatureMap:
        """The encoding and the scaling that the raw `reference` rows give, where there are any."""
        encoding = None
        if (columns := self._columns_to_encode) is not None:
            encoding = Encoding.fit(columns, reference)
            reference = encoding(reference)
        scale = self.settings.scale
        if scale == "auto":
            scale = _differ_in_units(reference)
        return FeatureMap(UnitScale.fit(reference) if scale else None, encoding=encoding)

    def feature_map(self, reference: Array) -> FeatureMap:
        """All that happens to a row before the model sees it."""
        return self.scaling(reference)

    def estimator(self, data: TaskRows, reference: Array, *, exact: bool) -> Any:
        """An unfitted copy whose ``fit`` takes ``tasks=``, for the mapped `reference` rows."""
        model = self.seeded_copy()
        return model if data.classes is None else OneAgainstRest(model)

    def seeded_copy(self) -> Any:
        """A copy of the model that has a seed, and reads no task ids from a column."""
        model = clone(self.model)
        for name, value in parameters_called(model, "random_state").items():
            if value is None:
                model.set_params(**{name: self.settings.seed % 2**32})
        model.set_params(**dict.fromkeys(parameters_called(model, "task_column")))
        return model

    def needs_two_classes(self, data: TaskRows) -> bool:
        """Whether a task whose training rows hold one class gets that class, without a fit."""
        return data.classifier and (data.classes is not None or not self.learns_from_one_class)

    def fit_keywords(self, data: TaskRows, index: Index) -> dict[str, Any]:
        """What the `estimator` must know of its training rows, beside their labels and tasks."""
        return {}

    def fit(
        self, data: TaskRows, train: Rows, reference: Index, *, exact: bool = False
    ) -> CertifiedModel:
        """Train a copy of the model on `train`, in their order.

        No other row is read but the `reference` rows, which alone give the encoding, the scaling,
        the median widths and kappa. A task without rows is left out. `exact` asks for a fit that is
        close enough to the optimum for the bounds from the training rows.
        """
        X = data.tasks.features
        features = self.feature_map(X[reference])
        estimator = self.estimator(data, features(X[reference])[0], exact=exact)
        train = [rows for rows in map(data.with_known_labels, train) if len(rows)]
        names = data.names(train)

        needs_two_classes = self.needs_two_classes(data)
        constants = {}
        learning = []
        for name, rows in zip(names, train, strict=True):
            if needs_two_classes and (data.y[rows] == data.y[rows[0]]).all():
                constants[name] = float(data.y[rows[0]])
            else:
                learning.append(rows)
        if learning:
            index = np.concatenate(learning)
            keywords = self.fit_keywords(data, index) | {"tasks": data.tasks.task_ids[index]}
            estimator.fit(features(X[index])[0], data.y[index], **keywords)

        as_given = data.tasks._as_given
        return CertifiedModel(
            estimator=estimator,
            train_rows=np.concatenate(train),
            holdout_rows=np.empty(0, np.intp),
            _features=features,
            _pairs=data.pairs and [as_given(data.pairs[t]) for t in data.positions(train)],
            _y_range=data.y_range,
            _classes=None if data.classes is None else as_given(data.classes),
            _columns=data.tasks.columns,
            _constants=constants,
            _tasks=data.tasks.task_ids[[rows[0] for rows in train]],
        )

    # What is known of the trained model.

    def evidence(self, predictor: CertifiedModel, rows: TrainingRows, known: Evidence) -> Evidence:
        """What is `known`, with what the bounds from the training rows need of this model."""
        return known

    def assumptions(
        self, predictor: CertifiedModel, data: TaskRows, train: Rows
    ) -> Iterator[Assumption]:
        """What a reader must know of this kind of model."""
        yield from ()

    @property
    def provisos(self) -> Sequence[str]:
        """What the verdict itself must say of it."""
        return ()

    @staticmethod
    def saved_function(fitted: Any) -> dict[str, Any] | None:
        """The arrays of a fitted model in ``model.npz``, or None if it has no such form."""
        return None

    # What a tuner may try.

    def candidates(self, reference: Array, factors: Sequence[float]) -> list[Self]:
        """The model with its median widths, on the mapped `reference` rows, times each factor."""
        return [self]

    def regularisations(self) -> list[dict[str, Any]]:
        """Parameters that regularise the model more or less; the strongest first."""
        return [{}]

    def matching_regularisations(self) -> list[dict[str, Any]]:
        """Further parameters for `independent`, which regularise it as this model may be.

        Without them a model that shares nothing could show a gain, from its better setting alone.
        """
        return []


def parameters_called(model: Any, *names: str) -> dict[str, Any]:
    """The parameters of `model` and of its parts that have one of these names."""
    parameters = model.get_params()
    return {path: value for path, value in parameters.items() if path.split("__")[-1] in names}


def _differ_in_units(X: Array) -> bool:
    """Whether the columns need a common scale. Pixels have one, and sparse rows stay as they are.

    Scaling pixels would inflate those at the edge of the picture, which are seldom inked.
    """
    if is_sparse(X) or len(X) < 2:
        return False
    spans = np.ptp(X / 2, axis=0)  # halved, so that no range overflows
    spans = spans[spans > 0]
    return bool(len(spans) < _FEWEST_PIXELS or np.median(spans) < _FULL_RANGE * spans.max())


def _coded_weights(given: Mapping[Any, float], data: TaskRows) -> dict[int, float]:
    classes = [data.classes] if data.classes is not None else data.pairs or []
    label_sets = [labels.tolist() for labels in classes]
    for label in given:
        if not any(label in labels for labels in label_sets):
            raise InputError(f"class_weight names {label!r}, and no row has that label")
    weights, *others = {tuple(given.get(label, 1.0) for label in labels) for labels in label_sets}
    if others:
        raise InputError(
            "a dict as class_weight must weigh the first and the second class of every task "
            'alike, and these tasks have different labels: use class_weight="balanced"'
        )
    codes = (-1, 1) if data.pairs else range(len(weights))
    return dict(zip(codes, weights, strict=True))
