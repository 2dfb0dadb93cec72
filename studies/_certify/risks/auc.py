"""One less the area under the ROC curve, on all pairs of a positive and a negative row."""

import math
from collections.abc import Iterator
from fractions import Fraction
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..coverage import Feature
from ..rows.pairs import PairMoments, TaskScores, misranked, pair_moments
from ..rows.scored import Array, ScoredRows, ValidationRows
from ..rows.units import Stratum, Units, overlapping_tasks, units_drawn
from .error import ErrorRate

COIN_SETS = 10  # with groups: each set of coins, and its opposite, gives one stratum
_COIN_STREAM = 1  # keeps the coins apart from the split, which has the same seed


class Misranking(ErrorRate):
    """The chance that a negative row scores above a positive one. A tie counts half.

    With groups the two rows come from different groups, and each group counts once in each class.
    """

    name = "auc"
    features = frozenset({Feature.CLASSES, Feature.BY_CLASS, Feature.AUC})
    title = "1 - AUC"
    short_name = "AUC"
    meaning = "The AUC is the chance that a positive row scores above a negative one."
    baseline_name = "guessing"
    quoted_as_complement = True

    @property
    def description(self) -> str:
        return "1 - AUC, with ties counted half"

    def measured(self, rows: ScoredRows) -> float:
        return _mean_of_known([misranked(_scores(rows, t)) for t in range(len(rows.y))])

    def baseline(self, rows: ScoredRows) -> float:
        return 0.5

    def units(self, rows: ScoredRows, seed: int, rival: ScoredRows | None = None) -> Units:
        rows = rows.after_dealing()
        rival = rival and rival.after_dealing()
        rng = np.random.default_rng([seed, _COIN_STREAM])
        strata_of_task = 1 if rows.groups is None else 2 * COIN_SETS
        share = Fraction(1, len(rows.y) * strata_of_task)
        strata: list[Stratum] = []
        for t in range(len(rows.y)):
            scores = _scores(rows, t)
            sides = None
            if scores.groups is not None:
                # A group gives its positive rows or its negative ones, so the two are independent.
                coins = rng.random((len(np.unique(scores.groups)), COIN_SETS)) < 0.5
                sides = np.hstack([coins, ~coins])
            moments = pair_moments(scores, None if rival is None else _scores(rival, t), sides)
            strata += _strata(moments, share)
        return Units(
            strata,
            "pairs" if rival is None else "fractions",
            overlapping_tasks(rows) * strata_of_task,
            units_drawn(rows),
            _noun(rows),
        )

    def validation_risk(self, scores: Array, rows: ValidationRows, *, soft: bool) -> float:
        tasks = (rows.task == task for task in np.unique(rows.task))
        mean = _mean_of_known([misranked(TaskScores(rows.y[at], scores[at])) for at in tasks])
        return 0.5 if math.isnan(mean) else mean


def _scores(rows: ScoredRows, t: int) -> TaskScores:
    groups: NDArray[Any] | None = None if rows.groups is None else rows.groups[t]
    return TaskScores(rows.y[t], rows.predictions[t], groups)


def _mean_of_known(values: list[float]) -> float:
    """The mean over the tasks that have a pair."""
    known = [value for value in values if not math.isnan(value)]
    return fmean(known) if known else math.nan


def _noun(rows: ScoredRows) -> str:
    if rows.groups is not None:
        return "groups"
    if rows.shared is not None:
        return "rows"
    return "rows of the rarer class, each paired with all of the other"


def _strata(moments: list[PairMoments], share: Fraction) -> Iterator[Stratum]:
    """Each unit of the rarer class stands for a random block of the other class.

    The blocks are disjoint, so each takes ``partners // units`` partners without replacement.
    """
    for sample in moments:
        units = len(sample.means)
        variances = np.zeros(units)
        if units and sample.partners > 1:
            block = sample.partners // units
            variances = (
                sample.variances * (sample.partners - block) / (block * (sample.partners - 1))
            )
        yield Stratum(share, sample.means, variances)


RISK = Misranking
