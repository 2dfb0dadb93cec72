"""What every study returns.

The fields of a result are the keys of its JSON object, so they hold plain values only: numbers,
strings, None, tuples, dicts with string keys, and frozen dataclasses of these. Stored results must
open in every later release: a field may be added with a default, never renamed or removed.
"""

import dataclasses
import hashlib
import io
import json
import math
import platform
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from importlib import metadata
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from .screen import Screen

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from rich.console import RenderableType

    from .hidden_lines import Hide

FORMAT = 1


def program_version() -> str:
    """The installed version of mtlbounds."""
    return metadata.version("mtlbounds")


def library_versions() -> dict[str, str]:
    """The versions of Python and of the libraries that can change a number."""
    libraries = ("numpy", "scipy", "scikit-learn", "numba")
    return {"python": platform.python_version()} | {
        name: metadata.version(name) for name in libraries
    }


def hash_arrays(arrays: Iterable[ArrayLike]) -> str:
    """SHA-256 of the shapes and float64 values of some arrays."""
    digest = hashlib.sha256()
    for array in arrays:
        values = np.ascontiguousarray(array, dtype="<f8")
        digest.update(repr(values.shape).encode())
        digest.update(values.data)
    return digest.hexdigest()


def plain(value: Any) -> Any:
    """`value` in the types of strict JSON, with "inf", "-inf" and "nan" as strings."""
    if dataclasses.is_dataclass(value):
        stored = (f.name for f in dataclasses.fields(value) if f.metadata.get("stored", True))
        return {name: plain(getattr(value, name)) for name in stored}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value


@dataclasses.dataclass(frozen=True, kw_only=True)
class Result(ABC):
    """A study's outcome, with what it takes to make it again.

    Attributes
    ----------
    options : dict
        The options of the study.
    seed : int or None
        The seed, if the study draws at random.
    data_hash : str or None
        SHA-256 of the data, if the study has any.
    version : str
        The version of mtlbounds that made the result.
    """

    study: ClassVar[str]

    options: dict[str, Any]
    seed: int | None = None
    data_hash: str | None = None
    version: str = dataclasses.field(default_factory=program_version)

    @abstractmethod
    def to_frame(self) -> "pd.DataFrame":
        """The result as a table."""

    @abstractmethod
    def plot(self, ax: "Axes | None" = None, *, hide: "Hide" = ()) -> "Axes":
        """Draw on `ax`, or on a new figure of a column's width, and return the main axes.

        `hide` leaves out the lines, bars or rows whose labels start with these words. The figure
        of `ax` keeps its width, and grows in height only if the text would not fit otherwise.
        """

    def to_json(self) -> str:
        """The result as one JSON object, which `studies.load_result` opens again."""
        document = {"format": FORMAT, "study": self.study, **plain(self)}
        return json.dumps(document, indent=1, allow_nan=False)

    def _contradictions(self) -> list[str]:
        """Where the result's numbers disagree with each other, as after an edit by hand."""
        return []

    def _notes(self) -> tuple[str, ...]:
        """Sentences that belong under the table."""
        return ()

    def _files(self) -> Mapping[str, str | bytes]:
        """Files for the output folder besides JSON and CSV, by name."""
        return {}

    @abstractmethod
    def _first_screen(self) -> Screen:
        """The answer, one table, and the notes without which a number would mislead."""

    def _details(self) -> "RenderableType":
        """All tables and notes."""
        from .tables import terminal_table

        return terminal_table(self.to_frame(), notes=self._notes())

    def to_text(self, *, verbose: bool = False) -> str:
        """The first screen, which ``print`` shows; or with `verbose`, all tables and notes."""
        if not verbose:
            return self._first_screen().text()
        from .console import ResultConsole

        text = io.StringIO()
        console = ResultConsole(file=text, width=120, color_system=None, force_jupyter=False)
        console.print(self._details())
        return "\n".join(line.rstrip() for line in text.getvalue().splitlines())

    def __str__(self) -> str:
        return self.to_text()

    def __rich__(self) -> "RenderableType":
        from rich.text import Text

        return Text(self.to_text())

    def _repr_html_(self) -> str:
        from .tables import html_table

        return html_table(self.to_frame(), notes=self._notes())
