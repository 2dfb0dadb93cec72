"""Which tasks a report speaks of. Only rows that are not scored decide it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._data import Tasks
from .scored import Rows

USUAL_UNITS = 10  # with fewer, a task has so few scored rows that it would swamp the bound
FEWEST_UNITS = 2


@dataclass(frozen=True)
class CertifiedTasks:
    """Their `positions`, the `rule` that they meet, and the names of the `others`."""

    positions: list[int]
    rule: str
    others: list[Any]


def certified_tasks(
    tasks: Tasks,
    rows: Rows,
    among: Sequence[int],
    *,
    by_class: bool,
    usual: int = USUAL_UNITS,
    noun: str = "training ",
) -> CertifiedTasks:
    """Those tasks `among` which have enough `rows`, and every class if the risk weighs classes.

    `rows` has an entry for each task. Enough is `usual`, or 2 if fewer than half have that many.
    """
    counts = {t: tasks._count(rows[t]) for t in among}
    large = [t for t in among if counts[t] >= usual]
    shown = [t for t in among if counts[t]]  # a task that only scored rows show has no say
    least = usual if 2 * len(large) >= len(shown) else FEWEST_UNITS
    positions = [t for t in among if counts[t] >= least]
    rule = f"at least {least} {noun}{'rows' if tasks.groups is None else 'groups'}"
    if by_class:
        labels = {t: frozenset(tasks.y[rows[t]].tolist()) for t in positions}
        sets = set(labels.values())
        whole = {classes for classes in sets if not any(classes < other for other in sets)}
        positions = [t for t in positions if labels[t] in whole and len(labels[t]) > 1]
        rule += " that include every class"
    elif tasks.paired and len(among) < len(tasks.names):
        rule += " that include both classes"
    if not positions:
        advice = "add rows, or hold out fewer"
        if by_class:
            advice = "add rows of the rare classes, or use --risk error"
        raise InputError(f"no task has {rule}, so there is nothing to certify: {advice}")
    chosen = set(positions)
    others = [name for t, name in enumerate(tasks.names) if t not in chosen]
    return CertifiedTasks(positions, rule, others)


def with_both_classes(tasks: Tasks, rows: Rows, among: Sequence[int]) -> list[int]:
    """Those tasks `among` whose `rows` show two classes."""
    return [t for t in among if len(np.unique(tasks.y[rows[t]])) > 1]
