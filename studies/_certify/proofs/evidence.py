"""What the certificates see of a trained model and its rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, TypeVar

import numpy as np

from rademacher import lp

from ..._core.errors import InputError
from ..coverage import Feature
from ..records import Certificate
from ..risks.base import Risk
from ..rows.scored import LARGEST, Array, Index, ScoredRows
from .budget import Budget
from .limits import Limit

if TYPE_CHECKING:  # these load numba and scikit-learn, which the audit of a report does without
    from rademacher.internal import Embedding

    from ..._linear.constants import Constants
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
    penalty_class : OwnClass or None
        For a linear model, the class of its penalty. Only the settings decide whether there is one.
    """

    train: ScoredRows
    norms: Array
    biases: Array | None
    embedding: "Embedding"
    r: float = 2.0
    penalty_class: "OwnClass | None" = None

    def __post_init__(self) -> None:
        named = {
            "norms": [self.norms],
            "predictions": self.train.predictions,
            "kernel values": self.embedding.diagonals(),
            "labels": self.train.y,
        }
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


@dataclass(frozen=True)
class Missing:
    """Stands for a part of the evidence that there is none of."""

    reason: str


@dataclass(frozen=True)
class Unusable:
    """Stands for a part that these rows did not allow. Its family's share of delta stays spent."""

    reason: str


def present(part: _Part | Missing) -> _Part:
    """A part that the family lists in its `needs`."""
    if isinstance(part, Missing):
        raise RuntimeError(f"a missing part of the evidence was used: {part.reason}")
    return part


@dataclass(frozen=True)
class Rival:
    """Another predictor's predictions on the held-out rows, which it has not seen either."""

    name: str
    predictions: list[Array]


class ProtocolProof(Protocol):
    """The limits of a protocol that holds no row out. It takes the place of all families.

    Each limit may fail with the probability ``budget.share``.
    """

    @property
    def name(self) -> str: ...

    def certificate(self, budget: Budget) -> Certificate:
        """The bound on the mean over the tasks."""

    def task_bound(self, task: int, budget: Budget) -> Limit:
        """The limit on one task's risk, over the risk's scale."""

    def paired_limits(self, first: Budget, second: Budget) -> tuple[Limit, Limit]:
        """If the protocol covers a gain: limits on (1 - gain) / 2 and (1 + gain) / 2, scaled."""


@dataclass(frozen=True)
class LiClass:
    """The class for which Li's theorems are evaluated as printed: its s, and its R if known."""

    s: float = 2.0
    radius: float | None = None


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """What is known of one model. Which parts are `Missing` must not depend on the rows' values.

    Attributes
    ----------
    train, held
        Its predictions on the training and on the held-out rows.
    fitted
        Its norms and its embedding.
    convex
        The constants of a strongly convex linear model, and the duality gap of its fit.
    distance
        How far any prediction can be from that of the unique optimum under hinge losses.
    prior
        The same model, trained on half of the rows.
    margin_and_width
        Of a classifier on rows of norm 1, for its stability bounds; chosen on other rows.
    class_weighted
        Whether the training weighed the rows by their class.
    tasks_share_units
        Whether a source row or a group has trained several tasks.
    omits_tasks
        Whether the training rows left some task uncertified that the model or its data had.
    learned_medians
        Whether the training rows gave the medians that fill gaps.
    li_class
        Set for a kernel classifier, to which Li's theorems speak.
    rival, new_tasks
        For a gain, the rival's predictions; for a bound on a new task, the scored rows of the
        tasks that were kept out of the shared part.
    protocol
        The limits of a protocol other than the hold-out.
    """

    risk: Risk
    draws: ErcDraws = ErcDraws()
    train: ScoredRows | Missing = Missing("it needs the training rows")
    held: ScoredRows | Missing = Missing("no rows were held out")
    fitted: Fitted | Missing = Missing("it needs the model's norms and its kernels or features")
    convex: tuple["Constants", float] | Missing = Missing(
        "it is worked out for LinearMultiTaskClassifier and LinearMultiTaskRegressor only"
    )
    distance: float | Missing = Missing(
        "it needs the training problem, and the distance to its optimum"
    )
    prior: Prior | Unusable | Missing = Missing("it needs a second training, on half of the rows")
    margin_and_width: tuple[float, float] | None = None
    class_weighted: bool = False
    tasks_share_units: bool = False
    omits_tasks: bool = False
    learned_medians: bool = False
    li_class: LiClass | None = None
    rival: Rival | None = None
    new_tasks: ScoredRows | None = None
    protocol: ProtocolProof | None = None

    @property
    def features(self) -> frozenset[Feature]:
        """What a family must cover to apply."""
        samples = [part for part in (self.train, self.held) if isinstance(part, ScoredRows)]
        holds = {
            Feature.BY_CLASS: any(sample.by_class for sample in samples),
            Feature.GROUPS: any(sample.groups is not None for sample in samples),
            Feature.MANY_CLASSES: any(sample.classes is not None for sample in samples),
            Feature.CLASS_WEIGHTS: self.class_weighted,
            Feature.SHARED_ROWS: self.tasks_share_units,
            Feature.OMITTED_TASKS: self.omits_tasks,
            Feature.LEARNED_MEDIANS: self.learned_medians,
        }
        return self.risk.features | {feature for feature, is_so in holds.items() if is_so}
