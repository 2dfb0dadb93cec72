"""What `studies.formula` returns."""

import dataclasses
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import bounds

from .._core.errors import InputError
from .._core.result import Result
from .._core.screen import Screen

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from rich.console import RenderableType

    from .._core.hidden_lines import Hide


@dataclasses.dataclass(frozen=True)
class Entry:
    """One line of the catalogue."""

    id: str
    status: str
    title: str
    correction: str | None
    machine_checked: str = ""  # what Coq has checked, in a few words


@dataclasses.dataclass(frozen=True, kw_only=True)
class FormulaResult(Result):
    """One statement and what was asked of it; without an id, the catalogue.

    Attributes
    ----------
    claims : tuple of Entry
        The statements shown.
    id, status, source, latex, bibtex : str or None
        Of the one statement. The status is the worst over its range.
    value : float or None
        Its value at the given point, or at the solution.
    status_at : str or None
        Its status there.
    solution : int, float or None
        The value of the keyword that was solved for.
    order : str or None
        Its rate in the keyword that was asked for, in the symbols that were given.
    description : tuple of (str, str)
        The statement in plain text, part by part.
    table : str or None
        The table of `claims`, if one was asked for; `bibtex` then holds all their sources.
    """

    study: ClassVar[str] = "formula"

    claims: tuple[Entry, ...]
    id: str | None = None
    status: str | None = None
    source: str | None = None
    latex: str | None = None
    bibtex: str | None = None
    value: float | None = None
    status_at: str | None = None
    solution: int | float | None = None
    order: str | None = None
    description: tuple[tuple[str, str], ...] = ()
    table: str | None = None

    def to_frame(self) -> "pd.DataFrame":
        """One row per statement, with the answers that were asked for."""
        import pandas as pd

        frame = pd.DataFrame(self.claims, columns=[f.name for f in dataclasses.fields(Entry)])
        answers = {key: getattr(self, key) for key in ("value", "status_at", "solution", "order")}
        return frame.assign(**{key: x for key, x in answers.items() if x is not None})

    def plot(self, ax: "Axes | None" = None, *, hide: "Hide" = ()) -> "Axes":
        """The bound around the given point; without one, a count of the statuses."""
        from .figure import draw_profile, draw_statuses

        # A result does not keep the theorems that its user defined.
        if self.value is None or self.options.get("defined"):
            return draw_statuses([entry.status for entry in self.claims], ax, hide)
        keys = ("id", "stability", "loss", "erc", "corrected", "normalisation")
        # A result of version 0.2 lacks the option erc.
        asked: dict[str, Any] = {"erc": None, **self.options}
        bound = _statement(*(asked[key] for key in keys))
        point = {name: float(x) for name, x in self.options["at"].items()}
        point = _solved(bound, point, self.options["solve_for"], self.solution)
        return draw_profile(bound, point, self.options["symbols"], ax, hide)

    def _answers(self) -> list[tuple[str, str]]:
        rows, symbols = [], self.options["symbols"]
        unknown, growing = (
            symbols.get(self.options[k], self.options[k]) for k in ("solve_for", "order")
        )
        if self.solution is not None:
            rows.append(("solution", f"{unknown} = {self.solution:.12g}"))
        if self.value is not None:
            rows.append(("value", f"{self.value:.12g} ({self.status_at} at these values)"))
        if self.order is not None:
            rows.append(("order", f"O({self.order}) as {growing} grows"))
        return rows

    def _files(self) -> dict[str, str]:
        if self.table is not None:
            suffix = "tex" if self.options["table"] == "latex" else "md"
            return {f"related.{suffix}": f"{self.table}\n", "related.bib": f"{self.bibtex}\n"}
        return (
            {"formula.tex": f"{self.latex}\n", "formula.bib": f"{self.bibtex}\n"} if self.id else {}
        )

    def _first_screen(self) -> Screen:
        from .screen import first_screen

        return first_screen(self)

    def _details(self) -> "RenderableType":
        if self.id is None:
            return super()._details()
        from rich.table import Table
        from rich.text import Text

        table = Table.grid(padding=(0, 2))
        table.add_column(style="bold", no_wrap=True)
        table.add_column(overflow="fold")
        pairs = (f"{symbol} for {name}" for name, symbol in self.options["symbols"].items())
        notation = [("your symbols", text)] if (text := ", ".join(pairs)) else []
        for name, text in (*self.description, *notation, *self._answers()):
            table.add_row(name, Text(text))
        return table


def _statement(
    id: str,
    stability: str | None,
    loss: str | None,
    erc: str | None,
    corrected: bool,
    normalisation: str,
    own: Mapping[str, Any] | None = None,
) -> Any:
    if loss and not stability:
        raise InputError("a loss bound can be put in only together with a stability coefficient")
    own = own or {}
    if stability and erc:
        raise InputError("put in either a stability coefficient or a bound on the ERC, not both")
    if part := stability or erc:
        claim = bounds.compose(own.get(part, part), own.get(loss or "", loss), into=own.get(id, id))
    else:
        claim = own.get(id) or bounds.get(id)
    if corrected:
        if claim.corrected is None:
            raise InputError(f"{claim.id} has no correction; its status is {claim.status}")
        claim = claim.corrected
    if isinstance(claim, bounds.Bound):
        return claim.normalised(normalisation)
    if normalisation != "2/n":
        raise InputError(f"{claim.id} has no formula to normalise")
    return claim


def _solved(
    bound: bounds.Bound, point: dict[str, float], name: str | None, solution: Any
) -> dict[str, float]:
    """The point at which the bound was evaluated."""
    if name is None:
        return point
    empirical = {variable.name: 0.0 for variable in bound.variables if variable.name == "R_emp"}
    return {**empirical, **point, name: solution}
