"""Reading a table of predictions, which needs no features, and certifying them."""

import dataclasses
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.errors import InputError
from ..._core.progress import progress
from ..._data.cells import Cells, is_gap, is_truth, is_value, joined_spellings, value_of_word
from ..._data.ids import repeated_ids
from ..._data.names import LABEL_NAMES, bare, counted, listed, warn_of_lookalikes
from ..._data.options import Source
from ..._data.readers.files import files_tables
from ..._data.readers.tabular import check_spellings_across
from ..._data.reading import Options, within
from ..._data.table import Roles, Table, positions, roles
from ..._data.tasks import LeftOut, _whole
from ..._data.union import UNLABELLED, part_ids
from ..call import Call
from ..coverage import Feature
from ..report.result import CertifyResult
from .predictions import Predictions, certify_columns

_FLAGS = {"y_pred": "predictions", "against": "against"}
_TRUTH_NAMES = LABEL_NAMES | {"ytrue", "truth", "groundtruth", "truelabel", "actual", "observed"}
_READING = {field.name for field in dataclasses.fields(Options)} - {"features", "axes"}
_MOST_GRADES = 12
_FEWEST_ROWS_OF_A_GRADE = 3  # a rarer word among numbers is more likely a slip

_Columns = dict[str, NDArray[Any]]


def _label_position(table: Table, options: Options, predicted: Collection[int]) -> int:
    """The label's position from 1, by a usual name. Another column may hold other predictions."""
    taken = set(predicted)
    for option in ("task", "group", "drop"):
        taken.update(positions(option, getattr(options, option), table.names))
    free = [column for column in range(len(table.names)) if column not in taken]
    usual = [column for column in free if bare(table.names[column]) in _TRUTH_NAMES]
    if len(usual) != 1:
        candidates = listed(table.names[column] or column + 1 for column in usual or free)
        raise InputError(f"name the column of the true labels with --label; it may be {candidates}")
    return usual[0] + 1


def _places(table: Table, named: dict[str, str], options: Options) -> dict[str, list[int]]:
    """The columns of the predictions, and of any rival's."""
    places = {role: positions(_FLAGS[role], names, table.names) for role, names in named.items()}
    for role, columns in places.items():
        for option in ("task", "label", "group", "drop"):
            if both := set(columns) & set(positions(option, getattr(options, option), table.names)):
                title = table.title(min(both))
                raise InputError(f"{title} is in both --{option} and --{_FLAGS[role]}")
    return places


def _chosen(table: Table, places: dict[str, list[int]], options: Options) -> Roles:
    """The other roles. The predictions stand in for the features."""
    predicted = [column for columns in places.values() for column in columns]
    if options.label is None and len(places["y_pred"]) == 1:
        options = dataclasses.replace(options, label=_label_position(table, options, predicted))
    labels = positions("label", options.label, table.names)
    for role, columns in places.items():
        if len(columns) != len(labels):
            raise InputError(
                f"--{_FLAGS[role]} names {counted(len(columns), 'column')}, and --label "
                f"{len(labels)}: give as many of each, in the same order"
            )
    features = [table.names[c] if table.names.count(table.names[c]) == 1 else "" for c in predicted]
    named = [name or column + 1 for name, column in zip(features, predicted, strict=True)]
    return roles(table, dataclasses.replace(options, features=named))


def _holds_grades(cells: NDArray[Any]) -> bool:
    """Whether a column has a few classes, some of them numbers and some not, as 0, 1, 2 and 3+."""
    if cells.dtype != object:
        return False
    counts = Counter(cell for cell in cells if value_of_word(cell) != "" or cell == "None")
    words = [count for cell, count in counts.items() if not is_value(cell)]
    is_mixed = 0 < len(words) < len(counts) <= _MOST_GRADES
    return is_mixed and min(words) >= _FEWEST_ROWS_OF_A_GRADE


def _truth_as_numbers(values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind != "U" or not is_truth(values):
        return values
    return np.where(values == "", np.nan, np.char.lower(values) == "true")


def _predicted(
    cells: Cells, column: int, labels: NDArray[Any], *, classes: bool, flag: str
) -> NDArray[Any]:
    """A column of predictions. Those of `classes` are spelt as the `labels` are."""
    advice = f"mend the cell, or choose another --{flag}"
    if not classes:
        return cells.numbers(column, gaps=True, advice=f"{advice}, which must hold numbers here")
    if labels.dtype.kind != "U":
        return _truth_as_numbers(cells.numbers_or_words(column, advice))
    spellings = {value_of_word(label): label for label in np.unique(labels).tolist()}
    if all(isinstance(value, str) for value in spellings):
        return cells.numbers_or_words(column, advice)
    # Some labels are numbers or truth values, which programs write in several ways: 2.0 for 2, or
    # True or 1 for TRUE.
    known = set(labels.tolist())
    spellings[""] = ""
    words = cells.words(column)
    return np.array([w if w in known else spellings.get(value_of_word(w), w) for w in words])


def _targets(
    table: Table, places: dict[str, list[int]], chosen: Roles, options: Options, call: Call
) -> Iterator[_Columns]:
    """For each column of labels: those, their predictions, and the tasks and groups of the rows."""
    classes = not call.asked_for & {Feature.AUC, Feature.REGRESSION}
    graded = [c for c in chosen.labels if classes and _holds_grades(table.columns[c])]
    numeric = [*chosen.features, *chosen.labels]
    cells = Cells(table, numeric, options.decimal, chosen.as_spelt)
    ids = {}
    if chosen.task is not None:
        ids["tasks"] = cells.ids(chosen.task, "task")
    if chosen.group is not None:
        ids["groups"] = cells.ids(chosen.group, "group")
    for number, label in enumerate(chosen.labels):
        labels = cells.label(label, gaps=options.skip_unlabelled, words=label in graded)
        if not classes and call.positive is None:
            labels = _truth_as_numbers(labels)  # a high score stands for true
        target = {"y_true": labels, **ids}
        for role, columns in places.items():
            column = columns[number]
            target[role] = _predicted(cells, column, labels, classes=classes, flag=_FLAGS[role])
            if (gaps := is_gap(target[role]) & ~is_gap(labels)).any():
                raise InputError(
                    f"{table.place(gaps.argmax(), column)}: the prediction is missing or NaN. Fill "
                    "it in: to leave out the rows that a model fails on would flatter it"
                )
        yield target


def _long_format(
    table: Table, chosen: Roles, targets: list[_Columns], task: Any, first_row: int
) -> Iterator[_Columns]:
    """The labelled rows of each target. Several are a task each, and share their source "rows"."""
    count = len(table.row_numbers)
    names = [table.names[column] or str(column + 1) for column in chosen.labels]
    if len(set(names)) < len(names):
        raise InputError(f"the label columns need different names, but have {listed(names)}")
    for name, target in zip(names, targets, strict=True):
        columns = {"tasks": np.full(count, task), "rows": first_row + np.arange(count)} | target
        if len(targets) > 1:
            if chosen.task is None and task == 0:
                columns["tasks"] = np.full(count, name)
            else:
                columns["tasks"] = np.char.add(_whole(columns["tasks"]).astype(str), f":{name}")
        labelled = ~is_gap(columns["y_true"])
        yield {role: values[labelled] for role, values in columns.items()}


def _stacked(parts: list[_Columns]) -> _Columns:
    columns = {}
    for role in parts[0]:
        if any(role not in part for part in parts):
            raise InputError("the tables do not all have the same columns")
        if len({part[role].dtype.kind == "U" for part in parts}) > 1:
            raise InputError(
                "a column has words in one of the tables or targets, and numbers in another; "
                "write them alike"
            )
        columns[role] = np.concatenate([part[role] for part in parts])
    return columns


@progress("Certifying")
def certify_file(source: Source, call: Call) -> CertifyResult:
    """`certify_predictions` on a table, whose columns the `call` names."""
    column, against = call.predictions, call.against
    if source.path is None:
        raise InputError("--predictions names a column of a file; give that file as DATA")
    for option in source.options.keys() - _READING:
        raise InputError(f"--{option.replace('_', '-')} does not apply to --predictions")
    options = Options(**source.options)
    paths = source.path if isinstance(source.path, tuple) else (source.path,)
    tables, files = files_tables(paths, options)
    if against in ("independent", "constant") and not any(
        against in t.names for t in tables.values()
    ):
        raise InputError(
            "with --predictions nothing is trained: --against takes the column of a rival's "
            f"predictions, and there is none called {against!r}"
        )
    named = {"y_pred": column} | ({} if against is None else {"against": against})
    parts: list[_Columns] = []
    signs = []
    read = []
    source_rows = 0
    for (name, table), task in zip(tables.items(), part_ids(tables, options.join), strict=True):
        with within(name or paths[0]):
            if len(table.row_numbers) == 0:
                raise InputError("there are no rows of data")
            places = _places(table, named, options)
            chosen = _chosen(table, places, options)
            targets = list(_targets(table, places, chosen, options, call))
            parts += _long_format(table, chosen, targets, task, source_rows)
            used = [*chosen.labels, *chosen.features]
            signs += repeated_ids(table, used, task=chosen.task, group=chosen.group)
        read.append((table, dataclasses.replace(chosen, features=[])))
        source_rows += len(table.row_numbers)
    check_spellings_across(read)
    columns = _stacked(parts)
    if chosen.task not in chosen.as_spelt:
        warn_of_lookalikes(np.unique(columns["tasks"]).tolist())
    if "groups" in columns and chosen.group not in chosen.as_spelt:
        columns["groups"] = joined_spellings(columns["groups"])
    names = ", ".join(path.name for path in paths)
    skipped = source_rows * len(chosen.labels) - len(columns["y_true"])
    predictions = Predictions(
        columns,
        rival=f"column {against!r}",
        origin=f"{names}; predictions: column {column!r}; {chosen.note}",
        label=", ".join(filter(None, (table.names[label] for label in chosen.labels))) or None,
        left_out=(LeftOut(skipped, UNLABELLED),) if skipped else (),
        signs_of_dependence=signs,
        files=files,
    )
    return certify_columns(predictions, call)
