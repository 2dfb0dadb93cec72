"""Training an estimator so that its classes count equally, and count so only once.

An estimator's own ``class_weight`` does that. A nested one does not balance a wrapper such as
AdaBoost or a calibration, so a wrapper gets ``sample_weight`` where its members take it.
"""

from typing import Any

from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.utils.validation import has_fit_parameter

from .base import parameters_called
from .wrappers import innermost, parts, searches

# What XGBoost, LightGBM and imbalanced-learn have in place of class weights.
_OTHER_WAYS = ("scale_pos_weight", "is_unbalance", "sampling_strategy")


def set_class_weights(model: Any) -> None:
    """Change the settings of `model`, in place, where its user has left the weights open."""
    for search in searches(model):
        if search.scoring is None:  # by plain accuracy it would choose the least balanced setting
            search.set_params(scoring="balanced_accuracy")
    inner = innermost(model)
    if _balances_otherwise(inner):
        return
    old, new = None, "balanced"
    if _rows_can_be_weighted(model) and all(map(_takes_row_weights, _members(inner))):
        old, new = new, old
    elif isinstance(inner, StackingClassifier) and inner.final_estimator is None:
        inner.set_params(final_estimator=LogisticRegression())  # its default, to take the weights
    for name, value in parameters_called(inner, "class_weight").items():
        if value == old:
            inner.set_params(**{name: new})


def needs_row_weights(model: Any) -> bool:
    """Whether ``sample_weight`` must balance `model`, after `set_class_weights`."""
    if not _rows_can_be_weighted(model):
        return False
    inner = innermost(model)
    if isinstance(inner, CalibratedClassifierCV):  # it undoes the weights of its member
        return True
    return not _has_class_weights(inner) and all(map(_takes_row_weights, _members(inner)))


def is_balanced(model: Any) -> bool:
    """Whether anything weighs the classes of `model`, after `set_class_weights`."""
    inner = innermost(model)
    return _has_class_weights(inner) or _balances_otherwise(model) or needs_row_weights(model)


def _rows_can_be_weighted(model: Any) -> bool:
    inner = innermost(model)
    if "class_weight" in inner.get_params(deep=False) or _balances_otherwise(model):
        return False
    return _takes_row_weights(inner)


def _takes_row_weights(estimator: Any) -> bool:
    return has_fit_parameter(estimator, "sample_weight")


def _members(wrapper: Any) -> list[Any]:
    return [part for part in parts(wrapper) if part is not wrapper and hasattr(part, "predict")]


def _has_class_weights(model: Any) -> bool:
    return any(parameters_called(model, "class_weight").values())


def _balances_otherwise(model: Any) -> bool:
    return any(parameters_called(model, *_OTHER_WAYS).values())
