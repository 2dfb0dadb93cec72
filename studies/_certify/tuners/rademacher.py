"""Choose the SVM with the least Rademacher certificate, and centre its kernel for that bound.

Centring changes no prediction of a model with a free bias. It shortens the rows in the kernel's
space, and the complexity shrinks with them.
"""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone

from mtl_models.internal import KernelEstimator, parse_kernels
from mtl_models.kernels import gram_matrices
from rademacher.internal import GramEmbedding, as_grams

from ..._core.errors import InputError
from ..proofs.evidence import Evidence, Missing, present
from ..records import Assumption
from ..rows.scored import Array, Index, ramp
from .accuracy import at_widths, best_of_kind
from .folds import Folds, fit_each
from .request import Request, Tuned

_WIDTHS = (0.5, 4.0, 64.0)  # times the median squared distance
# Times 1 / (variance * sqrt(rows)), near which the SVM's objective trades as the bound does.
_COSTS = (0.7, 2.0)
_SLOPES = 2.0 ** np.arange(-3, 5, 0.25)


def _check(request: Request) -> None:
    model = request.model
    kernel = isinstance(model, KernelEstimator) and len(parse_kernels(model.kernels)) == 1
    if not kernel or request.many_classes or request.risk not in ("error", "balanced-error"):
        raise InputError(
            "--tune rademacher is for the error of an SVM with one kernel, on two classes in each "
            "task; use --tune accuracy"
        )
    if np.isin(request.reference, np.concatenate(request.rows)).any():
        raise InputError(
            "--tune rademacher centres the kernel on rows that do not train, and only the "
            "hold-out protocol sets such rows aside: use that, or --tune accuracy"
        )
    if not all(map(len, request.aside)):
        raise InputError(
            "--tune rademacher centres the kernel on rows set aside: give --set-aside 0.1"
        )
    if any(len(np.unique(request.y[own])) < 2 for own in request.rows):
        raise InputError(
            "--tune rademacher needs both classes among the training rows of each task: split "
            "each class by itself with --fixed-class-counts"
        )


def _to_centre(request: Request, kernels: Any, own: Index, aside: Index) -> tuple[Array, float]:
    """The inner products of the rows with the centre, and its squared norm."""
    means = gram_matrices(kernels, request.X[np.append(own, aside)], request.X[aside])[0].mean(1)
    return means[: len(own)], float(means[len(own) :].mean())


def _scores(request: Request, svm: Any, rows: Index) -> Array:
    return np.asarray(svm.decision_function(request.X[rows], tasks=request.task_ids[rows]))


def _rough_bound(request: Request, svm: Any, variances: list[float]) -> float:
    """The margin bound by traces, for each task alone and without its confidence term."""
    duals = np.split(svm.dual_coef_, np.cumsum([len(own) for own in request.rows])[:-1])
    found = []
    for own, aside, dual, variance in zip(
        request.rows, request.aside, duals, variances, strict=True
    ):
        scores, t = (
            _scores(request, svm, own),
            np.searchsorted(svm.tasks_, request.task_ids[own[0]]),
        )
        square = svm.kernel_weights_[t, 0] * dual @ (scores - svm.intercept_[t])
        size = math.sqrt(max(square * variance, 0)) + abs(_scores(request, svm, aside).mean())
        losses = ramp(np.outer(_SLOPES, request.y[own] * scores)).mean(axis=1)
        found.append((losses + 2 * _SLOPES * size / math.sqrt(len(own))).min())
    return float(np.mean(found))


def centred(request: Request, svm: Any, evidence: Evidence) -> Evidence:
    """The same predictor, written in each task's kernel about the mean of its rows set aside."""
    fitted, grams, biases = present(evidence.fitted), [], []
    for own, aside in zip(request.rows, request.aside, strict=True):
        inner, square = _to_centre(request, svm.kernels_, own, aside)
        gram = gram_matrices(svm.kernels_, request.X[own])
        gram -= np.add.outer(inner, inner) - square
        grams.append(gram)
        biases.append(_scores(request, svm, aside).mean())
    embedding = GramEmbedding(as_grams(grams, validate=False))
    return replace(
        evidence,
        fitted=replace(fitted, embedding=embedding, biases=np.array(biases)),
        prior=Missing("its prior is trained without the centring of the kernel"),
    )


def tune(request: Request) -> Tuned:
    """The best of some widths and costs, and what it loses in accuracy."""
    _check(request)
    index, found = np.concatenate(request.rows), []
    for model in at_widths(request, request.model, _WIDTHS):
        parts = zip(request.rows, request.aside, strict=True)
        centres = [_to_centre(request, model.kernels, own, aside) for own, aside in parts]
        variances = [1 - 2 * inner.mean() + square for inner, square in centres]
        # The list of costs may depend on the rows set aside, but on no training row.
        spread = 1 - np.mean([square for _, square in centres])
        unit = 1 / (max(spread, 1e-3) * math.sqrt(len(index) / len(request.rows)))
        settings = [{"C": float(f"{cost * unit:.3g}")} for cost in _COSTS]
        for setting, svm in zip(settings, fit_each(request, model, settings, index), strict=True):
            found.append(
                (_rough_bound(request, svm, variances), clone(model).set_params(**setting))
            )
    best, folds = min(found, key=lambda pair: pair[0])[1], Folds(request)
    own = folds.risk(folds.scores(best, [{}])[0], folds.costly)
    other = folds.risk(best_of_kind(folds, request.model)[1], folds.costly)
    chosen = (
        f"The model has the least Rademacher bound of {len(found)} candidates, which the bounds "
        "from the training rows pay for. Its kernel is centred on the rows set aside."
    )
    cost = (
        f"The cost in accuracy of tuning for the bound: a cross-validated error of {own:.4f}, "
        f"against {other:.4f} when tuned for accuracy."
    )
    notes = (Assumption("enforced", chosen), Assumption("checked", cost))
    return Tuned(best, len(found), notes, partial(centred, request))
