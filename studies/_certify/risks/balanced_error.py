"""The error if all classes of a task were equally common."""

from statistics import fmean

from ..coverage import Feature
from ..rows.scored import ScoredRows
from .error import ErrorRate


class BalancedError(ErrorRate):
    """The same loss as the error, with each class of a task as a stratum."""

    name = "balanced-error"
    features = frozenset({Feature.CLASSES, Feature.BY_CLASS})
    title = short_name = "balanced error"
    meaning = (
        "The balanced error is the share of wrong answers if all classes of a task were equally "
        "common."
    )

    def baseline(self, rows: ScoredRows) -> float:
        """Any constant is right on one class of a task, and wrong on the others."""
        return fmean(1 - 1 / len(rows.codes(t)) for t in range(len(rows.y)))


RISK = BalancedError
