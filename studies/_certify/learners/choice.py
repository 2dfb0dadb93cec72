"""From the model that a call names, or does not name, to its learners."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from numbers import Real
from typing import Any

from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor
from sklearn.model_selection import ParameterGrid

import mtl_models
from mtl_models.internal import KernelEstimator, LinearMultiTask, is_precomputed, penalty_of

from ..._core.errors import InputError
from ..._data import Tasks
from ..._linear.models import PENALTIES, build_model, has_two_classes, penalty_type
from ..call import Call
from ..coverage import Feature
from . import NAMES
from .balancing import set_class_weights
from .base import FitSettings, Learner
from .per_task import PerTask
from .wrappers import innermost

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


def learner_kind(model: Any) -> type[Learner]:
    """The first kind of learner that accepts `model`."""
    kinds = (import_module(f"{__package__}.{name}").LEARNER for name in NAMES)
    return next(kind for kind in kinds if kind.accepts(model))


def learner_for(model: Any, settings: FitSettings) -> Learner:
    return learner_kind(model)(model, settings)


@dataclass(frozen=True)
class Grid:
    """The `model` of a call, each setting as a report shows it, and the learner of each.

    A call without a grid has one setting, which is empty.
    """

    model: Any
    settings: list[dict[str, Any]]
    learners: list[Learner]


def grid_of_call(tasks: Tasks, call: Call) -> Grid:
    """The named model or else the default one, at each setting."""
    model = call.model
    if model is None:
        model = named_model(tasks, asked_for=call.asked_for, tune=call.tune)
    settings = FitSettings(
        scale=call.scaling,
        kappa=call.kappa,
        seed=call.seed,
        columns=tasks.columns,
        balanced=Feature.BY_CLASS in call.asked_for,
        ranks=Feature.AUC in call.asked_for,
    )
    model = _usable(model, balanced=settings.balanced)
    grid = _grid(model, call.grid or {})
    learners = [learner_for(_with_parameters(model, setting), settings) for setting in grid]
    shown = [{name: _shown(value) for name, value in setting.items()} for setting in grid]
    return Grid(model, shown, learners)


def _with_parameters(model: Any, parameters: Mapping[str, Any]) -> Any:
    model = clone(model)
    model.set_params(**parameters)  # a frozen estimator returns nothing here
    return model


def _shown(value: Any) -> float | str:
    return float(value) if isinstance(value, Real) else str(value)


def _usable(model: Any, *, balanced: bool) -> Any:
    """An unfitted copy of a model that has a risk, with class weights if it is to be `balanced`."""
    if not isinstance(model, BaseEstimator):
        raise InputError(
            f"certify trains a scikit-learn estimator or pipeline, not {type(model).__name__}; for "
            "a model trained elsewhere use certify_predictions, certify_svc or certify_margins"
        )
    if isinstance(model, mtl_models.OneAgainstRest):
        model = model.estimator  # it is wrapped again if the training rows have many classes
    model = clone(model)
    last = innermost(model)
    if not (is_classifier(model) or is_regressor(model)):
        raise InputError(f"{type(last).__name__} has no labels, and so no risk to certify")
    if isinstance(last, KernelEstimator) and is_precomputed(last):
        raise InputError("for precomputed kernels, train the model and use certify_margins")
    if isinstance(model, LinearMultiTask):
        model.set_params(penalty=penalty_of(model))
    if balanced:
        set_class_weights(model)
    return model


def _grid(model: Any, grid: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    axes = {}
    for name, values in grid.items():
        is_list = isinstance(values, Iterable) and not isinstance(values, str)
        axis = axes[parameter(model, name)] = list(values) if is_list else []
        if not axis:
            raise InputError(f"the grid needs a list of values for {name}, not {values!r}")
    return list(ParameterGrid(axes))


def model_text(model: Any) -> str:
    """The model in full, in one line; scikit-learn would cut a long one short."""
    if isinstance(model, PerTask):
        model = model.model
    if type(model).__repr__ is BaseEstimator.__repr__:
        return " ".join(model.__repr__(N_CHAR_MAX=sys.maxsize).split())
    return " ".join(repr(model).split())


def saved_functions(fitted: Any) -> list[dict[str, Any]] | None:
    """The real functions of a fitted estimator as arrays, or None if it has no such form.

    Each has "tasks", which are positions in ``fitted.tasks_``; with many classes also its "class".
    """
    if not isinstance(fitted, mtl_models.OneAgainstRest):
        function = learner_kind(fitted).saved_function(fitted)
        return None if function is None else [function | {"tasks": range(len(fitted.tasks_))}]
    functions = []
    for code, model in zip(fitted.classes_, fitted.estimators_, strict=True):
        function = learner_kind(model).saved_function(model)
        if function is None:
            return None
        functions.append(function | {"tasks": model.tasks_, "class": int(code)})
    return functions


def named_model(
    tasks: Tasks,
    name: str | None = None,
    settings: Mapping[str, float] | None = None,
    *,
    kernels: Sequence[str] = (),
    asked_for: frozenset[Feature] = frozenset(),
    tune: str | None = None,
    **linear: Any,
) -> Any:
    """The estimator for ``--model name --set settings``; `linear` goes to `build_model`.

    `asked_for` may say that the user wants a classifier, or a regression.
    """
    regression = Feature.REGRESSION in asked_for
    looks_like_classes = tasks.is_classification or tasks.y.dtype.kind == "U"
    classes = not regression and (Feature.CLASSES in asked_for or looks_like_classes)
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
