"""Zhang's theorems as printed, evaluated for a model."""

import math
from dataclasses import dataclass

import numpy as np

import bounds
from mtl_models import penalties
from mtl_models.internal import FixedCovariance

from .constants import Constants


@dataclass(frozen=True)
class PrintedValue:
    """A printed bound and its status for this model. Its value is None if it is infinite."""

    id: str
    status: str
    value: float | None


def _theorem(penalty: penalties.Penalty, m: int) -> tuple[int, dict[str, float]] | None:
    """The number of the penalty's stability theorem, and its weights. The loss bound is next."""
    if isinstance(penalty, FixedCovariance):
        return 3, {"lambda1": float(np.linalg.eigvalsh(penalty.covariance(m))[-1])}
    if isinstance(penalty, penalties.TraceNorm):
        return 5, {"alpha": penalty.theta, "beta": penalty.beta}
    if isinstance(penalty, penalties.SquaredTraceNorm):
        return 7, penalty.get_params()
    if isinstance(penalty, penalties.LowRankSparse):
        return 9, penalty.get_params()
    return None


def printed_sigma(constants: Constants) -> float:
    """Definition 2's sigma, which holds for all predictions.

    The square loss has none, and gets its slope over the bounded outputs of Remark 5.
    """
    steepest = constants.loss.sigma(reach=math.inf, y_bound=constants.y_bound)
    return steepest if steepest < math.inf else constants.sigma


def printed_bounds(
    penalty: penalties.Penalty, constants: Constants
) -> tuple[PrintedValue, PrintedValue] | tuple[None, None]:
    """The printed coefficient and loss bound, if the paper has any. n0 is the smallest size."""
    m = len(constants.sizes)
    theorem = _theorem(penalty, m)
    if theorem is None:
        return None, None
    stability_number, weights = theorem
    point = weights | {
        "m": m,
        "n0": min(constants.sizes),
        "kappa": constants.kappa,
        "sigma": printed_sigma(constants),
        "eta": constants.loss.eta(y_bound=constants.y_bound),
    }

    def evaluated(number: int) -> PrintedValue:
        bound = bounds.get(f"zhang2015.theorem{number}")
        if not bound.applies(**point):
            return PrintedValue(bound.id, str(bound.status), None)
        value = float(bound.evaluate(**point))
        return PrintedValue(
            bound.id, str(bound.status_at(**point)), value if value < math.inf else None
        )

    return evaluated(stability_number), evaluated(stability_number + 1)
