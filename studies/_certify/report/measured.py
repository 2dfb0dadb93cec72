"""What a report measures beside its certificates."""

import math
from collections.abc import Sequence

import numpy as np

from ..records import Errors, Histogram
from ..risks.base import Risk
from ..rows.scored import Array, ScoredRows

_BINS = 40


def risk_of(sample: ScoredRows | None, risk: Risk) -> float | None:
    """The measured risk; None if there are no rows, or for the AUC no pairs."""
    value = math.nan if sample is None else risk.measured(sample)
    return None if math.isnan(value) else value


def errors(
    train: ScoredRows | None,
    held: ScoredRows | None,
    risk: Risk,
    names: Sequence[str],
    labels: Sequence[Sequence[str]] | None,
) -> tuple[Errors, ...]:
    """The loss on each task, followed by that on each of its classes if they have `labels`.

    Each is a plain mean over rows. The AUC has no value on one class, and gets the tasks only.
    """

    def part(sample: ScoredRows | None, t: int, code: int | None) -> tuple[int, float | None]:
        if sample is None:
            return 0, None
        task = sample.task(t)
        if risk.on_pairs:
            return len(task.y[0]), risk_of(task, risk)
        [losses] = risk.losses(task)
        if code is not None:
            losses = losses[task.y[0] == code]
        if not len(losses):
            return 0, None
        return len(losses), risk.scale * float(losses.mean())

    lines = []
    either = train or held
    for t, name in enumerate(names):
        classes: list[tuple[str | None, int | None]] = [(None, None)]
        if labels and either and not risk.on_pairs:
            classes += zip(labels[t], either.codes(t), strict=True)
        for label, code in classes:
            rows, loss = part(train, t, code)
            held_rows, held_loss = part(held, t, code)
            lines.append(
                Errors(
                    task=name,
                    label=label,
                    train_rows=rows,
                    train=loss,
                    holdout_rows=held_rows,
                    holdout=held_loss,
                )
            )
    return tuple(lines)


def histogram(train: ScoredRows | None, held: ScoredRows | None, risk: Risk) -> Histogram:
    """The margins of a classifier, or the residuals of a regression. Class codes have none."""
    if any(sample and sample.classes is not None for sample in (train, held)):
        return Histogram(edges=(), train=(), holdout=())

    def values(sample: ScoredRows | None) -> Array:
        if sample is None:
            return np.empty(0)
        y, predictions = np.concatenate(sample.y), np.concatenate(sample.predictions)
        return y * predictions if risk.classifier else predictions - y

    edges = np.histogram_bin_edges(np.concatenate([values(train), values(held), [0]]), _BINS)
    counts = [tuple(np.histogram(values(sample), edges)[0].tolist()) for sample in (train, held)]
    return Histogram(edges=tuple(edges.tolist()), train=counts[0], holdout=counts[1])
