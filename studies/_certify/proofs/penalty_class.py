"""A linear model in the class of its own penalty, for the Rademacher certificate.

The slopes u_t multiply the rows of W. That keeps the class fixed and changes only the radius, which
is measured after the multiplication.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

import rademacher
from mtl_models import internal

from ..rows.scored import Array

if TYPE_CHECKING:
    from rademacher.internal import HypothesisClass

_SCALES = np.append(0, 2.0 ** np.arange(-5, 5, 0.125))


@dataclass(frozen=True)
class OwnClass:
    """A class that the settings alone fix, and the weights: (T, d), or the pair [L, S]."""

    of: "HypothesisClass"
    weights: Array

    def radius(self, slopes: Array) -> float:
        """A radius that holds the functions u_t f_t."""
        return self.of.gauge(slopes[:, None] * self.weights)

    def best_slopes(
        self, empirical: Callable[[Array], float], erc: float, starts: Sequence[Array]
    ) -> Array:
        """The multiple of one of `starts` with the least bound. Any outcome is valid."""
        trials = []
        for start in starts:
            cost = erc * self.radius(start)
            trials += [
                (empirical(scale * start) + scale * cost, scale * start) for scale in _SCALES
            ]
        return min(trials, key=lambda trial: trial[0])[1]


def own_class(model: Any) -> OwnClass | None:
    """The class of a fitted linear model, or None if its penalty gives none."""
    parts = model.parts_
    try:
        of = internal.penalty_of(model).hypothesis_class(parts.shape[1])
    except rademacher.InputError:
        return None
    W = np.column_stack([model.coef_, model.intercept_])[:, : parts.shape[2]]
    return OwnClass(of, W if len(parts) == 1 else np.array([parts[0], W - parts[0]]))
