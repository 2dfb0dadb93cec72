"""What the kernel and the linear learner share: the models whose insides the proofs know."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..predictor import CertifiedModel
from ..proofs.evidence import Fitted, Missing, Prior, Unusable
from ..rows.scored import Index
from .base import Learner, TrainingRows

FACTORS = (10.0, 1.0, 0.1, 0.01, 0.001)  # on the weights of a penalty
_WEIGHTS = ("alpha", "beta", "gamma", "a", "b")
_NEAR = 2.0  # a setting within this factor of the usual ones needs no trial of its own


class OpenedLearner(Learner):
    """A learner with norms to measure, and so with a prior that can be learned."""

    @abstractmethod
    def _prior_from(
        self,
        early: CertifiedModel,
        predictor: CertifiedModel,
        fitted: Fitted,
        rows: TrainingRows,
        later_rows: list[Index],
    ) -> Prior:
        """The `early` model as a prior for `predictor`, for which only `later_rows` count."""

    def prior(
        self, predictor: CertifiedModel, fitted: Fitted, rows: TrainingRows
    ) -> Prior | Unusable | Missing:
        """The same model, trained on the first half of the training rows."""
        if "prior" not in rows.needed:
            return Missing("no family asked for it")
        later_rows = []
        for whole, half in zip(rows.train, rows.first_half, strict=True):
            later_rows.append(np.flatnonzero(~np.isin(whole, half)))
            halves = [half, whole[later_rows[-1]]] if rows.data.by_class else [half]
            if any(len(np.unique(rows.data.y[index])) < 2 for index in halves):
                return Unusable("half of some task's rows hold only one class")
        early = self.fit(rows.data, rows.first_half, rows.reference)
        return self._prior_from(early, predictor, fitted, rows, later_rows)


def scaled_weights(holder: Any, prefix: str, factors: Sequence[float]) -> list[dict[str, Any]]:
    """Multiples of the penalty's weights in `holder`, named with `prefix`."""
    weights = {name: value for name, value in holder.get_params().items() if name in _WEIGHTS}
    if not weights:
        return [{}]
    return [{prefix + name: factor * w for name, w in weights.items()} for factor in factors]


def beyond_the_usual(name: str, values: Sequence[float], rival: Learner) -> list[dict[str, Any]]:
    """Those `values` of the parameter `name` that the rival's usual settings do not reach."""
    usual = [setting[name] for setting in rival.regularisations()]
    low, high = min(usual) / _NEAR, max(usual) * _NEAR
    return [{name: value} for value in values if value and not low < value < high]
