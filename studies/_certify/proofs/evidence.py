"""What the certificates see of a trained model and its rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TypeVar

import numpy as np

from rademacher import lp
from rademacher.checks import check_count
from rademacher.internal import Embedding

from ..._core.errors import InputError
from ..._linear.constants import Constants
from ..records import Certificate, Gain
from ..rows.scored import LARGEST, Array, Index, Measure, ScoredRows
from .budget import Budget
from .penalty_class import OwnClass

_Part = TypeVar("_Part")


@dataclass(frozen=True)
class Fitted:
    """A model f_t = sum_m <w_tm, phi_m> + b_t on its training rows.

    Attributes
    ----------
    norms : ndarray of shape (T, M)
        The ||w_tm||.
    biases : ndarray of shape (T,), or None for a model without them
    embedding : Embedding
        The phi_m on the training rows.
    r : float
        The norm in which to measure the kernel weights.
    own : OwnClass or None
        For a linear model, the class of its penalty. Only the settings decide whether there is one.
    """

    train: ScoredRows
    norms: Array
    biases: Array | None
    embedding: Embedding
    r: float = 2.0
    own: OwnClass | None = None

    def __post_init__(self) -> None:
        named = {"norms": [self.norms], "predictions": self.train.predictions}
        named |= {"kernel values": self.embedding.diagonals(), "labels": self.train.y}
        for name, arrays in named.items():
            largest = max(float(np.abs(array).max()) for array in arrays)
            if largest != 0 and not 1 / LARGEST < largest < LARGEST:
                raise InputError(
                    f"the model's {name} reach {largest:.3g}, beyond 1e-70 to 1e70; scale the data"
                )

    @cached_property
    def theta(self) -> Array:
        """The shared kernel weights on the unit l_r sphere that make the summed norms least."""
        masses = lp.norm(self.norms, p=2, axis=0)
        weights = (masses / masses.max() if masses.any() else masses + 1) ** (2 / (self.r + 1))
        return weights / lp.norm(weights, p=self.r)

    def task_norms(self, theta: Array) -> Array:
        """The ||w_t|| in the space of the kernel sum_m theta_m k_m."""
        return lp.norm(self.norms / np.sqrt(np.where(self.norms > 0, theta, 1)), p=2)


@dataclass(frozen=True)
class Prior:
    """A model that was trained without `rows`, which alone then count.

    `norms`, and its `inner` products with the certified model, have the shape (T, M).
    """

    rows: list[Index]
    norms: Array
    inner: Array
    biases: Array | None


@dataclass(frozen=True)
class ErcDraws:
    """How to bound the ERC: by `count` independent draws, or with 0 by the moments."""

    count: int = 0
    seed: int = 0
    jobs: int | None = None

    def __post_init__(self) -> None:
        check_count("draws", self.count, least=0)
        check_count("seed", self.seed, least=0)


@dataclass(frozen=True)
class Missing:
    """Stands for a part of the evidence that there is none of."""

    reason: str


def present(part: _Part | Missing) -> _Part:
    """A part that the family's `why_not` has asked for."""
    if isinstance(part, Missing):
        raise RuntimeError(f"a missing part of the evidence was used: {part.reason}")
    return part


@dataclass(frozen=True)
class Rival:
    """Another predictor's predictions on the held-out rows, which it has not seen either."""

    name: str
    predictions: list[Array]


@dataclass(frozen=True)
class OwnProof:
    """The limits of a protocol that holds no row out. It takes the place of all families.

    Each limit may fail with the probability ``budget.share``: that on the mean over the tasks,
    that on one task, and that on the gain over the evidence's rival.
    """

    method: str
    mean: Callable[[Budget], Certificate]
    task: Callable[[int, Budget], float] | Missing = Missing("it bounds the mean only")
    gain: Callable[[Budget], Gain] | Missing = Missing("it scores no rival")


@dataclass(frozen=True)
class Setting:
    """All that may decide whether a family applies: the kind of model, and the rows per stratum."""

    classifier: bool
    by_class: bool
    sizes: Mapping[str, tuple[int, ...]]  # of each part that is ScoredRows
    missing: Mapping[str, str | None]
    auc: bool = False
    grouped: bool = False
    many_classes: bool = False
    class_weighted: bool = False

    @property
    def holdout_only(self) -> str | None:
        """Why no bound from the training rows is proved for this risk."""
        if self.auc:
            return "it bounds a loss on single rows, and the AUC is one on pairs"
        if self.grouped:
            return "its proof takes the rows as independent, and these come in groups"
        return "it is proved for two classes to a task" if self.many_classes else None

    @property
    def reweighted(self) -> str | None:
        reason = "it is worked out for rows of equal weight, and the model has class weights"
        return reason if self.class_weighted else None

    @property
    def no_classifier(self) -> str | None:
        reason = "it bounds the error of a classifier, and this is a regression"
        return None if self.classifier else reason

    def lacks(self, *parts: str) -> str | None:
        """Why the first missing one of these fields of `Evidence` is missing."""
        return next(filter(None, (self.missing[part] for part in parts)), None)


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """What is known of one model. Which parts are `Missing` must not depend on the rows' values.

    Attributes
    ----------
    train, held, fitted
        Its predictions on the training and on the held-out rows; its norms and its embedding.
    convex
        The constants of a strongly convex linear model, and the duality gap of its fit.
    distance
        Computes how far any prediction can be from that of the unique optimum under hinge losses.
    prior
        Trains the model again, on half of the rows.
    margin_and_width
        Of a classifier on rows of norm 1, for its stability bounds; chosen on other rows.
    class_weighted
        Whether the training weighed the rows by their class.
    per_task, rival, new_tasks
        The further claims that are asked for: a bound on each task, a gain, and a bound on a new
        task from the scored rows of tasks that were kept out of the shared part.
    protocol
        The limits of a protocol other than the hold-out.
    """

    measure: Measure
    draws: ErcDraws
    train: ScoredRows | Missing = Missing("it needs the training rows")
    held: ScoredRows | Missing = Missing("no rows were held out")
    fitted: Fitted | Missing = Missing("it needs the model's norms and its kernels or features")
    convex: tuple[Constants, float] | Missing = Missing(
        "it is worked out for LinearMultiTaskClassifier and LinearMultiTaskRegressor only"
    )
    distance: Callable[[], float] | Missing = Missing(
        "it needs the training problem, and the distance to its optimum"
    )
    prior: Callable[[], Prior | Missing] | Missing = Missing(
        "it needs a second training, on half of the rows"
    )
    margin_and_width: tuple[float, float] | None = None
    class_weighted: bool = False
    per_task: bool = False
    rival: Rival | None = None
    new_tasks: ScoredRows | None = None
    protocol: OwnProof | None = None

    @property
    def setting(self) -> Setting:
        parts = {field.name: getattr(self, field.name) for field in fields(self)}
        rows = {name: part for name, part in parts.items() if isinstance(part, ScoredRows)}
        return Setting(
            self.measure.classifier,
            any(part.by_class for part in rows.values()),
            {name: tuple(part.sizes.tolist()) for name, part in rows.items()},
            {name: p.reason if isinstance(p, Missing) else None for name, p in parts.items()},
            auc=self.measure.kind == "auc",
            grouped=any(part.groups is not None for part in rows.values()),
            many_classes=any(part.classes is not None for part in rows.values()),
            class_weighted=self.class_weighted,
        )
