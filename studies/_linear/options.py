"""The options that only the linear models have."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_OPTIONS = (
    click.option(
        "--loss",
        metavar="NAME",
        help="Loss of a linear model: hinge, logistic, square, absolute, epsilon-insensitive or "
        "huber.  [default: hinge for classes, else square]",
    ),
    click.option(
        "--omega",
        type=_FILE,
        help="File with the matrix of task covariances, for --model covariance.",
    ),
    click.option(
        "--adjacency",
        type=_FILE,
        help="File with the edge weights between tasks, for --model graph.",
    ),
    click.option(
        "--intercept/--no-intercept",
        "fit_intercept",
        default=None,
        help="Append the constant feature 1 to the rows of a linear model.  [default: yes]",
    ),
)


def linear_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give `command` the loss, the intercept and the matrices of a linear model."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def linear_arguments(options: dict[str, Any], task_names: Sequence[object] = ()) -> dict[str, Any]:
    """Take those options out of `options`; the ones given, as keywords of ``build_model``."""
    from .._data.readers.matrix_file import read_matrix

    taken = {name: options.pop(name) for name in ("loss", "omega", "adjacency", "fit_intercept")}
    return {
        name: read_matrix(value, task_names) if isinstance(value, Path) else value
        for name, value in taken.items()
        if value is not None
    }
