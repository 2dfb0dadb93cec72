"""``mtlbounds stability``."""

from pathlib import Path
from typing import Any

import click

from .._core import options as shared
from .._core.options import Numbers, Settings, emit
from .._data.options import Source, data_options
from .._linear.options import linear_arguments, linear_options


@click.command("stability")
@data_options
@click.option(
    "--model",
    metavar="NAME",
    default="trace",
    show_default=True,
    help="covariance, mean, graph, learned, trace, squared-trace, low-rank-sparse, l21, dirty, "
    "low-rank-group-sparse or robust.",
)
@click.option("--set", "settings", type=Settings(), help="Weights, as alpha=0.1,beta=1.")
@linear_options
@click.option(
    "--kappa",
    type=float,
    help="Bound on a row's norm, the constant 1 included; longer rows are clipped.  "
    "[default: the sample maximum, and no risk bounds]",
)
@click.option("--y-bound", type=float, metavar="B", help="Bound on |y|, needed for regression.")
@click.option(
    "--convention",
    type=click.Choice(["keep", "refit"]),
    default="keep",
    show_default=True,
    help="Divide a reduced task's loss by n0, or by n0 - 1.",
)
@click.option(
    "--search",
    type=click.Choice(["auto", "exhaustive", "heuristic"]),
    default="auto",
    show_default=True,
    help="auto tries every removal when that is cheap.",
)
@click.option("--refits", type=int, help="Budget of the search.  [default: 300; in a sweep 100]")
@click.option(
    "--sweep", metavar="NAME[=V,...]", help="Vary n0 or a weight, as n0 or beta=0.1,1,10."
)
@click.option("--mu", type=Numbers(), help="Compare with single tasks penalised by |w|^2 / mu.")
@click.option(
    "--delta", type=float, help="Failure probability in that comparison.  [default: 0.05]"
)
@shared.seed_option
@shared.jobs_option
@shared.scheduler_option
@shared.out_option
@shared.json_option
def command(
    source: Source,
    model: str,
    settings: dict[str, float] | None,
    sweep: str | None,
    out: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure a linear model's stability against the theorems.

    Without DATA it runs on the built-in digits. The exit status is 1 if a bound is violated.
    """
    from .._linear.models import build_model, has_two_classes
    from .run import stability
    from .sweep import stability_sweep

    tasks = source.load()
    linear = linear_arguments(options, tasks.names)
    given = {name: value for name, value in options.items() if value is not None}
    if sweep is not None:
        if given.keys() & {"mu", "delta"}:
            raise click.UsageError("--mu and --delta do not apply to a sweep")
        over, _, values = sweep.partition("=")
        given |= {"over": over.strip(), "values": Numbers().convert(values or None, None, None)}
    classes = "y_bound" not in given and has_two_classes(tasks)
    estimator = build_model(model, settings or {}, classes=classes, **linear)
    result = (stability if sweep is None else stability_sweep)(tasks, estimator, **given)
    emit(result, out=out, as_json=as_json)
    if result.violated:
        click.get_current_context().exit(1)
