"""Precomputed Gram matrices from a file."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.errors import InputError
from ..limits import MAX_ARRAY_BYTES, check_bytes, dense
from ..names import listed, natural_order
from ..reading import check_file, within
from .array_files import Variable, read_variables, variable_sizes


def load_grams(path: str | os.PathLike[str]) -> tuple[tuple[str, ...], list[NDArray[Any]]]:
    """The names of the tasks and the Gram matrices of each, from an .npz, .npy or .mat file.

    The file holds one array per task, (N, N) or (M, N, N); or one array (T, M, N, N); or one cell
    array with a row per task. float32 is kept, as it sets the tolerance of the checks that follow.
    """
    file = Path(path).expanduser()
    with within(file):
        check_file(file, MAX_ARRAY_BYTES)
        kind = file.suffix.lower()
        if kind not in (".npz", ".npy", ".mat"):
            raise InputError("Gram matrices are read from .npz, .npy and .mat files")
        reader = "mat" if kind == ".mat" else "npz"
        sizes = variable_sizes(file, reader)
        # A NumPy file may hold float32, and its exact size has been checked already.
        bytes_per_value = 8 if reader == "mat" else 4
        check_bytes(bytes_per_value * sum(sizes.values()), MAX_ARRAY_BYTES)
        grams = _by_task(read_variables(file, reader, sizes))
        return tuple(grams), [_stack(name, gram, kind == ".mat") for name, gram in grams.items()]


def _by_task(variables: dict[str, Variable]) -> dict[str, NDArray[Any]]:
    if len(variables) == 1:
        [(name, value)] = variables.items()
        if isinstance(value, list) or value.ndim == 4:
            variables = {str(number): gram for number, gram in enumerate(value, 1)}
        elif value.ndim == 3:
            raise InputError(
                f"{name!r} has shape {value.shape}, and its first axis could be tasks or kernels; "
                "save one array per task, or one of shape (tasks, kernels, N, N): "
                "K[:, None] for tasks, K[None] for kernels"
            )
    if not variables:
        raise InputError("it holds no Gram matrix")
    grams = {}
    for name in sorted(variables, key=natural_order):
        gram = variables[name]
        if isinstance(gram, list):
            raise InputError(
                f"the cell array {name!r} must be the only variable, but there are "
                f"{listed(variables)}"
            )
        grams[name] = gram
    return grams


def _stack(name: str, gram: NDArray[Any], matlab: bool) -> NDArray[Any]:
    """The matrices of one task, with kernels on the first axis."""
    if gram.dtype == object and gram.size:
        kernels = [np.asarray(dense(cell)) for cell in gram.ravel()]
        if any(kernel.dtype.kind not in "biuf" for kernel in kernels):
            raise InputError(f"task {name}: its cells must hold matrices of real numbers")
        if len({kernel.shape for kernel in kernels}) > 1:
            raise InputError(f"task {name}: its Gram matrices differ in shape")
        gram = np.stack(kernels)
    elif matlab and gram.ndim == 3 and gram.shape[0] == gram.shape[1]:
        gram = np.moveaxis(gram, 2, 0)  # MATLAB stacks matrices along the last axis
    if gram.dtype.kind not in "biuf":
        raise InputError(f"task {name}: a Gram matrix must hold real numbers, not {gram.dtype}")
    if gram.ndim not in (2, 3) or gram.shape[-1] != gram.shape[-2]:
        raise InputError(
            f"task {name}: a Gram matrix must be square, (N, N) or (kernels, N, N), "
            f"but the shape is {gram.shape}"
        )
    return gram if gram.dtype == np.float32 else gram.astype(np.float64, copy=False)
