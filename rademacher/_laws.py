"""Discrete laws on [0, inf), and the mean l_p norm of independent ones.

docs/proofs/slices.md proves that each step errs to the safe side.
"""

import math
from typing import NamedTuple

import numpy as np

from . import lp
from ._supremum.closed import Array

# The trapezoidal rule in ln u: its step, its first node, and its relative error for any z <= 1.
_STEP = 2 / 3
_FIRST = math.log(1e-6)
_RULE_ERROR = 2e-6
# The nodes end where they resolve norms of this share of the largest mean.
_RESOLVED = 0.02
# The number of nodes grows with p. Beyond this, the norm is compared with the maximum.
_LARGEST_P = 128
_BLOCK = 2**18  # entries held at once


def masses_above(grid: Array, hinges: Array) -> Array:
    """Masses on a grid from 0, for a Y with E(Y - a)+ >= E(X - a)+ at every a >= 0.

    `hinges` bounds E(X - a)+ on the grid, and must end in 0.
    """
    from scipy.optimize import isotonic_regression  # slow to import, and most commands need none

    lowered = np.minimum.accumulate((hinges + grid)[::-1])[::-1] - grid
    widths = np.diff(grid)
    # The slopes of the lower convex hull are the isotonic regression of the slopes.
    slopes = isotonic_regression(np.diff(lowered) / widths, weights=widths).x
    return np.diff(np.clip(slopes, -1, 0), prepend=-1, append=0)


class Laws(NamedTuple):
    """T independent laws: (T, n) masses on (T, n) atoms, or on (1, n) atoms that all share.

    Any mass that is missing lies at 0.
    """

    atoms: Array
    masses: Array

    def mean_norm(self, p: float) -> tuple[float, float]:
        """A lower and an upper end of E||Y||_p."""
        means = (self.atoms * self.masses).sum(axis=1)
        if p == 1 or np.count_nonzero(means) <= 1:
            return float(means.sum()), float(means.sum())
        if p <= _LARGEST_P:
            return self._by_laplace(p, means.max())
        largest, share = self._mean_maximum(), _LARGEST_P / p
        above = self._by_laplace(_LARGEST_P, means.max())[1] if share else largest
        return largest, above**share * largest ** (1 - share)

    def _mean_maximum(self) -> float:
        """The integral of 1 - prod_t P(Y_t <= a), from the top atom down."""
        atoms = np.broadcast_to(self.atoms, self.masses.shape)
        order = np.argsort(-atoms, axis=1, kind="stable")
        above = np.take_along_axis(self.masses, order, axis=1).cumsum(axis=1)
        drops = np.diff(np.log1p(-np.minimum(above, np.nextafter(1, 0))), prepend=0).ravel()
        levels = np.take_along_axis(atoms, order, axis=1).ravel()
        order = np.argsort(-levels, kind="stable")
        return float(np.diff(levels[order], append=0) @ np.expm1(drops[order].cumsum()))

    def _by_laplace(self, p: float, largest_mean: float) -> tuple[float, float]:
        """With a = 1/p, z^a is a / Gamma(1 - a) times the integral of (1 - exp(-uz)) / u^(1 + a).

        For z = sum_t Y_t^p the mean of exp(-uz) is a product over the tasks.
        """
        a, tops = 1 / p, np.broadcast_to(self.atoms.max(axis=1), len(self.masses))
        unit = float(lp.norm(tops, p=p))  # makes z <= 1
        nodes = np.arange(_FIRST, 3 - p * math.log(_RESOLVED * largest_mean / unit), _STEP)
        with np.errstate(divide="ignore"):
            logs = p * np.log(self.atoms / unit)
            values = -np.expm1(self._log_transform(logs, nodes))
            at_zero = 1 - np.minimum((self.masses * (self.atoms > 0)).sum(axis=1), 1)
        mean = (self.masses * np.exp(logs)).sum()
        head = mean * math.exp((1 - a) * _FIRST) / math.expm1((1 - a) * _STEP)
        body = head + values @ np.exp(-a * nodes)
        tail = math.exp(-a * nodes[-1]) / math.expm1(a * _STEP)
        factor = unit * _STEP * a / math.gamma(1 - a)
        return (
            float(factor * (body + tail * values[-1]) * (1 - _RULE_ERROR)),
            float(factor * (body + tail * (1 - at_zero.prod())) * (1 + _RULE_ERROR)),
        )

    def _log_transform(self, logs: Array, nodes: Array) -> Array:
        """ln E exp(-uz) at ln u = nodes, for the `logs` of the atoms' powers."""
        shared = len(logs) == 1
        step = len(self.masses) if shared else max(_BLOCK // (logs.shape[1] * len(nodes)), 1)
        total = np.zeros(len(nodes))
        for start in range(0, len(self.masses), step):
            part = slice(start, start + step)
            # The clipping moves no term by 1e-26, and avoids overflow and slow denormals.
            terms = np.expm1(-np.exp(np.clip(logs[part, :, None] + nodes, -60, 5)))
            masses = self.masses[part]
            lost = masses @ terms[0] if shared else (masses[:, None] @ terms)[:, 0]
            total += np.log1p(np.maximum(lost, -1)).sum(axis=0)
        return total
