"""Option types and run options that the commands share, and the output of a result.

This module and the commands import nothing heavy at the top, which keeps ``--help`` quick.
"""

import functools
import math
import shutil
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .screen import RESULT_LINES, wrapped
from .terminal import COLUMNS, LINES, say, visible

if TYPE_CHECKING:
    from .result import Result


def _number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if math.isnan(value):
        raise click.BadParameter(f"{text.strip()!r} is not a number")
    return value


class Numbers(click.ParamType):
    """Numbers between commas, as ``1,1.5,inf``."""

    name = "numbers"

    def convert(self, value: Any, param: Any, ctx: Any) -> tuple[float, ...]:
        return tuple(map(_number, value.split(","))) if isinstance(value, str) else value


class Settings(click.ParamType):
    """Named numbers between commas, as ``C=10,s=2``."""

    name = "name=value,..."

    def convert(self, value: Any, param: Any, ctx: Any) -> dict[str, float]:
        if not isinstance(value, str):
            return value
        settings: dict[str, float] = {}
        for item in filter(str.strip, value.split(",")):
            name, equals, number = (part.strip() for part in item.partition("="))
            if not name or not equals:
                self.fail(f"{item!r} is not of the form name=value")
            if name in settings:
                self.fail(f"{name} is given twice")
            settings[name] = _number(number)
        return settings


seed_option = click.option(
    "--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Random seed."
)
jobs_option = click.option(
    "--jobs", type=int, metavar="N", help="Local cores to use.  [default: all]"
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address."
)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object and nothing else."
)


def _remember_verbose(context: click.Context, option: click.Parameter, verbose: bool) -> None:
    context.meta["verbose"] = verbose


verbose_option = click.option(
    "--verbose",
    is_flag=True,
    expose_value=False,
    callback=_remember_verbose,
    help="Print all tables and notes, and not only the first screen.",
)


def tell(message: str) -> None:
    """Say `message` on standard error, and leave that much less of the screen to the result."""
    lines = wrapped(visible(message), _prose_columns())
    say("\n".join(lines))
    if context := click.get_current_context(silent=True):
        context.meta["lines told"] = context.meta.get("lines told", 0) + len(lines)


def _prose_columns() -> int:
    """A narrow terminal gets shorter lines. A pipe or a file gets the same text everywhere."""
    if not sys.stdout.isatty():
        return COLUMNS
    return min(COLUMNS, shutil.get_terminal_size((COLUMNS, LINES)).columns)


def out_option(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give `command` the option ``--out``, whose folder is checked before the command runs."""

    @functools.wraps(command)
    def checked(*args: Any, out: Path | None, **arguments: Any) -> Any:
        if out is not None:
            _check_folder(out, click.get_current_context())
        return command(*args, out=out, **arguments)

    return click.option(
        "--out",
        type=click.Path(path_type=Path),
        metavar="DIR",
        help="Folder for figures, tables and reports.",
    )(checked)


def input_paths(context: click.Context) -> list[Path]:
    """The files and folders that a command was given to read."""
    values: list[Any] = []
    for name, value in context.params.items():
        if name not in ("out", "save_model"):
            values += value if isinstance(value, tuple) else [value]
    return [value for value in values if isinstance(value, Path)]


def _check_folder(out: Path, context: click.Context) -> None:
    from .errors import InputError
    from .report_files import planned_files
    from .report_folder import check_report, is_same_file

    if any(is_same_file(out, path) for path in context.params.get("data", ()) if path.is_dir()):
        raise InputError(
            f"{out} is the folder of the data, so the next run would read the report's tables as "
            "tasks. Give --out another folder"
        )
    report, names = planned_files(str(context.info_name), context.params)
    check_report(out, report, names, inputs=input_paths(context))


def emit(result: "Result", *, out: Path | None, as_json: bool, stem: str | None = None) -> None:
    """Write the files of `result` if there is a folder, and then print it on standard output.

    If one of the two fails, the other still holds the result.
    """
    try:
        if out is not None:
            write_report(result, out, stem=stem)
    finally:
        print_result(result, as_json=as_json)


def write_report(
    result: "Result",
    out: Path,
    *,
    stem: str | None = None,
    private: Mapping[str, bytes] | None = None,
) -> None:
    """Replace the report in `out`. `private` are further files, which only their owner can read."""
    import matplotlib

    from .progress import progress
    from .report_files import rendered_files
    from .report_folder import replace_report

    matplotlib.use("agg")
    report = stem or result.study
    private = private or {}
    with progress("Writing files"):
        files = {**rendered_files(result, report), **private}
        replace_report(out, report, files, private=private.keys())
    message = f"Wrote {', '.join(files)} in {out}"
    meta = click.get_current_context().meta
    if len(message) > COLUMNS and not meta.get("verbose"):
        main = next((name for name in files if name.endswith(".html")), f"{report}.json")
        message = f"Wrote {main} and {len(files) - 1} more files in {out}"
    tell(message)


def print_result(result: "Result", *, as_json: bool) -> None:
    """Print `result` on standard output."""
    if as_json:
        click.echo(result.to_json())
        return
    meta = click.get_current_context().meta
    if not meta.get("verbose"):
        screen = result._first_screen()
        lines = min(RESULT_LINES, LINES - meta.get("lines told", 0))
        encoding = sys.stdout.encoding or "utf-8"  # a StringIO has none
        click.echo(screen.text(lines=lines, columns=_prose_columns(), encoding=encoding))
        return
    from .console import ResultConsole

    console = ResultConsole(highlight=False)
    if not console.is_terminal:
        console.width = 160
    console.print(result._details())
