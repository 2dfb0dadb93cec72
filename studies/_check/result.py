"""What `studies.check` returns."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, ClassVar

from .._core.result import Result
from .._core.screen import Screen
from .rising import RisingInS, sentences
from .verdict import Property

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from rich.console import RenderableType

    from .._core.hidden_lines import Hide


@dataclass(frozen=True, kw_only=True)
class CheckPoint:
    """The ERC at one exponent, among its bounds.

    Attributes
    ----------
    s, p : float or None
        The exponent of Li's class, or that of another.
    limits : (float, float)
        Confidence limits, which hold together at the result's `level`.
    lower_bound, best_proved : float
        The best proved lower and upper bound.
    first_draws : tuple of float
        The terms of the first draws, which are the same signs at every point.
    bracket : float
        As in `CurvePoint`. The limits and the bounds allow for it.
    """

    s: float | None
    p: float | None = None
    erc: float
    limits: tuple[float, float]
    lower_bound: float
    best_proved: float
    first_draws: tuple[float, ...]
    bracket: float = 0.0


@dataclass(frozen=True, kw_only=True)
class CheckResult(Result):
    """What `studies.check` returns.

    Attributes
    ----------
    sizes : tuple of int
    properties : tuple of Property
    level : float
        Chance alone makes some property fail with at most this probability.
    points : tuple of CheckPoint
    notes : tuple of str
    embedding, bracket_failure
        As in `CurvePoint`. With landmarks, single draws are those of the approximate kernel.
    rising_in_s : tuple of RisingInS
        One for each upper bound, if the class is Li's.
    """

    study: ClassVar[str] = "check"

    sizes: tuple[int, ...]
    properties: tuple[Property, ...]
    level: float
    points: tuple[CheckPoint, ...]
    notes: tuple[str, ...]
    embedding: str | None = None
    bracket_failure: float = 0.0
    rising_in_s: tuple[RisingInS, ...] = ()

    @property
    def holds(self) -> bool:
        """Whether every property holds."""
        return all(item.holds for item in self.properties)

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(map(asdict, self.properties))

    def plot(self, ax: "Axes | None" = None, *, hide: "Hide" = ()) -> "Axes":
        from .figure import draw

        return draw(self, ax, hide)

    def _failures(self) -> list[str]:
        return [
            f"{item.name} FAILS in {item.failures:,} of {item.comparisons:,} comparisons, "
            f"worst at {item.tightest}."
            for item in self.properties
            if not item.holds
        ]

    def _method(self) -> str:
        return (
            f"Made {sum(item.comparisons for item in self.properties):,} comparisons on "
            f"{self.options['draws']:,} shared draws. Bounds are set against confidence "
            f"limits: a failure by chance has probability at most {self.level:g}."
        )

    def _notes(self) -> tuple[str, ...]:
        return *self._failures(), self._method(), *sentences(self.rising_in_s), *self.notes

    def _first_screen(self) -> Screen:
        failed = [item for item in self.properties if not item.holds]
        rows = [
            (item.name, "NO", f"{item.failures:,} failures, the worst at {item.tightest}")
            for item in failed
        ]
        rows += [(item.name, "yes", item.statement) for item in self.properties if item.holds]
        answer = f"All {len(rows)} properties hold on these data. That is a test, and no proof."
        if failed:
            answer = f"The check FAILS for {len(failed)} of {len(rows)} properties."
        return Screen(
            answer=answer,
            header=("property", "holds", "what was tested"),
            rows=rows,
            notes=(self._method(), *self.notes),
            extras=list(sentences(self.rising_in_s)),
        )

    def _details(self) -> "RenderableType":
        from .._core.tables import terminal_table

        frame = self.to_frame()[["name", "holds", "statement"]]
        shown = frame.assign(holds=frame["holds"].map({True: "yes", False: "NO"}))
        return terminal_table(shown, notes=self._notes())
