"""How the measured and the theoretical coefficients change with the sample size or a weight."""

import dataclasses
from collections.abc import Iterator, Sequence
from numbers import Real

import numpy as np
from scipy.stats import linregress
from sklearn.base import clone

from mtl_models.internal import LinearMultiTask, penalty_of
from rademacher.checks import check_positive

from .._core.errors import InputError
from .._core.progress import progress
from .._data import Tasks, as_tasks
from .._linear.scaling import warn_if_unscaled
from .measure import SearchSettings, measure
from .outcome import VIOLATED
from .sample import ClippedSample, default_model, prepare
from .sweep_result import StabilitySweepResult, SweepPoint


def _values(
    model: LinearMultiTask, over: str, values: Sequence[float] | None, smallest: int
) -> list[float]:
    weights = {k: v for k, v in penalty_of(model).get_params().items() if isinstance(v, Real)}
    if over != "n0" and over not in weights:
        raise InputError(f"cannot sweep {over!r}; choose from {', '.join(['n0', *weights])}")
    if values is None and over == "n0":
        values = np.geomspace(max(2, smallest / 16), max(2, smallest), 5).round().tolist()
    elif values is None:
        values = ((float(weights[over]) or 1.0) * np.logspace(-1, 1, 5)).tolist()
    distinct = sorted({check_positive(over, value) for value in values})
    if over == "n0" and not all(value % 1 == 0 and 2 <= value <= smallest for value in distinct):
        raise InputError(
            f"n0 must be a whole number from 2 to {smallest}, the size of the smallest task"
        )
    if len(distinct) < 2:
        raise InputError(f"a sweep needs at least two different values of {over}")
    return distinct


def _nested_samples(
    sample: ClippedSample, sizes: list[float], seed: int
) -> Iterator[ClippedSample]:
    """For each size, the first rows of one random order of each task."""
    rng = np.random.default_rng(seed)
    orders = [rng.permutation(rows) for rows in sample.members()]
    for size in sizes:
        rows = np.concatenate([order[: int(size)] for order in orders])
        yield dataclasses.replace(
            sample, X=sample.X[rows], y=sample.y[rows], task_ids=sample.task_ids[rows], rows=rows
        )


def _slope(points: Sequence[SweepPoint], name: str) -> tuple[float | None, float | None]:
    """The log-log slope of one coefficient, and its standard error."""
    pairs = [(point.value, getattr(point, name)) for point in points if getattr(point, name)]
    if len(pairs) < 2:
        return None, None
    line = linregress(*np.log(pairs).T)
    if len(pairs) == 2:  # two points leave no scatter to measure
        return float(line.slope), None
    # linregress divides by the variance of y, and so gives NaN for a constant coefficient.
    return float(line.slope), float(np.nan_to_num(line.stderr))


@progress("Measuring stability")
def stability_sweep(
    tasks: Tasks | None = None,
    model: LinearMultiTask | None = None,
    *,
    over: str = "n0",
    values: Sequence[float] | None = None,
    kappa: float | None = None,
    y_bound: float | None = None,
    convention: str = "keep",
    search: str = "auto",
    refits: int = 100,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> StabilitySweepResult:
    """Measure stability at several sample sizes, or several values of a penalty's weight.

    Parameters
    ----------
    over : str
        "n0" for nested random subsets with n0 rows of each task, or a weight such as "beta".
    values : sequence of float, optional
        By default five: up to the smallest task's size, or from a tenth to ten times the weight.

    The other parameters are those of `stability`. One kappa serves the whole sweep, and `refits`
    is the budget at each value.

    Examples
    --------
    >>> tasks = Tasks([[1], [-1]] * 20, [1, -1] * 20)
    >>> round(stability_sweep(tasks, over="n0", values=[10, 20, 40]).slopes["proved"], 6)
    -1.0
    """
    tasks, model = as_tasks(tasks), default_model(model)
    plan = SearchSettings(convention, search, refits, seed, jobs, scheduler)
    if convention == "replace":
        raise InputError("a sweep removes rows: use the convention keep or refit")
    sample = prepare(tasks, model, kappa, y_bound)
    grid = _values(model, over, values, min(tasks.sizes))
    if over == "n0":
        runs = ((subset, model) for subset in _nested_samples(sample, grid, seed))
    else:
        models = (clone(model).set_params(**{f"penalty__{over}": value}) for value in grid)
        runs = ((sample, each) for each in models)
    warn_if_unscaled(tasks.features)
    points = []
    for value, (rows, learner) in zip(grid, runs, strict=True):
        found = measure(rows, learner, plan)
        coefficients = found.value, found.bound(printed=False), found.bound(printed=True)
        evidence = found.checks, found.witness(rows, tasks.rows), found.resolved
        point = SweepPoint(value, *coefficients, found.error, found.exhaustive, *evidence)
        points.append(dataclasses.replace(point, upper_at_sample=found.upper_at_sample))
    slope, stderr = _slope(points, "measured")
    given = {"over": over, "values": grid, "kappa": kappa, "y_bound": y_bound}
    return StabilitySweepResult(
        options=plan.options(model) | given,
        seed=seed,
        data_hash=tasks.hash,
        over=over,
        points=tuple(points),
        slopes={name: _slope(points, name)[0] for name in ("measured", "proved", "printed")},
        slope_stderr=stderr,
        meets_rate=slope < -0.5 if over == "n0" and slope is not None else None,
        violated=any(check.verdict == VIOLATED for point in points for check in point.checks),
        conditional=found.constants.conditional,
        convention=convention,
        sizes=tasks.sizes,
        **sample.domain(),
    )
