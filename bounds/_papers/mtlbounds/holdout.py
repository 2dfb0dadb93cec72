"""Limits on a weighted mean of bounded losses, for strata of any sizes."""

import math
from typing import Any

from ..._claims.hypotheses import CONFIDENCE
from ..._claims.paper import Case, Inequality, Variable, proved
from ..._claims.variables import DELTA

_REAL: dict[str, Any] = {"low": -math.inf, "high": math.inf, "ends": "()"}
_SCOPE = (
    Variable("R_emp", r"R_{\mathrm{emp}}", "weighted mean of the losses", 0, 1, "[]"),
    Variable("m", "m", "number of units", 1, whole=True),
    Variable("k", "k", "number of errors", whole=True),
    Variable("w", "w", "largest weight of a unit, times the number of units", 1),
    Variable("lam", r"\lambda", "stake", ends="()"),
    Variable("nu", r"\nu", "Lagrange multiplier"),
    Variable("S", "S", "sum of the strata's maxima", **_REAL),
    Variable("u", "u", "candidate for the limit", 0, 1, "[]"),
    Variable("eps", r"\varepsilon", "weight beyond that of equal units", 0, 1, "()"),
    Variable("log_E", "L", "logarithm of the capital", **_REAL),
    Variable("G", "G", "number of claims that share delta", 1),
    DELTA,
)
_MEAN = (
    r"Unit $i$ has the loss $\ell_i$, of mean $\mu_i$, and the weight $v_i$, which does not depend "
    r"on the losses; $\sum_i v_i = 1$ and $\operatorname{er}(f) = \sum_i v_i \mu_i$. "
    r"The limit is one of $G$."
)
_ERRORS = "The losses are independent, and 0 or 1."
_BOUNDED = "The losses are independent, and lie in $[0, 1]$."
_ROOT = proved("u", "log_E >= log(G/delta)"), proved("1", "log_E < log(G/delta)")
_EQUAL_PART = (("b", "min(1, max(beta_inv((1 - eps)*delta/G, k + 1, m - k), (k + 1)/m))"),)
_ANY_U = "$u$ may depend on the losses; the best is the least that meets the condition."


def _limit(
    name: str, label: str, title: str, cases: tuple[Case, ...], *assumptions: str, note: str = ""
) -> Inequality:
    return Inequality(
        id=f"mtlbounds.{name}",
        label=f"{label} certificate",
        title=title,
        quantity="error",
        _scope=_SCOPE,
        cases=cases,
        assumptions=(_MEAN, *assumptions, CONFIDENCE),
        note=note,
        _rounds_up=True,
        _proof="holdout",
    )


CLAIMS = (
    _limit(
        "holdout_bet",
        "hold-out bet",
        "Mean of losses in [0, 1] on strata that may share units, by one bet",
        _ROOT,
        r"The losses lie in $[0, 1]$. Stratum $s$ has $n_s$ independent units and the share "
        r"$\pi_s$ of the weight. The strata fall into independent sets of at most $d$.",
        r"$\mathrm{e}^{L}$ is at most the mean, over stakes $\lambda$ that no loss has chosen, of "
        r"$\prod_s \bigl[ \mathrm{e}^{n_s b_s - \lambda d \pi_s} \prod_{i \in s} \bigl( 1 + b_s "
        r"\frac{u - \ell_i}{1 - u} \bigr) \bigr]^{1/d}$, where "
        r"$b_s = \min(\lambda d \pi_s / n_s, 0.9)$.",
        r"Each stake is $\lambda = \min(c \sqrt{(1 - u)/u}, \Lambda)$. If $d > 1$, no $n_s$ has "
        r"chosen $c$ or $\Lambda$.",
        note=_ANY_U,
    ),
    _limit(
        "holdout_mixed",
        "binomial and bet",
        "Error on nearly equal strata, by the binomial tail and a bet on the rest",
        (
            proved("(1 - eps)*b + eps*u", "k <= m and log_E >= log(G/(eps*delta))", _EQUAL_PART),
            proved("(1 - eps)*b + eps", "k <= m and log_E < log(G/(eps*delta))", _EQUAL_PART),
        ),
        _ERRORS,
        r"$k$ of the $m$ losses are 1, and $\varepsilon = 1 - m \min_i v_i$.",
        r"$L$ is as in the hold-out bet, for the weights $(v_i - \min_j v_j)/\varepsilon$.",
        note=_ANY_U,
    ),
    _limit(
        "holdout_weighted",
        "weighted binomial",
        "Error on nearly equal strata, by the binomial tail",
        (proved("min(1, w*max(beta_inv(delta/G, k + 1, m - k), (k + 1)/m))", "k <= m"),),
        _ERRORS,
        r"$k$ of the $m$ losses are 1, and $w \ge m \max_i v_i$.",
    ),
    _limit(
        "holdout_chernoff",
        "Chernoff",
        "Error on unequal strata, by Chernoff's bound",
        (proved("min(1, S + nu*(lam*R_emp + log(G/delta)))"),),
        _ERRORS,
        r"$R_{\mathrm{emp}} = \sum_i v_i \ell_i$ and $S \ge \sum_i \max_{0 \le r \le 1} \bigl[ "
        r"v_i r + \nu \ln \bigl( 1 - r + r\, \mathrm{e}^{-\lambda v_i} \bigr) \bigr]$.",
        note=r"Both $\lambda$ and $\nu$ may be chosen after seeing the losses, at no cost.",
    ),
    _limit(
        "betting",
        "betting",
        "Mean of losses in [0, 1], by betting",
        _ROOT,
        _BOUNDED,
        r"$\mathrm{e}^{L} \le \frac{1}{199} \sum_{j=1}^{199} \prod_i \bigl( 1 + \frac{j}{200} "
        r"\frac{v_i}{\max v} (u - \ell_i) \bigr)$.",
        note=_ANY_U,
    ),
    _limit(
        "betting_bold",
        "bold betting",
        "Mean of losses far below their largest value, by betting",
        _ROOT,
        _BOUNDED,
        r"$\mathrm{e}^{L} \le \sum_b \omega_b \prod_i \bigl( 1 + b \frac{v_i}{\max v} "
        r"\frac{u - \ell_i}{1 - u} \bigr)$, where $b = 0.99$ has the weight $\omega_b = 1/2$, and "
        r"$b = 1/2, 1/4, \ldots, 1/128$ have $1/14$ each.",
        note=_ANY_U,
    ),
)
