"""What all readers share: the options, and errors that name the file."""

import contextlib
import dataclasses
import os
from collections.abc import Iterator
from pathlib import Path

from rademacher.checks import check_count

from .._core.errors import InputError
from .limits import check_bytes
from .names import Names

DEFAULT_ENCODING = "utf-8-sig"
_FOR_ALL = ("drop", "features", "skip_unlabelled")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `load_tasks` that say how to read."""

    task: Names = None
    label: Names = None
    group: Names = None
    drop: Names = None
    features: Names = None
    categorical: Names = None
    skip_unlabelled: bool = False
    axes: Names = None
    join: bool = False
    format: str | None = None
    sheet: Names = None
    header: bool | None = None
    skip: int | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str = DEFAULT_ENCODING

    def __post_init__(self) -> None:
        if self.skip is not None:
            check_count("--skip", self.skip, least=0)
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal must be '.' or ',', not {self.decimal!r}")
        if not isinstance(self.header, bool | None):
            raise InputError(f"header must be True or False, not {self.header!r}; see also skip")

    def check_apply(self, source: str, *known: str) -> None:
        """Refuse an option that would have no effect; those of `_FOR_ALL` always apply."""
        for field in dataclasses.fields(self):
            unknown = field.name not in (*known, *_FOR_ALL)
            if unknown and getattr(self, field.name) != field.default:
                raise InputError(f"--{field.name} does not apply to {source}")


@contextlib.contextmanager
def within(place: object) -> Iterator[None]:
    """Put `place`, unless it is None, before the message of any input error."""
    try:
        yield
    except InputError as error:
        if place is None:
            raise
        raise InputError(f"{place}: {error}") from error


@contextlib.contextmanager
def parsed_as(kind: str) -> Iterator[None]:
    """Make an input error of whatever a library raises; on a damaged file that can be anything."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"cannot be read as {kind}: {str(error)[:300]}") from error


def check_file(path: Path, limit: int) -> None:
    """Refuse a file that is missing, unreadable or larger than `limit` bytes."""
    if "\0" in str(path) or not os.access(path, os.F_OK):
        raise InputError("there is no such file")
    if not os.access(path, os.R_OK):
        raise InputError("there is no permission to read it")
    check_bytes(path.stat().st_size, limit)
