"""Certificates for protocols that hold no row out from the start."""

import math

from ..._claims.hypotheses import CONFIDENCE
from ..._claims.paper import Inequality, Variable, proved
from ..._claims.variables import DELTA, TASKS

_MODELS = Variable("G", "G", "number of runs to choose from", 1)
_ROWS = r"All rows are independent, and identically distributed within each of the $T$ tasks."

CLAIMS = (
    Inequality(
        id="mtlbounds.pick_to_learn",
        label="Pick-to-Learn certificate",
        title="Error of any classifier, from the rows that it picked",
        quantity="error",
        cases=(proved("1 - exp((log(delta/G) + log_q - KL)/(T*d))"),),
        assumptions=(
            _ROWS,
            r"$f$ ends one of $G$ runs of Pick-to-Learn, and $\operatorname{er}$ is its error, "
            r"averaged over the tasks. Of the $n_t$ rows in the pool of task $t$, $k_t$ were "
            r"picked or are wrong.",
            r"$j$ has any distribution on $1, \dots, \min_t n_t$, which may depend on the rows. "
            r"Its mean is $d$, its divergence from the uniform one is $\mathrm{KL}$, and "
            r"$\ell = \mathrm{E} \sum_t \ln \bigl[ \binom{n_t - k_t}{j} / \binom{n_t}{j} \bigr]$.",
            CONFIDENCE,
        ),
        _scope=(
            TASKS,
            Variable("d", "d", "mean number of rows deleted per task", 1),
            Variable("log_q", r"\ell", "mean log chance to miss the picks", -math.inf, 0, "[]"),
            Variable("KL", r"\mathrm{KL}", "divergence from the uniform distribution", ends="[]"),
            _MODELS,
            DELTA,
        ),
        _rounds_up=True,
        _proof="protocols",
    ),
    Inequality(
        id="mtlbounds.progressive",
        label="progressive certificate",
        title="Risk of an averaged predictor, by progressive validation",
        quantity="error",
        cases=(proved("min(1, R_emp + (log(G/delta) + S)/stake)"),),
        assumptions=(
            _ROWS,
            r"In one of $G$ runs, $V_t$ rows of task $t$ are scored in rounds, each by a model "
            r"that saw only earlier rounds. Row $i$ has the loss $\ell_i \le 1$ and the weight "
            r"$v_i = 1/(T V_t)$, and $R_{\mathrm{emp}} = \sum_i v_i \ell_i$.",
            r"$S = \sum_i \bigl( x_i - \ln(1 + x_i) \bigr)$, "
            r"where $x_i = \lambda v_i (c - \ell_i)$.",
            r"$c < 1$ and $\lambda < 1 / \bigl( (1 - c) \max_i v_i \bigr)$ are fixed before the "
            "first round.",
            r"$f$ averages the models by their shares of each task's scored rows. The loss is "
            r"convex in the prediction, and $\operatorname{er}$ is its mean over the tasks.",
            CONFIDENCE,
        ),
        _scope=(
            Variable("R_emp", r"R_{\mathrm{emp}}", "mean loss of the scored rows", 0, 1, "[]"),
            Variable("stake", r"\lambda", "stake of the bet", 0, math.inf, "()"),
            Variable("S", "S", "what the spread of the losses costs the bet"),
            _MODELS,
            DELTA,
        ),
        _rounds_up=True,
        _proof="protocols",
    ),
)
