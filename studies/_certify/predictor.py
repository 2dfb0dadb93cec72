"""The predictor that a report certifies, from raw rows to labels."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mtl_models.internal import as_csr, index_tasks, is_sparse

from .._core.errors import InputError
from .._data.columns import Columns
from .._data.encoding import Encoding
from .._data.readers.frames import dates_as_text, is_frame
from .._data.selection import UnitScale
from .._linear.constants import clip_rows
from .._old_pickles import upgraded_model
from .rows.scored import Array, Index


@dataclass(frozen=True)
class FeatureMap:
    """What happens to a row before the model sees it: encoding, scaling, clipping to norm kappa."""

    scale: UnitScale | None = None
    kappa: float | None = None
    intercept: bool = False
    encoding: Encoding | None = None

    def __call__(self, X: Array) -> tuple[Array, int]:
        """The mapped rows, and how many were clipped."""
        if self.encoding is not None:
            X = self.encoding(X)
        if self.scale is not None:
            X = self.scale(X)
        if self.kappa is None:
            return X, 0
        return clip_rows(X, self.kappa, fit_intercept=self.intercept)


@dataclass(frozen=True)
class CertifiedModel:
    """The predictor that a report speaks of: encoding, scaling and clipping, then the estimator.

    It takes raw rows: a data frame, whose columns are matched by name, or an array.

    Attributes
    ----------
    estimator
        Fitted on the mapped training rows, with two classes as -1 and +1, and more as 0, 1, ....
        A task whose training rows hold one class is not in it, and gets that class. Under
        progressive validation it averages its ``models``, with ``weights`` for each task.
    train_rows, holdout_rows : ndarray
        Positions in the `Tasks` that were certified.
    """

    estimator: Any
    train_rows: Index
    holdout_rows: Index
    _features: FeatureMap
    _pairs: list[np.ndarray] | None
    _y_range: tuple[float, float] | None
    _classes: NDArray[Any] | None
    _constants: dict[Any, float]
    _tasks: NDArray[Any]
    _adapter: Callable[[Any, Any], "CertifiedModel"] | None = field(default=None, repr=False)
    _columns: Columns | None = None

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(upgraded_model(state))

    def for_new_task(self, X: ArrayLike, y: ArrayLike) -> "CertifiedModel":
        """The predictor that the bound on a new task speaks of, from that task's training rows."""
        if self._adapter is None:
            raise InputError(
                "only the model of certify(..., new_tasks=SHARE) learns new tasks, and a saved one "
                "does not, as that needs the training rows"
            )
        return self._adapter(model_rows(X, self._columns), y)

    def decision_function(self, X: ArrayLike, *, tasks: ArrayLike | None = None) -> Array:
        """f_t(x) for rows in their original units."""
        if self._classes is not None:
            raise InputError(
                "with more than two classes only the labels are certified: use predict"
            )
        return self._outputs(model_rows(X, self._columns), tasks)[0]

    def predict(self, X: ArrayLike, *, tasks: ArrayLike | None = None) -> NDArray[Any]:
        """Each row's label; in regression, clipped to the range of the labels."""
        outputs, task = self._outputs(model_rows(X, self._columns), tasks)
        if self._classes is not None:
            return self._classes[outputs.astype(int)]
        if self._y_range is not None:
            return np.clip(outputs, *self._y_range)
        return np.array(self._pairs)[task, (outputs > 0).astype(int)]

    def _outputs(self, rows: Array, tasks: ArrayLike | None) -> tuple[Array, Index]:
        """Each raw row's score, prediction or number of its class; and the number of its task."""
        names = self._tasks
        task = task_positions(names, tasks, rows.shape[0])
        rows, _ = self._features(rows)
        outputs = np.array([self._constants.get(name, np.nan) for name in names.tolist()])[task]
        varying = np.isnan(outputs)  # the rows of tasks that do not predict a constant
        if varying.any():
            method = "predict" if self._pairs is None else "decision_function"
            outputs[varying] = getattr(self.estimator, method)(
                rows[varying], tasks=names[task[varying]]
            )
        if not np.isfinite(outputs).all():
            row = np.isfinite(outputs).argmin()
            name = names.tolist()[task[row]]
            raise InputError(f"the model predicts {outputs[row]} for a row of task {name!r}")
        return outputs, task


def model_rows(X: Any, columns: Columns | None) -> Array:
    """What a user gives to a model, as raw rows in the order of its `columns`."""
    if columns is not None and (is_frame(X) or columns.need_encoding):
        return columns.rows_of(X)
    rows = as_csr(X) if is_sparse(X) else np.asarray(X, dtype=np.float64)
    if rows.ndim != 2:
        raise InputError(f"X must have rows and features, but its shape is {rows.shape}")
    if columns is not None and rows.shape[1] != len(columns.names):
        raise InputError(
            f"X has {rows.shape[1]} features, but the model takes {len(columns.names)}"
        )
    return rows


def task_positions(names: NDArray[Any], tasks: ArrayLike | None, rows: int) -> Index:
    """The position among `names` of each row's task."""
    if tasks is None:
        if len(names) > 1:
            raise InputError(
                f"the model was fitted on {len(names)} tasks and needs each row's task: pass tasks="
            )
        return np.zeros(rows, dtype=np.intp)
    given, index = index_tasks(dates_as_text(tasks), rows)
    known = {name: position for position, name in enumerate(names.tolist())}
    # Ids that were read as text, as under --categorical, may be given as the numbers they spell.
    known |= {name: known[str(name)] for name in given.tolist() if str(name) in known}
    if unknown := [name for name in given.tolist() if name not in known]:
        raise InputError(f"unknown task {unknown[0]!r}: the model was not fitted on it")
    return np.array([known[name] for name in given.tolist()], dtype=np.intp)[index]
