"""A task covariance or a graph's edge weights from a file."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .._core.errors import InputError
from .array_files import affordable, read_variables, variable_sizes
from .cells import Cells
from .files import files_tables
from .limits import dense
from .reading import Options

_ARRAY_FILES = {".npy": "npz", ".npz": "npz", ".mat": "mat"}


def read_matrix(path: Path) -> NDArray[np.float64]:
    """The one matrix in a NumPy or MATLAB file, or in any table that `load_tasks` reads."""
    try:
        if kind := _ARRAY_FILES.get(path.suffix.lower()):
            sizes = affordable(variable_sizes(path, kind), ())
            [matrix] = read_variables(path, kind, sizes).values()
            return np.asarray(dense(matrix)).astype(float)
        [table] = files_tables([path], Options()).values()
        columns = [column for column in range(len(table.names)) if column not in table.aside]
        cells = Cells(table, columns, decimal=None)
        return np.column_stack([cells.feature(column) for column in columns])
    except (ValueError, EOFError) as error:
        raise InputError(f"{path} must hold a matrix of numbers: {error}") from error
