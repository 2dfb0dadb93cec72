"""``mtlbounds reproduce``."""

from pathlib import Path
from typing import Any

import click

from .._core import options
from .._core.help import StudyCommand
from .._core.options import Numbers, emit
from .compare_command import C_option, methods_option, resume_folder, runs_option, s_option


@click.command(cls=StudyCommand)
@click.argument("name")
@click.option(
    "--data-dir",
    type=click.Path(path_type=Path),
    metavar="DIR",
    default=".",
    help="Folder with the public data files.  [default: the current one]",
)
@click.option(
    "--datasets",
    metavar="A,B,...",
    help="Data sets to use, of letter, mnist, usps, robot, vehicle and landmine.",
)
@methods_option
@runs_option
@C_option
@s_option
@click.option(
    "--r", type=Numbers(), default="2", show_default=True, help="Norms of the kernel weights."
)
@click.option("--stratify", is_flag=True, help="Train on the same share of every class.")
@click.option(
    "--draws",
    type=int,
    default=10_000,
    show_default=True,
    help="Number of random sign vectors, for figure6.1.",
)
@options.seed_option
@options.jobs_option
@options.scheduler_option
@options.out_option
@options.json_option
@options.verbose_option
def command(name: str, out: Path | None, as_json: bool, **settings: Any) -> None:
    """Redo a figure or table of Li's dissertation.

    NAME is figure6.1, figure6.2, table6.1, table6.2, table6.3 or table6.4. Our values stand beside
    the published ones. With --out, finished cells are kept, and the same command goes on where a
    stopped run left off.
    """
    from .reproduce_run import reproduce

    result = reproduce(name, resume=resume_folder(out), **settings)
    emit(result, out=out, as_json=as_json, stem=result.options["name"])
