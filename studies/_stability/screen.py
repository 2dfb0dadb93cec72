"""The first screens of `studies.stability` and `studies.stability_sweep`."""

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import bounds

from .._core.screen import Screen, cell, shortened
from . import own_fit_text, text
from .comparison import SingleTaskComparison
from .outcome import NOT_VIOLATED, UNCERTIFIED, VIOLATED, Check, OwnFit, is_resolved

if TYPE_CHECKING:
    from .result import StabilityResult
    from .sweep_result import StabilitySweepResult

_LEARNER_LENGTH = 80


def first_screen(result: "StabilityResult") -> Screen:
    """The measured coefficient against its bounds; then any risk bounds that were asked for."""
    if result.own_fit is not None:
        return _own_fit_screen(result, result.own_fit)
    rows: list[tuple[Any, ...]] = list(text.check_rows(result))
    notes = [text.measured_note(result)]
    if result.upper_at_sample is not None:
        notes.append("The upper end holds for this sample only, so it cannot enter a risk bound.")
    unequal = min(result.sizes) if len(set(result.sizes)) > 1 else None
    notes += [*text.domain_notes(result), *text.bound_notes(result.checks, unequal)]
    if result.single_task is None:
        notes += text.risk_notes(result)
    else:
        on_the_coefficient = sum(row[0] == "coefficient" for row in rows)
        rows[on_the_coefficient:on_the_coefficient] = _risk_rows(result.single_task)
        notes.append(_risk_note(result.single_task, result.options["delta"]))
    rows = list(map(_with_author, rows))
    return Screen(answer=_answer(result), header=text.CHECK_COLUMNS, rows=rows, notes=notes)


def _with_author(row: tuple[Any, ...]) -> tuple[Any, ...]:
    """Every printed statement on stability is Zhang's."""
    quantity, kind, source, *rest = row
    return (quantity, kind, f"Zhang's {source}" if kind == "printed" else source, *rest)


def _answer(result: "StabilityResult") -> str:
    model = text.model_name(result)
    if is_resolved(result.measured, result.solver_error) is False:
        found = f"No change stands out from the solver's error for {model}."
    elif result.proved is not None and result.measured > 0:
        found = (
            f"The proved stability coefficient is {result.proved / result.measured:,.2f} times the "
            f"measured one for {model}."
        )
    else:
        found = f"The measured stability coefficient is {cell(result.measured)} for {model}."
    return f"{found} {_verdict(result.checks)}".strip()


def _verdict(checks: Iterable[Check]) -> str:
    by_verdict: dict[str, dict[str, None]] = {}
    for check in checks:
        by_verdict.setdefault(check.verdict, {})[bounds.get(check.id).label] = None
    if VIOLATED in by_verdict:
        return f"The measurement violates {' and '.join(by_verdict[VIOLATED])}."
    if UNCERTIFIED in by_verdict:
        names = " and ".join(by_verdict[UNCERTIFIED])
        return f"The measurement exceeds {names}, but its solver error is unknown."
    return "No bound is violated." if NOT_VIOLATED in by_verdict else ""


def _risk_rows(single: SingleTaskComparison) -> Iterator[tuple[Any, ...]]:
    for row in single.rows:
        kind = "printed" if row.reading == "as printed" else row.reading
        verdict = "uninformative" if row.beaten_by_zero else ""
        yield f"{row.learner} risk", kind, bounds.get(row.id).label, row.bound, math.nan, verdict


def _risk_note(single: SingleTaskComparison, delta: float) -> str:
    note = (
        f"The risk bounds are values of formulas at delta = {delta:g}; certify checks their "
        "assumptions."
    )
    if any(row.beaten_by_zero for row in single.rows):
        zero_loss = cell(single.zero_loss)
        note += f" Uninformative: always predicting 0 loses {zero_loss}, summed over the tasks."
    return note


def _own_fit_screen(result: "StabilityResult", own_fit: OwnFit) -> Screen:
    learner = shortened(own_fit.learner, _LEARNER_LENGTH)
    if own_fit.fresh is not None and not result.resolved:
        answer = f"No change in the loss of {learner} stands out from its noise."
    else:
        kind = "measured" if own_fit.fresh is None else "estimated"
        answer = (
            f"The {kind} stability coefficient of {learner} is {cell(result.measured)}, with the "
            f"{result.options['loss']} loss under {result.convention}."
        )
    # The first note only names the learner, and a table of one row would repeat the answer.
    _, *notes = own_fit_text.notes(result, own_fit)
    rows = own_fit_text.rows(result, own_fit)
    return Screen(
        answer=answer,
        header=own_fit_text.COLUMNS,
        rows=rows if len(rows) > 1 else (),
        notes=[*notes, *text.clipping_notes(result)],
    )


def sweep_screen(result: "StabilitySweepResult") -> Screen:
    """The slopes, and the three coefficients at each value."""
    checks = [check for point in result.points for check in point.checks]
    _, *notes = (note for note in text.sweep_notes(result) if note != text.WITHHELD)
    answer = (
        f"Over {result.over}, the stability coefficients of {text.model_name(result)} have these "
        f"log-log slopes: {text.slopes(result)}. {_verdict(checks)}"
    )
    return Screen(
        answer=answer,
        header=[result.over, *text.SWEEP_COLUMNS],
        rows=list(text.sweep_rows(result)),
        notes=notes,
        is_series=True,
    )
