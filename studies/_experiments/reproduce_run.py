"""The figures and tables of chapter 6, made again from the public data."""

import dataclasses
import hashlib
import os
import statistics
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mtl_models.kernels import Gaussian, Linear, Polynomial
from rademacher.checks import check_count, check_exponent

from .._complexity.kernel_data import narrow_kernels_intended
from .._core.errors import InputError
from .._core.parallel import Workers
from .._core.progress import progress
from .._core.result import Result
from .._curve.run import curve
from .._data import Tasks
from . import published
from .datasets import load_dataset
from .protocol import METHODS, SINGLE_KERNEL, SelectionSettings, check_names, distinct
from .reproduce_result import (
    DatasetPoint,
    PublishedRow,
    ReproduceAccuracyFigureResult,
    ReproduceErcFigureResult,
    ReproduceShapesResult,
    ReproduceTableResult,
    Shape,
)
from .summary import REFERENCE, PointOfS, Row, points_of, rows_of

_NAMES = ("figure6.1", "figure6.2", "table6.1", *published.TABLE_FRACTIONS)
_GAUSSIANS = tuple(Gaussian(2.0**power) for power in (-7, -5, -3, -1, 0, 1, 3, 5, 7))
_ELEVEN_KERNELS = (*_GAUSSIANS, Linear(), Polynomial(2))


@progress("Reproducing")
def reproduce(
    name: str,
    data_dir: str | os.PathLike[str] = ".",
    *,
    datasets: str | Iterable[str] | None = None,
    methods: str | Iterable[str] | None = None,
    runs: int = 20,
    C: float | Iterable[float] | None = None,
    s: float | Iterable[float] | None = None,
    r: float | Iterable[float] = 2,
    stratify: bool = False,
    draws: int = 10_000,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    resume: str | os.PathLike[str] | None = None,
) -> Result:
    """A figure or table of chapter 6 of Li's dissertation, beside the published values.

    Parameters
    ----------
    name : str
        "figure6.1", "figure6.2", or "table6.1" to "table6.4".
    data_dir : path
        The folder of the public data files. The error for a missing one says where to get it.
    datasets, methods : str or sequence of str, optional
        The part of a table to make. Its numbers are those of the whole table.
    runs, C, s, r, stratify, seed, jobs, scheduler, resume
        As in `compare`, but `r` and `stratify` default to what the author's published code and
        split use. For Figure 6.1, `s` gives the points, and `r` is one number.
    draws : int
        The sign draws of Figure 6.1.

    Examples
    --------
    >>> reproduce("table6.2", "nowhere", datasets="robot")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    rademacher.checks.InputError: the data set robot is missing: ... Download it from https://...
    """
    [name] = check_names("figure or table", [name], _NAMES)
    seed = check_count("seed", seed, least=0)
    workers = Workers(jobs, scheduler)
    names = _datasets_of(name)
    if datasets is not None:
        names = check_names(f"data set of {name} called", datasets, names)
    if name == "table6.1":
        _refuse(name, methods=methods, C=C, s=s)
        return _shapes({each: load_dataset(each, data_dir) for each in names})
    if name == "figure6.1":
        _refuse(name, methods=methods, C=C)
        tasks = load_dataset("letter", data_dir, per_class=100)
        return _erc_figure(tasks, r, s=s, draws=draws, seed=seed, jobs=jobs, scheduler=scheduler)

    is_figure = name == "figure6.2"
    known = (SINGLE_KERNEL, REFERENCE) if is_figure else METHODS
    methods = known if methods is None else check_names(f"method of {name} called", methods, known)
    fractions = published.TABLE_FRACTIONS
    grid: dict[str, Any] = {
        "methods": methods,
        "train": tuple(fractions.values()) if is_figure else (fractions[name],),
        "runs": check_count("runs", runs),
    }
    protocol = SelectionSettings.checked(
        kernels=_ELEVEN_KERNELS, C=C, s=s, r=r, folds=SelectionSettings.folds, stratify=stratify
    )
    data = {each: load_dataset(each, data_dir) for each in names}
    rows, by_s = _accuracies(data, protocol, **grid, seed=seed, workers=workers, resume=resume)
    return (ReproduceAccuracyFigureResult if is_figure else ReproduceTableResult)(
        options=protocol.options(name=name, datasets=names, **grid),
        seed=seed,
        data_hash=_joint_hash(data),
        sizes=tuple(size for tasks in data.values() for size in tasks.sizes),
        rows=tuple(rows),
        by_s=tuple(by_s),
    )


def _datasets_of(name: str) -> tuple[str, ...]:
    if name.startswith("figure"):
        return ("letter",)
    if name == "table6.1":
        return published.DATASETS
    train = published.TABLE_FRACTIONS[name]
    return tuple(dataset for dataset in published.DATASETS if published.column(dataset, train))


def _refuse(name: str, **options: object) -> None:
    for option, value in options.items():
        if value is not None:
            raise InputError(f"{option} does not apply to {name}")


def _joint_hash(data: Mapping[str, Tasks]) -> str:
    return hashlib.sha256("".join(tasks.hash for tasks in data.values()).encode()).hexdigest()


def _shapes(data: Mapping[str, Tasks]) -> ReproduceShapesResult:
    columns = ("features", "tasks", "rows_per_task")
    rows = (
        Shape(
            dataset=name,
            features=tasks.X.shape[1],
            tasks=len(tasks.sizes),
            rows_per_task=statistics.fmean(tasks.sizes),
            published=dict(zip(columns, published.SHAPES[name], strict=True)),
        )
        for name, tasks in data.items()
    )
    options = {"name": "table6.1", "datasets": list(data)}
    return ReproduceShapesResult(options=options, data_hash=_joint_hash(data), rows=tuple(rows))


def _erc_figure(tasks: Tasks, r: Any, **options: Any) -> ReproduceErcFigureResult:
    r, *others = distinct("r", r, check_exponent)
    if others:
        raise InputError("figure6.1 takes one value of r")
    one = curve(tasks, kernels=_GAUSSIANS[-1], r=r, R=1, **options)
    # The narrow Gaussians are the dissertation's, so advice to widen them is of no use.
    with narrow_kernels_intended():
        nine = curve(tasks, kernels=_GAUSSIANS, r=r, R=1, **options)
    fields: dict[str, Any] = vars(one) | {"options": {"name": "figure6.1", **one.options}}
    return ReproduceErcFigureResult(**fields, multiple_kernels=nine)


def _accuracies(
    data: Mapping[str, Tasks], protocol: SelectionSettings, *, methods: Sequence[str], **grid: Any
) -> tuple[list[PublishedRow], list[DatasetPoint]]:
    from .grid import run_grid

    # The dissertation adds the linear and the polynomial kernel for multiple-kernel models only.
    plans = [
        (
            dataclasses.replace(protocol, kernels=_GAUSSIANS),
            [m for m in methods if m == SINGLE_KERNEL],
        ),
        (protocol, [m for m in methods if m != SINGLE_KERNEL]),
    ]
    outcomes: dict[tuple[str, float], dict[str, Any]] = {}
    for its_protocol, its_methods in plans:
        if its_methods:
            for place, cell in run_grid(data, its_protocol, methods=its_methods, **grid).items():
                outcomes.setdefault(place, {}).update(cell)

    rows, by_s = [], []
    for (dataset, train), cell in outcomes.items():
        points = points_of(train, cell)
        rows += [_beside_published(dataset, row, points) for row in rows_of(train, cell)]
        by_s += [DatasetPoint(**vars(point), dataset=dataset) for point in points]
    return rows, by_s


def _beside_published(dataset: str, row: Row, points: Sequence[PointOfS]) -> PublishedRow:
    column = published.column(dataset, row.train)
    entry = column.get(row.method)
    curve = [point for point in points if point.method == row.method]
    return PublishedRow(
        **vars(row),
        dataset=dataset,
        published=None if entry is None else entry.value,
        difference=None if entry is None else row.accuracy - entry.value,
        published_worse=None if entry is None else entry.worse,
        best_s=max(curve, key=lambda point: point.accuracy).s if curve else None,
        published_s=column["s"].value if row.method == REFERENCE else None,
    )
