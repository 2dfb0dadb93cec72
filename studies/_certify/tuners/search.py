"""The way into the tuners."""

from importlib import import_module

from mtl_models.internal import KernelEstimator, LinearMultiTask

from ..._core.errors import InputError
from ..._core.progress import progress
from . import NAMES, accuracy
from .request import Request, Tuned

__all__ = ["Request", "Tuned", "rival", "tune"]


@progress("Tuning")
def tune(name: str, request: Request) -> Tuned:
    """The model that the tuner of this name chooses."""
    if name not in NAMES:
        raise InputError(f"tune must be one of {', '.join(NAMES)} or none, not {name!r}")
    if not isinstance(request.model, KernelEstimator | LinearMultiTask):
        raise InputError(
            f"tuning knows the settings of our own models, not of {type(request.model).__name__}: "
            'pass tune="none", and give a grid or wrap the model in a GridSearchCV'
        )
    found: Tuned = import_module(f"{__package__}.{name}").tune(request)
    return found


@progress("Tuning the rival")
def rival(request: Request) -> Tuned:
    """Learners that share no labels between tasks, tuned for accuracy on the same rows."""
    return accuracy.tune(request, shared=False)
