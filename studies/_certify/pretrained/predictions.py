"""A certificate from nothing but a model's predictions on rows that it never saw."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rademacher.checks import check_count, check_probability

from ..._core.errors import InputError
from ..._core.progress import progress
from ..._data import Tasks
from ..._data.names import bare, counted, listed
from ..._data.tasks import LeftOut, _column
from ..proofs.evidence import ErcDraws, Evidence, Rival
from ..proofs.prove import run_families
from ..proofs.units import check_rows
from ..records import Assumption, fixed_in_advance
from ..report.result import CertifyResult, report
from ..rows.labels import label_text, with_positive_last
from ..rows.sampling import (
    check_choice,
    check_every_class,
    doubt,
    equal_classes,
    independence,
    members,
)
from ..rows.scored import BY_CLASS, Index, Measure, ScoredRows

_Column = NDArray[Any]


@progress("Certifying")
def certify_predictions(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    tasks: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    risk: str = "error",
    y_range: tuple[float, float] | None = None,
    per_task: bool = False,
    against: ArrayLike | None = None,
    positive: Any = None,
    delta: float = 0.05,
    choices: int = 1,
    seed: int = 0,
) -> CertifyResult:
    """Bound the risk of any model, from its predictions on rows that it never saw.

    Neither its training nor any choice of it may have used these rows. They may be in any order.

    Parameters
    ----------
    y_true, y_pred : arrays of shape (rows,)
        Labels, as numbers or words, and the predicted ones. For the AUC, `y_pred` holds scores
        that are higher for the class `positive`.
    tasks : array of shape (rows,), optional
        Each row's task. The risk is the mean over the tasks.
    groups : array of shape (rows,), optional
        Rows with one value are one unit, and count once. A group must lie in one task.
    risk : {"error", "balanced-error", "auc", "mse", "mae"}
        Every bound is an upper bound, so for "auc" it is on 1 - AUC. A tie counts as an error.
    y_range : (float, float)
        For "mse" and "mae", the least and the largest possible label, known without these rows.
        Labels and predictions are clipped to it.
    per_task : bool
        Also bound each task, and for an error each class.
    against : array of shape (rows,), optional
        The predictions of a rival that never saw these rows either, for a certified gain over it.
    positive : label, optional
        For the AUC, the class that a high score stands for. Of two numbers it is by default the
        larger; if the labels are words it must be named.
    delta : float
        The probability that any claim of the report fails.
    choices : int
        How many models you choose among on these rows. Each is paid for.
    seed : int
        The seed of the AUC's pairing of rows.

    Examples
    --------
    >>> result = certify_predictions(["cat", "dog"] * 100, ["cat", "dog"] * 98 + ["cat"] * 4)
    >>> round(result.holdout_error, 4), round(result.best().bound, 4)
    (0.01, 0.0311)
    """
    return certify_columns(
        checked_columns(y_true, y_pred, tasks, groups, against),
        risk=risk,
        y_range=y_range,
        per_task=per_task,
        positive=positive,
        delta=delta,
        choices=choices,
        seed=seed,
    )


def checked_columns(
    y_true: Any, y_pred: Any, tasks: Any, groups: Any, against: Any
) -> dict[str, _Column]:
    """The arguments that were given, as columns of one length."""
    if isinstance(against, str):
        raise InputError(f"against takes a rival's predictions, one for each row; not {against!r}")
    given = {"y_true": y_true, "y_pred": y_pred, "tasks": tasks, "groups": groups}
    given["against"] = against
    found: dict[str, _Column] = {}
    for name, values in given.items():
        if values is None and not name.startswith("y_"):
            continue
        shape = np.shape(values) if hasattr(values, "shape") else np.array(values, object).shape
        if not shape or not shape[0] or shape[1:] not in ((), (1,)):
            raise InputError(f"{name} must hold one value for each row, but has the shape {shape}")
        if shape[0] != (count := len(found.get("y_true", values))):
            raise InputError(f"{name} has {counted(shape[0], 'row')}, but y_true has {count:,}")
        found[name] = _column(name, values, count)
    return found


def certify_columns(
    columns: dict[str, _Column],
    *,
    rival: str = "the given rival",
    origin: str = "predictions as given",
    label: str | None = None,
    left_out: tuple[LeftOut, ...] = (),
    positive: Any,
    independent_rows: bool = False,
    risk: str,
    y_range: Any,
    per_task: bool,
    delta: float,
    choices: int = 1,
    seed: int = 0,
) -> CertifyResult:
    """The report on `columns`, which are named as the arguments of `certify_predictions`."""
    measure, delta = Measure.named(risk, y_range), check_probability("delta", delta)
    outputs: dict[str, _Column] = {
        name: columns[name] for name in ("y_pred", "against") if name in columns
    }
    numbers = np.column_stack([_as_numbers(own, columns["y_true"]) for own in outputs.values()])
    data = Tasks(
        numbers,
        columns["y_true"],
        columns.get("tasks"),
        groups=columns.get("groups"),
        left_out=left_out,
        label_name=label,
    )
    rows, by_class = members(data), risk in BY_CLASS
    for name, values in outputs.items():
        _check_kind("the rival's" if name == "against" else "the", values, data.y, measure)
    labels = _classes(data, rows, measure, by_class) if measure.classifier else None
    if labels is not None and measure.kind == "auc":
        labels = _oriented(labels, data.names, positive)
    elif positive is not None:
        raise InputError("positive (--positive) says what a high score means: it is for --risk auc")
    groups = None if data.groups is None else [data.groups[own] for own in rows]
    held, *other = (
        _scored(data.y, values, rows, labels, measure, by_class, groups)
        for values in outputs.values()
    )
    check_rows(held, measure, data.names)
    evidence = Evidence(
        measure=measure,
        draws=ErcDraws(seed=seed),
        held=held,
        per_task=per_task,
        rival=Rival(rival, other[0].predictions) if other else None,
    )
    choices = check_count("choices", choices)
    options = {"risk": risk, "y_range": None if measure.classifier else list(measure.y_range)}
    call = options | {"per_task": per_task, "positive": positive, "delta": delta}
    call |= {"choices": choices, "seed": seed}
    words = ", ".join(f"{key}={value!r}" for key, value in call.items())
    notes = [
        independence(data, by_class, on_your_word=independent_rows),
        *_assumptions(data, outputs, labels, measure, by_class),
        *check_choice(left_out, by_class),
    ]
    provisos = ["the model saw none of these rows"]
    if by_class:
        provisos.append("no task has a class beyond those of its rows here")
    account = run_families(
        evidence, delta=delta, models=choices, methods=["holdout"], description=None
    )
    return report(
        evidence,
        replace(account, skipped=()),  # no other family can be asked for
        names=data.names,
        source=data,
        provisos=provisos,
        left_out=left_out,
        labels=None if labels is None else [own.tolist() for own in labels],
        options={"model": "trained elsewhere", **call},
        seed=seed,
        data=f"{counted(len(rows), 'task')}, {counted(len(data.y), 'row')} ({origin})",
        data_hash=data.hash,
        printed=None,
        delta=delta,
        choices=choices,
        assumptions=(*notes, fixed_in_advance(choices)),
        predictor="the model that made these predictions",
        command=f"studies.certify_predictions(..., {words})",
    )


def _as_numbers(values: _Column, y: _Column) -> _Column:
    """Predictions in a form that the data's hash takes."""
    if values.dtype.kind != "U":
        return values
    return np.unique(np.append(values, y.astype(str)), return_inverse=True)[1][: len(values)]


def _check_kind(whose: str, values: _Column, y: _Column, measure: Measure) -> None:
    worded, worded_labels = values.dtype.kind == "U", y.dtype.kind == "U"
    if measure.kind == "auc":
        if worded:
            raise InputError(f"the AUC needs scores, but {whose} predictions are words")
    elif not measure.classifier:
        if worded or worded_labels:
            raise InputError(f"a regression needs numbers as labels and as {whose} predictions")
    elif worded != worded_labels:
        kinds = ("numbers", "words")
        raise InputError(
            f"the labels are {kinds[worded_labels]}, but {whose} predictions are {kinds[worded]}: "
            "write both alike, or for scores choose the risk auc"
        )
    elif not worded and (odd := values[(values % 1 != 0) & ~np.isin(values, y)]).size:
        raise InputError(
            f"{whose} predictions must be labels, and {odd[0]:g} is none: turn scores into labels "
            "or choose the risk auc; for a regression choose mse or mae"
        )


def _classes(data: Tasks, rows: list[Index], measure: Measure, by_class: bool) -> list[_Column]:
    """The labels that occur in each task."""
    labels = [np.unique(data.y[own]) for own in rows]
    if not by_class:
        return labels
    check_every_class(data.names, labels)
    for name, own in zip(data.names, labels, strict=True):
        if measure.kind == "auc" and len(own) > 2:
            raise InputError(f"the AUC needs two classes, and task {name!r} has {len(own):,}")
    return labels


def _oriented(pairs: list[_Column], tasks: Sequence[Any], positive: Any) -> list[_Column]:
    """Each task's two labels, with the one that a high score stands for last."""
    if positive is None and pairs[0].dtype.kind == "U":
        raise InputError(
            f"the labels are the words {listed(pairs[0].tolist())}: say which of them a high score "
            "stands for, with positive= or --positive LABEL"
        )
    return [
        with_positive_last(pair, positive, task) for pair, task in zip(pairs, tasks, strict=True)
    ]


def _scored(
    y: _Column,
    values: _Column,
    rows: list[Index],
    labels: list[_Column] | None,
    measure: Measure,
    by_class: bool,
    groups: list[_Column] | None,
) -> ScoredRows:
    if labels is None or measure.kind == "auc":
        truth = [y[own] for own in rows]
        if labels is not None:
            truth = [
                np.where(own == two[1], 1.0, -1.0) for own, two in zip(truth, labels, strict=True)
            ]
        return ScoredRows(truth, [values[own].astype(np.float64) for own in rows], by_class, groups)
    codes = [
        known.searchsorted(y[own]).astype(float) for own, known in zip(rows, labels, strict=True)
    ]
    guesses = [np.where(values[own] == y[own], c, -1) for own, c in zip(rows, codes, strict=True)]
    return ScoredRows(codes, guesses, by_class, groups, [len(known) for known in labels])


def _assumptions(
    data: Tasks,
    outputs: dict[str, _Column],
    labels: list[_Column] | None,
    measure: Measure,
    by_class: bool,
) -> Iterator[Assumption]:
    text = "No model saw these rows, in its training or in the choice of its settings or threshold."
    yield Assumption("declared", text)
    if data.groups is not None:
        yield Assumption("checked", "Each group lies in one task.")
    if labels is None:
        lo, hi = measure.y_range
        yield Assumption(
            "declared", f"The range {lo:.10g} to {hi:.10g} was not read off these rows."
        )
    elif measure.kind == "auc":
        positive = listed(dict.fromkeys(label_text(own[1].item()) for own in labels))
        yield Assumption("declared", f"A higher score speaks for the label {positive}.")
    else:
        if not by_class:
            yield from equal_classes(data, "certify the risk balanced-error")
        yield from _unknown_labels(data.y, outputs)


def _unknown_labels(y: _Column, outputs: dict[str, _Column]) -> Iterator[Assumption]:
    """A prediction of a label that no row has is wrong. A rival must not lose by its spelling."""
    for name, values in outputs.items():
        unknown = np.unique(values[~np.isin(values, y)])
        if not unknown.size:
            continue
        spellings = {bare(str(label)) for label in np.unique(y)}
        respelt = any(bare(str(label)) in spellings for label in unknown)
        recoded = not np.isin(y, values).all()  # as with -1 in place of 0
        if name == "against" and (respelt or recoded):
            raise InputError(
                f"the rival predicts {listed(unknown)}, and the labels are {listed(np.unique(y))}: "
                "write its predictions as the labels are written"
            )
        who = "the rival" if name == "against" else "the model"
        yield doubt(
            f"No row has the label {listed(unknown)}, which {who} predicts. Such predictions "
            "count as wrong"
        )
