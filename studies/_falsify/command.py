"""``mtlbounds falsify``."""

import sys
from pathlib import Path
from typing import Any

import click

from .._complexity.kernel_options import class_option
from .._core.definitions import definitions_option
from .._core.help import StudyCommand
from .._core.options import emit, json_option, out_option, seed_option, verbose_option


@click.command(cls=StudyCommand)
@click.argument("expr")
@class_option
@click.option(
    "--stability",
    metavar="MODEL",
    help="EXPR is a stability coefficient of this model, named as for the command stability.",
)
@click.option("--loss", metavar="NAME", help="The loss of a stability claim.  [default: hinge]")
@click.option(
    "--intercept/--no-intercept",
    "fit_intercept",
    default=None,
    help="Append the constant feature 1 to the rows of a stability claim.  [default: no]",
)
@click.option("--where", metavar="COND", help='The domain, as "s >= 2 and T > 1".')
@click.option(
    "--budget",
    type=int,
    default=4000,
    show_default=True,
    metavar="N",
    help="The most small instances to try.",
)
@definitions_option
@seed_option
@out_option
@json_option
@verbose_option
def command(
    expr: str,
    of: str | None,
    stability: str | None,
    loss: str | None,
    fit_intercept: bool | None,
    where: str | None,
    budget: int,
    definitions: dict[str, Any],
    seed: int,
    out: Path | None,
    as_json: bool,
) -> None:
    """Search for a counterexample to a bound on the ERC, on stability or on the risk.

    EXPR is a formula in T, N, M, R, s, r, s_star and r_star, for kernels with k(x, x) <= 1, or the
    id of a bound in the catalogue. A formula is about one kernel unless it or COND names M or r,
    and about R = 1 unless they name R. Sizes go up to 2^40.

    With --class it is in T, N, d, R and the exponent of that class, for rows no longer than 1.

    With --stability it is in m, n0, kappa, sigma and the weights alpha, beta and gamma.

    With R_emp or delta it bounds the error, in T, N, gamma, erc, rc and the symbols of Li's class,
    or the risk of a stable learner, in m, n0, tau and M.

    The exit status is 1 if a counterexample is found. Finding none is no proof.
    """
    from .run import falsify

    result = falsify(
        definitions.get(expr, expr),
        of=of,
        where=where,
        stability=stability,
        loss=loss,
        fit_intercept=fit_intercept,
        budget=budget,
        seed=seed,
    )
    emit(result, out=out, as_json=as_json)
    sys.exit(1 if result.counterexample else 0)
