"""Choose the model that cross-validation on the training rows finds most accurate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mtl_models.internal import is_sparse

from ..._core.progress import progress
from ..coverage import Feature
from ..learners.base import Learner
from ..records import Assumption
from ..rows.scored import Array
from . import ridge_search
from .folds import Folds
from .request import Request, Tuned

name = "accuracy"
# The proofs ask only that a tuner reads no scored row and counts its candidates, as this one does.
covers = frozenset(Feature) - {Feature.OTHER_MODEL}

_WIDTHS = (0.5, 0.125, 2.0)  # times the median squared distance
_GOOD_ENOUGH = 0.01  # an SVM that errs less leaves a ridge nothing to win


@dataclass(frozen=True)
class BestOfKind:
    """The best setting of a learner, its cross-validated scores, and how many were tried."""

    learner: Learner
    scores: Array
    tried: int


@progress("Tuning")
def tune(request: Request) -> Tuned:
    """The best setting of the request's model, or a ridge if that is allowed and is better."""
    learner, count = _most_accurate(request, shared=True)
    text = (
        f"The model is the most accurate of {count} candidates, by cross-validation on rows that "
        "it trains on. That costs a bound from other rows nothing, and one from those rows pays "
        "for it."
    )
    if request.any_kind and is_sparse(request.X):
        text += " No ridge was among them, as its centring would fill in the sparse rows."
    return Tuned(learner, count, (Assumption("enforced", text),))


@progress("Tuning the rival")
def tuned_rival(request: Request) -> Learner:
    """Learners that share no labels between tasks, tuned for accuracy on the same rows."""
    return _most_accurate(request, shared=False)[0]


def best_of_kind(
    folds: Folds, learner: Learner, further: Sequence[dict[str, Any]] = ()
) -> BestOfKind:
    """Try each width with each of the usual settings, and with the `further` ones."""
    request = folds.request
    settings = [*learner.regularisations(), *further]
    trials = []
    for at_width in learner.candidates(request.X[request.reference], _WIDTHS):
        for setting, scores in zip(settings, folds.scores(at_width.model, settings), strict=True):
            trials.append((at_width.with_parameters(**setting), scores))
    best, scores = min(trials, key=lambda trial: folds.risk(trial[1], folds.costly, soft=True))
    return BestOfKind(best, scores, len(trials))


def _most_accurate(request: Request, *, shared: bool) -> tuple[Learner, int]:
    """The best learner, and the number of candidates.

    A ridge counts once for each basis: the bounds that apply to it hold for all its weights.
    """
    folds = Folds(request)
    classifier = request.risk.classifier
    bases = []
    if request.any_kind and not request.many_classes:
        bases = ridge_search.bases(request)
    if not classifier and any(basis.landmarks is None for basis in bases):
        return ridge_search.best_ridge(folds, bases, shared=shared)[0], len(bases)

    if shared:
        best = best_of_kind(folds, request.learner)
    else:
        further = request.learner.matching_regularisations()
        best = best_of_kind(folds, request.learner.independent(), further)
    count = best.tried + len(bases)
    risk = folds.risk(best.scores, folds.costly)
    if not bases or (classifier and risk < _GOOD_ENOUGH):
        return best.learner, count

    # More bounds apply to an SVM than to a ridge, so it wins within half a standard error.
    near_tie = math.sqrt(risk / np.count_nonzero(folds.costly)) / 2 if classifier else 0.0
    ridge, ridge_scores = ridge_search.best_ridge(folds, bases, shared=shared)
    if folds.risk(ridge_scores, folds.costly) < risk - near_tie:
        return ridge, count
    return best.learner, count
