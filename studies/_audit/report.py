"""Recompute every claim of a generalization report from the evidence that it stores."""

import math
import os
import re
from pathlib import Path

from .._certify.coverage import Feature
from .._certify.proofs import picks
from .._certify.proofs.families import rademacher
from .._certify.records import Certificate, DeltaSplit, Derivation
from .._certify.report.result import CertifyResult
from .._core.errors import InputError
from .._core.progress import progress
from .._stored import read_result
from .derivation import (
    PROGRESSIVE,
    ROUNDING,
    Findings,
    Scored,
    at_most,
    check_derivation,
    check_level,
    log_level,
)
from .report_result import AuditedBound, AuditReportResult

# These bound one event, as a sum over the tasks.
_DEVIATIONS = {
    "stability-2": "zhang2015.theorem2",
    "stability-b": "mtlbounds.theorem_b",
    "stability-c": "mtlbounds.theorem_c",
    "stability-moment": "mtlbounds.stability_moment",
}
_FORMULAS = _DEVIATIONS | {
    "rademacher": "mtlbounds.margin",
    "stability-pac-bayes": "mtlbounds.stability_pac_bayes",
    "pac-bayes": "mtlbounds.pac_bayes",
    "pac-bayes-prior": "mtlbounds.pac_bayes",
    "deletion": "mtlbounds.deletion",
    "pick-to-learn": picks.FORMULA,
    "progressive": PROGRESSIVE,
}
_OTHER_SUFFIXES = (".html", ".pdf", ".png", ".tex", ".csv")
_PERCENT_ROUNDING = 5e-3  # relative; a split names its percentage to three digits


def audit_report(report: str | os.PathLike[str] | CertifyResult) -> AuditReportResult:
    """Recompute each bound of a report of `certify`, as far as its stored evidence goes.

    It reads no data. So it finds a slip or an edit, but not evidence that was made up as a whole.

    Parameters
    ----------
    report : path or CertifyResult
        The JSON file, or the result itself.

    Examples
    --------
    >>> import studies
    >>> audited = audit_report(studies.certify_predictions([0, 1] * 50, [0, 1] * 49 + [0, 0]))
    >>> audited.holds, round(audited.bounds[0].recomputed, 4)
    (True, 0.0466)
    """
    name = None
    if not isinstance(report, CertifyResult):
        name = Path(report).name
        _refuse_other_parts(Path(report))
        stored = read_result(report)
        if not isinstance(stored, CertifyResult):
            raise InputError(
                f"{report} is a result of {stored.study}, which has no certificates; give the JSON "
                "file of certify"
            )
        report = stored
    further = report._further_bounds()
    derivations = {(one.claim, one.part): one for one in report.derivations}
    bounds = [_audit_certificate(report, certificate) for certificate in report.certificates]
    with progress("Recomputing", len(further)) as advance:
        for claim, part, stated in further:
            found = Findings(claim, part, stated)
            with found.of_untrusted_numbers():
                _check_further(found, report, derivations.get((claim, part)))
            bounds.append(found.record())
            advance()
    contradictions = tuple(report._contradictions())
    return AuditReportResult(
        options={"report": name},
        data_hash=report.data_hash,
        holds=not contradictions and not any(bound.faults for bound in bounds),
        bounds=tuple(bounds),
        contradictions=contradictions,
    )


def _refuse_other_parts(path: Path) -> None:
    """Name the JSON file to someone who gave the report's folder, or its page or table."""
    stored = path / "certify.json" if path.is_dir() else path.with_suffix(".json")
    if stored.is_file() and (path.is_dir() or path.suffix in _OTHER_SUFFIXES):
        raise InputError(f"only a report's JSON file holds its evidence; give {stored}")


def _scale(report: CertifyResult) -> float:
    """The largest value of the report's risk."""
    if not report._regression:
        return 1.0
    y_range = report.options.get("y_range")
    if y_range is None:
        y_range = -report.options["y_bound"], report.options["y_bound"]
    return report._risk(tuple(y_range)).scale  # type: ignore[call-arg]


def _stores_evidence(report: CertifyResult) -> bool:
    """Tallies and derivations came with version 0.3, as did the libraries' versions."""
    return bool(report.libraries)


def _family(method: str) -> str:
    return "stability" if method.startswith("stability") else method


def _audit_certificate(report: CertifyResult, certificate: Certificate) -> AuditedBound:
    found = Findings(certificate.method, "", certificate.bound)
    with found.of_untrusted_numbers():
        _check_certificate(found, report, certificate)
        _check_delta(found, report, certificate)
        _check_sizes(found, report, certificate)
    return found.record()


def _check_certificate(found: Findings, report: CertifyResult, certificate: Certificate) -> None:
    method, formula = certificate.method, certificate.formula
    if method == "holdout":
        is_its_own = formula.startswith(("mtlbounds.holdout", "mtlbounds.betting"))
    else:
        is_its_own = formula == _FORMULAS.get(method)
    found.check("the choice of formula", is_its_own, f"{formula} is no formula of {method}")
    if method in ("holdout", "pick-to-learn") and _stores_evidence(report):
        found.check("the number of units", certificate.tally is not None, "its tally is missing")

    risk_scale = _scale(report)
    scale = risk_scale / len(report.tasks) if method in _DEVIATIONS else risk_scale
    solver = certificate.terms.get("solver", 0.0)
    if solver:
        found.check("the solver's term", solver > 0, "its solver term is negative")
        found.as_stored.append("the solver's term")
    derivation = Derivation(
        claim=method,
        part="",
        bound=certificate.bound,
        formula=formula,
        inputs=certificate.inputs,
        tally=certificate.tally,
    )
    measured = None if report.holdout_error is None else report.holdout_error / risk_scale
    scored = _scored(report, derivation, sum(report.holdout_sizes), measured)
    check_derivation(found, derivation, scored, scale, solver)


def _scored(report: CertifyResult, derivation: Derivation, rows: int, mean: float | None) -> Scored:
    """The claim's `rows` and measured `mean`, where its bound counts just those."""
    if derivation.formula == picks.FORMULA:
        # A pool is no larger than the half that it was split from, all of which has trained.
        return Scored(rows or sum(report.sizes), None)
    is_dealt = report.dealt and derivation.claim not in ("per-task", "new-task")
    # With groups, the AUC counts the pairs that coins choose.
    has_coins = Feature.AUC in report._risk.features and len(_strata(derivation)) > (
        1 if derivation.claim in ("per-task", "new-task") else len(report.tasks)
    )
    return Scored(rows, None if is_dealt or has_coins else mean)


def _strata(derivation: Derivation) -> tuple[str, ...]:
    return () if derivation.tally is None else derivation.tally.strata


def _check_delta(found: Findings, report: CertifyResult, certificate: Certificate) -> None:
    """The family's share pays for each model, each of its events and each later split."""
    family = _family(certificate.method)
    share = report.delta_shares[family] / report.choices
    other_events = (
        math.exp(log_level(other.inputs))
        for other in report.certificates
        if _family(other.method) == family and other is not certificate
        if not {other.method, certificate.method} <= _DEVIATIONS.keys()
    )
    share -= max(other_events, default=0.0)
    if certificate.method == "rademacher":
        inputs = certificate.inputs
        points = [math.log(inputs["x"] / rademacher.NORM_START, rademacher.NORM_RATIO)]
        if "bias" in certificate.terms:
            points.append(inputs["beta"] / rademacher.BIAS_STEP)
        share /= math.prod((round(j) + 1) * (round(j) + 2) for j in points)
    if certificate.delta_splits:
        left = report.delta
        for split in certificate.delta_splits:
            fault = f"the split among the {split.among} leaves less than {split.share:.6g}"
            found.check("each split of delta", split.share <= left * _fraction(split), fault)
            left = split.share
        share = min(share, left)
    else:
        found.as_stored.append("the splits of delta within its family")
    check_level(found, certificate.inputs, share)


def _fraction(split: DeltaSplit) -> float:
    """The most that a split can leave, from the words that `Budget.split` gave it."""
    if parts := re.search(r"(?:^one of |endless list, 1/)([\d,]+)$", split.part):
        return 1 / int(parts[1].replace(",", "")) * (1 + ROUNDING)
    if percent := re.search(r", ([\d.e+-]+)%", split.part):
        return min(float(percent[1]) / 100 * (1 + _PERCENT_ROUNDING), 1 + ROUNDING)
    raise ValueError(f"{split.part!r} is no part of a split")


def _check_sizes(found: Findings, report: CertifyResult, certificate: Certificate) -> None:
    """The formula's sizes and its empirical loss, against those in the rest of the report."""
    method, inputs = certificate.method, certificate.inputs
    sizes = report.holdout_sizes if certificate.uses_holdout else report.sizes
    limits = {"m": sum(sizes), "n_eff": sum(sizes), "n0": min(sizes), "d": max(sizes)}
    for name in limits.keys() & inputs.keys():
        fault = f"its {name} is {inputs[name]:.6g}, but the report's sizes allow {limits[name]:,}"
        found.check("the sizes", at_most(inputs[name], limits[name]), fault)
    if method in ("rademacher", *_DEVIATIONS) and report.train_error is not None:
        empirical = certificate.scale * inputs["R_emp"]
        fault = f"it rests on a loss of {empirical:.6g}, but {report.train_error:.6g} was measured"
        scale = _scale(report)
        found.check(
            "the measured risk", at_most(report.train_error / scale, empirical / scale), fault
        )
    is_plain_count = report.risk == "error" and len(set(sizes)) == 1 and "k" in inputs
    if is_plain_count and inputs["m"] == sum(sizes) and report.holdout_error is not None:
        errors = report.holdout_error * inputs["m"]
        fault = f"it counts {inputs['k']:,.0f} errors, but {errors:,.0f} were measured"
        found.check("the measured risk", at_most(errors, inputs["k"]), fault)


def _check_further(found: Findings, report: CertifyResult, derivation: Derivation | None) -> None:
    """A bound on a task, a class, a gain or a new task."""
    scale = _scale(report)
    rows, measured, parts = _about(report, found.claim, found.part)
    if derivation is None:
        if _stores_evidence(report):
            found.faults.append("its derivation is missing")
        if found.claim == "per-task" and measured is not None:
            fault = f"it is below the {measured:.6g} that was measured"
            found.check("the measured risk", at_most(measured / scale, found.stated / scale), fault)
        found.as_stored.append("the bound itself, as versions up to 0.2 stored no evidence for it")
        return
    mean = None if measured is None else measured / scale
    if mean is not None and found.claim.startswith("gain"):
        mean = (1 - mean) / 2 if found.claim == "gain" else (1 + mean) / 2
    if derivation.tally is None:
        found.check(
            "the choice of formula", derivation.formula == PROGRESSIVE, "its tally is missing"
        )
    check_derivation(found, derivation, _scored(report, derivation, rows, mean), scale)
    check_level(found, derivation.inputs, report.delta_shares[found.claim] / report.choices / parts)


def _about(report: CertifyResult, claim: str, part: str) -> tuple[int, float | None, int]:
    """A claim's scored rows and measured value, and among how many its share is split."""
    if claim == "per-task":
        place = report.tasks.index(part)
        rows = report.holdout_sizes[place] if report.holdout_sizes else report.sizes[place]
        return rows, report.per_task[place].measured, len(report.tasks)
    if claim == "per-class":
        [of_class] = (one for one in report.per_class if one.label == part)
        labels = {line.label for line in report.errors if line.label is not None}
        return of_class.rows, of_class.measured, max(len(labels), len(report.per_class))
    if claim == "new-task":
        assert report.new_task is not None
        return report.new_task.tasks, report.new_task.measured, 1
    assert report.gain is not None
    return sum(report.holdout_sizes), report.gain.measured, 1
