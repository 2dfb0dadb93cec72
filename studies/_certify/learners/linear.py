"""The linear models of `mtl_models`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mtl_models import MeanRegularised, losses
from mtl_models.internal import LinearMultiTask, penalty_of, replaced_member, safe_gap, with_column
from rademacher import Features

from ..._linear.constants import model_constants, sample_kappa
from ..coverage import Feature
from ..plan import ModelTraits
from ..predictor import CertifiedModel, FeatureMap
from ..proofs.evidence import Evidence, Fitted, Missing, Prior, present
from ..proofs.family import training_bounds_apply
from ..proofs.penalty_class import own_class
from ..rows.scored import Array, Index
from .base import Learner, TrainingRows
from .opened import FACTORS, OpenedLearner, beyond_the_usual, scaled_weights


class LinearLearner(OpenedLearner):
    """A convex loss and a penalty on the weights of all tasks, on rows clipped to norm kappa."""

    kind = Feature.LINEAR_MODEL
    learns_from_one_class = True

    @staticmethod
    def accepts(model: Any) -> bool:
        """A part that replaces some code may do anything, so the proofs do not know it."""
        if not isinstance(model, LinearMultiTask):
            return False
        parts = (model, penalty_of(model), losses.get(model.loss))
        return all(replaced_member(part) is None for part in parts)

    @property
    def traits(self) -> ModelTraits:
        traits = super().traits
        if self.settings.kappa is None:
            traits = replace(traits, fitted_aside=(*traits.fitted_aside, "kappa"))
        is_square = isinstance(losses.get(self.model.loss), losses.Square)
        if Feature.REGRESSION in traits.features and not is_square:
            traits = replace(traits, usual_risk="mae")
        return traits

    def feature_map(self, reference: Array) -> FeatureMap:
        scaling = self.scaling(reference)
        intercept = bool(self.model.fit_intercept)
        kappa = self.settings.kappa
        if kappa is None:
            kappa = sample_kappa(scaling(reference)[0], fit_intercept=intercept) or 1.0
        return replace(scaling, kappa=kappa, intercept=intercept)

    def evidence(self, predictor: CertifiedModel, rows: TrainingRows, known: Evidence) -> Evidence:
        if not training_bounds_apply(known.features):
            return known
        model = predictor.estimator
        features = rows.mapped(predictor)
        if model.fit_intercept:
            features = [with_column(X, np.ones(X.shape[0])) for X in features]
        norms = np.linalg.norm(_weights(model), axis=1, keepdims=True)
        fitted = Fitted(
            present(known.train), norms, None, Features(features), penalty_class=own_class(model)
        )
        known = replace(known, fitted=fitted, prior=self.prior(predictor, fitted, rows))
        if self.class_weighted:
            return known  # no family that needs the optimum covers class weights

        constants = model_constants(
            model,
            [len(index) for index in rows.train],
            kappa=predictor._features.kappa or math.inf,
            y_bound=rows.data.largest_label,
        )
        if constants.K is None:
            missing = Missing("the penalty is not strongly convex")
            return replace(known, convex=missing, distance=missing)
        if constants.conditional:
            missing = Missing("the curvature of a CustomPenalty is declared, not proved")
            return replace(known, convex=missing, distance=missing)
        gap = safe_gap(model)
        known = replace(known, convex=(constants, gap))
        if not isinstance(constants.loss, losses.Hinge):
            return replace(known, distance=Missing("it needs the hinge loss"))
        return replace(known, distance=float(constants.prediction_errors(gap).max()))

    def _prior_from(
        self,
        early: CertifiedModel,
        predictor: CertifiedModel,
        fitted: Fitted,
        rows: TrainingRows,
        later_rows: list[Index],
    ) -> Prior:
        centre = _weights(early.estimator)
        norms = np.linalg.norm(centre, axis=1, keepdims=True)
        inner = (centre * _weights(predictor.estimator)).sum(axis=1, keepdims=True)
        return Prior(later_rows, norms, inner, None)

    @staticmethod
    def saved_function(fitted: Any) -> dict[str, Any]:
        return {"kind": "linear", "coef": fitted.coef_, "intercept": fitted.intercept_}

    def regularisations(self, factors: Sequence[float] = FACTORS) -> list[dict[str, Any]]:
        return scaled_weights(penalty_of(self.model), "penalty__", factors)

    def independent(self) -> Learner:
        return self.with_parameters(penalty=MeanRegularised(a=0, b=0.1))

    def matching_regularisations(self) -> list[dict[str, Any]]:
        weakest = [
            min((weight for weight in setting.values() if weight), default=0)
            for setting in self.regularisations()
        ]
        return beyond_the_usual("penalty__b", weakest, self.independent())


def _weights(model: LinearMultiTask) -> Array:
    return np.column_stack([model.coef_, model.intercept_])


LEARNER = LinearLearner
