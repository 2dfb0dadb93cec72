"""What `reproduce` returns: one type for each kind of figure or table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from .._core.result import Result
from .._core.screen import Screen
from .._curve.result import CurveResult
from . import screen
from .compare_result import CompareResult
from .published import TRAINING_ERRORS
from .summary import PointOfS, Row

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from rich.console import RenderableType

    from .._core.hidden_lines import Hide

_NO_NUMBERS = "The published figure is a plot without a table, so no value of it is shown here."


@dataclass(frozen=True, kw_only=True)
class Shape:
    """A data set's line of Table 6.1. `published` holds the three numbers as printed."""

    dataset: str
    features: int
    tasks: int
    rows_per_task: float
    published: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class ReproduceShapesResult(Result):
    """Table 6.1."""

    study: ClassVar[str] = "reproduce-shapes"

    rows: tuple[Shape, ...]

    def to_frame(self) -> "pd.DataFrame":
        """A line for each data set."""
        import pandas as pd

        lines = []
        for row in self.rows:
            line: dict[str, Any] = {"dataset": row.dataset}
            for name, printed in row.published.items():
                line |= {name: getattr(row, name), f"published {name}": printed}
            lines.append(line)
        return pd.DataFrame(lines)

    def plot(self, ax: "Axes | None" = None, *, hide: "Hide" = ()) -> "Axes":
        """The mean size of a task beside the published one."""
        from .reproduce_figure import draw_shapes

        return draw_shapes(self.rows, ax, hide)

    def _first_screen(self) -> Screen:
        return screen.shapes_screen(self)

    def _files(self) -> dict[str, str]:
        from .._core.tables import latex_table

        return {"table6.1.tex": latex_table(self.to_frame())}


@dataclass(frozen=True, kw_only=True)
class PublishedRow(Row):
    """A row of a comparison with what the dissertation prints for it, where it prints anything.

    Attributes
    ----------
    published, difference : float or None
        The printed accuracy, and ours less that.
    published_worse : bool or None
        Whether it is marked as significantly worse than the dissertation's method.
    best_s, published_s : float or None
        The s with the highest mean test accuracy, here and as printed. This is how the
        dissertation defines its "optimal s"; `accuracy` does not use it.
    """

    dataset: str
    published: float | None
    difference: float | None
    published_worse: bool | None
    best_s: float | None
    published_s: float | None


@dataclass(frozen=True, kw_only=True)
class DatasetPoint(PointOfS):
    """A point of accuracy against s on one data set."""

    dataset: str


@dataclass(frozen=True, kw_only=True)
class ReproduceTableResult(CompareResult):
    """One of Tables 6.2-6.4. `sizes` runs through the tasks of all its data sets."""

    study: ClassVar[str] = "reproduce-table"
    _columns: ClassVar[tuple[str, ...]] = (
        *("dataset", "method", "accuracy", "std", "published", "difference"),
        *("p_value", "verdict", "s", "best_s", "published_s"),
    )

    rows: tuple[PublishedRow, ...]
    by_s: tuple[DatasetPoint, ...]

    def plot(self, ax: "Axes | None" = None, *, hide: "Hide" = ()) -> "Axes":
        """Our accuracies less the published ones."""
        from .reproduce_figure import draw_differences

        return draw_differences(self.rows, ax, hide)

    def _heading(self, row: Any) -> str:
        return row.dataset

    def _notes(self) -> tuple[str, ...]:
        optima = (
            f"s on {row.dataset}: {row.s:g} chosen, {row.best_s:g} best on the test rows, "
            f"{row.published_s:g} published."
            for row in self.rows
            if row.s is not None
        )
        return (*optima, *super()._notes())

    def _first_screen(self) -> Screen:
        return screen.table_screen(self)

    def _shown(self) -> "pd.DataFrame":
        narrow = self.to_frame().drop(columns=["p_value", "s", "best_s", "published_s"])
        return narrow.rename(columns={"verdict": "t-test"})


@dataclass(frozen=True, kw_only=True)
class ReproduceAccuracyFigureResult(CompareResult):
    """Figure 6.2, whose curves are `by_s`: single-kernel is panel (a) and group-norm panel (b)."""

    study: ClassVar[str] = "reproduce-accuracy-figure"
    _columns: ClassVar[tuple[str, ...]] = ("train", "method", "accuracy", "std", "s", "best_s")

    rows: tuple[PublishedRow, ...]
    by_s: tuple[DatasetPoint, ...]

    def plot(self, ax: "Axes | None" = None, *, hide: "Hide" = ()) -> "Axes":
        """Accuracy against s: both models on `ax`, or a panel for each on a new figure."""
        from .reproduce_figure import draw_accuracy_panels

        return draw_accuracy_panels(self.by_s, self.options["runs"], ax, hide)

    def _first_screen(self) -> Screen:
        return screen.compare_screen(self, _NO_NUMBERS)

    def _notes(self) -> tuple[str, ...]:
        errors = (
            f"Training error of single-kernel at train = 0.5 and s = {point.s:g}: "
            f"{point.training_error:.2f}%; the dissertation's text has {TRAINING_ERRORS[point.s]}%."
            for point in self.by_s
            if (point.method, point.train) == ("single-kernel", 0.5) and point.s in TRAINING_ERRORS
        )
        return (*super()._notes(), _NO_NUMBERS, *errors)


@dataclass(frozen=True, kw_only=True)
class ReproduceErcFigureResult(CurveResult):
    """Figure 6.1: the curve of panel (a), with that of panel (b) in `multiple_kernels`."""

    study: ClassVar[str] = "reproduce-erc-figure"

    multiple_kernels: CurveResult

    def to_frame(self) -> "pd.DataFrame":
        """A line for each panel and s."""
        import pandas as pd

        frames = {"a": super().to_frame(), "b": self.multiple_kernels.to_frame()}
        return pd.concat(frames, names=["panel"]).reset_index("panel").reset_index(drop=True)

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        show: str | Iterable[str] | None = None,
        hide: "Hide | None" = None,
        symbols: Mapping[str, str] | None = None,
    ) -> "Axes":
        """Panel (a) on `ax`, or both panels on a new figure."""
        from .reproduce_figure import draw_erc_panels

        if ax is None:
            return draw_erc_panels(self, show, hide, symbols)
        return super().plot(ax, show=show, hide=hide, symbols=symbols)

    def _files(self) -> dict[str, str]:
        return {"figure6.1.tex": f"{self.to_pgfplots()}\n{self.multiple_kernels.to_pgfplots()}"}

    def _first_screen(self) -> Screen:
        return screen.erc_screen(self, _NO_NUMBERS)

    def _details(self) -> "RenderableType":
        from rich.console import Group

        one, several = super()._details(), self.multiple_kernels._details()
        return Group("(a) One kernel", one, "\n(b) Nine kernels", several, "\n" + _NO_NUMBERS)
