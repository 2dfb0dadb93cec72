"""What a paper states: the data behind a `Claim`, with no lookup and no export."""

import dataclasses
import enum
import re
from collections.abc import Iterable

from .variables import Variable


class Status(enum.StrEnum):
    """How far a statement can be trusted, from best to worst. Members compare equal to strings.

    ``misprint``: false as it stands in the copy we checked, and proved once a slip is mended.
    ``open``: the proof is missing or has a gap, and the catalogue has no counterexample.
    ``refuted``: there is a counterexample, which ``mtlbounds audit`` replays.
    """

    PROVED = "proved"
    MISPRINT = "misprint"
    OPEN = "open"
    REFUTED = "refuted"

    def __repr__(self) -> str:
        return repr(self.value)


_VERDICT = {
    Status.PROVED: "is proved",
    Status.MISPRINT: "has a misprint in the copy we checked",
    Status.OPEN: "is open (its proof has a gap)",
    Status.REFUTED: "is refuted",
}


def worst(statuses: Iterable[Status]) -> Status:
    """The least trustworthy of some statuses; open if there are none."""
    return max(statuses, key=list(Status).index, default=Status.OPEN)


@dataclasses.dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Statement:
    """A statement as its paper's file writes it. `Claim` describes the public fields."""

    id: str
    label: str = ""  # by default from the id: "Theorem 10" for theorem10, "(4)" for equation4
    title: str
    statement: str = ""
    assumptions: tuple[str, ...] = ()
    status: Status = Status.OPEN
    note: str = ""
    correction: str | None = None
    counterexamples: tuple[str, ...] = ()
    sharpness: tuple[str, ...] = ()
    declared_proved: bool = False
    _proof: str | None = None  # the page under docs/proofs, for a result of this project
    _misuses: tuple[str, ...] = ()  # the examples that give it a constant that it does not allow
    _scope: tuple[Variable, ...] = ()  # the keywords that it accepts; by default its paper's

    def __post_init__(self) -> None:
        if not self.label and (named := re.fullmatch(r"\w+\.([a-z]+)([\d_]+)", self.id)):
            kind = named[1]
            number = named[2].replace("_", ".")
            label = f"({number})" if kind == "equation" else f"{kind.title()} {number}"
            object.__setattr__(self, "label", label)

    @property
    def source(self) -> str:
        """Where it is stated. A `Claim` adds its paper."""
        return self.label

    @property
    def _status_text(self) -> str:
        return "declared proved" if self.declared_proved else str(self.status)

    @property
    def _proved_in_part(self) -> bool:
        return False

    def _verdict(self, status: Status, where: str = "", *, how: str = "") -> str:
        # Where the statement is proved, its correction can be the looser of the two.
        where_needed = " where it is not proved" if self._proved_in_part else ""
        advice = f" Use {self.correction} instead{how}{where_needed}." if self.correction else ""
        unpublished = status == Status.OPEN and self.source == self.label
        verdict = "is open (no proof is on record)" if unpublished else _VERDICT[status]
        return f"{self.id} {verdict}{where}.{advice}"
