"""``mtlbounds curve``."""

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
from .._core.definitions import definitions_option
from .._core.help import StudyCommand
from .._core.options import (
    Numbers,
    emit,
    jobs_option,
    json_option,
    out_option,
    scheduler_option,
    seed_option,
    verbose_option,
)
from .._data.options import Source, data_options

_GROUPS = {
    "Drawing the signs": "--draws --sampler --max-nodes --embedding",
}


@click.command("curve", cls=StudyCommand, groups=_GROUPS)
@data_options
@kernel_or_dot_option
@grams_option
@class_option
@embedding_option
@click.option(
    "--s",
    "s",
    type=Numbers(),
    help="Values of the exponent s of Li's class, in [1, inf].  [default: 14 of them]",
)
@click.option(
    "--r",
    "r",
    type=float,
    default=2,
    show_default=True,
    help="Exponent r of the norm on the weights of several kernels.",
)
@click.option(
    "--over",
    type=click.Choice(["s", "N", "T", "M", "p"]),
    help="What varies: the exponent s of Li's class or p of another; or, on nested random "
    "subsets, the rows per task N, the tasks T or the kernels M.",
)
@click.option(
    "--values",
    type=Numbers(),
    help="The values that --over runs through.  [default: chosen for you]",
)
@radius_option
@draws_option
@click.option(
    "--sampler",
    type=click.Choice(["walsh", "iid"]),
    default="walsh",
    show_default=True,
    help="How signs are drawn: walsh is faster, and iid gives a closer confidence limit.",
)
@click.option(
    "--max-nodes",
    type=int,
    default=2000,
    show_default=True,
    help="Most nodes of branch and bound in one draw with several kernels.",
)
@click.option(
    "--show",
    metavar="ID",
    multiple=True,
    help="Draw this bound too, beside the printed ones and the proved band; or all. Repeatable.",
)
@click.option(
    "--hide",
    metavar="NAME",
    multiple=True,
    help="Leave out of the figure a bound's id, an overlay, erc, band or ratios. Repeatable.",
)
@click.option(
    "--normalisation",
    type=click.Choice(["2/n", "1/n"]),
    default="2/n",
    show_default=True,
    help="The factor in the definition of the ERC.",
)
@click.option(
    "--overlay",
    metavar="NAME=FORMULA|ID",
    multiple=True,
    help="Add a formula, a bound of the catalogue or a theorem of --define. Repeatable.  "
    "[default: all those of --define]",
)
@definitions_option
@seed_option
@jobs_option
@scheduler_option
@out_option
@json_option
@verbose_option
def command(
    source: Source,
    kernels: tuple[str, ...],
    grams: Path | None,
    overlay: tuple[str, ...],
    definitions: dict[str, Any],
    out: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Draw the Rademacher complexity against its bounds: over an exponent, N, T or M.

    Without DATA it runs on the built-in digits.
    """
    from .run import curve

    options["overlay"] = [definitions.get(name, name) for name in overlay or definitions]
    emit(curve(**kernel_arguments(source, kernels, grams), **options), out=out, as_json=as_json)
