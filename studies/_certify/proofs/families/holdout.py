"""The certificate from rows that the training never saw."""

from ...records import Certificate
from ..budget import Budget
from ..evidence import Evidence, Setting, present
from ..limits import limit
from ..units import units_of

name = "holdout"


def why_not(setting: Setting) -> str | None:
    return setting.lacks("held")


def certify(evidence: Evidence, budget: Budget) -> list[Certificate]:
    units = units_of(present(evidence.held), evidence.measure, evidence.draws.seed)
    return [limit(units, budget).certificate(name, scale=evidence.measure.scale, uses_holdout=True)]
