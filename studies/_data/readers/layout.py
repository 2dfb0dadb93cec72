"""Finding the table among the rows of a text file or a sheet: title, header, row names, data.

Only empty rows and rows above the table are passed over, and the latter are noted. Any other row
counts as data, so that one that is not is refused later with its number.
"""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from ..._core.errors import InputError
from ..cells import is_value
from ..names import LABEL_NAMES, TASK_NAMES, bare, counted, items
from ..reading import Options
from ..table import Table

Rows = dict[int, list[str]]
"""The rows that are not empty, by their number in the file, with cells stripped of spaces."""

_SAMPLE = 100
_FEWEST_ROWS_FOR_DOUBT = 10
_SUMMARIES = frozenset({"total", "totals", "grandtotal", "sum", "mean", "average"})


def find_table(rows: Rows, options: Options) -> Table:
    """The table that `rows` hold."""
    if not rows:
        raise InputError("there are no rows of data")
    numbers = list(rows)
    cells = list(rows.values())
    # The lower half is sampled, because titles and headers stand at the top.
    typical = _TypicalRow(cells[len(cells) // 2 :][:_SAMPLE])
    if len(typical.filled) == 1 and len(cells) > 1:
        raise InputError(
            "most rows have a single field, but a label and a feature are needed; if an unusual "
            "character parts the fields, name it with --separator"
        )
    start, header = _top(numbers, cells, typical, options)
    notes = [f"passed over {counted(start, 'title row')}"] if start else []
    if header is not None:
        start += 1
    numbers = numbers[start:]
    cells = cells[start:]
    if not cells:
        raise InputError("there is a header, but there are no rows of data")
    grid = _grid(numbers, cells, typical)
    _refuse_summary(numbers[-1], grid)
    names = [""] * typical.width if header is None else _names(header, grid, typical)
    aside = {i for i, name in enumerate(names) if not name and not any(grid[:, i])}
    if header is None:
        notes.append("no header")
    else:
        for i in typical.filled:
            if not re.fullmatch(r"(Unnamed: 0(\.\d+)?)?", names[i]) or not _row_names(grid[:, i]):
                break
            aside.add(i)
            notes.append(f"column {i + 1} holds row names")
    return Table(names, list(grid.T.copy()), numbers, frozenset(aside), tuple(notes))


class _TypicalRow:
    """What most rows of data look like: their length, and the columns with text or numbers."""

    def __init__(self, sample: list[list[str]]) -> None:
        self.width = Counter(map(len, sample)).most_common(1)[0][0]
        full_rows = [row for row in sample if len(row) == self.width]
        columns = list(enumerate(zip(*full_rows, strict=True)))
        self.filled = [i for i, cells in columns if 2 * sum(map(bool, cells)) >= len(full_rows)]
        self.numeric = [
            i for i, cells in columns if 2 * sum(map(is_value, cells)) >= len(full_rows)
        ]
        self._words = {i: set(cells) - {""} for i, cells in columns if i not in self.numeric}

    def gaps(self, row: list[str]) -> list[int]:
        """The columns that data fill and `row` does not."""
        return [i for i in self.filled if i >= len(row) or not row[i]]

    def has_values(self, row: list[str]) -> bool:
        """Whether `row` has values in the numeric columns, and at least as many as names.

        A single value does not settle it: a header's Na, for sodium, reads as a missing value.
        """
        values = sum(is_value(row[i]) for i in self.numeric if i < len(row))
        return values >= max(self._names(row), 1)

    def has_words(self, row: list[str]) -> bool:
        """Whether `row` is data with a faulty cell, and not a header.

        It then shares a word with the other rows, and has at most one name where they have numbers.
        """
        shared = any(row[i] in words for i, words in self._words.items() if i < len(row))
        return shared and self._names(row) < 2 and not set(map(bare, row)) & LABEL_NAMES

    def _names(self, row: list[str]) -> int:
        """How many of the numeric columns hold a name in `row`."""
        cells = (row[i] for i in self.numeric if i < len(row))
        return sum(cell[:1].isalpha() and not is_value(cell) for cell in cells)

    def fits(self, row: list[str]) -> bool:
        """Whether `row` fills the table's columns. The first may be empty, as above row names."""
        return not any(row[self.width :]) and self.gaps(row) in ([], self.filled[:1])


def _top(
    numbers: list[int], cells: list[list[str]], typical: _TypicalRow, options: Options
) -> tuple[int, list[str] | None]:
    """The number of rows above the table, and its header if it has one."""
    searched = _SAMPLE if options.skip is None else 1  # with --skip, the table starts at once
    head = [_uncommented(row) for row in cells[:searched]]
    data = (i for i, row in enumerate(head) if typical.fits(row) and typical.has_values(row))
    first = next(data, len(head))
    if options.header is not False:
        worded = [i for i in range(first) if not typical.has_values(head[i])]
        worded = [i for i in worded if options.header or not typical.has_words(head[i])]
        fitting = [i for i in worded if typical.fits(head[i])]
        nearly_fitting = [
            i
            for i in worded
            if len(typical.gaps(head[i])) == 1 and 1 < sum(map(bool, head[i])) <= typical.width
        ]
        if fitting:
            return fitting[0], head[fitting[0]]
        if nearly_fitting:
            return nearly_fitting[-1], head[nearly_fitting[-1]]
        if first < len(head) and (
            options.header or _is_numeric_header(numbers[first], cells[first:], options)
        ):
            return first, head[first]
        if options.header:
            return 0, head[0]
    start = 0
    most = min(first, len(cells) - 1) if options.skip is None else 0
    while start < most and _is_title(cells[start]) and not typical.has_words(cells[start]):
        start += 1
    return start, None


def _uncommented(row: list[str]) -> list[str]:
    """`row` without the "# " that NumPy puts before a header."""
    if row[0].startswith("# "):
        return [row[0][2:], *row[1:]]
    return row


def _is_title(row: list[str]) -> bool:
    filled = [cell for cell in row if cell]
    return filled[0].startswith("# ") or (len(filled) == 1 and not is_value(filled[0]))


def _is_numeric_header(number: int, cells: list[list[str]], options: Options) -> bool:
    """Whether the first of `cells` is a header although it has numbers, as in task,400,410,y."""
    row, *below = cells
    words = {i: cell for i, cell in enumerate(row) if cell and not is_value(cell)}
    counts = {i: Counter(other[i] for other in below if i < len(other)) for i in words}
    unrepeated = [i for i, word in words.items() if word not in counts[i]]
    given_names = items("task", options.task) + items("label", options.label)
    column_names = TASK_NAMES | LABEL_NAMES | set(map(bare, given_names))
    if any(bare(row[i]) in column_names for i in unrepeated):
        return True
    values = [cell for cell in row if is_value(cell)]
    counting = values == [str(i) for i in range(len(values))]
    if counting and not row[0] and below and below[0][0]:
        return True  # pandas writes ,0,1,2 above an index and unnamed columns
    numbers_the_columns = counting and len(values) > 2
    heads_repeated_words = any(min(counts[i].values(), default=0) > 2 for i in unrepeated)
    if len(below) >= _FEWEST_ROWS_FOR_DOUBT and (numbers_the_columns or heads_repeated_words):
        raise InputError(
            f"row {number} could be a header or data; say which with --header or --no-header"
        )
    return False


def _grid(numbers: list[int], cells: list[list[str]], typical: _TypicalRow) -> NDArray[np.object_]:
    grid = np.full((len(cells), typical.width), "", dtype=object)
    needed = max(typical.filled, default=0) + 1
    for i, row in enumerate(cells):
        if len(row) < needed or any(row[typical.width :]):
            raise InputError(
                f"row {numbers[i]} has {counted(len(row), 'field')} where most rows have "
                f"{typical.width}, beginning {row[0][:40]!r}; mend it, or see --separator, and "
                "--skip for rows above the table"
            )
        grid[i, : len(row)] = row[: typical.width]
    return grid


def _refuse_summary(number: int, grid: NDArray[np.object_]) -> None:
    for column, cell in enumerate(grid[-1]):
        if bare(cell) in _SUMMARIES and cell not in grid[:-1, column].tolist():
            raise InputError(f"row {number} ({cell!r}) looks like a summary, not data; delete it")


def _names(header: list[str], grid: NDArray[np.object_], typical: _TypicalRow) -> list[str]:
    if len(header) == typical.width - 1 and typical.gaps(header) == [typical.width - 1]:
        # R's write.table leaves out the field above the row names.
        if len(set(grid[:, 0])) == len(grid) and _row_names(grid[:, 0]):
            return ["", *header]
    elif not any(header[typical.width :]) and len(header) > max(typical.filled, default=0):
        return (header + [""] * typical.width)[: typical.width]
    raise InputError(
        f"the header has {counted(len(header), 'field')}, but the rows have {typical.width}; "
        "mend it, or see --separator and --skip"
    )


def _row_names(column: NDArray[np.object_]) -> bool:
    """Whether a column holds row numbers, or words that all differ."""
    if all(cell.removesuffix(".0").isdecimal() for cell in column):
        return True
    return len(set(column)) == len(column) and not any(map(is_value, column))
