"""The claims beside that on the mean risk: each task, each class, a gain, and a new task."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ..plan import Plan
from ..records import ClassBound, Derivation, Gain, NewTask, TaskBound
from ..rows.scored import ScoredRows
from ..rows.units import Stratum, Units
from .budget import Budget
from .evidence import Evidence, Missing, present
from .limits import Limit, limit, small_difference_limit
from .outcome import Outcome

# Weights in the split of delta, where the mean risk has the weight 1. The bounds on the classes and
# the upper end of a gain are added without being asked for, so their weight is small.
_WEIGHTS = {"per-task": 1.0, "per-class": 1 / 9, "gain": 1.0, "gain-upper": 1 / 9, "new-task": 1.0}


@dataclass(frozen=True)
class FurtherClaims:
    """Each is empty or None if the report does not make it."""

    per_task: tuple[TaskBound, ...]
    per_class: tuple[ClassBound, ...]
    gain: Gain | None
    new_task: NewTask | None
    derivations: tuple[Derivation, ...]


def bound_of(claim: str, value: float, scale: float) -> float:
    """What a claim states, if `value` is the limit on its mean loss. See `_gain` for a gain's."""
    if claim == "gain":
        return scale * (1 - 2 * value)
    if claim == "gain-upper":
        return scale * (2 * value - 1)
    return scale * value


class _Ledger:
    """Turns limits into the bounds of claims, and keeps how for the audit."""

    def __init__(self, scale: float) -> None:
        self.scale = scale
        self.derivations: list[Derivation] = []

    def bound(self, claim: str, found: Limit, part: str = "") -> float:
        derivation = Derivation(
            claim=claim,
            part=part,
            bound=bound_of(claim, found.value, self.scale),
            formula=found.formula,
            inputs={name: float(number) for name, number in found.inputs.items()},
            tally=found.tally,
        )
        self.derivations.append(derivation)
        return derivation.bound


def claim_weights(evidence: Evidence, plan: Plan) -> dict[str, float]:
    """The further claims of a report, which follow from what was asked for and from no row."""
    risk = evidence.risk
    counts_errors = risk.classifier and not risk.on_pairs and isinstance(evidence.held, ScoredRows)
    is_made = {
        "per-task": plan.call.per_task,
        "per-class": counts_errors and (risk.by_class or plan.call.per_task),
        "gain": plan.call.against is not None,
        "gain-upper": plan.call.against is not None,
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
    ledger = _Ledger(evidence.risk.scale)
    if "per-task" in budgets:
        per_task = _per_task(outcome, budgets["per-task"], ledger)
    if "per-class" in budgets and labels:
        per_class = _per_class(evidence, budgets["per-class"], labels, ledger)
    if "gain" in budgets:
        gain = _gain(evidence, budgets["gain"], budgets["gain-upper"], ledger)
    if evidence.new_tasks is not None:
        new_task = _new_task(evidence, evidence.new_tasks, budgets["new-task"], ledger)
    return FurtherClaims(per_task, per_class, gain, new_task, tuple(ledger.derivations))


def _limit(evidence: Evidence, sample: ScoredRows, budget: Budget) -> Limit:
    return limit(evidence.risk.units(sample, evidence.draws.seed), budget)


def _known(value: float) -> float | None:
    return None if math.isnan(value) else value


def _per_task(outcome: Outcome, budget: Budget, ledger: _Ledger) -> tuple[TaskBound, ...]:
    """Each bound uses all the scored rows of its task, and no other task."""
    evidence = outcome.evidence
    risk = evidence.risk
    budget = budget.split("tasks", len(outcome.task_names))
    contest = None if evidence.rival is None else _contest(evidence)
    bounds = []
    for t, name in enumerate(outcome.task_names):
        if evidence.protocol is None:
            found = _limit(evidence, present(evidence.held).task(t), budget)
        else:
            found = evidence.protocol.task_bound(t, budget)
        bound = ledger.bound("per-task", found, str(name))
        baseline = risk.baseline(outcome.sample.task(t))
        claim = TaskBound(
            task=str(name),
            rows=len(outcome.sample.y[t]),
            bound=bound,
            baseline=baseline,
            informative=bound < baseline,
        )
        if not isinstance(evidence.held, Missing):
            held = evidence.held.task(t)
            claim = replace(claim, rows=len(held.y[0]), measured=_known(risk.measured(held)))
        if contest is not None:
            model, rival = (risk.measured(rows.task(t)) for rows in contest)
            claim = replace(claim, gain=_known(rival - model))
        bounds.append(claim)
    return tuple(bounds)


def _per_class(
    evidence: Evidence, budget: Budget, labels: Sequence[Sequence[str]], ledger: _Ledger
) -> tuple[ClassBound, ...]:
    """Given the labels, the rows of a class are a sample of it, whatever their number."""
    held = present(evidence.held)
    places: dict[str, list[tuple[int, int]]] = {}
    for t, task_labels in enumerate(labels):
        # Where training showed one class only, it stands in both places, and has the last code.
        for label, place in {label: place for place, label in enumerate(task_labels)}.items():
            places.setdefault(label, []).append((t, place))
    bounds = []
    for label, where in places.items():
        sample = held.of_class(where)
        if sample.sizes.any():
            found = _limit(evidence, sample, budget.split("classes", len(places)))
            bounds.append(
                ClassBound(
                    label=label,
                    bound=ledger.bound("per-class", found, label),
                    measured=evidence.risk.measured(sample),
                    rows=int(sample.sizes.sum()),
                )
            )
    return tuple(bounds)


def _contest(evidence: Evidence) -> tuple[ScoredRows, ScoredRows]:
    """The scored rows with the model's predictions, and with the rival's.

    Elsewhere a score of 0 counts as an error. That would overstate a gain over a rival that has
    such scores, so here both count by the answer that they then give, which is -1.
    """
    assert evidence.rival is not None
    held = present(evidence.held)
    by_sign = evidence.risk.classifier and not evidence.risk.on_pairs and held.classes is None
    samples = []
    for predictions in (held.predictions, evidence.rival.predictions):
        if by_sign:
            predictions = [np.where(scores > 0, 1.0, -1.0) for scores in predictions]
        samples.append(replace(held, predictions=predictions))
    return samples[0], samples[1]


def _gain(evidence: Evidence, lower: Budget, upper: Budget, ledger: _Ledger) -> Gain:
    """The loss (1 + the model's - the rival's) / 2 has the risk (1 - gain) / 2.

    With the two swapped, it has the risk (1 + gain) / 2.
    """
    assert evidence.rival is not None
    risk = evidence.risk
    model, rival = _contest(evidence)

    def paired_limit(first: ScoredRows, second: ScoredRows, budget: Budget) -> Limit:
        units = risk.units(first, evidence.draws.seed, rival=second)
        return limit(units, budget) if risk.classifier else small_difference_limit(units, budget)

    if evidence.protocol is None:
        limits = paired_limit(model, rival, lower), paired_limit(rival, model, upper)
    else:
        limits = evidence.protocol.paired_limits(lower, upper)
    return Gain(
        against=evidence.rival.name,
        measured=risk.measured(rival) - risk.measured(model),
        lower=ledger.bound("gain", limits[0]),
        upper=ledger.bound("gain-upper", limits[1]),
    )


def _new_task(evidence: Evidence, sample: ScoredRows, budget: Budget, ledger: _Ledger) -> NewTask:
    """Each task that was kept out is one unit. What its scored rows lack has the loss 1."""
    risk = evidence.risk
    tasks = range(len(sample.y))
    losses = np.array([risk.units(sample.task(t), evidence.draws.seed).mean for t in tasks])
    units = Units([Stratum(Fraction(1), losses)], "fractions", noun="tasks")
    bound = ledger.bound("new-task", limit(units, budget))
    return NewTask(measured=risk.scale * units.mean, bound=bound, tasks=len(losses))
