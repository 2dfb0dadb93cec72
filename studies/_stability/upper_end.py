"""An upper end of the change at this sample, over all removals and all test points of the ball.

It holds for this training sample alone, so it is no coefficient and may not enter a risk bound.
Each row has a centre and a slack (see `enclosures`). Its bracket is the change of the loss at the
centre, plus the slack at a price, plus what a move away from the centre can gain at that price.
Every price gives an upper end: the sum of each task's largest bracket.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar

from mtl_models import losses
from mtl_models.internal import Refitter, enclosures, is_sparse

from .._linear.constants import Array, Constants
from .._linear.points import ExampleDomain, change_ceilings
from .forecast import Removal

_MOST_WORK = 5e7  # rows refined, times the entries of their task: a few seconds
_FEWEST_ROWS = 8  # of each task, however large it is
_FIRST_BATCH = 4
_PRICE_RANGE = 15.0  # of the logarithm, to either side of a first guess


@dataclass(frozen=True)
class UpperEnd:
    """A bound on the change from the computed fit to any exact refit, and removals to try."""

    value: float
    promising: tuple[Removal, ...]


class _Brackets:
    """The terms of every row's bracket. `changes` has one row for rises and one for falls."""

    def __init__(
        self, refitter: Refitter, ball: ExampleDomain, constants: Constants, K: Array
    ) -> None:
        self.loss, self.ball, self.kappa = refitter.loss, ball, constants.kappa
        self.W, self.starts = refitter.full.W, refitter.examples[2]
        self.tasks = list(enclosures(refitter, K))
        self.moduli = np.repeat([task.modulus for task in self.tasks], refitter.sizes)
        count = len(self.moduli)
        self.changes, self.slacks, self.reaches = np.empty((2, count)), *np.empty((2, count))
        self.final = np.zeros(count, dtype=bool)
        for i, task in enumerate(self.tasks):
            self._store(i, np.arange(len(task.y)), *task.first(), final=task.closed_form)

    def _store(
        self, task: int, rows: NDArray[np.intp], centres: Array, slacks: Array, *, final: bool
    ) -> None:
        w, ball, at = self.W[task], self.ball, self.starts[task] + rows
        self.slacks[at], self.reaches[at], self.final[at] = slacks, ball.reach(centres), final
        farthest = max(float(ball.reach(w)), self.reaches[at].max())
        changes = self.loss.sigma(reach=farthest, y_bound=ball.y_bound) * ball.reach(centres - w)
        if final:
            changes = np.minimum(changes, change_ceilings(self.loss, ball, w, centres))
        self.changes[:, at] = changes

    def _total(self, values: Array) -> float:
        return float(np.maximum.reduceat(values, self.starts[:-1]).sum())

    def at_best_price(self) -> tuple[float, Array]:
        """The upper end, and the brackets of the rises and of the falls."""
        kappa, y_bound, bend = self.kappa, self.ball.y_bound, 0.0
        slack = max(self._total(self.slacks), np.finfo(float).tiny)
        if isinstance(self.loss, losses.Square):  # a move t adds slope kappa t + (kappa t)^2
            slopes, bend = 2 * (self.reaches + y_bound), kappa**2
        else:
            reach = self.reaches.max() + kappa * math.sqrt(slack / self.moduli.min())
            slopes = np.full(len(self.slacks), self.loss.sigma(reach=reach, y_bound=y_bound))
        gains, least = (slopes * kappa) ** 2 / 4, bend / self.moduli.min()
        spare = np.maximum(least * self.moduli - bend, 0)
        guess = math.sqrt(self._total(gains / self.moduli)) / math.sqrt(slack) or 1.0

        def brackets(log_price: float, changes: Array) -> Array:
            above = guess * math.exp(log_price)
            return changes + (least + above) * self.slacks + gains / (above * self.moduli + spare)

        def best(changes: Array) -> Array:
            found = minimize_scalar(
                lambda log_price: self._total(brackets(log_price, changes)),
                bounds=(-_PRICE_RANGE, _PRICE_RANGE),
                options={"xatol": 1e-3},
            )
            return brackets(found.x, changes)

        both = np.array([best(changes) for changes in self.changes])
        return max(map(self._total, both)), both

    def refine(self, brackets: Array, batch: int) -> bool:
        """Solve for the rows whose rough bracket leads their task; False if none is left."""
        share, any_refined = _MOST_WORK / len(self.tasks), False
        for i, task in enumerate(self.tasks):
            part = slice(*self.starts[i : i + 2])
            own, final = brackets[:, part], self.final[part]
            lead = (own - own[:, final].max(axis=1, initial=0, keepdims=True)).max(axis=0)
            allowed = max(_FEWEST_ROWS, int(share / task.X.size)) - int(final.sum())
            count = min(batch, allowed, int(np.sum(lead > 0)))
            if count > 0:
                rows = np.argsort(-lead, kind="stable")[:count]
                centres, slacks = map(np.array, zip(*map(task.refined, rows), strict=True))
                self._store(i, rows, centres, slacks, final=True)
                any_refined = True
        return any_refined

    def leaders(self, values: Array) -> Removal:
        """Each task's row with the largest value."""
        return tuple(int(part.argmax()) for part in np.split(values, self.starts[1:-1]))


def upper_end(refitter: Refitter, ball: ExampleDomain, constants: Constants) -> UpperEnd | None:
    """The upper end without the solver's error; None without K, or if the rows stay sparse."""
    if (
        constants.K is None
        or is_sparse(refitter.examples[0])
        or not math.isfinite(refitter.full.gap)
    ):
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        table, batch = _Brackets(refitter, ball, constants, constants.K), _FIRST_BATCH
        value, brackets = table.at_best_price()
        while table.refine(brackets, batch):
            latest, brackets = table.at_best_price()
            value, batch = min(value, latest), 2 * batch
    if not math.isfinite(value):
        return None
    scores = (*np.where(table.final, table.changes, 0), *brackets)
    return UpperEnd(value, tuple(dict.fromkeys(map(table.leaders, scores))))
