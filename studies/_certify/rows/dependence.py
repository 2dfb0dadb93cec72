"""Signs that rows are not independent draws. None is a proof, and their absence is none either."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mtl_models.internal import is_sparse, row_keys, stack_rows, with_column

from ..._core.errors import InputError
from ..._data import Tasks
from ..._data.ids import repeats_in
from .scored import Array, Index
from .sparse_dependence import differences, narrowed, occupied_columns, shuffled_columns

_FEW_REPEATS = 0.01  # suspicious where the features are too fine for rows to coincide
_TIMES_CHANCE = 5  # features that depend on each other coincide more often than shuffled ones
_NEAR = 2  # columns, which is what another category changes in a one-hot code
_PROBED_ROWS = 30
_FEWEST_VALUES = 20  # chance makes so many counts all even once in a million times
_MOST_CLASSES = 30
_ORDERS = 499  # an exchangeable order beats them all with probability 1/500 at most
_MOST_VALUES = 2**18  # of each order, which keeps an alarm to about a second
_FEWEST_ROWS = 50
_TIE_ROUNDING = 1e-9  # per value; a tie with the shuffles, up to rounding, is no alarm
_FUTURE = "No bound here speaks of the future."


def signs_of_dependence(
    tasks: Tasks, used: Sequence[Index], *, order: bool = True, features: bool = True
) -> list[str]:
    """A sentence for each sign that the rows, or the groups if there are any, are dependent.

    Parameters
    ----------
    tasks : Tasks
        They give no sign if they are declared to have `independent_rows`.
    used : sequence of arrays
        The positions of each task's rows. A source row that is known to be shared counts once.
    order, features : bool
        Whether to look at the order of the rows, and at the features. Id columns always count.
    """
    if tasks.independent_rows:
        return []
    rng = np.random.default_rng(0)
    used = _first_of_each(tasks.rows, [np.sort(index) for index in used])
    rows = np.concatenate(used)
    columns = [column.take(rows) for column in tasks.id_columns]
    groups = None if tasks.groups is None else tasks.groups[rows]
    signs = list(repeats_in(columns, tasks.task_ids[rows], groups))
    if tasks.groups is not None:
        used = _first_of_each(tasks.groups, used)
    if features:
        tasks = tasks._coded()
        signs += repetitions(tasks, used, rng)
    if order:
        signs += _time_order(tasks, used)
    if order and features:
        signs += runs(tasks, used, rng)
    return signs


def refuse_dependence(signs: Sequence[str], *, group_advice: str = "") -> None:
    """Raise an `InputError` if there are `signs`, with `group_advice` at its end."""
    if signs:
        raise InputError(
            f"the rows do not look like independent draws. {' '.join(signs)} Dependent rows can "
            "make a result look far better than it is. Name the column of the rows that belong "
            "together with --group COL (in Python, group= of load_tasks, or groups= with arrays). "
            "If you know that each row, or each named group, is an independent draw, say so with "
            f"--independent-rows (independent_rows=True). {group_advice}".rstrip()
        )


def _first_of_each(keys: NDArray[Any], used: Sequence[Index]) -> list[Index]:
    """`used` with only the first row of each key, and without tasks that this leaves empty."""
    rows = np.concatenate(used)
    is_first = np.zeros(len(keys), dtype=bool)
    is_first[rows[np.unique(keys[rows], return_index=True)[1]]] = True
    kept = [np.unique(index[is_first[index]]) for index in used]
    return [index for index in kept if len(index)]


def _time_order(tasks: Tasks, used: Sequence[Index]) -> Iterator[str]:
    for column in tasks.id_columns:
        if column.holds_times:
            steps = np.concatenate([np.diff(column.values[index]) for index in used])
            fewer, more = sorted([np.sum(steps > 0), np.sum(steps < 0)])
            moves = more >= _FEWEST_VALUES or (more >= 3 and len(steps) >= _FEWEST_ROWS * len(used))
            if moves and fewer <= 0.02 * more:
                yield f"The rows are in time order, by {column.title}. {_FUTURE}"


def _repeats(X: Array) -> int:
    return X.shape[0] - len(set(row_keys(X)))


def _distinct(X: Array) -> Array:
    if not is_sparse(X):
        return np.unique(X, axis=0)
    return X[np.array(list({key: row for row, key in enumerate(row_keys(X))}.values()), np.intp)]


def _stand_alone(X: Array, rng: np.random.Generator) -> bool:
    """Whether most repeated rows are far from all other rows.

    Coarse features that coincide by chance also come close to each other, and copies need not.
    """
    keys = list(row_keys(X))
    counts = Counter(keys)
    repeated = list({key: row for row, key in enumerate(keys) if counts[key] > 1}.values())
    alone = []
    for row in rng.permutation(repeated)[:_PROBED_ROWS]:
        apart = differences(X, row) if is_sparse(X) else np.sum(X[row] != X, axis=1)
        near = min(_NEAR, apart.max() // 2)
        alone.append(not np.any((apart > 0) & (apart <= near)))
    return bool(np.mean(alone) > 0.8)


def _beyond_chance(parts: Sequence[Array], rng: np.random.Generator) -> int:
    """The repeated rows within the parts, if chance cannot explain them; else 0."""
    repeats = sum(map(_repeats, parts))
    if repeats < max(3, _FEW_REPEATS * sum(X.shape[0] for X in parts)):
        return 0
    mixed = (shuffled_columns(X, rng) if is_sparse(X) else rng.permuted(X, axis=0) for X in parts)
    by_chance = sum(map(_repeats, mixed))
    if repeats <= _TIMES_CHANCE * (by_chance + 2 * np.sqrt(by_chance)):
        return 0
    return repeats if _stand_alone(stack_rows(list(parts)), rng) else 0


def _copies_of_all(X: Array) -> int:
    """The k such that the rows are k copies of a smaller table; 1 if it has too few to tell."""
    counts = list(Counter(row_keys(X)).values())
    return math.gcd(*counts) if len(counts) >= _FEWEST_VALUES else 1


def repetitions(tasks: Tasks, used: Sequence[Index], rng: np.random.Generator) -> Iterator[str]:
    """Signs that one observation stands in several rows."""
    units = "rows" if tasks.groups is None else "groups"
    parts = [tasks.features[index] for index in used]
    if twins := _beyond_chance([stack_rows([_distinct(X) for X in parts])], rng):
        yield f"{twins:,} {units} repeat the features of an item in another task."
    if repeats := _beyond_chance(parts, rng):
        yield f"{repeats:,} {units} repeat the features of another in their task."
    if not twins and not repeats and (copies := _copies_of_all(stack_rows(parts))) > 1:
        yield f"The features of all {units} repeat, in sets of {copies}."


def neighbours_are_alike(parts: Sequence[Array], rng: np.random.Generator) -> bool:
    """An exact permutation test: do successive rows agree more than in every one of 499 shuffles?

    The statistic is the sum of the inner products of successive rows, in standardised ranks.
    Rows are shuffled within each part. Of a large table only each part's leading rows count.
    """
    from scipy.stats import rankdata  # slow to import, and the audit of a report needs none

    share = min(1, _MOST_VALUES / sum(part.shape[0] * part.shape[1] for part in parts))
    blocks = []
    for part in parts:
        if part.shape[0] > 2:
            leading = part[: max(_FEWEST_ROWS, int(share * part.shape[0]))]
            ranks = rankdata(occupied_columns(leading) if is_sparse(part) else leading, axis=0)
            ranks -= ranks.mean(axis=0)
            blocks.append(ranks / np.where(ranks.any(axis=0), ranks.std(axis=0), 1))
    if not blocks:
        return False
    if is_sparse(parts[0]):
        width = max(min(block.shape) for block in blocks)
        blocks = [narrowed(block, width) for block in blocks]
    rows = np.concatenate(blocks)
    owner = np.repeat(np.arange(len(blocks)), [len(block) for block in blocks])
    successive = owner[1:] == owner[:-1]

    def agreement(ordered: Array) -> float:
        return float(np.einsum("ij,ij->i", ordered[1:], ordered[:-1]) @ successive)

    observed = agreement(rows) - _TIE_ROUNDING * rows.size
    orders = (np.lexsort((rng.random(len(rows)), owner)) for _ in range(_ORDERS))
    return all(agreement(rows[order]) < observed for order in orders)


def _is_sorted(y: Array) -> bool:
    """Whether the labels rise or fall throughout, or are classes that come one after another."""
    steps = np.diff(y)
    if (steps >= 0).all() or (steps <= 0).all():
        return True
    blocks = np.count_nonzero(steps) + 1
    return bool(blocks == len(np.unique(y)) <= _MOST_CLASSES and not (y % 1).any())


def runs(tasks: Tasks, used: Sequence[Index], rng: np.random.Generator) -> Iterator[str]:
    """A sign that rows come in groups. A file that is only sorted by its label does not give it."""
    has_classes = tasks.is_classification or tasks.y.dtype.kind == "U"
    parts = []
    for index in used:
        y = tasks.y[index]
        if has_classes or _is_sorted(y):
            ends = np.cumsum(np.unique(y, return_counts=True)[1])
            by_label = np.split(index[np.argsort(y, kind="stable")], ends[:-1])
        else:
            by_label = [index]
        for rows in by_label:
            if len(rows) > 2:
                X = tasks.features[rows]
                parts.append(X if has_classes else with_column(X, tasks.y[rows]))
    if parts and neighbours_are_alike(parts, rng):
        units = "rows" if tasks.groups is None else "groups"
        yield (
            f"Successive {units} are more alike than in a random order, as one patient's visits "
            f"are, or rows that are sorted by a feature or are in time order. {_FUTURE}"
        )
