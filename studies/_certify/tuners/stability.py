"""Choose a linear model for its stability certificate, on the rows set aside alone.

Each candidate is fitted on those rows, and its bound is forecast from its losses there and the
sizes of the training sample. So no training row is read, and the choice costs no share of delta.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone

from mtl_models.internal import (
    Centres,
    LinearMultiTask,
    UnitRowClassifier,
    as_dense,
    penalty_of,
    safe_gap,
    stack_rows,
    unit_rows,
)

from ..._core.errors import InputError
from ..._data.limits import check_filling
from ..._linear.constants import Constants, model_constants, sample_kappa
from ..proofs.budget import evaluate
from ..proofs.evidence import Evidence, Missing, present
from ..proofs.families import stability, stability_pac_bayes
from ..records import Assumption
from ..rows.scored import Array, Measure, ScoredRows
from .accuracy import scaled_weights
from .request import Request, Tuned

_UNIT = 1 + 1e-12  # kappa for rows of norm 1, with room for the rounding of the division
_CURVATURES = 2.0 ** np.arange(-3, 9)  # the largest K_kk times kappa^2, from strong penalty to weak
_ALPHA = "penalty__alpha"
_COUPLINGS = (1.0, 0.1)  # on the weight of a norm, which shrinks the fit and adds no curvature
_LEVEL = 0.01  # the share of delta that the forecasts assume; it cannot affect validity


@dataclass(frozen=True)
class _Forecast:
    """A candidate, its forecast bound, and a classifier's best margin and width."""

    bound: float
    model: LinearMultiTask
    margin: float = 1.0
    width: float = 1.0


def _check(request: Request) -> None:
    model = request.model
    if not isinstance(model, LinearMultiTask):
        raise InputError(
            "--tune stability is for the linear models: name none, or one such as --model trace"
        )
    if request.balanced or getattr(model, "class_weight", None) or request.groups is not None:
        raise InputError(
            "no stability certificate covers groups, class weights, the balanced error, the AUC or "
            "rows that were chosen by class: use --tune accuracy"
        )
    constants = model_constants(model, [len(own) for own in request.rows], kappa=1)
    if constants.K is None or constants.conditional:
        raise InputError(
            "--tune stability needs a penalty that is proved to be strongly convex, such as "
            "--model trace with a beta above 0"
        )
    if not all(map(len, request.aside)):
        raise InputError(
            "--tune stability chooses on rows set aside, and some task has none: give a larger "
            "--set-aside, such as 0.3"
        )


def _centre(X: Array, y: Array) -> Array:
    """The midpoint of the means of the classes that are there."""
    return np.asarray(np.mean([X[y == label].mean(axis=0) for label in np.unique(y)], axis=0))


def _forecast(
    request: Request, model: LinearMultiTask, X: list[Array], constants: Constants
) -> _Forecast:
    y, sizes = [request.y[own] for own in request.aside], [own.shape[0] for own in X]
    tasks = np.repeat(np.arange(len(X)), sizes)
    pilot = clone(model).set_params(tol=1e-4, task_column=None)
    pilot.fit(stack_rows(X), np.concatenate(y), tasks=tasks, divisor=sizes)
    rows = ScoredRows(y, [own @ pilot.coef_[t] + pilot.intercept_[t] for t, own in enumerate(X)])
    measure = Measure.named(request.risk, request.y_range)
    slopes, means = stability.empirical_losses(rows, measure, stability.MARGINS)
    inputs = stability.sum_inputs(constants, slopes) | {"R_emp": len(X) * means}
    moment = evaluate(stability.MOMENT, **inputs, M=1, delta=_LEVEL) / len(X)
    if not request.classifier:
        return _Forecast(moment.min(), model)
    widths = stability_pac_bayes.usual_widths(constants)
    norms = [np.linalg.norm(own, axis=1) for own in X]
    errors = stability_pac_bayes.gibbs_errors(rows, norms, np.asarray(constants.K), widths)
    inputs = stability_pac_bayes.model_inputs(constants) | {"gap": 0, "G": 1, "delta": _LEVEL}
    gibbs = evaluate(stability_pac_bayes.FORMULA, R_emp=errors, width=widths, **inputs)
    margin, width = stability.MARGINS[moment.argmin()], widths[gibbs.argmin()]
    return _Forecast(min(moment.min(), gibbs.min()), model, margin, width)


def _best(request: Request, model: Any, X: list[Array], kappa: float) -> tuple[_Forecast, int]:
    """The best multiple of the model's penalty on the rows `X`, and how many were tried."""
    sizes, y_bound = [len(own) for own in request.rows], max(map(abs, request.y_range or (1,)))
    largest = np.asarray(penalty_of(model).curvature(len(sizes))).diagonal().max()
    settings = scaled_weights(model, (largest * kappa**2 / _CURVATURES).tolist())
    if _ALPHA in settings[0]:
        settings = [one | {_ALPHA: k * one[_ALPHA]} for one in settings for k in _COUPLINGS]
    found = []
    for setting in settings:
        one = clone(model).set_params(**{key: float(f"{v:.3g}") for key, v in setting.items()})
        constants = model_constants(one, sizes, kappa=kappa, y_bound=y_bound)
        found.append(_forecast(request, one, X, constants))
    return min(found, key=lambda one: one.bound), len(found)


def _on_unit_rows(chosen: _Forecast, fit: UnitRowClassifier, evidence: Evidence) -> Evidence:
    """The fit is a linear model on the mapped rows, whose map no training row has touched."""
    sizes = [len(y) for y in present(evidence.train).y]
    others = Missing("the model is tuned for stability, and that family takes this one's share")
    return replace(
        evidence,
        convex=(model_constants(fit.linear_, sizes, kappa=_UNIT), safe_gap(fit.linear_)),
        margin_and_width=(chosen.margin, chosen.width),
        fitted=others,
        distance=others,
        prior=others,
    )


def _note(what: str, count: int) -> tuple[Assumption]:
    text = (
        f"{what} The penalty has the least stability bound of {count} candidates on those rows. "
        "No training row was read for this, so it costs no share of delta; it can cost accuracy."
    )
    return (Assumption("enforced", text),)


def tune(request: Request) -> Tuned:
    """A multiple of the penalty; for a classifier also the centres, the margin and the width."""
    _check(request)
    model, X = request.model, [request.X[own] for own in request.aside]
    if not request.classifier:
        kappa = request.kappa or sample_kappa(stack_rows(X), fit_intercept=model.fit_intercept)
        best, count = _best(request, model, X, kappa or 1.0)
        return Tuned(best.model, 1, _note("The model is tuned on the rows set aside.", count))
    check_filling(request.X, "the centring of --tune stability", "use --tune accuracy")
    X = list(map(as_dense, X))
    centres = [_centre(rows, request.y[own]) for rows, own in zip(X, request.aside, strict=True)]
    X = [unit_rows(own - centre) for own, centre in zip(X, centres, strict=True)]
    best, count = _best(request, clone(model).set_params(fit_intercept=False), X, _UNIT)
    names = request.task_ids[[own[0] for own in request.rows]].tolist()
    what = (
        "Each row is centred between its task's classes and scaled to norm 1, with no intercept. "
        "The centres, the margin and the width come from the rows set aside."
    )
    chosen = UnitRowClassifier(best.model, Centres(dict(zip(names, centres, strict=True))))
    return Tuned(chosen, 1, _note(what, count), partial(_on_unit_rows, best))
