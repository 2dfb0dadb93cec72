"""Choose a linear model for its stability certificate, on the rows set aside alone.

Each candidate is fitted on those rows, and its bound is forecast from its losses there and the
sizes of the training sample. So no training row is read, and the choice costs no share of delta.
"""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from sklearn.base import clone

from mtl_models.internal import (
    Centres,
    LinearMultiTask,
    UnitRowClassifier,
    as_dense,
    penalty_of,
    stack_rows,
    unit_rows,
)

from ..._core.errors import InputError
from ..._core.progress import progress
from ..._data.limits import check_filling
from ..._linear.constants import Constants, model_constants, sample_kappa
from ..coverage import Feature
from ..learners.linear import LinearLearner
from ..learners.unit_rows import UNIT_KAPPA, UnitRowLearner
from ..proofs.budget import evaluate
from ..proofs.families import stability, stability_pac_bayes
from ..records import Assumption
from ..rows.scored import Array, ScoredRows
from .request import Request, Tuned

name = "stability"
covers = frozenset(
    {
        Feature.CLASSES,
        Feature.REGRESSION,
        Feature.LINEAR_MODEL,
        Feature.PER_TASK,
        Feature.GAIN,
        Feature.NEW_TASK,
        Feature.CHOSEN_SHARES,
        Feature.CHOSEN_FAMILIES,
    }
)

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
    sizes = [len(rows) for rows in request.rows]
    constants = model_constants(request.learner.model, sizes, kappa=1)
    if constants.K is None or constants.conditional:
        raise InputError(
            "--tune stability needs a penalty that is proved to be strongly convex, such as "
            "--model trace with a beta above 0"
        )


def _centre(X: Array, y: Array) -> Array:
    """The midpoint of the means of the classes that are there."""
    return np.asarray(np.mean([X[y == label].mean(axis=0) for label in np.unique(y)], axis=0))


def _forecast(
    request: Request, model: LinearMultiTask, X: list[Array], constants: Constants
) -> _Forecast:
    y = [request.y[index] for index in request.aside]
    sizes = [task_X.shape[0] for task_X in X]
    tasks = np.repeat(np.arange(len(X)), sizes)
    pilot = clone(model).set_params(tol=1e-4, task_column=None)
    pilot.fit(stack_rows(X), np.concatenate(y), tasks=tasks, divisor=sizes)
    rows = ScoredRows(
        y, [task_X @ pilot.coef_[t] + pilot.intercept_[t] for t, task_X in enumerate(X)]
    )
    slopes, means = stability.empirical_losses(rows, request.risk, stability.MARGINS)
    inputs = stability.sum_inputs(constants, slopes) | {"R_emp": len(X) * means}
    moment = evaluate(stability.MOMENT, **inputs, M=1, delta=_LEVEL) / len(X)
    if not request.risk.classifier:
        return _Forecast(moment.min(), model)
    widths = stability_pac_bayes.usual_widths(constants)
    norms = [np.linalg.norm(task_X, axis=1) for task_X in X]
    errors = stability_pac_bayes.gibbs_errors(rows, norms, np.asarray(constants.K), widths)
    inputs = stability_pac_bayes.model_inputs(constants) | {"gap": 0, "G": 1, "delta": _LEVEL}
    gibbs = evaluate(stability_pac_bayes.FORMULA, R_emp=errors, width=widths, **inputs)
    margin = stability.MARGINS[moment.argmin()]
    width = widths[gibbs.argmin()]
    return _Forecast(min(moment.min(), gibbs.min()), model, margin, width)


def _best(
    request: Request, learner: LinearLearner, X: list[Array], kappa: float
) -> tuple[_Forecast, int]:
    """The best multiple of the model's penalty on the rows `X`, and how many were tried."""
    sizes = [len(rows) for rows in request.rows]
    largest = np.asarray(penalty_of(learner.model).curvature(len(sizes))).diagonal().max()
    settings = learner.regularisations((largest * kappa**2 / _CURVATURES).tolist())
    if _ALPHA in settings[0]:
        settings = [
            setting | {_ALPHA: k * setting[_ALPHA]} for setting in settings for k in _COUPLINGS
        ]
    forecasts = []
    for setting in settings:
        rounded = {key: float(f"{value:.3g}") for key, value in setting.items()}
        model = learner.with_parameters(**rounded).model
        constants = model_constants(model, sizes, kappa=kappa, y_bound=request.data.largest_label)
        forecasts.append(_forecast(request, model, X, constants))
    return min(forecasts, key=lambda forecast: forecast.bound), len(forecasts)


def _note(what: str, count: int) -> tuple[Assumption]:
    text = (
        f"{what} The penalty has the least stability bound of {count} candidates on those rows. "
        "No training row was read for this, so it costs no share of delta; it can cost accuracy."
    )
    return (Assumption("enforced", text),)


@progress("Tuning")
def tune(request: Request) -> Tuned:
    """A multiple of the penalty; for a classifier also the centres, the margin and the width."""
    _check(request)
    learner = cast(LinearLearner, request.learner)
    X = [request.X[rows] for rows in request.aside]
    if not request.risk.classifier:
        kappa = request.features.kappa
        if kappa is None:
            kappa = sample_kappa(stack_rows(X), fit_intercept=learner.model.fit_intercept) or 1.0
        best, count = _best(request, learner, X, kappa)
        note = _note("The model is tuned on the rows set aside.", count)
        return Tuned(replace(learner, model=best.model), 1, note)

    check_filling(request.X, "the centring of --tune stability", "use --tune accuracy")
    X = list(map(as_dense, X))
    centres = [_centre(x, request.y[rows]) for x, rows in zip(X, request.aside, strict=True)]
    X = [unit_rows(x - centre) for x, centre in zip(X, centres, strict=True)]
    best, count = _best(request, learner.with_parameters(fit_intercept=False), X, UNIT_KAPPA)
    points = dict(zip(request.data.names(request.rows), centres, strict=True))
    chosen = UnitRowLearner(
        UnitRowClassifier(best.model, Centres(points)),
        learner.settings,
        margin_and_width=(best.margin, best.width),
    )
    what = (
        "Each row is centred between its task's classes and scaled to norm 1, with no intercept. "
        "The centres, the margin and the width come from the rows set aside."
    )
    return Tuned(chosen, 1, _note(what, count))
