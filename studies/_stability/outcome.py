"""The parts of a stability result."""

import math
from dataclasses import dataclass, field, replace

from .._core.result import Result

VIOLATED = "violated"
NOT_VIOLATED = "not violated"
UNCERTIFIED = "exceeded, uncertified"
UNDER_REFIT = "exceeded under refit"
_ROUNDING = 1e-9  # a bound that is attained must not count as violated by rounding


@dataclass(frozen=True)
class Witness:
    """What attains the measured coefficient. Each field has one entry per task, in sorted order.

    Attributes
    ----------
    removed : tuple of int
        The removed row's position within its task, from 0.
    rows, source_rows : tuple of int
        Its position among all rows of the tasks, and in their source, from 0.
    test_points : tuple of tuple of float
        The features of the test example, without the intercept's constant.
    test_labels : tuple of float
        Its label; for classes +1 is the task's larger label and -1 its smaller.
    changes : tuple of float
        Its loss under the full fit minus its loss under the reduced one.
    withheld : bool
        Whether JSON and CSV leave out the test points, which can equal rows of the data. It is
        False only in results of versions up to 0.2, which stored them.
    new_labels : tuple of float
        Under ``replace`` the row stays, and gets this label, coded as `test_labels` are.
    """

    removed: tuple[int, ...]
    rows: tuple[int, ...]
    source_rows: tuple[int, ...]
    test_points: tuple[tuple[float, ...], ...] = field(compare=False)
    test_labels: tuple[float, ...]
    changes: tuple[float, ...]
    withheld: bool = False
    new_labels: tuple[float, ...] = ()

    def _stored(self) -> "Witness":
        return replace(self, test_points=()) if self.withheld else self


@dataclass(frozen=True)
class Check:
    """A bound against a measurement whose solver error is at most `error`.

    `quantity` is "coefficient" or "loss", and `kind` is "printed", "proved" or "proved given K".
    `measured` is 0 where the value found is within `error`.
    """

    quantity: str
    kind: str
    id: str
    status: str
    bound: float
    measured: float
    error: float
    verdict: str


@dataclass(frozen=True)
class ModelConstants:
    """The constants behind the bounds. `radius` bounds the norm of every task's weights."""

    eta: float
    rho: float
    sigma: float
    radius: float
    M: float
    Q: float | None


@dataclass(frozen=True)
class FreshSeeds:
    """The witness's change, measured again on seeds that the search never saw.

    Attributes
    ----------
    searched : float
        The change that the search found at its one seed. It includes the learner's noise.
    noise : float
        The largest change between two fits of the full sample with different seeds.
    mean, stderr : float
        The estimate of the change in expected loss, in the direction that the search found.
    lower : float
        Student's one-sided lower limit for it, at `level`. It is approximate.
    seeds : tuple of int
        Each was the ``random_state`` of one full fit and one refit.
    """

    searched: float
    noise: float
    mean: float
    stderr: float
    lower: float
    level: float
    seeds: tuple[int, ...]


@dataclass(frozen=True)
class OwnFit:
    """How a learner was measured through its own ``fit``.

    Attributes
    ----------
    learner : str
        The estimator with its settings.
    jointly : bool
        Whether one fit learned all tasks. Otherwise each task had its own copy.
    test_points : {"ball", "ranges", "rows"}
        Any points of norm at most kappa; those of them whose features lie in the sample's ranges;
        or rows of the sample only.
    random_state : int
        The seed of every fit in the search.
    immovable_rows : int
        Rows that no move took, because each is the only one of a class that the learner needs.
    fresh : FreshSeeds or None
        None for a learner whose fits did not depend on the seed.
    """

    learner: str
    jointly: bool
    test_points: str
    random_state: int
    immovable_rows: int
    fresh: FreshSeeds | None


@dataclass(frozen=True, kw_only=True)
class StabilityOutcome(Result):
    """What a single study and a sweep both report.

    Attributes
    ----------
    violated : bool
        Whether some bound is broken by more than the solver's certified error.
    conditional : bool
        Whether proved values and solver errors rest on a curvature K that the user declared.
    kappa_declared : bool
        If not, `kappa` is the sample maximum, and the result holds for that ball only.
    """

    violated: bool
    conditional: bool
    convention: str
    sizes: tuple[int, ...]
    kappa: float
    kappa_declared: bool
    clipped_rows: int
    y_bound: float
    clipped_labels: int


def is_resolved(measured: float, error: float) -> bool | None:
    """Whether a measurement stands out from its solver error; None if that error has no bound.

    Examples
    --------
    >>> is_resolved(0.2, 1e-6), is_resolved(2e9, 4e11), is_resolved(0.2, math.inf)
    (True, False, None)
    """
    return None if math.isinf(error) else bool(measured > error or error == 0)


def reported(measured: float, error: float) -> float:
    """The measurement, or 0 where the solver's error could account for all of it."""
    return 0.0 if is_resolved(measured, error) is False else measured


def verdict(measured: float, error: float, bound: float) -> str:
    """Whether the exact optima break the bound, allowing for the solver and for rounding.

    Examples
    --------
    >>> verdict(0.2, 1e-6, 0.05), verdict(0.2001, 0.001, 0.2), verdict(0.9, math.inf, 0.1)
    ('violated', 'not violated', 'exceeded, uncertified')
    """
    if measured <= bound * (1 + _ROUNDING):
        return NOT_VIOLATED
    if math.isinf(error):
        return UNCERTIFIED
    return VIOLATED if measured - error > bound * (1 + _ROUNDING) else NOT_VIOLATED
