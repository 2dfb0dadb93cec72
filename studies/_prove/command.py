"""``mtlbounds prove``."""

import sys
from pathlib import Path
from typing import Any

import click

from .._core.definitions import definitions_option
from .._core.help import StudyCommand
from .._core.options import emit, json_option, out_option, verbose_option


@click.command("prove", cls=StudyCommand)
@click.argument("formula")
@click.option(
    "--at-most", metavar="FORMULA", help="Prove that the first formula never exceeds this one."
)
@click.option("--rises-in", metavar="NAME", help="Prove that FORMULA never falls as NAME grows.")
@click.option("--falls-in", metavar="NAME", help="Prove that FORMULA never rises as NAME grows.")
@click.option("--where", metavar="CONDITION", help='Limit the range, as in "T >= 3".')
@click.option(
    "--seconds",
    type=float,
    default=10,
    show_default=True,
    help="Give up as undecided after this many seconds.",
)
@definitions_option
@out_option
@json_option
@verbose_option
def command(formula: str, out: Path | None, as_json: bool, **options: Any) -> None:
    """Prove or refute a claim about a formula, by computer algebra.

    FORMULA is an id or text. The answer is proved, refuted or undecided, and the exit status is 1
    only if it is refuted.

    \b
    mtlbounds prove mtlbounds.li_theorem10 --rises-in s
    mtlbounds prove mtlbounds.li_corollary1 --at-most li2014.theorem13
    mtlbounds prove "log(T)/T" --falls-in T --where "T >= 3"
    """
    from .run import prove

    result = prove(formula, **options)
    emit(result, out=out, as_json=as_json)
    sys.exit(1 if result.status == "refuted" else 0)
