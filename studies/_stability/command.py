"""``mtlbounds stability``."""

from pathlib import Path
from typing import Any

import click

from .._complexity.kernel_options import kernel_option
from .._core import options as shared
from .._core.help import StudyCommand
from .._core.options import Numbers, Settings, emit
from .._data.options import Source, data_options
from .._linear.options import linear_arguments, linear_options

_GROUPS = {
    "The model": "--model --set --kernel --loss --intercept --omega --adjacency",
    "The domain": "--kappa --y-bound",
    "The search": "--convention --search --refits --sweep",
    "Against single tasks": "--single-task --mu --delta",
}


@click.command("stability", cls=StudyCommand, groups=_GROUPS)
@data_options
@click.option(
    "--model",
    metavar="NAME",
    default="trace",
    show_default=True,
    help="The model: covariance, mean, graph, learned, trace, squared-trace, low-rank-sparse, l21, "
    "dirty, low-rank-group-sparse or robust; or a kernel model of certify, such as svm or "
    "ridge.",
)
@click.option(
    "--set", "settings", type=Settings(), help="The model's settings, as alpha=0.1,beta=1."
)
@kernel_option
@linear_options
@click.option(
    "--kappa",
    type=float,
    help="Bound on a row's norm, the constant 1 included; longer rows are clipped.  "
    "[default: the sample maximum]",
)
@click.option(
    "--y-bound",
    type=float,
    metavar="B",
    help="Largest absolute value of a label. A regression needs it.",
)
@click.option(
    "--convention",
    type=click.Choice(["keep", "refit", "replace"]),
    default="keep",
    help="keep removes a row and still divides the loss by n0, refit divides by n0 - 1, and "
    "replace changes the row's label.  [default: keep, or for a kernel model refit]",
)
@click.option(
    "--search",
    type=click.Choice(["auto", "exhaustive", "heuristic"]),
    default="auto",
    show_default=True,
    help="Try every removal, or search among them; auto tries all when that is cheap.",
)
@click.option(
    "--refits", type=int, help="Most fits that the search may make.  [default: 300; in a sweep 100]"
)
@click.option(
    "--sweep",
    metavar="NAME[=V,...]",
    help="Vary the rows per task (n0) or a weight of the penalty (beta=0.1,1,10).",
)
@click.option(
    "--single-task",
    is_flag=True,
    default=None,
    help="Compare the risk bounds with those of single-task learners. It needs --kappa.",
)
@click.option("--mu", type=Numbers(), help="Compare with single tasks penalised by |w|^2 / mu.")
@click.option(
    "--delta",
    type=float,
    help="Failure probability of the risk bounds of --single-task.  [default: 0.05]",
)
@shared.seed_option
@shared.jobs_option
@shared.scheduler_option
@shared.out_option
@shared.json_option
@shared.verbose_option
def command(
    source: Source,
    model: str,
    settings: dict[str, float] | None,
    kernels: tuple[str, ...],
    sweep: str | None,
    out: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure a model's stability; for a linear model, test the theorems on it.

    Without DATA it runs on the built-in digits. The exit status is 1 if a bound is violated.
    """
    from .._certify.learners.choice import named_model
    from .._linear.models import build_model, has_two_classes, penalty_type
    from .run import stability
    from .sweep import stability_sweep

    tasks = source.load()
    linear = linear_arguments(options, tasks.names)
    given = {name: value for name, value in options.items() if value is not None}
    context = click.get_current_context()
    if context.get_parameter_source("convention") is click.core.ParameterSource.DEFAULT:
        del given["convention"]  # the study chooses it by the model
    if sweep is not None:
        if given.keys() & {"single_task", "mu", "delta"}:
            raise click.UsageError("--single-task, --mu and --delta do not apply to a sweep")
        over, _, values = sweep.partition("=")
        given |= {"over": over.strip(), "values": Numbers().convert(values or None, None, None)}
    elif "delta" in given and not given.keys() & {"single_task", "mu"}:
        raise click.UsageError("--delta is for the risk bounds: add --single-task and --kappa")
    classes = "y_bound" not in given and has_two_classes(tasks)
    if penalty_type(model) is None:
        if sweep is None:
            given["loss"] = linear.pop("loss", None)
        estimator = named_model(tasks, model, settings, kernels=kernels, **linear)
    elif kernels:
        raise click.UsageError(f"--kernel does not apply to the linear model {model}")
    else:
        estimator = build_model(model, settings or {}, classes=classes, **linear)
    result = (stability if sweep is None else stability_sweep)(tasks, estimator, **given)
    emit(result, out=out, as_json=as_json)
    if result.violated:
        context.exit(1)
