"""Choose the SVM with the least Rademacher certificate, and centre its kernel for that bound."""

import math
from typing import Any, cast

import numpy as np

from ..._core.errors import InputError
from ..._core.progress import progress
from ..coverage import Feature
from ..learners.centred_kernel import CentredKernelLearner, towards_centre
from ..learners.kernel import KernelLearner
from ..records import Assumption
from ..rows.scored import Array, Index, ramp
from ..rows.task_rows import by_task
from .accuracy import best_of_kind
from .folds import Folds, fit_each
from .request import Request, Tuned

name = "rademacher"
covers = frozenset(
    {
        Feature.CLASSES,
        Feature.BY_CLASS,
        Feature.CLASS_WEIGHTS,
        Feature.KERNEL_MODEL,
        Feature.PER_TASK,
        Feature.GAIN,
        Feature.NEW_TASK,
        Feature.CHOSEN_SHARES,
        Feature.CHOSEN_FAMILIES,
    }
)

_WIDTHS = (0.5, 4.0, 64.0)  # times the median squared distance
# Times 1 / (variance * sqrt(rows)), near which the SVM's objective trades as the bound does.
_COSTS = (0.7, 2.0)
_SLOPES = 2.0 ** np.arange(-3, 5, 0.25)
_LEAST_VARIANCE = 1e-3


@progress("Tuning")
def tune(request: Request) -> Tuned:
    """The best of some widths and costs, and what it loses in accuracy."""
    _check(request)
    X = request.X
    index = np.concatenate(request.rows)
    trials = []
    for learner in request.learner.candidates(X[request.reference], _WIDTHS):
        centres = [
            towards_centre(learner.model.kernels, X[rows], X[aside])
            for rows, aside in zip(request.rows, request.aside, strict=True)
        ]
        variances = [1 - 2 * inner.mean() + square for inner, square in centres]
        # The list of costs may depend on the rows set aside, but on no training row.
        variance_aside = max(1 - float(np.mean([square for _, square in centres])), _LEAST_VARIANCE)
        unit = 1 / (variance_aside * math.sqrt(len(index) / len(request.rows)))
        settings = [{"C": float(f"{cost * unit:.3g}")} for cost in _COSTS]
        fits = fit_each(request, learner.model, settings, index)
        for setting, svm in zip(settings, fits, strict=True):
            bound = _rough_bound(request, svm, variances)
            trials.append((bound, learner.with_parameters(**setting)))
    _, best = min(trials, key=lambda trial: trial[0])

    folds = Folds(request)
    error = folds.risk(folds.scores(best.model, [{}])[0], folds.costly)
    least_error = folds.risk(best_of_kind(folds, request.learner).scores, folds.costly)
    chosen = (
        f"The model has the least Rademacher bound of {len(trials)} candidates, which the bounds "
        "from the training rows pay for. Its kernel is centred on the rows set aside."
    )
    cost = (
        f"The cost in accuracy of tuning for the bound: a cross-validated error of {error:.4f}, "
        f"against {least_error:.4f} when tuned for accuracy."
    )
    notes = (Assumption("enforced", chosen), Assumption("checked", cost))
    return Tuned(CentredKernelLearner(best.model, best.settings), len(trials), notes)


def _check(request: Request) -> None:
    if len(cast(KernelLearner, request.learner).kernels) != 1:
        raise InputError("--tune rademacher is for an SVM with one kernel; use --tune accuracy")
    if any(len(np.unique(request.y[rows])) < 2 for rows in request.rows):
        raise InputError(
            "--tune rademacher needs both classes among the training rows of each task: split "
            "each class by itself with --fixed-class-counts"
        )


def _scores(request: Request, svm: Any, rows: Index) -> Array:
    return np.asarray(svm.decision_function(request.X[rows], tasks=request.task_ids[rows]))


def _rough_bound(request: Request, svm: Any, variances: list[float]) -> float:
    """The margin bound by traces, for each task alone and without its confidence term."""
    duals = by_task(svm.dual_coef_, request.rows)
    bounds = []
    for rows, aside, dual, variance in zip(
        request.rows, request.aside, duals, variances, strict=True
    ):
        scores = _scores(request, svm, rows)
        t = np.searchsorted(svm.tasks_, request.task_ids[rows[0]])
        squared_norm = svm.kernel_weights_[t, 0] * dual @ (scores - svm.intercept_[t])
        bias = abs(_scores(request, svm, aside).mean())
        size = math.sqrt(max(squared_norm * variance, 0)) + bias
        losses = ramp(np.outer(_SLOPES, request.y[rows] * scores)).mean(axis=1)
        bounds.append((losses + 2 * _SLOPES * size / math.sqrt(len(rows))).min())
    return float(np.mean(bounds))
