"""How far the cells of a sheet reach, found before calamine allocates the whole rectangle."""

import re
import zipfile
from collections.abc import Collection
from pathlib import PurePosixPath
from xml.etree import ElementTree

from ..._core.errors import InputError
from ..limits import check_values

_ALWAYS_READ = 2**20  # cells, of 32 bytes each in calamine
_MOST_CELLS_PER_VALUE = 16
_CHUNK = 2**22
_FILLED_CELL = re.compile(rb"""[<:]c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*+(?<!/)>(?!</)""")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def check_extent(sheet: str, rows: int, columns: int, filled: int) -> None:
    """Refuse a sheet that is large and nearly empty, or too large."""
    if rows * columns > max(_ALWAYS_READ, _MOST_CELLS_PER_VALUE * filled):
        raise InputError(
            f"sheet {sheet!r} reaches to row {rows:,} and column {columns:,}, but only {filled:,} "
            "cells are filled; delete the stray cells far from the table"
        )
    check_values(rows, columns)


def check_xlsx(archive: zipfile.ZipFile, sheets: Collection[str]) -> None:
    """Check these sheets of an Excel workbook. The size that a sheet declares is often wrong."""
    if "xl/workbook.xml" not in archive.namelist():
        return
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        if (name := sheet.get("name", "")) not in sheets:
            continue
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        rows = columns = filled = 0
        with archive.open(str(PurePosixPath("/xl", targets[link]))[1:]) as part:
            rest = b""
            while chunk := part.read(_CHUNK):
                whole, _, rest = (rest + chunk).rpartition(b"row>")
                cells = _FILLED_CELL.findall(whole)
                filled += len(cells)
                rows = max([rows, *map(int, {row for _, row in cells})])
                columns = max([columns, *map(_column, {letters for letters, _ in cells})])
        check_extent(name, rows, columns, filled)


def _column(letters: bytes) -> int:
    """The number of a column from its letters: A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def check_ods(archive: zipfile.ZipFile) -> None:
    """Check every sheet of an OpenDocument file, since calamine reads them all as it opens it."""
    if "content.xml" not in archive.namelist():
        return
    row = rows = columns = filled = 0
    with archive.open("content.xml") as part:
        for _, node in ElementTree.iterparse(part):
            if node.tag == f"{_ODS}table-row":
                height = int(node.get(f"{_ODS}number-rows-repeated", 1))
                column = 0
                row += height
                for cell in node:
                    width = int(cell.get(f"{_ODS}number-columns-repeated", 1))
                    column += width
                    if any(key.endswith("}value-type") for key in cell.attrib):
                        rows = row
                        columns = max(columns, column)
                        filled += width * height
                node.clear()
            elif node.tag == f"{_ODS}table":
                check_extent(node.get(f"{_ODS}name", ""), rows, columns, filled)
                row = rows = columns = filled = 0
