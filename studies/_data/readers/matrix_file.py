"""A task covariance or a graph's edge weights from a file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..._core.errors import InputError
from ..cells import Cells
from ..limits import dense
from ..reading import Options
from ..table import Table
from .array_files import affordable, read_variables, variable_sizes
from .files import files_tables

_ARRAY_FILES = {".npy": "npz", ".npz": "npz", ".mat": "mat"}


def read_matrix(path: Path, task_names: Sequence[object] = ()) -> NDArray[np.float64]:
    """The one matrix in a NumPy or MATLAB file, or in any table that `load_tasks` reads.

    A table with a header is put in the order of `task_names`, or refused if it names others.
    """
    try:
        if kind := _ARRAY_FILES.get(path.suffix.lower()):
            sizes = affordable(variable_sizes(path, kind), ())
            [matrix] = read_variables(path, kind, sizes).values()
            return np.asarray(dense(matrix)).astype(float)
        tables, _ = files_tables([path], Options())
        [table] = tables.values()
        columns = [column for column in range(len(table.names)) if column not in table.aside]
        cells = Cells(table, columns, decimal=None)
        matrix = np.column_stack([cells.feature(column) for column in columns])
    except (ValueError, EOFError) as error:
        raise InputError(f"{path} must hold a matrix of numbers: {error}") from error
    header = [table.names[column] for column in columns]
    if not any(header):
        return matrix
    names = [str(name) for name in task_names]
    if sorted(header) != sorted(names):
        mismatch = f"the tasks are {names}" if names else "this command does not match names"
        raise InputError(
            f"the header of {path} names {header}, but {mismatch}. Without a header, rows and "
            "columns stand for the tasks in sorted order"
        )
    _check_rows(path, table, header)
    order = [header.index(name) for name in names]
    return matrix[np.ix_(order, order)]


def _check_rows(path: Path, table: Table, header: list[str]) -> None:
    """Refuse rows that cannot stand for the tasks in the order of the header."""
    if len(table.row_numbers) != len(header):
        raise InputError(f"{path} must have one row for each of the {len(header)} tasks")
    for column in table.aside:
        row_names = [str(cell) for cell in table.columns[column]]
        if row_names != header and sorted(row_names) == sorted(header):
            raise InputError(f"{path} must list its rows in the order of its columns, {header}")
