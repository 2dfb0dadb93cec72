"""``mtlbounds compare``."""

from pathlib import Path
from typing import Any

import click

from .._core import options
from .._core.help import StudyCommand
from .._core.options import Numbers, emit
from .._data.options import Source, data_options

_GROUPS = {
    "The settings to validate": "--kernel --C --s --r --folds",
}

methods_option = click.option(
    "--methods",
    metavar="A,B,...",
    help="Methods to compare, of group-norm, conic, pareto, partial, sparse, average and "
    "independent, which are the default, and single-kernel.",
)
runs_option = click.option(
    "--runs",
    type=int,
    default=20,
    show_default=True,
    help="Number of random splits for each training fraction.",
)
C_option = click.option(
    "--C", "C", type=Numbers(), help="Values of C to validate.  [default: 1/16 to 1024 by fours]"
)
s_option = click.option(
    "--s", type=Numbers(), help="Values of s to validate.  [default: eight from 1 to inf]"
)


def resume_folder(out: Path | None) -> Path | None:
    """Where a run with this output folder keeps its finished cells."""
    return None if out is None else out / "cells"


@click.command(cls=StudyCommand, groups=_GROUPS)
@data_options
@methods_option
@click.option(
    "--train",
    type=Numbers(),
    default="0.1,0.2,0.5",
    show_default=True,
    help="Fractions of the rows to train on.",
)
@runs_option
@options.seed_option
@click.option(
    "--kernel",
    "kernels",
    multiple=True,
    metavar="SPEC",
    help="The kernel: gaussian:W, gaussian:median, linear (the cosine of two rows, not their inner "
    "product) or poly:D (its D-th power). Repeat it for several kernels.  [default: four "
    "Gaussians around the median width, linear and poly:2]",
)
@C_option
@s_option
@click.option(
    "--r", type=Numbers(), help="Norms of the kernel weights to validate.  [default: 1,2,4]"
)
@click.option(
    "--folds",
    type=int,
    default=3,
    show_default=True,
    help="Number of folds in the cross-validation.",
)
@click.option(
    "--stratify/--no-stratify",
    default=True,
    show_default=True,
    help="Train on the same share of every class.",
)
@click.option(
    "--independent-rows",
    is_flag=True,
    help="Declare that each row is an independent draw, even if the data suggest otherwise.",
)
@options.jobs_option
@options.scheduler_option
@options.out_option
@options.json_option
@options.verbose_option
def command(
    source: Source, kernels: tuple[str, ...], out: Path | None, as_json: bool, **settings: Any
) -> None:
    """Compare the accuracy of the kernel methods.

    Each method is validated, trained and tested on the same random splits of DATA. With --out,
    finished cells are kept, and the same command goes on where a stopped run left off.
    """
    from .compare_run import compare

    result = compare(source.load(), kernels=kernels or None, resume=resume_folder(out), **settings)
    emit(result, out=out, as_json=as_json)
