"""Spreadsheets, read with calamine."""

import contextlib
import dataclasses
import unicodedata
import zipfile
from pathlib import Path
from typing import Any

from ..._core.errors import InputError
from ..cells import is_value
from ..limits import MAX_SHEET_BYTES, check_bytes
from ..names import counted, items, listed, matches
from ..reading import Options, parsed_as, within
from ..table import Table
from .layout import Rows, find_table
from .sheet_extent import check_extent, check_ods, check_xlsx


def sheet_tables(path: Path, options: Options) -> dict[str, Table]:
    """The table of each sheet that is asked for or, by default, is visible and has numbers."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with parsed_as("a spreadsheet"), contextlib.ExitStack() as stack:
        archive = stack.enter_context(zipfile.ZipFile(path)) if zipfile.is_zipfile(path) else None
        if archive:
            check_bytes(sum(part.file_size for part in archive.infolist()), MAX_SHEET_BYTES)
            check_ods(archive)
        file = stack.enter_context(path.open("rb"))
        book = stack.enter_context(CalamineWorkbook.from_filelike(file))
        names = book.sheet_names
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        requested = [_sheet(item, names) for item in items("sheet", options.sheet, names)]
        if archive:
            check_xlsx(archive, requested or shown)
        values = {name: _values(book.get_sheet_by_name(name)) for name in requested or shown}
    sheets = {name: _rows(cells, options) for name, cells in values.items()}
    chosen = requested or [name for name in shown if _has_data(sheets[name])]
    hidden = [name for name in names if name not in shown + chosen]
    if hidden and not chosen:
        raise InputError(
            f"no visible sheet holds data; name a hidden one with --sheet: {listed(hidden)}"
        )
    chosen = chosen or shown[:1]
    unread = [name for name in shown if name not in chosen]
    notes: tuple[str, ...] = (f"sheets not read: {listed(unread)}",) if unread else ()
    if hidden:
        notes += (f"passed over {counted(len(hidden), 'hidden sheet')}: {listed(hidden)}",)
    tables = {}
    for name in chosen:
        with within(f"sheet {name!r}" if len(names) > 1 else None):
            table = find_table(sheets[name], options)
        # calamine gives an error such as #N/A as an empty cell.
        empty = len(values[name]) - table.row_numbers[0] + 1 - len(table.row_numbers)
        passed = (f"passed over {counted(empty, 'row')} of empty or error cells",) if empty else ()
        tables[name] = dataclasses.replace(table, notes=table.notes + passed + notes)
    return tables


def _values(sheet: Any) -> list[list[Any]]:
    if sheet.end is not None:  # an .xls file, which has at most 2^24 cells, is first checked here
        filled = sum(len(row) - row.count("") for row in sheet.iter_rows())
        check_extent(sheet.name, sheet.end[0] + 1, sheet.end[1] + 1, filled)
    rows = list(sheet.to_python(skip_empty_area=False))
    # Cells that are merged down a column all show the value of the first, and are no gaps.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if left == right < len(row) and any(cell != "" for cell in row):
                row[left] = rows[top][left]
    return rows


def _sheet(item: str, names: list[str]) -> str:
    """The sheet with this name or, failing that, at this position from 1."""
    if positions := matches(item, names):
        return names[positions[0]]
    for position, name in enumerate(names, 1):
        if item == str(position):
            return name
    raise InputError(f"--sheet: there is no sheet {item!r}; the sheets are {listed(names)}")


def _rows(values: list[list[Any]], options: Options) -> Rows:
    skip = options.skip or 0
    rows = ([_text(value, options.decimal or ".") for value in row] for row in values[skip:])
    return {number: row for number, row in enumerate(rows, skip + 1) if any(row)}


def _text(value: Any, decimal: str) -> str:
    """A cell as a text file would have it; a number keeps every bit."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal)
    return unicodedata.normalize("NFC", str(value)).strip()


def _has_data(rows: Rows) -> bool:
    return any(sum(map(bool, row)) > 1 and any(map(is_value, row)) for row in rows.values())
