"""Columns that say whose row it is, or when it was taken, known by their names and values."""

import contextlib
import dataclasses
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from .table import Table


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ID_WORDS = _words("id ids uid uuid guid identifier mrn pid eid subjid usubjid")
_NUMBER_WORDS = _words("no nr num number code key name")
_OWNERS = _words(
    "patient subject participant person user customer client student speaker writer author "
    "household family animal donor item sample specimen session device account case record site "
    "hospital clinic school group"
)
_ALSO_FEATURES = _words("family animal item sample session device account case record site group")
_KINDS = _words(
    "type kind category cat class status level grade colour color gender sex code zip postcode "
    "postal icd diagnosis country region state count total"
)
_TIMES = _words("date time timestamp datetime year month week day hour minute")
_DATE = re.compile(r"\d{4}[-/]\d\d?([-/]\d\d?)?([T ].*)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}( .*)?")
_SERIAL = re.compile(r"[^\W\d]+[-_ ]?\d+|[0-9a-f-]{8,}", re.IGNORECASE)
_MISSING = ("", "?", "NA", "N/A", "nan", "NaN", "null")

_MOST_CATEGORIES = 12
_FEWEST_IDS = 20  # that are known by their values alone
_MOST_ROWS_OF_AN_ID = 50  # on average, for the same
_LONG_NUMBER = 10**5
_EVEN = 0.2  # variance over mean of the values' counts, which is 1 or more for random draws


@dataclasses.dataclass(frozen=True, eq=False)
class IdColumn:
    """A column of ids or of times, kept beside the rows to look for signs of dependence.

    Attributes
    ----------
    title : str
        The column as messages call it.
    values : array
        For each row its id as text, "" if it is missing; or its time as a number, NaN if missing.
    """

    title: str
    values: NDArray[Any]

    @property
    def holds_times(self) -> bool:
        return self.values.dtype.kind == "f"

    def take(self, index: NDArray[Any]) -> "IdColumn":
        return IdColumn(self.title, self.values[index])


def _name_words(name: str) -> list[str]:
    """The words of "patientID", "patient_id" or "patientid"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    words = re.findall(r"[^\W_]+", spaced)
    if len(words) == 1 and words[0].endswith("id") and words[0][:-2] in _OWNERS:
        return [words[0][:-2], "id"]
    return words


def is_date(cell: str) -> bool:
    """Whether `cell` is a date in one of the usual spellings."""
    return bool(_DATE.fullmatch(cell))


def _numbers(cells: NDArray[Any]) -> NDArray[np.float64] | None:
    """The cells that are filled, as numbers; None if they are text."""
    with contextlib.suppress(ValueError):
        cells = cells.astype(np.float64)
    if cells.dtype == object:
        try:
            cells = np.array([float(c.replace(",", ".")) for c in cells if c not in _MISSING])
        except ValueError:
            return None
    return cells[np.isfinite(cells)]


def is_id(name: str, cells: NDArray[Any], *, unused: bool = False) -> bool:
    """Whether a column holds ids. Less evidence is needed for one that is `unused` as a feature."""
    words = _name_words(name)
    says_id = bool(words) and (words[-1] in _ID_WORDS or words[0] == "id")
    if says_id and _OWNERS.intersection(words) and not _KINDS.intersection(words):
        return True
    first = _numbers(cells[:_FEWEST_IDS])
    if first is not None and (first % 1).any():  # spares reading a whole column of measurements
        return False
    numbers = _numbers(cells)
    if numbers is not None and (not len(numbers) or (numbers % 1).any()):
        return False
    distinct = len(set(cells) if numbers is None else np.unique(numbers))
    if says_id and len(words) == 1:
        return True
    if words and words[0] in _OWNERS and _NUMBER_WORDS.issuperset(words[1:]):
        if words[0] in _ALSO_FEATURES or words[-1] == "code":
            return distinct > _MOST_CATEGORIES
        return distinct > 2
    if _KINDS.intersection(words) or _TIMES.intersection(words):
        return False
    if says_id:
        return distinct > _MOST_CATEGORIES or distinct == len(cells)
    if distinct < _FEWEST_IDS or len(cells) > _MOST_ROWS_OF_AN_ID * distinct:
        return False
    if numbers is None:
        filled = [cell for cell in cells if cell not in _MISSING]
        return not _DATE.fullmatch(filled[0]) and all(map(_SERIAL.fullmatch, filled))
    # Among columns without names, such as pixels, only a count of the rows is evidence enough.
    return _counts_rows(numbers) or (bool(name or unused) and _are_serial(numbers, unused))


def _counts_rows(numbers: NDArray[np.float64]) -> bool:
    return bool((np.diff(numbers) == 1).all())


def _are_serial(numbers: NDArray[np.float64], unused: bool) -> bool:
    """Whether whole numbers were handed out, as no count or measurement would fall."""
    values, counts = np.unique(numbers, return_counts=True)
    if values[0] >= _LONG_NUMBER and np.mean(values % 10 == 0) < 0.5 and np.median(counts) > 1:
        return True
    if values[-1] - values[0] >= len(values):
        return False
    if counts.var() < _EVEN * counts.mean() and counts.mean() >= 2:
        return True
    in_runs = np.count_nonzero(np.diff(numbers)) + 1 == len(values)
    from_the_start = values[0] in (0, 1) or values[0] % 100 in (0, 1)
    tails_off = counts[: len(counts) // 2].sum() > 0.7 * counts.sum()  # as a count does
    return bool(from_the_start and not tails_off and (in_runs or unused))


def _times(name: str, cells: NDArray[Any]) -> NDArray[np.float64] | None:
    """The column as points in time, if it holds dates or is called like a time."""
    first = next((cell for cell in cells if cell not in _MISSING), "")
    if cells.dtype == object and _DATE.fullmatch(first):
        import pandas as pd

        readings = [
            pd.to_datetime(cells, format="mixed", dayfirst=dayfirst, errors="coerce", utc=True)
            for dayfirst in ((False,) if first[:4].isdecimal() else (False, True))
        ]
        seconds = [np.asarray((dates - dates.min()).total_seconds()) for dates in readings]
        return min(seconds, key=lambda times: np.count_nonzero(np.diff(times) < 0))
    if _TIMES.intersection(_name_words(name)):
        numbers = _numbers(cells)
        filled = np.array([str(cell) not in _MISSING for cell in cells.tolist()])
        if numbers is not None and 0 < len(numbers) == filled.sum():
            times = np.full(len(cells), np.nan)
            times[filled] = numbers
            return times
    return None


def _as_text(cells: NDArray[Any]) -> NDArray[np.str_]:
    texts = (str(cell).removesuffix(".0") for cell in cells.tolist())
    return np.array(["" if text in _MISSING else text for text in texts])


def id_columns(
    table: "Table", skip: Collection[int], features: Collection[int] = ()
) -> tuple[IdColumn, ...]:
    """The columns of ids and of times, but for those in `skip` and mere row numbers."""
    columns = []
    for column, (name, cells) in enumerate(zip(table.names, table.columns, strict=True)):
        row_names = column in table.aside and name in ("", "Unnamed: 0")
        if column in skip or not len(cells):
            continue
        if (times := _times(name, cells)) is not None:
            columns.append(IdColumn(table.title(column), times))
        elif is_id(name, cells, unused=column not in features):
            numbers = _numbers(cells)
            # A count of the rows starts anew in each file, and then its repeats mean nothing.
            counts = numbers is not None and (row_names or _counts_rows(numbers))
            if not counts or _ID_WORDS.union(_OWNERS).intersection(_name_words(name)):
                columns.append(IdColumn(table.title(column), _as_text(cells)))
    return tuple(columns)


def stacked(parts: Sequence[Sequence[IdColumn]], sizes: Sequence[int]) -> tuple[IdColumn, ...]:
    """The columns of several tables of these `sizes`, matched by name, one table below another."""
    by_key = [{(one.title.casefold(), one.holds_times): one for one in part} for part in parts]
    columns = []
    for key, example in {key: one for part in by_key for key, one in part.items()}.items():
        gap = np.nan if example.holds_times else ""
        values = [
            part[key].values if key in part else np.full(size, gap)
            for part, size in zip(by_key, sizes, strict=True)
        ]
        columns.append(IdColumn(example.title, np.concatenate(values)))
    return tuple(columns)


def repeats_in(
    columns: Iterable[IdColumn], tasks: NDArray[Any], groups: NDArray[Any] | None
) -> Iterator[str]:
    """A sentence for each id column that has one value in several rows, or in several `groups`."""
    for column in columns:
        if column.holds_times:
            continue
        filled = column.values != ""
        names, ids = np.unique(column.values[filled], return_inverse=True)
        if _distinct_pairs(ids, tasks[filled]).shape[1] == len(np.unique(tasks[filled])):
            continue  # one id in each task: it only names the task
        owners = ids if groups is None else _distinct_pairs(ids, groups[filled])[0]
        if repeated := np.count_nonzero(np.bincount(owners) > 1):
            yield (
                f"The {column.title} looks like an id, and "
                f"{repeated:,} of its {len(names):,} values occur in more than one "
                f"{'row' if groups is None else 'group'}."
            )


def _distinct_pairs(ids: NDArray[Any], others: NDArray[Any]) -> NDArray[Any]:
    return np.unique([ids, np.unique(others, return_inverse=True)[1]], axis=1)


def repeated_ids(
    table: "Table", skip: Collection[int], *, task: int | None = None, group: int | None = None
) -> list[str]:
    """Sentences on the id columns of a table of predictions whose values repeat.

    Parameters
    ----------
    table : Table
        The table as it was read.
    skip : collection of int
        The positions of the labels and predictions. Dropped columns do not belong here.
    task, group : int, optional
        The positions of these columns, as in `Roles`; they are skipped too. An id that only names
        the task is no sign, and with `group` only one that occurs in several groups is.
    """
    columns = id_columns(table, {*skip, *(place for place in (task, group) if place is not None)})
    tasks = np.zeros(len(table.row_numbers)) if task is None else table.columns[task]
    return list(repeats_in(columns, tasks, None if group is None else table.columns[group]))
