"""The first screen of a result: its answer, one table, and what keeps its numbers honest.

It is plain text from plain rows, so that printing a result imports neither pandas nor rich.
"""

import math
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .terminal import COLUMNS, LINES, visible

RESULT_LINES = LINES - 2  # a command has already said what it read
NAME_LENGTH = 30
_ROWS_BEFORE_EXTRAS = 6
_FEWEST_ROWS = 3
_GAP = "  "
_MORE = "--verbose shows everything, as does result.to_text(verbose=True) in Python."


def cell(value: Any) -> str:
    """One value as it is shown to people: four significant digits, and a dash for none."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "-"
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def width_of(text: str) -> int:
    """The columns that `text` takes in a terminal, where Chinese characters take two."""
    return len(text) + sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)


def shortened(text: str, width: int = NAME_LENGTH) -> str:
    """`text` on one line of at most `width` columns. Both ends stay, as names differ at either.

    Examples
    --------
    >>> shortened("the school of district 17", 15)
    'the sc...ict 17'
    """
    text = text.replace("\n", " ")
    if width_of(text) <= width:
        return text
    kept = max(width - len("..."), 2)
    while True:
        short = f"{text[: kept - kept // 2]}...{text[-(kept // 2) :]}"
        if width_of(short) <= width or kept == 2:
            return short
        kept -= 1


def wrapped(text: str, columns: int = COLUMNS) -> list[str]:
    """`text` in lines of at most `columns`. An option such as --per-task is not broken."""
    for letters in range(columns, 0, -1):  # wide characters need a second try
        lines = textwrap.wrap(text, letters, break_on_hyphens=False)
        if all(width_of(line) <= columns for line in lines):
            break
    return lines


@dataclass(frozen=True, kw_only=True)
class Screen:
    """What a result shows by default. Its answer and its notes are never cut.

    Attributes
    ----------
    answer : str
        The study's answer, in plain sentences.
    header, rows
        The table, with the rows that matter most first.
    notes : sequence of str
        What the reader must know before quoting a number.
    extras : sequence of str
        Further sentences. Each is shown if it leaves room for the first rows of the table.
    is_series : bool
        Whether the rows run along an axis, so that a cut keeps both ends and thins out the rest.
    is_whole : bool
        Whether ``--verbose`` has nothing to add.
    """

    answer: str
    header: Sequence[str] = ()
    rows: Sequence[Sequence[Any]] = ()
    notes: Sequence[str] = ()
    extras: Sequence[str] = ()
    is_series: bool = False
    is_whole: bool = False

    def text(
        self, *, lines: int = RESULT_LINES, columns: int = COLUMNS, encoding: str = "utf-8"
    ) -> str:
        """The screen in at most `lines` lines, unless its sentences alone take more."""

        def prose(*sentences: str) -> list[str]:
            shown = (visible(sentence, encoding) for sentence in sentences)
            return [line for sentence in shown for line in wrapped(sentence, columns)]

        answer = prose(self.answer)
        notes = prose(*self.notes)
        free = lines - len(answer) - 2  # for the header, and for the last line
        if free - len(notes) < min(len(self.rows), _FEWEST_ROWS):
            notes = prose(" ".join(self.notes))  # one paragraph takes fewer lines
        room = free - len(notes)
        for extra in map(prose, self.extras):
            if room - len(extra) >= min(len(self.rows), _ROWS_BEFORE_EXTRAS):
                notes += extra
                room -= len(extra)
        rows = self._rows_within(max(room, 0))
        if len(rows) < len(self.rows):
            notes += prose(f"{len(rows)} of {len(self.rows):,} rows shown. {_MORE}")
        elif not self.is_whole:
            notes += prose(_MORE)
        table = _table(self.header, rows, encoding) if rows else []
        if table and len(answer) + len(table) + len(notes) + 2 <= lines:
            table = ["", *table, ""]
        return "\n".join([*answer, *table, *notes]).rstrip()

    def _rows_within(self, room: int) -> Sequence[Sequence[Any]]:
        if self.is_series and 1 < room < len(self.rows):
            step = (len(self.rows) - 1) / (room - 1)
            return [self.rows[round(place * step)] for place in range(room)]
        return self.rows[:room]


def _table(header: Sequence[str], rows: Sequence[Sequence[Any]], encoding: str) -> list[str]:
    """Aligned lines. The widest columns, which hold names and prose, are shortened to fit."""
    texts = [[visible(cell(value), encoding) for value in row] for row in (header, *rows)]
    widths = [max(map(width_of, column)) for column in zip(*texts, strict=True)]
    widths = [min(width, COLUMNS) for width in widths]
    while sum(widths) + len(_GAP) * (len(widths) - 1) > COLUMNS:
        widths[widths.index(max(widths))] -= 1
    numeric = [
        any(isinstance(value, int | float) for value in column)
        for column in zip(*rows, strict=True)
    ]
    lines = []
    for row in texts:
        cells = []
        for text, width, is_number in zip(row, widths, numeric, strict=True):
            short = shortened(text, width)
            padding = " " * (width - width_of(short))
            cells.append(padding + short if is_number else short + padding)
        lines.append(_GAP.join(cells).rstrip())
    return lines
