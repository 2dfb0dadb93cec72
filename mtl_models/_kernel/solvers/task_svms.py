"""One support-vector machine per task, re-solved from its last solution as kernel weights move."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numba import uint64

from rademacher.jit import kernel

from . import qp_state as qp
from .box_qp import cancel_sum
from .free_block import curvature
from .qp_state import Array, Indices
from .task_scales import balance, solve_apart

_SUM_ROUNDING = 1e-14  # the dual value is a bound only if sum(beta) is 0 up to rounding


@dataclass(frozen=True)
class SVMSolutions:
    """The tasks' SVMs, task t on the kernel scale[t] * sum_m weights[t, m] K_tm.

    Attributes
    ----------
    beta : (T, largest N_t)
        The dual variables times the labels, padded with zeros.
    alpha_sum, loss : (T,)
        The sum of the dual variables, and C times the weighted sum of the hinge losses.
    forms : (T, M)
        beta_t' K_tm beta_t.
    products : (T, M, largest N_t)
        K_tm beta_t.
    """

    weights: Array
    scale: Array
    beta: Array
    intercept: Array
    alpha_sum: Array
    loss: Array
    forms: Array
    products: Array

    @property
    def squared_norms(self) -> Array:
        """|w_t|^2 in the space of the kernel without its scale."""
        return self.scale**2 * (self.forms * self.weights).sum(axis=1)

    @property
    def values(self) -> Array:
        """Each task's dual objective."""
        return self.alpha_sum - self.scale * (self.forms * self.weights).sum(axis=1) / 2

    @property
    def primal_values(self) -> Array:
        """Each task's primal objective."""
        return self.squared_norms / (2 * self.scale) + self.loss


class TaskSolver(Protocol):
    """What the models need of the tasks; see `TaskSVMs`."""

    n_tasks: int
    n_kernels: int

    def solve(
        self, weights: Array, C: float, tolerance: float, s: float = ..., floor: float = ...
    ) -> SVMSolutions: ...

    def hessians(self, solution: SVMSolutions) -> Array: ...


class TaskSVMs:
    """The Grams, labels and solver state of all tasks.

    A task's Grams have shape (M, N, N), or are already packed as they are kept: (M, N (N + 1) / 2),
    the lower triangles row by row. Reading them is what bounds the speed, and this halves it.
    `row_weights` are positive, and multiply the rows' hinge losses.
    """

    def __init__(
        self, grams: Iterable[Array], signs: Sequence[Array], row_weights: Sequence[Array] = ()
    ) -> None:
        self.signs = signs
        self.sizes = np.array([len(labels) for labels in signs], dtype=np.int64)
        self.n_tasks, width = len(signs), self.sizes.max()
        self._grams = [stack if stack.ndim == 2 else _pack(stack) for stack in grams]
        self.n_kernels = len(self._grams[0])
        diagonal = np.cumsum(np.arange(1, width + 1)) - 1
        self.largest_entries = np.array(
            [K[:, diagonal[:n]].max(axis=1) for K, n in zip(self._grams, self.sizes, strict=True)]
        )
        entries = int((self.sizes**2).sum())
        self._vectors = np.zeros((self.n_tasks, qp.ROWS, width))
        self._status = np.zeros((self.n_tasks, qp.ENTRIES))
        free = np.zeros((self.n_tasks, width), dtype=np.int64)
        sums, factors = np.empty((2, entries))
        self._store = sums, factors, free, self._vectors, self._status, self.sizes
        starts = np.cumsum(self.sizes**2)[:-1]
        self._sums, own_factors = np.split(sums, starts), np.split(factors, starts)
        self._tasks: list[qp.Task] = []  # views of the store, as `task_at` gives them
        for t, n in enumerate(self.sizes):
            K, R = self._sums[t].reshape(n, n), own_factors[t].reshape(n, n)
            self._tasks.append((K, R, free[t], self._vectors[t], self._status[t]))
        for vectors, labels in zip(self._vectors, signs, strict=True):
            vectors[qp.GAIN, : len(labels)] = labels
        self.row_weights = np.ones((self.n_tasks, width))
        for t, own in enumerate(row_weights):
            self.row_weights[t, : len(own)] = own
        self.total_weights = (self.row_weights * np.abs(self._vectors[:, qp.GAIN])).sum(axis=1)
        self.reset()

    def reset(self) -> None:
        """Forget the last solution."""
        self._vectors[:, qp.X] = 0
        self._status[:, qp.SCALE] = 1
        self._weights = np.full((self.n_tasks, self.n_kernels), np.nan)
        self._C, self._s, self._level = 1.0, 2.0, math.nan

    def solve(
        self, weights: Array, C: float, tolerance: float, s: float = 2.0, floor: float = 1.0
    ) -> SVMSolutions:
        """Solve (4.19) on the weighted kernels. At s = 2 the tasks are plain, separate SVMs."""
        weights = np.ascontiguousarray(np.broadcast_to(weights, self._weights.shape))
        status, vectors = self._status, self._vectors
        for t in np.flatnonzero((weights != self._weights).any(axis=1)):
            _unpack(weights[t] @ self._grams[t], self._sums[t], self.sizes[t])
            status[t, qp.COUNT] = -1
        if s == 2 and self._s != 2:
            self._move_box(C, np.ones(self.n_tasks))
        elif self._C != C:
            self._move_box(C, status[:, qp.SCALE])
        if self._s == 2:
            status[:, qp.LOG_SHARE], self._level = -math.log(self.n_tasks), math.nan
        elif math.isnan(self._level) or s != self._s:
            status[:, qp.LOG_SHARE].clip(min=math.log(floor), out=status[:, qp.LOG_SHARE])
        limits = C * self.row_weights * vectors[:, qp.GAIN]
        vectors[:, qp.LOW], vectors[:, qp.HIGH] = np.minimum(limits, 0), np.maximum(limits, 0)
        if s == 2:
            solve_apart(self._tasks, tolerance)
        else:
            if self._s == 2:  # with no factor, `balance` does not trust the derivatives either
                status[:, qp.COUNT] = -1
            self._level = balance(self._store, float(s), self._level, floor, tolerance)
        self._weights, self._s = weights.copy(), s
        return self._read()

    def _move_box(self, C: float, scales: Array) -> None:
        """Variables at their bound follow it; a task without any keeps its solution if it can."""
        x, old_scales = self._vectors[:, qp.X], self._status[:, qp.SCALE, None]
        bounded = np.abs(x) == old_scales * (self._C * self.row_weights)
        limits = scales[:, None] * (C * self.row_weights)
        growth = C / self._C * (scales[:, None] / old_scales)
        ratio = np.where(bounded.any(axis=1, keepdims=True), growth, np.minimum(growth, 1))
        x[:] = np.where(bounded, np.sign(x) * limits, (ratio * x).clip(-limits, limits))
        self._status[:, qp.SCALE] = scales
        self._status[:, qp.COUNT] = -1
        self._C, self._level = C, math.nan

    def _read(self) -> SVMSolutions:
        scale = self._status[:, qp.SCALE].copy()
        signs = self._vectors[:, qp.GAIN] * self.row_weights
        limits = self._C * self.row_weights
        beta = (self._vectors[:, qp.X] / scale[:, None]).clip(-limits, limits)
        products = np.empty((self.n_tasks, self.n_kernels, beta.shape[1]))
        for t, stack in enumerate(self._grams):
            cancel_sum(beta[t], _SUM_ROUNDING)
            _multiply(stack, beta[t], products[t], self.sizes[t])
        totals = np.empty((3, self.n_tasks))
        forms = np.empty(self._weights.shape)
        weights = self._weights * scale[:, None]
        _summarise(products, beta, signs, weights, self.sizes, self._C, forms, totals)
        intercept, alpha_sum, loss = totals
        return SVMSolutions(self._weights, scale, beta, intercept, alpha_sum, loss, forms, products)

    def hessians(self, solution: SVMSolutions) -> Array:
        """(T, M, M): second derivatives of `values` in the weights. For the last solution only."""
        out = np.empty((self.n_tasks, self.n_kernels, self.n_kernels))
        curvature(self._store, solution.products, out)
        return out * solution.scale[:, None, None]


def _pack(stack: Array) -> Array:
    lower = np.flatnonzero(np.tri(stack.shape[1], dtype=bool))
    return np.take(stack.reshape(len(stack), -1), lower, axis=1).astype(np.float64, copy=False)


@kernel()
def _unpack(packed: Array, out: Array, n: int) -> None:
    for i in range(n):
        row = i * (i + 1) // 2
        for j in range(i + 1):
            out[uint64(i * n + j)] = out[uint64(j * n + i)] = packed[uint64(row + j)]


@kernel(fastmath={"reassoc", "contract"})
def _multiply(packed: Array, beta: Array, out: Array, n: int) -> None:
    """out[m] = K_m @ beta."""
    for m in range(len(packed)):
        for j in range(out.shape[1]):
            out[m, j] = 0.0
        for i in range(n):
            row, weight, total = uint64(i * (i + 1) // 2), beta[i], 0.0
            for j in range(uint64(i)):
                entry = packed[m, row + j]
                out[m, j] += weight * entry
                total += entry * beta[j]
            out[m, i] = total + weight * packed[m, row + uint64(i)]


@kernel()
def _summarise(
    products: Array,
    beta: Array,
    weighted_signs: Array,
    weights: Array,
    sizes: Indices,
    C: float,
    forms: Array,
    totals: Array,
) -> None:
    """Fill `forms`, and the rows of `totals` with the intercepts, dual sums and losses.

    Where the best intercepts form an interval, its midpoint is taken.
    """
    residual = np.empty(beta.shape[1])
    for t in range(len(sizes)):
        n, tiny, alpha_sum = sizes[t], 0.0, 0.0
        for i in range(n):
            residual[i] = math.copysign(1.0, weighted_signs[t, i])
            alpha_sum += abs(beta[t, i])
            tiny = max(tiny, qp.AT_BOUND * abs(beta[t, i]))
        for m in range(weights.shape[1]):
            form = 0.0
            for i in range(n):
                form += beta[t, i] * products[t, m, i]
                residual[i] -= weights[t, m] * products[t, m, i]
            forms[t, m] = max(form, 0.0)
        top, bottom = -np.inf, np.inf
        for i in range(n):
            if beta[t, i] < C * max(weighted_signs[t, i], 0.0) - tiny:
                top = max(top, residual[i])
            if beta[t, i] > tiny + C * min(weighted_signs[t, i], 0.0):
                bottom = min(bottom, residual[i])
        intercept, loss = (top + bottom) / 2, 0.0
        for i in range(n):
            loss += max(weighted_signs[t, i] * (residual[i] - intercept), 0.0)
        totals[0, t], totals[1, t], totals[2, t] = intercept, alpha_sum, C * loss
