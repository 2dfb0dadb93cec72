"""A generalization report for the terminal and for LaTeX."""

from typing import TYPE_CHECKING

import pandas as pd

from ..._core.screen import cell
from ..records import NOT_A_CERTIFICATE, NOT_ASKED, Assumption
from .summary import baseline_name, doubts, facts, is_auc, left_out, upward, verdict

if TYPE_CHECKING:
    from .result import CertifyResult

_NEGLIGIBLE = 1e-12  # a term below this is a rounding margin, and is shown as 0


def rounded_frame(result: "CertifyResult") -> pd.DataFrame:
    """The table for a narrow page, to be shown with `key` and `verdict`."""
    marks = {"proved, uninformative": "proved*", NOT_A_CERTIFICATE: "printed"}
    frame = result.to_frame().drop(columns=["risk", "label", "population"]).replace(marks)
    terms = frame.select_dtypes("number")
    frame[terms.columns] = terms.mask(terms < _NEGLIGIBLE, 0.0)
    return frame.assign(bound=terms["bound"].map(upward))


def key(result: "CertifyResult") -> tuple[str, ...]:
    """What the marks of `rounded_frame` mean."""
    marks = []
    if is_auc(result):
        marks.append("The bounds in the table are on 1 - AUC.")
    if any(certificate.informative is False for certificate in result.certificates):
        marks.append(f"A star marks an uninformative bound: {baseline_name(result)} does as well.")
    if result.printed is not None:
        marks.append(f"The printed value is {NOT_A_CERTIFICATE}.")
    return (" ".join(marks),) if marks else ()


def inapplicable(result: "CertifyResult") -> dict[str, str]:
    """For each reason, the families that it rules out."""
    reasons = dict.fromkeys(
        skipped.reason for skipped in result.skipped if skipped.reason != NOT_ASKED
    )
    return {
        reason: ", ".join(skipped.method for skipped in result.skipped if skipped.reason == reason)
        for reason in reasons
    }


def not_asked(result: "CertifyResult") -> str:
    names = ", ".join(skipped.method for skipped in result.skipped if skipped.reason == NOT_ASKED)
    return f"Not asked for: {names}." if names else ""


def in_brief(result: "CertifyResult") -> tuple[str, ...]:
    """The first screen of the page, as lines of text."""
    lines = (f"{heading}: {' '.join(texts)}" for heading, texts in facts(result).items())
    return (verdict(result), *doubts(result), *lines)


def least(result: "CertifyResult") -> str:
    """Which certificate the verdict quotes, and the least that needs no held-out row."""
    best = result.best()
    alone = result.best(holdout=False)
    if best is None or len(result.certificates) == 1:
        return ""
    text = f"The least certificate is {best.method}"
    if alone is not None and alone is not best:
        text += f"; from the training rows alone, {cell(upward(alone.bound))} ({alone.method})"
    return text + "."


def notes(result: "CertifyResult") -> tuple[str, ...]:
    """Everything that stands under the table."""
    shares = ", ".join(f"{family} {share:.4g}" for family, share in result.delta_shares.items())
    models = f"; each share covers {result.choices:,} models" if result.choices > 1 else ""
    chosen = min(result.trials, key=lambda trial: trial.bound, default=None)
    return (
        *in_brief(result),
        *left_out(result),
        *filter(None, [least(result)]),
        f"delta = {result.delta:g} is spent as {shares}{models}.",
        *([f"The best setting of the grid: {setting_text(chosen.setting)}."] if chosen else []),
        *(f"Skipped {names}: {reason}." for reason, names in inapplicable(result).items()),
        *filter(None, [not_asked(result)]),
        *(f"{assumption.status.capitalize()}: {assumption.text}" for assumption in guards(result)),
    )


def guards(result: "CertifyResult") -> list[Assumption]:
    """The assumptions that were checked or enforced."""
    return [
        assumption
        for assumption in result.assumptions
        if assumption.status != "declared" and not assumption.doubted
    ]


def setting_text(setting: dict[str, object]) -> str:
    return ", ".join(f"{name} = {cell(value)}" for name, value in setting.items())
