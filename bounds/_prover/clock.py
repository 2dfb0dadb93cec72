"""The time limit. Every loop of the prover calls `tick`, and no step between two calls is long."""

import contextlib
import contextvars
import math
import time
from collections.abc import Iterator

_DEADLINE = contextvars.ContextVar("deadline", default=math.inf)


class OutOfTime(Exception):
    """The time limit has passed."""


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Within the block, `tick` raises after this time, or at an earlier limit around it."""
    token = _DEADLINE.set(min(_DEADLINE.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def tick() -> None:
    """Raise `OutOfTime` if the limit has passed."""
    if time.monotonic() > _DEADLINE.get():
        raise OutOfTime
