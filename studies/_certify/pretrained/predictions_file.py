"""Reading a table of predictions, which needs no features, and certifying them."""

import dataclasses
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.errors import InputError
from ..._core.progress import progress
from ..._data.cells import Cells
from ..._data.ids import repeated_ids
from ..._data.names import LABEL_NAMES, bare, listed, warn_of_lookalikes
from ..._data.options import Source
from ..._data.readers.files import files_tables
from ..._data.reading import Options, within
from ..._data.table import Roles, Table, positions, roles
from ..._data.tasks import LeftOut
from ..._data.union import UNLABELLED, part_ids
from ..plan import Call
from ..report.result import CertifyResult
from .predictions import Predictions, certify_columns

_FLAGS = {"y_pred": "predictions", "against": "against"}
_TRUTH_NAMES = LABEL_NAMES | {"ytrue", "truth", "groundtruth", "truelabel", "actual", "observed"}
_READING = {field.name for field in dataclasses.fields(Options)} - {"features", "axes"}


def _missing(values: NDArray[Any]) -> NDArray[np.bool_]:
    return values == "" if values.dtype.kind == "U" else np.isnan(values)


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


def _table_columns(
    table: Table, task: Any, named: dict[str, str], options: Options
) -> tuple[dict[str, NDArray[Any]], Roles]:
    """The columns that `certify_columns` takes, and which they are."""
    if len(table.row_numbers) == 0:
        raise InputError("there are no rows of data")
    places = {}
    for role, name in named.items():
        places[role], *more = positions(_FLAGS[role], name, table.names)
        if more:
            raise InputError(f"--{_FLAGS[role]} takes one column")
        for option in ("task", "label", "group", "drop"):
            if places[role] in positions(option, getattr(options, option), table.names):
                title = table.title(places[role])
                raise InputError(f"{title} is in both --{option} and --{_FLAGS[role]}")
    if options.label is None:
        label = _label_position(table, options, places.values())
        options = dataclasses.replace(options, label=label)
    chosen = roles(table, dataclasses.replace(options, features=list(named.values())))
    if len(chosen.labels) > 1:
        raise InputError("--predictions takes one column of labels")
    cells = Cells(table, [*places.values(), *chosen.labels], options.decimal)
    columns = {"y_true": cells.label(chosen.labels[0], gaps=options.skip_unlabelled)}
    labelled = ~_missing(columns["y_true"])
    for role, place in places.items():
        columns[role] = cells.label(place, gaps=True)
        if (gaps := _missing(columns[role]) & labelled).any():
            raise InputError(
                f"{table.place(gaps.argmax(), place)}: the prediction is missing or NaN. Fill it "
                "in: to leave out the rows that a model fails on would flatter it"
            )
    one_task = np.full(len(labelled), task)
    columns["tasks"] = one_task if chosen.task is None else cells.ids(chosen.task, "task")
    if chosen.group is not None:
        columns["groups"] = cells.ids(chosen.group, "group")
    return {role: values[labelled] for role, values in columns.items()}, chosen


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
    tables = files_tables(paths, options)
    parts = []
    signs = []
    if against in ("independent", "constant") and not any(
        against in t.names for t in tables.values()
    ):
        raise InputError(
            "with --predictions nothing is trained: --against takes the column of a rival's "
            f"predictions, and there is none called {against!r}"
        )
    named = {"y_pred": column} | ({} if against is None else {"against": against})
    for (name, table), task in zip(tables.items(), part_ids(tables, options.join), strict=True):
        with within(name or paths[0]):
            part, chosen = _table_columns(table, task, named, options)
            used = [*chosen.labels, *chosen.features]
            signs += repeated_ids(table, used, task=chosen.task, group=chosen.group)
        parts.append(part)
    columns = {}
    for role in parts[0]:
        if len({part[role].dtype.kind == "U" for part in parts}) > 1:
            raise InputError("a column has words in one of the tables, and numbers in another")
        columns[role] = np.concatenate([part[role] for part in parts])
    warn_of_lookalikes(np.unique(columns["tasks"]).tolist())
    names = ", ".join(path.name for path in paths)
    skipped = sum(len(table.row_numbers) for table in tables.values()) - len(columns["y_true"])
    predictions = Predictions(
        columns,
        rival=f"column {against!r}",
        origin=f"{names}; predictions: column {column!r}; {chosen.note}",
        label=table.names[chosen.labels[0]] or None,
        left_out=(LeftOut(skipped, UNLABELLED),) if skipped else (),
        signs_of_dependence=signs,
    )
    return certify_columns(predictions, call)
