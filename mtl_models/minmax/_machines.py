"""The machines of (5.2) to (5.5) and (5.10): dual objectives that are affine in the Gram matrix."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from rademacher import lp
from rademacher.checks import InputError, check_cost, check_positive, check_range

from .._kernel.solvers import qp_state as qp
from .._kernel.solvers.box_qp import optimise
from .._kernel.solvers.multi_kernel import KernelProblem
from .._kernel.solvers.qp_state import Array
from .._kernel.solvers.rounding import relative_error

_GRADIENT_TOL, _INNER_TOL = 1e-13, 1e-10  # near rounding: the outer steps take maxima as exact
_JITTER = 1e-11  # on a Gram's diagonal, so that repeated rows leave it definite


class Machine(ABC):
    """A dual objective g(alpha, K), concave in alpha and affine in K, with its maximiser.

    A subclass supplies `value` and `maximise`. `y` holds a task's targets, or zeros.
    """

    @abstractmethod
    def value(self, alpha: Array, gram: Array, y: Array) -> float:
        """g(alpha, gram)."""

    @abstractmethod
    def maximise(self, gram: Array, y: Array, start: Array | None) -> Array:
        """A feasible alpha that maximises g. `start` is the one for a nearby Gram, if any."""

    def gap(self, alpha: Array, gram: Array, y: Array) -> float:
        """A bound on how far `alpha` falls short of the maximum; by default 0."""
        return 0.0

    def maximise_tasks(
        self, grams: Sequence[Array], targets: Sequence[Array], starts: Sequence[Array | None]
    ) -> tuple[list[Array], float]:
        """All tasks' maximisers and their total gap. Override this if their constraints couple."""
        alphas = list(map(self.maximise, grams, targets, starts))
        return alphas, sum(map(self.gap, alphas, grams, targets))

    def _affine(self, alpha: Array, grams: Array, y: Array) -> tuple[float, Array]:
        """g(alpha, sum_m theta_m K_m) as a constant and its coefficients in theta."""
        constant = self.value(alpha, np.zeros_like(grams[0]), y)
        return constant, np.array([self.value(alpha, gram, y) - constant for gram in grams])

    def _sensitivity(self, alpha: Array) -> float:
        """How far g can move when every entry of the Gram moves by at most 1; 0 if unknown."""
        return 0.0

    def _gap_error(self, alpha: Array, gram: Array, y: Array, error: float) -> float:
        """How far `gap` can grow when every entry of the Gram moves by at most `error`."""
        return 0.0


def _solve_definite(matrix: Array, right: Array) -> Array:
    return cho_solve(cho_factor(matrix), right)


@dataclass(frozen=True)
class _BoxProgram:
    """Maximise gain @ x - x @ gram @ x / 2 over low <= x <= high, keeping sum(x)."""

    gram: Array
    gain: Array
    low: Array
    high: Array

    def maximise(self, x: Array) -> Array:
        n, size = len(x), np.abs(self.gain).max() or self.gram.max() * self.high.max() or 1.0
        vectors, status = np.zeros((qp.ROWS, n)), np.zeros(qp.ENTRIES)
        vectors[[qp.X, qp.GAIN, qp.LOW, qp.HIGH]] = x, self.gain / size, self.low, self.high
        status[qp.COUNT], status[qp.SCALE] = -1, 1
        gram = np.ascontiguousarray(self.gram / size)
        optimise((gram, np.empty((n, n)), np.zeros(n, np.int64), vectors, status), _GRADIENT_TOL)
        return vectors[qp.X].copy()

    def _room(self, x: Array) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        tiny = qp.AT_BOUND * np.abs(x).max()
        return x < self.high - tiny, x > self.low + tiny

    def multiplier(self, x: Array) -> float:
        """The multiplier of the sum; the midpoint, where there is an interval of them."""
        gradient, (rises, falls) = self.gain - self.gram @ x, self._room(x)
        bottom = gradient[falls].min()
        return float(gradient[rises].max() + bottom) / 2 if rises.any() else float(bottom)

    def gap(self, x: Array) -> float:
        excess = self.gain - self.gram @ x - self.multiplier(x)
        return float(np.where(excess > 0, self.high - x, self.low - x) @ excess)

    def curvature(self, x: Array, directions: Array) -> Array:
        """U P U', with P the inverse of the Gram on the free steps that sum to 0."""
        free = np.logical_and(*self._room(x))
        if free.sum() < 2:
            return np.zeros((len(directions), len(directions)))
        block = self.gram[np.ix_(free, free)]
        block = block + (block.max() or 1.0) * (1 + _JITTER * np.eye(len(block)))
        bordered = np.vstack([directions[:, free], np.ones(len(block))])
        full = bordered @ _solve_definite(block, bordered.T)
        return full[:-1, :-1] - np.outer(full[-1, :-1], full[-1, :-1]) / full[-1, -1]


class SVM(Machine):
    """(5.2): g = sum(alpha) - alpha' Y K Y alpha / 2, with 0 <= alpha <= C and alpha' y = 0.

    The targets are -1 and +1.
    """

    def __init__(self, C: float = 1.0) -> None:
        self.C = check_cost(C)

    def _box(self, gram: Array, y: Array) -> _BoxProgram:
        return _BoxProgram(gram, y, self.C * np.minimum(y, 0), self.C * np.maximum(y, 0))

    def value(self, alpha: Array, gram: Array, y: Array) -> float:
        return float(alpha.sum() - (alpha * y) @ gram @ (alpha * y) / 2)

    def maximise(self, gram: Array, y: Array, start: Array | None) -> Array:
        return np.abs(self._box(gram, y).maximise(0 * y if start is None else start * y))

    def gap(self, alpha: Array, gram: Array, y: Array) -> float:
        return self._box(gram, y).gap(alpha * y)

    def _sensitivity(self, alpha: Array) -> float:
        return float(alpha.sum() ** 2) / 2

    def _gap_error(self, alpha: Array, gram: Array, y: Array, error: float) -> float:
        return self.C * len(y) * float(relative_error(len(y)) + error * alpha.sum())

    def intercept(self, alpha: Array, gram: Array, y: Array) -> float:
        """b in the decision function sum_i alpha_i y_i k(x_i, x) + b."""
        return self._box(gram, y).multiplier(alpha * y)


class GroupNormSVM(Machine):
    """(5.10): the SVMs of (4.27), s >= 2. Each alpha_t ends with its task's weight lambda_t."""

    def __init__(self, C: float = 1.0, s: float = 2.0) -> None:
        self.C, self.s = check_cost(C), check_range("s", s, 2, math.inf)

    def value(self, alpha: Array, gram: Array, y: Array) -> float:
        beta = alpha[:-1] * y
        return float(alpha[:-1].sum() - beta @ gram @ beta / (2 * alpha[-1]))

    def maximise(self, gram: Array, y: Array, start: Array | None) -> Array:
        return self.maximise_tasks([gram], [y], [start])[0][0]

    def maximise_tasks(
        self, grams: Sequence[Array], targets: Sequence[Array], starts: Sequence[Array | None]
    ) -> tuple[list[Array], float]:
        problem = KernelProblem((gram[None] for gram in grams), targets)
        fit = problem.solve("group-norm", C=self.C, tol=_INNER_TOL, s=self.s, r=1)
        weights = 1 / fit.scale
        weights /= lp.dual_norm(weights, s=self.s / 2)
        alphas = list(map(np.append, map(np.abs, fit.beta), weights))
        return alphas, max(fit.upper - sum(map(self.value, alphas, grams, targets)), 0)

    def _sensitivity(self, alpha: Array) -> float:
        return float(alpha[:-1].sum() ** 2 / (2 * alpha[-1]))


class Ridge(Machine):
    """(5.3): g = 2 alpha' y - alpha' (penalty I + K) alpha. Predictions are K alpha."""

    def __init__(self, penalty: float = 1.0) -> None:
        self.penalty = check_positive("the ridge penalty", penalty)

    def _divide(self, gram: Array, right: Array) -> Array:
        try:
            return _solve_definite(gram + self.penalty * np.eye(len(gram)), right)
        except LinAlgError:
            raise InputError(f"the ridge penalty {self.penalty:g} is lost in rounding") from None

    def value(self, alpha: Array, gram: Array, y: Array) -> float:
        return float(alpha @ (2 * y - self.penalty * alpha - gram @ alpha))

    def maximise(self, gram: Array, y: Array, start: Array | None) -> Array:
        return self._divide(gram, y)

    def gap(self, alpha: Array, gram: Array, y: Array) -> float:
        residual = y - self.penalty * alpha - gram @ alpha
        return float(residual @ residual) / self.penalty

    def _sensitivity(self, alpha: Array) -> float:
        return float(np.abs(alpha).sum() ** 2)

    def _gap_error(self, alpha: Array, gram: Array, y: Array, error: float) -> float:
        added = len(y) * float((error * np.abs(alpha).sum()) ** 2) / self.penalty
        return added + 2 * math.sqrt(added * self.gap(alpha, gram, y))

    def _hessian(self, alpha: Array, grams: Array, gram: Array) -> Array:
        directions = grams @ alpha
        return 2 * directions @ self._divide(gram, directions.T)


class OneClassSVM(Machine):
    """(5.5): g = -alpha' K alpha, with 0 <= alpha <= 1 / (nu N) and sum(alpha) = 1.

    The dissertation prints sum(alpha) = 0, which leaves only alpha = 0.
    """

    def __init__(self, nu: float = 0.5) -> None:
        self.nu = check_range("nu", nu, 0, 1, above=True)

    def _gain(self, gram: Array) -> Array:
        return np.zeros(gram.shape[:-1])

    def _box(self, gram: Array) -> _BoxProgram:
        n = len(gram)
        return _BoxProgram(
            gram, self._gain(gram), np.zeros(n), np.full(n, min(1, 1 / (self.nu * n)))
        )

    def value(self, alpha: Array, gram: Array, y: Array) -> float:
        return float(alpha @ (2 * self._gain(gram) - gram @ alpha))

    def maximise(self, gram: Array, y: Array, start: Array | None) -> Array:
        box = self._box(gram)
        if start is None:
            start = (1 - box.high * np.arange(len(gram))).clip(0, box.high)
        return box.maximise(start)

    def gap(self, alpha: Array, gram: Array, y: Array) -> float:
        return 2 * self._box(gram).gap(alpha)

    def _sensitivity(self, alpha: Array) -> float:
        return 2.0

    def _gap_error(self, alpha: Array, gram: Array, y: Array, error: float) -> float:
        return 6 * error

    def intercept(self, alpha: Array, gram: Array, y: Array) -> float:
        """b such that sum_i alpha_i k(x_i, x) + b is 0 on the boundary (less k(x, x) / 2: SVDD)."""
        return self._box(gram).multiplier(alpha)

    def _hessian(self, alpha: Array, grams: Array, gram: Array) -> Array:
        return 2 * self._box(gram).curvature(alpha, grams @ alpha - self._gain(grams))


class SVDD(OneClassSVM):
    """(5.4): g = alpha' diag(K) - alpha' K alpha, with 0 <= alpha <= C and sum(alpha) = 1.

    C is 1 / (nu N). This g grows with every kernel weight, so the feasible set must keep the
    weights away from 0, as `PartiallyShared` does.
    """

    def _gain(self, gram: Array) -> Array:
        return np.diagonal(gram, axis1=-2, axis2=-1) / 2
