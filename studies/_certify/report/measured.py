"""What a report measures beside its certificates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..records import Errors, Histogram
from ..rows.scored import Array, Measure, ScoredRows

_BINS = 40


def _best_constant(sample: ScoredRows, t: int, measure: Measure) -> float:
    y, weights = sample.y[t], sample.weights[t]
    if measure.classifier:
        return max(sample.codes(t), key=lambda code: weights @ (y == code))
    if measure.kind == "square":
        return float(np.average(measure.clip(y), weights=weights))
    return float(np.quantile(y, 0.5, weights=weights, method="inverted_cdf"))


def baseline(sample: ScoredRows, measure: Measure) -> float:
    """The risk, on these rows, of the best constant for each task: its majority class, its mean
    or its median. For the AUC it is that of guessing."""
    constants = [
        np.full(len(y), _best_constant(sample, t, measure)) for t, y in enumerate(sample.y)
    ]
    return risk(replace(sample, predictions=constants), measure, tie=0.5)


def _misranked(y: Array, scores: Array, tie: float) -> float:
    negatives, positives = np.sort(scores[y < 0]), scores[y > 0]
    below, up_to = negatives.searchsorted(positives), negatives.searchsorted(positives, "right")
    return float(np.mean(len(negatives) - up_to + tie * (up_to - below))) / len(negatives)


def risk(sample: ScoredRows, measure: Measure, *, tie: float = 1.0) -> float:
    """The mean loss on these rows; for the AUC on all their pairs, with the loss `tie` on a tie."""
    if measure.kind == "auc":
        tasks = zip(sample.y, sample.predictions, strict=True)
        return float(np.mean([_misranked(y, scores, tie) for y, scores in tasks]))
    return measure.scale * sample.mean(sample.losses(measure))


def errors(
    train: ScoredRows | None,
    held: ScoredRows | None,
    measure: Measure,
    names: Sequence[str],
    labels: Sequence[Sequence[str]] | None,
) -> tuple[Errors, ...]:
    """The loss on each task, followed by that on each of its classes if they have `labels`.

    Each is a plain mean over rows. The AUC has no value on one class, and gets the tasks only.
    """

    def part(sample: ScoredRows | None, t: int, code: int | None) -> tuple[int, float | None]:
        if sample is None:
            return 0, None
        own = sample.task(t)
        if measure.kind == "auc":
            return len(own.y[0]), risk(own, measure)
        losses = own.losses(measure)[0][slice(None) if code is None else own.y[0] == code]
        return len(losses), measure.scale * float(losses.mean()) if len(losses) else None

    found, either = [], train or held
    for t, name in enumerate(names):
        classes: list[tuple[str | None, int | None]] = [(None, None)]
        if labels and either and measure.kind != "auc":
            classes += zip(labels[t], either.codes(t), strict=True)
        for label, code in classes:
            (rows, loss), (held_rows, held_loss) = part(train, t, code), part(held, t, code)
            found.append(
                Errors(
                    task=name,
                    label=label,
                    train_rows=rows,
                    train=loss,
                    holdout_rows=held_rows,
                    holdout=held_loss,
                )
            )
    return tuple(found)


def histogram(train: ScoredRows | None, held: ScoredRows | None, measure: Measure) -> Histogram:
    """The margins of a classifier, or the residuals of a regression. Class codes have none."""
    if any(sample and sample.classes is not None for sample in (train, held)):
        return Histogram(edges=(), train=(), holdout=())

    def values(sample: ScoredRows | None) -> Array:
        if sample is None:
            return np.empty(0)
        y, predictions = np.concatenate(sample.y), np.concatenate(sample.predictions)
        return y * predictions if measure.classifier else predictions - y

    edges = np.histogram_bin_edges(np.concatenate([values(train), values(held), [0]]), _BINS)
    counts = [tuple(np.histogram(values(sample), edges)[0].tolist()) for sample in (train, held)]
    return Histogram(edges=tuple(edges.tolist()), train=counts[0], holdout=counts[1])
