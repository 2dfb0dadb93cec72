"""The sample that all but attains the coefficient of the square loss."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mtl_models import LinearMultiTaskRegressor, TraceNorm
from mtl_models.internal import Refitter

from .._linear.constants import Array, model_constants
from .cases import Replay, StoredExample


def worst_sample(
    sizes: Sequence[int], *, kappa: float, B: float, xi: float
) -> tuple[Array, Array, Any]:
    """X, y and the tasks. Each has (sqrt(kappa^2 - 1), -B), then (xi, B) and (-xi, -B) in turn.

    The first row holds the slope near 0. Without it the slope is as steep as the penalty allows.
    """
    places = np.concatenate([np.arange(size) for size in sizes])
    signs = np.where(places % 2, 1.0, -1.0)
    X = np.where(places == 0, math.sqrt(kappa**2 - 1), xi * signs)
    return X[:, None], B * signs, np.repeat(np.arange(len(sizes)), sizes)


def replay(claim: Any, case: StoredExample, kind: str) -> Iterator[Replay]:
    """Remove each task's first row, and test on it."""
    m, n0, kappa, B = (case[key] for key in ("m", "n0", "kappa", "B"))
    sizes = [n0] + [case["n"]] * (m - 1)
    model = LinearMultiTaskRegressor(TraceNorm(case["alpha"], case["beta"]))
    X, y, tasks = worst_sample(sizes, kappa=kappa, B=B, xi=case["xi"])
    refitter = Refitter.fit(model, X, y, tasks, "keep")
    fits, limit = (refitter.full, refitter.without([0] * m)), B if case["clipped"] else math.inf
    before, after = (np.clip(fit.W @ [X[0, 0], 1], -limit, limit) - y[0] for fit in fits)
    change = abs(float(after @ after - before @ before))
    constants = model_constants(model, sizes, kappa=kappa, y_bound=B)
    errors = (constants.summed_error(fit.gap) for fit in fits)
    unclipped = constants.solver_error(*((fit.W, fit.gap) for fit in fits))
    error = 4 * B * sum(errors) if case["clipped"] else unclipped
    bound = claim.evaluate(m=m, n0=n0, kappa=kappa, B=B, D=2 * B, lambda_K=1 / case["beta"])
    yield Replay(
        example=case["id"],
        kind=kind,
        description=case["claim"],
        quantity="change, keep",
        true_value=change,
        printed_value=bound,
        reproduced=bool(case["attains"] * bound <= change - error <= bound),
    )
