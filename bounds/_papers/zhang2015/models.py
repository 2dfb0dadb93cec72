"""Stability coefficients and loss bounds of the four regularized models."""

from typing import Any

from ..._claims.hypotheses import LINEAR, LOSS_AT_ZERO, PENALTIES, STABILITY
from ..._claims.paper import Case, Inequality, Region, Status, proved

_PENALTY_NAMES = {
    "covariance": "a task covariance",
    "trace": "the trace norm",
    "squared_trace": "the squared trace norm",
    "lowrank_sparse": "a low-rank and a sparse part",
}


def about(model: str, quantity: str, case: Case, **fields: Any) -> Inequality:
    """A bound on the stability or the loss of one of the models."""
    stability = quantity == "stability"
    return Inequality(
        title=f"{'Stability' if stability else 'Largest loss'} with {_PENALTY_NAMES[model]}",
        quantity=quantity,
        model=model,
        cases=(case,),
        assumptions=(*LINEAR, PENALTIES[model], STABILITY if stability else LOSS_AT_ZERO),
        **fields,
    )


def _theorem(number: int, model: str, case: Case, **fields: Any) -> Inequality:
    quantity = "stability" if number % 2 else "loss"
    return about(model, quantity, case, id=f"zhang2015.theorem{number}", **fields)


CLAIMS = (
    _theorem(
        3,
        "covariance",
        proved("lambda1*kappa^2*sigma^2*m/(2*n0)"),
        note="It is attained. If the reduced problem divides by $n_0 - 1$ instead, it doubles. "
        r"mtlbounds.theorem_a is sharper for most $\Omega$.",
        sharpness=("thm3_sharp",),
        _misuses=("kappa_sample_max", "square_loss_naive_sigma"),
    ),
    _theorem(4, "covariance", proved("sigma*kappa*sqrt(lambda1*m*eta) + eta")),
    _theorem(
        5,
        "trace",
        proved("2*kappa^2*sigma^2*m/(beta*n0)"),
        note="It is loose by exactly 2, and attained if the reduced problem divides by $n_0 - 1$.",
        correction="mtlbounds.zhang_theorem5",
        sharpness=("thm5_sharp",),
    ),
    _theorem(
        6,
        "trace",
        proved("sigma*kappa/beta * (sqrt(alpha^2 + 2*m*eta*beta) - alpha) + eta", "beta > 0"),
    ),
    _theorem(
        7,
        "squared_trace",
        Case(
            "2*kappa^2*sigma^2*m/((alpha + beta)*n0)",
            regions=(
                Region(Status.PROVED, "alpha <= beta or m == 1"),
                Region(Status.REFUTED, "alpha > beta and m >= 2"),
            ),
        ),
        note=r"The squared trace norm has no curvature where one singular value grows and another "
        r"shrinks, so $\alpha$ does not help. Any $m \ge 2$ tasks exceed the bound by the factor "
        r"$(\alpha + \beta)/(2 \beta)$ once $n_0$ is large enough, so the repair is the exact "
        "coefficient there.",
        correction="mtlbounds.zhang_theorem7",
        counterexamples=("thm7_axes", "thm7_intercept", "thm7_m3", "thm7_m3_near", "thm7_m5_near"),
    ),
    _theorem(
        8,
        "squared_trace",
        proved("sigma*kappa*sqrt(2*m*eta/(alpha + beta)) + eta", "alpha + beta > 0"),
    ),
    _theorem(
        9,
        "lowrank_sparse",
        proved("2*sqrt(2)*kappa^2*sigma^2*m*sqrt(m)/(gamma*n0)"),
        note=r"It is loose by exactly $\sqrt{2m}$. If the reduced problem divides by $n_0 - 1$, "
        r"which is not the paper's reading, it needs $m \ge 2$.",
        correction="mtlbounds.zhang_theorem9",
        sharpness=("thm9_sharp", "thm9_refit_m1"),
    ),
    _theorem(
        10,
        "lowrank_sparse",
        proved(
            "2*sigma*kappa/gamma * (sqrt(theta^2 + m*eta*gamma) - theta) + eta",
            "gamma > 0",
            (("theta", "min(alpha, beta)"),),
        ),
    ),
)
