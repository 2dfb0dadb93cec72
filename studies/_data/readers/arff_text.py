"""Weka's ARFF format, read with liac-arff.

Weka parts values at any run of commas and spaces, allows a comment after them, and ignores what
follows an attribute's type. liac-arff does none of this, so each line is first rewritten plainly.
"""

import re

import numpy as np

from ..._core.errors import InputError
from ..limits import check_values
from ..reading import parsed_as
from ..table import Table

_TOKEN = re.compile(
    r"""(%.*)|(
        '(?:[^'\\]|\\.)*+' | "(?:[^"\\]|\\.)*+" | ['"{}]
        | (?:[^\s\x00-\x20,'"{}%] | %(?=[,}]|$))++
    )""",
    re.VERBOSE,
)
_NOT_PLAIN = re.compile(r"""['"{}%\x1a]""")
# liac-arff would cut 1.5 to 1 in an integer attribute, which ARFF defines as numeric,
# and knows no dates, which are of use here only as task ids.
_TYPES = {
    "numeric": "numeric",
    "real": "numeric",
    "integer": "numeric",
    "string": "string",
    "date": "string",
}


def arff_table(text: str) -> Table:
    """The table in ARFF text, dense or sparse. Rows count from the first after ``@data``."""
    import arff

    names: list[str] = []
    lines, count, weighted, in_data = [], 0, False, False
    for number, line in enumerate(text.split("\n"), 1):
        tokens = _tokens(line)
        keyword = tokens[0].lower() if tokens else ""
        if in_data and tokens:
            if len(tokens) > 3 and tokens[-3::2] == ["{", "}"]:
                tokens, weighted = tokens[:-3], True
            count += 1
            # Too few values may be empty fields, which liac-arff reads as missing.
            gaps = len(tokens) < len(names) == line.count(",") + 1 and tokens[0] != "{"
            lines.append(line if gaps else _row(tokens, len(names), number))
        elif keyword == "@attribute" and len(tokens) > 2:
            names.append(_unquoted(tokens[1]))
            lines.append(f"@attribute a{len(names)} {_type(tokens[2:], number)}")
        else:
            in_data |= keyword == "@data"
            lines.append("@relation r" if keyword == "@relation" else " ".join(tokens) or "%")
    check_values(count, len(names))
    with parsed_as("ARFF"):
        try:
            content = arff.load(lines)
        except arff.ArffException as error:  # its own str() fails if the line has a per cent sign
            raise ValueError(error.message.replace("%d", str(error.line), 1)) from None
    rows = content["data"]
    columns = []
    for i, (_, kind) in enumerate(content["attributes"]):
        values = [row[i] for row in rows]
        if kind == "NUMERIC" and None not in values:
            columns.append(np.array(values, dtype=np.float64))
        else:
            columns.append(np.array(["" if v is None else str(v) for v in values], dtype=object))
    notes = ("the weights of the rows are not used",) if weighted else ()
    return Table(names, columns, range(1, len(rows) + 1), notes=notes)


def _tokens(line: str) -> list[str]:
    if not _NOT_PLAIN.search(line):
        return line.replace(",", " ").split()
    return [token for _, token in _TOKEN.findall(line) if token]


def _unquoted(token: str) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if token[0] in "'\"" else token


def _type(tokens: list[str], line: int) -> str:
    if tokens[0] == "{" and "}" in tokens:
        return "{" + ",".join(tokens[1 : tokens.index("}")]) + "}"
    kind = re.split(r"[\[(]", tokens[0].lower())[0]
    if kind not in _TYPES:
        raise InputError(
            f"line {line}: the type {tokens[0][:40]!r} is not read; an attribute must be numeric, "
            "nominal, a string or a date"
        )
    return _TYPES[kind]


def _row(tokens: list[str], width: int, line: int) -> str:
    if "'" in tokens or '"' in tokens:
        raise InputError(f"line {line}: a quotation mark is left open")
    if tokens[0] != "{":
        if len(tokens) != width:
            raise InputError(
                f"line {line} has {len(tokens)} values for {width} attributes; write ? for a "
                "missing value, and put quotation marks around one with spaces"
            )
        return ",".join(tokens)
    if tokens[-1] != "}" or len(tokens) % 2 or not all(map(str.isdecimal, tokens[1:-1:2])):
        raise InputError(f"line {line}: a sparse row must be pairs of index and value in braces")
    return "{" + ",".join(map(" ".join, zip(tokens[1:-1:2], tokens[2::2], strict=False))) + "}"
