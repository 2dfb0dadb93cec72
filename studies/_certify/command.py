"""``mtlbounds certify``."""

import dataclasses
import os
import shlex
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .._complexity.kernel_options import kernel_option
from .._core import options as shared
from .._core.help import StudyCommand
from .._core.options import Numbers, Settings, input_paths
from .._data.options import Source, data_options
from .._linear.options import linear_arguments, linear_options
from . import protocols, risks, tuners
from .proofs.families import NAMES

if TYPE_CHECKING:
    from .report.result import CertifyResult

_GROUPS = {
    "What to certify": "--risk --y-range --y-bound --delta --per-task --against --new-tasks",
    "Predictions made elsewhere": "--predictions --positive",
    "The model": "--model --set --tune --grid --kernel --loss --intercept --omega --adjacency",
    "The proofs": "--protocol --methods --holdout --set-aside --kappa --draws",
    "What you declare": "--independent-rows --fixed-class-counts --choices",
}

_WITHOUT_EFFECT = ("--out", "--save-model", "--jobs", "--scheduler")


class _Recorded(StudyCommand):
    """Keeps the words that decide the result, for the report to quote."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = [
            word
            for before, word in zip(["", *args], args, strict=False)
            if before not in _WITHOUT_EFFECT
            and word.partition("=")[0] not in (*_WITHOUT_EFFECT, "--json", "--verbose")
        ]
        remaining = super().parse_args(ctx, args)
        paths = input_paths(ctx)
        words = [_without_folders(word, paths) for word in words]
        ctx.meta["command line"] = shlex.join(["mtlbounds", "certify", *words])
        return remaining


def _without_folders(word: str, paths: list[Path]) -> str:
    """`word`, with a file's name in place of its path, also in the form --option=path."""
    option, equals, value = word.partition("=") if word.startswith("--") else ("", "", word)
    if not value or Path(value) not in paths:
        return word
    return option + equals + Path(os.path.abspath(value)).name  # noqa: PTH100 (links stay)


def _grid(ctx: click.Context, param: click.Parameter, axes: tuple[str, ...]) -> dict[str, Any]:
    grid: dict[str, Any] = {}
    for axis in axes:
        name, equals, values = (part.strip() for part in axis.partition("="))
        if not equals or name in grid:
            raise click.BadParameter(f"{axis!r} must be a new name with its values, as C=1,10")
        textual = name in ("kernel", "kernels")
        grid[name] = values.split(",") if textual else Numbers().convert(values, param, ctx)
    return grid


@click.command("certify", cls=_Recorded, groups=_GROUPS)
@data_options
@click.option(
    "--risk",
    type=click.Choice(risks.NAMES),
    help="What to bound; for auc it is 1 - AUC.  [default: error, or mse]",
)
@click.option(
    "--y-range",
    type=Numbers(),
    metavar="LO,HI",
    help="The lowest and the highest possible label. A regression needs them.",
)
@click.option(
    "--protocol",
    type=click.Choice(protocols.NAMES),
    default="holdout",
    show_default=True,
    help="holdout keeps rows back to score the model. Every row can train with pick-to-learn "
    "(classifiers) or progressive (regression).",
)
@click.option(
    "--tune",
    type=click.Choice(tuners.NAMES),
    help="Tune the model for accuracy, or for the least Rademacher or stability bound.  "
    "[default: accuracy, if no model or setting is named]",
)
@click.option("--per-task", is_flag=True, help="Also bound the risk of each single task.")
@click.option(
    "--against",
    metavar="RIVAL",
    help="Also bound the gain over 'independent' or 'constant'; with --predictions, over a column.",
)
@click.option(
    "--new-tasks",
    type=float,
    metavar="SHARE",
    help="Keep this share of the tasks out, and bound the risk on a new task.",
)
@click.option(
    "--predictions",
    metavar="COL,...",
    help="Train nothing: a model's predictions on rows that it never saw; a column for each label.",
)
@click.option(
    "--positive",
    metavar="LABEL",
    help="The class that a high score in --predictions stands for.",
)
@click.option(
    "--model",
    metavar="NAME",
    help="The model: svm, ridge, a method of compare, or a linear model of stability.  "
    "[default: chosen for accuracy; untuned svm with C=10, or for regression trace]",
)
@click.option("--set", "settings", type=Settings(), help="The model's settings, as C=10,s=2.")
@kernel_option
@linear_options
@click.option(
    "--grid",
    metavar="NAME=V,...",
    multiple=True,
    callback=_grid,
    help="Settings to choose from, as C=1,10 or kernel=gaussian:4,linear. Repeatable. The bounds "
    "allow for the choice.",
)
@click.option(
    "--choices",
    type=int,
    default=1,
    help="Number of runs on these data among which you will choose. The bounds allow for it.",
)
@click.option(
    "--delta",
    type=float,
    default=0.05,
    show_default=True,
    help="Probability that any guarantee of the report is false.",
)
@click.option(
    "--holdout",
    type=float,
    default=0.3,
    show_default=True,
    help="Share of the rows that is held out to score the model.",
)
@click.option(
    "--methods",
    metavar="NAME,...",
    help=f"Bounds to compute, of {', '.join(NAMES)}.  [default: all]",
)
@click.option("--kappa", type=float, help="Bound on a row's norm, the constant 1 included.")
@click.option("--y-bound", type=float, metavar="B", help="The same as --y-range -B,B.")
@click.option(
    "--set-aside",
    type=float,
    default=0.1,
    show_default=True,
    help="Share of the rows that is used only to choose the scales, the kernel's width and kappa.",
)
@click.option(
    "--fixed-class-counts",
    is_flag=True,
    help="Declare that the number of rows in each class was fixed, and not drawn at random.",
)
@click.option(
    "--independent-rows",
    is_flag=True,
    help="Declare that each row is an independent draw, even if the data suggest otherwise.",
)
@click.option(
    "--draws",
    type=int,
    default=10_000,
    show_default=True,
    help="Random sign vectors for the Rademacher bound; 0 takes a formula instead.",
)
@shared.seed_option
@shared.jobs_option
@shared.scheduler_option
@shared.out_option
@click.option(
    "--save-model",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write the certified model, also if it holds rows of the data. Only you can read it.",
)
@shared.json_option
@shared.verbose_option
def command(
    source: Source, out: Path | None, save_model: Path | None, as_json: bool, **options: Any
) -> None:
    """Train a model and write its generalization report.

    Without DATA it runs on the built-in digits. With --out it writes HTML and LaTeX too, and the
    certified model if that holds no rows of the data.
    """
    from .report.model_file import check_model_file, emit_with_model
    from .rows.sampling import DoubtWarning

    if not as_json:
        warnings.simplefilter("ignore", DoubtWarning)  # the report prints it under the verdict
    context = click.get_current_context()
    column = options.pop("predictions")
    if save_model is not None:
        if column is not None:
            raise click.UsageError(
                "with --predictions nothing is trained, so --save-model does not apply"
            )
        check_model_file(save_model, out)
    # Only the hold-out protocol sets rows aside. The others fit their centres on their first rows,
    # of which there may be few.
    set_aside = options["set_aside"] if options["protocol"] == "holdout" else 0.0
    if column is None:
        result = _trained(source, **options)
    else:
        result = _predicted(context, source, column, options)
    result = dataclasses.replace(result, command=context.meta["command line"])
    emit_with_model(result, file=save_model, out=out, as_json=as_json, set_aside=set_aside)


def _trained(
    source: Source,
    model: str | None,
    settings: dict[str, float] | None,
    kernels: tuple[str, ...],
    **options: Any,
) -> "CertifyResult":
    from .call import Call
    from .learners.choice import named_model
    from .run import certify

    cuts = any(source.options.get(name) for name in ("per_class", "balance", "rows"))
    tasks = source.load(scale=False, deal=cuts)
    linear = linear_arguments(options, tasks.names)
    estimator = None
    if model is not None or settings or kernels or linear:
        call = Call(**options)
        estimator = named_model(
            tasks,
            model,
            settings,
            kernels=kernels,
            asked_for=call.asked_for,
            tune=call.tune,
            **linear,
        )
    scale = source.options.get("scale")
    if scale is None and kernels == () and getattr(estimator, "kernels", None):
        scale = "auto"  # no width was named, so nothing refers to the units of the columns
    return certify(tasks, estimator, scale=scale, **options)


def _predicted(
    context: click.Context, source: Source, column: str, options: dict[str, Any]
) -> "CertifyResult":
    from .call import Call
    from .pretrained.predictions_file import certify_file

    # The plan refuses the options of training. Those that name a model are the command's own.
    of_the_call = {field.name for field in dataclasses.fields(Call)}
    for option in context.command.params:
        name = str(option.name)
        given = context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE
        if given and name in options and name not in of_the_call:
            raise click.UsageError(
                f"with --predictions nothing is trained, so {option.opts[0]} does not apply"
            )
    chosen = {name: value for name, value in options.items() if name in of_the_call}
    chosen.update(predictions=column, seed=source.seed, grid=options["grid"] or None)
    return certify_file(source, Call(**chosen))
