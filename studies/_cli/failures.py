"""Whatever stops a command, as one line and an exit status that is never that of a false claim."""

import os
import shutil
import sys
import textwrap
import traceback
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress

import click

from .._core.terminal import COLUMNS, say, visible

BAD_INPUT, RUN_FAILED, INTERRUPTED = 2, 3, 130

_BAD_PATH = (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError)


def _explain(error: Exception, command: click.Command | None) -> tuple[int, str]:
    from numpy.linalg import LinAlgError

    if isinstance(error, (ValueError, *_BAD_PATH)) and not isinstance(error, LinAlgError):
        return BAD_INPUT, str(error)
    detail = " ".join(str(error).split())
    if isinstance(error, BrokenExecutor):
        return RUN_FAILED, f"a worker was killed, perhaps for lack of memory{_smaller(command)}"
    if isinstance(error, MemoryError):
        return RUN_FAILED, f"out of memory{detail and f' ({detail})'}{_smaller(command)}"
    if isinstance(error, OverflowError):
        return RUN_FAILED, f"a number grew too large to compute with: {detail}"
    if isinstance(error, OSError):
        return RUN_FAILED, detail
    return RUN_FAILED, (
        f"unexpected {type(error).__name__}{detail and f': {detail}'}. "
        "Set MTLBOUNDS_TRACEBACK=1 to see where"
    )


def _smaller(command: click.Command | None) -> str:
    """The ways to need less memory, of those that `command` has."""
    flags = {flag for option in (command.params if command else ()) for flag in option.opts}
    ways = {"--jobs": "--jobs 1", "--rows": "fewer rows (--rows N)"}
    advice = " or ".join(way for flag, way in ways.items() if flag in flags)
    return advice and f"; try {advice}"


def _fitted(message: str) -> str:
    """A terminal would cut an option or a path in two. A log keeps the message on one line."""
    if not (sys.stderr and sys.stderr.isatty()):
        return message
    columns = min(COLUMNS, shutil.get_terminal_size().columns)
    return "\n".join(
        textwrap.fill(line, columns, break_long_words=False, break_on_hyphens=False)
        for line in visible(message).splitlines()
    )


def _drop_unwritable_output() -> None:
    """Python would try to flush it again at exit, and then replace the status by 120."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                stream.close()


@contextmanager
def reported(ctx: click.Context) -> Iterator[None]:
    """Turn an exception into its line and status. `ctx.meta` holds the command, once known."""
    try:
        yield
    except click.exceptions.Exit:
        raise
    except click.ClickException as error:
        error.message = visible(error.message)  # type: ignore[misc]
        raise
    except (KeyboardInterrupt, click.Abort):
        status, line = INTERRUPTED, "Interrupted."
    except BrokenPipeError:  # the reader has had enough, as `head` does
        status, line = RUN_FAILED, ""
    except Exception as error:
        status, cause = _explain(error, ctx.meta.get("command"))
        line = _fitted(f"Error: {cause}")
        if os.environ.get("MTLBOUNDS_TRACEBACK"):
            line = traceback.format_exc() + line
    else:
        return
    if line:
        with suppress(OSError):
            say(line)
    _drop_unwritable_output()
    sys.exit(status)
