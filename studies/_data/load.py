"""Any source of data to `Tasks`."""

import dataclasses
import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, cast

from mtl_models.internal import is_sparse

from .._core.errors import InputError
from .._core.progress import progress
from . import limits
from .names import Names
from .readers.files import files_tasks
from .readers.frames import DIGIT_PAIRS, digits_table, frame_table, is_frame
from .readers.tabular import tables_tasks
from .reading import DEFAULT_ENCODING, Options
from .selection import Pairs, select
from .tasks import Tasks

if TYPE_CHECKING:
    import pandas as pd

File = str | os.PathLike[str]


@progress("Reading the data")
def load_tasks(
    path: "File | Iterable[File] | pd.DataFrame | None" = None,
    *,
    task: Names = None,
    label: Names = None,
    group: Names = None,
    drop: Names = None,
    features: Names = None,
    categorical: Names = None,
    skip_unlabelled: bool = False,
    axes: Names = None,
    pairs: Pairs | None = None,
    per_class: int | None = None,
    balance: bool = False,
    rows: int | None = None,
    pick: str = "random",
    deal: bool = False,
    seed: int = 0,
    scale: bool = False,
    join: bool = False,
    format: str | None = None,
    sheet: Names = None,
    header: bool | None = None,
    skip: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str = DEFAULT_ENCODING,
) -> Tasks:
    """Read tasks from files or a data frame, or take the built-in digits.

    `Tasks.describe` tells what was read. Columns are given by name or by position from 1, several
    as a list or between commas, and a run of positions as "3-6".

    Parameters
    ----------
    path : path, list of paths, pandas.DataFrame or None
        A file; a folder or a list, with one file per task; or a data frame. None gives the
        handwritten digits of scikit-learn in the five pairs 0/1, ..., 8/9.
    task : str or int, optional
        The column or variable of the task ids. By default the one called task, if there is one.
    label : str, int or list, optional
        The column or variable of the labels. By default the one called label, class, target or y,
        or else the last column. Several columns make a task each, on shared rows.
    group : str or int, optional
        The column or variable whose equal values mark rows that belong together, as one patient's
        visits do. A group is never split, and `per_class`, `balance` and `rows` count it once.
    drop : str, int or list, optional
        Columns that are not features.
    features : str, int or list, optional
        The columns or the variable of the features. By default all other columns but ids.
    categorical : str, int or list, optional
        Columns of features, labels, tasks or groups to read as categories, exactly as they are
        spelt, though they look like numbers or like typing slips.
    skip_unlabelled : bool
        Give each task only the rows that have its label. By default a missing label is refused.
    axes : str or list, optional
        What the three axes of an array of features are, in order: rows, features, and classes or
        tasks, as in "features,rows,classes".
    pairs : str or list, optional
        One-against-one tasks from a multi-class label: "c/e,g/y", [("c", "e")] or "all". If the
        data have tasks already, each gives the pairs of which it has both classes.
    per_class : int, optional
        Keep so many rows of each class, in each task.
    balance : bool
        In each task keep as many rows of each class as its smallest class has.
    rows : int, optional
        Keep so many rows of each task.
    pick : {"random", "first"}
        Which rows `per_class`, `balance` and `rows` keep. The first rows of a file need be no
        sample of it.
    deal : bool
        Give a row that several tasks share to one of them at most, before a choice of rows
        can tie those tasks together. `certify` says when it needs this.
    seed : int
        The seed of the random pick and of the dealing.
    scale : bool
        Map each feature onto [0, 1], over the rows that are kept.
    join : bool
        Read several files or sheets as parts of one table, not as a task each.
    format : {"text", "xlsx", "parquet", "arff", "libsvm", "npz", "mat"}, optional
        By default the file's ending tells.
    sheet : str, int or list, optional
        The sheets to read. By default all that are visible and hold data.
    header : bool, optional
        Whether the table has a header, where that is in doubt.
    skip : int, optional
        The number of lines above the table, where that is in doubt.
    separator : str, optional
        The character between fields, "tab" or "space".
    decimal : {".", ","}, optional
        The decimal mark. Once it is given, marks between thousands are allowed.
    encoding : str
        The encoding of a text file.

    Raises
    ------
    InputError
        If the data are faulty or ambiguous. The message names the place and the cause.

    Examples
    --------
    >>> tasks = load_tasks(pairs="3/8,1/7", per_class=50)
    >>> tasks.names, tasks.sizes
    (('1/7', '3/8'), (100, 100))
    """
    options = Options(
        task=task,
        label=label,
        group=group,
        drop=drop,
        features=features,
        categorical=categorical,
        skip_unlabelled=skip_unlabelled,
        axes=axes,
        join=join,
        format=format,
        sheet=sheet,
        header=header,
        skip=skip,
        separator=separator,
        decimal=decimal,
        encoding=encoding,
    )
    if path is None:
        options.check_apply("the built-in digits", "task", "label")
        tasks = tables_tasks({"": digits_table()}, options)
        if task is None and label is None:
            pairs = DIGIT_PAIRS if pairs is None else pairs
        tasks = dataclasses.replace(
            tasks, origin=f"built-in digits; {tasks.origin}", independent_rows=True
        )
    elif is_frame(path):
        options.check_apply("data frames", "task", "label", "group", "categorical", "decimal")
        tasks = tables_tasks({"": frame_table(cast("pd.DataFrame", path))}, options)
    else:
        tasks = files_tasks(_paths(path), options)
    return select(
        tasks,
        pairs=pairs,
        per_class=per_class,
        balance=balance,
        rows=rows,
        pick=pick,
        deal=deal,
        seed=seed,
        scale=scale,
    )


def as_tasks(tasks: Tasks | None, *, splits: bool = False) -> Tasks:
    """The tasks of a study, which `splits` them or not: the built-in digits for None.

    A study that splits must encode words and gaps itself, without the rows that it scores.
    """
    if not isinstance(tasks, Tasks | None):
        raise InputError(
            f"tasks must be a studies.Tasks, not {type(tasks).__name__}; use studies.load_tasks "
            "for a file or a data frame"
        )
    if tasks is not None and tasks.groups is not None and not splits:
        warnings.warn(
            "this study splits nothing and speaks of the rows as they are, whatever their groups; "
            "a bound on the risk that counts each group once comes from certify",
            stacklevel=4,
        )
    if tasks is None:
        return load_tasks()
    return tasks if splits else tasks._encoded()


def filled_if_small(tasks: Tasks) -> Tasks:
    """Sparse tasks as dense ones if that costs little, so that every option applies to them."""
    rows, width = tasks.features.shape
    if is_sparse(tasks.features) and rows * width <= limits.FILLED_VALUES:
        return dataclasses.replace(tasks, features=tasks.X)
    return tasks


def _paths(given: object) -> list[Path]:
    paths = []
    for path in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        if not isinstance(path, str | os.PathLike) or path == "":
            raise InputError(
                "load_tasks takes a path, a list of paths or a pandas data frame, not "
                f"{given!r:.40}; for arrays, use Tasks(X, y, task_ids)"
            )
        paths.append(Path(os.path.expanduser(path)))  # noqa: PTH111 (pathlib's raises on ~nobody)
    return paths
