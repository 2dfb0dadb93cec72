"""The data options that act on loaded tasks: choice of rows, pairs of classes, scaling."""

import dataclasses
import itertools
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mtl_models.internal import Matrix, as_csr, column_range, is_sparse, with_values
from rademacher.checks import check_count

from .._core.errors import InputError
from .cuts import Picker
from .limits import MAX_VALUES, check_rows
from .names import listed, matches
from .tasks import LeftOut, Tasks

Pairs = str | Sequence[str | Sequence[Any]]

UNPAIRED = "they belong to no pair of classes"

_MAX_CLASSES = 1000
_FEW_FILLED = 2**25  # zeros that scaling may fill in without a word: 256 MiB as an array


def select(
    tasks: Tasks,
    *,
    pairs: Pairs | None,
    per_class: int | None,
    balance: bool,
    scale: bool,
    rows: int | None = None,
    pick: str = "random",
    deal: bool = False,
    seed: int = 0,
) -> Tasks:
    """Apply the options in the order per_class, pairs, balance, rows, scale."""
    # A study draws from default_rng(seed), so the choice of rows takes another stream.
    picker = Picker(pick, deal, np.random.default_rng([check_count("seed", seed, least=0), 1]))
    chosen = None if pairs is None else _class_pairs(tasks, pairs)
    tasks = picker.dealt(tasks)
    # A row with several labels is chosen by each of them. One that pairs share has a single label.
    several_labels = tasks.shares_rows
    if per_class is not None:
        per_class = check_count("--per-class", per_class)
        tasks = _by_class(tasks, picker, per_class, ties=several_labels)
    if chosen is not None:
        tasks = _one_against_one(tasks, chosen)
    if balance:
        tasks = _by_class(tasks, picker, None, ties=several_labels)
    if per_class is not None and (fewest := _fewest(tasks)) < per_class:
        warnings.warn(
            f"--per-class {per_class}: the smallest class has only {fewest} {_units(tasks)}",
            stacklevel=4,
        )
    tasks = picker.dealt(tasks)
    if rows is not None:
        tasks = _by_task(tasks, picker, check_count("--rows", rows))
    return _scaled(tasks) if scale else tasks


def _classes(y: NDArray[Any], option: str) -> dict[str, Any]:
    """The distinct labels in sorted order, each under the name that a user types."""
    values = np.unique(y)
    if y.dtype.kind == "U":
        return {value: value for value in values.tolist()}
    if len(values) > 2 and (values % 1).any():
        advice = "; --rows N keeps N rows of each task" * (option == "per-class")
        raise InputError(f"--{option} needs class labels, but the label is real-valued{advice}")
    return {str(value + 0.0).removesuffix(".0"): value for value in values.tolist()}


def _class_pairs(tasks: Tasks, pairs: Pairs) -> dict[str, tuple[Any, Any]]:
    """The two labels of each pair, by the name of its task."""
    classes = _classes(tasks.y, "pairs")
    names = list(classes)
    wanted: Iterable[Any]
    if isinstance(pairs, str) and pairs.strip().casefold() == "all":
        if len(names) > _MAX_CLASSES:
            raise InputError(
                f"--pairs all takes up to {_MAX_CLASSES:,} classes, but the label has "
                f"{len(names):,}; name the pairs, or choose another --label"
            )
        wanted = itertools.combinations(names, 2)
    else:
        wanted = pairs.split(",") if isinstance(pairs, str) else pairs
    chosen: dict[str, tuple[Any, Any]] = {}
    for pair in wanted:
        sides = pair.split("/") if isinstance(pair, str) else np.ravel(pair).tolist()
        if len(sides) != 2:
            raise InputError(f"--pairs takes 'all' or pairs such as c/e,g/y, not {pair!r}")
        first, second = (_class_name(str(side).strip(), classes) for side in sides)
        if first == second:
            raise InputError(f"--pairs: {first}/{second} sets a class against itself")
        if f"{first}/{second}" in chosen or f"{second}/{first}" in chosen:
            raise InputError(f"--pairs: {first}/{second} is given twice")
        chosen[f"{first}/{second}"] = classes[first], classes[second]
    if not chosen:
        raise InputError(f"--pairs gives no pair; the classes are {listed(names)}")
    return chosen


def _class_name(text: str, classes: dict[str, Any]) -> str:
    if text in classes:
        return text
    names = list(classes)
    found = [names[i] for i in matches(text, names)]
    if not found:
        try:
            found = [name for name, value in classes.items() if value == float(text)]
        except ValueError:
            found = []
    if len(found) != 1:
        raise InputError(f"--pairs: there is no class {text!r}; the classes are {listed(names)}")
    return found[0]


def _one_against_one(tasks: Tasks, pairs: dict[str, tuple[Any, Any]]) -> Tasks:
    """A task for each pair or, if there are tasks already, for each that has both classes."""
    labels = {label for pair in pairs.values() for label in pair}
    made, in_one_class = {}, 0
    for task, index in tasks._members.items():
        own = tasks.y[index]
        members = {label: index[own == label] for label in labels}
        for name, (first, second) in pairs.items():
            if len(members[first]) and len(members[second]):
                full = f"{task}:{name}" if len(tasks.names) > 1 else name
                made[full] = members[first], members[second]
            else:
                in_one_class += len(members[first]) + len(members[second])
    if not made:
        raise InputError(f"--pairs: no task has both classes of {listed(list(pairs))}")
    sizes = [len(first) + len(second) for first, second in made.values()]
    check_rows(sum(sizes), tasks.features)
    kept = np.concatenate([np.union1d(*sides) for sides in made.values()])
    left_out = tasks.left_out
    if unpaired := int(np.count_nonzero(~np.isin(tasks.y, list(labels)))):
        left_out += (LeftOut(unpaired, UNPAIRED),)
    if in_one_class:
        reason = "their task has only one class of the pair"
        left_out += (LeftOut(in_one_class, reason, by_label=True),)
    ids = np.repeat(list(made), sizes)
    return dataclasses.replace(
        tasks.take(kept),
        task_ids=ids,
        left_out=left_out,
        independent_rows=tasks.independent_rows,
        paired=not tasks.shares_rows,
    )


def _by_class(tasks: Tasks, picker: Picker, count: int | None, *, ties: bool) -> Tasks:
    """In each task `count` rows of each class; for None, as many as the rarest has."""
    option, parts = "balance" if count is None else "per-class", []
    for name, index in tasks._members.items():
        y = tasks.y[index]
        classes = [index[y == label] for label in _classes(y, option).values()]
        if count is None and len(classes) == 1:
            raise InputError(f"--balance needs two classes, but task {name!r} has one")
        limit = count or min(map(tasks._count, classes))
        parts += [(members, limit) for members in classes]
    named = f"--{option}" if count is None else f"--{option} {count}"
    return dataclasses.replace(picker.cut(tasks, parts, named, ties=ties), fixed_class_counts=True)


def _by_task(tasks: Tasks, picker: Picker, count: int) -> Tasks:
    if (fewest := min(map(tasks._count, tasks._members.values()))) < count:
        text = f"--rows {count}: the smallest task has only {fewest} {_units(tasks)}"
        warnings.warn(text, stacklevel=5)
    parts = [(index, count) for index in tasks._members.values()]
    # Tasks of a fixed size that draw on one class compete for its rows.
    cut = picker.cut(tasks, parts, f"--rows {count}", ties=tasks.shares_rows)
    if tasks.is_classification and _two_classes(cut) < _two_classes(tasks):
        advice = "use --pick random or --per-class" if picker.pick == "first" else "use --per-class"
        warnings.warn(f"--rows {count} leaves a task with one class; {advice}", stacklevel=5)
    return cut


def _two_classes(tasks: Tasks) -> int:
    return sum(len(np.unique(tasks.y[index])) == 2 for index in tasks._members.values())


def _fewest(tasks: Tasks) -> int:
    return min(
        tasks._count(index[tasks.y[index] == label])
        for index in tasks._members.values()
        for label in np.unique(tasks.y[index])
    )


def _units(tasks: Tasks) -> str:
    return "rows" if tasks.groups is None else "groups, each of which counts once"


@dataclasses.dataclass(frozen=True)
class UnitScale:
    """The map of each feature onto [0, 1] over some rows; a constant feature becomes 0.

    It works in halves: the range of a finite column can overflow, and half of it cannot. Sparse
    rows stay sparse, but for the features whose least value is not 0.
    """

    low: NDArray[np.float64]
    span: NDArray[np.float64]

    @classmethod
    def fit(cls, X: Matrix) -> "UnitScale":
        low, high = (end / 2 for end in column_range(X))
        span = high - low
        return cls(low, np.where(span > 0, span, 1))

    def __call__(self, X: Matrix) -> Matrix:
        if not is_sparse(X):
            return (X / 2 - self.low) / self.span
        rows, moved = X.shape[0], np.count_nonzero(self.low)
        fits = rows * len(self.low) <= MAX_VALUES
        if rows * moved > max(_FEW_FILLED, X.nnz):
            text = (
                f"fill in the zeros of {moved:,} features of {rows:,} sparse rows, as their least "
                f"values are not 0, which takes {rows * moved / 2**27:,.1f} GiB or more: leave out "
                "scale (--scale)"
            )
            if not fits:
                raise InputError(f"scaling to [0, 1] would {text}")
            warnings.warn(f"scaling to [0, 1] has to {text} to keep them sparse", stacklevel=2)
        if fits and 2 * moved > len(self.low):
            return self(X.toarray())
        halves = X / 2 - as_csr(np.ones((rows, 1))) @ as_csr(self.low[None])
        return as_csr(with_values(halves, halves.data / self.span[halves.indices]))


def _scaled(tasks: Tasks) -> Tasks:
    """Words and gaps stay as they are."""
    if tasks.columns is None or not tasks.columns.need_encoding:
        features = UnitScale.fit(tasks.features)(tasks.features)
    else:
        features = tasks.features.copy()
        numeric = tasks.columns.numeric
        # A median lies within the range of its column, so filling the gaps does not change that.
        filled = tasks._encoded().features[:, : len(numeric)]
        features[:, numeric] = UnitScale.fit(filled)(features[:, numeric].astype(np.float64))
    return dataclasses.replace(tasks, features=features, scaled=True)
