"""The certificate from rows that the training never saw."""

from ...coverage import Feature
from ...records import Certificate
from ..budget import Budget
from ..evidence import Evidence, present
from ..limits import limit

name = "holdout"
covers = frozenset(
    {
        Feature.CLASSES,
        Feature.REGRESSION,
        Feature.BY_CLASS,
        Feature.AUC,
        Feature.GROUPS,
        Feature.MANY_CLASSES,
        Feature.CLASS_WEIGHTS,
        Feature.SHARED_ROWS,
        Feature.OMITTED_TASKS,
        Feature.LEARNED_MEDIANS,
    }
)
needs = ("held",)


def certify(evidence: Evidence, budget: Budget) -> list[Certificate]:
    units = evidence.risk.units(present(evidence.held), evidence.draws.seed)
    return [limit(units, budget).certificate(name, scale=evidence.risk.scale, uses_holdout=True)]
