"""The claims beside that on the mean risk: each task, each class, a gain, and a new task."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..plan import Plan
from ..records import ClassBound, Gain, NewTask, TaskBound
from ..rows.scored import Index, ScoredRows
from ..rows.units import Units
from .budget import Budget
from .evidence import Evidence, Missing, present
from .limits import limit
from .outcome import Outcome

# Weights in the split of delta, where the mean risk has the weight 1. The bounds on the classes are
# added without being asked for, so their weight is small.
_WEIGHTS = {"per-task": 1.0, "per-class": 1 / 9, "gain": 1.0, "new-task": 1.0}


@dataclass(frozen=True)
class FurtherClaims:
    """Each is empty or None if the report does not make it."""

    per_task: tuple[TaskBound, ...]
    per_class: tuple[ClassBound, ...]
    gain: Gain | None
    new_task: NewTask | None


def claim_weights(evidence: Evidence, plan: Plan) -> dict[str, float]:
    """The further claims of a report, which follow from what was asked for and from no row."""
    risk = evidence.risk
    counts_errors = risk.classifier and not risk.on_pairs and isinstance(evidence.held, ScoredRows)
    is_made = {
        "per-task": plan.call.per_task,
        "per-class": counts_errors and (risk.by_class or plan.call.per_task),
        "gain": plan.call.against is not None,
        "new-task": evidence.new_tasks is not None,
    }
    return {claim: weight for claim, weight in _WEIGHTS.items() if is_made[claim]}


def further_claims(outcome: Outcome, budgets: Mapping[str, Budget]) -> FurtherClaims:
    """The claims that have a budget."""
    evidence = outcome.evidence
    labels = outcome.label_texts
    per_task: tuple[TaskBound, ...] = ()
    per_class: tuple[ClassBound, ...] = ()
    gain = new_task = None
    if "per-task" in budgets:
        per_task = _per_task(outcome, budgets["per-task"])
    if "per-class" in budgets and labels:
        per_class = _per_class(evidence, budgets["per-class"], labels)
    if "gain" in budgets:
        gain = _gain(evidence, budgets["gain"])
    if evidence.new_tasks is not None:
        new_task = _new_task(evidence, evidence.new_tasks, budgets["new-task"])
    return FurtherClaims(per_task, per_class, gain, new_task)


def _bound(evidence: Evidence, sample: ScoredRows, budget: Budget) -> float:
    units = evidence.risk.units(sample, evidence.draws.seed)
    return evidence.risk.scale * limit(units, budget).value


def _per_task(outcome: Outcome, budget: Budget) -> tuple[TaskBound, ...]:
    evidence = outcome.evidence
    budget = budget.split("tasks", len(outcome.task_names))
    bounds = []
    for t, name in enumerate(outcome.task_names):
        if evidence.protocol is None:
            bound = _bound(evidence, present(evidence.held).task(t), budget)
        else:
            bound = evidence.protocol.task_bound(t, budget)
        measured = None
        if not isinstance(evidence.held, Missing):
            measured = evidence.risk.measured(evidence.held.task(t))
        baseline = evidence.risk.baseline(outcome.sample.task(t))
        bounds.append(
            TaskBound(
                task=str(name),
                bound=bound,
                measured=measured,
                baseline=baseline,
                informative=bound < baseline,
            )
        )
    return tuple(bounds)


def _per_class(
    evidence: Evidence, budget: Budget, labels: Sequence[Sequence[str]]
) -> tuple[ClassBound, ...]:
    """Given the labels, the rows of a class are a sample of it, whatever their number."""
    held = replace(present(evidence.held), by_class=False)
    members: dict[str, dict[int, Index]] = {}
    for t, y in enumerate(held.y):
        for label, code in zip(labels[t], held.codes(t), strict=True):
            members.setdefault(label, {})[t] = np.flatnonzero(y == code)
    budget = budget.split("classes", len(members))
    bounds = []
    for label, rows in members.items():
        scored = {t: index for t, index in rows.items() if len(index)}
        if not scored:
            continue
        sample = held.take(list(scored.values()), list(scored))
        share = len(scored) / len(rows)  # a task with no scored row of the class counts as wrong
        bounds.append(
            ClassBound(
                label=label,
                bound=min(1.0, share * _bound(evidence, sample, budget) + (1 - share)),
                measured=evidence.risk.measured(sample),
                rows=int(sample.sizes.sum()),
            )
        )
    return tuple(bounds)


def _gain(evidence: Evidence, budget: Budget) -> Gain:
    """The loss (1 + the model's - the rival's) / 2 has the risk (1 - gain) / 2.

    A tie in the AUC counts half for the rival, or a constant would have an AUC of 0 to be beaten.
    """
    if evidence.protocol is not None:
        return evidence.protocol.gain(budget)
    assert evidence.rival is not None
    risk = evidence.risk
    seed = evidence.draws.seed
    held = present(evidence.held)
    rival = replace(held, predictions=evidence.rival.predictions)
    units = risk.units(held, seed)
    pairs = zip(units.losses, risk.units(rival, seed, tie=0.5).losses, strict=True)
    paired = replace(
        units,
        losses=[(1 + model_loss - rival_loss) / 2 for model_loss, rival_loss in pairs],
        kind="shares" if risk.classifier else "residuals",
    )
    return Gain(
        against=evidence.rival.name,
        measured=risk.measured(rival, tie=0.5) - risk.measured(held),
        lower=risk.scale * (1 - 2 * limit(paired, budget).value),
    )


def _new_task(evidence: Evidence, sample: ScoredRows, budget: Budget) -> NewTask:
    """Each task that was kept out is one unit, however many rows it has."""
    risk = evidence.risk
    measured = np.array([risk.measured(sample.task(t)) for t in range(len(sample.y))])
    losses = np.minimum(measured / risk.scale, 1)
    units = Units([losses], "shares" if risk.classifier else "residuals", noun="tasks")
    bound = risk.scale * limit(units, budget).value
    return NewTask(measured=float(measured.mean()), bound=bound, tasks=len(measured))
