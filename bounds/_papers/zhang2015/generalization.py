"""Concentration, and the bounds for any stable learner."""

from typing import Any

from ..._claims.hypotheses import CONFIDENCE, RISK, STABLE_LEARNER
from ..._claims.paper import Case, Inequality, Statement, Status, Variable, proved

_TAIL_SCOPE = (
    Variable("n", "n", "number of independent variables", 1, whole=True),
    Variable("q", "q", "number of arguments changed at once", 1, whole=True),
    Variable("a", "a", "bound on the change", ends="()"),
    Variable("epsilon", r"\epsilon", "deviation", ends="()"),
)


def risk_bound(case: Case, *learner: str, **fields: Any) -> Inequality:
    """A bound on the summed risk of a learner that meets the given hypotheses."""
    assumptions = (RISK, *learner, CONFIDENCE)
    return Inequality(quantity="risk", cases=(case,), assumptions=assumptions, **fields)


CLAIMS = (
    Inequality(
        id="zhang2015.mcdiarmid",
        label="Remark 2",
        title="McDiarmid's inequality",
        quantity="tail",
        _scope=_TAIL_SCOPE,
        cases=(proved("exp(-(2*epsilon^2/(n*a^2)))"),),
        assumptions=(
            "$f$ is a function of $n$ independent variables, and changing any one of them "
            "changes it by at most $a$.",
        ),
        note="The inequality is due to McDiarmid (1989).",
    ),
    Inequality(
        id="zhang2015.theorem1",
        title="McDiarmid's inequality for several changed arguments",
        quantity="tail",
        _scope=_TAIL_SCOPE,
        cases=(proved("exp(-(2*q*epsilon^2/(n*a^2)))", "n/q == floor(n/q)"),),
        assumptions=(
            "$f$ is a function of $n$ independent variables, and changing any $q$ of them "
            "changes it by at most $a$.",
        ),
        note="It is McDiarmid's inequality on $n/q$ blocks.",
    ),
    risk_bound(
        proved("R_emp + 2*tau + (4*n0*tau + m*M)*sqrt(log(1/delta)/(2*n0))"),
        STABLE_LEARNER,
        id="zhang2015.theorem2",
        title="Risk of a stable multi-task learner",
        note="mtlbounds.theorem_b is never worse for strongly convex models, and "
        "mtlbounds.theorem_c is better for large $n_0$.",
    ),
    Statement(
        id="zhang2015.equation4",
        title="The rate at which stability implies generalization",
        status=Status.PROVED,
        statement=r"\sqrt{n_0}\, \tau \to 0 \implies R \le R_{\mathrm{emp}} + o(1)",
        assumptions=(RISK, STABLE_LEARNER, r"$m$, $M$ and $\delta$ are fixed.", CONFIDENCE),
        note="The condition is what Theorem 2 needs. It is sufficient, not necessary: by "
        r"mtlbounds.theorem_c, $\tau \ln n_0 \to 0$ is enough.",
    ),
    risk_bound(
        proved("R_emp + 2*tau + (4*n0*tau + M)*sqrt(log(1/delta)/(2*n0))"),
        "There is one task.",
        STABLE_LEARNER,
        id="zhang2015.equation5",
        title="Risk of a stable single-task learner",
        note="The bound is due to Bousquet and Elisseeff (2002).",
    ),
    risk_bound(
        proved("R_emp + 2*tau + (4*n0*tau + m*M)*sqrt(log(m/delta)/(2*n0))"),
        r"Each task has its own symmetric learner on $n_0$ points, and $\tau$ is the sum of "
        "their stability coefficients.",
        id="zhang2015.equation6",
        title="Summed risk of independent single-task learners",
        note="Independent learners form a multi-task learner too, so Theorem 2 removes the $m$ "
        "from the logarithm.",
        correction="zhang2015.theorem2",
    ),
)
