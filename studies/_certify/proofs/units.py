"""From scored rows to independent units, whose mean loss is the risk."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..._core.errors import InputError
from ..rows.scored import Array, Index, Measure, ScoredRows
from .limits import Units

_BLOCK_STREAM = 1  # keeps the AUC's blocks apart from the splits, which have the same seed


def check_rows(sample: ScoredRows, measure: Measure, names: Sequence[object] | None = None) -> None:
    """Refuse rows that no proof covers."""
    called = [f"task {t} (counted from 0)" for t in range(len(sample.y))]
    called = called if names is None else [f"task {name!r}" for name in names]
    for task, predictions in zip(called, sample.predictions, strict=True):
        if not np.isfinite(predictions).all():
            raise InputError(f"a prediction for {task} is NaN or infinite")
    if measure.kind == "auc" and sample.classes is not None:
        raise InputError("the AUC needs scores, and two classes to a task")
    if sample.groups is not None:
        if sample.by_class:
            raise InputError(
                "no proof here covers groups together with the balanced error, the AUC or fixed "
                "class counts, since a group ties the classes together: certify the risk error; "
                "with per_task (--per-task) it bounds each class too"
            )
        owners: dict[object, str] = {}
        for task, groups in zip(called, sample.groups, strict=True):
            for group in np.unique(groups).tolist():
                if owners.setdefault(group, task) != task:
                    raise InputError(
                        f"group {group!r} spans tasks: it has rows in {owners[group]} and in "
                        f"{task}, which makes them dependent. If these are different groups, name "
                        "them differently; if not, certify all rows as one task"
                    )
    for t, rows in sample.strata:
        if not len(rows):
            lacking = "one of its classes, so that class is empty" if sample.by_class else "it"
            raise InputError(f"{called[t]} has no scored row for {lacking}")


def _group_means(losses: Array, groups: Array) -> Array:
    own = np.unique(groups, return_inverse=True)[1]
    return np.bincount(own, losses) / np.bincount(own)


def _block_losses(y: Array, scores: Array, order: Index, tie: float) -> Array:
    """Each row of the rarer class meets its own block of the other: the share that is misranked."""
    margins, y = (y * scores)[order], y[order]
    rare, common = sorted((margins[y > 0], margins[y < 0]), key=len)
    blocks = common[: len(common) // len(rare) * len(rare)].reshape(len(rare), -1)
    # In margins, a positive's score exceeds a negative's where the one exceeds minus the other.
    return ((rare[:, None] < -blocks) + tie * (rare[:, None] == -blocks)).mean(axis=1)


def units_of(sample: ScoredRows, measure: Measure, seed: int, *, tie: float = 1.0) -> Units:
    """The units of the risk. For the AUC, `seed` forms the blocks and a `tie` has that loss."""
    if measure.kind == "auc":
        # The rows may come sorted by score, and blocks in that order would not be independent.
        rng = np.random.default_rng([seed, _BLOCK_STREAM])
        tasks = zip(sample.y, sample.predictions, strict=True)
        blocks = [_block_losses(y, f, rng.permutation(len(y)), tie) for y, f in tasks]
        return Units(blocks, "shares", noun="rows of the rarer class, each with rivals of its own")
    losses = sample.losses(measure)
    if sample.groups is not None:
        means = list(map(_group_means, losses, sample.groups))
        return Units(means, "shares" if measure.classifier else "residuals", noun="groups")
    per_task = np.bincount([t for t, _ in sample.strata])
    return Units(
        [losses[t][rows] for t, rows in sample.strata],
        "errors" if measure.classifier else "residuals",
        [1 / (len(per_task) * per_task[t]) for t, _ in sample.strata],
    )


def paired_units(sample: ScoredRows, rival: list[Array], measure: Measure, seed: int) -> Units:
    """Units with the loss (1 + the model's - the rival's) / 2.

    A tie in the AUC counts half for the rival, or a constant would have an AUC of 0 to be beaten.
    """
    own = units_of(sample, measure, seed)
    other = units_of(replace(sample, predictions=rival), measure, seed, tie=0.5)
    losses = [(1 + a - b) / 2 for a, b in zip(own.losses, other.losses, strict=True)]
    return replace(own, losses=losses, kind="shares" if measure.classifier else "residuals")
