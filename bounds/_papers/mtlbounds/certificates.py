"""Bounds on the error of a trained model, in the form in which a certificate evaluates them."""

import math
from typing import Any

from ..._claims.hypotheses import CONFIDENCE, ERC
from ..._claims.paper import Case, Inequality, Variable, proved
from ..._claims.variables import DELTA, TASKS

_SCOPE = (
    Variable("R_emp", r"R_{\mathrm{emp}}", "empirical loss", 0, 1, "[]"),
    Variable("x", "x", "grid value of the norm times the Lipschitz constant"),
    Variable("erc", r"\mathcal{E}", "bound on the ERC of the class of radius 1"),
    Variable("beta", r"\beta", "grid value of the biases' norm times the Lipschitz constant"),
    Variable("n_eff", r"n_{\mathrm{eff}}", "effective number of points", 1),
    Variable("weight", r"\omega", "weight of this choice in the union bound", 0, 1, "(]"),
    TASKS,
    Variable("m", "m", "number of tasks times the fewest rows of a task", 1, whole=True),
    Variable("k", "k", "number of errors", whole=True),
    Variable("d", "d", "rows deleted per task", 1, whole=True),
    Variable("log_q", r"\ell", "log of the chance to miss all counted rows", -math.inf, 0, "[]"),
    Variable("KL", r"\mathrm{KL}", "divergence of the posterior from the prior", ends="[]"),
    Variable("log_H", "h", "logarithm of the number of priors"),
    Variable("G", "G", "number of models to choose from", 1),
    Variable("D", "D", "number of values of d to choose from", 1),
    DELTA,
)
_LABELS = {
    "margin": "margin",
    "holdout_kl": "relative-entropy hold-out",
    "holdout": "hold-out",
    "deletion": "deletion",
    "pac_bayes": "PAC-Bayes",
}
_ROWS = (
    r"All rows are independent, and identically distributed within each of the $T$ tasks; "
    r"$\operatorname{er}$ is the error, averaged over the tasks."
)
_HELD_OUT = r"$f$ is one of $G$ models that were trained without the held-out rows."


def _certificate(name: str, title: str, case: Case, *assumptions: str, **fields: Any) -> Inequality:
    return Inequality(
        id=f"mtlbounds.{name}",
        label=f"{_LABELS[name]} certificate",
        title=title,
        quantity="error",
        _scope=_SCOPE,
        cases=(case,),
        assumptions=(_ROWS, *assumptions, CONFIDENCE),
        _rounds_up=True,
        _proof="certificates",
        **fields,
    )


CLAIMS = (
    _certificate(
        "margin",
        "Error of a trained kernel model, from the ERC",
        proved("R_emp + x*erc + 2*beta/sqrt(n_eff) + sqrt(2*log(1/(weight*delta))/n_eff)"),
        r"$f_t = \langle w_t, \phi \rangle + b_t$, with $\phi$ and $w$ as in $\mathcal{F}_{s,r}$ "
        r"for kernels that are fixed in advance.",
        r"$R_{\mathrm{emp}}$ and $\operatorname{er}$ are the empirical and the expected mean of a "
        r"loss $\psi(L f_t, y)$ in $[0, 1]$, where $\psi$ is fixed and 1-Lipschitz in its first "
        r"argument. For the ramp of margin $\gamma$, which dominates the error of a classifier, "
        r"$L = 1/\gamma$; any fixed $L$-Lipschitz loss of a regression has this form too.",
        r"$x \ge L\, \|(\|w_t\|)_t\|_{s}$ and $\beta \ge L\, \|b\|_2$. The choice of "
        r"$(x, \beta, s, r)$ has the weight $\omega$ in a list, fixed in advance, whose weights "
        r"sum to at most 1.",
        r"$\mathcal{E} \ge \widehat{\mathcal{R}}(\mathcal{F}_{s,r})$ at radius 1, and "
        r"$n_{\mathrm{eff}} = T^2 / \sum_t N_t^{-1}$.",
        r"Any other ball of weights that is fixed in advance may stand for $\mathcal{F}_{s,r}$, "
        r"with $x$ at least the norm of the rows $L w_t$. $L$ may differ from task to task.",
        ERC,
    ),
    _certificate(
        "holdout_kl",
        "Error from held-out rows, by the relative entropy",
        proved("kl_inv(R_emp, log(G/delta)/m)"),
        _HELD_OUT,
        r"$R_{\mathrm{emp}}$ is the held-out mean, with equal weight per task, of the error or of "
        r"another loss in $[0, 1]$; $m$ is $T$ times the fewest held-out rows of a task.",
    ),
    _certificate(
        "holdout",
        "Error from held-out rows, by the binomial tail",
        proved("min(1, max(beta_inv(delta/G, k + 1, m - k), (k + 1)/m))", "k <= m"),
        _HELD_OUT,
        "It makes $k$ errors on $m$ held-out rows, $m/T$ from each task.",
        note="It is the Clopper-Pearson limit. The maximum is needed when the tasks differ.",
    ),
    _certificate(
        "deletion",
        "Error of a hinge-loss model, from its support vectors",
        proved("1 - exp((log(delta/(G*D)) + log_q)/(T*d))"),
        r"$f^{*}$ is the unique optimum of one of $G$ jointly convex problems, a regularizer plus "
        r"weighted hinge losses, fixed in advance, and $|f_t - f^{*}_t| \le \varepsilon < 1$ on "
        "the whole domain.",
        r"Of the $N_t$ rows of task $t$, $k_t$ have $y f_t(x) \le 1 + \varepsilon$, and "
        r"$\ell = \sum_t \ln \bigl[ \binom{N_t - k_t}{d} / \binom{N_t}{d} \bigr]$.",
        r"$d \le \min_t N_t$ is one of $D$ values that are fixed in advance.",
    ),
    _certificate(
        "pac_bayes",
        "Error of a linear classifier, by PAC-Bayes",
        proved("2*kl_inv(R_emp, (KL + log_H + log(2*sqrt(m)/delta))/m)"),
        r"The posterior is symmetric about the weights of $f$, has the empirical Gibbs error "
        r"$R_{\mathrm{emp}}$, and has the divergence $\mathrm{KL}$ from one of "
        r"$\mathrm{e}^{h}$ priors that do not depend on these rows.",
        "$m$ is $T$ times the fewest rows of a task.",
    ),
)
