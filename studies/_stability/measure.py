"""One measurement of a model's stability, set against its bounds."""

import math
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from mtl_models import losses, penalties
from mtl_models.internal import LinearMultiTask, Refitter, penalty_of
from rademacher.checks import check_count

from .._core.errors import InputError
from .._core.parallel import Workers
from .._core.result import plain
from .._linear.constants import Constants, model_constants
from .._linear.points import ExampleDomain, worst_points
from .._linear.printed import printed_bounds
from .forecast import Removal
from .outcome import UNDER_REFIT, VIOLATED, Check, Witness, is_resolved, reported, verdict
from .sample import ClippedSample
from .search import Refit, refit, search
from .upper_end import upper_end

# Below this much work, starting processes takes longer than they save.
_WORTH_PROCESSES_SECONDS = 12.0


@dataclass(frozen=True)
class SearchSettings:
    """How to search, and where."""

    convention: str
    search: str
    refits: int
    seed: int
    jobs: int | None
    scheduler: str | None

    def __post_init__(self) -> None:
        if self.convention not in ("keep", "refit", "replace"):
            raise InputError(
                f"convention must be 'keep', 'refit' or 'replace', not {self.convention!r}"
            )
        if self.search not in ("auto", "exhaustive", "heuristic"):
            raise InputError(f"search must be auto, exhaustive or heuristic, not {self.search!r}")
        check_count("refits", self.refits)
        check_count("seed", self.seed, least=0)

    def workers(self, refits: int, refit_once: Callable[[], object]) -> Workers:
        """Where to run so many refits. Unless the user chose, one is timed to decide."""
        if self.jobs is not None or self.scheduler is not None:
            return Workers(self.jobs, self.scheduler)
        start = time.perf_counter()
        refit_once()
        slow = refits * (time.perf_counter() - start) > _WORTH_PROCESSES_SECONDS
        return Workers(None if slow else 1)

    def options(self, model: LinearMultiTask) -> dict[str, Any]:
        """What the result depends on, as plain values."""
        penalty, loss = penalty_of(model), losses.get(model.loss)
        settings = penalty.get_params() | loss.get_params()
        settings.pop("expression", None)
        return {
            "model": type(penalty).__name__,
            "settings": {key: plain(np.asarray(value)) for key, value in settings.items()},
            "loss": loss.name,
            "fit_intercept": bool(model.fit_intercept),
            "convention": self.convention,
            "search": self.search,
            "refits": self.refits,
        }


@dataclass(frozen=True)
class Measurement:
    """The largest change found, in `best`, with its certified `error` and the bounds on it."""

    refitter: Refitter
    constants: Constants
    best: Refit
    error: float
    refits: int
    exhaustive: bool
    checks: tuple[Check, ...]
    upper: float | None

    @property
    def value(self) -> float:
        """The change to report."""
        return reported(self.best.value, self.error)

    @property
    def resolved(self) -> bool | None:
        """Whether the change exceeds `error`; None if that has no bound."""
        return is_resolved(self.best.value, self.error)

    @property
    def upper_at_sample(self) -> float | None:
        """`upper` with the solver's error, or the proved coefficient where that is less."""
        if self.upper is None or math.isinf(self.error):
            return None
        upper, proved = self.upper + self.error, self.bound(printed=False)
        return proved if proved is not None and self.value <= proved < upper else upper

    def bound(self, *, printed: bool) -> float | None:
        """The printed or the proved coefficient, if there is one."""
        checks = (check for check in self.checks if check.quantity == "coefficient")
        return next((c.bound for c in checks if (c.kind == "printed") == printed), None)

    def witness(self, sample: ClippedSample, source_rows: NDArray[np.intp]) -> Witness:
        """What attains `best`, with `source_rows` as the origin of each row of the tasks."""
        refitter, best = self.refitter, self.best
        points, labels, changes = worst_points(refitter.loss, sample.ball, refitter.full.W, best.W)
        members = sample.members()
        rows = sample.rows[[member[j] for member, j in zip(members, best.removed, strict=True)]]
        return Witness(
            removed=best.removed,
            rows=tuple(rows.tolist()),
            source_rows=tuple(source_rows[rows].tolist()),
            test_points=tuple(map(tuple, points.tolist())),
            withheld=True,
            test_labels=tuple(labels.tolist()),
            changes=tuple(changes.tolist()),
        )


def _violated_under_keep(
    refitter: Refitter, ball: ExampleDomain, constants: Constants, removed: Removal, bound: float
) -> bool:
    """Whether this removal breaks the bound in the paper's own convention too."""
    kept, full = refit((replace(refitter, convention="keep"), ball), removed), refitter.full
    error = constants.solver_error((full.W, full.gap), (kept.W, kept.gap))
    return verdict(kept.value, error, bound) == VIOLATED


def _checks(
    penalty: penalties.Penalty,
    refitter: Refitter,
    sample: ClippedSample,
    constants: Constants,
    best: Refit,
    error: float,
) -> Iterator[Check]:
    full, loss, y_bound = refitter.full, refitter.loss, constants.y_bound
    reaches = sample.ball.reach(full.W)
    largest = loss.maximum(reach=float(reaches.max()), y_bound=y_bound)
    shift = float(constants.prediction_errors(full.gap).max())
    loss_error = shift * loss.sigma(reach=float(reaches.max()) + shift, y_bound=y_bound)
    refitted, (theorem, tau) = (
        refitter.convention == "refit",
        constants.uniform(refitter.convention),
    )
    proved = "proved given K" if constants.conditional else "proved"
    radius = "_squared_trace" if isinstance(penalty, penalties.SquaredTraceNorm) else ""
    for quantity, printed, own_id, own, value, slack in zip(
        ("coefficient", "loss"),
        printed_bounds(penalty, constants),
        (theorem, f"mtlbounds.radius{radius}"),
        (tau, constants.M),
        (reported(best.value, error), reported(largest, loss_error)),
        (error, loss_error),
        strict=True,
    ):
        if own is not None and math.isfinite(own):
            outcome = verdict(value, slack, own)
            yield Check(quantity, proved, own_id, "proved", own, value, slack, outcome)
        if printed is not None and printed.value is not None:
            outcome = verdict(value, slack, printed.value)
            if (
                (outcome, quantity) == (VIOLATED, "coefficient")
                and refitted
                and not _violated_under_keep(
                    refitter, sample.ball, constants, best.removed, printed.value
                )
            ):
                outcome = UNDER_REFIT
            claim = printed.id, printed.status, printed.value
            yield Check(quantity, "printed", *claim, value, slack, outcome)


def measure(sample: ClippedSample, model: LinearMultiTask, plan: SearchSettings) -> Measurement:
    """Fit, search, and check the coefficient and the largest loss."""

    def workers(refits: int) -> Workers:
        first_rows = (0,) * len(refitter.sizes)
        return plan.workers(refits, lambda: refit((refitter, sample.ball), first_rows))

    with threadpool_limits(1):  # as in the workers, so that sums are taken in one order
        refitter = Refitter.fit(model, sample.X, sample.y, sample.task_ids, plan.convention)
        constants = model_constants(
            model, refitter.sizes.tolist(), kappa=sample.kappa, y_bound=sample.ball.y_bound
        )
        upper = upper_end(refitter, sample.ball, constants)
        trials, exhaustive = search(
            refitter,
            sample.ball,
            constants.K,
            upper,
            method=plan.search,
            refits=plan.refits,
            seed=plan.seed,
            workers=workers,
        )
    best, full = trials[0], refitter.full
    loose = sum(not trial.gap <= model.tol * trial.objective for trial in trials)
    loose += not full.within(model.tol)
    if loose:
        warnings.warn(
            f"{loose} of {len(trials) + 1} fits did not converge to tol={model.tol:g}"
            + ("; the solver error allows for that" if constants.K is not None else ""),
            ConvergenceWarning,
            stacklevel=4,
        )
    error = constants.solver_error((full.W, full.gap), (best.W, best.gap))
    checks = _checks(penalty_of(model), refitter, sample, constants, best, error)
    end = None if upper is None else upper.value
    return Measurement(
        refitter, constants, best, error, len(trials), exhaustive, tuple(checks), end
    )
