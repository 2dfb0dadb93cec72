"""One less the area under the ROC curve."""

import numpy as np

from ..coverage import Feature
from ..rows.scored import Array, Index, ScoredRows, ValidationRows
from ..rows.units import Units
from .error import ErrorRate

_BLOCK_STREAM = 1  # keeps the blocks apart from the splits, which have the same seed


class Misranking(ErrorRate):
    """The chance that a positive row does not score above a negative one."""

    name = "auc"
    features = frozenset({Feature.CLASSES, Feature.BY_CLASS, Feature.AUC})
    title = "1 - AUC"
    short_name = "AUC"
    meaning = "The AUC is the chance that a positive row scores above a negative one."
    baseline_name = "guessing"
    quoted_as_complement = True

    @property
    def description(self) -> str:
        return "1 - AUC, with ties counted as errors"

    def measured(self, rows: ScoredRows, *, tie: float = 1.0) -> float:
        tasks = zip(rows.y, rows.predictions, strict=True)
        return float(np.mean([_misranked(y, scores, tie) for y, scores in tasks]))

    def units(self, rows: ScoredRows, seed: int, *, tie: float = 1.0) -> Units:
        # The rows may come sorted by score, and blocks in that order would not be independent.
        rng = np.random.default_rng([seed, _BLOCK_STREAM])
        tasks = zip(rows.y, rows.predictions, strict=True)
        blocks = [_block_losses(y, scores, rng.permutation(len(y)), tie) for y, scores in tasks]
        return Units(blocks, "shares", noun="rows of the rarer class, each with rivals of its own")

    def validation_risk(self, scores: Array, rows: ValidationRows, *, soft: bool) -> float:
        """The mean over the tasks that have both classes among these rows."""
        shares = []
        for task in np.unique(rows.task):
            y = rows.y[rows.task == task]
            if (y < 0).any() and (y > 0).any():
                shares.append(_misranked(y, scores[rows.task == task], tie=1.0))
        return float(np.mean(shares or [0.5]))


def _misranked(y: Array, scores: Array, tie: float) -> float:
    negatives, positives = np.sort(scores[y < 0]), scores[y > 0]
    below, up_to = negatives.searchsorted(positives), negatives.searchsorted(positives, "right")
    return float(np.mean(len(negatives) - up_to + tie * (up_to - below))) / len(negatives)


def _block_losses(y: Array, scores: Array, order: Index, tie: float) -> Array:
    """Each row of the rarer class meets its own block of the other: the share that is misranked."""
    margins, y = (y * scores)[order], y[order]
    rare, common = sorted((margins[y > 0], margins[y < 0]), key=len)
    blocks = common[: len(common) // len(rare) * len(rare)].reshape(len(rare), -1)
    # In margins, a positive's score exceeds a negative's where the one exceeds minus the other.
    return ((rare[:, None] < -blocks) + tie * (rare[:, None] == -blocks)).mean(axis=1)


RISK = Misranking
