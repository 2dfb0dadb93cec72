"""What a report says to a reader who knows no learning theory, the same in every format."""

from decimal import ROUND_CEILING, Context, Decimal
from statistics import fmean
from typing import TYPE_CHECKING

from ..._core.screen import cell
from ..._data.names import counted

if TYPE_CHECKING:
    from .result import CertifyResult

_CLASSES_SHOWN = 4
_RIVALS = {"independent": "learning each task alone", "constant": "a constant for each task"}


def upward(bound: float) -> float:
    """`bound` to four significant digits, never below itself."""
    return float(Context(prec=4, rounding=ROUND_CEILING).create_decimal_from_float(bound))


def downward(bound: float) -> float:
    """`bound` to four significant digits, never above itself."""
    return 0.0 - upward(-bound)


def is_auc(result: "CertifyResult") -> bool:
    return result._risk.quoted_as_complement


def baseline_name(result: "CertifyResult") -> str:
    return result._risk.baseline_name


def risk_name(result: "CertifyResult") -> str:
    """The exact risk. A result of version 0.1 has its clipping among the assumptions only."""
    if result._regression and "clipped" not in result.risk:
        return f"{result.risk} with labels and predictions clipped"
    return result.risk


def scored_name(result: "CertifyResult") -> str:
    """What the rows of `holdout_error` are."""
    return "scored" if _is_progressive(result) else "held-out"


def _is_progressive(result: "CertifyResult") -> bool:
    return any(certificate.method == "progressive" for certificate in result.certificates)


def _quantity(result: "CertifyResult") -> str:
    return result._risk.short_name


def _limit(result: "CertifyResult", bound: float) -> str:
    """A bound on the risk, in the terms in which people quote it."""
    if is_auc(result):
        return f"at least {max(Decimal(0), 1 - Decimal(repr(upward(bound)))):f}"
    return f"at most {cell(upward(bound))}"


def _value(result: "CertifyResult", risk: float) -> str:
    return cell(1 - risk if is_auc(result) else risk)


def headline(result: "CertifyResult") -> str:
    """The guarantee in a few words."""
    best = result.best()
    if best is None:
        return "No certificate"
    name = _quantity(result)
    return f"{name[0].upper()}{name[1:]} {_limit(result, best.bound)}"


def verdict(result: "CertifyResult") -> str:
    """What the report proves, and of which rows."""
    best = result.best()
    if best is None:
        return "No certificate could be given."
    name = "AUC" if is_auc(result) else risk_name(result)
    if result.clipped_labels:
        name += f" (which changes {counted(result.clipped_labels, 'label')} here)"
    label = "the label" if result.label is None else repr(result.label)
    text = (
        f"With probability at least {1 - result.delta:.10g}, the {name} in predicting {label} is "
        f"{_limit(result, best.bound)}"
    )
    if is_auc(result):
        text += f" (1 minus the bound {cell(upward(best.bound))})"
    text += f" on {population(result)}."
    if best.informative is False and result.baseline is not None:
        text += (
            f" That is uninformative: {baseline_name(result)} has "
            f"{_value(result, result.baseline)}."
        )
    return text


def population(result: "CertifyResult") -> str:
    """The rows that the report speaks of. The results of version 0.1 do not store them."""
    return result.population or "new rows drawn like the certified ones"


def meaning(result: "CertifyResult") -> str:
    """The risk and the probability, in everyday words."""
    risk = result._risk.meaning
    return (
        f"{risk} If the assumptions hold, at most {100 * result.delta:.10g}% of samples like this "
        "one give a report in which any guarantee is false. Measured figures are no guarantees."
    ).strip()


def doubts(result: "CertifyResult") -> tuple[str, ...]:
    """Where the data speak against an assumption."""
    return tuple(
        f"Warning: {assumption.text}" for assumption in result.assumptions if assumption.doubted
    )


def left_out(result: "CertifyResult") -> tuple[str, ...]:
    return tuple(
        f"Left out: {counted(part.rows, 'row')}, because {part.reason}." for part in result.left_out
    )


def facts(result: "CertifyResult") -> dict[str, list[str]]:
    """The sentences that stand under the verdict, by their heading."""
    sections = {
        "Predictor": _predictor(result),
        "Baseline": [_baseline(result)],
        "Measured": _measured(result),
        "Errors by class": _classes(result),
        "Worst task": _worst_task(result),
        "Gain": _gain(result),
        "New task": _new_task(result),
        "Assumed, not checked": [
            assumption.text
            for assumption in result.assumptions
            if assumption.status == "declared" and not assumption.doubted
        ],
    }
    return {heading: lines for heading, lines in sections.items() if lines}


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:].removesuffix('.')}."


def _predictor(result: "CertifyResult") -> list[str]:
    model = result.options.get("model", "that was given")
    lines = [_sentence(result.predictor or f"the model {model}") + " A refit is not covered."]
    if result.model_note:
        lines.append(result.model_note)
    if result.model_hash:
        lines.append(f"As a file it has the SHA-256 {result.model_hash}.")
    return lines


def _baseline(result: "CertifyResult") -> str:
    if result.baseline is None:
        return "Without labels there is no majority class to compare with."
    if is_auc(result):
        return f"Guessing has an AUC of {_value(result, result.baseline)}."
    whose = "each task's " if len(result.tasks) > 1 else "the "
    answer = baseline_name(result).removeprefix("the ")
    return f"Always answering with {whose}{answer} has {cell(result.baseline)}, as measured."


def _measured(result: "CertifyResult") -> list[str]:
    parts = [
        f"{_value(result, risk)} on {sum(sizes):,} {name} rows"
        for risk, sizes, name in [
            (result.train_error, result.sizes, "training"),
            (result.holdout_error, result.holdout_sizes, scored_name(result)),
        ]
        if risk is not None
    ]
    if not parts:
        return []
    sentence = f"{', '.join(parts)}."
    if is_auc(result):
        sentence = f"AUC {sentence}"
    if any(certificate.method == "pick-to-learn" for certificate in result.certificates):
        sentence += " These are no fair sample: the model saw them, and picked the hard ones."
    elif result.holdout_error is None:
        sentence += " Training rows flatter a model."
    return [sentence]


def _classes(result: "CertifyResult") -> list[str]:
    """The worst classes first. A class's error is a mean over the tasks that have it."""
    if result.per_class:
        lines = [
            f"Class {claim.label}: at most {cell(upward(claim.bound))} (measured "
            f"{cell(claim.measured)} on {counted(claim.rows, 'row')})."
            for claim in sorted(result.per_class, key=lambda claim: -claim.bound)
        ]
    else:
        held = result.holdout_error is not None
        seen: dict[str, list[tuple[float, int]]] = {}
        for row in result.errors:
            error, rows = (row.holdout, row.holdout_rows) if held else (row.train, row.train_rows)
            if row.label is not None and error is not None:
                seen.setdefault(row.label, []).append((error, rows))
        means = {label: fmean(error for error, _ in parts) for label, parts in seen.items()}
        noun = "held-out row" if held else "training row"
        lines = [
            f"Class {label}: measured {cell(means[label])} on "
            f"{counted(sum(rows for _, rows in seen[label]), noun)}."
            for label in sorted(means, key=lambda label: -means[label])
        ]
    if len(lines) > _CLASSES_SHOWN:
        shown = _CLASSES_SHOWN - 1
        lines[shown:] = [f"These are the worst {shown} of {len(lines):,} classes."]
    if result.per_class and len(result.tasks) > 1:
        lines.append("Each is a mean over the tasks whose rows include the class.")
    return lines


def _worst_task(result: "CertifyResult") -> list[str]:
    if not result.per_task:
        return []
    worst = max(result.per_task, key=lambda claim: claim.bound)
    lines = [
        f"In every task the {_quantity(result)} is {_limit(result, worst.bound)}. The weakest "
        f"guarantee is that of task {worst.task}."
    ]
    if uninformative := sum(claim.informative is False for claim in result.per_task):
        lines.append(
            f"For {uninformative:,} of {counted(len(result.per_task), 'task')} the bound is "
            f"uninformative: it is no better than the {_quantity(result)} of "
            f"{baseline_name(result)}."
        )
    return lines


def _gain(result: "CertifyResult") -> list[str]:
    if (gain := result.gain) is None:
        return []
    rival = _RIVALS.get(gain.against, "the rival's predictions")
    better = "higher" if is_auc(result) else "lower"
    limits = f"at least {cell(downward(gain.lower))}"
    if gain.upper is not None:
        limits += f" and at most {cell(upward(gain.upper))}"
    amount = f"{limits} (measured {cell(gain.measured)})"
    if gain.lower > 0:
        text = f"The {_quantity(result)} is {better} than with {rival} by {amount}."
    elif gain.upper is not None and gain.upper < 0:
        text = f"The model is shown to be worse than {rival}: its gain is {amount}."
    elif gain.measured < 0:
        text = (
            f"No gain over {rival} is shown. As measured, that rival is better by "
            f"{cell(-gain.measured)}; the gain is {limits}."
        )
    else:
        text = f"No gain over {rival} is shown: it is {amount}."
    if _is_progressive(result):
        return [text, "This compares the rounds' models on average, not the two final predictors."]
    return [text]


def _new_task(result: "CertifyResult") -> list[str]:
    if (new := result.new_task) is None:
        return []
    lines = [
        f"On average over new tasks from the same source, the {_quantity(result)} is "
        f"{_limit(result, new.bound)} (measured {_value(result, new.measured)} on "
        f"{counted(new.tasks, 'task')} kept out). A single new task may do worse."
    ]
    if result.baseline is not None and new.bound >= result.baseline:
        lines.append(
            f"That is uninformative: the bound is no better than the {_quantity(result)} of "
            f"{baseline_name(result)} in the other tasks."
        )
    return lines
