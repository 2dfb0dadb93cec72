"""From one or several tables to `Tasks`."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..cells import Cells, is_value
from ..columns import raw_rows
from ..ids import id_columns
from ..limits import check_values
from ..names import listed, refuse_variants
from ..reading import Options, within
from ..table import Roles, Table, roles
from ..tasks import Tasks
from ..union import PartialTasks, part_ids, several_targets, union


def tables_tasks(tables: Mapping[str, Table], options: Options) -> Tasks:
    """The tasks of `tables`. One without a task column is a task, named by its key."""
    return tables_piece(tables, options).finished()


def tables_piece(tables: Mapping[str, Table], options: Options) -> PartialTasks:
    """As `tables_tasks`, but rows without a label are still there."""
    pieces = {}
    chosen_in = {}
    first: tuple[str, Table, Roles] | None = None
    for (name, table), task in zip(tables.items(), part_ids(tables, options.join), strict=True):
        with within(name if len(tables) > 1 else None):
            chosen = roles(table, options)
            first = first or (name, table, chosen)
            chosen = _aligned(table, chosen, *first, named=options.label is not None)
            pieces[name] = _table_piece(table, chosen, task, options)
        chosen_in[name] = chosen
    if len(tables) > 1:
        check_spellings_across([(tables[name], chosen) for name, chosen in chosen_in.items()])
    return union(pieces)


def check_spellings_across(tables: Iterable[tuple[Table, Roles]]) -> None:
    """Refuse a word that two tables spell slightly differently."""
    words: dict[tuple[str, int], list[str]] = {}
    for table, chosen in tables:
        kinds: dict[str, Sequence[int | None]] = {
            "category": chosen.features,
            "class": chosen.labels,
            "task": [chosen.task],
            "group": [chosen.group],
        }
        for kind, columns in kinds.items():
            for number, column in enumerate(columns):
                if column is None or column in chosen.as_spelt:
                    continue
                cells = dict.fromkeys(table.columns[column].tolist())
                worded = (
                    cell for cell in cells if cell and isinstance(cell, str) and not is_value(cell)
                )
                words.setdefault((kind, number), []).extend(worded)
    for (kind, _), spellings in words.items():
        refuse_variants(spellings, kind)


def _aligned(
    table: Table, chosen: Roles, first_name: str, first: Table, wanted: Roles, *, named: bool
) -> Roles:
    """`chosen` with the features in the order of the first table, whose names they must have.

    A single label that the user has `named` by position may be called differently in each table.
    """
    for role in ("labels", "features"):
        names = [table.names[column].casefold() for column in getattr(chosen, role)]
        first_names = [first.names[column].casefold() for column in getattr(wanted, role)]
        one_named_label = role == "labels" and named and len(names) == len(first_names) == 1
        if names == first_names or one_named_label:
            continue
        if sorted(names) != sorted(first_names) or len(set(names)) < len(names):
            only = listed(sorted(set(names) ^ set(first_names) - {""}))
            raise InputError(
                f"its {role} are not those of {first_name} ({len(names)} and {len(first_names)} "
                f"columns; in only one of them: {only}); name the columns alike, choose with "
                f"--{role.replace('labels', 'label')}, or read fewer files, or fewer sheets with "
                "--sheet"
            )
        by_name = dict(zip(names, getattr(chosen, role), strict=True))
        order: dict[str, Any] = {role: [by_name[name] for name in first_names]}
        chosen = dataclasses.replace(chosen, **order)
    return chosen


def _table_piece(table: Table, chosen: Roles, task: Any, options: Options) -> PartialTasks:
    count = len(table.row_numbers)
    if count == 0:
        raise InputError("there are no rows of data")
    check_values(count * len(chosen.labels), len(chosen.features))
    cells = Cells(table, chosen.features + chosen.labels, options.decimal, chosen.as_spelt)
    X, columns = raw_rows(table, chosen.features, cells)
    ids = np.full(count, task) if chosen.task is None else cells.ids(chosen.task, "task")
    groups = None if chosen.group is None else cells.ids(chosen.group, "group")
    gaps = options.skip_unlabelled
    labels = [cells.label(column, gaps=gaps) for column in chosen.labels]
    origin = "; ".join([chosen.note, *table.notes, *dict.fromkeys(cells.notes)])
    named = [column for column in (chosen.task, chosen.group) if column is not None]
    id_like = id_columns(table, skip=chosen.labels + named, features=chosen.features)
    pieces = [
        PartialTasks.of(
            X, y, ids, groups=groups, gaps=gaps, origin=origin, columns=columns
        ).replace(
            id_columns=id_like,
            label_name=table.names[column] or None,
            label_type=cells.label_type(column),
        )
        for column, y in zip(chosen.labels, labels, strict=True)
    ]
    id_roles = {"task": chosen.task, "group": chosen.group}
    as_spelt = frozenset(role for role, column in id_roles.items() if column in chosen.as_spelt)
    pieces = [dataclasses.replace(piece, as_spelt=as_spelt) for piece in pieces]
    if len(pieces) == 1:
        return pieces[0]
    names = [table.names[column] or str(column + 1) for column in chosen.labels]
    if len(set(names)) < len(names):
        raise InputError(f"the label columns need different names, but have {listed(names)}")
    by_task = chosen.task is not None or task != 0
    return several_targets(dict(zip(names, pieces, strict=True)), by_task=by_task)
