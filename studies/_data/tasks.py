"""The data of several tasks, in long format."""

import dataclasses
import hashlib
from collections.abc import Iterable
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mtl_models.internal import Matrix, as_csr, is_sparse

from .._core.errors import InputError
from .._core.result import hash_arrays
from .cells import Cells
from .columns import Columns, raw_rows
from .encoding import Encoding
from .ids import IdColumn
from .limits import MAX_VALUES, check_sparse, check_values, dense
from .names import counted
from .readers.frames import dates_as_text, frame_table, is_frame
from .reading import parsed_as

_LARGEST_EXACT_INTEGER = 2**53
_HASHED_VALUES = 2**18  # at a time, when sparse rows are hashed as the array that they stand for


@dataclasses.dataclass(frozen=True)
class LeftOut:
    """Rows of the source that the tasks do not hold.

    Attributes
    ----------
    rows : int
        How many, summed over the tasks.
    reason : str
        Why, as the end of the sentence "They were left out because".
    by_position : bool
        Whether the first rows were kept, which need be no sample of the source.
    before_dealing : bool
        Whether the choice was made among shared rows in a way that ties the tasks together.
    by_label : bool
        Whether whole tasks were left out for the labels that they lack.
    """

    rows: int
    reason: str
    by_position: bool = False
    before_dealing: bool = False
    by_label: bool = False


@dataclasses.dataclass(frozen=True)
class SourceFile:
    """A file that was read: its name without the folder, and the SHA-256 of its bytes."""

    name: str
    sha256: str


@dataclasses.dataclass(frozen=True, init=False, eq=False, repr=False)
class Tasks:
    """Examples of several tasks, one per row. The arrays are read-only copies.

    Parameters
    ----------
    X : array, SciPy sparse matrix or data frame of shape (rows, features)
        Finite numbers, kept as float64. A data frame keeps its names, and may hold words and gaps.
        The attribute `X` is always an array: of objects if there are words, with "" for a gap among
        them, and NaN for one among numbers.
    y : array of shape (rows,)
        Numbers, kept as float64, or words. Of a task's two labels the larger is the positive class.
    task_ids : array of shape (rows,), optional
        Numbers, words or dates. Without them there is one task.
    rows : array of shape (rows,), optional
        The source row of each row, from 0. Rows with the same number are one observation.
    groups : array of shape (rows,), optional
        Numbers or words. Rows with one value, such as a patient's visits, are one unit: no study
        splits it, and a certificate counts it once.
    scaled : bool
        Whether a scaling of the features was fitted on these rows.
    fixed_class_counts : bool
        Whether rows were chosen by their labels, so that they are not an i.i.d. sample.
    paired : bool
        Whether each task is a pair of the classes of one label column, as ``pairs=`` makes them.
    origin : str
        Where the data came from, for `describe`.
    left_out : tuple of LeftOut
        The rows of the source that were left out, and why.
    independent_rows : bool
        Your word that each source row, or each group, is an independent draw, whatever the signs.
    label_name : str, optional
        What the source calls the label.
    id_columns : tuple
        The columns of ids and times that `load_tasks` saw, in which studies look for dependence.
    columns : optional
        The names and kinds of the feature columns, as `load_tasks` or a data frame gives them.
    label_type : {bool, int}, optional
        The type in which a classifier gives its labels back; by default that of `y`.
    files : tuple of SourceFile
        The files that the rows were read from.
    features : array or SciPy sparse matrix, optional
        Stands in for a missing `X`. As an attribute it holds the rows as they are stored: a
        ``csr_array`` if they were given sparse, and otherwise `X`.

    Examples
    --------
    >>> tasks = Tasks([[0.0], [1.0], [2.0]], [1, -1, 1], ["b", "a", "a"])
    >>> tasks.names, tasks.sizes
    (('a', 'b'), (2, 1))
    >>> tasks.describe()
    '2 tasks, 3 rows (1 to 2 per task), 1 feature, two-class label'
    """

    features: Matrix
    y: NDArray[Any]
    task_ids: NDArray[Any]
    rows: NDArray[np.int64]
    scaled: bool
    fixed_class_counts: bool
    origin: str
    left_out: tuple[LeftOut, ...] = ()
    groups: NDArray[Any] | None = None
    independent_rows: bool = False
    label_name: str | None = None
    id_columns: tuple[IdColumn, ...] = ()
    paired: bool = False
    columns: Columns | None = None
    label_type: type | None = None
    files: tuple[SourceFile, ...] = ()

    def __init__(
        self,
        X: ArrayLike | None = None,
        y: ArrayLike | None = None,
        task_ids: ArrayLike | None = None,
        *,
        rows: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        scaled: bool = False,
        fixed_class_counts: bool = False,
        paired: bool = False,
        origin: str = "",
        left_out: Iterable[LeftOut] = (),
        independent_rows: bool = False,
        label_name: str | None = None,
        id_columns: Iterable[IdColumn] = (),
        columns: Columns | None = None,
        label_type: type | None = None,
        files: Iterable[SourceFile] = (),
        features: Matrix = None,
    ) -> None:
        if y is None or (X is None and features is None):
            raise InputError("Tasks needs the features X and the labels y")
        features, columns = _described_features(features if X is None else X, columns)
        count = features.shape[0]
        labels = _column("y", y, count)
        ids = _column("task_ids", np.zeros(count, int) if task_ids is None else task_ids, count)
        sources = _whole(_column("rows", np.arange(count) if rows is None else rows, count))
        if sources.dtype.kind != "i":
            raise InputError("rows must hold whole numbers")
        arrays: dict[str, Any] = {
            "features": features,
            "y": labels if labels.dtype.kind == "U" else labels.astype(np.float64),
            "task_ids": _whole(ids),
            "rows": sources,
            "groups": None if groups is None else _whole(_column("groups", groups, count)),
        }
        if groups is not None:
            _check_groups(sources, arrays["groups"])
        known = {"scaled": scaled, "fixed_class_counts": fixed_class_counts, "origin": origin}
        source = {
            "left_out": tuple(left_out),
            "independent_rows": bool(independent_rows),
            "label_name": label_name,
            "paired": paired,
            "columns": columns,
            "label_type": label_type or {"b": bool, "i": int, "u": int}.get(labels.dtype.kind),
            "id_columns": tuple(id_columns),
            "files": tuple(files),
        }
        self.__setstate__(arrays | known | source)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Keep the arrays read-only, in copies and in other processes too."""
        rows = state["features"]
        inner = (rows.data, rows.indices, rows.indptr) if is_sparse(rows) else ()
        for value in (*state.values(), *inner):
            if isinstance(value, np.ndarray):
                value.flags.writeable = False
        vars(self).update(state)

    @cached_property
    def X(self) -> NDArray[Any]:
        """The features as an array. Of sparse rows it is made on first use, up to 2 GiB."""
        array = dense(self.features)
        array.flags.writeable = False
        return array

    @property
    def feature_names(self) -> tuple[str, ...] | None:
        """The names of the columns of `X`, or None where the source has none."""
        if self.columns is None or not any(self.columns.names):
            return None
        return self.columns.names

    @property
    def _needs_encoding(self) -> bool:
        """Whether the features may hold words or gaps."""
        return self.columns is not None and self.columns.need_encoding

    def _encoded(self) -> "Tasks":
        """With words and gaps as numbers, fitted on all rows: for a study that scores none."""
        if self.columns is None or not self.columns.need_encoding:
            return self
        encoding = Encoding.fit(self.columns, self.features)
        return dataclasses.replace(self, features=encoding(self.features), columns=None)

    def _coded(self) -> "Tasks":
        """With each word or gap as one number, so that equal cells stay equal and others differ."""
        if not self._needs_encoding:
            return self
        codes = np.empty(self.features.shape)
        for column, cells in enumerate(self.features.T):
            kind = str if isinstance(cells[0], str) else np.float64
            codes[:, column] = np.unique(cells.astype(kind), return_inverse=True)[1]
        return dataclasses.replace(self, features=codes, columns=None)

    def _as_given(self, labels: NDArray[Any]) -> NDArray[Any]:
        """Some of the labels `y`, in the type that the source had."""
        if self.label_type is None:
            return labels
        if self.label_type is bool and labels.dtype.kind == "U":
            words = np.char.lower(labels)
            return words == "true" if np.isin(words, ["true", "false"]).all() else labels
        if labels.dtype.kind == "U":
            return labels
        typed: NDArray[Any] = labels.astype(self.label_type)
        return typed if np.array_equal(typed, labels) else labels

    @cached_property
    def _members(self) -> dict[Any, NDArray[np.intp]]:
        """The positions of each task's rows, by task id in sorted order."""
        names, codes, sizes = np.unique(self.task_ids, return_inverse=True, return_counts=True)
        groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(sizes)[:-1])
        return dict(zip(names.tolist(), groups, strict=True))

    @cached_property
    def _units(self) -> NDArray[np.intp]:
        """The number, from 0, of each row's group, or without groups of its source row."""
        return np.unique(self.rows if self.groups is None else self.groups, return_inverse=True)[1]

    def _count(self, index: NDArray[np.intp]) -> int:
        """How many rows these are, with a group counted once."""
        return len(index if self.groups is None else np.unique(self._units[index]))

    @property
    def names(self) -> tuple[Any, ...]:
        """The task ids in sorted order, which is the order of tasks everywhere."""
        return tuple(self._members)

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of rows of each task."""
        return tuple(map(len, self._members.values()))

    @cached_property
    def shares_rows(self) -> bool:
        """Whether some source row is used more than once, so that rows are not independent."""
        return len(np.unique(self.rows)) < len(self.rows)

    @cached_property
    def _tasks_of_unit(self) -> NDArray[np.intp]:
        """For each group, or without groups each source row, how many tasks it lies in."""
        in_tasks = [np.unique(self._units[index]) for index in self._members.values()]
        return np.bincount(np.concatenate(in_tasks))

    @property
    def _shares_units(self) -> bool:
        """Whether some source row or group lies in two tasks."""
        return bool(self._tasks_of_unit.max() > 1)

    @cached_property
    def is_classification(self) -> bool:
        """Whether every task has at most two labels."""
        return all(len(np.unique(self.y[index])) <= 2 for index in self._members.values())

    @cached_property
    def hash(self) -> str:
        """SHA-256 of the features, labels, task ids and any groups."""
        digest = hashlib.sha256(_features_hash(self.features).encode())
        digest.update(repr((self.y.tolist(), self.task_ids.tolist())).encode())
        if self.groups is not None:
            digest.update(repr(self.groups.tolist()).encode())
        return digest.hexdigest()

    def split(self, *, sparse: bool = False) -> list[tuple[Matrix, NDArray[Any]]]:
        """The features and labels of each task, as new arrays; if `sparse`, as they are stored."""
        X = self.features if sparse else self.X
        return [(X[index], self.y[index]) for index in self._members.values()]

    def take(self, index: ArrayLike) -> "Tasks":
        """The rows at these positions, or under this mask, with what is known of their source."""
        chosen = np.asarray(index)
        if chosen.size == 0:
            raise InputError("no rows were taken")
        try:
            X = self.features[chosen]
        except IndexError as error:
            raise InputError(f"cannot take these rows: {error}") from error
        columns = {name: getattr(self, name) for name in ("y", "task_ids", "rows", "groups")}
        taken = {name: column[chosen] for name, column in columns.items() if column is not None}
        positions = np.arange(len(self.y))[chosen]
        repeats_rows = len(np.unique(positions)) < len(positions)
        return dataclasses.replace(
            self,
            features=X,
            independent_rows=self.independent_rows and not repeats_rows,
            id_columns=tuple(column.take(chosen) for column in self.id_columns),
            **taken,
        )

    def describe(self) -> str:
        """One line with the numbers of tasks, rows and features, and the kind of label."""
        least, most = min(self.sizes), max(self.sizes)
        rows = counted(len(self.y), "row")
        if len(self.sizes) > 1:
            span = f"{least:,}" if least == most else f"{least:,} to {most:,}"
            rows += f" ({span} per task{', shared between tasks' if self.shares_rows else ''})"
        if self.groups is not None:
            rows += f" in {counted(len(np.unique(self.groups)), 'group')}"
        values = len(np.unique(self.y))
        if values == 1:
            label = "constant label"
        elif self.is_classification:
            label = "two-class label"
        elif self.y.dtype.kind == "U":
            label = f"label with {values:,} classes"
        else:
            label = f"numeric label with {values:,} values"
        features = counted(self.features.shape[1], "feature")
        line = f"{counted(len(self.sizes), 'task')}, {rows}, {features}, {label}"
        if self.columns is not None and self.columns.need_encoding:
            if self.columns.categorical:
                line += f"; categories in {self.columns.titles(self.columns.categorical)}"
            if with_gaps := np.flatnonzero(self.columns.gaps(self.features).any(axis=0)).tolist():
                line += f"; gaps in {self.columns.titles(with_gaps)}"
        if self.left_out:
            line += f"; {counted(sum(part.rows for part in self.left_out), 'row')} left out"
        return f"{line} ({self.origin})" if self.origin else line

    def __repr__(self) -> str:
        return f"<Tasks: {self.describe()}>"


def _array(name: str, values: Any) -> NDArray[Any]:
    if np.ma.is_masked(values):
        raise InputError(f"{name} has masked values")
    try:
        return np.asarray(dense(values))
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{name} has rows of different lengths") from error


def _features_hash(X: Matrix) -> str:
    """That of the array. Only rows too many for one are hashed by their non-zeros."""
    if X.dtype == object:
        return hashlib.sha256(repr(X.tolist()).encode()).hexdigest()
    if not is_sparse(X):
        return hash_arrays([X])
    rows, width = map(int, X.shape)
    if rows * width > MAX_VALUES:
        return hash_arrays([X.shape, X.indptr, X.indices, X.data])
    digest, step = hashlib.sha256(repr((rows, width)).encode()), max(1, _HASHED_VALUES // width)
    for start in range(0, rows, step):
        digest.update(X[start : start + step].toarray().astype("<f8", copy=False).data)
    return digest.hexdigest()


def _sparse_features(X: Matrix) -> Matrix:
    if X.ndim != 2 or 0 in X.shape:
        raise InputError(f"X must have rows and features, but its shape is {X.shape}")
    if X.dtype.kind not in "biuf":
        raise InputError(f"X must hold real numbers, not {X.dtype}")
    check_sparse(X.shape[0], X.shape[1], X.nnz)
    features = as_csr(X)
    if not np.isfinite(features.data).all():
        place = np.isfinite(features.data).argmin()
        row, column = np.searchsorted(features.indptr, place, "right"), features.indices[place] + 1
        raise InputError(
            f"X, row {row}, column {column}: {features.data[place]} is not a finite number"
        )
    return features


def _described_features(X: Any, columns: Columns | None) -> tuple[Matrix, Columns | None]:
    """A checked copy of the rows, and the columns that describe it."""
    if is_frame(X) and X.size:
        table = frame_table(X)
        every = list(range(X.shape[1]))
        return raw_rows(table, every, Cells(table, every, None))
    if columns is None or np.shape(X)[1:] != (len(columns.names),):
        return _features(X), None
    if not columns.need_encoding:
        return _features(X), columns
    return np.array(X, dtype=object if columns.categorical else np.float64, order="C"), columns


def _features(X: ArrayLike) -> Matrix:
    if is_sparse(X):
        return _sparse_features(X)
    given = _array("X", X)
    if given.ndim != 2 or given.size == 0:
        raise InputError(f"X must have rows and features, but its shape is {given.shape}")
    check_values(*given.shape)
    if given.dtype.kind not in "biuf":
        cells = given if hasattr(X, "shape") else np.array(X, dtype=object)
        for (row, column), value in np.ndenumerate(cells):
            if not isinstance(value, Real | np.bool_):
                raise InputError(
                    f"X, row {row + 1}, column {column + 1}: {str(value)!r} is not a real number"
                )
    features = np.array(given, dtype=np.float64, order="C")
    if not np.isfinite(features).all():
        row, column = np.argwhere(~np.isfinite(features))[0]
        raise InputError(
            f"X, row {row + 1}, column {column + 1}: {features[row, column]} is not a finite "
            "number; features with gaps must come in a data frame or a table"
        )
    return features


def _column(name: str, values: ArrayLike, count: int) -> NDArray[Any]:
    """One number, or one word, for each of `count` rows."""
    values = dates_as_text(values)
    # NumPy would turn a list of words and a NaN into words alone.
    column = (
        np.array(values, dtype=object) if isinstance(values, list | tuple) else _array(name, values)
    )
    if column.shape not in ((count,), (count, 1)):
        raise InputError(f"{name} has shape {column.shape}, but X has {counted(count, 'row')}")
    column = column.flatten()
    if column.dtype.kind in "OT":
        items = column.tolist()
        kind = (str, bytes) if isinstance(items[0], str | bytes) else (Real, np.bool_)
        for row, item in enumerate(items, 1):
            if not isinstance(item, kind):
                raise InputError(
                    f"{name}, row {row}: found {item!r}; it must hold only numbers or only words"
                )
        column = np.array(items)
    if column.dtype.kind == "S":
        with parsed_as(f"UTF-8 text in {name}"):
            return np.char.decode(column, "utf-8")
    if column.dtype.kind not in "biufU":
        raise InputError(f"{name} must hold real numbers or words, not {column.dtype}")
    if column.dtype.kind == "f" and not np.isfinite(column).all():
        row = int(np.argmin(np.isfinite(column)))
        raise InputError(f"{name}, row {row + 1}: {column[row]} is not a finite number")
    return column


def _check_groups(sources: NDArray[Any], groups: NDArray[Any]) -> None:
    _, first, source = np.unique(sources, return_index=True, return_inverse=True)
    if (differs := groups != groups[first][source]).any():
        row = differs.argmax()
        raise InputError(
            f"rows {first[source[row]] + 1} and {row + 1} are one observation, but have different "
            "groups; give them the same"
        )


def _whole(column: NDArray[Any]) -> NDArray[Any]:
    """`column` as int64 if that loses nothing, so that task 3 is not called 3.0."""
    if column.dtype.kind == "U":
        return column
    if column.dtype.kind == "f" and np.abs(column).max() > np.float64(_LARGEST_EXACT_INTEGER):
        return column
    whole = column.astype(np.int64)
    return whole if np.array_equal(whole, column) else column
