"""Assertions that fail only on a certain violation."""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import rademacher

from .._core.errors import InputError

if TYPE_CHECKING:
    from mtl_models.internal import LinearMultiTask
    from mtl_models.losses import Loss
    from mtl_models.penalties import Penalty

    from .._complexity.kernel_data import GivenClass
    from .._data import Tasks


def _ends(value: Any) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    if isinstance(value, rademacher.Estimate):
        ends = value.value, value.upper
    else:
        ends = getattr(value, "lower", value), getattr(value, "upper", value)
    return np.asarray(ends[0], dtype=float), np.asarray(ends[1], dtype=float)


def assert_monotone(
    values: Callable[[float], Any] | Iterable[Any],
    over: Iterable[float] | None = None,
    *,
    decreasing: bool = False,
    rtol: float = 1e-9,
    atol: float = 0.0,
) -> None:
    """Assert that no value falls below an earlier one; NaN fails.

    Parameters
    ----------
    values : callable or iterable
        A function to call at each of `over`, or its values. A value is a number, an array that is
        compared entry by entry, or a bracket with ``lower`` and ``upper`` such as
        `rademacher.exact_erc` returns, which fails only on a certain fall. Estimates must share
        their draws, that is their seed.
    over : iterable of float, optional
        The arguments, in any order. Without them the values count in the order given.
    decreasing : bool
        Assert that no value rises instead.
    rtol, atol : float
        The relative and the absolute fall that counts as rounding.

    Examples
    --------
    >>> assert_monotone(lambda s: rademacher.exact_erc([np.eye(2)] * 2, s=s), [1, 2, math.inf])
    >>> assert_monotone(lambda s: 1 / s, [1, 2])
    Traceback (most recent call last):
    AssertionError: the value falls from 1.0 at 1 to 0.5 at 2
    """
    __tracebackhide__ = True
    if callable(values):
        if over is None:
            raise InputError("a function needs the arguments to call it with: pass `over`")
        points = list(over)
        results = [values(point) for point in points]
    else:
        results = list(values)
        points = list(range(len(results)) if over is None else over)
    if len(points) != len(results) or len(points) < 2:
        raise InputError(
            f"expected as many values as arguments, 2 or more, not {len(results)} and {len(points)}"
        )
    ordered = sorted(zip(points, map(_ends, results), strict=True), key=lambda pair: pair[0])
    for (first, early), (second, late) in itertools.combinations(ordered, 2):
        before, after = np.broadcast_arrays(early[decreasing], late[not decreasing])
        ordered_well = before >= after if decreasing else before <= after
        if (bad := ~(ordered_well | np.isclose(before, after, rtol=rtol, atol=atol))).any():
            index = tuple(np.argwhere(bad)[0].tolist())
            subject = f"entry {list(index)}" if index else "the value"
            raise AssertionError(
                f"{subject} {'rises' if decreasing else 'falls'} "
                f"from {before[index]} at {first} to {after[index]} at {second}"
            )


def assert_erc_at_most(
    bound: float,
    grams: "Sequence[ArrayLike] | rademacher.Features",
    *,
    s: float | None = None,
    r: float = 2,
    R: float = 1,
    of: "GivenClass | None" = None,
) -> None:
    """Assert that the ERC of small `grams` does not exceed `bound`; equality passes.

    The class is Li's at `s` and `r`, or `of` as in `studies.curve`.

    Examples
    --------
    >>> assert_erc_at_most(1.0, [np.eye(4)], s=2)
    """
    __tracebackhide__ = True
    from .._complexity.kernel_data import given_class

    if (s is None) == (of is None):
        raise InputError("name the class by either s or of")
    tasks = len(grams.sizes if isinstance(grams, rademacher.Features) else grams)
    chosen = None if of is None else given_class(of, tasks)
    erc = rademacher.exact_erc(grams, s=2 if s is None else s, r=r, R=R, of=chosen)
    where = f"s = {s}, r = {r}" if chosen is None else chosen
    if not erc.lower <= bound:
        raise AssertionError(
            f"the ERC is {erc.value:.12g} at {where}, R = {R}, which exceeds {bound:.12g}"
        )


def assert_stability_at_most(
    bound: float,
    tasks: "Tasks",
    model: "LinearMultiTask",
    *,
    kappa: float | None = None,
    y_bound: float | None = None,
) -> None:
    """Assert that no removal from small `tasks` changes the loss by more than `bound`.

    Every choice of one row per task is tried, at the worst test points. Equality passes, and so
    does an excess within the solver's error. The other arguments are those of `studies.stability`.

    Examples
    --------
    >>> from mtl_models import LinearMultiTaskClassifier, TraceNorm
    >>> from studies import Tasks
    >>> model = LinearMultiTaskClassifier(TraceNorm(alpha=0, beta=1), fit_intercept=False)
    >>> assert_stability_at_most(0.5, Tasks([[1], [1]], [1, -1], [0, 0]), model)
    """
    __tracebackhide__ = True
    from .._data import as_tasks
    from .._stability.measure import SearchSettings, measure
    from .._stability.outcome import VIOLATED, verdict
    from .._stability.sample import default_model, prepare

    tasks = as_tasks(tasks)
    model = default_model(model)
    sample = prepare(tasks, model, kappa, y_bound)
    plan = SearchSettings("keep", "exhaustive", refits=1, seed=0, jobs=1, scheduler=None)
    change = measure(sample, model, plan)
    if math.isinf(change.error):
        raise InputError("the penalty must be strongly convex: only that bounds the solver's error")
    if math.isnan(bound) or verdict(change.value, change.error, bound) == VIOLATED:
        witness = change.witness(sample, tasks.rows)
        raise AssertionError(
            f"without the rows {witness.removed} the loss at {witness.test_points} "
            f"changes by {change.value:.12g}, which exceeds {bound:.12g}"
        )


def assert_no_counterexample(
    claim: Any,
    *,
    of: "GivenClass | None" = None,
    where: Any = None,
    stability: "str | Penalty | None" = None,
    loss: "str | Loss | None" = None,
    fit_intercept: bool | None = None,
    budget: int = 1000,
    seed: int = 0,
) -> None:
    """Assert that `studies.falsify` finds nothing against `claim`, which is no proof of it.

    Examples
    --------
    >>> assert_no_counterexample("2 * sqrt(R / N)", budget=50)
    """
    __tracebackhide__ = True
    from .._falsify.run import falsify

    result = falsify(
        claim,
        of=of,
        where=where,
        stability=stability,
        loss=loss,
        fit_intercept=fit_intercept,
        budget=budget,
        seed=seed,
    )
    if result.counterexample:
        raise AssertionError("\n".join(result._notes()))
