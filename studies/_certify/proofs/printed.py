"""The value that Li's Theorem 7 gives with Theorem 10 or 13, as printed."""

from typing import cast

import bounds
from rademacher import lp

from ..records import Printed
from ..rows.scored import ramp
from .evidence import Evidence, present

_UNIT_ROUNDING = 1e-6  # admits a k(x, x) = 1 that was computed in float32
_LEAST_RADIUS = 1e-300  # stands for 0, which the formulas' domain leaves out
_REASON = (
    "It takes the radius R = {R:.4g} from the trained model without paying for it, and leaves out "
    "the bias. Here gamma = 1, N is the smallest task size, and {formula} is {status} at s = {s:g}."
)


def printed_value(evidence: Evidence, delta: float) -> Printed | None:
    """None for a model that the theorems do not speak of, or if k(x, x) exceeds 1."""
    if evidence.li_class is None:
        return None
    fitted = present(evidence.fitted)
    s = evidence.li_class.s
    radius = evidence.li_class.radius
    if max(diagonal.max() for diagonal in fitted.embedding.diagonals()) > 1 + _UNIT_ROUNDING:
        return None
    train = fitted.train
    tasks, kernels = fitted.norms.shape
    if radius is None:
        radius = float(lp.norm(fitted.task_norms(fitted.theta), p=s)) ** 2
    formulas = ("li2014.theorem7", "li2014.theorem10" if kernels == 1 else "li2014.theorem13")
    risk, complexity = (cast(bounds.Bound, bounds.get(formula)) for formula in formulas)
    sizes = {"T": tasks, "N": min(map(len, train.y))}
    point = {**sizes, "M": kernels, "s": s, "r": fitted.r, "R": max(radius, _LEAST_RADIUS)}
    terms = {
        "empirical": train.mean([ramp(margins) for margins in train.margins]),
        "complexity": complexity.evaluate(**point),
        "confidence": risk.evaluate(R_emp=0, erc=0, gamma=1, delta=delta, **sizes),
    }
    reason = _REASON.format(
        R=radius, formula=formulas[1], status=complexity.status_at(**point), s=s
    )
    return Printed(value=sum(terms.values()), formulas=formulas, terms=terms, reason=reason)
