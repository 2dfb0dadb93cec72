"""What `studies.compare` returns."""

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from .._core.result import Result
from .._core.screen import Screen
from .summary import LEVEL, REFERENCE, PointOfS, Row

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from rich.console import RenderableType

    from .._core.hidden_lines import Hide


@dataclasses.dataclass(frozen=True, kw_only=True)
class CompareResult(Result):
    """Measured test accuracies, in per cent.

    Attributes
    ----------
    sizes : tuple of int
        The rows of each task, before splitting.
    rows : tuple of Row
        For each training fraction and method, with every hyper-parameter chosen by validation.
    by_s : tuple of PointOfS
        Accuracy against s.
    """

    study: ClassVar[str] = "compare"
    _columns: ClassVar[tuple[str, ...]] = (
        "train",
        "method",
        "accuracy",
        "std",
        "p_value",
        "verdict",
        "s",
    )

    sizes: tuple[int, ...]
    rows: tuple[Row, ...]
    by_s: tuple[PointOfS, ...]

    def to_frame(self) -> "pd.DataFrame":
        """A line for each training fraction and method."""
        from .compare_tables import frame_of

        frame = frame_of(self.rows)[list(self._columns)]
        return frame if self.options["runs"] > 1 else frame.assign(std=float("nan"))

    def to_latex(self) -> str:
        """The table in the dissertation's layout, as a booktabs ``tabular``."""
        from .compare_tables import latex_accuracies

        columns: dict[str, list[Row]] = {}
        for row in self.rows:
            columns.setdefault(self._heading(row), []).append(row)
        return latex_accuracies(columns)

    def plot(self, ax: "Axes | None" = None, *, hide: "Hide" = ()) -> "Axes":
        """Accuracy by method. A new figure has accuracy against s beside it."""
        from .compare_figure import draw

        return draw(self.rows, self.by_s, ax, hide)

    def _heading(self, row: Any) -> str:
        """The column of the LaTeX table in which `row` stands."""
        return f"{100 * row.train:.10g}% training"

    def _shown(self) -> "pd.DataFrame":
        """The columns for a screen."""
        return self.to_frame()

    def _notes(self) -> tuple[str, ...]:
        return *accuracy_notes(self.rows, self.options["folds"]), *self._unconverged()

    def _unconverged(self) -> tuple[str, ...]:
        unconverged = sum(row.unconverged for row in self.rows)
        if not unconverged:
            return ()
        fits = sum(row.fits for row in self.rows)
        return (f"{unconverged:,} of {fits:,} fits stopped before they converged.",)

    def _first_screen(self) -> Screen:
        from .screen import compare_screen

        return compare_screen(self)

    def _details(self) -> "RenderableType":
        from .compare_tables import terminal_accuracies

        return terminal_accuracies(self._shown(), self.by_s, self._notes())

    def _repr_html_(self) -> str:
        from .compare_tables import html_accuracies

        return html_accuracies(self._shown(), self.by_s, self._notes())

    def _files(self) -> dict[str, str]:
        from .._core.tables import csv_table
        from .compare_tables import frame_of

        stem = self.options.get("name", self.study)
        files = {f"{stem}.tex": self.to_latex()}
        if self.by_s:
            files[f"{stem}-by-s.csv"] = csv_table(frame_of(self.by_s))
        return files


def accuracy_notes(rows: Sequence[Row], folds: int) -> tuple[str, ...]:
    """What the columns of a table of accuracies mean."""
    runs = len(rows[0].accuracies)
    splits = f"mean and spread of {runs} random splits" if runs > 1 else "one random split"
    notes = [
        f"Measured test accuracy in per cent, {splits}. Hyper-parameters are from {folds}-fold "
        "validation on the training rows, and s is the one that it chose most often."
    ]
    if any(row.p_value is not None for row in rows):
        notes.append(f"Better and worse: than {REFERENCE}, by a paired t-test at {LEVEL}.")
    return tuple(notes)
