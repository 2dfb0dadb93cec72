"""Training on the rows that are not held out, and reading what the certificates need."""

import math
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np
from sklearn.base import is_classifier

from mtl_models import MultiTaskSVC, losses
from mtl_models.internal import (
    LinearMultiTask,
    block_norms,
    block_products,
    parse_kernels,
    safe_gap,
    svm_distance,
    with_column,
)
from mtl_models.kernels import check_gram_memory, gram_matrices
from rademacher import Features
from rademacher.internal import GramEmbedding, as_grams

from ..._linear.constants import model_constants
from ..predictor import CertifiedModel
from ..proofs.evidence import Evidence, Fitted, Missing, Prior, present
from ..proofs.penalty_class import own_class
from ..protocols.preparation import Prepared
from ..rows.scored import Array
from .trainer import Rows, by_task, is_ours

_DELETION_TOL = 1e-8  # the distance to the optimum is about the root of the tolerance


def _weights(model: LinearMultiTask) -> Array:
    return np.column_stack([model.coef_, model.intercept_])


def _expansion(predictor: CertifiedModel, rows: Rows, train: Rows) -> tuple[list[Array], Array]:
    """Per task, the (M, N_t) expansion of w_tm over `train` and the bias, of a fit on `rows`.

    A task of one class has w = 0, and its class as the bias.
    """
    model, constants = predictor.estimator, predictor._constants or {}
    names = cast(Array, predictor._tasks).tolist()
    found = [np.zeros((len(parse_kernels(model.kernels)), len(whole))) for whole in train]
    biases = np.array([constants.get(name, 0.0) for name in names])
    if learning := [t for t, name in enumerate(names) if name not in constants]:
        duals = by_task(model.dual_coef_, [rows[t] for t in learning])
        for t, weights, own in zip(learning, model.kernel_weights_, duals, strict=True):
            found[t][:, np.searchsorted(train[t], rows[t])] = np.outer(weights, own)
        biases[learning] = model.intercept_
    return found, biases


def _learned_prior(
    model: Any, predictor: CertifiedModel, fitted: Fitted, data: Prepared
) -> Prior | Missing:
    if any(len(np.unique(data.trainer.y[rows])) < 2 for rows in data.first):
        return Missing("half of some task's rows hold only one class")
    early = data.trainer.fit(model, data.first, aside=data.aside)
    parts = zip(data.train, data.first, strict=True)
    others = [np.flatnonzero(~np.isin(whole, first)) for whole, first in parts]
    if isinstance(model, LinearMultiTask):
        centre, weights = _weights(early.estimator), _weights(predictor.estimator)
        squares, inner = ((centre * w).sum(axis=1)[:, None] for w in (centre, weights))
        return Prior(others, np.sqrt(squares), inner, None)
    grams = cast(GramEmbedding, fitted.embedding).grams
    late = _expansion(predictor, data.train, data.train)[0]
    first, biases = _expansion(early, data.first, data.train)
    return Prior(others, block_norms(grams, first), block_products(grams, first, late), biases)


def _why_no_deletion(model: Any) -> str | None:
    if not isinstance(model, MultiTaskSVC):
        return "among the kernel models, the distance to a unique optimum is known for MultiTaskSVC"
    if len(parse_kernels(model.kernels)) > 1:
        return "it fails for learned kernel weights at s < 2, and is not established at s >= 2"
    if model.s in (1, math.inf):
        return "at s = 1 and s = inf the optimum need not be unique"
    if model.class_weight is not None:
        return "the distance to the optimum is known for equal class weights only"
    return None


def _mapped(predictor: CertifiedModel, data: Prepared) -> list[Array]:
    return [predictor._features(data.trainer.tasks.features[own])[0] for own in data.train]


def _of_kernel_model(predictor: CertifiedModel, data: Prepared, known: Evidence) -> Evidence:
    model, train = predictor.estimator, present(known.train)
    stacks = [gram_matrices(model.kernels, X) for X in _mapped(predictor, data)]
    grams = as_grams(stacks, validate=False)
    expansion, biases = _expansion(predictor, data.train, data.train)
    fitted = Fitted(
        train,
        block_norms(grams, expansion),
        biases if is_classifier(model) else None,
        GramEmbedding(grams),
        r=float(getattr(model, "r", 2)),
    )
    if reason := _why_no_deletion(model):
        return replace(known, fitted=fitted, distance=Missing(reason))
    if predictor._constants:
        # One class has no unique optimum. The family keeps its share, since the labels led here.
        return replace(known, fitted=fitted, distance=lambda: math.inf)
    duals, costs = by_task(model.dual_coef_, data.train), np.full(len(grams), float(model.C))
    problem = {"scales": model.kernel_weights_[:, 0], "C": costs, "s": model.s}
    problem |= {"norms": fitted.norms[:, 0], "biases": fitted.biases}
    distance = partial(svm_distance, grams, train.y, train.predictions, duals, **problem)
    return replace(known, fitted=fitted, distance=distance)


def _of_linear_model(predictor: CertifiedModel, data: Prepared, known: Evidence) -> Evidence:
    model, mapped = predictor.estimator, _mapped(predictor, data)
    features = [with_column(X, np.ones(X.shape[0])) if model.fit_intercept else X for X in mapped]
    norms = np.linalg.norm(_weights(model), axis=1, keepdims=True)
    fitted = Fitted(present(known.train), norms, None, Features(features), own=own_class(model))
    known = replace(known, fitted=fitted)
    if known.class_weighted:
        missing = Missing(
            "it is worked out for rows of equal weight, and the model has class weights"
        )
        return replace(known, convex=missing, distance=missing)
    sizes, kappa = [len(rows) for rows in data.train], predictor._features.kappa or math.inf
    constants = model_constants(model, sizes, kappa=kappa, y_bound=data.trainer.y_bound)
    if constants.K is None or constants.conditional:
        declared = "the curvature of a CustomPenalty is declared, not proved"
        missing = Missing("the penalty is not strongly convex" if constants.K is None else declared)
        return replace(known, convex=missing, distance=missing)
    known = replace(known, convex=(constants, safe_gap(model)))
    if not isinstance(constants.loss, losses.Hinge):
        return replace(known, distance=Missing("it needs the hinge loss"))
    return replace(known, distance=constants.prediction_errors(safe_gap(model)).max)


def train(model: Any, data: Prepared, known: Evidence) -> tuple[CertifiedModel, Evidence]:
    """The predictor of the hold-out protocol, and what is `known` with its evidence added."""
    trainer = data.trainer
    opened = is_ours(model) and trainer.classes is None
    kernel = opened and not isinstance(model, LinearMultiTask)
    if kernel:
        check_gram_memory(map(len, data.train), len(parse_kernels(model.kernels)))
    aim = _DELETION_TOL if kernel and _why_no_deletion(model) is None else None
    predictor = trainer.fit(model, data.train, aside=data.aside, aim=aim)
    known = replace(
        known,
        train=trainer.sample(predictor, data.train),
        held=known.held if data.held is None else trainer.sample(predictor, data.held),
        class_weighted=getattr(model, "class_weight", None) is not None,
    )
    if data.held is not None:
        predictor = replace(predictor, holdout_rows=np.concatenate(data.held))
    if opened:
        known = (_of_kernel_model if kernel else _of_linear_model)(predictor, data, known)
        prior = partial(_learned_prior, model, predictor, present(known.fitted), data)
        known = replace(known, prior=prior)
    return predictor, known
