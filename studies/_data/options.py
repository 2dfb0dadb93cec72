"""The DATA argument and the data options, which reach a command as one `Source`."""

import dataclasses
import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .._core.options import tell

if TYPE_CHECKING:
    from . import Tasks

_OPTIONS: dict[str, dict[str, Any]] = {
    "--task": {"metavar": "COL", "help": "Column (name, or position from 1) or variable of tasks."},
    "--label": {
        "metavar": "COL",
        "help": "Column or variable of labels; several make a task each.",
    },
    "--group": {
        "metavar": "COL",
        "help": "Column of people, sites or other groups. A group's rows are one unit, and never "
        "split.",
    },
    "--drop": {"metavar": "COL,...", "help": "Columns that are not features."},
    "--features": {"metavar": "COL,...", "help": "Columns or variable of features."},
    "--categorical": {
        "metavar": "COL,...",
        "help": "Read these columns as categories, exactly as they are spelt.",
    },
    "--skip-unlabelled": {"is_flag": True, "help": "Leave out rows whose label is missing."},
    "--axes": {"metavar": "A,B,C", "help": "Axes of a 3-D array, as features,rows,classes."},
    "--pairs": {"metavar": "A/B,...", "help": "One-against-one tasks of these classes, or 'all'."},
    "--per-class": {"type": int, "metavar": "N", "help": "Keep N rows of each class."},
    "--balance": {"is_flag": True, "help": "Cut each task's classes to the size of its smallest."},
    "--rows": {"type": int, "metavar": "N", "help": "Keep N rows of each task."},
    "--pick": {
        "type": click.Choice(["first", "random"]),
        "help": "Which rows --per-class, --balance and --rows keep.  [default: random]",
    },
    "--scale": {"is_flag": True, "help": "Scale each feature to [0, 1]."},
    "--join": {"is_flag": True, "help": "Read several files or sheets as one table."},
    "--format": {
        "metavar": "KIND",
        "help": "Format of DATA: text, xlsx, parquet, arff, libsvm, npz or mat.",
    },
    "--sheet": {"metavar": "NAME,...", "help": "Sheets of a workbook to read."},
    "--header/--no-header": {
        "help": "Whether the table has a header, where that cannot be detected."
    },
    "--skip": {
        "type": int,
        "metavar": "N",
        "help": "Number of lines above the table, where that cannot be detected.",
    },
    "--separator": {"metavar": "CHAR", "help": "Character between fields, 'tab' or 'space'."},
    "--decimal": {"metavar": "MARK", "help": "Decimal mark, '.' or ','."},
    "--encoding": {"metavar": "NAME", "help": "Encoding of text.  [default: utf-8-sig]"},
}


@dataclasses.dataclass(frozen=True)
class Source:
    """The data that the user named, not yet read.

    Attributes
    ----------
    path : Path, tuple of Path, or None
        A file or folder, several files, or None for the built-in digits.
    options : dict
        The data options that were given, as keywords of `studies.load_tasks`.
    seed : int
        The command's seed, which also picks the rows.
    """

    path: Path | tuple[Path, ...] | None
    options: dict[str, Any]
    seed: int = 0

    def load(self, **overrides: Any) -> "Tasks":
        """Read the tasks, and say on standard error what was read."""
        from . import load_tasks

        tasks = load_tasks(self.path, seed=self.seed, **(self.options | overrides))
        tell(f"Read {tasks.describe()}")
        return tasks


def data_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give `command` DATA and the data options, as its one argument ``source``."""

    @functools.wraps(command)
    def with_source(*args: Any, data: tuple[Path, ...], **arguments: Any) -> Any:
        keywords = (flag.partition("/")[0][2:].replace("-", "_") for flag in _OPTIONS)
        values = {keyword: arguments.pop(keyword) for keyword in keywords}
        given = {keyword: value for keyword, value in values.items() if value is not None}
        path = data[0] if len(data) == 1 else data or None
        source = Source(path, given, arguments.get("seed") or 0)
        return command(*args, source=source, **arguments)

    for flag, settings in reversed(_OPTIONS.items()):
        click.option(flag, default=None, **settings)(with_source)
    return click.argument("data", nargs=-1, type=click.Path(path_type=Path))(with_source)
