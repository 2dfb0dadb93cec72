"""The error if all classes of a task were equally common."""

from ..coverage import Feature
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


RISK = BalancedError
