"""What `studies.audit_report` returns."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, ClassVar

from .._certify.report.summary import downward, upward
from .._core.result import Result
from .._core.screen import Screen, shortened

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from rich.console import RenderableType

    from .._core.hidden_lines import Hide

_MOST_DRAWN = 40
_FAULT_LENGTH = 300


@dataclass(frozen=True, kw_only=True)
class AuditedBound:
    """One claim of a report.

    Attributes
    ----------
    claim, part : str
        The certificate's method or the kind of claim, and the task or class if it has one.
    stated : float
    recomputed : float or None
        The bound from the deepest evidence that is stored; None if there is none. From binned
        losses it is the best that the bound can be, and the stated one is a little weaker.
    checked, as_stored : tuple of str
        What was recomputed or compared, and what had to be taken as stored.
    faults : tuple of str
        Why the evidence does not support the claim; empty if it does.
    """

    claim: str
    part: str
    stated: float
    recomputed: float | None
    checked: tuple[str, ...]
    as_stored: tuple[str, ...]
    faults: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"{self.claim} {self.part}".strip()

    @property
    def verdict(self) -> str:
        if self.faults:
            return "FAILS"
        return "no evidence" if self.recomputed is None else "holds"

    def _row(self) -> tuple[str, float, float | None, str]:
        """Rounded against the claim, as the report is. Only a gain is bounded from below."""
        rounded = downward if self.claim == "gain" else upward
        recomputed = None if self.recomputed is None else rounded(self.recomputed)
        return self.name, rounded(self.stated), recomputed, self.verdict


@dataclass(frozen=True, kw_only=True)
class AuditReportResult(Result):
    """The claims of a report, each against its stored evidence.

    Attributes
    ----------
    holds : bool
        Whether no fault was found.
    bounds : tuple of AuditedBound
    contradictions : tuple of str
        Where the report's own numbers disagree.
    """

    study: ClassVar[str] = "audit_report"

    holds: bool
    bounds: tuple[AuditedBound, ...]
    contradictions: tuple[str, ...]

    def to_frame(self) -> "pd.DataFrame":
        """One row for each claim."""
        import pandas as pd

        frame = pd.DataFrame(asdict(bound) | {"verdict": bound.verdict} for bound in self.bounds)
        for column in frame.columns.intersection(["checked", "as_stored", "faults"]):
            frame[column] = frame[column].map("; ".join)
        return frame

    def plot(self, ax: "Axes | None" = None, *, hide: "Hide" = ()) -> "Axes":
        """The stated and the recomputed bounds, with those that fail first."""
        from .._core.figure_style import finish, name_rows, panels
        from .._core.hidden_lines import Hidden

        shown = sorted(self.bounds, key=lambda bound: not bound.faults)[:_MOST_DRAWN]
        (ax,) = panels(ax)
        places = range(len(shown))
        recomputed = [float("nan") if one.recomputed is None else one.recomputed for one in shown]
        ax.plot([one.stated for one in shown], places, "o", fillstyle="none", ms=6, label="stated")
        ax.plot(recomputed, places, ".", ms=4, label="recomputed")
        ax.set_xlabel(f"bound ({len(shown)} of {len(self.bounds)} claims)")
        inches = name_rows(ax, [f"{one.name}: {one.verdict}" for one in shown])
        return finish([ax], Hidden(hide), inches=inches)

    def _notes(self) -> tuple[str, ...]:
        alike: dict[tuple[tuple[str, ...], ...], dict[str, None]] = {}
        for bound in self.bounds:
            alike.setdefault((bound.checked, bound.as_stored), {})[bound.claim] = None
        notes = [
            f"{', '.join(claims)}. Checked: {'; '.join(checked) or 'nothing'}. "
            f"Taken as stored: {'; '.join(as_stored) or 'nothing'}."
            for (checked, as_stored), claims in alike.items()
        ]
        notes.append("The audit reads no data, and cannot check the report's assumptions.")
        notes += [f"FAILS: {text}." for text in self.contradictions]
        notes += [f"FAILS: {one.name}: {fault}." for one in self.bounds for fault in one.faults]
        if self.holds:
            notes.append("No bound is smaller than its stored evidence allows.")
        return tuple(notes)

    def _first_screen(self) -> Screen:
        faults = [*self.contradictions]
        faults += [f"{one.name}: {fault}" for one in self.bounds for fault in one.faults]
        answer = "No bound is smaller than its stored evidence allows."
        if faults:
            answer = f"FAILS: {shortened(faults[0], _FAULT_LENGTH)}."
        if len(faults) > 1:
            answer += f" That is the first of {len(faults):,} faults."
        if unchecked := sum(one.recomputed is None for one in self.bounds):
            answer += f" {unchecked:,} of {len(self.bounds):,} claims have no evidence to check."
        notes = ["The audit reads no data, and cannot check the report's assumptions."]
        if as_stored := dict.fromkeys(text for one in self.bounds for text in one.as_stored):
            notes.append(f"Taken as stored: {'; '.join(as_stored)}.")
        ordered = sorted(self.bounds, key=lambda one: (not one.faults, one.recomputed is not None))
        return Screen(
            answer=answer,
            header=("claim", "stated", "recomputed", "verdict"),
            rows=[one._row() for one in ordered],
            notes=notes,
            extras=[f"FAILS: {fault}." for fault in faults[1:]],
        )

    def _details(self) -> "RenderableType":
        import pandas as pd

        from .._core.tables import terminal_table

        rows = [one._row() for one in self.bounds]
        frame = pd.DataFrame(rows, columns=["claim", "stated", "recomputed", "verdict"])
        return terminal_table(frame, notes=self._notes())
