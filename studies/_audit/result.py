"""What `studies.audit` returns."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, ClassVar

from .._core.result import Result
from .._core.screen import Screen, cell, shortened
from .cases import Replay

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from rich.console import RenderableType

    from .._core.hidden_lines import Hide

_ANSWER_LENGTH = 300
_MISUSE = "A misuse gives a true statement a constant that it does not allow."


@dataclass(frozen=True, kw_only=True)
class AuditedClaim:
    """A claim of the catalogue, with its examples recomputed.

    Attributes
    ----------
    id, status, source : str
    correction : str or None
    reproduced : bool
        Whether all of its examples were.
    examples : tuple of Replay
    """

    id: str
    status: str
    reproduced: bool
    source: str
    correction: str | None
    examples: tuple[Replay, ...]


@dataclass(frozen=True, kw_only=True)
class AuditResult(Result):
    """What `studies.audit` returns.

    Attributes
    ----------
    claims : tuple of AuditedClaim
    """

    study: ClassVar[str] = "audit"

    claims: tuple[AuditedClaim, ...]

    @property
    def reproduced(self) -> bool:
        """Whether every example reproduced."""
        return all(claim.reproduced for claim in self.claims)

    def to_frame(self) -> "pd.DataFrame":
        """One row for each value that was recomputed."""
        import pandas as pd

        return pd.DataFrame(
            {"claim": claim.id, "status": claim.status, **asdict(example)}
            for claim in self.claims
            for example in claim.examples
        )

    def plot(self, ax: "Axes | None" = None, *, hide: "Hide" = ()) -> "Axes":
        from .figure import draw

        return draw(self, ax, hide)

    def _notes(self) -> tuple[str, ...]:
        examples = [example for claim in self.claims for example in claim.examples]
        failed = dict.fromkeys(example.example for example in examples if not example.reproduced)
        notes = [f"NOT REPRODUCED: {', '.join(failed)}." if failed else "Every example reproduced."]
        if any(example.quantity.endswith("refit") for example in examples):
            notes.append(
                "Zhang's statements are judged under keep, where the reduced loss is still divided "
                "by n0. An excess under refit alone is no error of the paper."
            )
        if any(example.kind == "misuse" for example in examples):
            notes.append(_MISUSE)
        return tuple(notes)

    def _first_screen(self) -> Screen:
        examples = [(claim, example) for claim in self.claims for example in claim.examples]
        failed = [pair for pair in examples if not pair[1].reproduced]
        answer = f"Every example reproduced: {len(examples)} values of {len(self.claims)} claims."
        if failed:
            answer = shortened(self._notes()[0], _ANSWER_LENGTH)
        # Failures come first, and then the first example of each claim, the false claims ahead.
        firsts = [
            (claim, claim.examples[0])
            for claim in self.claims
            if claim.reproduced and claim.examples
        ]
        firsts.sort(key=lambda pair: pair[0].status == "proved")
        rows = [
            (
                claim.id,
                claim.status,
                f"{one.example} (misuse)" if one.kind == "misuse" else one.example,
                one.true_value,
                one.printed_value,
                "yes" if one.reproduced else "NO",
            )
            for claim, one in [*failed, *firsts]
        ]
        header = ("claim", "status", "first example", "true", "printed", "reproduced")
        has_misuse = any(one.kind == "misuse" for _, one in [*failed, *firsts])
        notes = [note for note in self._notes()[1:] if has_misuse or note != _MISUSE]
        return Screen(answer=answer, header=header, rows=rows, notes=notes)

    def _details(self) -> "RenderableType":
        import pandas as pd

        from .._core.tables import terminal_table

        rows = []
        for claim in self.claims:
            rows.append((claim.id, claim.status.upper(), "", "", "", ""))
            for row in claim.examples:
                values = cell(row.true_value), cell(row.printed_value)
                verdict = "yes" if row.reproduced else "NO"
                word = "misuse" if row.kind == "misuse" else "change"
                quantity = row.quantity.replace("change", word)
                rows.append((f"  {row.example}", quantity, *values, row.arithmetic, verdict))
        columns = ["claim\n  example", "status\nquantity", "true", "printed"]
        columns += ["arith-\nmetic", "repro-\nduced"]
        return terminal_table(pd.DataFrame(rows, columns=columns), notes=self._notes())
