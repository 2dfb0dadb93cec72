"""MATLAB files: versions 4 to 7 with SciPy, and 7.3, which is HDF5, with h5py.

Both routes give SciPy's form: cell arrays as object arrays, structs as structured arrays.
"""

import math
import struct
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..limits import check_total

_HEADER_BYTES = 128
_COMPRESSED = 15


def matlab_sizes(path: Path) -> dict[str, int]:
    """The number of values in each variable, from the headers alone.

    Below version 7.3 the headers do not tell what cells and structs hold: eight bytes count as one.
    """
    from scipy.io import matlab

    version = matlab.matfile_version(str(path))[0]
    if version == 2:
        import h5py

        with h5py.File(path, "r") as file:
            return {name: _size(node) for name, node in file.items() if not name.startswith("#")}
    listing = matlab.whosmat(str(path), appendmat=False)
    sizes = {}
    for name, shape, kind in listing:
        lengths = [int(length) for length in shape]
        sizes[name] = sum(lengths) if kind == "sparse" else math.prod(lengths)
    if version == 1:
        for (name, shape, kind), size in zip(listing, _unpacked_bytes(path), strict=False):
            # A logical matrix may be sparse without saying so. A dense one has a byte per value.
            if kind == "logical":
                sizes[name] = min(sizes[name], size + sum(map(int, shape)))
            sizes[name] = max(sizes[name], size // 8)
    return sizes


def _unpacked_bytes(path: Path) -> Iterator[int]:
    """The length of each variable of versions 5 to 7, which its tag gives even if compressed."""
    with path.open("rb") as file:
        little_endian = file.read(_HEADER_BYTES).endswith(b"IM")
        tag = struct.Struct("<II" if little_endian else ">II")
        while head := file.read(tag.size):
            kind, size = tag.unpack(head)
            end = file.tell() + size
            if kind == _COMPRESSED:
                inner_tag = zlib.decompressobj().decompress(file.read(2**12), tag.size)
                _, size = tag.unpack(inner_tag)
            yield size
            file.seek(end)


def _size(node: Any) -> int:
    """The values that an HDF5 node stores, with those that its cells refer to."""
    if "MATLAB_object_decode" in node.attrs:
        return 0
    if "MATLAB_sparse" in node.attrs:
        return int(node.attrs["MATLAB_sparse"]) + sum(map(_size, node.values()))
    if not hasattr(node, "dtype"):
        return sum(map(_size, node.values()))
    if node.dtype != object:
        return int(max(node.size, node.nbytes // 8))
    check_total(node.size)
    return sum(_size(node.file[reference]) for reference in np.ravel(node[()]))


def read_matlab(path: Path, names: Collection[str]) -> dict[str, Any]:
    """These variables of a file, as arrays and sparse matrices. Objects are passed over."""
    from scipy.io import matlab

    if matlab.matfile_version(str(path))[0] == 2:
        import h5py

        with h5py.File(path, "r") as file:
            stored = {name: _value(file[name]) for name in names}
    else:
        stored = matlab.loadmat(str(path), appendmat=False, variable_names=list(names))
    check_total(sum(map(_sparse_size, stored.values())))
    variables = {}
    for name, value in stored.items():
        is_object = value is None or isinstance(value, matlab.MatlabOpaque)
        if not is_object and not name.startswith("__"):
            variables[name] = value
    return variables


def _sparse_size(value: Any) -> int:
    """The non-zeros, rows and columns of all sparse matrices in a variable's cells and fields."""
    if hasattr(value, "toarray"):
        return int(value.nnz + sum(value.shape))
    if not isinstance(value, np.ndarray) or not value.dtype.hasobject:
        return 0
    parts = [value[field] for field in value.dtype.names] if value.dtype.names else value.flat
    return sum(map(_sparse_size, parts))


def _value(node: Any) -> Any:
    """An HDF5 node as an array, or None for an object. HDF5 has MATLAB's axes in reverse."""
    if "MATLAB_object_decode" in node.attrs:
        return None
    if "MATLAB_sparse" in node.attrs:
        from scipy.sparse import csc_array

        starts = node["jc"][()]
        entries = [node[key][()] if key in node else np.zeros(0, int) for key in ("data", "ir")]
        shape = (int(node.attrs["MATLAB_sparse"]), len(starts) - 1)
        matrix = csc_array((*entries, starts), shape=shape)
        matrix.check_format()
        return matrix
    if not hasattr(node, "dtype"):
        return _struct(node)
    if node.attrs.get("MATLAB_empty"):
        return np.zeros((0, 0))
    values = np.asarray(node[()]).T
    if values.dtype == object:
        cells = np.empty(values.shape, dtype=object)
        for index, reference in np.ndenumerate(values):
            cells[index] = _value(node.file[reference])
        return cells
    if node.attrs.get("MATLAB_class") == b"char":
        return np.array([row.astype("<u2").tobytes().decode("utf-16-le") for row in values])
    if values.dtype.names:
        return values["real"] + 1j * values["imag"]
    return values


def _struct(group: Any) -> NDArray[Any]:
    fields = {name: _value(node) for name, node in group.items()}
    # The fields of a struct array are arrays of references that have no class of their own.
    is_array = bool(fields) and all("MATLAB_class" not in node.attrs for node in group.values())
    shape = next(iter(fields.values())).shape if is_array else (1, 1)
    records = np.empty(shape, dtype=[(name, object) for name in fields])
    for name, value in fields.items():
        if is_array:
            records[name][...] = value
        else:
            records[name][0, 0] = value
    return records
