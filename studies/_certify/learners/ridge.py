"""The shared ridge of `mtl_models`."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mtl_models.internal import NO_PENALTY, BasisRidge, as_dense, replaced_member, with_ones
from rademacher import Features

from ..predictor import CertifiedModel
from ..proofs.evidence import Evidence, Fitted, Missing, present
from ..proofs.family import training_bounds_apply
from .base import Learner, TrainingRows


@dataclass(frozen=True)
class RidgeLearner(Learner):
    """A linear model in a basis. `tuned` says that the basis comes from the rows set aside."""

    tuned: bool = False

    learns_from_one_class = True

    @staticmethod
    def accepts(model: Any) -> bool:
        return isinstance(model, BasisRidge) and replaced_member(model) is None

    def independent(self) -> Learner:
        return self.with_parameters(shared=None, offset=NO_PENALTY)

    def evidence(self, predictor: CertifiedModel, rows: TrainingRows, known: Evidence) -> Evidence:
        ridge = predictor.estimator
        if not training_bounds_apply(known.features) or len(ridge.tasks_) < len(rows.train):
            return known
        if self.model.basis is not None and not self.tuned:
            reason = "the ridge's basis may have been made from the training rows"
            return replace(known, fitted=Missing(reason))
        features = [with_ones(ridge.basis_(as_dense(X))) for X in rows.mapped(predictor)]
        order = np.searchsorted(ridge.tasks_, rows.data.names(rows.train))
        norms = np.hypot(np.linalg.norm(ridge.coef_, axis=1), ridge.intercept_)[order, None]
        fitted = Fitted(present(known.train), norms, None, Features(features))
        if not self.tuned:
            return replace(known, fitted=fitted)
        unproved = Missing(
            "tuning chose a ridge, for whose basis and penalty it is not worked out; name a model "
            "such as --model trace to get it"
        )
        return replace(known, fitted=fitted, convex=unproved)

    @staticmethod
    def saved_function(fitted: Any) -> dict[str, Any]:
        basis = fitted.basis_
        arrays = {
            "centre": basis.centre,
            "scale": basis.scale,
            "coef": fitted.coef_,
            "intercept": fitted.intercept_,
        }
        if basis.landmarks is None:
            return {"kind": "scaled", **arrays}
        landmarks = {"landmarks": basis.landmarks, "projection": basis.projection}
        return {"kind": "landmarks", **arrays, **landmarks}


LEARNER = RidgeLearner
