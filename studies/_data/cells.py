"""The cells of a table as numbers, words, labels or ids. What does not fit is refused in place."""

import contextlib
import re
import warnings
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.errors import InputError
from .ids import is_date
from .names import plain_spelling, refuse_variants
from .reading import within
from .table import Table

UNLABELLED_ADVICE = "to give each task only the rows that have its label, add --skip-unlabelled"

_MISSING = frozenset({"", "?", "na", "n/a", "nan", "null", "<na>", "#n/a"})
_TRUTH = {"true": 1.0, "false": 0.0}
_NUMBER_LIKE = re.compile(r"[-+\u2212]?(?:(?=[.,]?\d)[\d.,\s]+(?:e[-+]?\d+)?|inf)", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+(?:e[-+]?\d+)?", re.IGNORECASE)
_THOUSANDS = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(?:[,\s]\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(?:[.\s]\d{3})+(?:,\d*)?"),
}
_WITH_UNIT = re.compile(r"\W{0,3}\d[\d.,'\s]*\D{0,8}")  # as $5, 12 kg, 40%, <0.1 or [0.7]
_MOST_CODES = 12  # more numbers than this among a column's words are measurements
_SPARE_WORDS = 3  # lets a table of a few rows have categories


def value_of_word(word: str) -> str | float:
    """What pandas would read: "" for a gap, a number, 1 or 0 for a truth value, or the word."""
    folded = word.casefold()
    if folded in _MISSING or word == "None":
        return ""
    number = _TRUTH.get(folded, _number(word, ".", grouped=False))
    return number if abs(number) < 2**53 else word


def is_gap(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Where a column of words is "", or one of numbers is NaN."""
    return values == "" if values.dtype.kind == "U" else np.isnan(values)


def is_truth(words: Collection[str]) -> bool:
    """Whether all of `words` that are no gaps say true or false, and some do."""
    filled = {word.casefold() for word in set(words)} - _MISSING
    return bool(filled) and filled <= _TRUTH.keys()


def is_value(cell: str) -> bool:
    """Whether `cell` looks like a number in some spelling, a truth value or a missing number."""
    folded = cell.casefold()
    return bool(cell) and (
        bool(_NUMBER_LIKE.fullmatch(cell)) or folded in _TRUTH or folded in _MISSING
    )


def _number(cell: str, decimal: str, grouped: bool) -> float:
    """The value of `cell`, or NaN. Marks between thousands are allowed only if `grouped`."""
    cell = cell.replace("\u2212", "-")
    if grouped and _THOUSANDS[decimal].fullmatch(cell):
        cell = re.sub(rf"[^-\d{decimal}]", "", cell)
    if "_" in cell or (decimal == "," and "." in cell):  # Python reads 1_2 as 12
        return np.nan
    try:
        return float(cell.replace(decimal, "."))
    except ValueError:
        return np.nan


def _numbers(cells: NDArray[Any], decimal: str = ".", grouped: bool = False) -> NDArray[np.float64]:
    if cells.dtype != object:
        return cells.astype(np.float64)
    if decimal == "." and "_" not in "".join(cells.tolist()):
        with contextlib.suppress(ValueError):
            return cells.astype(np.float64)
    return np.array([_number(cell, decimal, grouped) for cell in cells])


def ids_of(words: Sequence[str] | NDArray[Any]) -> NDArray[Any]:
    """Ids as numbers if all are numbers that stay distinct, so that 2 sorts before 10."""
    cells = np.array(words, dtype=object)
    values = _numbers(cells)
    if not (np.abs(values) < 2**53).all():
        return cells.astype(str)
    if len(set(cells)) > len(np.unique(values)):
        warnings.warn(
            "some task ids are one number in two spellings, such as 1.1 and 1.10; "
            "they are kept as different tasks",
            stacklevel=2,
        )
        return cells.astype(str)
    return values


def joined_spellings(groups: NDArray[Any]) -> NDArray[Any]:
    """Group ids, with those that may be one, as P-7 and P_7 or 7 and 07, in their first spelling.

    Joining two real groups only costs a little precision. Splitting one would leak its rows.
    """
    if groups.dtype.kind not in "OU":
        return groups
    first: dict[str | float, str] = {}
    spelling = {}
    for name in dict.fromkeys(groups.tolist()):
        number = _number(name, ".", grouped=False)
        key = number if abs(number) < 2**53 else plain_spelling(name)
        spelling[name] = first.setdefault(key, name)
    return np.array([spelling[name] for name in groups.tolist()], dtype=groups.dtype)


class Cells:
    """Converts the columns of one table, with one decimal mark for all in `numeric`.

    The columns in `as_spelt` are words, whatever they look like.
    """

    def __init__(
        self, table: Table, numeric: list[int], decimal: str | None, as_spelt: Collection[int] = ()
    ) -> None:
        self._table = table
        self._as_spelt = as_spelt
        numeric = [column for column in numeric if column not in as_spelt]
        self._grouped = decimal is not None
        self._decimal = decimal or self._decimal_mark(numeric)
        self.notes = ["decimal commas"] if self._decimal == "," else []

    def _decimal_mark(self, numeric: list[int]) -> str:
        """A comma, if some cell can only be read so and no number has a point."""
        texts = [self._table.columns[i] for i in numeric if self._table.columns[i].dtype == object]
        evident = any(
            _DECIMAL_COMMA.fullmatch(cell) and not _THOUSANDS["."].fullmatch(cell)
            for cells in texts
            if "," in "".join(cells.tolist())
            for cell in cells
        )
        pointed = ("." in cell and is_value(cell) for cells in texts for cell in cells)
        return "," if evident and not any(pointed) else "."

    def feature(self, column: int) -> NDArray[Any]:
        """A column of numbers with NaN for a gap, or of str objects with "" for a gap."""
        if column in self._as_spelt or column in self._table.categorical:
            return self.words(column)
        if not self._holds_words(column):
            advice = (
                "mend the cell, or leave the column out with --drop; --categorical reads it as "
                "categories"
            )
            return self.numbers(column, gaps=True, advice=advice)
        words = self.words(column)
        words[self._gaps(column)] = ""
        self._check_categories(column, words)
        return words

    def words(self, column: int) -> NDArray[np.object_]:
        """A column as it is spelt, with "" for an empty cell."""
        cells = self._table.columns[column]
        if cells.dtype == object:
            return cells.copy()
        texts = ("" if np.isnan(cell) else str(cell).removesuffix(".0") for cell in cells)
        return np.array(list(texts), dtype=object)

    def numbers(
        self, column: int, *, gaps: bool, advice: str = "mend the cell"
    ) -> NDArray[np.float64]:
        """A column of finite numbers and, if `gaps` are allowed, NaN."""
        cells = self._table.columns[column]
        values = _numbers(cells, self._decimal, self._grouped)
        if np.isfinite(values).all():
            return values
        if cells.dtype == object and is_truth(cells):
            self.notes.append("true and false as 1 and 0")
            values = np.array([_TRUTH.get(cell.casefold(), np.nan) for cell in cells])
        missing = self._gaps(column)
        if (bad := ~np.isfinite(values) & ~missing).any():
            raise self._refusal(column, bad, advice)
        if missing.any() and not gaps:
            raise self._refusal(column, missing, "the model was made for rows without gaps")
        return values

    def _gaps(self, column: int) -> NDArray[np.bool_]:
        cells = self._table.columns[column]
        if cells.dtype != object:
            return np.isnan(cells)
        return np.array([cell.casefold() in _MISSING for cell in cells], dtype=bool)

    def _holds_words(self, column: int) -> bool:
        """Whether most cells are words, and any numbers among them are few enough to be codes."""
        cells = self._table.columns[column]
        if cells.dtype != object or np.isfinite(_numbers(cells, self._decimal)).all():
            return False
        filled = cells[~self._gaps(column)]
        values = [cell for cell in filled if is_value(cell)]
        return 2 * len(values) < len(filled) and len(set(values)) <= _MOST_CODES

    def _check_categories(self, column: int, words: NDArray[np.object_]) -> None:
        """Refuse words that are more likely to be dates, quantities, ids or slips."""
        filled = words[words != ""]
        distinct = list(dict.fromkeys(filled))
        title = f"{self._table.title(column)}, with {distinct[0][:60]!r},"
        otherwise = "leave it out with --drop, or read it as categories with --categorical"
        if 2 * sum(map(is_date, distinct)) > len(distinct):
            raise InputError(f"{title} holds dates; turn them into numbers, {otherwise}")
        if sum(bool(_WITH_UNIT.fullmatch(word)) for word in distinct) > _MOST_CODES:
            raise InputError(f"{title} holds numbers with a unit or a mark; remove it, {otherwise}")
        if len(distinct) > len(filled) / 2 + _SPARE_WORDS:
            raise InputError(
                f"{title} has {len(distinct):,} different words in {len(filled):,} rows, as an id "
                f"or free text has; name it with --group (for an id) or --label, {otherwise}"
            )
        self._check_spellings(column, words, "category")

    def label_type(self, column: int) -> type | None:
        """`bool` or `int`, if that is what the labels in `column` are written as."""
        cells = self._table.columns[column]
        if cells.dtype != object:
            return {"b": bool, "i": int, "u": int}.get(cells.dtype.kind)
        if column in self._as_spelt:
            return None
        filled = {cell for cell in set(cells) if cell.casefold() not in _MISSING}
        if is_truth(filled):
            return bool
        return int if all(re.fullmatch(r"[-+]?\d{1,15}", cell) for cell in filled) else None

    def label(self, column: int, *, gaps: bool, words: bool = False) -> NDArray[Any]:
        """A column of finite numbers or of words, if most cells are or `words` says so.

        A gap is NaN or "".
        """
        advice = "mend the cell, or choose another --label; --categorical reads labels as words"
        values = self.numbers_or_words(column, advice, words=words)
        missing = is_gap(values)
        if missing.all():
            raise InputError(
                f"{self._table.title(column)} is empty; --drop it, and choose another --label"
            )
        if missing.any() and not gaps:
            raise self._refusal(column, missing, f"fill it in or, {UNLABELLED_ADVICE}")
        self._check_spellings(column, values, "class")
        return values

    def numbers_or_words(self, column: int, advice: str, *, words: bool = False) -> NDArray[Any]:
        """As `label`, with any gaps. A word among numbers is refused with this `advice`."""
        if column in self._as_spelt:
            return self.words(column).astype(str)
        cells = self._table.columns[column]
        values = _numbers(cells, self._decimal, self._grouped)
        if np.isfinite(values).all():
            return values
        missing = self._gaps(column)
        if cells.dtype == object:
            numeric = sum(bool(_NUMBER_LIKE.fullmatch(cell)) for cell in cells)
            if words or 2 * numeric <= np.sum(~missing):
                return np.where(missing, "", cells).astype(str)
        if (bad := ~np.isfinite(values) & ~missing).any():
            raise self._refusal(column, bad, advice)
        return values

    def ids(self, column: int, role: str) -> NDArray[Any]:
        """A column of numbers or words. Any word is an id, NA too."""
        cells = self._table.columns[column]
        bad = cells == "" if cells.dtype == object else ~np.isfinite(cells)
        if bad.any():
            raise self._refusal(column, bad, f"every row needs its {role}")
        if column in self._as_spelt:
            return self.words(column).astype(str)
        self._check_spellings(column, cells, role)
        if role == "group":
            cells = joined_spellings(cells)
        return ids_of(cells) if cells.dtype == object else cells

    def _check_spellings(self, column: int, values: NDArray[Any], kind: str) -> None:
        if column not in self._as_spelt and values.dtype.kind in "OU":
            with within(self._table.title(column)):
                refuse_variants((word for word in dict.fromkeys(values.tolist()) if word), kind)

    def _is_worded(self, row: int) -> bool:
        """Whether `row` has a word in some column where the last row has a number."""
        texts = (cells for cells in self._table.columns if cells.dtype == object)
        return any(is_value(cells[-1]) and not is_value(cells[row]) for cells in texts)

    def _refusal(self, column: int, bad: NDArray[np.bool_], advice: str) -> InputError:
        row = np.argmax(bad)
        cell = str(self._table.columns[column][row])
        if cell.casefold() in _MISSING:
            cause = f"the value is missing ({cell!r})" if cell else "the value is missing"
        elif np.isinf(_number(cell, self._decimal, False)):
            cause = f"{cell[:60]!r} is not a finite number"
        else:
            cause = f"{cell[:60]!r} is not a number"
            if _NUMBER_LIKE.fullmatch(cell) and not self._grouped:
                cause = f"{cell[:60]!r} is not a plain number"
                advice = "say which mark is the decimal one with --decimal ',' or --decimal '.'"
            elif row == 0 and self._is_worded(0):
                advice += "; if the row is not data, see --header and --skip"
        return InputError(f"{self._table.place(row, column)}: {cause}; {advice}")
