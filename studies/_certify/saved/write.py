"""From a certified predictor to the arrays of model.npz."""

import hashlib
import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mtl_models import OneAgainstRest
from mtl_models.internal import (
    BasisRidge,
    KernelEstimator,
    LinearMultiTask,
    UnitRowClassifier,
    stack_rows,
    support_vectors,
)

from ..._linear.constants import feature_radius
from ..predictor import CertifiedModel
from ..protocols.averaged import Averaged
from .arrays import row_arrays
from .read import FORMAT
from .seal import sealed

Arrays = dict[str, Any]


class _UnsavableError(Exception):
    """Some part of the predictor has no form in plain arrays."""


def model_arrays(predictor: Any) -> Arrays | None:
    """The arrays of the file by name; None if the predictor holds an outside estimator."""
    try:
        return _arrays(predictor)
    except _UnsavableError:
        return None


def model_bytes(predictor: Any) -> bytes | None:
    """The file, if there is one. It is the same on every call."""
    if (arrays := model_arrays(predictor)) is None:
        return None
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return sealed(file.getvalue())


def model_hash(predictor: Any) -> str | None:
    """SHA-256 of the file, if there is one."""
    content = model_bytes(predictor)
    return None if content is None else hashlib.sha256(content).hexdigest()


def _arrays(predictor: Any) -> Arrays:
    if isinstance(predictor, Averaged):
        members, tasks, weights = predictor.models, _plain(predictor.tasks), predictor.weights
    elif isinstance(predictor, CertifiedModel):
        members, tasks = (predictor,), _plain(_task_ids(predictor))
        weights = np.ones((len(tasks), 1))
    else:
        raise _UnsavableError
    first = members[0]
    arrays: Arrays = {
        "format": FORMAT,
        "tasks": tasks,
        "features": _width(first),
        "weights": weights,
    }
    if first._classes is not None:
        arrays["classes"] = _plain(first._classes)
    elif first._pairs is not None:
        arrays["pairs"] = _plain(first._pairs)
    else:
        arrays["range"] = np.array(first._y_range or (-first._y_bound, first._y_bound), float)
    for number, member in enumerate(members):
        arrays |= _under(number, _member(member, tasks.tolist()))
    return arrays


def _task_ids(member: CertifiedModel) -> Any:
    return member.estimator.tasks_ if member._tasks is None else member._tasks


def _width(member: CertifiedModel) -> int:
    if not hasattr(member.estimator, "n_features_in_"):  # no task had two classes to learn from
        raise _UnsavableError
    return int(member.estimator.n_features_in_)


def _plain(values: Any) -> NDArray[Any]:
    """Ids or labels as numbers or as text, if that changes none of them."""
    given = np.array(values)
    plain = np.array(given.tolist()) if given.dtype == object else given
    if plain.dtype == object or plain.tolist() != given.tolist():
        raise _UnsavableError
    return plain


def _under(number: int, arrays: Arrays) -> Arrays:
    return {f"{number}/{name}": array for name, array in arrays.items()}


def _member(member: CertifiedModel, tasks: list[Any]) -> Arrays:
    estimator, features, constants = member.estimator, member._features, member._constants or {}
    if not type(estimator).__module__.startswith("mtl_models."):
        raise _UnsavableError
    arrays: Arrays = {"constants": np.array([constants.get(name, np.nan) for name in tasks])}
    if features.scale is not None:
        arrays |= {"low": features.scale.low, "span": features.scale.span}
    if features.kappa is not None:
        arrays["radius"] = feature_radius(features.kappa, fit_intercept=features.intercept)
    places = np.array([tasks.index(name) for name in estimator.tasks_.tolist()])
    if isinstance(estimator, OneAgainstRest) and member._classes is not None:
        functions = [
            _function(model) | {"tasks": places[model.tasks_], "class": int(code)}
            for code, model in zip(estimator.classes_, estimator.estimators_, strict=True)
        ]
    else:
        functions = [_function(estimator) | {"tasks": places}]
    for number, function in enumerate(functions):
        arrays |= _under(number, function)
    return arrays | {"functions": len(functions)}


def _function(model: Any) -> Arrays:
    if isinstance(model, LinearMultiTask):
        return {"kind": "linear", "coef": model.coef_, "intercept": model.intercept_}
    if isinstance(model, UnitRowClassifier):
        return {"kind": "unit", "coef": model.coef_, "centres": model.centres_}
    if isinstance(model, BasisRidge):
        basis = model.basis
        arrays = {"centre": basis.centre, "scale": basis.scale}
        arrays |= {"coef": model.coef_, "intercept": model.intercept_}
        if basis.landmarks is None:
            return {"kind": "scaled", **arrays}
        landmarks = {"landmarks": basis.landmarks, "projection": basis.projection}
        return {"kind": "landmarks", **arrays, **landmarks}
    if isinstance(model, KernelEstimator):
        vectors, coefficients = zip(*support_vectors(model), strict=True)
        return {
            "kind": "kernel",
            "kernels": [str(kernel) for kernel in model.kernels_],
            "kernel_weights": model.kernel_weights_,
            "counts": [own.shape[0] for own in vectors],
            **row_arrays("vectors", stack_rows(vectors)),
            "coef": np.concatenate(coefficients),
            "intercept": model.intercept_,
        }
    raise _UnsavableError
