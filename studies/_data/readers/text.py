"""Text files: unpacking, decoding, and splitting delimited text into cells."""

import bz2
import csv
import gzip
import io
import lzma
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from ..._core.errors import InputError
from ..limits import MAX_TABLE_BYTES, check_bytes
from ..reading import Options, parsed_as
from ..table import Table
from .layout import Rows, find_table

COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}

# Tab and semicolon are tried first, because a comma in such a file may be a decimal mark.
_SEPARATORS = "\t;,|"
_NAMED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_SAMPLE = 200


def read_text(path: Path, encoding: str) -> str:
    """The text of a file, with one kind of line end and one spelling of each accent."""
    with parsed_as("text"), COMPRESSED.get(path.suffix.lower(), open)(path, "rb") as file:
        content = file.read(MAX_TABLE_BYTES + 1)
    check_bytes(len(content), MAX_TABLE_BYTES)
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding=encoding).read()
    except (LookupError, ValueError) as error:
        raise InputError(
            f"cannot be read as {encoding} text ({error}); name its encoding with --encoding, "
            "such as cp1252 or utf-16, or its format with --format"
        ) from error
    return unicodedata.normalize("NFC", text)


def delimited_table(text: str, options: Options) -> Table:
    """The table in text whose fields are separated by one character, or by runs of spaces."""
    skip = options.skip or 0
    lines = text.split("\n")[skip:]
    separator = _separator(lines) if options.separator is None else _given(options.separator)
    reader = csv.reader(
        _tidied(lines, separator), delimiter=separator, skipinitialspace=True, strict=True
    )
    rows: Rows = {}
    number = skip + 1
    try:
        for fields in reader:
            cells = [field.strip() for field in fields]
            if any(cells):
                rows[number] = cells
            number = skip + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"row {number}: {error}; is a quotation mark left open?") from error
    return find_table(rows, options)


def _given(separator: str) -> str:
    separator = _NAMED.get(separator, separator)
    if len(separator) != 1 or separator in '"\r\n\0':
        raise InputError(f"--separator takes one character, 'tab' or 'space', not {separator!r}")
    return separator


def _separator(lines: list[str]) -> str:
    """The first separator that most lines have outside quotes; otherwise the space."""
    sample = [re.sub(r'"[^"]*"', "x", line) for line in islice(filter(str.strip, lines), _SAMPLE)]
    sample = sample[len(sample) // 2 :]  # titles stand in the upper half
    for separator in _SEPARATORS:
        if 2 * sum(separator in line.strip() for line in sample) > len(sample):
            return separator
    return " "


def _tidied(lines: Iterable[str], separator: str) -> Iterator[str]:
    """The lines without the spaces that only align them."""
    after_quote = re.compile(rf'" +(?={re.escape(separator)}|$)')
    for line in lines:
        if separator == " ":
            line = line.replace("\t", " ").strip()
            if line.startswith("# "):  # the mark of a comment is no field
                line = re.sub(r'^# +([^ "]+)', r'"# \1"', line)
        elif '" ' in line:
            line = after_quote.sub('"', line)
        yield line + "\n"
