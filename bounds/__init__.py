"""Generalization bounds as formulas, each with its source, its assumptions and its status."""

from ._catalog import Bound, Claim, catalog, erc_bounds, get
from ._checked.check import MachineCheck
from ._claims.case import Case, Region
from ._claims.statement import Status
from ._claims.variables import Variable
from ._language.errors import InputError, RangeError, UnprovedWarning
from ._papers.mtlbounds.stability import task_sums
from ._user.compose import compose
from ._user.define import define
from ._user.prove import Verdict, prove_at_most, prove_monotone, where_less
from ._user.table import table
from ._user.text import Condition, Formula

__all__ = [
    "Bound",
    "Case",
    "Claim",
    "Condition",
    "Formula",
    "InputError",
    "MachineCheck",
    "RangeError",
    "Region",
    "Status",
    "UnprovedWarning",
    "Variable",
    "Verdict",
    "catalog",
    "compose",
    "define",
    "erc_bounds",
    "get",
    "prove_at_most",
    "prove_monotone",
    "table",
    "task_sums",
    "where_less",
]
