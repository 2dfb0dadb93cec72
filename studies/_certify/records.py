"""The parts of a generalization report, as they are stored."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

NOT_A_CERTIFICATE = "not a certificate"
NOT_ASKED = "it was not asked for"
_TERM_ORDER = ("empirical", "complexity", "bias", "solver")


@dataclass(frozen=True)
class DeltaSplit:
    """One step of a union bound: what delta was split among, the part taken, and its share."""

    among: str
    part: str
    share: float


@dataclass(frozen=True, kw_only=True)
class Tally:
    """The losses of the scored units, stratum by stratum, with no link to any row.

    Attributes
    ----------
    strata : tuple of str
        Each is the stratum's share of the risk, and then pairs of a loss in [0, 1] and the units
        that have it: "1/2 0:95 1:5".
    binned : bool
        Whether some loss stands for the mean of several.
    kind, exponent, drawn
        The kind of loss, the most strata that can share a unit, and the units drawn for scoring.
    """

    strata: tuple[str, ...]
    binned: bool
    kind: Literal["errors", "pairs", "fractions"]
    exponent: int
    drawn: int


@dataclass(frozen=True, kw_only=True)
class Derivation:
    """How a claim beside the certificates got its `bound`.

    `claim` is a key of the report's ``delta_shares``, and `part` names the task or the class.
    """

    claim: str
    part: str
    bound: float
    formula: str
    inputs: dict[str, float]
    tally: Tally | None


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """A proved upper bound on the risk.

    Attributes
    ----------
    method : str
    bound : float
        In the units of the risk. It is not cut off at the largest possible risk.
    terms : dict
        The parts that sum to the bound, such as "empirical", "complexity" and "confidence".
    uses_holdout : bool
    informative : bool or None
        Whether it is below the baseline; None if there is no baseline.
    formula, inputs, scale
        ``scale * bounds.get(formula)(**inputs)``, plus any solver term, gives the bound again.
    delta : float
        The share of delta of its family.
    details : tuple of str
        What was chosen after seeing the data, and how that share paid for it.
    risk : str
        What it bounds, as in its report.
    delta_splits : tuple of DeltaSplit
        The steps from the report's delta to the share at which the formula is evaluated.
    tally : Tally or None
        The losses from which the inputs follow, for the hold-out and Pick-to-Learn.
    """

    method: str
    bound: float
    terms: dict[str, float]
    uses_holdout: bool = False
    informative: bool | None = None
    formula: str
    inputs: dict[str, float]
    scale: float
    delta: float
    details: tuple[str, ...]
    risk: str = ""
    delta_splits: tuple[DeltaSplit, ...] = ()
    tally: Tally | None = None


@dataclass(frozen=True)
class Skipped:
    """A certificate that does not apply or was not asked for, and why."""

    method: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class TaskBound:
    """A proved upper bound on the risk of one task, and the risk `measured` on its scored rows.

    It is `informative` if it is below the task's own `baseline`. `rows` counts the scored rows,
    and `gain` is the rival's measured risk on them less the model's.
    """

    task: str
    bound: float
    measured: float | None = None
    baseline: float | None = None
    informative: bool | None = None
    rows: int | None = None
    gain: float | None = None


@dataclass(frozen=True, kw_only=True)
class ClassBound:
    """A proved upper bound on the error on one class, averaged over the tasks that have it."""

    label: str
    bound: float
    measured: float
    rows: int


@dataclass(frozen=True, kw_only=True)
class Gain:
    """The risk of a rival less that of the model: as measured, and between two proved limits.

    A `lower` limit above 0 shows a gain, and an `upper` one below 0 that the rival is better. The
    results of version 0.2 have no upper limit.
    """

    against: str
    measured: float
    lower: float
    upper: float | None = None


@dataclass(frozen=True, kw_only=True)
class NewTask:
    """The mean risk on a new task: as measured on the `tasks` kept out, and a proved bound."""

    measured: float
    bound: float
    tasks: int = 0


@dataclass(frozen=True, kw_only=True)
class GridSetting:
    """One setting of a grid, and its least certificate."""

    setting: dict[str, Any]
    bound: float


@dataclass(frozen=True)
class Assumption:
    """Something that the certificates rest on: "checked", "enforced" or only "declared".

    It is `doubted` if the data speak against it.
    """

    status: str
    text: str
    doubted: bool = False


def fixed_in_advance(models: int, *, tuned: bool = False) -> Assumption:
    """The assumption that the account of delta leaves out no choice."""
    paid = f", but for the choice among {models:,} models that is paid for" if models > 1 else ""
    what = "Features, the way of tuning" if tuned else "Features, kernels, settings"
    text = f"{what} and the seed were fixed without seeing these rows{paid}."
    return Assumption("declared", text)


@dataclass(frozen=True, kw_only=True)
class Printed:
    """What Li's theorems give as printed. It is not a certificate."""

    value: float
    formulas: tuple[str, ...]
    terms: dict[str, float]
    reason: str


@dataclass(frozen=True, kw_only=True)
class MarginPoint:
    """The margin certificate at one s, with its bound on the ERC at radius 1."""

    s: float
    erc: float
    bound: float


@dataclass(frozen=True, kw_only=True)
class Errors:
    """The measured loss on a task, or on its rows with one label."""

    task: str
    label: str | None
    train_rows: int
    train: float | None
    holdout_rows: int
    holdout: float | None


@dataclass(frozen=True, kw_only=True)
class Histogram:
    """Counts of margins, or of residuals in regression, between `edges`."""

    edges: tuple[float, ...]
    train: tuple[int, ...]
    holdout: tuple[int, ...]


def in_order(terms: Iterable[str]) -> list[str]:
    """The names of some terms, each once: the usual ones, any others, and the confidence last."""
    names = list(dict.fromkeys(terms))
    usual = [name for name in _TERM_ORDER if name in names]
    return usual + sorted((name for name in names if name not in usual), key="confidence".__eq__)
