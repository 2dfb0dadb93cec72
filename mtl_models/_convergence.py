"""The warning of a fit that did not converge, and how one thread does without it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sklearn.exceptions import ConvergenceWarning

_rough: ContextVar[bool] = ContextVar("rough_fits", default=False)


@contextmanager
def rough_fits() -> Iterator[None]:
    """In this block and this thread, our fits do not warn if they stop early.

    ``warnings.catch_warnings`` would change the filters of every thread.
    """
    token = _rough.set(True)
    try:
        yield
    finally:
        _rough.reset(token)


def warn_unconverged(message: str, *, stacklevel: int) -> None:
    """Warn, unless within `rough_fits`. `stacklevel` counts from the caller."""
    if not _rough.get():
        warnings.warn(message, ConvergenceWarning, stacklevel=stacklevel + 1)
