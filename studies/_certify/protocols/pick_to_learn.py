"""Pick-to-Learn: train on half of the rows, and add the worst of the others until none is wrong.

The bound counts the rows that were picked. It holds only if the model is a function of the base,
the sequence of picks and a seed: no other row may reach the scaling, the tuning or the training.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logsumexp

from ..._core.errors import InputError
from ..._core.progress import progress
from ..proofs.budget import Budget, certificate, evaluate
from ..records import Assumption, Certificate
from ..rows.scored import Array, Index

NAME = "pick-to-learn"
FORMULA = "mtlbounds.pick_to_learn"
MOST_ROUNDS = 100
_NEWTON_STEPS = 50
_LOG_ZERO = -750.0  # its exponential is 0 in float64, and unlike -inf it can be stored

Fit = Callable[[list[Index]], Any]
Margins = Callable[[Any, Index], Array]


def _strata(rows: Index, labels: Array | None) -> list[Index]:
    return [rows] if labels is None else [rows[labels[rows] == y] for y in np.unique(labels[rows])]


def split(
    rows: Sequence[Index], rng: np.random.Generator, strata: Array | None = None
) -> tuple[list[Index], list[Index]]:
    """The base and the pool of each task, in random order; with `strata`, each class is halved.

    There is one shuffle. Another, to get both classes into the base, would void the bound.
    """
    base, pool = [], []
    for task, own in enumerate(rows):
        parts = _strata(rng.permutation(own), strata)
        if min(map(len, parts), default=0) < 2 or (strata is not None and len(parts) < 2):
            raise InputError(
                f"Pick-to-Learn needs 2 rows in each {'task' if strata is None else 'class'}, and "
                f"task {task} (counted from 0) has fewer: leave the task out"
            )
        halves = [np.array_split(part, 2) for part in parts]
        base.append(np.concatenate([first for first, _ in halves]))
        pool.append(np.concatenate([second for _, second in halves]))
    return base, pool


def log_chances(sizes: Sequence[int], counts: Sequence[int]) -> Array:
    """For d = 1, ..., min(sizes): the log chance that d rows of each pool are all uncounted."""
    taken = np.arange(min(sizes))
    with np.errstate(divide="ignore"):
        steps = [
            np.log1p(-np.minimum(k / (n - taken), 1)) for n, k in zip(sizes, counts, strict=True)
        ]
    return np.cumsum(np.sum(steps, axis=0))


def _inputs(sizes: Sequence[int], counts: Sequence[int], budget: Budget) -> dict[str, float]:
    """The formula's inputs at the distribution of d that makes it least. Any other is valid too.

    Putting the formula's value back into that distribution is Newton's method on a convex function.
    """
    fixed = {"T": len(sizes), "G": budget.count, "delta": budget.delta}
    log_q = log_chances(sizes, counts)
    most, log_q = len(log_q), log_q[np.isfinite(log_q)]
    if not len(log_q):
        return {**fixed, "d": 1.0, "log_q": _LOG_ZERO * len(sizes), "KL": 0.0}
    d, rate = np.arange(1, len(log_q) + 1), 0.0
    for _ in range(_NEWTON_STEPS):
        log_p = log_q + rate * d
        log_p -= logsumexp(log_p)
        p = np.exp(log_p)
        found = {"d": max(p @ d, 1.0), "log_q": p @ log_q, "KL": max(p @ log_p + math.log(most), 0)}
        cost = found["KL"] - found["log_q"] - math.log(budget.delta) + math.log(budget.count)
        rate, before = cost / found["d"], rate
        if math.isclose(rate, before):
            break
    return fixed | found


def limit(sizes: Sequence[int], counts: Sequence[int], budget: Budget) -> float:
    """The bound on the mean error over strata with pools of these sizes."""
    return float(evaluate(FORMULA, **_inputs(sizes, counts, budget)))


@dataclass(frozen=True)
class Picked:
    """The last model, and what its bound needs.

    Attributes
    ----------
    train : list of ndarray
        Per task, the base and then the picks in their order.
    sizes, counts : list of list of int
        Per task and stratum, the rows of the pool, and those that were picked or are still wrong.
    unresolved : int
        The rows that were still wrong when the rounds ran out.
    """

    model: Any
    train: list[Index]
    sizes: list[list[int]]
    counts: list[list[int]]
    rounds: int
    unresolved: int

    @property
    def assumptions(self) -> tuple[Assumption, ...]:
        text = (
            "The certified predictor is the last model of Pick-to-Learn, trained on half of the "
            "rows and on those it picked from the others. No other row reached its scaling, "
            "tuning or training. A refit on all rows is not covered."
        )
        return (Assumption("enforced", text),)

    def certificate(self, budget: Budget) -> Certificate:
        """The bound on the error, as a mean over the strata."""
        sizes, counts = (np.concatenate(part).tolist() for part in (self.sizes, self.counts))
        inputs = _inputs(sizes, counts, budget)
        detail = (
            f"Of {sum(sizes):,} rows outside the base, {sum(counts) - self.unresolved:,} were "
            f"picked in {self.rounds:,} rounds, and {self.unresolved:,} others are wrong."
        )
        share = float(np.mean(np.divide(counts, sizes)))
        return certificate(
            NAME,
            FORMULA,
            inputs,
            terms={"picked": min(share, evaluate(FORMULA, **inputs))},
            rest="confidence",
            budget=budget,
            details=(detail,),
        )


def learn(
    fit: Fit,
    margins: Margins,
    base: Sequence[Index],
    pool: Sequence[Index],
    strata: Array | None = None,
    *,
    most_rounds: int = MOST_ROUNDS,
) -> Picked:
    """Run Pick-to-Learn. A row is right only if its margin is above 0, so a NaN is wrong.

    `most_rounds` must be fixed in advance. The rows that are wrong after them count as picked.
    """
    parts = [_strata(rows, strata) for rows in pool]
    owners = [task for task, own in enumerate(parts) for _ in own]
    left, train = [rows for own in parts for rows in own], list(base)
    with progress("Rounds of picking", most_rounds + 1) as advance:
        for rounds in range(most_rounds + 1):
            model, index = fit(list(train)), np.concatenate(left)
            found = np.nan_to_num(margins(model, index)) if len(index) else np.empty(0)
            scores = np.split(found, np.cumsum([len(rows) for rows in left])[:-1])
            wrong = [int((own <= 0).sum()) for own in scores]
            if not any(wrong) or rounds == most_rounds:
                break
            for stratum in np.flatnonzero(wrong):
                worst, task = scores[stratum].argmin(), owners[stratum]
                train[task] = np.append(train[task], left[stratum][worst])
                left[stratum] = np.delete(left[stratum], worst)
            advance()
    right = iter(len(rows) - errors for rows, errors in zip(left, wrong, strict=True))
    sizes = [[len(rows) for rows in own] for own in parts]
    counts = [[size - next(right) for size in own] for own in sizes]
    return Picked(model, train, sizes, counts, rounds, sum(wrong))
