"""Gram matrices through landmark rows, with a bound on what that changes.

K = ZZ' + E, and the forms are those of ZZ' + (tr E / N) I. See docs/proofs/landmarks.md.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular

from .._bracketed import BracketedMoments
from .._moments import Moments
from .._pieces import Each, in_order, in_turn
from .._summaries import FactorSummary
from .._supremum.closed import Array
from .base import Needs
from .unstored import TILE, KernelRows, Unstored

FAILURE = 1e-9
"""The most that the chance can be of any task's or kernel's gap being too small."""

_RIDGE = 1e-6  # of k(x, x): the whitening then magnifies rounding at most 1,000 times
_GAP_ROUNDING = 1e-8  # of the mean form, for an E that rounding left indefinite; not proved
_ROWS_TO_A_PIECE = 32 * TILE
_PAIRS_TO_A_ROW = 32
_MOST_PAIRS = 2**18
_PAIRS_TO_A_PIECE = 2**15
_PAIRS_AT_ONCE = 64  # they are the diagonal of a tile, so fewer waste less and cost more calls
_STREAM = 2**31  # no batch of signs has this number, so the signs are independent of the landmarks


def _generator(seed: int, *key: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(_STREAM, *key)))


def _whitening(source: KernelRows, item: tuple[int, NDArray[np.intp]]) -> Array:
    """The (M, k, k) inverses of L', where LL' is the Gram of the landmarks plus a ridge."""
    task, chosen = item
    identity, out = np.eye(len(chosen)), source.values(task, chosen, chosen)
    for gram in out:
        # Below the floor a ridge would underflow, and any positive one is valid.
        lower = np.linalg.cholesky(gram + max(_RIDGE * gram.diagonal().max(), 1e-300) * identity)
        gram[:] = solve_triangular(lower, identity, lower=True).T
    return out


def _factor_rows(
    shared: tuple[KernelRows, list[NDArray[np.intp]], dict[int, Array]], item: tuple[int, int]
) -> Array:
    (source, chosen, whitening), (t, start) = shared, item
    stop = min(start + _ROWS_TO_A_PIECE, source.diagonals[t].shape[1])
    strips = (slice(at, at + TILE) for at in range(start, stop, TILE))
    parts = [source.values(t, rows, chosen[t]) @ whitening[t] for rows in strips]
    return np.concatenate(parts, axis=1).swapaxes(0, 1)


@dataclass(frozen=True)
class _Factorised:
    """The (N, M, k) rows of each task's Z, and the (M, N) diagonals of its E."""

    source: KernelRows
    factors: list[Array]
    residuals: list[Array]


def _squared_correlations(
    shared: tuple[_Factorised, int], item: tuple[int, int, int, int]
) -> float:
    """The sum of E_ij^2 / (E_ii E_jj), 0 if i = j, over pairs drawn in proportion to E_ii E_jj."""
    (split, seed), (t, m, number, count) = shared, item
    Z, residual = split.factors[t][:, m], split.residuals[t][m]
    if not residual.any():
        return 0.0
    chances, roots = residual / residual.sum(), np.sqrt(residual)
    pairs = _generator(seed, t, m, number).choice(len(Z), (2, count), p=chances)
    total = 0.0
    for at in range(0, count, _PAIRS_AT_ONCE):
        i, j = pairs[:, at : at + _PAIRS_AT_ONCE]
        exact = split.source.values(t, i, j, slice(m, m + 1))[0].diagonal()
        correlations = (exact - np.einsum("ik,ik->i", Z[i], Z[j])) / roots[i] / roots[j]
        total += float(np.square(np.clip(correlations[i != j], -1, 1)).sum())
    return total


def mean_above(means: Array, counts: Array, delta: float) -> Array:
    """Upper confidence limits for the means of independent values in [0, 1], by Chernoff."""
    x = -math.log(delta) / counts
    return np.minimum(means + np.sqrt(2 * means * x) + 2 * x, 1)


def gap_shares(correlations: Array) -> Array:
    """Bounds on E(sqrt(V) - sqrt(e))^2 / e, where V has the mean e and a variance <= 2 c e^2."""
    return 2 - 2 * np.sqrt(np.maximum(0.5, 1 / (1 + 2 * correlations)))


def _product(shared: tuple[list[Array], Array], item: tuple[int, int, int]) -> Array:
    """The singular values of Z_m' Z_n if m = n, else their norm; each kernel over its trace."""
    (factors, roots), (t, m, n) = shared, item
    product = factors[t][:, m].T @ factors[t][:, n] / roots[t, m] / roots[t, n]
    return np.linalg.eigvalsh(product) if m == n else np.array([np.linalg.norm(product)])


class Landmarks(Unstored):
    """Memory and time grow with the rows times the landmarks. Make one with `draw`."""

    gap_failure = FAILURE

    def __init__(self, split: _Factorised, correlations: Array) -> None:
        super().__init__(split.source)
        self._split, self._correlations = split, correlations
        self._shifts = np.array([own.mean(axis=1) for own in split.residuals])

    @classmethod
    def draw(cls, source: KernelRows, count: int, seed: int, each: Each = in_turn) -> "Landmarks":
        """With `count` random rows of each task, or all of a smaller one."""
        split = _split(source, count, seed, each)
        sizes = [len(Z) for Z in split.factors]
        pairs = [min(_PAIRS_TO_A_ROW * size, _MOST_PAIRS) for size in sizes]
        sums = np.zeros((len(sizes), len(source.kernels)))
        items = [
            (t, m, number, min(_PAIRS_TO_A_PIECE, pairs[t] - at))
            for t, m in np.ndindex(sums.shape)
            for number, at in enumerate(range(0, pairs[t], _PAIRS_TO_A_PIECE))
        ]

        def add(item: tuple[int, int, int, int], value: float) -> None:
            sums[item[:2]] += value

        in_order(each, _squared_correlations, (split, seed), items, add, "Bracket")
        counts = np.array(pairs, dtype=float)[:, None]
        data = cls(split, mean_above(sums / counts, counts, FAILURE / sums.size))
        data.moments = data._moments(each)
        return data

    @property
    def count(self) -> int:
        """The most landmarks that a task has."""
        return int(max(Z.shape[2] for Z in self._split.factors))

    @cached_property
    def form_gaps(self) -> Array:
        left_out = self._shifts / self.sizes[:, None]
        return left_out * gap_shares(self._correlations) + _GAP_ROUNDING * self.traces

    def rows(self, task: int) -> Array:
        """The factors Z of all kernels, side by side."""
        return self._split.factors[task].reshape(self.sizes[task], -1)

    def forms(self, task: int, means: Array) -> Array:
        by_kernel = means.reshape(*means.shape[:-1], self.traces.shape[1], -1)
        squares = np.einsum("...k,...k->...", by_kernel, by_kernel)
        return squares + self._shifts[task] / self.sizes[task]

    def signed(self, needs: Needs, task: int, signs: Array) -> Array:
        return self.forms(task, signs @ self.rows(task) / signs.shape[1])

    def images(self, task: int, signs: Array, each: Each = in_turn) -> Array:
        parts = zip(self._split.factors[task].swapaxes(0, 1), self._shifts[task], strict=True)
        return np.stack([signs @ Z @ Z.T + shift * signs for Z, shift in parts], axis=1)

    def reweighted(self, factors: Sequence[Array]) -> "Landmarks":
        split = _Factorised(
            self.source.reweighted(factors),
            [Z * f[:, None, None] for Z, f in zip(self._split.factors, factors, strict=True)],
            [own * f**2 for own, f in zip(self._split.residuals, factors, strict=True)],
        )
        # Unequal factors change the law of the pairs, which leaves only the limit of 1.
        equal = np.array([[np.ptp(np.abs(f)) == 0] for f in factors])
        return Landmarks(split, np.where(equal, self._correlations, 1))

    def form_errors(self) -> Array:
        # Sums of k <= N squares add to the error of the sums over the rows.
        return 2 * super().form_errors()

    @cached_property
    def moments(self) -> Moments:
        return self._moments(in_turn)

    def _moments(self, each: Each) -> Moments:
        T, M = self.traces.shape
        roots = np.where(self.traces > 0, np.sqrt(self.traces) * self.sizes[:, None], 1)
        items = [(t, m, n) for t, m in np.ndindex(T, M) for n in range(m + 1)]
        found: dict[tuple[int, int, int], Array] = {}
        shared = self._split.factors, roots
        in_order(each, _product, shared, items, found.__setitem__, "Spectra")
        squares = np.empty((T, M, M))
        for (t, m, n), values in found.items():
            squares[t, m, n] = squares[t, n, m] = values @ values
        tasks = [
            FactorSummary(Z, self._shifts[t], np.array([found[t, m, m] for m in range(M)]), own)
            for t, (Z, own) in enumerate(zip(self._split.factors, squares, strict=True))
        ]
        return BracketedMoments(Moments.of_summaries(tasks, self.traces), self.form_gaps)


def _split(source: KernelRows, count: int, seed: int, each: Each) -> _Factorised:
    sizes = [diagonal.shape[1] for diagonal in source.diagonals]
    chosen = [_generator(seed, t).permutation(size)[:count] for t, size in enumerate(sizes)]
    whitening: dict[int, Array] = {}
    each(_whitening, source, list(enumerate(chosen)), whitening.__setitem__, "Landmarks")
    factors = [np.empty((size, len(source.kernels), min(size, count))) for size in sizes]
    items = [(t, at) for t, size in enumerate(sizes) for at in range(0, size, _ROWS_TO_A_PIECE)]

    def keep(position: int, rows: Array) -> None:
        t, start = items[position]
        factors[t][start : start + len(rows)] = rows

    each(_factor_rows, (source, chosen, whitening), items, keep, "Factors")
    residuals = [
        np.maximum(diagonal - np.einsum("imk,imk->mi", Z, Z), 0)
        for diagonal, Z in zip(source.diagonals, factors, strict=True)
    ]
    return _Factorised(source, factors, residuals)
