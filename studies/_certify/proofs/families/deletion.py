"""The support-vector deletion certificate of a hinge-loss model.

Rows beyond the margin can be deleted without moving the optimum. That speaks of the exact optimum,
so the margin is widened by the model's distance to it.
"""

import math

import numpy as np
from scipy.special import gammaln

from ...coverage import Feature
from ...records import Certificate, Skipped
from ..budget import Budget, certificate, evaluate
from ..evidence import Evidence, present

name = "deletion"
covers = frozenset({Feature.CLASSES, Feature.BY_CLASS})
needs = ("train", "distance")

_MARGIN_ROUNDING = 1e-9  # a row on the margin must count, however its prediction was rounded
_GAMMALN_ROUNDING = 1e-13  # relative to the largest of the logarithms, which cancel


def certify(evidence: Evidence, budget: Budget) -> list[Certificate | Skipped]:
    """The certificate at the best number of deletions d = 1, 2, 4 ..."""
    train = present(evidence.train)
    distance = present(evidence.distance) + _MARGIN_ROUNDING
    if not distance < 1:
        reason = (
            f"the fit is only known to be within {distance:.2g} of the optimum, and it must be "
            "within 1; lower tol, or regularise more"
        )
        return [Skipped(name, reason)]
    counted = np.array([(train.margins[t][rows] <= 1 + distance).sum() for t, rows in train.strata])
    sizes = train.sizes
    spare = train.sizes - counted
    deletions = 2 ** np.arange(int(sizes.min()).bit_length())
    d = deletions[:, None]
    logs = gammaln(spare + 1) - gammaln(np.maximum(spare - d, 0) + 1)
    logs -= gammaln(sizes + 1) - gammaln(sizes - d + 1)
    log_q = np.where(spare >= d, logs - _GAMMALN_ROUNDING * gammaln(sizes + 1), -np.inf).sum(axis=1)
    budget_of_d = budget.split("numbers of deletions", len(deletions))
    fixed = {
        "T": len(sizes),
        "G": budget.count,
        "D": budget_of_d.count // budget.count,
        "delta": budget_of_d.delta,
    }
    best = evaluate("mtlbounds.deletion", d=deletions, log_q=log_q, **fixed).argmin()
    error = train.mean(evidence.risk.losses(train))
    without_delta = -math.expm1(log_q[best] / (len(sizes) * deletions[best]))
    least = certificate(
        name,
        "mtlbounds.deletion",
        {"d": deletions[best], "log_q": log_q[best], **fixed},
        terms={"empirical": error, "complexity": max(without_delta - error, 0)},
        rest="confidence",
        budget=budget_of_d,
        details=(
            f"{counted.sum():,} of {sizes.sum():,} rows have a margin of at most 1 + "
            f"{distance:.2g}, the distance to the optimum.",
            f"d = {deletions[best]} is the best of {len(deletions)}.",
        ),
    )
    return [least]
