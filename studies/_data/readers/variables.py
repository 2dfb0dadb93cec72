"""From the variables of a NumPy or MATLAB file to `Tasks`."""

import dataclasses
import math
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mtl_models.internal import is_sparse

from ..._core.errors import InputError
from ..ids import IdColumn, id_columns
from ..limits import check_rows, check_values, dense
from ..names import LABEL_NAMES, TASK_NAMES, Names, bare, items, listed, matches, natural_order
from ..reading import Options, within
from ..table import Table, kept_features
from ..union import PartialTasks, part_ids, several_targets, union
from .array_files import Variable
from .pages import axis_names, class_pages, pages
from .tabular import tables_piece

_USUAL_NAMES = {
    "features": {"x", "feature", "features", "data", "fea", "input", "inputs"},
    "label": LABEL_NAMES | {"gnd", "output", "outputs"},
    "task": TASK_NAMES,
}
_PARTS = ("", "train", "val", "test")
_MARKED = re.compile(r"^[XxYy](_|(?=[0-9]))")
_POSITIONS = re.compile(r"\d+(-\d+)?")
_PART = re.compile(r"(train|val|test)(?:ing|idation|id)?")


def variables_piece(variables: dict[str, Variable], options: Options, task: Any) -> PartialTasks:
    """Find the features, labels and tasks among `variables`; without tasks, the id is `task`."""
    if not variables:
        raise InputError("it holds no arrays")
    if options.group is not None and not _are_positions("group", options.group, variables):
        return _grouped(variables, options, task)
    by_column = _are_positions("features", options.features, variables)
    # --features either names variables or picks columns. The other step must not see it.
    without_features = dataclasses.replace(options, features=None)
    naming = without_features if by_column else options
    columns = options if by_column else without_features
    axes = axis_names(options.axes)
    if "classes" in axes:
        piece = _classes(variables, naming, axes, task)
    elif not axes and (name := _lone_matrix(variables, naming)):
        piece = tables_piece({"": Table.of_matrix(np.asarray(dense(variables[name])))}, columns)
        if options.task is None and len(piece.tasks.names) == 1:
            piece = piece.replace(task_ids=np.full(len(piece.labelled), task))
        return piece.noted(*_unread(variables, [name]))
    else:
        piece = _labelled(variables, naming, axes, task)
    if options.group is not None:
        raise InputError(f"--group: name a variable, not a position; there are {listed(variables)}")
    if options.drop is None and not by_column:
        return piece
    X = piece.tasks.features
    return piece.replace(X=X[:, kept_features(columns, X.shape[1])])


def _grouped(variables: dict[str, Variable], options: Options, task: Any) -> PartialTasks:
    """The tasks of the other variables, with a group for each row or for each source row."""
    names = _named("group", options.group, variables)
    others = {name: variable for name, variable in variables.items() if name not in names}
    piece = variables_piece(others, dataclasses.replace(options, group=None), task)
    groups = np.concatenate([_vector(cell) for name in names for cell in _blocks(variables[name])])
    rows = piece.tasks.rows
    if len(groups) not in (len(rows), rows.max() + 1):
        raise InputError(f"--group: {listed(names)} has {len(groups):,} ids for {len(rows):,} rows")
    if len(groups) != len(rows):
        groups = groups[rows]
    return piece.replace(groups=groups).noted(f"groups: {listed(names)}")


def _are_positions(role: str, option: Names, variables: dict[str, Variable]) -> bool:
    """Whether an option gives columns, as in 1,3-5, and not variables."""
    given = items(role, option)
    return bool(given) and all(_POSITIONS.fullmatch(n) and n not in variables for n in given)


def _unread(variables: dict[str, Variable], read: list[str]) -> list[str]:
    unread = [name for name in variables if name not in read]
    return [f"not read: {listed(unread)}"] if unread else []


def _classes(
    variables: dict[str, Variable], options: Options, axes: list[str], task: Any
) -> PartialTasks:
    """The features in pages, of which each is a class."""
    if options.label is not None or options.task is not None:
        raise InputError("--axes with classes gives the labels; leave out --label and --task")
    names = _named("features", options.features, variables)
    names = names or _by_shape("features", list(variables), variables)
    pieces = {name: class_pages(variables[name], axes, task) for name in names}
    notes = [f"features: {listed(names)}", "label: the page, from 1", *_unread(variables, names)]
    return union(pieces, origin="; ".join(notes))


def _labelled(
    variables: dict[str, Variable], options: Options, axes: list[str], task: Any
) -> PartialTasks:
    """Features and labels in variables of their own."""
    x_names, y_names, task_names = _roles(variables, options)
    # Training and test parts belong to one task. Other variables of features are a task each.
    are_parts = len({_part(name) for name in x_names} - {""}) == len(x_names)
    tasks = [task] * len(x_names)
    if len(x_names) > 1 and not are_parts and not options.join:
        tasks = part_ids([_MARKED.sub("", name) or name for name in x_names], join=False)
    pieces = {}
    for number, (x_name, y_name) in enumerate(zip(x_names, y_names, strict=True)):
        with within(f"{x_name} and {y_name}"):
            ids = _dense(variables[task_names[number]]) if task_names else None
            X = variables[x_name]
            y = _dense(variables[y_name])
            if axes:
                X = pages(X, axes)
                if not isinstance(y, list):
                    tasks_first = axes.index("tasks") < axes.index("rows")
                    y = list(np.atleast_2d(y if tasks_first else y.T))
            pieces[x_name] = _piece(X, y, ids, tasks[number], options.skip_unlabelled)
    notes = [f"features: {listed(x_names)}", f"label: {listed(y_names)}"]
    if task_names:
        notes.append(f"tasks: {listed(task_names)}")
    used = x_names + y_names + task_names
    notes += _unread(variables, used)
    piece = union(pieces, origin="; ".join(notes))
    others = {name: variable for name, variable in variables.items() if name not in used}
    return piece.replace(
        label_name=", ".join(y_names), id_columns=_id_variables(others, piece.tasks.rows)
    )


def _id_variables(variables: dict[str, Variable], rows: NDArray[np.int64]) -> tuple[IdColumn, ...]:
    """The ids and times among the vectors that have an entry for each row, or each source row."""
    vectors = {}
    for name, variable in variables.items():
        blocks = [block for block in _blocks(variable) if not is_sparse(block)]
        if blocks and all(np.squeeze(b).ndim == 1 and b.dtype.kind in "iufU" for b in blocks):
            vector = np.concatenate([block.ravel() for block in blocks])
            if len(vector) in (len(rows), rows.max() + 1):
                if len(vector) != len(rows):
                    vector = vector[rows]
                vectors[name] = vector.astype(object) if vector.dtype.kind == "U" else vector
    return id_columns(Table([*vectors], [*vectors.values()], range(len(rows))), skip=())


def _roles(
    variables: dict[str, Variable], options: Options
) -> tuple[list[str], list[str], list[str]]:
    """The variables of features, labels and task ids: by option, else by name, else by shape."""
    named = {role: _named(role, getattr(options, role), variables) for role in _USUAL_NAMES}
    parts = {_part(name) for names in named.values() for name in names} - {""}
    taken = {name for names in named.values() for name in names}
    free = [name for name in variables if name not in taken]
    x_names = named["features"] or _usual("features", free, parts)
    y_names = named["label"] or _usual("label", free, parts)
    task_names = named["task"] or _usual("task", free, parts)
    free = [name for name in free if name not in x_names + y_names + task_names]
    if not x_names and not y_names:
        x_names, y_names = _marked_pairs(free)
    x_names = x_names or _by_shape("features", free, variables)
    others = (block for name in free if name not in x_names for block in _blocks(variables[name]))
    if not y_names and all(math.prod(block.shape) < 2 for block in others):
        raise _no_labels(x_names[0], variables[x_names[0]])
    y_names = y_names or _by_shape("label", [n for n in free if n not in x_names], variables)
    if len(x_names) != len(y_names) or len(task_names) not in (0, len(x_names)):
        raise InputError(
            f"the features {listed(x_names)} need one variable each for the labels, and for any "
            f"task ids, but found {listed(y_names + task_names)}; name them with --features, "
            "--label and --task"
        )
    if any(len({_part(x), _part(y)} - {""}) > 1 for x, y in zip(x_names, y_names, strict=True)):
        raise InputError(f"{listed(x_names)} and {listed(y_names)} are not the same parts in order")
    return x_names, y_names, task_names


def _marked_pairs(free: list[str]) -> tuple[list[str], list[str]]:
    """Variables that come in pairs, such as X1 and y1, or X_north and y_north."""
    marked = [name for name in free if _MARKED.match(name)]
    features = {name[1:]: name for name in marked if name[0] in "Xx"}
    labels = {name[1:]: name for name in marked if name[0] in "Yy"}
    if features.keys() != labels.keys():
        return [], []
    endings = sorted(features, key=natural_order)
    return [features[ending] for ending in endings], [labels[ending] for ending in endings]


def _no_labels(name: str, X: Variable) -> InputError:
    if isinstance(X, list):
        advice = "if each cell is a class, add --axes classes,rows,features"
    elif X.ndim == 3:
        advice = (
            f"if its shape {X.shape} has an axis of classes, name the axes in their order, "
            "as in --axes features,rows,classes"
        )
    elif X.ndim == 2:
        advice = f"if they are a column, give its position, as in --label {X.shape[1]}"
    else:
        advice = "save them beside it as y"
    return InputError(f"no variable holds the labels of {name!r}; {advice}")


def _lone_matrix(variables: dict[str, Variable], options: Options) -> str | None:
    """The only matrix of a file, or the one named, if the label is one of its columns."""
    if _are_positions("label", options.label, variables):
        names = _named("features", options.features, variables)
        names = names or _by_shape("features", list(variables), variables)
    elif len(variables) == 1 and not options.label and not _usual("features", [*variables], set()):
        names = _named("features", options.features, variables) or list(variables)
    else:
        return None
    matrix = variables[names[0]]
    if len(names) > 1:
        raise InputError(f"{listed(names)} is not one matrix with the label in a column")
    if isinstance(matrix, list) or matrix.ndim != 2:
        raise _no_labels(names[0], matrix)
    return names[0]


def _named(role: str, option: Names, variables: dict[str, Variable]) -> list[str]:
    known = list(variables)
    names = []
    for name in items(role, option, known):
        positions = matches(name, known)
        if len(positions) != 1:
            raise InputError(f"--{role}: no variable {name!r}; there are {listed(known)}")
        variable = known[positions[0]]
        if variable in names:
            raise InputError(f"--{role}: {name!r} is given twice")
        names.append(variable)
    return names


def _part(name: str) -> str:
    """Which of train, val and test the name says; "" if none."""
    match = _PART.search(bare(name))
    return match[1] if match else ""


def _usual(role: str, free: list[str], parts: set[str]) -> list[str]:
    """The variables named for a role: one, or one each for training, validation and test."""
    names = [
        name
        for name in free
        if _PART.sub("", bare(name.rpartition(".")[2])) in _USUAL_NAMES[role]
        and (not parts or _part(name) in parts)
    ]
    their_parts = [_part(name) for name in names]
    if len(names) > 1 and ("" in their_parts or len(set(their_parts)) < len(names)):
        raise InputError(f"any of {listed(names)} could be the {role}; choose with --{role}")
    return sorted(names, key=lambda name: _PARTS.index(_part(name)))


def _by_shape(role: str, free: list[str], variables: dict[str, Variable]) -> list[str]:
    """The only matrix for the features, or the only vector for the label."""
    axes = {name: max(map(_long_axes, _blocks(variables[name])), default=0) for name in free}
    if role == "features":
        names = [name for name in free if axes[name] >= 2]
    else:
        names = [name for name in free if axes[name] == 1]
    if not any(axes.values()):
        raise InputError(f"no variable is left for the {role} among {listed(variables)}")
    if len(names) != 1:
        raise InputError(
            f"cannot tell which variable holds the {role}; choose with --{role} among "
            f"{listed(name for name in free if axes[name])}"
        )
    return names


def _long_axes(array: NDArray[Any]) -> int:
    """The number of axes longer than 1. MATLAB stores a vector as a matrix with one such axis."""
    return sum(length > 1 for length in array.shape)


def _blocks(variable: Variable) -> list[NDArray[Any]]:
    return variable if isinstance(variable, list) else [variable]


def _dense(variable: Variable) -> Variable:
    return list(map(dense, variable)) if isinstance(variable, list) else dense(variable)


def _piece(X: Variable, y: Variable, ids: Variable | None, task: Any, gaps: bool) -> PartialTasks:
    """One variable of features with its labels."""
    if isinstance(ids, list):
        if not ids or any(cell.size != 1 for cell in ids):
            raise InputError("the task ids must be one vector, or one id per cell")
        ids = np.concatenate([cell.ravel() for cell in ids])
    if not isinstance(X, list) and X.ndim == 3:
        if isinstance(y, list) or y.shape != X.shape[:2] or ids is not None:
            raise InputError(
                f"features of shape {X.shape} are read as (tasks, rows, features) and need labels "
                "of shape (tasks, rows); name another order with --axes, such as "
                "rows,features,tasks or features,rows,classes, or flatten images to one row each"
            )
        X, y = list(X), list(y)
    if isinstance(X, list) or isinstance(y, list):
        return _cells(_blocks(X), _blocks(y), ids, gaps)
    if _long_axes(y) < 2:
        [X] = _examples_in_rows([X], [y.size])
        ids = np.full(y.size, task) if ids is None else _task_ids(ids, y.size)
        return PartialTasks.of(X, _vector(y), ids, gaps=gaps)
    X, y = _targets_in_columns(X, y)
    check_rows(y.size, X)
    by_task = ids is not None or task != 0
    ids = np.full(len(y), task) if ids is None else _task_ids(ids, len(y))
    targets = {}
    for number, column in enumerate(y.T, 1):
        with within(f"target {number}"):
            targets[number] = PartialTasks.of(X, column, ids, gaps=gaps)
    return several_targets(targets, by_task=by_task)


def _targets_in_columns(X: NDArray[Any], Y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Both with a row per example: as they are if that fits, else in the only way that does."""
    X = X[:, None] if X.ndim == 1 else X
    ways = [(A, B) for A in (X, X.T) for B in (Y, Y.T) if X.ndim == Y.ndim == 2]
    ways = [(A, B) for A, B in ways if A.shape[0] == len(B)]
    if not ways or (len(ways) > 1 and X.shape[0] != len(Y)):
        raise InputError(
            f"labels of shape {Y.shape} fit features of shape {X.shape} in "
            f"{'several ways' if ways else 'no way'}; save both with one row per example"
        )
    return ways[0]


def _cells(
    Xs: list[NDArray[Any]], ys: list[NDArray[Any]], ids: NDArray[Any] | None, gaps: bool
) -> PartialTasks:
    """One task per cell, numbered from 1 unless `ids` names them."""
    if len(Xs) != len(ys) or not Xs:
        raise InputError(f"there are {len(Xs)} cells of features but {len(ys)} of labels")
    names = list(range(1, len(Xs) + 1)) if ids is None else _vector(ids).tolist()
    if len(names) != len(Xs) or len(set(names)) != len(Xs):
        raise InputError(f"the {len(Xs)} cells need as many different task ids")
    if not any(map(is_sparse, Xs)):
        check_values(sum(y.size for y in ys), max(min(X.shape, default=0) for X in Xs))
    tasks = {}
    for name, X, y in zip(names, _examples_in_rows(Xs, [y.size for y in ys]), ys, strict=True):
        with within(f"task {name}"):
            tasks[name] = PartialTasks.of(X, _vector(y), np.full(y.size, name), gaps=gaps)
    return union({f"task {name}": task for name, task in tasks.items()})


def _vector(values: NDArray[Any]) -> NDArray[Any]:
    if _long_axes(values) > 1:
        raise InputError(f"labels and task ids must be vectors, not of shape {values.shape}")
    # MATLAB pads the rows of a character matrix with spaces.
    return np.char.rstrip(values.ravel()) if values.dtype.kind == "U" else values.ravel()


def _examples_in_rows(Xs: list[NDArray[Any]], sizes: list[int]) -> list[NDArray[Any]]:
    """Transpose the matrices if only their columns match the labels in number."""
    Xs = [X[:, None] if X.ndim == 1 else X for X in Xs]

    def examples_along(axis: int) -> bool:
        return all(X.ndim == 2 and X.shape[axis] == size for X, size in zip(Xs, sizes, strict=True))

    if examples_along(1) and not examples_along(0):
        return [X.T for X in Xs]
    return Xs


def _task_ids(ids: NDArray[Any], count: int) -> NDArray[Any]:
    """A task id for each row, from such ids or from the first row of each task."""
    ids = _vector(ids)
    if len(ids) == count:
        return ids
    if ids.dtype.kind in "iuf" and ids.size and ids[0] in (0, 1) and np.isfinite(ids).all():
        starts = ids.astype(np.float64) - ids[0]
        if starts[-1] != count:
            starts = np.append(starts, count)
        sizes = np.diff(starts)
        if (sizes > 0).all() and not (sizes % 1).any():
            return np.repeat(np.arange(1, len(sizes) + 1), sizes.astype(int))
    raise InputError(
        f"the {len(ids):,} task ids are neither one for each of the {count:,} rows, nor the "
        "rising start indices of the tasks, from 0 or 1"
    )
