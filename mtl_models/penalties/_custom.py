"""The user's own penalty."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rademacher.checks import InputError

from .._linear.solvers.conic import CvxpyTerm
from ._base import Penalty, check_definite

_ROUNDING = 1e-10  # of the penalty's value, which cancels in a second difference


class CustomPenalty(Penalty):
    """A convex penalty as a CVXPY expression. Stability results are conditional on `K`.

    Parameters
    ----------
    expression : callable
        Maps a CVXPY variable W of shape (tasks, features), whose last column is the intercept if
        there is one, to a convex scalar expression that is 0 at W = 0 and never negative.
    K : array of shape (n_tasks, n_tasks), float or None
        The declared curvature: g(W) - tr(W' K^-1 W) / 2 is convex and smallest at 0. A number
        stands for that multiple of the identity. A fit refuses a K that a few probes disprove,
        but cannot prove it. With None, no coefficient is proved.

    Examples
    --------
    >>> import cvxpy as cp
    >>> elastic = CustomPenalty(lambda W: cp.sum(cp.abs(W)) + 2 * cp.sum_squares(W), K=0.25)
    >>> elastic([[1, -2]])
    13.0
    """

    def __init__(self, expression: Callable[[Any], Any], K: ArrayLike | None = None) -> None:
        self.expression = expression
        self.K = K

    def _parts(self, n_tasks: int) -> list[CvxpyTerm]:
        if not callable(self.expression):
            raise InputError("expression must be a function of the CVXPY variable W")
        return [CvxpyTerm(self.expression)]

    def curvature(self, n_tasks: int) -> NDArray[np.float64] | None:
        """K as declared."""
        return None if self.K is None else check_definite("K", self.K, n_tasks)

    def _probe(self, shape: tuple[int, int]) -> None:
        """Refuse an expression that is not convex, or that contradicts `K` at a few points."""
        import cvxpy as cp

        (term,) = self._parts(shape[0])
        built = self.expression(cp.Variable(shape))
        if not isinstance(built, cp.Expression) or built.size != 1 or not built.is_convex():
            raise InputError("expression must give a scalar that CVXPY recognises as convex")
        if term.value(np.zeros(shape)) != 0:
            raise InputError("the custom penalty must be 0 at W = 0")
        K = self.curvature(shape[0])
        if K is None:
            return

        def excess(W: NDArray[np.float64]) -> float:
            return term.value(W) - float(np.vdot(W, np.linalg.solve(K, W))) / 2

        rng = np.random.default_rng(0)
        for scale in np.logspace(-2, 3, 6):
            centre = scale * rng.normal(size=shape)
            for step in (0.01 * centre, 0.01 * scale * rng.normal(size=shape)):
                middle, rounding = excess(centre), _ROUNDING * abs(term.value(centre))
                second = excess(centre + step) + excess(centre - step) - 2 * middle
                if min(middle, second) < -rounding:
                    raise InputError(
                        "the declared K is too small: g(W) - tr(W' K^-1 W) / 2 is not convex "
                        "and smallest at 0"
                    )
