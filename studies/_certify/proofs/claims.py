"""The claims beside that on the mean risk: each task, each class, a gain, and a new task."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..records import ClassBound, Gain, NewTask, TaskBound
from ..report import measured
from ..rows.scored import Index, ScoredRows
from .budget import Budget
from .evidence import Evidence, Missing, present
from .limits import Units, limit
from .units import check_rows, paired_units, units_of

# Beside the mean risk's 1. The bounds on the classes come unasked, and so must cost little.
_WEIGHTS = {"per-task": 1.0, "per-class": 1 / 9, "gain": 1.0, "new-task": 1.0}


def claim_weights(evidence: Evidence) -> dict[str, float]:
    """The further claims of a report, which follow from what was asked for and from no row."""
    held, own, measure = evidence.held, evidence.protocol, evidence.measure
    scored = [held, evidence.new_tasks]
    if evidence.rival is not None and own is None and isinstance(held, ScoredRows):
        scored.append(replace(held, predictions=evidence.rival.predictions))
    for sample in scored:
        if isinstance(sample, ScoredRows):
            check_rows(sample, measure)
    asked = {"per-task": evidence.per_task, "gain": evidence.rival is not None}
    sources = (held, held) if own is None else (own.task, own.gain)
    for (claim, wanted), source in zip(asked.items(), sources, strict=True):
        if wanted and isinstance(source, Missing):
            raise InputError(f"no {claim} bound can be given: {source.reason}")
    if own is None and measure.kind == "error" and isinstance(held, ScoredRows):
        asked["per-class"] = held.by_class or evidence.per_task
    asked["new-task"] = evidence.new_tasks is not None
    return {claim: weight for claim, weight in _WEIGHTS.items() if asked.get(claim)}


def further_claims(
    evidence: Evidence,
    budgets: Mapping[str, Budget],
    tasks: Sequence[str],
    labels: Sequence[Sequence[str]] | None,
    baseline_rows: ScoredRows,
) -> dict[str, Any]:
    """The report's fields for the claims that have a budget."""
    fields: dict[str, Any] = {}
    if "per-task" in budgets:
        fields["per_task"] = _per_task(evidence, budgets["per-task"], tasks, baseline_rows)
        fields["worst_task"] = max(one.bound for one in fields["per_task"])
    if "per-class" in budgets and labels:
        fields["per_class"] = _per_class(evidence, budgets["per-class"], labels)
    if "gain" in budgets:
        fields["gain"] = _gain(evidence, budgets["gain"])
    if evidence.new_tasks is not None:
        fields["new_task"] = _new_task(evidence, evidence.new_tasks, budgets["new-task"])
    return fields


def _bound(evidence: Evidence, sample: ScoredRows, budget: Budget) -> float:
    units = units_of(sample, evidence.measure, evidence.draws.seed)
    return evidence.measure.scale * limit(units, budget).value


def _per_task(
    evidence: Evidence, budget: Budget, tasks: Sequence[str], baseline_rows: ScoredRows
) -> tuple[TaskBound, ...]:
    budget, held, found = budget.split("tasks", len(tasks)), evidence.held, []
    for t, name in enumerate(tasks):
        if evidence.protocol is None:
            bound = _bound(evidence, present(held).task(t), budget)
        else:
            bound = present(evidence.protocol.task)(t, budget)
        seen = None if isinstance(held, Missing) else measured.risk(held.task(t), evidence.measure)
        baseline = measured.baseline(baseline_rows.task(t), evidence.measure)
        found.append(
            TaskBound(
                task=name,
                bound=bound,
                measured=seen,
                baseline=baseline,
                informative=bound < baseline,
            )
        )
    return tuple(found)


def _per_class(
    evidence: Evidence, budget: Budget, labels: Sequence[Sequence[str]]
) -> tuple[ClassBound, ...]:
    """Given the labels, the rows of a class are a sample of it, whatever their number."""
    held = replace(present(evidence.held), by_class=False)
    members: dict[str, dict[int, Index]] = {}
    for t, y in enumerate(held.y):
        for label, code in zip(labels[t], held.codes(t), strict=True):
            members.setdefault(label, {})[t] = np.flatnonzero(y == code)
    budget, found = budget.split("classes", len(members)), []
    for label, rows in members.items():
        scored = {t: own for t, own in rows.items() if len(own)}
        if not scored:
            continue
        sample = held.take(list(scored.values()), list(scored))
        share = len(scored) / len(rows)  # a task with no scored row of the class counts as wrong
        found.append(
            ClassBound(
                label=label,
                bound=min(1.0, share * _bound(evidence, sample, budget) + (1 - share)),
                measured=measured.risk(sample, evidence.measure),
                rows=int(sample.sizes.sum()),
            )
        )
    return tuple(found)


def _gain(evidence: Evidence, budget: Budget) -> Gain:
    if evidence.protocol is not None:
        return present(evidence.protocol.gain)(budget)
    held, measure, rival = present(evidence.held), evidence.measure, evidence.rival
    assert rival is not None
    upper = limit(paired_units(held, rival.predictions, measure, evidence.draws.seed), budget)
    theirs = measured.risk(replace(held, predictions=rival.predictions), measure, tie=0.5)
    return Gain(
        against=rival.name,
        measured=theirs - measured.risk(held, measure),
        lower=measure.scale * (1 - 2 * upper.value),
    )


def _new_task(evidence: Evidence, sample: ScoredRows, budget: Budget) -> NewTask:
    """Each task that was kept out is one unit, however many rows it has."""
    measure = evidence.measure
    risks = np.array([measured.risk(sample.task(t), measure) for t in range(len(sample.y))])
    losses = np.minimum(risks / measure.scale, 1)
    units = Units([losses], "shares" if measure.classifier else "residuals", noun="tasks")
    bound = measure.scale * limit(units, budget).value
    return NewTask(measured=float(risks.mean()), bound=bound, tasks=len(risks))
