"""Choose the model that cross-validation on the training rows finds most accurate."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone

import mtl_models
from mtl_models import minmax
from mtl_models.internal import (
    BasisRidge,
    KernelEstimator,
    LinearMultiTask,
    is_sparse,
    parse_kernels,
    penalty_of,
)
from mtl_models.kernels import Gaussian, resolve

from ..records import Assumption
from ..rows.scored import Array
from . import ridge_search
from .folds import Folds
from .request import Request, Tuned

_WIDTHS = (0.5, 0.125, 2.0)  # times the median squared distance
_COSTS = (0.3, 3.0, 30.0)
_FACTORS = (10.0, 1.0, 0.1, 0.01, 0.001)  # on the weights of a penalty
_WEIGHTS = ("alpha", "beta", "gamma", "a", "b")
_NEAR = 2.0  # a setting within this factor of the usual ones needs no trial of its own
_GOOD_ENOUGH = 0.01  # an SVM that errs less leaves a ridge nothing to win


def at_widths(request: Request, model: Any, factors: tuple[float, ...]) -> list[Any]:
    """Copies of `model` with its median widths multiplied. Other kernels stay as they are."""
    kernels = parse_kernels(model.kernels) if isinstance(model, KernelEstimator) else ()
    if not any(kernel.data_dependent for kernel in kernels):
        return [model]
    (median,) = resolve("gaussian:median", request.X[request.reference])
    scaled = [Gaussian(factor * median.get_params()["width"]) for factor in factors]
    return [
        clone(model).set_params(kernels=tuple(wide if k.data_dependent else k for k in kernels))
        for wide in scaled
    ]


def scaled_weights(model: Any, factors: Sequence[float] = _FACTORS) -> list[dict[str, Any]]:
    """Multiples of the weights of the penalty, or an SVM's costs; the strongest first."""
    if isinstance(model, LinearMultiTask):
        penalty, prefix = penalty_of(model), "penalty__"
    elif hasattr(model, "C"):
        return [{"C": C} for C in _COSTS]
    else:
        penalty, prefix = model, ""
    weights = {name: value for name, value in penalty.get_params().items() if name in _WEIGHTS}
    scaled = [{prefix + name: k * value for name, value in weights.items()} for k in factors]
    return scaled if weights else [{}]


def _independent(model: Any) -> Any:
    """The model of the same kind whose tasks share no labels."""
    if isinstance(model, LinearMultiTask):
        return clone(model).set_params(penalty=mtl_models.MeanRegularised(a=0, b=0.1))
    if not hasattr(model, "class_weight"):
        r = getattr(model.feasible_set, "r", 2.0)
        return clone(model).set_params(feasible_set=minmax.Independent(r))
    several = len(parse_kernels(model.kernels)) > 1
    kind = mtl_models.IndependentMKL if several else mtl_models.MultiTaskSVC
    return kind(model.kernels, class_weight=model.class_weight)


def _matching(model: Any, rival: Any) -> list[dict[str, Any]]:
    """Settings that regularise `rival` as `model` may be, where its usual ones do not reach.

    Without them a model that shares nothing could show a gain, from its better setting alone.
    """
    if isinstance(model, LinearMultiTask):
        name = "penalty__b"
        own = [min(filter(None, one.values()), default=0) for one in scaled_weights(model)]
    elif hasattr(model, "C"):
        name, own = "C", [model.C]
    else:
        return []
    usual = [setting[name] for setting in scaled_weights(rival)]
    return [{name: v} for v in own if v and not min(usual) / _NEAR < v < max(usual) * _NEAR]


def best_of_kind(
    folds: Folds, model: Any, further: Sequence[dict[str, Any]] = ()
) -> tuple[Any, Array, int]:
    """The best setting of `model`, its cross-validated scores, and how many were tried."""
    settings, found = [*scaled_weights(model), *further], []
    for wide in at_widths(folds.request, model, _WIDTHS):
        for setting, scores in zip(settings, folds.scores(wide, settings), strict=True):
            found.append((clone(wide).set_params(**setting), scores))
    best, scores = min(found, key=lambda pair: folds.risk(pair[1], folds.costly, soft=True))
    return best, scores, len(found)


def _best_ridge(folds: Folds, bases: list[Any], *, shared: bool) -> tuple[BasisRidge, Array]:
    found = [ridge_search.search(folds, basis, shared=shared) for basis in bases]
    return min(found, key=lambda pair: folds.risk(pair[1], soft=True))


def tune(request: Request, *, shared: bool = True) -> Tuned:
    """The best setting of the request's model, or a ridge if that may take its place and is better.

    A ridge counts once for each basis: the bounds that apply to it hold for all its weights.
    """
    folds, model = Folds(request), request.model if shared else _independent(request.model)
    bases = ridge_search.bases(request) if request.any_kind and not request.many_classes else []
    linear = any(basis.landmarks is None for basis in bases)
    if linear and not request.classifier:
        (model, scores), count = _best_ridge(folds, bases, shared=shared), 0
    else:
        further = () if shared else _matching(request.model, model)
        model, scores, count = best_of_kind(folds, model, further)
        risk = folds.risk(scores, folds.costly)
        if bases and not (request.classifier and risk < _GOOD_ENOUGH):
            ridge, theirs = _best_ridge(folds, bases, shared=shared)
            # More bounds apply to the model that was asked for, so it wins a near tie.
            tie = request.classifier * math.sqrt(risk / np.count_nonzero(folds.costly)) / 2
            if folds.risk(theirs, folds.costly) < risk - tie:
                model, scores = ridge, theirs
    count += len(bases)
    text = (
        f"The {'model' if shared else 'rival'} is the most accurate of {count} candidates, by "
        "cross-validation on rows that it trains on."
    )
    if shared:
        text += " That costs a bound from other rows nothing, and one from those rows pays for it."
    if request.any_kind and is_sparse(request.X):
        text += " No ridge was among them, as its centring would fill in the sparse rows."
    notes = (Assumption("enforced", text),)
    if isinstance(model, BasisRidge):
        return Tuned(model, count, notes, partial(ridge_search.linear_evidence, request))
    return Tuned(model, count, notes)
