"""What `studies.stability` returns."""

import dataclasses
from typing import TYPE_CHECKING, ClassVar

from .._core.screen import Screen
from . import text
from .comparison import SingleTaskComparison
from .outcome import Check, ModelConstants, OwnFit, StabilityOutcome, Witness

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from rich.console import RenderableType

    from .._core.hidden_lines import Hide


@dataclasses.dataclass(frozen=True, kw_only=True)
class StabilityResult(StabilityOutcome):
    """A measured stability coefficient beside the proved and the printed one.

    Attributes
    ----------
    measured : float
        The largest change found in the loss summed over the tasks: a lower bound on the
        coefficient, up to `solver_error`, which is inf without strong convexity. It is 0 if the
        change is within a finite `solver_error`.
    resolved : bool or None
        Whether the change exceeds `solver_error`; None if that is inf, or this was not recorded.
    upper_at_sample : float or None
        No removal from this sample changes the loss by more, at any test points of the domain. It
        says nothing of other samples, so it may not enter a risk bound. None without strong
        convexity.
    proved, printed : float or None
        Coefficients for every sample: the less of Theorem A and the square loss's bound, and
        Zhang's theorem. None where there is none, or it is infinite.
    witness : Witness
        The removed rows and the test points of the largest change.
    checks : tuple of Check
        Each bound on the coefficient and on the loss, with its verdict.
    refits : int
        How many removals were tried; `exhaustive` says whether these were all distinct ones.
    single_task : SingleTaskComparison or None
        The bounds on the risk of this learner and of independent ones. None unless they were
        asked for.
    own_fit : OwnFit or None
        Given for a learner that was measured through its own ``fit``. It has no bounds, checks or
        `constants`. If it is random, `measured` is the mean change on fresh seeds, and `resolved`
        says whether that stands out from the noise; if not, `measured` is 0.
    """

    study: ClassVar[str] = "stability"

    measured: float
    proved: float | None
    printed: float | None
    solver_error: float
    witness: Witness
    checks: tuple[Check, ...]
    tasks: tuple[str, ...]
    constants: ModelConstants | None
    refits: int
    exhaustive: bool
    single_task: SingleTaskComparison | None
    resolved: bool | None = None
    upper_at_sample: float | None = None
    own_fit: OwnFit | None = None

    def to_frame(self) -> "pd.DataFrame":
        """One row for each measurement and each bound on it."""
        return text.checks_frame(self)

    def plot(self, ax: "Axes | None" = None, *, hide: "Hide" = ()) -> "Axes":
        """The measured coefficient beside its bounds, and each task's share of it."""
        from .figure import draw

        return draw(self, ax, hide)

    def to_json(self) -> str:
        """The result as one JSON object, without the witness's test points."""
        stored = dataclasses.replace(self, witness=self.witness._stored())
        return StabilityOutcome.to_json(stored)

    def _notes(self) -> tuple[str, ...]:
        return text.notes(self)

    def _files(self) -> dict[str, str]:
        return text.files(self)

    def _first_screen(self) -> Screen:
        from .screen import first_screen

        return first_screen(self)

    def _details(self) -> "RenderableType":
        return text.terminal(self)

    def _repr_html_(self) -> str:
        return text.html(self)
