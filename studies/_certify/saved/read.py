"""From model.npz to predictions, with no class of the learner that made it."""

import hashlib
import io
import os
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_array

from mtl_models.internal import as_csr, is_sparse, row_lengths, scale_rows

from ..._core.errors import InputError
from ..._data.columns import Columns
from ..._data.encoding import Encoding
from ..._data.readers.frames import is_frame
from ..._data.selection import UnitScale
from ..predictor import task_positions
from ..rows.scored import Array, Index
from .arrays import NAMES, Folder
from .functions import KINDS
from .seal import MARK, is_sealed

FORMAT = 2
_NO_CLASS = "names no class"
_NO_COLUMNS = "holds no positions of columns"


def _columns(folder: Folder, features: int) -> Columns | None:
    if "names" not in folder:
        return None
    names = folder.take("names", features, kind="U").tolist()
    categorical = folder.take("categorical", None, kind="i").tolist()
    known = categorical == sorted(set(categorical) & set(range(features)))
    folder.require(known, "categorical", _NO_COLUMNS)
    return Columns(tuple(names), tuple(categorical), has_gaps="0/medians" in folder)


def _encoding(folder: Folder, columns: Columns) -> Encoding:
    medians = folder.take("medians", len(columns.numeric))
    flagged = folder.take("flagged", None, kind="i")
    folder.require(np.isin(flagged, range(len(medians))).all(), "flagged", _NO_COLUMNS)
    words = (folder.take(f"categories/{column}", None, kind="U") for column in columns.categorical)
    return Encoding(columns, medians, flagged, tuple(words))


class _Member:
    """One trained model: the map of a row, then its functions."""

    def __init__(
        self,
        folder: Folder,
        tasks: int,
        features: int,
        classes: range | None,
        columns: Columns | None,
    ) -> None:
        self.encoding = None
        if columns is not None and columns.need_encoding:
            self.encoding = _encoding(folder, columns)
            features = self.encoding.width
        self.scale = None
        self.radius = None
        if "low" in folder or "span" in folder:
            self.scale = UnitScale(folder.take("low", features), folder.take("span", features))
        if "radius" in folder:
            self.radius = folder.take("radius")
        self.constants = folder.take("constants", tasks, nan=True)
        covered = ~np.isnan(self.constants)
        self.functions = []
        if classes is not None:
            folder.require(np.isin(self.constants[covered], classes).all(), "constants", _NO_CLASS)
        for number in range(folder.take("functions", kind="i")):
            part = folder.under(number)
            kind = str(part.take("kind", kind="U"))
            positions = part.take("tasks", None, kind="i")
            part.require(kind in KINDS, "kind", f"is {kind!r}, which a later release may know")
            known = len(positions) and np.isin(positions, range(tasks)).all()
            part.require(known, "tasks", "holds no positions of tasks")
            code = None if classes is None else int(part.take("class", kind="i"))
            part.require(classes is None or code in classes, "class", _NO_CLASS)
            place = np.full(tasks, -1)
            place[positions] = np.arange(len(positions))
            covered[positions] = True
            self.functions.append((KINDS[kind](part, len(positions), features), place, code))
        folder.require(covered.all(), "functions", "leaves a task without a prediction")

    def __call__(self, X: Array, task: Index) -> Array:
        """Each row's score, unclipped prediction, or number of its class."""
        if self.encoding is not None:
            X = self.encoding(X)
        if self.scale is not None:
            X = self.scale(X)
        if self.radius is not None:
            norms = row_lengths(X)
            factors = np.divide(
                self.radius, norms, out=np.ones(len(task)), where=norms > self.radius
            )
            X = scale_rows(X, factors)
        outputs = self.constants[task]
        varying = np.isnan(outputs)
        largest = np.full(len(task), -np.inf)
        for function, place, code in self.functions:
            rows = np.flatnonzero(varying & (place[task] >= 0))
            scores = function(X[rows], place[task[rows]])
            if not np.isfinite(scores).all():
                row = rows[np.isfinite(scores).argmin()]
                raise InputError(f"the features of row {row} are so large that its score overflows")
            if code is None:
                outputs[rows] = scores
            else:
                better = scores > largest[rows]
                outputs[rows[better]] = code
                largest[rows[better]] = scores[better]
        return outputs


class SavedModel:
    """A certified predictor, as `load_model` reads it.

    Attributes
    ----------
    tasks : ndarray
        The task ids.
    feature_names : tuple of str, or None
        The columns that it takes from a data frame.
    sha256 : str
        The hash of the file. It equals the `model_hash` of the report that certifies it.
    """

    def __init__(self, _folder: Folder, _sha256: str) -> None:
        self.tasks = _folder.take("tasks", None, kind=NAMES)
        self.sha256 = _sha256
        count = len(self.tasks)
        self._features = int(_folder.take("features", kind="i"))
        self._columns = columns = _columns(_folder, self._features)
        self.feature_names = columns.names if columns and any(columns.names) else None
        self._pairs = self._classes = self._range = None
        if "classes" in _folder:
            self._classes = _folder.take("classes", None, kind=NAMES)
        elif "pairs" in _folder:
            self._pairs = _folder.take("pairs", count, 2, kind=NAMES)
        else:
            self._range = _folder.take("range", 2)
        self._weights = _folder.take("weights", count, 1 if self._range is None else None)
        _folder.require(self._weights.size, "weights", "is empty")
        classes = None if self._classes is None else range(len(self._classes))
        self._members = [
            _Member(_folder.under(number), count, self._features, classes, columns)
            for number in range(self._weights.shape[1])
        ]

    def __repr__(self) -> str:
        return f"SavedModel(tasks: {len(self.tasks)}, features: {self._features}, {self.sha256})"

    def predict(self, X: ArrayLike, *, tasks: ArrayLike | None = None) -> NDArray[Any]:
        """Each row's label, for raw rows in an array or a data frame; in regression, clipped."""
        rows, task = self._rows(X, tasks)
        outputs = np.column_stack([member(rows, task) for member in self._members])
        if self._classes is not None:
            return self._classes[outputs[:, 0].astype(int)]
        if self._pairs is not None:
            return self._pairs[task, (outputs[:, 0] > 0).astype(int)]
        clipped = np.clip(outputs, *self._range)  # type: ignore[misc]
        return np.clip(
            (self._weights[task] * clipped).sum(axis=1), clipped.min(axis=1), clipped.max(axis=1)
        )

    def decision_function(self, X: ArrayLike, *, tasks: ArrayLike | None = None) -> Array:
        """f_t(x); for a mean of several models, the same as `predict`."""
        if self._classes is not None:
            raise InputError(
                "with more than two classes only the labels are certified: use predict"
            )
        if len(self._members) > 1:
            return self.predict(X, tasks=tasks)
        return self._members[0](*self._rows(X, tasks))

    def _rows(self, X: ArrayLike, tasks: ArrayLike | None) -> tuple[Array, Index]:
        if self._columns is not None and (is_frame(X) or self._columns.need_encoding):
            rows = self._columns.rows_of(X)
            return rows, task_positions(self.tasks, tasks, len(rows))
        try:
            rows = check_array(X, accept_sparse="csr", dtype=np.float64, input_name="X")
        except ValueError as error:
            raise InputError(str(error)) from error
        if rows.shape[1] != self._features:
            raise InputError(
                f"X has {rows.shape[1]} features, but the model takes {self._features}"
            )
        rows = as_csr(rows) if is_sparse(rows) else rows
        return rows, task_positions(self.tasks, tasks, rows.shape[0])


def load_model(path: str | os.PathLike[str]) -> SavedModel:
    """The predictor in a file from `CertifyResult.save_model` or ``mtlbounds certify``.

    The file holds plain arrays, so opening it runs no code of its author's. Files of every earlier
    release open too.
    """
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(content), allow_pickle=False) as file:
            folder = Folder(dict(file))
        comment = zipfile.ZipFile(io.BytesIO(content)).comment
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, RuntimeError) as error:
        raise InputError(f"{path} is damaged, or is no model.npz: {error}") from error
    if comment.startswith(MARK) and not is_sealed(content):
        raise InputError(f"{path} is damaged: it does not have the hash that is stored in it")
    if "format" not in folder:
        raise InputError(f"{path} is not a model of mtlbounds: it has no format number")
    try:
        number = folder.take("format", kind="i")
        if 1 <= number <= FORMAT:
            return SavedModel(folder, hashlib.sha256(content).hexdigest())
    except InputError as error:
        raise InputError(f"{path} is damaged: {error}") from error
    raise InputError(f"{path} is in format {number}, which needs a later release of mtlbounds")
