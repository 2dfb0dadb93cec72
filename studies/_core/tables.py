"""A data frame for the terminal, HTML, LaTeX or CSV. Users' text stays text in each."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from rich import box
from rich.console import Console, ConsoleOptions, Group
from rich.table import Table
from rich.text import Text

from .screen import cell
from .terminal import visible

_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: "{" + character + "}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "\n": " ",
    "\r": " ",
}
_SPREADSHEET_FORMULA = re.compile(r"(?![+-]\d+(\.\d*)?$)\s*[=+\-@]")


def latex_text(text: str) -> str:
    """`text` with every character that LaTeX would act on escaped."""
    escaped = "".join(_LATEX.get(character, character) for character in text)
    return re.sub("-(?=-)", "-{}", escaped)  # two hyphens would join into a dash


@dataclass(frozen=True)
class _WrappedTable:
    """A table that wraps its prose first, and breaks ids and numbers only if it must."""

    frame: pd.DataFrame
    title: str

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Table]:
        columns = [
            [visible(text, options.encoding) for text in (str(name), *map(cell, values))]
            for name, values in self.frame.items()
        ]
        words = [max(map(len, " ".join(texts).split()), default=0) for texts in columns]
        fits = sum(words) + 2 * len(words) <= options.max_width
        table = Table(
            title=Text(visible(self.title)),
            title_justify="left",
            box=box.SIMPLE_HEAD,
            pad_edge=False,
            collapse_padding=True,
        )
        for (name, *texts), kind, word in zip(columns, self.frame.dtypes, words, strict=True):
            longest = max(map(len, "\n".join([name, *texts]).splitlines()), default=0)
            table.add_column(
                Text(name),
                justify="right" if pd.api.types.is_numeric_dtype(kind) else "left",
                overflow="fold",
                no_wrap=fits and longest == word,
            )
        for row in zip(*(texts[1:] for texts in columns), strict=True):
            table.add_row(*map(Text, row))
        yield table


def terminal_table(frame: pd.DataFrame, *, title: str = "", notes: Sequence[str] = ()) -> Group:
    """The frame and its notes, for rich to print."""
    return Group(_WrappedTable(frame, title), *(Text(visible(note)) for note in notes))


def html_table(frame: pd.DataFrame, *, notes: Sequence[str] = ()) -> str:
    """The frame and its notes as an HTML fragment."""
    table = frame.map(cell).to_html(index=False, border=0)
    return table + "".join(f"<p>{html.escape(note)}</p>" for note in notes)


def latex_table(frame: pd.DataFrame) -> str:
    """The frame as a ``tabular`` with the rules of the booktabs package."""
    align = "".join("r" if pd.api.types.is_numeric_dtype(kind) else "l" for kind in frame.dtypes)
    head, *body = (
        " & ".join(latex_text(cell(value)) for value in row) + r" \\"
        for row in [tuple(frame.columns), *frame.itertuples(index=False)]
    )
    lines = [rf"\begin{{tabular}}{{{align}}}", r"\toprule", head, r"\midrule", *body]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def csv_table(frame: pd.DataFrame) -> str:
    """The frame at full precision. Text that a spreadsheet would run gets a leading apostrophe."""

    def inert(value: Any) -> Any:
        runs = isinstance(value, str) and _SPREADSHEET_FORMULA.match(value)
        return f"'{value}" if runs else value

    return frame.map(inert).rename(columns=inert).to_csv(index=False, lineterminator="\n")
