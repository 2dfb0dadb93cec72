"""What `studies.prove` returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from .._core.result import Result
from .._core.screen import Screen, shortened

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from rich.console import RenderableType

    from .._core.hidden_lines import Hide

_SENTENCE_LENGTH = 600


@dataclass(frozen=True, kw_only=True)
class ProveResult(Result):
    """What `studies.prove` returns.

    Attributes
    ----------
    claim : str
        What was asked.
    status, reason, witness
        As in `bounds.Verdict`.
    """

    study: ClassVar[str] = "prove"

    claim: str
    status: str
    reason: str
    witness: dict[str, float | tuple[float, float]] | None = None

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame([{"claim": self.claim, "status": self.status, "reason": self.reason}])

    def plot(self, ax: "Axes | None" = None, *, hide: "Hide" = ()) -> "Axes":
        """The verdict in words, as a proof has no data to draw."""
        from .._core.figure_style import finish, panels, write_across
        from .._core.hidden_lines import Hidden

        axes = panels(ax)
        hidden = Hidden(hide)
        sentences = [text for text in self._sentences() if not hidden.covers(text)]
        return finish(axes, hidden, inches=write_across(axes[0], sentences))

    def _sentences(self) -> tuple[str, str]:
        return f"{self.status.upper()}: {self.claim}", self.reason

    def _first_screen(self) -> Screen:
        answer, reason = self._sentences()
        short = [shortened(text, _SENTENCE_LENGTH) for text in (answer, reason)]
        return Screen(answer=short[0], notes=short[1:], is_whole=short == [answer, reason])

    def _details(self) -> "RenderableType":
        from rich.text import Text

        from .._core.terminal import visible

        return Text("\n".join(map(visible, self._sentences())))
