"""The stability family's PAC-Bayes certificate of a classifier.

The prior is centred on the expected optimum. Nobody knows that point, but stability keeps every
fit near it, which bounds the divergence.
"""

import math
from typing import Any

import numpy as np
from scipy.special import ndtr

import bounds

from ...._linear.constants import Constants
from ...records import Certificate
from ...rows.scored import Array, ScoredRows
from ..budget import Budget, certificate, evaluate

METHOD = "stability-pac-bayes"
FORMULA = "mtlbounds.stability_pac_bayes"
_STEPS = 2.0 ** np.arange(2, 9.1, 0.5)  # from a divergence near 1 a row to nearly none
_GIBBS_ROUNDING = 1e-12  # absolute, for a weighted mean of normal tails


def model_inputs(constants: Constants) -> dict[str, Any]:
    """The formula's inputs that depend on no row."""
    sizes = constants.sizes
    S2 = bounds.task_sums(np.diag(np.asarray(constants.K)), sizes)["S2"]
    m = len(sizes) * min(sizes)
    return {"sigma": constants.sigma, "kappa": constants.kappa, "S2": S2, "m": m}


def usual_widths(constants: Constants) -> Array:
    """The widths to choose from. They depend on no row."""
    known = model_inputs(constants)
    return _STEPS * (constants.sigma * constants.kappa * math.sqrt(known["S2"] / known["m"]) or 1)


def gibbs_errors(rows: ScoredRows, norms: list[Array], K: Array, widths: Array) -> Array:
    """For each width s, the mean error on `rows`, which have these norms, of N(W, s^2 K x I)."""
    scores = []
    for margins, lengths, variance in zip(rows.margins, norms, np.diag(K), strict=True):
        noise = math.sqrt(variance) * lengths
        without = np.where(margins < 0, -np.inf, 0.0)  # a norm may also be 0 by underflow
        scores.append(np.divide(margins, noise, out=without, where=noise > 0))
    means = np.array(
        [rows.mean([ndtr(-task_scores / width) for task_scores in scores]) for width in widths]
    )
    return np.minimum(means + _GIBBS_ROUNDING, 1)


def certify(
    train: ScoredRows,
    norms: list[Array],
    convex: tuple[Constants, float],
    widths: Array,
    budget: Budget,
) -> Certificate:
    """The bound at the best of `widths`. The fit's distance from the prior is one event for all."""
    constants, gap = convex
    fixed = model_inputs(constants) | {"gap": gap, "G": len(widths), "delta": budget.share}
    errors = gibbs_errors(train, norms, np.asarray(constants.K), widths)
    best = evaluate(FORMULA, R_emp=errors, width=widths, **fixed).argmin()
    inputs = {"R_emp": errors[best], "width": widths[best], **fixed}
    without_divergence = evaluate(FORMULA, **inputs | {"S2": 0, "gap": 0})
    chosen = f"is the best of {len(widths)}" if len(widths) > 1 else "comes from the rows set aside"
    return certificate(
        METHOD,
        FORMULA,
        inputs,
        terms={"empirical": 2 * errors[best], "confidence": without_divergence - 2 * errors[best]},
        rest="complexity",
        budget=budget.split("widths", len(widths)),
        details=(
            f"Twice the bound on the Gibbs error, from m = {fixed['m']:,} rows. The complexity "
            f"includes the solver's duality gap of {gap:.2g}.",
            f"The width {widths[best]:.3g} {chosen}.",
        ),
    )
