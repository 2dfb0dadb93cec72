"""One account of delta: every claim of a report, and every family that applies, gets a share of it.

The shares follow from what was asked for, the kind of model and the sizes. If a tuner chose the
model, the bounds from the training rows pay for each of its candidates. So all claims hold at once,
and the least certificate is a certificate too.

Delta is split in this order: among the families and further claims, among the models of a grid and
of ``choices``, among a tuner's candidates, and then within each family.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..._core.errors import InputError
from ..._core.progress import progress
from ..coverage import Feature
from ..plan import Plan
from ..records import NOT_ASKED, Certificate, MarginPoint, Printed, Skipped
from ..rows.scored import ScoredRows
from . import families, family
from .budget import Budget
from .claims import FurtherClaims, claim_weights, further_claims
from .evidence import Evidence
from .family import HOLDOUT
from .outcome import Outcome
from .printed import printed_value

_HOLDOUT_WEIGHT = 0.8  # of the mean risk's share, because the hold-out is nearly always least
_DECIDED_BY_ROWS = frozenset({Feature.OMITTED_TASKS, Feature.LEARNED_MEDIANS, Feature.MANY_CLASSES})

_Finding = Certificate | Skipped | MarginPoint


@dataclass(frozen=True)
class Claims:
    """All that is proved of one model, and the share of delta of each family and further claim."""

    certificates: tuple[Certificate, ...]
    skipped: tuple[Skipped, ...]
    along_s: tuple[MarginPoint, ...]
    further: FurtherClaims
    shares: dict[str, float]
    printed: Printed | None


def prove(outcome: Outcome, plan: Plan) -> Claims:
    """Every claim about the `outcome`. All hold at once, except with the probability delta."""
    shares = _shares(outcome, plan)
    budgets = {name: share.split("models", plan.models) for name, share in shares.items()}
    findings = _bound_the_mean(outcome, plan, budgets, title="Certificates")
    return Claims(
        certificates=tuple(finding for finding in findings if isinstance(finding, Certificate)),
        skipped=tuple(finding for finding in findings if isinstance(finding, Skipped)),
        along_s=tuple(finding for finding in findings if isinstance(finding, MarginPoint)),
        further=further_claims(outcome, budgets),
        shares={name: share.share for name, share in shares.items()},
        printed=printed_value(outcome.evidence, plan.call.delta),
    )


def least_bound(outcome: Outcome, plan: Plan) -> float:
    """The least certificate that `prove` would give."""
    shares = _shares(outcome, plan)
    budgets = {name: share.split("models", plan.models) for name, share in shares.items()}
    findings = _bound_the_mean(outcome, plan, budgets, title=None)
    bounds = (finding.bound for finding in findings if isinstance(finding, Certificate))
    return min(bounds, default=float("inf"))


def _objections(evidence: Evidence, asked_for: Sequence[str]) -> dict[str, str | None]:
    """For each family, why it gives no certificate; None if it gives one."""
    return {
        name: family.why_not(family.named(name), evidence) if name in asked_for else NOT_ASKED
        for name in families.NAMES
    }


def _shares(outcome: Outcome, plan: Plan) -> dict[str, Budget]:
    """Split delta among the bounds on the mean risk, which weigh 1 in all, and the other claims."""
    evidence = outcome.evidence
    _check_scored_rows(evidence)
    if evidence.protocol is None:
        weights = _family_weights(outcome, plan)
    else:
        weights = {evidence.protocol.name: 1.0}
    weights |= claim_weights(evidence, plan)
    return {name: Budget(plan.call.delta).split("families", weights, name) for name in weights}


def _check_scored_rows(evidence: Evidence) -> None:
    """Whichever protocol scored them: a NaN could count as a pair that is ranked right."""
    held = evidence.held if isinstance(evidence.held, ScoredRows) else None
    for part in (held, evidence.rival, evidence.new_tasks):
        for t, predictions in enumerate(part.predictions if part else ()):
            if not np.isfinite(predictions).all():
                raise InputError(f"a prediction for task {t} (counted from 0) is NaN or infinite")
    if held is not None and math.isnan(evidence.risk.measured(held)):
        lacking = "both classes" if evidence.risk.on_pairs else "a row"
        raise InputError(f"no task has {lacking} among its scored rows: more rows are needed")


def _family_weights(outcome: Outcome, plan: Plan) -> dict[str, float]:
    """The hold-out's fixed weight, and equal parts of the rest."""
    objections = _objections(outcome.evidence, plan.families)
    applying = [name for name, objection in objections.items() if objection is None]
    if not applying:
        listed = "; ".join(f"{name}: {objections[name]}" for name in plan.families)
        raise InputError(f"none of the certificates asked for applies ({listed})")
    others = [name for name in applying if name != HOLDOUT]
    if HOLDOUT not in applying:
        return {name: 1 / len(others) for name in others}
    if not others and _others_might_have_applied(outcome, plan):
        others = ["unspent"]  # stands for those families, and gets their share
    if not others:
        return {HOLDOUT: 1.0}
    rest = {name: (1 - _HOLDOUT_WEIGHT) / len(others) for name in others}
    return rest | {HOLDOUT: _HOLDOUT_WEIGHT}


def _others_might_have_applied(outcome: Outcome, plan: Plan) -> bool:
    """Whether other training rows could have led to other families.

    What the rows have decided must not enlarge the hold-out's share.
    """
    features = outcome.evidence.features
    decided_by_rows = outcome.candidates > 1 or features & _DECIDED_BY_ROWS
    if not (decided_by_rows and plan.training_bounds and len(plan.families) > 1):
        return False
    return family.training_bounds_apply(features - _DECIDED_BY_ROWS)


def _bound_the_mean(
    outcome: Outcome, plan: Plan, budgets: Mapping[str, Budget], title: str | None
) -> list[_Finding]:
    """The certificates on the mean risk, and why the other families give none."""
    evidence = outcome.evidence
    if evidence.protocol is not None:
        return [evidence.protocol.certificate(budgets[evidence.protocol.name])]
    findings: list[_Finding] = []
    objections = _objections(evidence, plan.families)
    with progress(title, list(objections.values()).count(None)) as advance:
        for name, objection in objections.items():
            if objection is not None:
                findings.append(Skipped(name, objection))
                continue
            # The tuner read training rows only, so only the bounds from those pay for its choice.
            choices = 1 if name == HOLDOUT else outcome.candidates
            budget = budgets[name].split("tuned settings", choices)
            findings += family.named(name).certify(evidence, budget)
            advance()
    return findings
