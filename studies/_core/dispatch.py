"""Handing items to the joblib backend in force."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from joblib import Parallel, delayed

from .progress import unshown


class _CancelledError(Exception):
    """Ends joblib's generator of results."""


@contextmanager
def dispatch(
    call: Callable[[Any, Any], Any], work: Any, items: Sequence[Any]
) -> Iterator[Iterator[tuple[int, Any]]]:
    """Pairs of a position and ``call(work, item)`` as they finish. Leaving cancels the rest."""
    finished = Parallel(return_as="generator_unordered", max_nbytes=None)(
        delayed(_numbered)(call, work, position, item) for position, item in enumerate(items)
    )
    try:
        yield finished
    finally:
        # On close(), joblib would advise a user who pressed Ctrl-C to ask for less work.
        with suppress(_CancelledError):
            finished.throw(_CancelledError())


def _numbered(
    call: Callable[[Any, Any], Any], work: Any, position: int, item: Any
) -> tuple[int, Any]:
    with unshown():
        return position, call(work, item)
