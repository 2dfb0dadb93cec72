"""Several data sets as one, keeping track of the rows that they share and of missing labels."""

import dataclasses
import hashlib
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mtl_models.internal import Matrix, as_csr, is_sparse, stack_rows

from .._core.errors import InputError
from .cells import UNLABELLED_ADVICE, ids_of, joined_spellings
from .columns import Columns
from .ids import stacked
from .limits import check_sparse, check_values
from .names import listed, warn_of_lookalikes
from .tasks import LeftOut, Tasks

UNLABELLED = "their label is missing"


@dataclasses.dataclass(frozen=True)
class PartialTasks:
    """Tasks while they are read. Rows without a label stay until shared rows have been matched.

    Attributes
    ----------
    tasks : Tasks
        With a placeholder for each missing label.
    labelled : array of bool
        The rows whose label is known.
    as_spelt : frozenset of str
        Of "task" and "group", those whose names the user wants exactly as they are spelt.
    """

    tasks: Tasks
    labelled: NDArray[np.bool_]
    as_spelt: frozenset[str] = frozenset()

    @classmethod
    def of(
        cls,
        X: Any,
        y: NDArray[Any],
        ids: NDArray[Any],
        *,
        groups: Any = None,
        gaps: bool = False,
        origin: str = "",
        columns: Columns | None = None,
    ) -> "PartialTasks":
        """From arrays. If `gaps` are allowed, a label that is NaN or "" is missing."""
        missing = np.zeros(len(y), dtype=bool)
        if y.dtype.kind == "f":
            missing = np.isnan(y)
        elif y.dtype.kind == "U" and gaps:
            missing = y == ""
        if missing.any():
            if missing.all():
                raise InputError("every label is missing")
            if not gaps:
                row = np.argmax(missing) + 1
                raise InputError(f"y, row {row}: the label is missing (nan); {UNLABELLED_ADVICE}")
            y = np.where(missing, y[np.argmin(missing)], y)
        return cls(Tasks(X, y, ids, groups=groups, origin=origin, columns=columns), ~missing)

    def replace(self, **changes: Any) -> "PartialTasks":
        """The same rows, with these fields of the tasks changed."""
        return dataclasses.replace(self, tasks=dataclasses.replace(self.tasks, **changes))

    def noted(self, *notes: str) -> "PartialTasks":
        """With more to tell about the origin."""
        return self.replace(origin="; ".join([self.tasks.origin, *notes])) if notes else self

    def finished(self) -> Tasks:
        """The labelled rows, with a record of the others."""
        if "task" not in self.as_spelt:
            warn_of_lookalikes(self.tasks.names)
        _refuse_empty_columns(self.tasks)
        if self.labelled.all():
            return self.tasks
        tasks = self.tasks.take(self.labelled)
        record = LeftOut(int(np.sum(~self.labelled)), UNLABELLED)
        origin = tasks.origin
        if lost := sorted(set(self.tasks.names) - set(tasks.names)):
            origin += f"; tasks without any label: {listed(lost)}"
        return dataclasses.replace(tasks, left_out=(record,), origin=origin)


def _refuse_empty_columns(tasks: Tasks) -> None:
    columns = tasks.columns
    if columns is None or not columns.need_encoding:
        return
    if empty := np.flatnonzero(columns.gaps(tasks.features).all(axis=0)).tolist():
        raise InputError(
            f"every value is missing in column {columns.titles(empty)}; leave it out with --drop"
        )


def part_ids(names: Collection[str], join: bool) -> list[Any]:
    """The task id of each file, sheet or variable: its name, or 0 if they make one table."""
    return [0] * len(names) if join or len(names) == 1 else ids_of(list(names)).tolist()


def _common_columns(parts: Mapping[str, Tasks]) -> Columns | None:
    """The columns of all parts. One that a part leaves empty may hold words in the others."""
    described = {name: part.columns for name, part in parts.items() if part.columns is not None}
    if not described:
        return None
    with_words = {i: name for name, columns in described.items() for i in columns.categorical}
    first = next(iter(described.values()))
    has_gaps = any(columns.has_gaps for columns in described.values())
    for name, part in parts.items():
        for column, other in with_words.items():
            has_words = name in described and column in described[name].categorical
            if not has_words and not np.isnan(part.X[:, column].astype(np.float64)).all():
                raise InputError(
                    f"column {first.titles([column])} has words in {other}, and numbers in {name}; "
                    "mend it, or read it as categories with --categorical"
                )
    return Columns(first.names, tuple(sorted(with_words)), has_gaps)


def _digest(X: Matrix) -> bytes:
    if X.dtype == object:
        return hashlib.sha256(repr(X.tolist()).encode()).digest()
    arrays = (X.indptr, X.indices, X.data) if is_sparse(X) else (X,)
    return b"".join(hashlib.sha256(array.data).digest() for array in arrays)


def union(pieces: Mapping[str, PartialTasks], *, origin: str | None = None) -> PartialTasks:
    """Stack `pieces`, named for messages. Pieces with the very same features share their rows."""
    if len(pieces) == 1 and origin is None:
        return next(iter(pieces.values()))
    parts = {name: piece.tasks for name, piece in pieces.items()}
    first_name, first = next(iter(parts.items()))
    width = first.features.shape[1]
    matrices = {name: part.features for name, part in parts.items()}
    if sparse := any(map(is_sparse, matrices.values())):
        matrices = {name: as_csr(X) for name, X in matrices.items()}
    starts: dict[bytes, int] = {}
    rows, count = [], 0
    for name, part in parts.items():
        if (own := part.features.shape[1]) != width:
            raise InputError(f"{name} has {own} features, {first_name} has {width}")
        for what, field in (("labels", "y"), ("task ids", "task_ids")):
            if len({getattr(one, field).dtype.kind == "U" for one in (first, part)}) > 1:
                raise InputError(f"{first_name} and {name} mix words and numbers as {what}")
        rows.append(part.rows + starts.setdefault(_digest(matrices[name]), count))
        count = max(count, int(rows[-1].max()) + 1)
    if sparse:
        check_sparse(sum(map(len, rows)), width, sum(X.nnz for X in matrices.values()))
    else:
        check_values(sum(map(len, rows)), width)
    X = stack_rows(list(matrices.values()))
    columns = _common_columns(parts)
    for column in columns.categorical if columns else ():
        X[:, column] = [cell if isinstance(cell, str) else "" for cell in X[:, column]]
    y, task_ids = (
        np.concatenate([getattr(part, field) for part in parts.values()])
        for field in ("y", "task_ids")
    )
    if origin is None:
        notes = (note for part in parts.values() for note in part.origin.split("; "))
        origin = "; ".join(dict.fromkeys(notes))
    fixed = any(part.fixed_class_counts for part in parts.values())
    known: dict[str, Any] = {"rows": np.concatenate(rows), "fixed_class_counts": fixed}
    known["id_columns"] = stacked([part.id_columns for part in parts.values()], [*map(len, rows)])
    label_names = dict.fromkeys(part.label_name for part in parts.values() if part.label_name)
    known["label_name"] = ", ".join(label_names) or None
    label_types = {part.label_type for part in parts.values()}
    known["label_type"] = label_types.pop() if len(label_types) == 1 else None
    as_spelt = frozenset().union(*(piece.as_spelt for piece in pieces.values()))
    if groups := [part.groups for part in parts.values() if part.groups is not None]:
        names = np.concatenate(groups)
        known["groups"] = names if "group" in as_spelt else joined_spellings(names)
    return PartialTasks(
        Tasks(X, y, task_ids, origin=origin, columns=columns, **known),
        np.concatenate([piece.labelled for piece in pieces.values()]),
        as_spelt,
    )


def several_targets(targets: Mapping[Any, PartialTasks], *, by_task: bool) -> PartialTasks:
    """A task for each target on the same rows or, if `by_task`, for each task and target."""
    pieces = {}
    for name, piece in targets.items():
        ids = np.full(len(piece.labelled), name)
        if by_task:
            ids = np.char.add(piece.tasks.task_ids.astype(str), f":{name}")
        pieces[repr(name)] = piece.replace(task_ids=ids)
    return union(pieces)
