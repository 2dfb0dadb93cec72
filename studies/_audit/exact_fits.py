"""The counterexamples on stability, with each fit in closed form and in rational numbers.

The hinge loss is at least the linear loss 1 - margin, and equals it up to the margin 1. So if the
one minimiser under the linear loss has no margin above 1, it is the one minimiser under the hinge.
With the linear loss, W minimises -<V, W> + alpha/2 ||W||_tr^2 + beta/2 ||W||_F^2, where V has each
task's mean of y x as a row.
"""

from typing import Any

import sympy

from .cases import StoredExample
from .exact import is_semidefinite, matrix, rational, value_at


def _linear_minimiser(V: Any, alpha: Any, beta: Any) -> Any:
    """It has the singular vectors of V. None where no closed form here applies."""
    squares = V * V.T
    if not squares.is_diagonal():
        if beta == 0 or not V.is_symmetric():
            return None
        W = (V - alpha * V.trace() / (beta + V.rows * alpha) * sympy.eye(V.rows)) / beta
        return W if is_semidefinite(W) else None
    lengths = list(squares.diagonal())
    if beta == 0:
        # All of the weight goes to the largest singular value, which must be the only one.
        factors = [1 / alpha if length == max(lengths) else 0 for length in lengths]
        return sympy.diag(*factors) * V if lengths.count(max(lengths)) == 1 else None
    values = [sympy.sqrt(length) for length in lengths]
    shrinkage = alpha * sum(values) / (beta + V.rows * alpha)
    kept = [(1 - shrinkage / value) / beta for value in values]
    is_valid = all(part.is_Rational and part >= 0 for part in kept)
    return sympy.diag(*kept) * V if is_valid else None


def _signed(point: dict[str, Any]) -> Any:
    return point["y"] * matrix([point["x"]])


def _test_loss(case: StoredExample, removed: list[int] | None, divisor: int) -> Any:
    """The fit's hinge loss, summed over the test points; None if the fit is not known."""
    sums = []
    for t, task in enumerate(case["tasks"]):
        total = sum((row["count"] * _signed(row) for row in task), 0 * _signed(task[0]))
        if removed is not None:
            total -= _signed([row for row in task for _ in range(row["count"])][removed[t]])
        sums.append(total)
    alpha, beta = (rational(case["params"][name]) for name in ("alpha", "beta"))
    W = _linear_minimiser(sympy.Matrix.vstack(*sums) / divisor, alpha, beta)
    if W is None:
        return None
    if any(W.row(t).dot(_signed(row)) > 1 for t, task in enumerate(case["tasks"]) for row in task):
        return None
    return sum(max(0, 1 - W.row(t).dot(_signed(z))) for t, z in enumerate(case["test_points"]))


def least_change(case: StoredExample, divisor: int) -> Any:
    """The change of the loss that some removal is sure to cause; None if a fit is not known."""
    if "removals" in case:
        # The full fit is not unique. Each is at least half way from one of two reduced fits.
        first, second = (_test_loss(case, removed, divisor) for removed in case["removals"])
        share = sympy.Rational(1, 2)
    else:
        first, second = (
            _test_loss(case, None, case["n0"]),
            _test_loss(case, case["remove"], divisor),
        )
        share = sympy.Integer(1)
    return None if first is None or second is None else share * abs(first - second)


def breaks(claim: Any, case: StoredExample, divisor: int) -> bool:
    """Whether the change is proved to exceed the claim's formula, within its assumptions."""
    kappa_squared = rational(case["kappa_sq"])
    points = [*(row for task in case["tasks"] for row in task), *case["test_points"]]
    if any(_signed(point).dot(_signed(point)) > kappa_squared for point in points):
        return False
    weights = {name: rational(weight) for name, weight in case["params"].items()}
    sizes = {"m": len(case["tasks"]), "n0": case["n0"]}
    printed = value_at(claim, **weights, **sizes, kappa=sympy.sqrt(kappa_squared), sigma=1)
    change = least_change(case, divisor)
    return change is not None and printed.is_Rational and bool(change > printed)
