"""The proximal method of multipliers, with semismooth Newton steps.

Each round smooths the kinks of the loss around the current duals and those of the penalty around
its current subgradients, and minimises the result. The smoothing vanishes at a fixed point, so it
need not be driven to 0. A small proximal term stands in for a missing ridge. Newton's method does
not mind the scale of the features, which is what stalls coordinate ascent.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rademacher.activity import report

from . import rows
from .parts import Part
from .problem import LinearProblem, LinearSolution, bracket
from .rows import Array
from .system import hessian_roots, newton_system

_ROUND_STEPS = 60
_MOST_INVERSE_SMOOTHING = 1e7
_PATIENCE = 12
_FINEST = 1e-12  # the relative accuracy beyond which further steps only follow rounding
_STALLED = 1e-15  # a shift below this share of the objective is rounding


@dataclass(frozen=True)
class _NewtonIterate:
    """The parts `P` and predictions `p`, with the multipliers and sparse parts `Z` they imply."""

    P: Array
    p: Array
    u: Array
    curvature: Array
    Z: Array
    U: Array


@dataclass(frozen=True)
class _Round:
    """The smooth objective of one round, centred on the multipliers of `centre`.

    `rhos` weigh the quadratic terms of the augmented Lagrangian, one for each part. `roots` are
    those of the loss's Hessian, if that is the same at every point.
    """

    problem: LinearProblem
    parts: Sequence[Part]
    centre: _NewtonIterate
    damping: float
    rhos: Sequence[float]
    proximal: Sequence[float]
    roots: Array | None

    def _argument(self, k: int, P: Array) -> tuple[Array, float]:
        rho, epsilon = self.rhos[k], self.proximal[k]
        return self.centre.U[k] + rho * P[k] + epsilon * self.centre.Z[k], rho + epsilon

    def at(self, P: Array, p: Array) -> _NewtonIterate:
        problem, centre = self.problem, self.centre
        u, curvature = rows.smoothed_duals(problem.form, problem.y, p, centre.u, self.damping)
        Z, U = np.empty_like(P), np.empty_like(P)
        for k, part in enumerate(self.parts):
            Z[k] = part.shrink(*self._argument(k, P))
            U[k] = centre.U[k] + self.rhos[k] * (P[k] - Z[k])
        return _NewtonIterate(P, p, u, curvature, Z, U)

    def step(self, point: _NewtonIterate) -> tuple[_NewtonIterate, float]:
        """One Newton step with a line search, and the squared Newton decrement."""
        problem = self.problem
        gradient = point.U - problem.adjoint(point.u)
        derivatives = [
            part.derivative(*self._argument(k, point.P), self.proximal[k])
            for k, part in enumerate(self.parts)
        ]

        def moves(gradients: Array) -> Array:
            each = zip(derivatives, gradients, self.rhos, strict=True)
            return np.array([derivative(G) + G / rho for derivative, G, rho in each])

        floor = sum(1 / rho for rho in self.rhos)
        system = newton_system(problem, point.curvature, derivatives, floor, self.roots)
        direction = moves(system.correction(moves(gradient).sum(axis=0)) - gradient)
        decrement = -float(np.vdot(gradient, direction))
        if not decrement > 0:
            return point, 0.0
        change = problem.predict(direction.sum(axis=0))
        weighted = problem.weights * change

        def slope(t: float) -> tuple[_NewtonIterate, float]:
            trial = self.at(point.P + t * direction, point.p + t * change)
            rise = np.vdot(trial.U - point.U, direction) - (trial.u - point.u) @ weighted
            return trial, float(rise) / decrement - 1

        return _line_search(slope), decrement

    def minimise(self, max_steps: int, objective: float) -> tuple[_NewtonIterate, int]:
        """Step until the error is small beside the move of the multipliers; count the steps."""
        point = self.at(self.centre.P, self.problem.predict(self.centre.P.sum(axis=0)))
        for taken in range(1, max_steps + 1):
            point, decrement = self.step(point)
            if decrement <= 0.3 * self.shifts(point).sum() + _FINEST**2 * objective:
                return point, taken
        return point, max_steps

    def shifts(self, point: _NewtonIterate) -> Array:
        """Squared distances of the duals, the subgradients and the parts from the centre."""
        centre = self.centre
        return np.array(
            [
                self.damping * (self.problem.weights @ (point.u - centre.u) ** 2),
                np.sum((point.U - centre.U) ** 2, axis=(1, 2)) @ np.reciprocal(self.rhos),
                np.sum((point.Z - centre.Z) ** 2, axis=(1, 2)) @ self.proximal,
            ]
        )


def _line_search(slope: Callable[[float], tuple[_NewtonIterate, float]]) -> _NewtonIterate:
    """Near the minimum of a convex function on (0, 1] whose slope at 0 is -1.

    Slopes stay accurate where differences of the objective would be lost to rounding.
    """
    point, at_high = slope(1.0)
    low, at_low, high = 0.0, -1.0, 1.0
    if at_high <= 0.01:
        return point
    for attempt in range(40):
        t = low + (high - low) * at_low / (at_low - at_high)
        if attempt % 2:
            t = math.sqrt(low * high) if low else min(t, high / 2)
        point, value = slope(t)
        if -0.2 <= value <= 0.01:
            break
        if value < 0:
            low, at_low = t, value
        else:
            high, at_high = t, value
    return point


def _scales(problem: LinearProblem) -> tuple[float, float]:
    """The typical size of a label, and of a weight vector that predicts one."""
    weights = problem.weights / problem.weights.sum()
    label = math.sqrt(weights @ problem.y**2) or 1.0
    row = math.sqrt(weights @ problem.squares) or 1.0
    return label, label / row


def newton(
    problem: LinearProblem,
    parts: Sequence[Part],
    start: LinearSolution,
    *,
    inverse_smoothing: float,
    tol: float,
    max_steps: int,
) -> LinearSolution:
    """The best solution met until the relative gap is `tol`, or steps or progress run out."""
    label, size = _scales(problem)
    base = [part.initial_rho(size) for part in parts]
    V, P = problem.adjoint(start.duals), start.parts
    Z = [part.shrink(V + rho * Q, rho) for part, rho, Q in zip(parts, base, P, strict=True)]
    U = V + np.reshape(base, (-1, 1, 1)) * (P - Z)
    point = _NewtonIterate(P, start.duals, start.duals, start.duals, P, U)
    fixed = problem.square and not problem.sparse
    roots = hessian_roots(problem, np.full(len(problem.y), 2.0)) if fixed else None
    best, steps, idle = start, 0, 0
    levels, earlier = np.full(3, inverse_smoothing), np.zeros(3)
    # Without strong convexity a small gap can leave the weights loose; late rounds are cheap.
    spare = 0 if start.within(tol) or all(part.ridge > 0 for part in parts) else 3
    while steps < max_steps and idle < _PATIENCE and best.gap > 1.25 * best.floor:
        if best.within(tol):
            if spare == 0 or best.within(max(1e-4 * tol, _FINEST)):
                break
            spare -= 1
        current = _Round(
            problem,
            parts,
            point,
            damping=label / levels[0] if problem.kinked else 0.0,
            rhos=[rho * levels[1] for rho in base],
            proximal=[
                part.missing_ridge(0.01 * rho / levels[2])
                for part, rho in zip(parts, base, strict=True)
            ],
            roots=roots,
        )
        point, taken = current.minimise(min(_ROUND_STEPS, max_steps - steps), best.objective)
        steps += taken
        found, shifts = bracket(problem, parts, point.Z, point.u), current.shifts(point)
        moving = found.gap < 0.9 * best.gap or shifts.sum() > _STALLED * best.objective
        idle = 0 if moving else idle + 1
        best = min(best, found, key=lambda solution: solution.gap)
        report(f"linear fit: step {steps}, gap {best.gap:.1e} of {best.objective:.3g}")
        # Smooth less where the multipliers converge slowly, while rounds take few steps.
        if taken == _ROUND_STEPS:
            levels = levels / 2
        else:
            slow = (shifts > 1e-3 * earlier) & (shifts > 0.1 * shifts.sum())
            growth = 4 if taken <= 10 else 2 if taken <= 20 else 1
            levels = np.minimum(levels * np.where(slow, growth, 1), _MOST_INVERSE_SMOOTHING)
        earlier = shifts
    return replace(best, iterations=start.iterations + steps, inverse_smoothing=float(levels.max()))
