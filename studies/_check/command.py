"""``mtlbounds check``."""

import sys
from pathlib import Path
from typing import Any

import click

from .._complexity.kernel_options import (
    class_option,
    draws_option,
    embedding_option,
    grams_option,
    kernel_arguments,
    kernel_or_dot_option,
    radius_option,
)
from .._core import options as shared
from .._core.help import StudyCommand
from .._data.options import Source, data_options


@click.command("check", cls=StudyCommand)
@data_options
@kernel_or_dot_option
@grams_option
@class_option
@embedding_option
@click.option(
    "--s",
    "s",
    type=shared.Numbers(),
    help="Values of the exponent s of Li's class.  [default: 7 from 1 to inf]",
)
@click.option(
    "--r",
    "r",
    type=float,
    default=2,
    show_default=True,
    help="Exponent r of the norm on the weights of several kernels.",
)
@radius_option
@draws_option
@shared.seed_option
@shared.jobs_option
@shared.scheduler_option
@shared.out_option
@shared.json_option
@shared.verbose_option
def command(
    source: Source, kernels: tuple[str, ...], out: Path | None, as_json: bool, **options: Any
) -> None:
    """Test monotonicity, scaling and the ERC's other properties on data.

    Without DATA it runs on the built-in digits. The exit status is 1 if a property fails.
    """
    from .run import check

    result = check(**kernel_arguments(source, kernels, options.pop("grams")), **options)
    shared.emit(result, out=out, as_json=as_json)
    sys.exit(0 if result.holds else 1)
