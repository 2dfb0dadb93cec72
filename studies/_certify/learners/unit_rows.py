"""The linear classifier on rows of norm 1 that ``--tune stability`` trains."""

from dataclasses import dataclass, replace
from typing import Any

from mtl_models import MeanRegularised
from mtl_models.internal import UnitRowClassifier, safe_gap

from ..._linear.constants import model_constants
from ..predictor import CertifiedModel
from ..proofs.evidence import Evidence, Missing
from .base import Learner, TrainingRows

UNIT_KAPPA = 1 + 1e-12  # for rows of norm 1, with room for the rounding of the division


@dataclass(frozen=True)
class UnitRowLearner(Learner):
    """`margin_and_width` are those of its stability bounds, as chosen on the rows set aside."""

    margin_and_width: tuple[float, float] | None = None

    learns_from_one_class = True

    @staticmethod
    def accepts(model: Any) -> bool:
        return type(model) is UnitRowClassifier

    def independent(self) -> Learner:
        return self.with_parameters(linear__penalty=MeanRegularised(a=0, b=0.1))

    def evidence(self, predictor: CertifiedModel, rows: TrainingRows, known: Evidence) -> Evidence:
        """The fit is a linear model on the mapped rows, whose map no training row has touched."""
        if self.margin_and_width is None:
            # Only the stability tuner ensures that the centres come from no training row.
            return known
        linear = predictor.estimator.linear_
        constants = model_constants(linear, [len(index) for index in rows.train], kappa=UNIT_KAPPA)
        others = Missing("the model is tuned for stability, and that family takes this one's share")
        return replace(
            known,
            convex=(constants, safe_gap(linear)),
            margin_and_width=self.margin_and_width,
            fitted=others,
            distance=others,
            prior=others,
        )

    @staticmethod
    def saved_function(fitted: Any) -> dict[str, Any]:
        return {"kind": "unit", "coef": fitted.coef_, "centres": fitted.centres_}


LEARNER = UnitRowLearner
