"""The kernel methods of chapter 6 on the same random splits of any data."""

import dataclasses
import os
from collections.abc import Iterable
from typing import Any

from rademacher.checks import check_count, check_probability

from .._certify.rows.dependence import refuse_dependence, signs_of_dependence
from .._core.parallel import Workers
from .._core.progress import progress
from .._data import Tasks, as_tasks
from .compare_result import CompareResult
from .protocol import METHODS, SelectionSettings, check_methods, distinct
from .summary import points_of, rows_of


@progress("Comparing")
def compare(
    tasks: Tasks | None = None,
    *,
    methods: str | Iterable[str] | None = None,
    train: float | Iterable[float] = (0.1, 0.2, 0.5),
    runs: int = 20,
    kernels: Any = None,
    C: float | Iterable[float] | None = None,
    s: float | Iterable[float] | None = None,
    r: float | Iterable[float] | None = None,
    folds: int = 3,
    stratify: bool = True,
    independent_rows: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    resume: str | os.PathLike[str] | None = None,
) -> CompareResult:
    """Test accuracy of multi-task kernel methods over repeated random splits.

    In each run all methods get the same split. Their hyper-parameters are chosen by
    cross-validation on its training rows, and a source row that several tasks share is a test row
    of all of them or of none. So is a group. Words and gaps are encoded, and scaled tasks are
    scaled anew, on the training rows.

    Parameters
    ----------
    tasks : Tasks, optional
        Two-class tasks; by default the built-in digits.
    methods : str or sequence of str, optional
        By default the seven of chapter 6: "group-norm", "conic", "pareto", "partial", "sparse",
        "average" and "independent". "single-kernel" is group-norm with one kernel, which
        validation chooses.
    train : float or sequence of float
        The fractions of the rows to train on.
    runs : int
        Random splits for each fraction.
    kernels : sequence of kernels or of their text forms, optional
        By default linear, poly:2, and Gaussians of 1/16, 1/4, 1 and 4 times the median width.
    C, s, r : float or sequence of float, optional
        The values that validation chooses among. By default C is a power of 4 from 1/16 to 1024,
        s is 1, 1.25, 1.5, 1.75, 2, 4, 10 or inf, and r, the norm of the kernel weights, 1, 2 or 4.
    folds : int
        The folds of the validation.
    stratify : bool
        Whether every class gives the same share of its rows to training.
    independent_rows : bool
        Your word that each row, or each group, is an independent draw. Without it, data with a
        sign of dependence are refused, as the test rows would resemble the training rows.
    seed : int
        The seed of the splits.
    jobs, scheduler
        The local cores to use, by default all, or the address of a Dask scheduler.
    resume : path, optional
        A folder that keeps each finished cell, from which a later call goes on.

    Examples
    --------
    >>> import studies
    >>> tasks = studies.load_tasks(per_class=20)
    >>> result = compare(tasks, methods="group-norm,independent", train=0.5, runs=2, jobs=1)
    >>> [(row.method, row.accuracy > 90) for row in result.rows]
    [('group-norm', True), ('independent', True)]
    """
    from .grid import run_grid

    tasks = as_tasks(tasks, splits=True)
    protocol = SelectionSettings.checked(
        kernels=kernels, C=C, s=s, r=r, folds=folds, stratify=stratify
    )
    protocol = dataclasses.replace(protocol, rescale=tasks.scaled)
    grid: dict[str, Any] = {
        "methods": METHODS if methods is None else check_methods(methods),
        "train": distinct("train", train, check_probability),
        "runs": check_count("runs", runs),
    }
    seed = check_count("seed", seed, least=0)
    if not independent_rows:
        refuse_dependence(signs_of_dependence(tasks, list(tasks._members.values())))
    workers = Workers(jobs, scheduler)
    outcomes = run_grid({"": tasks}, protocol, **grid, seed=seed, workers=workers, resume=resume)
    return CompareResult(
        options=protocol.options(**grid, independent_rows=bool(independent_rows)),
        seed=seed,
        data_hash=tasks.hash,
        sizes=tasks.sizes,
        rows=tuple(row for (_, f), cell in outcomes.items() for row in rows_of(f, cell)),
        by_s=tuple(point for (_, f), cell in outcomes.items() for point in points_of(f, cell)),
    )
