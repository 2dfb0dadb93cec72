"""One branch of a formula, and the regions of it that have one status each."""

import dataclasses
from typing import Any

from .._language import numeric
from .._language.grammar import names, tree
from .statement import Status, worst

Definitions = tuple[tuple[str, str], ...]


@dataclasses.dataclass(frozen=True)
class Region:
    """Where a case has some status. The first region whose condition holds decides."""

    status: Status
    condition: str = ""


@dataclasses.dataclass(frozen=True)
class Case:
    """One branch of a `Bound`.

    Attributes
    ----------
    formula : str
        The only source of its number, its sympy expression and its LaTeX.
    condition : str
        Where it applies; empty for everywhere.
    definitions : tuple of (str, str)
        Abbreviations such as rho and tau, each in terms of those before it.
    regions : tuple of Region
        Its status, by range. It is open wherever no region says otherwise.
    """

    formula: str
    condition: str = ""
    definitions: Definitions = ()
    regions: tuple[Region, ...] = ()

    def __post_init__(self) -> None:
        if not self.regions or self.regions[-1].condition:
            object.__setattr__(self, "regions", (*self.regions, Region(Status.OPEN)))

    @property
    def status(self) -> Status:
        """The worst status over its regions."""
        return worst(region.status for region in self.regions)

    def _names(self, *, with_condition: bool) -> set[str]:
        """The keywords that its value, and perhaps its range, depend on."""
        symbols = names(tree(self.formula))
        if with_condition and self.condition:
            symbols |= names(tree(self.condition, condition=True))
        for name, text in reversed(self.definitions):
            symbols = (symbols - {name}) | names(tree(text))
        return {name.removesuffix("_star") for name in symbols} - set(numeric.CONSTANTS)

    def _define(self, point: numeric.Values) -> dict[str, Any]:
        values = dict(point)
        for name, text in self.definitions:
            values[name] = numeric.formula(text)(values)
        return values


def proved(formula: str, condition: str = "", definitions: Definitions = ()) -> Case:
    """A case that is proved wherever it applies."""
    return Case(formula, condition, definitions, (Region(Status.PROVED),))
