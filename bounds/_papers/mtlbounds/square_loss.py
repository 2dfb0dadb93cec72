"""The stability of the square loss, which needs no Lipschitz constant."""

from ..._claims.hypotheses import STABILITY
from ..._claims.paper import Inequality, Variable, proved
from .. import zhang2015

_SCOPE = (
    *zhang2015.PAPER.scope,
    Variable("lambda_K", r"\lambda_K", "largest eigenvalue of the regularizer's matrix", ends="()"),
    Variable("B", "B", "bound on the size of a label", ends="()"),
    Variable("D", "D", "width of the range to which predictions and labels are clipped", ends="()"),
)
_ASSUMPTIONS = (
    r"The weights $W = (w_1, \dots, w_m)$ minimize $g(W)$ plus the sum over the tasks of the mean "
    r"of $(w_i^{\top} x - y)^2$ on at least $n_0$ points, and $\|x\| \le \kappa$ and $|y| \le B$ "
    "on the whole domain.",
    r"The regularizer is $g(W) = \|W\|_F^2/(2 \lambda_K) + h(W)$ for a convex $h \ge h(0) = 0$.",
    STABILITY,
)
_DEFINITIONS = (
    ("z", "B*(1 + kappa*sqrt(lambda_K/2))"),
    ("u", "2*kappa^2*lambda_K/n0"),
    ("q", "sqrt(u*min(u, 1))/(1 + min(u, 1))"),
)
_KEEP_ONLY = r"It is not proved for a reduced problem that divides by $n_0 - 1$, even if doubled."

CLAIMS = (
    Inequality(
        id="mtlbounds.square_loss",
        label="square-loss bound",
        title="Stability of any strongly convex model with the square loss",
        quantity="stability",
        cases=(proved("m*z^2*t*(2 - t)", definitions=(*_DEFINITIONS, ("t", "min(q, 1)"))),),
        assumptions=_ASSUMPTIONS,
        note=f"A sample attains 98 percent of it. {_KEEP_ONLY}",
        sharpness=("square_loss_sharp",),
        _scope=_SCOPE,
        _proof="sample-stability",
    ),
    Inequality(
        id="mtlbounds.square_loss_clipped",
        label="square-loss bound, clipped",
        title="Stability of the square loss when predictions are clipped",
        quantity="stability",
        cases=(proved("m*D^2*t*(2 - t)", definitions=(*_DEFINITIONS, ("t", "min(q*z/D, 1)"))),),
        assumptions=(
            *_ASSUMPTIONS,
            "At the test points, and not in training, predictions and labels are clipped to a "
            "range of width $D$.",
        ),
        note=_KEEP_ONLY,
        sharpness=("square_loss_clipped_sharp",),
        _scope=_SCOPE,
        _proof="sample-stability",
    ),
)
