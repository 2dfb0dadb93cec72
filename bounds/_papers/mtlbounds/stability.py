"""One stability theorem for every strongly convex model, and two sharper risk bounds."""

import functools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..._claims.hypotheses import LINEAR, PENALTIES, STABILITY, STABLE_LEARNER, UNEQUAL_LINEAR
from ..._claims.paper import Case, Inequality, Variable, proved
from ..._language.errors import InputError
from .. import zhang2015
from ..zhang2015.generalization import risk_bound
from ..zhang2015.models import about

_DIAGONAL = Variable("K_ii", "K_{ii}", "diagonal entry of the regularizer's matrix", ends="()")
_SIZE = Variable("n_i", "n_i", "points of a task", 1)
_ZHANG = zhang2015.PAPER.scope
_SCOPE = (
    *_ZHANG,
    Variable("Q_n", "Q_n", "coupling constant with the tasks weighted by 1/size", ends="()"),
    Variable("S0", "S_0", "sum over tasks of 1/size", ends="()"),
    Variable("S1", "S_1", "sum over tasks of sqrt(diagonal entry)/size", ends="()"),
    Variable("S2", "S_2", "sum over tasks of (diagonal entry)/size", ends="()"),
    _DIAGONAL,
    Variable("theta", r"\theta", "weight of the norm in the regularizer"),
    Variable("rho", r"\rho", "bound on minus prediction times loss slope"),
)
_STRONGLY_CONVEX = (
    r"The regularizer is $g(W) = \frac{1}{2} \operatorname{tr}(W "
    r"\mathbf{K}^{-1} W^{\top}) + h(W)$ for a fixed "
    r"positive definite $\mathbf{K}$ and a convex $h \ge h(0) = 0$."
)
_COUPLING = (
    r"The constant $Q$ is the least trace of a diagonal matrix $D$ with "
    r"$D - \mathbf{K}$ positive semidefinite, or anything larger."
)
_EVALUATED = r"The loss that is evaluated is $\sigma_{\mathrm{e}}$-Lipschitz in the prediction."
_UNEQUAL = (UNEQUAL_LINEAR, LINEAR[1], _STRONGLY_CONVEX, _COUPLING, _EVALUATED)
_CONVEX = (LINEAR[0], r"The loss $c \ge 0$ is convex in the prediction.")
_SLOPE = (
    r"The loss has $-p\, \partial_p c(p, y) \le \rho$ for all $p$ "
    r"and $y$; $\rho = \sup_y c(0, y)$ will do."
)


def task_sums(diagonal: ArrayLike, sizes: ArrayLike) -> dict[str, float]:
    """The keywords S0, S1 and S2 of ``mtlbounds.theorem_b``, from one value per task.

    Parameters
    ----------
    diagonal : array_like
        The diagonal of the regularizer's matrix K, or one number if it is constant.
    sizes : array_like
        The number of points of each task.

    Examples
    --------
    >>> task_sums([4, 1], [8, 2])
    {'S0': 0.625, 'S1': 0.75, 'S2': 1.0}
    """
    entries = _DIAGONAL._read(diagonal)
    counts = _SIZE._read(sizes)
    if counts.ndim != 1 or not counts.size or entries.shape not in ((), counts.shape):
        raise InputError(
            f"need one size and one diagonal entry per task, not the shapes {counts.shape} "
            f"and {entries.shape}"
        )
    return {f"S{j}": float(np.sum(entries ** (j / 2) / counts)) for j in range(3)}


def _ours(quantity: str, case: Case, **fields: Any) -> Inequality:
    return Inequality(quantity=quantity, cases=(case,), _scope=_SCOPE, _proof="stability", **fields)


def _sharp(number: int, model: str, formula: str, kind: str, example: str) -> Inequality:
    """Theorem A for one of Zhang's models."""
    id = f"mtlbounds.zhang_theorem{number}"
    label = f"{kind} of Zhang's Theorem {number}"
    facts = {"note": "It is attained.", "sharpness": (example,), "_proof": "stability"}
    return about(model, "stability", proved(formula), id=id, label=label, _scope=_ZHANG, **facts)


_risk = functools.partial(risk_bound, _scope=_SCOPE, _rounds_up=True, _proof="risk")

CLAIMS = (
    _ours(
        "stability",
        proved("sigma*sigma_eval*kappa^2*Q/n0"),
        id="mtlbounds.theorem_a",
        label="Theorem A",
        title="Stability of any strongly convex model",
        assumptions=(*LINEAR, _STRONGLY_CONVEX, _COUPLING, _EVALUATED, STABILITY),
        note="It is attained. It doubles if the reduced problem divides by $n_0 - 1$, or if the "
        "points are replaced instead of removed.",
        sharpness=("thm3_sharp", "omega_sign_vectors"),
        _misuses=("omega_sign_vectors",),
    ),
    _ours(
        "stability",
        proved("sigma*sigma_eval*kappa^2*sqrt(Q*Q_n)"),
        id="mtlbounds.theorem_a_unequal",
        label="Theorem A, unequal tasks",
        title="Stability of any strongly convex model, with unequal tasks",
        assumptions=(
            *_UNEQUAL,
            r"$Q_n$ is the same constant for the matrix with entries $\mathbf{K}_{ij}/(n_i n_j)$.",
            STABILITY,
        ),
    ),
    _sharp(5, "trace", "kappa^2*sigma^2*m/(beta*n0)", "sharp form", "thm5_sharp"),
    _sharp(7, "squared_trace", "kappa^2*sigma^2*m/(beta*n0)", "repair", "thm7_intercept"),
    _sharp(9, "lowrank_sparse", "2*kappa^2*sigma^2*m/(gamma*n0)", "sharp form", "thm9_sharp"),
    _ours(
        "radius",
        proved("2*m*rho/(theta + sqrt(theta^2 + 4*m*rho/K_ii))", "rho > 0"),
        id="mtlbounds.radius",
        label="radius bound",
        title="Norm of a trained task's weights",
        assumptions=(
            *_CONVEX,
            _STRONGLY_CONVEX,
            r"$h(W) \ge \theta \|w_i\|$, and $K_{ii}$ is a diagonal entry of $\mathbf{K}$.",
            _SLOPE,
        ),
        note="It needs no Lipschitz constant, so it can supply one for the square loss.",
    ),
    _ours(
        "radius",
        proved("sqrt(m*rho/(alpha + beta))", "alpha + beta > 0"),
        id="mtlbounds.radius_squared_trace",
        label="radius bound, squared trace norm",
        title="Norm of a trained task's weights with the squared trace norm",
        model="squared_trace",
        assumptions=(*_CONVEX, PENALTIES["squared_trace"], _SLOPE),
    ),
    _risk(
        proved(
            "R_emp + 2*b*S2 + sqrt(V*log(1/delta)/2)",
            definitions=(
                ("b", "sigma*sigma_eval*kappa^2"),
                ("V", "16*b^2*Q*S2 + 8*b*M*sqrt(Q)*S1 + M^2*S0"),
            ),
        ),
        *_UNEQUAL,
        r"Let $S_0 = \sum_i 1/n_i$, $S_1 = \sum_i \sqrt{\mathbf{K}_{ii}}/n_i$ and "
        r"$S_2 = \sum_i \mathbf{K}_{ii}/n_i$.",
        id="mtlbounds.theorem_b",
        label="Theorem B",
        title="Risk of any strongly convex model, with unequal tasks",
        note="With equal tasks it is never worse than Zhang's Theorem 2 with Theorem A.",
    ),
    _risk(
        proved("R_emp + 2*tau + (4*n0*tau + sqrt(m)*M)*sqrt(log(1/delta)/(2*n0))"),
        *LINEAR,
        _STRONGLY_CONVEX,
        _EVALUATED,
        r"The matrix $\mathbf{K}$ is a multiple of the identity, and $\tau$ is at least the value "
        "of Theorem A.",
        id="mtlbounds.theorem_b_isotropic",
        label="Theorem B, isotropic regularizer",
        title="Risk of a model with a Frobenius penalty",
        note=r"It is Zhang's Theorem 2 with $\sqrt{m} M$ in place of $m M$.",
    ),
    _risk(
        proved(
            "R_emp + 4*tau*(1 + u*ceil(log2(n0))) + m*M*sqrt(log(2/delta)/(2*n0))",
            definitions=(("u", "(log(2/delta) + 0.831)/0.9"),),
        ),
        STABLE_LEARNER,
        id="mtlbounds.theorem_c",
        label="Theorem C",
        title="Risk of a stable multi-task learner, for large samples",
        note="It halves the sample recursively, after Bousquet, Klochkov and Zhivotovskiy (2020).",
    ),
)
