"""The PAC-Bayes certificate whose prior is a model trained on half of the rows."""

from ...coverage import Feature
from ...records import Certificate, Skipped
from ..budget import Budget
from ..evidence import Evidence, Unusable, present
from . import pac_bayes

name = "pac-bayes-prior"
covers = frozenset({Feature.CLASSES, Feature.BY_CLASS, Feature.CLASS_WEIGHTS})
needs = ("fitted", "prior")


def certify(evidence: Evidence, budget: Budget) -> list[Certificate | Skipped]:
    prior = present(evidence.prior)
    if isinstance(prior, Unusable):
        return [Skipped(name, prior.reason)]
    return [pac_bayes.best_certificate(name, present(evidence.fitted), budget, prior)]
