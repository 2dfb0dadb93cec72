"""The remarks that make a claim about stability."""

from ..._claims.hypotheses import LINEAR, PENALTIES, STABILITY
from ..._claims.paper import Inequality, Statement, Status, proved


def _unstable(number: int, model: str, name: str, weight: str) -> Statement:
    return Statement(
        id=f"zhang2015.remark{number}",
        title=f"{name} without a Frobenius term can be unstable",
        status=Status.PROVED,
        statement=rf"{weight} = 0 \text{{ allows }} \sqrt{{n_0}}\, \tau \not\to 0",
        assumptions=(*LINEAR, PENALTIES[model], STABILITY),
        note="An upper bound cannot show this, but an example does: one removal changes the loss "
        "by 1 for arbitrarily large $n_0$. The model can generalize all the same.",
        sharpness=(f"remark{number}_unstable_n19", f"remark{number}_unstable_n195"),
    )


CLAIMS = (
    Inequality(
        id="zhang2015.remark7",
        title="Stability of one task with a ridge penalty",
        quantity="stability",
        model="ridge",
        cases=(proved("mu*sigma^2*kappa^2/(2*n0)"),),
        assumptions=(*LINEAR, r"There is one task, and $g(W) = \|w_1\|^2 / \mu$.", STABILITY),
        note=r"The remark goes on to favour sharing when $\lambda_1$ is below the mean $\mu$. That "
        r"rewards stronger regularization, not sharing: independent tasks with $\mu = \lambda_1$ "
        "have the same coefficient and a weaker penalty.",
    ),
    Statement(
        id="zhang2015.remark8",
        title="Learning the task covariance gives the trace norm",
        status=Status.PROVED,
        statement=r"\inf_{\Omega} \operatorname{tr}(W \Omega^{-1} W^{\top}) + \alpha "
        r"\operatorname{tr} \Omega = 2 \sqrt{\alpha}\, \|W\|_*",
        assumptions=(r"$\Omega$ ranges over the positive definite matrices, and $\alpha > 0$.",),
        note=r"Theorem 3 is for a fixed $\Omega$ and does not apply to a learned one.",
    ),
    _unstable(9, "trace", "The trace norm", r"\beta"),
    Statement(
        id="zhang2015.remark10",
        title="The squared trace norm alone is stable",
        statement=r"\beta = 0 \implies \sqrt{n_0}\, \tau \to 0",
        assumptions=(*LINEAR, PENALTIES["squared_trace"], STABILITY),
        status=Status.REFUTED,
        note=r"It rests on Theorem 7, and is proved for one task or one feature. With two of each, "
        r"removing a point can move all the weight from one task to the other, and $\tau$ does "
        r"not tend to 0. The repair needs $\beta > 0$.",
        correction="mtlbounds.zhang_theorem7",
        counterexamples=tuple(
            f"remark10_{kind}_n{size}"
            for kind in ("unique", "intercept_tie")
            for size in (20, 200, 2000)
        ),
    ),
    _unstable(13, "lowrank_sparse", "A low-rank plus sparse model", r"\gamma"),
)
