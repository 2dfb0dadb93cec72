"""The base of a user's own class."""

import math
from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from .._embeddings import Embedding, Needs
from .._pairings import dense
from .._supremum.closed import Array
from ..checks import InputError
from ._base import Draws, MeanBound
from ._matrix import MatrixClass, mean_bound

_TRIALS = 8
# Relative breaches of a supremum's laws. SCS, CVXPY's choice for matrix norms, stops near 1e-4.
_ROUNDING_SLACK = 1e-6
_SOLVER_SLACK = 1e-2


class Ball(MatrixClass):
    """A class of your own: subclass this, and write `dual_norm`.

    The estimate and the enumeration follow. If `dual_norm` is a closed form, exact up to rounding,
    set ``certified = True`` in the subclass to get the confidence limit and two crude bounds too.
    That is your word, since no trial can tell an iteration that stops early from the supremum of a
    slightly smaller set. Set ``needs = "cross"`` if the norm does not change when the features are
    rotated; it then takes a kernel.

    Examples
    --------
    >>> import rademacher
    >>> class Box(Ball):
    ...     def dual_norm(self, G):
    ...         return abs(G).sum()
    >>> rademacher.exact_erc(rademacher.Features([np.eye(2)]), of=Box()).value
    2.0
    """

    needs: Needs = "features"
    floor_claim = "mtlbounds.class_any_lower"
    thread_safe = False
    certified = False

    @abstractmethod
    def dual_norm(self, G: Array) -> float:
        """The largest sum of W * G over the weights W of the unit ball, for one (T, d) matrix G.

        The ball may be any bounded set that holds 0.
        """

    def dual_norms(self, draws: Draws) -> Array:
        # A solver's tolerance is absolute, so each G is brought to size 1. A power of 2 is exact.
        _, exponents = np.frexp(np.abs(draws).max(axis=(1, 2)))
        return np.ldexp(self._as_given(np.ldexp(draws, -exponents[:, None, None])), exponents)

    def _as_given(self, matrices: Array) -> Array:
        """`dual_norm` at matrices of about size 1."""
        values = np.array([float(self.dual_norm(np.array(G))) for G in matrices])
        # A solver may answer a little below 0 where the supremum is 0.
        for value in values:
            if not -_SOLVER_SLACK <= value < math.inf:
                raise InputError(
                    f"{self}.dual_norm returned {value}: a ball is bounded and holds 0"
                )
        return np.maximum(values, 0)

    def check(self, data: Embedding) -> None:
        """Also try the two laws of a supremum on which the limit and the bounds rest.

        A class that breaks them by no more than a solver would is taken, but not `certified`.
        """
        super().check(data)
        rng, shape = np.random.default_rng(0), (len(data.sizes), data.rows(0).shape[1])
        trials = []
        for trial in range(_TRIALS):
            G = rng.normal(size=shape)
            part = G * (rng.random(shape) < 0.5) if trial % 2 else G / 2 + rng.normal(size=shape)
            trials.append(self._as_given(np.array([G, 3 * G, part, G - part])))
        whole, tripled, first, second = np.transpose(trials)
        breaches = {
            "it does not triple when G does": np.abs(tripled / 3 - whole),
            "it breaks the triangle inequality": whole - first - second,
        }
        for law, breach in breaches.items():
            if breach.max() > _SOLVER_SLACK * whole.max():
                raise InputError(f"{self}.dual_norm is no supremum: {law}")
            if (breach > _ROUNDING_SLACK * whole).any():
                object.__setattr__(self, "certified", False)  # a subclass may be frozen

    def _reach(self, data: Embedding) -> Array:
        """The largest |W_tk| in the ball, for each entry."""
        unit = np.zeros((len(data.sizes), data.rows(0).shape[1]))
        out = np.empty(unit.shape)
        for entry in np.ndindex(unit.shape):
            unit[entry] = 1
            out[entry] = self.dual_norms(np.array([unit, -unit])).max()
            unit[entry] = 0
        return out

    def ceiling(self, forms: Array, data: Embedding) -> float:
        if not self.certified:
            return math.inf
        return float((self._reach(data) * data.pairings.largest).sum())

    def mean_ceiling(self, means: Array, data: Embedding) -> float:
        if not self.certified:
            return math.inf
        return float(np.linalg.norm(self._reach(data), axis=1) @ np.sqrt(means[:, 0]))

    def mean_bounds(self, data: Embedding) -> Iterator[MeanBound]:
        self.require_certified("a proved bound")
        value = data.pairings.scale * (self._reach(data) * np.sqrt(data.pairings.entries)).sum()
        yield mean_bound("entries", "class_any", value)

    def floor(self, data: Embedding) -> float:
        if not self.certified:
            return 0.0  # the class holds 0
        pairs, best = data.pairings, 0.0
        for t, y in enumerate(pairs.rows):
            G = np.zeros(pairs.entries.shape)
            G[t] = pairs.scale * dense(y[[(y**2).sum(axis=1).argmax()]])
            best = max(best, float(self.dual_norms(np.array([G, -G])).mean()))
        return best
