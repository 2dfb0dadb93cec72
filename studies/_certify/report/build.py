"""The one place that builds a report. It measures and words, and proves nothing."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.result import library_versions
from ..plan import Plan
from ..proofs.outcome import Outcome
from ..proofs.prove import Claims
from ..records import fixed_in_advance
from ..rows.scored import ScoredRows
from ..saved import model_hash, saving_note
from . import measured
from .population import population
from .result import CertifyResult


def report(outcome: Outcome, claims: Claims, plan: Plan, call: str) -> CertifyResult:
    """Put the `claims` beside what is measured. `call` is the function that makes them again."""
    risk = plan.risk
    evidence = outcome.evidence
    further = claims.further
    train = evidence.train if isinstance(evidence.train, ScoredRows) else None
    held = evidence.held if isinstance(evidence.held, ScoredRows) else None
    tasks = tuple(map(str, outcome.task_names))
    baseline = risk.baseline(outcome.sample) if outcome.knows_labels else None
    certificates = tuple(
        replace(
            certificate,
            risk=risk.description,
            informative=None if baseline is None else certificate.bound < baseline,
        )
        for certificate in claims.certificates
    )
    return CertifyResult(
        # What was asked.
        options={"model": outcome.model_text, **plan.recorded},
        command=f"studies.{call}",
        libraries=library_versions(),
        seed=plan.call.seed,
        delta=plan.call.delta,
        choices=plan.models,
        risk=risk.description,
        # Of which rows and which predictor.
        data=outcome.data_text,
        data_hash=outcome.data_hash,
        files=() if outcome.tasks is None else outcome.tasks.files,
        scored_rows=_scored_rows(outcome),
        dealt=held is not None and held.shared is not None and held.shared.dealt is not None,
        label=None if outcome.tasks is None else outcome.tasks.label_name,
        feature_names=None if outcome.tasks is None else outcome.tasks.feature_names,
        population=population(outcome),
        tasks=tasks,
        uncertified_tasks=tuple(map(str, outcome.uncertified)),
        sizes=(0,) * len(tasks) if train is None else tuple(map(len, train.y)),
        holdout_sizes=() if held is None else tuple(map(len, held.y)),
        left_out=tuple(outcome.left_out),
        clipped_labels=_clipped_labels(outcome, plan),
        predictor=outcome.predictor_text,
        model=outcome.predictor,
        model_hash=model_hash(outcome.predictor),
        model_note="" if outcome.predictor is None else saving_note(outcome.predictor),
        assumptions=(
            *plan.assumptions,
            *outcome.assumptions,
            fixed_in_advance(plan.models, tuned=plan.tuner != "none"),
        ),
        # What is proved.
        certificates=certificates,
        skipped=claims.skipped,
        delta_shares=claims.shares,
        along_s=claims.along_s,
        per_task=further.per_task,
        worst_task=max((task.bound for task in further.per_task), default=None),
        per_class=further.per_class,
        gain=further.gain,
        new_task=further.new_task,
        derivations=further.derivations,
        # What is only printed or measured.
        printed=claims.printed,
        baseline=baseline,
        train_error=measured.risk_of(train, risk),
        holdout_error=measured.risk_of(held, risk),
        errors=measured.errors(train, held, risk, tasks, outcome.label_texts),
        margins=measured.histogram(train, held, risk),
    )


def call_text(options: Mapping[str, Any]) -> str:
    """Keyword arguments as they are typed."""
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


def _scored_rows(outcome: Outcome) -> str | None:
    """The scored rows of the source, from 1, as in "2,5-7". It does not tell their tasks."""
    if outcome.tasks is None or outcome.scored is None:
        return None
    numbers = np.unique(outcome.tasks.rows[outcome.scored]) + 1
    firsts = np.setdiff1d(numbers, numbers + 1).tolist()
    lasts = np.setdiff1d(numbers, numbers - 1).tolist()
    runs = zip(firsts, lasts, strict=True)
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)


def _clipped_labels(outcome: Outcome, plan: Plan) -> int:
    label_range = plan.call.label_range
    if outcome.tasks is None or label_range is None:
        return 0
    low, high = label_range
    return int(((outcome.tasks.y < low) | (outcome.tasks.y > high)).sum())
