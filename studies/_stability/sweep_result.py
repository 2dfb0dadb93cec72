"""What `studies.stability_sweep` returns."""

import dataclasses
from typing import TYPE_CHECKING, ClassVar

from .._core.screen import Screen
from . import text
from .outcome import Check, StabilityOutcome, Witness

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from .._core.hidden_lines import Hide


@dataclasses.dataclass(frozen=True)
class SweepPoint:
    """The coefficients at one value, as in `StabilityResult`.

    In a sweep over n0, the witness's `removed` counts within the subset; its `rows` do not.
    """

    value: float
    measured: float
    proved: float | None
    printed: float | None
    solver_error: float
    exhaustive: bool
    checks: tuple[Check, ...]
    witness: Witness
    resolved: bool | None = None
    upper_at_sample: float | None = None


@dataclasses.dataclass(frozen=True, kw_only=True)
class StabilitySweepResult(StabilityOutcome):
    """Stability coefficients over n0 or a weight of the penalty.

    Attributes
    ----------
    slopes : dict
        For "measured", "proved" and "printed", the least-squares slope on log-log axes; None with
        fewer than two positive values.
    slope_stderr : float or None
        The standard error of the measured slope, from the scatter about its line.
    meets_rate : bool or None
        In a sweep over n0, whether the measured slope is below -1/2, as condition (4) asks.
    """

    study: ClassVar[str] = "stability_sweep"

    over: str
    points: tuple[SweepPoint, ...]
    slopes: dict[str, float | None]
    slope_stderr: float | None
    meets_rate: bool | None

    def to_frame(self) -> "pd.DataFrame":
        """One row per value."""
        return text.sweep_frame(self)

    def plot(self, ax: "Axes | None" = None, *, hide: "Hide" = ()) -> "Axes":
        """The three coefficients on log-log axes, with their slopes."""
        from .figure import draw_sweep

        return draw_sweep(self, ax, hide)

    def to_json(self) -> str:
        """The result as one JSON object, without the witnesses' test points."""
        points = (dataclasses.replace(p, witness=p.witness._stored()) for p in self.points)
        return StabilityOutcome.to_json(dataclasses.replace(self, points=tuple(points)))

    def _first_screen(self) -> Screen:
        from .screen import sweep_screen

        return sweep_screen(self)

    def _notes(self) -> tuple[str, ...]:
        return text.sweep_notes(self)
