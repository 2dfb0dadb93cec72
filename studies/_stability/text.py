"""The tables and notes of `studies.stability` and `studies.stability_sweep`."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.console import Group

import bounds

from .._core.tables import csv_table, html_table, terminal_table
from . import own_fit_text
from .comparison import SingleTaskComparison
from .outcome import NOT_VIOLATED, UNDER_REFIT, Check, StabilityOutcome, is_resolved

if TYPE_CHECKING:
    from .result import StabilityResult
    from .sweep_result import StabilitySweepResult

_TASKS_LISTED = 8
CHECK_COLUMNS = ("quantity", "kind", "source", "value", "measured / value", "verdict")
SWEEP_COLUMNS = ("measured", "proved", "printed", "solver error", "verdict")
WITHIN_ERROR = "within solver error"
WITHHELD = (
    "Test points can equal rows of the data, so JSON and CSV leave them out. In Python, a new "
    "result has them as witness.test_points."
)


def model_name(result: StabilityOutcome) -> str:
    """The penalty, its weights other than a swept one, and the loss."""
    options = result.options
    numbers = ", ".join(
        f"{key}={value:g}"
        for key, value in options["settings"].items()
        if isinstance(value, int | float) and key != options.get("over")
    )
    penalty = f"{options['model']} ({numbers})" if numbers else options["model"]
    return f"{penalty}, {options['loss']} loss, convention {result.convention}"


def source(check: Check) -> str:
    """The theorem's name, with its status if that is not 'proved'."""
    label = bounds.get(check.id).label
    return label if check.status == "proved" else f"{label} ({check.status})"


def shown(measured: float, error: float) -> float:
    """A measurement for a table or a figure: NaN where it is within its solver error."""
    return math.nan if is_resolved(measured, error) is False else measured


def _measured_row(
    quantity: str, how: str, measured: float, error: float
) -> tuple[str, str, str, float, float, str]:
    value = shown(measured, error)
    return quantity, "measured", how, value, math.nan, WITHIN_ERROR * math.isnan(value)


def checks_frame(result: "StabilityResult") -> pd.DataFrame:
    """Each measurement, followed by the bounds on it."""
    if result.own_fit is not None:
        return own_fit_text.frame(result, result.own_fit)
    return pd.DataFrame(check_rows(result), columns=CHECK_COLUMNS)


def check_rows(result: "StabilityResult") -> list[tuple[str, str, str, float, float, str]]:
    """The rows of `checks_frame` for a model that has theorems."""
    how = "enumeration" if result.exhaustive else "search"
    rows = [_measured_row("coefficient", how, result.measured, result.solver_error)]
    if (upper := result.upper_at_sample) is not None:
        share = shown(result.measured, result.solver_error) / upper if upper else math.nan
        rows.append(("coefficient", "upper end", "this sample only", upper, share, ""))
    for check in result.checks:
        if check.quantity != rows[-1][0]:
            rows.append(_measured_row(check.quantity, "full fit", check.measured, check.error))
        share = shown(check.measured, check.error) / check.bound if check.bound else math.nan
        rows.append((check.quantity, check.kind, source(check), check.bound, share, check.verdict))
    return rows


def clipping_notes(result: StabilityOutcome) -> Iterator[str]:
    if result.kappa_declared:
        yield (
            f"kappa = {result.kappa:.6g} was declared; {result.clipped_rows:,} of "
            f"{sum(result.sizes):,} rows were clipped to it."
        )
    if result.options["y_bound"] is not None:
        yield f"|y| <= {result.y_bound:g}; {result.clipped_labels:,} labels were clipped to it."


def domain_notes(result: StabilityOutcome) -> Iterator[str]:
    if not result.kappa_declared:
        yield (
            f"kappa = {result.kappa:.6g} is the sample maximum, so the result holds for this "
            "sample's ball only. Declare kappa (--kappa) for a whole domain."
        )
    yield from clipping_notes(result)
    if result.conditional:
        yield "Proved values, upper ends and the solver error are conditional on the declared K."


def bound_notes(checks: Sequence[Check], unequal: int | None) -> Iterator[str]:
    kinds = {check.kind for check in checks if check.quantity == "coefficient"}
    if not kinds - {"printed"}:
        yield (
            "No coefficient is proved: the penalty has no strong convexity, so the solver's error "
            "in the measurement is not certified either."
        )
    if "printed" not in kinds:
        yield "Zhang (2015) prints no finite coefficient for this model."
    elif unequal:
        yield f"The tasks differ in size; printed formulas get the smallest, n0 = {unequal}."
    if any(check.verdict == UNDER_REFIT for check in checks):
        yield (
            "The printed theorems are read under keep; exceeding one under refit alone is no error "
            "in the paper."
        )


def measured_note(result: "StabilityResult") -> str:
    tried = f"all {result.refits:,} distinct" if result.exhaustive else f"{result.refits:,}"
    resolved = is_resolved(result.measured, result.solver_error)
    if resolved is None:
        return f"Measured is the largest change in {tried} removals, with an unknown solver error."
    if resolved:
        return (
            f"Measured is a lower bound on the coefficient, the largest of {tried} removals, up to "
            f"a solver error of at most {result.solver_error:.2g}."
        )
    return (
        f"Nothing was measured: the largest change in {tried} removals is within the solver error "
        f"of {result.solver_error:.2g}, so it says nothing of the coefficient or its bounds."
    )


def _upper_notes(result: "StabilityResult") -> Iterator[str]:
    if result.upper_at_sample is not None:
        yield (
            "The upper end covers every removal from this sample and every test point. Other "
            "samples may exceed it, so it cannot enter a risk bound. The proved coefficient "
            "covers every sample of these sizes."
        )
    elif result.proved is not None:
        yield (
            "No upper end at this sample was computed. It keeps a dense vector for each row, and "
            "so is left out for large sparse data."
        )


def risk_notes(result: "StabilityResult") -> Iterator[str]:
    if result.single_task is not None:
        return
    if result.proved is None:
        yield "For risk bounds against single tasks, give --kappa and --mu."
    elif result.kappa_declared:
        yield "For risk bounds against single tasks, add --single-task (single_task=True)."
    else:
        yield "For risk bounds against single tasks, give --kappa and --single-task."


def notes(result: "StabilityResult") -> tuple[str, ...]:
    """What the table's numbers mean, and what they rest on."""
    pairs = zip(result.tasks[:_TASKS_LISTED], result.witness.source_rows, strict=False)
    removed = ", ".join(f"{row + 1} (task {task})" for task, row in pairs)
    more = ", ..." * (len(result.tasks) > _TASKS_LISTED)
    action = "replace the labels of" if result.convention == "replace" else "remove"
    witness_notes = (
        f"Witness: {action} data rows {removed}{more}, counted from 1.",
        WITHHELD if result.witness.withheld else "The test points are in the JSON.",
    )
    if result.own_fit is not None:
        searched = own_fit_text.notes(result, result.own_fit)
        return (*searched, *witness_notes, *clipping_notes(result))
    unequal = min(result.sizes) if len(set(result.sizes)) > 1 else None
    return (
        measured_note(result),
        *_upper_notes(result),
        *witness_notes,
        *domain_notes(result),
        *risk_notes(result),
        *bound_notes(result.checks, unequal),
    )


def _comparison(single: SingleTaskComparison) -> tuple[pd.DataFrame, list[str]]:
    frame = pd.DataFrame(
        (r.reading, r.learner, bounds.get(r.id).label, r.empirical_loss, r.tau, r.M, r.bound)
        for r in single.rows
    ).set_axis(["reading", "learner", "source", "R_emp", "tau", "M", "risk bound"], axis=1)
    mean = sum(single.mu) / len(single.mu)
    remarks = [
        f"Single tasks are penalised by |w|^2 / mu, with mean mu = {mean:.4g}; their bounds (5) "
        f"run from {min(single.per_task):.4g} to {max(single.per_task):.4g}."
    ]
    if single.zero_loss is not None:
        frame["beaten by zero"] = ["yes" if r.beaten_by_zero else "no" for r in single.rows]
        remarks.append(
            f"Always predicting 0 has the summed training loss {single.zero_loss:.4g}. A bound "
            "that it beats is uninformative, and so is a comparison of two such bounds."
        )
    if single.lambda1 is not None:
        met = "holds" if single.lambda1 < mean else "does not hold"
        remarks.append(f"Remark 7's rule lambda1 < mean mu {met}: lambda1 = {single.lambda1:.4g}.")
    remarks.append(
        "A smaller tau shows stronger regularisation, not that sharing helps: compare whole "
        "bounds, like for like. These are values of formulas; certify checks their assumptions."
    )
    return frame, remarks


def _tables(result: "StabilityResult") -> Iterator[tuple[str, pd.DataFrame, Sequence[str]]]:
    yield f"Stability of {model_name(result)}", checks_frame(result), notes(result)
    if result.single_task is not None:
        title = f"\nAgainst single-task learning, at delta = {result.options['delta']:g}"
        yield title, *_comparison(result.single_task)


def terminal(result: "StabilityResult") -> Group:
    """Both tables, for rich."""
    return Group(*(terminal_table(f, title=title, notes=n) for title, f, n in _tables(result)))


def html(result: "StabilityResult") -> str:
    """Both tables, for a notebook."""
    return "".join(html_table(frame, notes=remarks) for _, frame, remarks in _tables(result))


def files(result: "StabilityResult") -> dict[str, str]:
    """The witness and the comparison as CSV."""
    witness = result.witness._stored()
    points = pd.DataFrame(witness.test_points).rename(columns=lambda k: f"test x{k + 1}")
    moved = "replaced" if witness.new_labels else "removed"
    head = {
        "task": result.tasks,
        f"{moved} data row": [row + 1 for row in witness.source_rows],
        "change": witness.changes,
        "test y": witness.test_labels,
    }
    if witness.new_labels:
        head["new y"] = witness.new_labels
    written = {"stability-witness.csv": csv_table(pd.DataFrame(head).join(points))}
    if result.single_task is not None:
        written["stability-single-task.csv"] = csv_table(_comparison(result.single_task)[0])
    return written


def sweep_rows(result: "StabilitySweepResult") -> Iterator[tuple[Any, ...]]:
    """Each value of the sweep, followed by the `SWEEP_COLUMNS`."""
    for point in result.points:
        measured = shown(point.measured, point.solver_error)
        exceeded = [check for check in point.checks if check.verdict != NOT_VIOLATED]
        verdict = NOT_VIOLATED if point.checks else ""
        if exceeded:
            verdict = "; ".join(f"{source(check)}: {check.verdict}" for check in exceeded)
        elif math.isnan(measured):
            verdict = WITHIN_ERROR
        value = int(point.value) if result.over == "n0" else float(point.value)
        yield value, measured, point.proved, point.printed, point.solver_error, verdict


def sweep_frame(result: "StabilitySweepResult") -> pd.DataFrame:
    """One row per value of the sweep."""
    frame = pd.DataFrame(sweep_rows(result), columns=[result.over, *SWEEP_COLUMNS])
    return frame.astype({"proved": float, "printed": float})


def slopes(result: "StabilitySweepResult") -> str:
    """The log-log slope of each coefficient that has one."""
    parts = [f"{name} {slope:.3f}" for name, slope in result.slopes.items() if slope is not None]
    if result.slope_stderr is not None:
        parts[0] += f" (standard error {result.slope_stderr:.2g})"
    return ", ".join(parts) or "none"


def sweep_notes(result: "StabilitySweepResult") -> tuple[str, ...]:
    """The slopes, the rate condition and the domain."""
    lines = [f"{model_name(result)}. Log-log slopes: {slopes(result)}."]
    if result.meets_rate is not None:
        lines.append(
            f"The measured slope is {'' if result.meets_rate else 'not '}below the -1/2 that "
            "condition (4) asks for. Measurements cannot prove the rate."
        )
    if lost := sum(is_resolved(p.measured, p.solver_error) is False for p in result.points):
        lines.append(
            f"Nothing was measured at {lost} of {len(result.points)} values: the largest change "
            "there is within the solver error."
        )
    unequal = min(result.sizes) if result.over != "n0" and len(set(result.sizes)) > 1 else None
    checks = [check for point in result.points for check in point.checks]
    if any(point.witness.withheld for point in result.points):
        lines.append(WITHHELD)
    return (*lines, *domain_notes(result), *bound_notes(checks, unequal))
