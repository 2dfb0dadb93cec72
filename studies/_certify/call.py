"""The options of a call as the user gave them, and what follows from them alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

from rademacher.checks import check_count, check_positive, check_probability

from .._core.errors import InputError
from . import risks
from .coverage import Feature
from .risks.regression import check_range

HOLDOUT = 0.3  # the default share of rows that is held out and scored
SET_ASIDE = 0.1  # the default share of the other rows that fits the preprocessing


@dataclass(frozen=True, kw_only=True)
class Call:
    """A call as the user made it. `studies.certify` describes each option."""

    model: Any = None
    risk: str | None = None
    y_range: Any = None
    protocol: str = "holdout"
    tune: str | None = None
    per_task: bool = False
    against: Any = None
    new_tasks: float | None = None
    predictions: Any = None
    delta: float = 0.05
    holdout: float = HOLDOUT
    grid: Mapping[str, Iterable[Any]] | None = None
    choices: int = 1
    methods: Sequence[str] | None = None
    scale: bool | Literal["auto"] | None = None
    kappa: float | None = None
    y_bound: float | None = None
    set_aside: float = SET_ASIDE
    fixed_class_counts: bool = False
    independent_rows: bool = False
    positive: Any = None
    draws: int = 10_000
    seed: int = 0
    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        check_probability("delta", self.delta)
        check_count("choices", self.choices)
        check_count("draws", self.draws, least=0)
        check_count("seed", self.seed, least=0)
        _check_share("holdout", self.holdout)
        _check_share("set_aside", self.set_aside)
        if self.new_tasks is not None:
            _check_share("new_tasks", self.new_tasks)

    @property
    def label_range(self) -> tuple[float, float] | None:
        """The declared range of the labels, however it was written."""
        if self.y_bound is None:
            return None if self.y_range is None else check_range(self.y_range)
        if self.y_range is not None:
            raise InputError("give y_range (--y-range) or y_bound (--y-bound), not both")
        bound = check_positive("y_bound", self.y_bound)
        return -bound, bound

    @property
    def asked_for(self) -> frozenset[Feature]:
        """What the named risk, or else a declared range, says of the model to train."""
        if self.risk is not None:
            return risks.named(self.risk).features
        if self.label_range is not None:
            return frozenset({Feature.REGRESSION})
        return frozenset()

    @property
    def names_no_setting(self) -> bool:
        """Whether the user left the model, and all its settings, to us."""
        return self.model is None and not self.grid and self.kappa is None

    @property
    def scaling(self) -> bool | Literal["auto"]:
        """A named model or kappa may refer to the units of the columns, which then stay."""
        if self.scale is not None:
            return self.scale
        return "auto" if self.model is None and self.kappa is None else False

    @property
    def tuning(self) -> str:
        if self.tune is not None:
            return self.tune
        return "accuracy" if self.names_no_setting else "none"


def _check_share(name: str, share: Any) -> None:
    if not (isinstance(share, Real) and 0 <= float(share) < 1):
        raise InputError(f"{name} must be a share in [0, 1), such as 0.3, not {share!r}")
