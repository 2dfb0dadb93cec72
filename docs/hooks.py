"""MkDocs hooks: several public names to a line, and formulas as MathML, which needs no script."""

import html
import importlib
import re
from typing import Any

from latex2mathml.converter import convert

_NAMES = re.compile(r"^::: (\w+) (.+)$", re.MULTILINE)  # a package, and some of its names
_FORMULA = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>', re.DOTALL)
_SIZED_BAR = re.compile(r"\\[bB]igg?[lrm]?(?=\\\|)")  # latex2mathml cannot size a double bar


def _entries(package_name: str, names: list[str]) -> str:
    """An entry for each of these names, and for each public name of a package among them."""
    package, text = importlib.import_module(package_name), ""
    for name in names:
        text += f"::: {package_name}.{name}\n"
        member = getattr(package, name)
        if hasattr(member, "__path__"):
            text += _entries(f"{package_name}.{name}", member.__all__)
    return text


def on_page_markdown(markdown: str, **context: Any) -> str:
    return _NAMES.sub(lambda match: _entries(match[1], match[2].split()), markdown)


def on_page_content(content: str, **context: Any) -> str:
    def typeset(match: re.Match[str]) -> str:
        formula = _SIZED_BAR.sub("", html.unescape(match[2]))
        if match[1] == "span":
            return convert(formula)
        return f'<p style="overflow-x: auto">{convert(formula, display="block")}</p>'

    return _FORMULA.sub(typeset, content)
