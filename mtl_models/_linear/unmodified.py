"""Whether a linear model, its penalty and its loss are the ones that the theorems are about."""

import inspect
from typing import Any

from rademacher.checks import InputError

from .. import losses
from .estimators import LinearMultiTask, penalty_of

_SPECIAL_METHODS_THAT_MATTER = ("__call__", "__getattribute__", "__setattr__", "__sklearn_clone__")


def check_unmodified(model: LinearMultiTask) -> None:
    """Refuse a model in which a subclass or a patch replaces some of our code.

    Refits go straight to our solver, and bounds trust the constants of the penalty and the loss.
    Neither would describe such a model.
    """
    parts = [
        (model, "Pass LinearMultiTaskClassifier or LinearMultiTaskRegressor itself"),
        (penalty_of(model), "Pass a built-in penalty, or write yours as a CustomPenalty"),
        (losses.get(model.loss), "Pass a built-in loss"),
    ]
    for part, advice in parts:
        name = replaced_member(part)
        if name is not None:
            raise InputError(
                f"this {type(part).__name__} replaces `{name}` with its own, and stability is "
                f"measured and proved only for the code of mtl_models. {advice}"
            )


def replaced_member(instance: Any) -> str | None:
    """The name of a member of one of our classes that `instance` has replaced, or None.

    It may be replaced on the instance, by a subclass, or by a function put into our own class.
    """
    classes = type(instance).__mro__
    ours = next(kind for kind in classes if _in_mtl_models(kind.__module__))
    for name in vars(instance):
        if callable(getattr(ours, name, None)) or name == "needs_classes":
            return name
    for kind in classes:
        for name, member in vars(kind).items():
            if _is_bookkeeping(name):
                continue
            if kind not in ours.__mro__ and hasattr(ours, name):
                return name
            if _in_mtl_models(kind.__module__) and _is_outside_function(member):
                return name
    return None


def _in_mtl_models(module: str) -> bool:
    return module.partition(".")[0] == "mtl_models"


def _is_bookkeeping(name: str) -> bool:
    """Python and scikit-learn add such members to any subclass, and no fit depends on them."""
    if name in _SPECIAL_METHODS_THAT_MATTER:
        return False
    return name.endswith(("__", "_request")) or name == "_abc_impl"


def _is_outside_function(member: Any) -> bool:
    function = member.fget if isinstance(member, property) else member
    if not inspect.isfunction(function):
        return False
    # functools.wraps copies __module__, but not the globals.
    module = function.__globals__.get("__name__", "")
    return module.partition(".")[0] not in ("mtl_models", "sklearn", "contextlib")
