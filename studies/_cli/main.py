"""The ``mtlbounds`` command and its exit status.

The status is 0 on success, 1 when a tested claim is false, 2 on bad input, 3 when the run itself
failed, and 130 after Ctrl-C.
"""

import atexit
import gc
import importlib
import os
import warnings
from pathlib import Path
from typing import Any

import click

from .._core.options import tell
from .._core.terminal import COLUMNS
from .failures import reported
from .interrupt import prompt_interrupt

# A study's folder has its command in command.py, or several in NAME_command.py.
_COMMANDS = {
    path.stem.rpartition("_")[0] or path.parent.name[1:]: f"studies.{path.parent.name}.{path.stem}"
    for path in Path(__file__).parents[1].glob("_*/*command.py")
}
# --help goes from formulas to models, and lists any other command after these.
_FIRST = ("curve", "check", "formula", "prove", "audit", "falsify", "stability", "certify")


def _show_warning(message: Warning | str, *where: Any, **stream: Any) -> None:
    tell(f"Warning: {message}")


class _Commands(click.Group):
    """Each command is the function ``command`` of its module, imported when it is needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_FIRST, *sorted(_COMMANDS.keys() - set(_FIRST))]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        ctx.meta["command"] = importlib.import_module(_COMMANDS[cmd_name]).command
        return ctx.meta["command"]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with reported(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        # Commands only draw into files. Matplotlib fails to import if this names a backend that it
        # lacks, such as the one that Jupyter exports from another environment.
        os.environ["MPLBACKEND"] = "agg"
        # This is the program's main thread, and its workers end within the block.
        with reported(ctx), prompt_interrupt(), warnings.catch_warnings():
            warnings.showwarning = _show_warning
            return super().invoke(ctx)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": COLUMNS},
)
@click.version_option(package_name="mtlbounds")
def main() -> None:
    """Generalization bounds for multi-task learning, with every number's status."""
    # At exit Python would search all the libraries' objects for cycles, for up to half a second.
    atexit.register(gc.freeze)
