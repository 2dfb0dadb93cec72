"""From a certified predictor to the arrays of model.npz."""

import hashlib
import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._data.columns import Columns
from ..._data.encoding import Encoding
from ..._linear.constants import feature_radius
from ..learners.average import members_of
from ..learners.choice import saved_functions
from ..predictor import CertifiedModel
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


def _arrays(predictor: CertifiedModel | None) -> Arrays:
    if predictor is None:
        raise _UnsavableError
    members, weights = members_of(predictor)
    tasks = _plain(predictor._tasks)
    first = members[0]
    arrays: Arrays = {
        "format": FORMAT,
        "tasks": tasks,
        "features": _width(first),
        "weights": weights,
    }
    if predictor._columns is not None:
        arrays |= _column_arrays(predictor._columns)
    if first._classes is not None:
        arrays["classes"] = _plain(first._classes)
    elif first._pairs is not None:
        arrays["pairs"] = _plain(first._pairs)
    else:
        arrays["range"] = np.array(first._y_range, float)
    for number, member in enumerate(members):
        arrays |= _under(number, _member(member, tasks.tolist()))
    return arrays


def _width(member: CertifiedModel) -> int:
    if not hasattr(member.estimator, "n_features_in_"):  # no task had two classes to learn from
        raise _UnsavableError
    if member._columns is not None:
        return len(member._columns.names)
    return int(member.estimator.n_features_in_)


def _column_arrays(columns: Columns) -> Arrays:
    return {"names": np.array(columns.names), "categorical": np.array(columns.categorical, int)}


def _encoding_arrays(encoding: Encoding) -> Arrays:
    arrays: Arrays = {"medians": encoding.medians, "flagged": encoding.flagged}
    for column, words in zip(encoding.columns.categorical, encoding.categories, strict=True):
        arrays[f"categories/{column}"] = words
    return arrays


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
    features = member._features
    constants = member._constants
    functions = saved_functions(member.estimator)
    if functions is None:
        raise _UnsavableError
    arrays: Arrays = {"constants": np.array([constants.get(name, np.nan) for name in tasks])}
    if features.encoding is not None:
        arrays |= _encoding_arrays(features.encoding)
    if features.scale is not None:
        arrays |= {"low": features.scale.low, "span": features.scale.span}
    if features.kappa is not None:
        arrays["radius"] = feature_radius(features.kappa, fit_intercept=features.intercept)
    places = np.array([tasks.index(name) for name in member.estimator.tasks_.tolist()])
    for number, function in enumerate(functions):
        function["tasks"] = places[function["tasks"]]
        for name, value in function.items():
            arrays |= _under(number, row_arrays(name, value))
    return arrays | {"functions": len(functions)}
