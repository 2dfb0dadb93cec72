"""Weka's ARFF format, read with liac-arff.

Weka separates values at any run of commas and spaces, allows a comment after them, and ignores what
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
    lines = []
    n_rows = 0
    weighted = False
    in_data = False
    for number, line in enumerate(text.split("\n"), 1):
        tokens = _tokens(line)
        keyword = tokens[0].lower() if tokens else ""
        if in_data and tokens:
            ends_in_weight = len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}"
            if ends_in_weight:
                tokens = tokens[:-3]
                weighted = True
            n_rows += 1
            # Too few values may be empty fields, which liac-arff reads as missing.
            n_fields = line.count(",") + 1
            if tokens[0] != "{" and len(tokens) < len(names) and n_fields == len(names):
                lines.append(line)
            else:
                lines.append(_row(tokens, len(names), number))
        elif keyword == "@attribute" and len(tokens) > 2:
            names.append(_unquoted(tokens[1]))
            lines.append(f"@attribute a{len(names)} {_type(tokens[2:], number)}")
        elif keyword == "@relation":
            lines.append("@relation r")
        else:
            if keyword == "@data":
                in_data = True
            lines.append(" ".join(tokens) or "%")  # an empty line stays, as a comment
    check_values(n_rows, len(names))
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
    pairs = zip(tokens[1:-1:2], tokens[2::2], strict=False)
    return "{" + ",".join(f"{index} {value}" for index, value in pairs) + "}"
