"""A certificate from nothing but a model's predictions on rows that it never saw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..._core.errors import InputError
from ..._core.progress import progress
from ..._data import Tasks
from ..._data.cuts import distinct_rows
from ..._data.names import bare, counted, listed
from ..._data.tasks import LeftOut, SourceFile, _column, _whole
from ..._data.union import UNLABELLED
from ..call import Call
from ..plan import Plan, plan_predictions
from ..proofs.evidence import ErcDraws, Evidence, Rival
from ..proofs.outcome import Outcome
from ..proofs.prove import prove
from ..records import Assumption
from ..report.build import call_text, report
from ..report.result import CertifyResult
from ..risks.base import Risk
from ..risks.regression import RegressionRisk
from ..rows.dependence import refuse_dependence, signs_of_dependence
from ..rows.labels import label_text, with_positive_last
from ..rows.sampling import (
    check_choice,
    doubt,
    equal_classes,
    independence,
    members,
)
from ..rows.scored import Index, ScoredRows
from ..rows.sharing import layout

_Column = NDArray[Any]


@dataclass(frozen=True)
class Predictions:
    """Predictions from any source, and what that source knows of them.

    Attributes
    ----------
    columns : dict
        Of one length, and named as the arguments of `certify_predictions`. Any "rows"
        holds the source row of each entry.
    rival, origin, label : str
        What the report calls the rival, the source and the label.
    signs_of_dependence : sequence of str
        What the source shows against independent rows, in its features or its id columns.
    """

    columns: dict[str, _Column]
    rival: str = "the given rival"
    origin: str = "predictions as given"
    label: str | None = None
    left_out: tuple[LeftOut, ...] = ()
    fixed_class_counts: bool = False
    signs_of_dependence: Sequence[str] = ()
    files: tuple[SourceFile, ...] = ()


@progress("Certifying")
def certify_predictions(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    tasks: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    risk: str | None = None,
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
    y_true, y_pred : arrays of shape (rows,) or (rows, tasks)
        Labels, as numbers or words, and the predicted ones. For the AUC, `y_pred` holds scores
        that are higher for the class `positive`. Each column of a matrix is a task on the same
        rows, named as in a data frame `y_true`; NaN there stands for a missing label.
    tasks : array of shape (rows,), optional
        Each row's task. The risk is the mean over the tasks.
    groups : array of shape (rows,), optional
        Rows with one value are one unit, and count once.
    risk : {"error", "balanced-error", "auc", "mse", "mae"}, optional
        By default the error, or with `y_range` the mean squared error.
        Every bound is an upper bound, so for "auc" it is on 1 - AUC. A tie counts half.
    y_range : (float, float)
        For "mse" and "mae", the least and the largest possible label, known without these rows.
        Labels and predictions are clipped to it.
    per_task : bool
        Also bound each task, and for an error each class.
    against : array of the shape of `y_pred`, optional
        The predictions of a rival that never saw these rows either, for a certified gain over it.
    positive : label, optional
        For the AUC, the class that a high score stands for. Of two numbers it is by default the
        larger; if the labels are words it must be named.
    delta : float
        The probability that any claim of the report fails.
    choices : int
        How many models you choose among on these rows. Each is paid for.
    seed : int
        The seed of the coins that the AUC tosses for groups, and of any dealing of shared rows.

    Examples
    --------
    >>> result = certify_predictions(["cat", "dog"] * 100, ["cat", "dog"] * 98 + ["cat"] * 4)
    >>> round(result.holdout_error, 4), round(result.best().bound, 4)
    (0.01, 0.0311)
    """
    call = Call(
        risk=risk,
        y_range=y_range,
        per_task=per_task,
        against=against,
        positive=positive,
        delta=delta,
        choices=choices,
        seed=seed,
    )
    if len(_shape(y_true)) == 2 and _shape(y_true)[1] > 1:
        return certify_columns(_of_matrices(y_true, y_pred, tasks, groups, against), call)
    columns = checked_columns(y_true, y_pred, tasks, groups, against)
    return certify_columns(Predictions(columns), call)


def _shape(values: Any) -> tuple[int, ...]:
    return np.shape(values) if hasattr(values, "shape") else np.array(values, object).shape


def _of_matrices(y_true: Any, y_pred: Any, tasks: Any, groups: Any, against: Any) -> Predictions:
    """A task for each column of labels, or for each of `tasks` and each column."""
    import pandas as pd

    count, width = _shape(y_true)
    names = np.array(list(map(str, y_true.columns)) if hasattr(y_true, "columns") else range(width))
    if len(set(names.tolist())) < width:
        raise InputError("two columns of y_true have the same name")
    labelled = ~pd.isna(np.array(y_true, dtype=object))
    if (unlabelled := ~labelled.any(axis=0)).any():
        raise InputError(f"y_true has no label in column {names[unlabelled].tolist()[0]!r}")
    row, column = np.nonzero(labelled)

    entries: dict[str, Any] = {}
    for name, values in {"y_true": y_true, "y_pred": y_pred, "against": against}.items():
        if values is None or isinstance(values, str):
            entries[name] = values
            continue
        if _shape(values) != (count, width):
            raise InputError(f"{name} has the shape {_shape(values)}, but y_true {(count, width)}")
        if hasattr(values, "columns") and set(map(str, values.columns)) == set(names.tolist()):
            values = values.rename(columns=str)[names.tolist()]  # the same names in any order
        entries[name] = np.array(values, dtype=object)[row, column]
        if (gaps := pd.isna(entries[name])).any():
            raise InputError(
                f"{name} is missing or NaN in row {row[gaps][0] + 1}, which has a label for task "
                f"{names[column[gaps][0]].item()!r}. Fill it in: to leave out the rows that a "
                "model fails on would flatter it"
            )
    ids = names[column]
    if tasks is not None:
        sites = _whole(_column("tasks", tasks, count))[row]
        ids = np.char.add(np.char.add(sites.astype(str), ":"), ids.astype(str))
    if groups is not None:
        groups = _column("groups", groups, count)[row]
    columns = checked_columns(tasks=ids, groups=groups, **entries) | {"rows": row}
    missing = int((~labelled).sum())
    return Predictions(columns, left_out=(LeftOut(missing, UNLABELLED),) if missing else ())


def predictions_on(tasks: Tasks, call: Call) -> Predictions:
    """The predictions that `studies.certify` was given for the rows of `tasks`."""
    if tasks.shares_rows and (tasks.fixed_class_counts or call.fixed_class_counts):
        raise InputError(
            "the tasks share rows that were chosen by class, which ties them together: load them "
            "with deal=True"
        )
    columns = checked_columns(tasks.y, call.predictions, tasks.task_ids, tasks.groups, call.against)
    signs = []
    if not call.independent_rows:
        signs = signs_of_dependence(tasks, members(tasks), order=False)
    return Predictions(
        columns | {"rows": tasks.rows},
        label=tasks.label_name,
        left_out=tasks.left_out,
        fixed_class_counts=tasks.fixed_class_counts,
        signs_of_dependence=signs,
        files=tasks.files,
    )


def checked_columns(
    y_true: Any, y_pred: Any, tasks: Any, groups: Any, against: Any
) -> dict[str, _Column]:
    """The arguments that were given, as columns of one length."""
    if isinstance(against, str):
        raise InputError(f"against takes a rival's predictions, one for each row; not {against!r}")
    given = {
        "y_true": y_true,
        "y_pred": y_pred,
        "tasks": tasks,
        "groups": groups,
        "against": against,
    }
    columns: dict[str, _Column] = {}
    for name, values in given.items():
        if values is None and not name.startswith("y_"):
            continue
        shape = _shape(values)
        if not shape or not shape[0] or shape[1:] not in ((), (1,)):
            raise InputError(f"{name} must hold one value for each row, but has the shape {shape}")
        if shape[0] != (count := len(columns.get("y_true", values))):
            raise InputError(f"{name} has {counted(shape[0], 'row')}, but y_true has {count:,}")
        columns[name] = _column(name, values, count)
    return columns


def certify_columns(predictions: Predictions, call: Call) -> CertifyResult:
    """The one path from predictions to their report, whichever way they came."""
    if predictions.fixed_class_counts:
        call = replace(call, fixed_class_counts=True)
    plan = plan_predictions(call, grouped="groups" in predictions.columns)
    if not call.independent_rows:
        refuse_dependence(predictions.signs_of_dependence)
    outcome = _outcome(predictions, plan)
    claims = replace(prove(outcome, plan), skipped=())  # no other family can be asked for
    return report(outcome, claims, plan, f"certify_predictions(..., {call_text(plan.recorded)})")


def _outcome(predictions: Predictions, plan: Plan) -> Outcome:
    """Check the predictions against the labels, and score them."""
    columns, risk, call = predictions.columns, plan.risk, plan.call
    outputs: dict[str, _Column] = {
        name: columns[name] for name in ("y_pred", "against") if name in columns
    }
    data = Tasks(
        np.column_stack([_as_numbers(values, columns["y_true"]) for values in outputs.values()]),
        columns["y_true"],
        columns.get("tasks"),
        rows=columns.get("rows"),
        groups=columns.get("groups"),
        left_out=predictions.left_out,
        label_name=predictions.label,
        files=predictions.files,
    )
    rows = distinct_rows(data)
    for name, values in outputs.items():
        _check_kind("the rival's" if name == "against" else "the", values, data.y, risk)
    labels = _classes(data, rows, risk) if risk.classifier else None
    if labels is not None and risk.on_pairs:
        labels = _oriented(labels, data.names, call.positive)

    sharing = layout(
        data, rows, None, data.y, by_class=risk.by_class, on_pairs=risk.on_pairs, seed=call.seed
    )
    drawn = len(np.unique(data._units))
    held = sharing.of(_scored(data, outputs["y_pred"], rows, labels, risk), drawn)
    rival = None
    if "against" in outputs:
        theirs = _scored(data, outputs["against"], rows, labels, risk)
        rival = Rival(predictions.rival, theirs.predictions)
    provisos = ["the model saw none of these rows", *sharing.provisos]
    # The classes share a part of delta. We can condition on them only if a unit has one label.
    has_several_labels = data.groups is not None or data._shares_units
    if labels is not None and (risk.by_class or (call.per_task and has_several_labels)):
        provisos.append(_only_classes(labels))
    size = f"{counted(len(rows), 'task')}, {counted(len(data.y), 'row')}"
    return Outcome(
        evidence=Evidence(risk=risk, draws=ErcDraws(seed=call.seed), held=held, rival=rival),
        task_names=data.names,
        labels=None if labels is None else [classes.tolist() for classes in labels],
        predictor_text="the model that made these predictions",
        tasks=data,
        data_text=f"{size} ({predictions.origin})",
        data_hash=data.hash,
        scored=np.concatenate(rows),
        assumptions=[
            independence(data, risk.by_class, on_your_word=call.independent_rows),
            *_assumptions(data, outputs, labels, risk),
            *check_choice(predictions.left_out, risk.by_class),
        ],
        provisos=provisos,
        left_out=predictions.left_out,
    )


def _as_numbers(values: _Column, y: _Column) -> _Column:
    """Predictions in a form that the data's hash takes."""
    if values.dtype.kind != "U":
        return values
    return np.unique(np.append(values, y.astype(str)), return_inverse=True)[1][: len(values)]


def _check_kind(whose: str, values: _Column, y: _Column, risk: Risk) -> None:
    worded, worded_labels = values.dtype.kind == "U", y.dtype.kind == "U"
    if risk.on_pairs:
        if worded:
            raise InputError(f"the AUC needs scores, but {whose} predictions are words")
    elif not risk.classifier:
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


def _classes(data: Tasks, rows: list[Index], risk: Risk) -> list[_Column]:
    """The classes of each task.

    Where the risk weighs them, a task that shows only some of another's is taken to have them all.
    Those that it lacks then count as wrong.
    """
    labels = [np.unique(data.y[index]) for index in rows]
    if not risk.by_class:
        return labels
    sets = sorted({frozenset(seen.tolist()) for seen in labels}, key=lambda s: (-len(s), sorted(s)))
    classes = []
    for name, seen in zip(data.names, labels, strict=True):
        whole = next(labels for labels in sets if labels.issuperset(seen.tolist()))
        if len(whole) < 2:
            raise InputError(
                f"task {name!r} has only the class {label_text(seen[0].item())}, and the "
                f"{risk.short_name} needs a second: add rows of it, or choose the risk error"
            )
        if risk.on_pairs and len(whole) > 2:
            raise InputError(f"the AUC needs two classes, and task {name!r} has {len(whole):,}")
        classes.append(np.array(sorted(whole)))
    return classes


def _only_classes(labels: list[_Column]) -> str:
    """The proviso that the scored rows have shown every class."""
    if all(np.array_equal(np.sort(labels[0]), np.sort(classes)) for classes in labels):
        return f"the only classes are {listed(map(label_text, labels[0].tolist()))}"
    return "each task has just the classes that this report gives it"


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
    data: Tasks, values: _Column, rows: list[Index], labels: list[_Column] | None, risk: Risk
) -> ScoredRows:
    """The labels beside the predicted `values`, both coded as the proofs read them."""
    truths = [data.y[index] for index in rows]
    guesses = [values[index] for index in rows]
    groups = None if data.groups is None else [data.groups[index] for index in rows]
    if labels is None:
        return ScoredRows(truths, [guess.astype(np.float64) for guess in guesses], False, groups)
    if risk.on_pairs:
        signs = [np.where(y == pair[1], 1.0, -1.0) for y, pair in zip(truths, labels, strict=True)]
        return ScoredRows(signs, [guess.astype(np.float64) for guess in guesses], True, groups)
    codes = [known.searchsorted(y).astype(float) for y, known in zip(truths, labels, strict=True)]
    # Only right or wrong matters, so every wrong guess gets the code of no class.
    coded_guesses = [
        np.where(guess == y, code, -1)
        for guess, y, code in zip(guesses, truths, codes, strict=True)
    ]
    return ScoredRows(codes, coded_guesses, risk.by_class, groups, list(map(len, labels)))


def _assumptions(
    data: Tasks,
    outputs: dict[str, _Column],
    labels: list[_Column] | None,
    risk: Risk,
) -> Iterator[Assumption]:
    text = "No model saw these rows, in its training or in the choice of its settings or threshold."
    yield Assumption("declared", text)
    if isinstance(risk, RegressionRisk):
        lo, hi = risk.y_range
        yield Assumption(
            "declared", f"The range {lo:.10g} to {hi:.10g} was not read off these rows."
        )
    elif labels is not None and risk.on_pairs:
        positive = listed(dict.fromkeys(label_text(pair[1].item()) for pair in labels))
        yield Assumption("declared", f"A higher score speaks for the label {positive}.")
    else:
        if not risk.by_class:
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
