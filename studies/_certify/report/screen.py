"""The first screen of a generalization report."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..._core.screen import NAME_LENGTH, Screen, cell, shortened
from ..._data.names import listed
from ..records import NOT_A_CERTIFICATE, NOT_ASKED
from .summary import doubts, downward, facts, is_auc, left_out, upward, verdict

if TYPE_CHECKING:
    from .result import CertifyResult

Table = tuple[list[str], list[list[Any]]]


def first_screen(result: "CertifyResult") -> Screen:
    """The whole verdict, and the certificates or, if they were asked for, the tasks' bounds."""
    header, rows = _tasks(result) if result.per_task else _certificates(result)
    answer, *notes = _with_short_names(result, [verdict(result), *_notes(result)])
    return Screen(
        answer=answer, header=header, rows=rows, notes=notes, extras=list(_extras(result))
    )


def _kind(informative: bool | None) -> str:
    return "proved, uninformative" if informative is False else "proved"


def _certificates(result: "CertifyResult") -> Table:
    rows: list[list[Any]] = [
        [certificate.method, upward(certificate.bound), _kind(certificate.informative)]
        for certificate in sorted(result.certificates, key=lambda certificate: certificate.bound)
    ]
    if result.printed is not None:
        rows.append(["Li, as printed", upward(result.printed.value), NOT_A_CERTIFICATE])
    bounded = "1 - AUC" if is_auc(result) else result._risk.short_name
    return ["method", f"bound on {bounded}", "kind"], rows


def _tasks(result: "CertifyResult") -> Table:
    def quoted(risk: float | None) -> float | None:
        return 1 - risk if is_auc(result) and risk is not None else risk

    limit = "at least" if is_auc(result) else "at most"
    header = ["task, weakest first", "rows", "baseline", "measured", limit, "kind"]
    rows = []
    for claim in sorted(result.per_task, key=lambda claim: -claim.bound):
        bound = downward(1 - claim.bound) if is_auc(result) else upward(claim.bound)
        measured = [quoted(claim.baseline), quoted(claim.measured)]
        rows.append([claim.task, claim.rows, *measured, bound, _kind(claim.informative)])
    return header, rows


def _notes(result: "CertifyResult") -> Iterator[str]:
    """Every guarantee that was asked for, and all that it rests on."""
    yield from doubts(result)
    sections = facts(result)
    yield f"Predictor: {sections['Predictor'][0]}"
    # The first sentence on the worst task repeats the table's first row.
    yield from sections.get("Worst task", [])[1:]
    for heading in ("Gain", "New task", "Assumed, not checked"):
        if heading in sections:
            yield f"{heading}: {' '.join(sections[heading])}"
    yield from _other_bounds(result)


def _extras(result: "CertifyResult") -> Iterator[str]:
    sections = facts(result)
    for heading in ("Measured", "Baseline"):
        if heading in sections:
            yield f"{heading}: {' '.join(sections[heading])}"
    if result.model_note:
        yield result.model_note
    if worst := max(result.per_class, key=lambda claim: claim.bound, default=None):
        mean = ", as a mean over its tasks" if len(result.tasks) > 1 else ""
        limit = cell(upward(worst.bound))
        yield f"Worst class: {shortened(worst.label)}, with an error of at most {limit}{mean}."
    yield from left_out(result)


def _other_bounds(result: "CertifyResult") -> Iterator[str]:
    """How to ask for the certificates that were left out."""
    advice = [
        assumption.text
        for assumption in result.assumptions
        if assumption.status == "enforced" and "--methods" in assumption.text
    ]
    not_asked = [skipped.method for skipped in result.skipped if skipped.reason == NOT_ASKED]
    if advice:
        yield from advice
    elif not_asked:
        yield f"Not asked for: {', '.join(not_asked)}. Name them in --methods."
    if not result.certificates:
        for skipped in result.skipped:
            yield f"Skipped {skipped.method}: {skipped.reason}."


def _with_short_names(result: "CertifyResult", sentences: list[str]) -> list[str]:
    labels = (row.label for row in result.errors)
    names = {*result.tasks, *result.uncertified_tasks, *labels, result.label}
    too_long = [name for name in names if name is not None and len(name) > NAME_LENGTH]
    for name in sorted(too_long, key=len, reverse=True):
        sentences = [sentence.replace(name, shortened(name)) for sentence in sentences]
    # A list of names has already cut their ends, so several may now read alike.
    for name in too_long:
        start = repr(f"{name[:NAME_LENGTH]}...")
        sentences = [sentence.replace(listed([name]), start) for sentence in sentences]
    return sentences
