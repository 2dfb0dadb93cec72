"""The stability certificates of a strongly convex linear model.

Zhang's Theorem 2, Theorems B and C and the second moment all bound the same deviation by a number
that depends on no row. So at a given margin the least implies the others, and they share one event.
They are sums over tasks, and speak of the exact optimum. A classifier's PAC-Bayes bound is another
event, with its own share.
"""

from typing import Any

import numpy as np

import bounds

from ...._linear.constants import Constants
from ...coverage import Feature
from ...records import Certificate, Skipped
from ...risks.base import Risk
from ...risks.regression import RegressionRisk
from ...rows.scored import Array, ScoredRows, ramp
from ..budget import Budget, certificate, evaluate
from ..evidence import Evidence, present
from . import stability_pac_bayes

name = "stability"
covers = frozenset({Feature.CLASSES, Feature.REGRESSION})
needs = ("convex", "train")

_SOLVER_ROUNDING = 1e-12  # relative; covers the few products that give the solver term
_NO_SLOPE = 1e-300  # stands for 0, which the formula's domain leaves out
MARGINS = 2.0 ** np.arange(-7, 3.1, 0.5)
MOMENT = "mtlbounds.stability_moment"
_EVENTS = {"deviation": 1, "PAC-Bayes": 1}
_FORMULAS = {
    "stability-2": "zhang2015.theorem2",
    "stability-b": "mtlbounds.theorem_b",
    "stability-c": "mtlbounds.theorem_c",
    "stability-moment": MOMENT,
}


def certify(evidence: Evidence, budget: Budget) -> list[Certificate | Skipped]:
    if not evidence.risk.classifier:
        return _deviations(evidence, MARGINS, budget)
    convex = present(evidence.convex)
    if evidence.margin_and_width is None:
        margins = MARGINS
        widths = stability_pac_bayes.usual_widths(convex[0])
        norms = [
            np.sqrt(diagonals.sum(axis=0))
            for diagonals in present(evidence.fitted).embedding.diagonals()
        ]
    else:
        margins, widths = (np.array([chosen]) for chosen in evidence.margin_and_width)
        norms = [np.ones(size) for size in convex[0].sizes]
    first, second = (budget.split("kinds of bound", _EVENTS, event) for event in _EVENTS)
    gibbs = stability_pac_bayes.certify(present(evidence.train), norms, convex, widths, second)
    return [*_deviations(evidence, margins, first), gibbs]


def empirical_losses(rows: ScoredRows, risk: Risk, margins: Array) -> tuple[Array, Array]:
    """The slope and the mean of the ramp of each margin, or of a regression's one loss."""
    if isinstance(risk, RegressionRisk):
        return np.array([risk.lipschitz]), np.array([rows.mean(risk.losses(rows))])
    slopes = 1 / margins
    return slopes, np.array([rows.mean([ramp(u * m) for m in rows.margins]) for u in slopes])


def sum_inputs(constants: Constants, slopes: Array) -> dict[str, Any]:
    """What the second moment needs of the model. Theorem B needs Q and S1 too."""
    sums = _task_sums(constants)
    inputs = {"sigma": constants.sigma, "sigma_eval": slopes, "kappa": constants.kappa}
    return inputs | {"S0": sums["S0"], "S2": sums["S2"]}


def _task_sums(constants: Constants) -> dict[str, float]:
    return bounds.task_sums(np.diag(np.asarray(constants.K)), constants.sizes)


def _deviations(evidence: Evidence, margins: Array, budget: Budget) -> list[Certificate | Skipped]:
    """Each theorem at its best margin."""
    train = present(evidence.train)
    risk = evidence.risk
    constants, gap = present(evidence.convex)
    tasks = len(train.y)
    sizes = constants.sizes
    slopes, means = empirical_losses(train, risk, margins)
    # The fit may differ from the optimum once in the risk and once in the empirical loss.
    solver = 2 * slopes * constants.summed_error(gap)
    # The theorems bound one event, and which is least depends on no row. So they use one share:
    # see "Which bounds share an event" in docs/proofs/stable-certificates.md.
    budget = budget.split("margins", len(slopes))
    common: dict[str, Any] = {"R_emp": tasks * means, "M": 1, "delta": budget.share}
    findings: list[Certificate | Skipped] = []
    inputs: dict[str, Any]
    for method, formula in _FORMULAS.items():
        if method in ("stability-b", "stability-moment"):
            inputs = sum_inputs(constants, slopes) | common
            perfectly_stable = {"sigma_eval": _NO_SLOPE}
            if method == "stability-b":
                inputs |= {"Q": constants.Q, **_task_sums(constants)}
        elif len(set(sizes)) == 1:
            taus = np.array([constants.tau(sigma_eval=slope) for slope in slopes])
            inputs = {"tau": taus, "m": tasks, "n0": sizes[0], **common}
            perfectly_stable = {"tau": 0}
        else:
            findings.append(Skipped(method, "it needs tasks of equal size; Theorem B does not"))
            continue
        best = (evaluate(formula, **inputs) + solver).argmin()
        at = {key: np.broadcast_to(value, len(slopes))[best] for key, value in inputs.items()}
        details = [
            f"The formula is a sum over the {tasks} tasks, with kappa = {constants.kappa:.4g}, "
            f"sigma = {constants.sigma:.4g} and Q = {constants.Q:.4g}."
        ]
        if risk.classifier and len(margins) > 1:
            details.append(f"The margin {margins[best]:.3g} is the best of {len(margins)}.")
        elif risk.classifier:
            details.append(f"The margin {margins[0]:.3g} comes from the rows set aside.")
        confidence = evaluate(formula, **at | perfectly_stable | {"R_emp": 0})
        findings.append(
            certificate(
                method,
                formula,
                at,
                terms={"empirical": at["R_emp"], "confidence": confidence},
                rest="complexity",
                scale=risk.scale / tasks,
                solver=float(risk.scale / tasks * solver[best]) * (1 + _SOLVER_ROUNDING),
                budget=budget,
                details=tuple(details),
            )
        )
    return findings
