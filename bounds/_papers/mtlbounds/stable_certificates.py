"""Risk bounds from stability that can be small on samples of a usual size."""

import math

from ..._claims.hypotheses import CONFIDENCE
from ..._claims.paper import Inequality, Variable, proved
from ..._claims.variables import DELTA

_MODEL = (
    r"All rows are independent, and identically distributed within each task. Task $k$ has "
    r"$n_k$ of them, and $\|x\| \le \kappa$ on the whole domain.",
    r"The linear models minimize the sum of the tasks' mean losses, plus a regularizer that is "
    r"fixed in advance and 1-strongly convex in $\|\cdot\|_{\mathbf{K}}$. The loss is convex, and "
    r"$\sigma$-Lipschitz over the predictions of the optimum of any full or reduced sample.",
    r"$S_2 = \sum_k \mathbf{K}_{kk} / n_k$.",
)
_SHARED = (
    Variable("sigma", r"\sigma", "Lipschitz constant of the training loss"),
    Variable("kappa", r"\kappa", "bound on the norm of a row"),
    Variable("S2", "S_2", "sum over the tasks of K_kk / n_k"),
    DELTA,
)

CLAIMS = (
    Inequality(
        id="mtlbounds.stability_moment",
        label="second-moment stability certificate",
        title="Risk of a strongly convex model, from the variance of its deviation",
        quantity="risk",
        cases=(
            proved(
                "R_emp + u + sqrt((u**2 + M**2*S0/4)*(1 - delta)/delta)",
                definitions=(("u", "2*sigma*sigma_eval*kappa**2*S2"),),
            ),
        ),
        assumptions=(
            *_MODEL,
            r"$S_0 = \sum_k 1 / n_k$. The risk and $R_{\mathrm{emp}}$ are those of the exact "
            r"optimum, summed over the tasks, for a fixed loss in $[0, M]$ that is "
            r"$\sigma_e$-Lipschitz.",
            CONFIDENCE,
        ),
        note=r"It grows as $1/\sqrt{\delta}$, so a choice among $G$ settings costs $\sqrt{G}$.",
        _scope=(
            Variable("R_emp", r"R_{\mathrm{emp}}", "empirical loss, summed over the tasks"),
            Variable("sigma_eval", r"\sigma_e", "Lipschitz constant of the evaluated loss"),
            Variable("M", "M", "bound on the evaluated loss"),
            Variable("S0", "S_0", "sum over the tasks of 1 / n_k"),
            *_SHARED,
        ),
        _rounds_up=True,
        _proof="stable-certificates",
    ),
    Inequality(
        id="mtlbounds.stability_pac_bayes",
        label="PAC-Bayes stability certificate",
        title="Error of a strongly convex classifier, with a prior about its expectation",
        quantity="error",
        cases=(
            proved(
                "2*kl_inv(R_emp, (u**2/(2*width**2) + log(4*G*sqrt(m)/delta))/m)",
                definitions=(
                    ("u", "sigma*kappa*sqrt(S2)*(1 + sqrt(2*log(2/delta))) + sqrt(2*gap)"),
                ),
            ),
        ),
        assumptions=(
            *_MODEL,
            r"The fit $w$ has a duality gap of at most $\Gamma$, and $\operatorname{er}$ is its "
            r"error, averaged over the tasks. $m$ is the number of tasks times $\min_k n_k$.",
            r"$R_{\mathrm{emp}}$ is the mean over the tasks of the training mean of "
            r"$\Phi\bigl(-y \langle w_k, x \rangle / (s \sqrt{\mathbf{K}_{kk}} \|x\|)\bigr)$, in "
            r"which $0/0$ is 0. The width $s$ is one of $G$ that are fixed in advance.",
            CONFIDENCE,
        ),
        note="The idea is from Rivasplata et al. (2018), of which only the abstract was checked.",
        _scope=(
            Variable("R_emp", r"R_{\mathrm{emp}}", "empirical Gibbs error", 0, 1, "[]"),
            Variable("width", "s", "width of the prior and the posterior", 0, math.inf, "()"),
            Variable("gap", r"\Gamma", "duality gap of the fit"),
            Variable("m", "m", "number of tasks times the fewest rows of a task", 1, whole=True),
            Variable("G", "G", "number of widths to choose from", 1),
            *_SHARED,
        ),
        _rounds_up=True,
        _proof="stable-certificates",
    ),
)
