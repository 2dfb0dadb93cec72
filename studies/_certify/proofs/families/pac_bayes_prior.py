"""The PAC-Bayes certificate whose prior is a model trained on half of the rows."""

from ...records import Certificate, Skipped
from ..budget import Budget
from ..evidence import Evidence, Missing, Setting, present
from . import pac_bayes

name = "pac-bayes-prior"


def why_not(setting: Setting) -> str | None:
    return pac_bayes.why_not(setting) or setting.lacks("prior")


def certify(evidence: Evidence, budget: Budget) -> list[Certificate | Skipped]:
    prior = present(evidence.prior)()
    if isinstance(prior, Missing):
        return [Skipped(name, prior.reason)]
    return [pac_bayes.best_certificate(name, present(evidence.fitted), budget, prior)]
