"""The options that choose a class, and kernels on DATA or a file of precomputed Grams."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from .._core.options import tell
from .._data.options import Source

EMBEDDINGS = ("auto", "stored", "tiles", "landmarks")

_kernel_option = partial(click.option, "--kernel", "kernels", metavar="SPEC", multiple=True)
kernel_option = _kernel_option(
    help="The kernel: gaussian:W, gaussian:median, linear (the cosine of two rows, not their inner "
    "product) or poly:D (its D-th power). Repeat it for several kernels.  [default: "
    "gaussian:median]",
)
kernel_or_dot_option = _kernel_option(
    help="The kernel: gaussian:W, gaussian:median, linear (the cosine of two rows), poly:D (its "
    "D-th power) or dot (their inner product). Repeat it for several kernels.  [default: "
    "gaussian:median for Li's class, dot for the others]",
)
class_option = click.option(
    "--class",
    "of",
    metavar="SPEC",
    help="Another class than Li's: schatten:1 (trace norm), l2q:1, l1, graph, ... "
    "A name that is not known lists them all.",
)
embedding_option = click.option(
    "--embedding",
    type=click.Choice(EMBEDDINGS),
    default="auto",
    show_default=True,
    help="Store the Gram matrices, compute them exactly in tiles, or approximate them through "
    "landmarks with a bracket on the error. auto chooses by size.",
)
grams_option = click.option(
    "--grams",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Precomputed Gram matrices (.npz, .npy or .mat), in place of DATA.",
)


def kernel_arguments(
    source: Source, kernels: tuple[str, ...], grams: Path | None
) -> dict[str, Any]:
    """The keywords ``tasks`` and ``kernels``, or ``grams``, of a study."""
    if grams is None:
        return {"tasks": source.load(), "kernels": kernels or None}
    if source.path is not None or source.options or set(kernels) - {"precomputed"}:
        raise click.UsageError("--grams takes the place of DATA, the data options and --kernel")
    from .._data import load_grams
    from .._data.names import counted

    names, matrices = load_grams(grams)
    rows = sum(matrix.shape[-1] for matrix in matrices)
    read = f"{counted(len(names), 'task')}, {counted(rows, 'row')}"
    tell(f"Read Gram matrices of {read} ({grams.name})")
    return {"grams": dict(zip(names, matrices, strict=True))}


radius_option = click.option(
    "--R", "R", type=float, default=1, show_default=True, help="Squared radius R of the class."
)
draws_option = click.option(
    "--draws",
    type=int,
    default=10_000,
    show_default=True,
    help="Number of random sign vectors behind the estimate.",
)
