"""A source of the catalogue, and the types in which its files write their statements."""

import dataclasses
import importlib
from collections.abc import Mapping
from pathlib import Path

from .case import Case as Case, Region as Region, proved as proved
from .inequality import Inequality as Inequality
from .statement import Statement as Statement, Status as Status
from .variables import Variable as Variable


@dataclasses.dataclass(frozen=True)
class Citation:
    """A source as running text names it ("Li"), and the type and fields of its BibTeX."""

    authors: str
    kind: str
    fields: Mapping[str, str]

    @property
    def short(self) -> str:
        """As ``"Li (2014)"``."""
        if "year" not in self.fields:
            return self.authors
        return f"{self.authors} ({self.fields['year']})"


@dataclasses.dataclass(frozen=True)
class Paper:
    """One source and everything that the catalogue holds of it."""

    key: str  # its BibTeX key and the name of its module; each claim's id is key.name
    citation: Citation
    scope: tuple[Variable, ...]  # the keywords of each claim that has no scope of its own
    claims: tuple[Statement, ...]
    examples: Path | None = None  # the folder whose JSON files the audit replays
    printed: bool = True  # false for the results of this project
    note: str = ""  # for its page of the docs: which text the statements were checked against


def claims_in(package: str, *modules: str) -> tuple[Statement, ...]:
    """The `CLAIMS` of some modules of a paper's package, in this order."""
    imported = (importlib.import_module(f"{package}.{name}") for name in modules)
    return tuple(claim for module in imported for claim in module.CLAIMS)
