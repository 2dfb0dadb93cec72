"""Orthonormal axes in a task's feature space, along which a PAC-Bayes posterior is narrowed.

Any axes give a valid bound; see "PAC-Bayes" in docs/proofs/certificates.md. The principal axes of
the rows give a tight one.
"""

from dataclasses import dataclass

import numpy as np

from ..rows.scored import Array

_EIGENVALUE_ROUNDING = 1e-13  # relative to the largest eigenvalue
# `leading_axes` divides by eigenvalues of at least this share of the trace. That leaves its axes
# orthonormal to within 1e-13 / 1e-6, and a row's variance is given ten times as much room.
_LEAST_EIGENVALUE = 1e-6
_AXIS_ROUNDING = 1e-6  # relative to the row's squared norm


@dataclass(frozen=True)
class Axes:
    """The rows psi_i, as seen from orthonormal axes e_j.

    Attributes
    ----------
    squares : (rows, axes)
        <psi_i, e_j>^2.
    remainders : (rows,)
        The squared norm of the part of psi_i that is orthogonal to all axes.
    rounding : (rows,)
        The allowance for rounding in a row's remainder plus its squares, each weighted in [0, 1].
    """

    squares: Array
    remainders: Array
    rounding: Array

    @property
    def spreads(self) -> Array:
        """For each axis, the sum of the rows' squares. For a principal axis, its eigenvalue."""
        return self.squares.sum(axis=0)


def principal_axes(values: Array, vectors: Array) -> Axes:
    """All axes, from the eigenvalues and eigenvectors of the rows' Gram matrix."""
    rows = len(vectors)
    rounding = np.full(rows, _EIGENVALUE_ROUNDING * values.max())
    return Axes(vectors**2 * values, np.zeros(rows), rounding)


def no_axes(squared_norms: Array) -> Axes:
    """No axis at all, which leaves the posterior spherical."""
    rows = len(squared_norms)
    rounding = np.full(rows, _EIGENVALUE_ROUNDING * squared_norms.max())
    return Axes(np.zeros((rows, 0)), squared_norms, rounding)


def leading_axes(gram: Array, rank: int) -> Axes:
    """At most `rank` axes near the leading principal ones, in time rows^2 * rank.

    If W' K W = diag(d) for the Gram matrix K, the e_j = sum_i W_ij psi_i / sqrt(d_j) are
    orthonormal, and <psi_i, e_j> = (K W)_ij / sqrt(d_j).
    """
    # Columns of K lean towards its leading eigenvectors.
    columns = np.linspace(0, len(gram) - 1, rank).astype(int)
    basis = np.linalg.qr(gram[:, columns])[0]
    images = gram @ basis
    values, rotation = np.linalg.eigh(basis.T @ images)
    kept = values > _LEAST_EIGENVALUE * gram.trace()
    squares = (images @ rotation[:, kept]) ** 2 / values[kept]
    squared_norms = gram.diagonal()
    return Axes(squares, squared_norms - squares.sum(axis=1), _AXIS_ROUNDING * squared_norms)
