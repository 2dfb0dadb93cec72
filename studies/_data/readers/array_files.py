"""The variables of NumPy and MATLAB files, by name.

A variable is an array or a sparse matrix, or a list with one per cell of a cell array. A field of a
MATLAB struct is the variable ``struct.field``, and a list if the struct is an array.
"""

import math
import zipfile
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mtl_models.internal import is_sparse

from ..._core.errors import InputError
from ..limits import MAX_ARRAY_BYTES, MAX_VALUES, check_bytes, check_total, dense
from ..names import listed
from ..reading import parsed_as
from .matlab import matlab_sizes, read_matlab

Variable = NDArray[Any] | list[NDArray[Any]]


_KINDS = {"npz": "a NumPy file", "mat": "a MATLAB file"}
_LARGE = MAX_VALUES // 16


def variable_sizes(path: Path, kind: str) -> dict[str, int]:
    """The number of values in each variable of a file of the kind "npz" or "mat", unread."""
    with parsed_as(_KINDS[kind]):
        if kind == "mat":
            return matlab_sizes(path)
        return {name: _npy_size(stream, name) for name, stream in _npy_streams(path)}


def affordable(sizes: dict[str, int], named: Sequence[str]) -> dict[str, int]:
    """The variables to read: all or, if that is too much, all but large ones that are not named."""
    if sum(sizes.values()) > MAX_VALUES and named:
        wanted = {name.casefold().partition(".")[0] for name in named}
        sizes = {name: n for name, n in sizes.items() if n < _LARGE or name.casefold() in wanted}
    fits = [name for name, size in sizes.items() if size <= MAX_VALUES]
    advice = ""
    if len(fits) > 1 and not named:
        advice = f"name only some of {listed(fits)} with --features and --label, "
    check_total(sum(sizes.values()), advice)
    return sizes


def read_variables(path: Path, kind: str, names: Collection[str]) -> dict[str, Variable]:
    """These variables of a file, whose `variable_sizes` have been checked."""
    variables: dict[str, Variable] = {}
    with parsed_as(_KINDS[kind]):
        if kind == "npz":
            streams = ((name, stream) for name, stream in _npy_streams(path) if name in names)
            return {name: np.lib.format.read_array(s, allow_pickle=False) for name, s in streams}
        for name, value in read_matlab(path, names).items():
            variables |= _unpacked(name, _array(value))
    return variables


def _npy_streams(path: Path) -> Iterator[tuple[str, Any]]:
    """The arrays of an .npz file, or the one array of an .npy file, as open files."""
    if not zipfile.is_zipfile(path):
        with path.open("rb") as file:
            yield "array", file
        return
    with zipfile.ZipFile(path) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()), MAX_ARRAY_BYTES)
        for member in archive.namelist():
            with archive.open(member) as stream:
                yield member.removesuffix(".npy"), stream


def _npy_size(file: Any, name: str) -> int:
    npy = np.lib.format
    if npy.read_magic(file) == (1, 0):
        shape, _, dtype = npy.read_array_header_1_0(file)
    else:
        shape, _, dtype = npy.read_array_header_2_0(file)
    if dtype.hasobject:
        raise InputError(
            f"{name!r} holds pickled Python objects, which are never loaded because they can run "
            "code; save plain arrays, with words as .astype(str)"
        )
    count = math.prod(shape)
    return int(max(count, count * dtype.itemsize // 8))  # long text counts by its bytes


def _unpacked(name: str, value: NDArray[Any]) -> dict[str, Variable]:
    """A MATLAB value as variables: one for each field of a struct, and a list for cells."""
    if value.dtype.names:
        variables: dict[str, Variable] = {}
        for field in value.dtype.names:
            content = _array(value[field].item()) if value.size == 1 else value[field]
            variables |= _unpacked(f"{name}.{field}", content)
        return variables
    if value.dtype != object:
        return {name: value}
    structs = [_array(cell) for cell in value.ravel()]
    if structs and all(cell.dtype.names and cell.size == 1 for cell in structs):
        fields = list(structs[0].dtype.names or ())
        return _unpacked(name, np.concatenate([cell[fields].ravel() for cell in structs]))
    if sum(length > 1 for length in value.shape) > 1:
        return {name: [_cell(row) for row in value]}
    cells = _cell(value)
    if cells.dtype.kind == "U":
        return {name: cells}
    return {name: [_cell(_array(cell)) for cell in value.ravel()]}


def _array(value: Any) -> Any:
    """An array, unless it is a sparse matrix with several rows and columns."""
    if is_sparse(value) and min(value.shape) > 1:
        return value
    return np.asarray(dense(value))


def _cell(value: NDArray[Any]) -> NDArray[Any]:
    """Cells that hold one word each as an array of words; anything else as it is."""
    if value.dtype == object and value.size:
        cells = [_array(cell) for cell in value.ravel()]
        if all(cell.dtype.kind == "U" and cell.size == 1 for cell in cells):
            return np.array([cell.item() for cell in cells])
    return value
