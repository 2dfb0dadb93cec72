"""The domain of the examples, and the constants that a linear model has on it.

Nothing here depends on the training sample, beyond the sizes of the tasks.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import bounds
from mtl_models import losses, penalties
from mtl_models.internal import (
    LinearMultiTask,
    check_unmodified,
    loss_of,
    penalty_of,
    prediction_errors,
    row_lengths,
    scale_rows,
    squared_lengths,
    summed_error,
)
from rademacher.checks import check_positive

from .._core.errors import InputError

Array = NDArray[np.float64]
_NORM_ROUNDING = 1e-12  # relative to kappa; a smaller excess is rounding, and is not counted


def feature_radius(kappa: float, *, fit_intercept: bool) -> float:
    """How long the features may be, once the constant 1 has taken its share of kappa."""
    kappa = check_positive("kappa", kappa)
    if fit_intercept and kappa < 1:
        raise InputError(
            f"kappa bounds the whole feature vector, the intercept's constant 1 included, so it "
            f"must be at least 1, not {kappa:g}"
        )
    if not fit_intercept:
        return kappa
    return math.sqrt((kappa - 1) * (kappa + 1))  # more accurate near 1 than kappa^2 - 1


def sample_kappa(X: Array, *, fit_intercept: bool) -> float:
    """The largest norm of a row, the constant 1 included. It bounds this sample only."""
    constant = 1 if fit_intercept else 0
    return math.sqrt(squared_lengths(X).max() + constant)


def clip_rows(X: Array, kappa: float, *, fit_intercept: bool) -> tuple[Array, int]:
    """`X` with its long rows scaled onto the ball, and how many changed by more than rounding.

    Examples
    --------
    >>> clip_rows(np.array([[3.0, 4.0], [0.0, 1.0]]), 2.5, fit_intercept=False)
    (array([[1.5, 2. ],
           [0. , 1. ]]), 1)
    """
    radius = feature_radius(kappa, fit_intercept=fit_intercept)
    lengths = row_lengths(X)
    factors = np.divide(radius, lengths, out=np.ones(len(lengths)), where=lengths > radius)
    return scale_rows(X, factors), int(np.sum(lengths > radius + _NORM_ROUNDING * kappa))


@dataclass(frozen=True)
class Constants:
    """What the theorems need to know of a model, for the full and for every reduced sample.

    Attributes
    ----------
    K, Q : ndarray and float, or None
        The penalty's curvature and a certified upper end of Q(K); None without strong convexity.
    Q_n : float or None
        Likewise Q(N K N), with N = diag(1 / sizes).
    radii : ndarray
        For each task, a bound on the norm of its optimal weights.
    reach, sigma, M : float
        Bounds on an optimal prediction, on the slope of the loss up to it, and on the loss.
    conditional : bool
        Whether K was declared by the user, and not proved.
    """

    loss: losses.Loss
    kappa: float
    y_bound: float
    sizes: tuple[int, ...]
    K: Array | None
    Q: float | None
    Q_n: float | None
    radii: Array
    reach: float
    sigma: float
    M: float
    conditional: bool

    @property
    def theorem(self) -> str:
        """The id of the form of Theorem A that fits the sizes."""
        equal = len(set(self.sizes)) == 1
        return "mtlbounds.theorem_a" if equal else "mtlbounds.theorem_a_unequal"

    def tau(self, *, sigma_eval: float | None = None) -> float | None:
        """Theorem A under ``keep``, for a loss with slope `sigma_eval`; by default the model's."""
        if self.Q is None or math.isinf(self.sigma):
            return None
        slope = self.sigma if sigma_eval is None else sigma_eval
        symbols = {"kappa": self.kappa, "sigma": self.sigma, "sigma_eval": slope, "Q": self.Q}
        size = {"n0": self.sizes[0]} if len(set(self.sizes)) == 1 else {"Q_n": self.Q_n}
        return float(bounds.get(self.theorem).evaluate(**symbols, **size))

    def uniform(self, convention: str) -> tuple[str, float | None]:
        """The id and the value of the least coefficient that is proved under this convention."""
        tau = self.tau()
        if convention == "refit":
            return self.theorem, None if tau is None else 2 * tau
        if self.K is not None and isinstance(self.loss, losses.Square):
            bound = bounds.get("mtlbounds.square_loss")
            domain = {"kappa": self.kappa, "B": self.y_bound, "n0": min(self.sizes)}
            largest = np.linalg.eigvalsh(self.K)[-1]
            value = float(bound.evaluate(m=len(self.sizes), lambda_K=largest, **domain))
            if tau is None or value < tau:
                return bound.id, value
        return self.theorem, tau

    def prediction_errors(self, gap: float) -> Array:
        """For each task, how far a prediction of a fit with this duality gap is from optimal."""
        return prediction_errors(gap, self.K, len(self.sizes), self.kappa)

    def summed_error(self, gap: float) -> float:
        """A bound on the sum of those errors, at any one point per task: kappa sqrt(2 gap Q)."""
        return summed_error(gap, self.Q, self.kappa)

    def solver_error(self, *fits: tuple[Array, float]) -> float:
        """How far the summed loss of these fits, each as (W, gap), can be from the optima's."""
        total = 0.0
        for W, gap in fits:
            reach = self.kappa * np.linalg.norm(W, axis=1) + self.prediction_errors(gap)
            slope = self.loss.sigma(reach=float(reach.max()), y_bound=self.y_bound)
            total += slope * self.summed_error(gap)
        return total


def _radii(penalty: penalties.Penalty, K: Array | None, m: int, rho: float) -> Array:
    """For each task, a bound on the norm of its optimal weights.

    The inner product of the optimality condition with W gives <dg(W), W> <= m rho.
    """
    if rho == 0:
        radius = 0.0
    elif isinstance(penalty, penalties.SquaredTraceNorm):
        formula = bounds.get("mtlbounds.radius_squared_trace")
        radius = formula.evaluate(m=m, rho=rho, alpha=penalty.alpha, beta=penalty.beta)
    elif K is not None:
        formula = bounds.get("mtlbounds.radius")
        radius = formula.evaluate(m=m, rho=rho, K_ii=np.diag(K), theta=penalty.theta)
    elif penalty.theta:
        radius = m * rho / penalty.theta
    else:
        radius = math.inf
    return np.full(m, radius, dtype=float)


def model_constants(
    model: LinearMultiTask, sizes: Sequence[int], *, kappa: float, y_bound: float = 1.0
) -> Constants:
    """The constants of `model` on tasks of these sizes, for |x| <= kappa and |y| <= y_bound.

    Examples
    --------
    >>> from mtl_models import LinearMultiTaskClassifier, TraceNorm
    >>> model = LinearMultiTaskClassifier(TraceNorm(alpha=1, beta=4))
    >>> constants = model_constants(model, [10] * 4, kappa=2)
    >>> constants.Q, constants.tau()
    (1.0, 0.4)
    """
    check_unmodified(model)
    penalty = penalty_of(model)
    loss = loss_of(model)
    m = len(sizes)
    K = penalty.curvature(m)
    Q = Q_n = None
    radii = _radii(penalty, K, m, loss.rho(y_bound=y_bound))
    if K is not None:
        Q = penalties.q_bracket(K)[1]
        if len(set(sizes)) == 1:
            Q_n = Q / sizes[0] ** 2
        else:
            Q_n = penalties.q_bracket(K / np.outer(sizes, sizes))[1]
        steepest = loss.sigma(reach=math.inf, y_bound=y_bound)
        with np.errstate(over="ignore"):  # an infinite radius is still a bound
            radii = np.minimum(radii, steepest * kappa * np.sqrt(np.diag(K) * Q))
    reach = kappa * float(radii.max())
    return Constants(
        loss=loss,
        kappa=kappa,
        y_bound=y_bound,
        sizes=tuple(sizes),
        K=K,
        Q=Q,
        Q_n=Q_n,
        radii=radii,
        reach=reach,
        sigma=loss.sigma(reach=reach, y_bound=y_bound),
        M=loss.maximum(reach=reach, y_bound=y_bound),
        conditional=isinstance(penalty, penalties.CustomPenalty),
    )
