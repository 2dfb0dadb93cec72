"""A table of named columns, and the choice of which hold the tasks, labels and features."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.errors import InputError
from .ids import is_id
from .names import LABEL_NAMES, TASK_NAMES, Names, bare, items, listed, matches
from .reading import Options


@dataclasses.dataclass(frozen=True)
class Table:
    """Columns of equal length.

    Attributes
    ----------
    names : list of str
        "" for a column without a name.
    columns : list of arrays
        Each holds numbers, or str objects with "" for an empty cell.
    row_numbers : sequence of int
        Where the user finds each row.
    aside : frozenset of int
        Columns that are used only if asked for: row names, empty columns.
    notes : tuple of str
        What the reader passed over, to tell the user.
    categorical : frozenset of int
        Columns that the source declares to be categories, though they may look like numbers.
    """

    names: list[str]
    columns: list[NDArray[Any]]
    row_numbers: Sequence[int]
    aside: frozenset[int] = frozenset()
    notes: tuple[str, ...] = ()
    categorical: frozenset[int] = frozenset()

    @classmethod
    def of_matrix(cls, matrix: NDArray[Any]) -> "Table":
        """The columns of a matrix, without names."""
        if matrix.dtype.kind not in "biufU":
            raise InputError(f"a table must hold real numbers or text, not {matrix.dtype}")
        cells = matrix.astype(object) if matrix.dtype.kind == "U" else matrix
        return cls([""] * matrix.shape[1], list(cells.T), range(1, len(matrix) + 1))

    def title(self, column: int) -> str:
        """A column as messages call it."""
        return f"column {listed([self.names[column]]) if self.names[column] else column + 1}"

    def place(self, row: int | np.integer[Any], column: int) -> str:
        """A cell as messages call it."""
        return f"row {self.row_numbers[int(row)]}, {self.title(column)}"


@dataclasses.dataclass(frozen=True)
class Roles:
    """The positions of a table's columns by role, and a note that tells them to the user.

    The columns in `as_spelt` are categories by the user's word, whatever their role.
    """

    task: int | None
    labels: list[int]
    features: list[int]
    note: str
    group: int | None = None
    as_spelt: tuple[int, ...] = ()


def positions(option: str, given: Names, names: Sequence[str]) -> list[int]:
    """The columns that an option gives by name, by position from 1, or as a range such as 3-6."""
    found: list[int] = []
    for item in items(option, given, names):
        named = matches(item, names)
        if len(named) > 1:
            places = " and ".join(str(column + 1) for column in named)
            raise InputError(f"--{option}: columns {places} are called {item!r}; give a position")
        found += named or _range(option, item, names)
    return list(dict.fromkeys(found))


def _range(option: str, item: str, names: Sequence[str]) -> range:
    ends = item.split("-", 1)
    numeric = all(end.isdecimal() and len(end) < 10 for end in ends)
    if numeric and 1 <= int(ends[0]) <= int(ends[-1]) <= len(names):
        return range(int(ends[0]) - 1, int(ends[-1]))
    known = f"the columns are {listed(names)}" if any(names) else "the columns have no names"
    raise InputError(
        f"--{option}: there is no column {item!r}; {known}; positions run from 1 to {len(names)}"
    )


def roles(table: Table, options: Options) -> Roles:
    """Follow the options; where they are silent, go by the usual names."""
    given = {
        option: positions(option, getattr(options, option), table.names)
        for option in ("task", "label", "group", "drop", "features")
    }
    owners: dict[int, str] = {}
    for option, columns in given.items():
        for column in columns:
            owner = owners.setdefault(column, option)
            if owner != option and (owner, option) != ("drop", "features"):
                raise InputError(f"{table.title(column)} is in both --{owner} and --{option}")
    if len(given["group"]) > 1:
        raise InputError("--group takes one column; join several into one first")
    free = [column for column in range(len(table.names)) if column not in owners]
    task = given["task"] or [column for column in free if bare(table.names[column]) in TASK_NAMES]
    if len(task) > 1:
        titles = " and ".join(map(table.title, task[:2]))
        raise InputError(f"{titles} cannot both give the task; choose one with --task")
    free = [column for column in free if column not in task and column not in table.aside]
    as_spelt = positions("categorical", options.categorical, table.names)
    ids = [
        column
        for column in free
        if column not in as_spelt and is_id(table.names[column], table.columns[column])
    ]
    labels, reason = (given["label"], "") if given["label"] else _usual_label(table, free, ids)
    if not given["features"]:
        _refuse_unnamed(table, [column for column in free if column not in labels])
    ids = [column for column in ids if column not in labels and not given["features"]]
    features = [
        column
        for column in given["features"] or free
        if column not in labels + ids and owners.get(column) != "drop"
    ]
    if ids and not features:
        raise InputError(
            f"no column is left for the features, as {table.title(ids[0])} looks like an id; if "
            "it is a feature, name it with --features"
        )
    if not features:
        raise InputError("no column is left for the features, beside the label and the task")
    notes = [f"label: {', '.join(map(table.title, labels))}{reason}"]
    notes += [f"tasks: {table.title(column)}" for column in task]
    notes += [f"groups: {table.title(column)}" for column in given["group"]]
    notes += [f"{table.title(column)} looks like an id and is no feature" for column in ids]
    return Roles(
        task=task[0] if task else None,
        labels=labels,
        features=features,
        note="; ".join(notes),
        group=given["group"][0] if given["group"] else None,
        as_spelt=tuple(as_spelt),
    )


def _refuse_unnamed(table: Table, columns: list[int]) -> None:
    """A header that lacks a name may have all its later names above the wrong columns."""
    if any(table.names) and (unnamed := [column for column in columns if not table.names[column]]):
        raise InputError(
            f"{table.title(unnamed[0])} is filled but has no name, so the header may be shifted; "
            f"give each column its name, or leave this one out with --drop {unnamed[0] + 1}"
        )


def _usual_label(table: Table, free: list[int], ids: list[int]) -> tuple[list[int], str]:
    if not free:
        raise InputError("no column is left for the label; name one with --label")
    names = {column: bare(table.names[column]) for column in free}
    named = [column for column in free if names[column] in LABEL_NAMES]
    # Beside a column called label, or between x and further columns, y may be a coordinate.
    named = [column for column in named if names[column] != "y"] or named
    if len(named) == 1 and names[named[0]] == "y" and free[0] < named[0] < free[-1]:
        named += [free[-1]] if "x" in names.values() else []
    if len(named) > 1:
        titles = " or ".join(map(table.title, named))
        raise InputError(f"the label could be {titles}; choose with --label")
    if named:
        return named, ""
    last = free[-1]
    cells = table.columns[last]
    if (any(table.names) and not table.names[last]) or (len(cells) > 2 and len(set(cells)) == 1):
        raise InputError(
            f"no column is called label, and the last, {table.title(last)}, has no name or only "
            "one value; name the label with --label"
        )
    if last in ids:
        raise InputError(
            f"no column is called label, and the last, {table.title(last)}, looks like an id; "
            "name the label with --label"
        )
    return [last], ", as it is the last"


def kept_features(options: Options, width: int) -> list[int]:
    """The columns of a matrix that remain after --drop and --features."""
    names = [""] * width
    dropped = set(positions("drop", options.drop, names))
    wanted = positions("features", options.features, names) or range(width)
    if not (kept := [column for column in wanted if column not in dropped]):
        raise InputError("--drop leaves no feature")
    return kept
