"""A model and a grid from the words of a command line."""

from collections.abc import Mapping, Sequence
from typing import Any

import mtl_models

from ..._core.errors import InputError
from ..._data import Tasks
from ..._linear.models import PENALTIES, build_model, has_two_classes, penalty_type

_KERNEL_MODELS = {
    "svm": "MultiTaskSVC",
    "group-norm": "MultiTaskSVC",
    "conic": "ConicMTL",
    "pareto": "ParetoPathMTL",
    "partial": "PartiallySharedMTL",
    "sparse": "SparseMTL",
    "average": "AverageMTL",
    "independent": "IndependentMKL",
    "ridge": "MultiKernelRidge",
}
_DEFAULT_C = 10


def named_model(
    tasks: Tasks,
    name: str | None = None,
    settings: Mapping[str, float] | None = None,
    *,
    kernels: Sequence[str] = (),
    regression: bool = False,
    classes: bool = False,
    tune: str | None = None,
    **linear: Any,
) -> Any:
    """The estimator for ``--model name --set settings``; `linear` goes to `build_model`.

    `regression` and `classes` say that the user has asked for one or the other.
    """
    classes = not regression and (classes or tasks.is_classification or tasks.y.dtype.kind == "U")
    if name is None:
        linear_wanted = regression or linear
        if not (linear_wanted or classes):
            _check_quantities(tasks)
        name = "svm" if classes and not linear and tune != "stability" else "trace"
        if name == "svm":
            settings = {"C": _DEFAULT_C, **(settings or {})}
        elif kernels and not linear_wanted:
            name = "ridge"
    if name not in _KERNEL_MODELS:
        if penalty_type(name) is None:
            names = ", ".join([*_KERNEL_MODELS, *PENALTIES])
            raise InputError(f"unknown model {name!r}; choose from {names}")
        model = build_model(name, settings or {}, classes=classes, **linear)
        if kernels:
            raise InputError(f"--kernel does not apply to the linear model {name}")
        return model
    if linear:
        raise InputError(f"the kernel model {name} takes no {', '.join(linear)}")
    model = getattr(mtl_models, _KERNEL_MODELS[name])(tuple(kernels) or "gaussian:median")
    for key, value in (settings or {}).items():
        model.set_params(**{parameter(model, key): int(value) if key == "max_iter" else value})
    return model


def _check_quantities(tasks: Tasks) -> None:
    """Refuse to guess whether the few whole numbers of a single task are classes."""
    try:
        has_two_classes(tasks)
    except InputError as error:
        raise InputError(f"{error}, or for all classes at once with --risk error") from None


def parameter(model: Any, name: str) -> str:
    """The full name of a parameter that may belong to the penalty or to the loss."""
    known = model.get_params()
    for full in (name, f"{name}s", f"penalty__{name}", f"loss__{name}"):
        if full in known:
            return full
    numbers = (key.split("__")[-1] for key, value in known.items() if type(value) in (int, float))
    raise InputError(f"{type(model).__name__} has no setting {name!r}; it has {', '.join(numbers)}")
